"""One tier of a cell as a triangulation that follows its kerbs, its shores and its centre lines."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.engine.ground import CELL
from cityloom.geometry import coarsening
from cityloom.geometry.floors import Floors
from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.planar import Triangulation, noded, point_keys
from cityloom.geometry.polygons import Polygons
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import all_near
from cityloom.sources.ground import field, layout
from cityloom.sources.ground.labels import BED, BUILT, CEILING, ZERO, LabelTable
from cityloom.sources.ground.layout import Runs
from cityloom.sources.ground.network import LONGEST
from cityloom.sources.ground.relief import ACROSS, lattice
from cityloom.sources.ground.shares import RIM, CellShare
from cityloom.sources.ground.spans import COVER, Span

_LATTICE = lattice(0, ACROSS + 1)
_IS_INNER = np.abs(_LATTICE - CELL / 2).max(axis=1) < CELL / 2
_SQUARE, _RIMMED = shapely.box(0, 0, CELL, CELL).exterior, (-RIM, -RIM, CELL + RIM, CELL + RIM)
#: In metres: the width of a face that is only rounding, and how far the land may stray at full detail.
_SLIVER, _SMOOTH = 0.02, 0.05


@dataclass(frozen=True)
class GroundSheet:
    tier: int
    mesh: Triangulation
    #: Each triangle's.
    labels: Rows
    table: LabelTable
    #: The lattice's points that lie in open land, and about how far that would stray without each.
    free: Rows
    bends: Floats

    @classmethod
    def of(cls, share: CellShare, tier: int, spans: dict[int, Span], above: Floors | None) -> Self:
        """`above` is the ground, for a tunnel to stay under."""
        segments, to_clear = field.of_tier(share.segments, tier), [] if tier else list(spans.values())
        if tier:  # where two spans meet on the level, the upper draws the place
            taken = [zone for span in spans.values() if span.tier > tier and (zone := span.zone_beside(tier))]
            layers, rest = layout.on_a_span(share, tier, spans[tier].zone, taken)
        else:
            layers, rest = layout.on_the_ground(share)
        heavy = segments[field.are_heavy(segments) & (segments["tier"] == tier)]
        is_level = not np.ptp(np.r_[segments["heights"].ravel(), [] if tier else share.land])
        outlines = [*(outline for _, outline in layers), *(span.zone for span in to_clear)]
        points, edges = _linework(outlines, Runs.of(heavy).lines, is_level, with_lattice=not tier)
        inner = np.searchsorted(point_keys(points), point_keys(_LATTICE[: 0 if tier or is_level else None]))

        # Lines that lie under others are in this first triangulation, which only finds what is on top.
        mesh, bases = Triangulation.of(points, edges, inner), np.zeros((4, len(points)))
        land = spans[tier].floor(points) if tier else share.land_at(points)
        bases[BUILT] = land if tier or is_level else field.built_heights(segments, points, land)
        bases[BED] = np.minimum(bases[BUILT], land)
        labels, table = LabelTable.of(mesh, faces := mesh.faces(mesh.is_given), layers, rest, bases, to_clear)
        same_side = mesh.across(table.is_inside[labels]) == table.is_inside[labels, None]
        labels = coarsening.absorbed(mesh, labels, faces, coarsening.widths(mesh, faces) < _SLIVER, same_side)
        is_drawn = table.owner[labels] > 0
        if above is not None:
            bases[CEILING] = np.minimum(spans[tier].ceiling(points), _lowest(above, mesh, is_drawn, land) - COVER / 2)

        free, bends = _open_land(inner, mesh, labels, table)
        is_kept = np.zeros_like(mesh.is_given) if is_level else _on_centre_lines(mesh, heavy) & is_drawn[:, None]
        return cls(tier, *coarsening.remeshed(mesh, labels, is_kept, free[bends > _SMOOTH]), table, free, bends)

    @property
    def corners(self) -> Floats:
        """Shape (triangles, 3, 3)."""
        triangles = self.mesh.triangles
        return in_space(self.mesh.points[triangles], self.table.heights(self.labels[:, None], triangles))


def in_space(plan: Floats, heights: Floats) -> Floats:
    return np.stack([plan[..., 0], heights, plan[..., 1]], axis=-1)


def _linework(outlines: list[BaseGeometry], lines: Polygons, is_level: bool, with_lattice: bool) -> tuple[Floats, Rows]:
    lines = np.asarray(shapely.clip_by_rect(np.r_[shapely.boundary(np.array(outlines, object)), lines], *_RIMMED))
    if not is_level:
        lines = shapely.segmentize(lines, LONGEST)
    border = shapely.segmentize(_SQUARE, CELL / ACROSS + 0.01) if with_lattice else _SQUARE
    return noded(np.r_[lines, [border, shapely.box(*_RIMMED).exterior]], _LATTICE[: None if with_lattice else 0])


def _on_centre_lines(mesh: Triangulation, segments: field.Segments) -> Mask:
    """Which sides do. With those kept, a way has exactly its own heights."""
    middles = (mesh.points[mesh.triangles[mesh.is_given]] + mesh.points[mesh.following[mesh.is_given]]) / 2
    found, on_one = mesh.is_given.copy(), all_near(middles, segments["begin"], segments["end"], 0.004).point
    found[mesh.is_given] = np.bincount(on_one, minlength=len(middles)) > 0
    return found


def _open_land(points: Rows, mesh: Triangulation, labels: Rows, table: LabelTable) -> tuple[Rows, Floats]:
    """`points` are the lattice's."""
    if not len(points):
        return points, np.zeros(0)
    heights = table.bases[BUILT, points].reshape(ACROSS + 1, -1)
    bends = np.zeros_like(heights)
    for stride in (1, 3, 5):
        some, inner = heights[::stride, ::stride], bends[stride:-stride:stride, stride:-stride:stride]
        bend = np.maximum(np.abs(np.diff(some, 2, axis=0))[:, 1:-1], np.abs(np.diff(some, 2, axis=1))[1:-1])
        np.maximum(inner, bend * min(stride, 3), out=inner)
    is_taken = table.are("", "carriageway", "pavement", "path", "steps") | (table.base == ZERO)
    is_open = np.ones(len(mesh.points), bool)
    is_open[mesh.triangles[is_taken[labels]]] = False
    kept = _IS_INNER & is_open[points]
    return points[kept], bends.ravel()[kept]


def _lowest(ground: Floors, mesh: Triangulation, is_drawn: Mask, floor: Floats) -> Floats:
    """For each point of some triangles, about the lowest ground over any of those that it is a corner of."""
    plan = mesh.points[triangles := mesh.triangles[is_drawn]]
    middle = plan.mean(axis=1, keepdims=True)
    samples = np.concatenate([plan + 0.02 * (middle - plan), middle], axis=1).reshape(-1, 2)
    under = ground.under(samples, np.zeros(len(samples), np.intp))
    heights = ground.heights(samples, under).reshape(-1, 4)
    # Ground at the floor's own level is just outside the mouth.
    heights[(under < 0).reshape(-1, 4) | (heights < floor[triangles].min(axis=1, keepdims=True) + 1)] = np.inf
    lowest = np.full(len(mesh.points), np.inf)
    np.minimum.at(lowest, triangles, np.minimum(heights[:, :3], heights[:, 3:] + COVER))
    return lowest
