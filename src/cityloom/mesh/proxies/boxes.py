"""Stretched unit cubes, which every collider and occluder is made of, and the leaves and nodes as such."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.hierarchy import Mask
from cityloom.engine.tree import Leaves, Nodes, ParseTree
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import BOX, QUAD, QUADRANGLE, TRIANGLE, Floats, Primitive, Triangles


@dataclass
class Boxes:
    """Each belongs to a node, and maps the point p of the unit cube to `origin` + p · `edges`, in the city."""

    node: Lanes
    #: Shapes (n, 3) and (n, 3, 3). A face has no third edge, and looks along the cross product of the others.
    origin: Floats
    edges: Floats

    def __len__(self) -> int:
        return len(self.node)

    def take(self, rows: NDArray[Any]) -> Self:
        return type(self)(self.node[rows], self.origin[rows], self.edges[rows])

    @classmethod
    def join(cls, some: Sequence["Boxes"]) -> "Boxes":
        some = [cls(np.zeros(0, np.intp), np.zeros((0, 3)), np.zeros((0, 3, 3))), *some]
        return cls(*(np.concatenate([vars(one)[name] for one in some]) for name in ("node", "origin", "edges")))

    @classmethod
    def between(cls, node: Lanes, axes: Floats, low: Floats, high: Floats) -> Self:
        """From corners that are measured along some axes."""
        return cls(node, np.einsum("nk,nkj->nj", low, axes), axes * (high - low)[:, :, None])

    @property
    def sizes(self) -> Floats:
        return np.asarray(np.sqrt((self.edges**2).sum(axis=2)))

    def points(self, unit: Floats) -> Floats:
        """Shape (n, points, 3): where each takes some points of the unit cube."""
        return np.asarray(self.origin[:, None] + np.einsum("pk,nkj->npj", unit, self.edges))

    def span(self, axes: Floats) -> tuple[Floats, Floats]:
        """Each one's lowest and highest corner along some axes of its own."""
        origin, edges = np.einsum("nj,nkj->nk", self.origin, axes), np.einsum("nej,nkj->nek", self.edges, axes)
        return origin + np.minimum(edges, 0).sum(axis=1), origin + np.maximum(edges, 0).sum(axis=1)

    def fronts(self) -> "Boxes":
        return Boxes(self.node, self.origin + self.edges[:, 2], self.edges * np.array([1.0, 1.0, 0.0])[:, None])

    def reversed(self) -> "Boxes":
        """Faces as seen from behind."""
        return Boxes(self.node, self.origin, self.edges[:, [1, 0, 2]])

    def sides(self) -> "Boxes":
        """The six faces of each."""
        corners = self.points(BOX.positions).reshape(-1, 4, 3)
        edges = corners[:, [1, 3, 0]] - corners[:, :1]
        return Boxes(np.repeat(self.node, 6), corners[:, 0], edges)


class UnitMesh(NamedTuple):
    """Triangles in the unit cube, with each corner only once."""

    positions: Floats
    triangles: Triangles

    @classmethod
    def welded(cls, positions: NDArray[Any], triangles: Triangles) -> "UnitMesh":
        points, place = np.unique(np.round(positions.astype(np.float64), 6) + 0.0, axis=0, return_inverse=True)
        return cls(np.asarray(points, np.float64), place.reshape(-1)[triangles])


#: Forms, each with the boxes that it is stretched over.
Pieces = list[tuple[UnitMesh, Boxes]]
SOLID, FACE, FACET = (UnitMesh.welded(one.positions, one.triangles) for one in (BOX, QUAD, TRIANGLE))


def scopes(tree: ParseTree, columns: Nodes | Leaves, node: NDArray[np.integer[Any]]) -> Boxes:
    """Some nodes or leaves, which belong to `node`."""
    origin = tree.place(columns, columns.corner) + tree.start_origins[:, tree.nodes.start[node]]
    return Boxes(node.astype(np.intp), origin.T, tree.axes[columns.basis] * columns.size.T[:, :, None])


def made_of(tree: ParseTree, *primitives: Primitive) -> Mask:
    """Which leaves are one of some primitives."""
    return np.asarray(np.array([found in primitives for found in tree.primitives], bool)[tree.leaves.primitive])


def faces_of(tree: ParseTree, leaves: Boxes, wanted: Mask) -> Boxes:
    """The wanted quads, and the sides of the wanted boxes."""
    quads, solids = (leaves.take(wanted & made_of(tree, primitive)) for primitive in (QUAD, BOX))
    return Boxes.join([quads.fronts(), solids.sides()])


def triangles_of(tree: ParseTree, leaves: Boxes, wanted: Mask) -> Boxes:
    """Those of the wanted leaves that have corners of their own, each as the face over which TRIANGLE is stretched."""
    found = []
    for kinds, corners in (((TRIANGLE, QUADRANGLE), [0, 1, 2]), ((QUADRANGLE,), [0, 2, 3])):
        rows = np.flatnonzero(wanted & made_of(tree, *kinds))
        faces, shares = leaves.take(rows).fronts(), tree.patches["corners"][tree.leaves.patch[rows]][:, corners]
        a, b, c = np.einsum("npk,nkj->pnj", shares, faces.edges[:, :2])
        found.append(Boxes(faces.node, faces.origin + a, np.stack([b - a, c - b, 0 * a], axis=1)))
    return Boxes.join(found)


def spans(count: int, group: Lanes, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest corners of each of `count` groups. They are infinite for one that is empty."""
    least, most = np.full((3, count), np.inf), np.full((3, count), -np.inf)
    for axis in range(3):
        np.minimum.at(least[axis], group, low[:, axis])
        np.maximum.at(most[axis], group, high[:, axis])
    return least.T, most.T
