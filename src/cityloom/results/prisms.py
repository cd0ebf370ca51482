"""Polygons in a building's plan, such as rooms and floors, and a way to find those near a place."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.results.boxes import Box, BuildingAxes, Point
from cityloom.results.treefile import Node

Ring = list[Point]
T = TypeVar("T")


class PrismPiece(NamedTuple):
    """Seen from above, `outline` runs clockwise and `holes` run the other way. No ring repeats its first corner."""

    outline: Ring
    holes: list[Ring]


@dataclass(frozen=True)
class Prism:
    """A polygon that stands between the bottom and the top of the box around it."""

    box: Box
    polygon: BaseGeometry
    fills_box: bool

    @classmethod
    def of_box(cls, box: Box) -> Self:
        return cls(box, shapely.Polygon(box.corners()), True)

    @classmethod
    def of_node(cls, node: Node, frame: BuildingAxes) -> Self:
        box = frame.box(node)
        polygons = [[frame.local(ring) for ring in rings] for rings in node.get("outline", [])]
        # An extruded arch or gable has its outline upright, and its box for a plan.
        if not polygons or np.ptp(polygons[0][0][:, 1]) > 1e-3:
            return cls.of_box(box)
        parts = [shapely.Polygon(outer[:, ::2], [hole[:, ::2] for hole in holes]) for outer, *holes in polygons]
        return cls(box, shapely.make_valid(shapely.MultiPolygon(parts), method="structure"), False)

    @property
    def area(self) -> float:
        return self.box.width * self.box.depth if self.fills_box else self.polygon.area

    @property
    def pieces(self) -> list[PrismPiece]:
        """The largest first. A box has its own four corners."""
        return [PrismPiece(self.box.corners(), [])] if self.fills_box else pieces_of(self.polygon)

    def distance(self, point: Point) -> float:
        """How far outside the polygon a point is."""
        return self.box.distance(point) if self.fills_box else self.polygon.distance(shapely.Point(point))


class Nearby(Generic[T]):
    """Finds things by their polygons, without looking at them all."""

    def __init__(self, things: Sequence[T], polygons: Sequence[BaseGeometry]) -> None:
        self._things, self._tree = things, shapely.STRtree(polygons)

    def within(self, reach: float, place: Point | BaseGeometry) -> list[T]:
        """In their given order."""
        shape = place if isinstance(place, BaseGeometry) else shapely.Point(place)
        return [self._things[row] for row in sorted(self._tree.query(shape, "dwithin", reach).tolist())]


def pieces_of(shape: BaseGeometry) -> list[PrismPiece]:
    """The largest first. Each ring begins at its corner that is furthest to the back left."""
    polygons = [part for part in shapely.get_parts(shape) if isinstance(part, shapely.Polygon) and not part.is_empty]
    # With z down the page, shapely's anticlockwise is clockwise.
    polygons = [shapely.orient_polygons(one) for one in sorted(polygons, key=lambda one: -round(one.area, 6))]
    return [PrismPiece(_ring(one.exterior), [_ring(hole) for hole in one.interiors]) for one in polygons]


def _ring(ring: shapely.LinearRing) -> Ring:
    corners = shapely.get_coordinates(ring)[:-1]
    first = np.lexsort((corners[:, 1], corners.sum(axis=1).round(4)))[0]
    return [(x, z) for x, z in np.roll(corners, -first, axis=0).tolist()]


def edges_of(pieces: Iterable[PrismPiece]) -> Iterator[tuple[Point, Point]]:
    for piece in pieces:
        for ring in (piece.outline, *piece.holes):
            yield from pairwise([*ring, ring[0]])


def grown(shape: BaseGeometry, distance: float) -> BaseGeometry:
    """With every edge moved outward, and its corners kept sharp."""
    return shape.buffer(distance, join_style="mitre", mitre_limit=3)


def united(prisms: Iterable[Prism], slit: float = 0.01) -> BaseGeometry:
    """What some prisms cover together, with the slits between them closed."""
    return grown(shapely.union_all([grown(prism.polygon, slit) for prism in prisms]), -slit)


def bounds_of(prisms: Sequence[Prism]) -> Box:
    """The least box along the building's axes that holds some prisms."""
    left, back, right, front = shapely.total_bounds([prism.polygon for prism in prisms]).tolist()
    heights = min(prism.box.bottom for prism in prisms), max(prism.box.top for prism in prisms)
    return Box(((left + right) / 2, (back + front) / 2), (1, 0), right - left, front - back, *heights)
