"""A part of a quarter, measured to the centre lines of the ways round it, and how a line cuts it in two."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from cityloom.geometry.indices import Mask
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import cross, lengths

#: The cosine of the sharpest angle at which a cut meets the edge.
_SHARPEST = 0.64
#: In metres: the least of twice a part's area over its perimeter, and the room that a cut leaves to either side.
_THINNEST, _ROOM = 19.0, 34.0


class Cut(NamedTuple):
    """A line from one edge of a face to another, or to the corners at which those begin."""

    points: Floats
    edges: tuple[int, int]


@dataclass(frozen=True)
class BlockFace:
    #: Edge i runs from corner i to the next.
    corners: Floats
    #: Whether each edge is a way on which a cut may end.
    is_street: Mask
    #: It keys what is random about it.
    name: str

    @cached_property
    def steps(self) -> Floats:
        return np.roll(self.corners, -1, axis=0) - self.corners

    @cached_property
    def area(self) -> float:
        return abs(float(cross(self.corners - self.corners[0], self.steps).sum())) / 2

    @cached_property
    def outline(self) -> shapely.Polygon:
        shapely.prepare(outline := shapely.Polygon(self.corners))
        return outline

    @cached_property
    def inside(self) -> Floats:
        middle = self.outline.centroid
        return np.asarray(
            shapely.get_coordinates(middle if self.outline.contains(middle) else self.outline.point_on_surface())[0]
        )

    def lattice(self, step: float) -> Floats:
        """Points within it, which begin with its middle."""
        x, z = (
            np.arange(np.ceil(low / step) * step, high, step) for low, high in np.reshape(self.outline.bounds, (2, 2)).T
        )
        points = np.column_stack([np.tile(x, len(z)), z.repeat(len(x))])
        return np.concatenate([self.inside[None], points[shapely.contains_xy(self.outline, points)]])

    def cuts_along(self, lines: Floats, snap: float) -> Iterator[Cut]:
        """The longest part of each line that runs across it. An end moves to a corner that is within `snap`."""
        ahead, apart = np.diff(lines, axis=1)[:, :, None], self.corners - lines[:, :-1, None]
        turn = cross(ahead, self.steps)
        turn[np.abs(turn) < 1e-6] = np.nan
        along, aside = cross(apart, self.steps) / turn, cross(apart, ahead) / turn
        line, step, edge = np.nonzero((along >= 0) & (along < 1) & (aside >= -1e-9) & (aside <= 1 + 1e-9))
        at = step + along[line, step, edge]
        order = np.lexsort((at, line))
        line, step, edge, at = line[order], step[order], edge[order], at[order]
        met = lines[line, step] + ahead[line, step, 0] * (at - step)[:, None]
        whole, part = np.divmod((at[1:] + at[:-1]) / 2, 1)
        middles = lines[line[1:], whole.astype(np.intp)] + ahead[line[1:], whole.astype(np.intp), 0] * part[:, None]
        span = lengths(np.diff(met, axis=0)) * (np.diff(line) == 0) * shapely.contains_xy(self.outline, middles)
        for own in np.unique(line[1:][span > _ROOM]).tolist():
            first = int((span * (line[1:] == own)).argmax())
            points = np.r_[met[first][None], lines[own, step[first] + 1 : step[first + 1] + 1], met[first + 1][None]]
            yield self._snapped(points, edge[first : first + 2].tolist(), snap)

    def _snapped(self, points: Floats, edges: list[int], snap: float) -> Cut:
        """The whole line follows its ends, and keeps no corner close to them."""
        ends = points[[0, -1]]
        for end, edge in enumerate(edges):
            apart = lengths(self.corners[own := [edge, (edge + 1) % len(self.corners)]] - ends[end])
            if apart.min() <= snap:
                edges[end] = own[int(apart.argmin())]
                ends[end] = self.corners[edges[end]]
        before, after = lengths(points - points[0]), lengths(points - points[-1])
        share = (before / (before + after))[:, None]
        moved = points + (1 - share) * (ends[0] - points[0]) + share * (ends[1] - points[-1])
        return Cut(np.r_[ends[:1], moved[np.minimum(before, after) > 12], ends[1:]], (edges[0], edges[1]))

    def joins_streets(self, cut: Cut) -> list[bool]:
        """At each of its ends."""
        at_corner = (cut.points[[0, -1]] == self.corners[list(cut.edges)]).all(axis=1)
        return [
            bool(self.is_street[edge] or self.is_street[edge - at])
            for edge, at in zip(cut.edges, at_corner, strict=True)
        ]

    def parted(self, cut: Cut, is_street: bool) -> "tuple[BlockFace, BlockFace] | None":
        """None if that would leave a sliver or a sharp corner."""
        if cut.edges[0] == cut.edges[1]:
            return None
        one = self._part(cut.points, *cut.edges, is_street, "a")
        other = self._part(cut.points[::-1], *cut.edges[::-1], is_street, "b")
        for part in (one, other):
            sides = lengths(part.steps)
            ways, ends = part.steps / sides[:, None], np.array([0, len(cut.points) - 1])
            if (
                2 * part.area < _THINNEST * sides.sum()
                or ((ways[ends] * ways[ends - 1]).sum(axis=1) < -_SHARPEST).any()
            ):
                return None
        line = shapely.LineString(cut.points)
        trials = shapely.line_interpolate_point(line, np.array([0.15, 0.3, 0.5, 0.7, 0.85]), normalized=True)
        room = np.minimum(_ROOM, 0.7 * line.length * np.array([0.15, 0.3, 0.5, 0.3, 0.15]))
        is_roomy = (shapely.distance(self.outline.exterior, trials) >= room).all()
        return (one, other) if is_roomy and one.outline.is_valid and other.outline.is_valid else None

    def _part(self, line: Floats, leaves: int, arrives: int, is_street: bool, letter: str) -> "BlockFace":
        """Along the line, and on round the edge to where that began."""
        count = len(self.corners)
        rows = (arrives + np.arange((leaves - arrives) % count + 1)) % count
        corners = np.r_[line, self.corners[rows[1:]]]
        streets = np.r_[np.full(len(line) - 1, is_street), self.is_street[rows]]
        is_long = (corners != np.roll(corners, -1, axis=0)).any(axis=1)
        return BlockFace(corners[is_long], streets[is_long], self.name + letter)
