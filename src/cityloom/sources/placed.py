"""Start shapes from a region's share: outlines that each stand in a place of their own, and cells of ground."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely

from cityloom.engine.derivation import Company, Starts
from cityloom.engine.ground import CELL
from cityloom.engine.shapes import Shapes
from cityloom.engine.surroundings import Surroundings
from cityloom.engine.values import Vectors
from cityloom.sources.footprints.shares import Building, PackedCell
from cityloom.sources.zoning.attributes import from_tables


def starts_of(features: Sequence[Building | PackedCell], has_levels: bool) -> Starts:
    model = next((one.attributes for one in features if isinstance(one, Building) and not one.goal), {"source_id": ""})
    buildings = [one if isinstance(one, Building) else _as_a_lot(one) for one in features]
    cosine, sine = np.array([one.heading for one in buildings]).T
    width, depth = np.array([one.size for one in buildings]).T
    axes = np.zeros((len(buildings), 3, 3))
    axes[:, 0, 0] = axes[:, 2, 2] = cosine
    axes[:, 0, 2], axes[:, 2, 0], axes[:, 1, 1] = sine, -sine, 1
    shared = np.array([row for one in buildings for row in one.shared]).reshape(-1, 6)
    owner = np.repeat(np.arange(len(buildings)), [len(one.shared) for one in buildings])
    for x in (0, 2):  # from each building's own axes to the city's
        along, across = shared[:, x].copy(), shared[:, x + 1].copy()
        shared[:, x] = along * cosine[owner] - across * sine[owner]
        shared[:, x + 1] = along * sine[owner] + across * cosine[owner]
    is_centred, ground = np.array([isinstance(one, Building) for one in features]), None
    if cells := [one.packed for one in features if isinstance(one, PackedCell)]:
        from cityloom.sources.ground.making import Cells  # slow to import

        ground = Cells(cells, np.flatnonzero(~is_centred), has_levels)
    return Starts(
        ids=[one.id for one in buildings],
        origins=np.array([one.origin for one in buildings]).T,
        shapes=Shapes(Vectors(-width / 2 * is_centred, 0.0, -depth / 2 * is_centred), Vectors(width, 0.0, depth)),
        attributes=from_tables([_attributes(one, model) for one in buildings]),
        axes=axes + 0.0,
        outlines=shapely.from_wkb([one.outline for one in buildings]),
        surroundings=Surroundings(
            [one.tags for one in buildings], shared, np.searchsorted(owner, np.arange(len(buildings) + 1))
        ),
        ground=ground,
        others=list(_companies(buildings)),
    )


def _as_a_lot(cell: PackedCell) -> Building:
    """A cell's start shape, which has its origin at its corner. Its id counts to the east and the north."""
    across, down = cell.place
    square, origin = shapely.box(0, 0, CELL, CELL).wkb, [across * CELL, 0.0, down * CELL]
    return Building(f"ground_{across}_{-down - 1}", origin, [1.0, 0.0], [CELL, CELL], square, [], {}, {})


def _attributes(one: Building, model: dict[str, Any]) -> dict[str, Any]:
    """One that asks for another goal than the source's only fills a place in these columns, with a `model`'s values."""
    if one.attributes and not one.goal:
        return one.attributes
    return model | {"source_id": one.id} if "source_id" in model else model


def _companies(buildings: list[Building]) -> Iterator[Company]:
    for goal in sorted({one.goal for one in buildings} - {""}):
        rows = np.flatnonzero([one.goal == goal for one in buildings])
        yield Company(goal, rows, from_tables([buildings[row].attributes for row in rows]))
