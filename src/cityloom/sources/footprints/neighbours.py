"""Where buildings touch, and so which way each one faces."""

from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.engine.values import Lanes
from cityloom.geometry.polygons import Edges
from cityloom.geometry.primitives import Floats
from cityloom.sources.footprints.shares import Polygons
from cityloom.sources.footprints.streets import street_scores

#: In metres: walls this near count as shared, since neighbours are rarely drawn on exactly the same line.
_GAP = 0.35
#: A shorter stretch is only the end of a wall that meets its neighbour at a corner.
_SHORTEST = 0.8
#: A pile of copies would otherwise make the work grow with the square of their number.
_MOST_NEIGHBOURS = 64
_AT_ONCE = 2048
#: Sides whose scores differ by less are as likely as each other to have the street.
_DOUBT = 0.05


def near_pairs(outlines: Polygons, others: Polygons, gap: float) -> Iterator[tuple[Lanes, Lanes]]:
    """The rows of outlines and of others within `gap` of them, in order, some at a time. None is its own other."""
    tree = shapely.STRtree(others)
    for first in range(0, len(outlines), _AT_ONCE):
        own, other = tree.query(outlines[first : first + _AT_ONCE], "dwithin", gap)
        order = np.lexsort((other, own))
        own, other = own[order] + first, other[order]
        kept = np.arange(len(own)) - np.searchsorted(own, own) <= _MOST_NEIGHBOURS
        if others is outlines:
            kept &= own != other
        yield own[kept], other[kept]


def shared_walls(outlines: Polygons, have_walls: NDArray[np.bool_]) -> tuple[Edges, Lanes]:
    """The stretches of each outline that lie against or inside another that has walls, and which other that is."""
    found = []
    for own, other in near_pairs(outlines, outlines, _GAP):
        own, other = own[have_walls[other]], other[have_walls[other]]
        halos = shapely.buffer(outlines[np.unique(other)], _GAP, join_style="mitre", mitre_limit=2)
        lines = shapely.intersection(shapely.boundary(outlines[own]), halos[np.unique(other, return_inverse=True)[1]])
        parts, pair = shapely.get_parts(lines, return_index=True)
        points, part = shapely.get_coordinates(parts, return_index=True)
        steps = np.flatnonzero((part[1:] == part[:-1]) & (np.hypot(*np.diff(points, axis=0).T) >= _SHORTEST))
        found.append((own[pair[part[steps]]], points[steps], points[steps + 1], other[pair[part[steps]]]))
    owner, begin, end, other = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.lexsort((other, owner))
    return Edges(owner[order], begin[order], end[order]), other[order]


def with_intruders(
    outlines: Polygons, have_walls: NDArray[np.bool_], walls: Edges, other: Lanes
) -> tuple[Edges, Lanes]:
    """Shared walls, where one that stands well inside the other building is listed for that one too."""
    (deep,) = np.nonzero(have_walls[walls.owner] & shapely.contains_xy(outlines[other], (walls.begin + walls.end) / 2))
    middles = shapely.points((walls.begin[deep] + walls.end[deep]) / 2)
    deep = deep[~shapely.dwithin(shapely.boundary(outlines[other[deep]]), middles, _GAP)]
    owner, row = np.append(walls.owner, other[deep]), np.append(np.arange(len(other)), deep)
    order = np.argsort(owner, kind="stable")
    found = Edges(owner[order], walls.begin[row[order]], walls.end[row[order]])
    return found, np.append(other, walls.owner[deep])[order]


def scopes(
    outlines: Polygons, shared: Edges, obstacles: Polygons, fronts: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """Each one's smallest rectangle: its centre, the direction of its x, and its width and depth. All are (n, 2).

    The front is the side that looks most the way that `fronts` say, or else that most likely has a street between the
    `obstacles`. Among equals it is the longest that is mostly free, or else the freest; of two alike, the one facing
    more south.
    """
    corners = shapely.get_coordinates(shapely.oriented_envelope(outlines)).reshape(-1, 5, 2)[:, :4]
    centre, edges = corners.mean(axis=1), np.roll(corners, -1, axis=1) - corners
    lengths = np.sqrt((edges * edges).sum(axis=2))
    outward = corners + edges / 2 - centre[:, None]
    depths = np.sqrt((outward * outward).sum(axis=2))
    outward /= depths[..., None]

    steps, middles = shared.end - shared.begin, (shared.begin + shared.end) / 2 - centre[shared.owner]
    along = np.abs((steps[:, None] * edges[shared.owner]).sum(axis=2)) / lengths[shared.owner]
    taken = np.zeros_like(lengths)
    np.add.at(taken, shared.owner, along * ((middles[:, None] * outward[shared.owner]).sum(axis=2) > 0))
    free = np.minimum(np.round(1 - np.minimum(taken / lengths, 1), 1), 0.7)
    if fronts is None:
        scores = street_scores(obstacles, (corners + edges / 2).reshape(-1, 2), outward.reshape(-1, 2)).reshape(-1, 4)
        scores *= free > 0.2
    else:
        scores = (outward * fronts[:, None]).sum(axis=2)
    is_likely = scores >= scores.max(axis=1, keepdims=True) - _DOUBT
    front = np.lexsort((np.round(outward @ [0.01, 1], 3), np.round(lengths, 1), free, is_likely), axis=1)[:, -1]

    rows = np.arange(len(front))
    x, z = outward[rows, front].T
    return centre, np.column_stack([z, -x]), np.column_stack([lengths[rows, front], 2 * depths[rows, front]])
