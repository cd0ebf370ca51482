"""Which node is at a point, such as the one that a click in a viewer hits, and how far that node reaches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.results.ground import ground_near
from cityloom.results.scopes import Scope, Scopes
from cityloom.results.treefile import TreeFile

# In metres: what rounding can move a surface by; what a curved or simplified one can; and a near miss.
_ON, _CLOSE, _REACH = 0.003, 0.03, 1.0
#: In metres. Ground counts as a scope this large, so that whatever lies on it comes first.
_GROUND_SIZE = 1000.0


class Hit(NamedTuple):
    """The least of several is the best."""

    #: 0 on a drawn scope's surface, 1 in or close to one, 2 in any node's scope, 3 within reach of a drawn one.
    rank: int
    #: The scope's diagonal, or at rank 3 its distance.
    metres: float
    id: str


def extent(area: Sequence[float], bounds: Sequence[Sequence[float]] | None) -> list[float]:
    """The area in which a shard may have a hit, from its record in the manifest."""
    (west, _, north), (east, _, south) = bounds or ((area[0], 0, area[1]), (area[2], 0, area[3]))
    low, high = [min(west, area[0]), min(north, area[1])], [max(east, area[2]), max(south, area[3])]
    return [side - _REACH for side in low] + [side + _REACH for side in high]


def pick(tree: TreeFile, point: Sequence[float]) -> Hit | None:
    """The node that drew what is at a point; or else the smallest that holds it; or else one that drew something near.

    Scopes overlap, as a tree's crown does a wall, so one whose surface has the point comes before one that holds it.
    """
    drawn = [_measure(scopes, point) for scopes in tree.drawn_scopes(with_ground=False)]
    if tree.ground:
        rows, distances = ground_near(tree.ground, point, _REACH)
        drawn.append((rows, (distances - tree.ground["step"]).clip(0), _GROUND_SIZE + distances))
    rows, distances, sizes = (np.concatenate(column) for column in zip(*drawn, strict=True))
    node_rows, node_distances, node_sizes = _measure(tree.scopes(np.flatnonzero(~tree.drawing_ground())), point)
    for rank, (candidates, fits, metres) in enumerate(
        [
            (rows, abs(distances) <= _ON, sizes),
            (rows, distances <= _CLOSE, sizes),
            (node_rows, node_distances <= _CLOSE, node_sizes),
            (rows, distances <= _REACH, distances),
        ]
    ):
        if fits.any():
            # Of equals, the deepest: a child comes after its parent.
            best = np.lexsort((-candidates[fits], metres[fits]))[0]
            return Hit(rank, float(metres[fits][best]), tree.id(int(candidates[fits][best])))
    return None


def extent_of(tree: TreeFile, row: int) -> Scope:
    """The least box along a node's axes around all that it and the nodes below it draw, or else its scope."""
    own, is_node = tree.scopes(np.array([row])), np.arange(len(tree)) == row
    axes, origin = own.axes[own.basis[0]], own.origins[:, 0]
    inside = is_node | tree.below(is_node)
    low, high = np.full(3, np.inf), np.full(3, -np.inf)
    for scopes in tree.drawn_scopes():
        drawn = np.flatnonzero(inside[scopes.nodes])
        # Along the node's axes: each box's first corner (n, 3), and the three edges that leave it (n, 3, 3).
        corners = (scopes.origins[:, drawn].T - origin) @ axes.T
        edges = (scopes.sizes[:, drawn].T[:, :, None] * scopes.axes[scopes.basis[drawn]]) @ axes.T
        low = np.minimum(low, (corners + np.minimum(edges, 0).sum(axis=1)).min(axis=0, initial=np.inf))
        high = np.maximum(high, (corners + np.maximum(edges, 0).sum(axis=1)).max(axis=0, initial=-np.inf))
    if np.isinf(low).any():
        low, high = np.zeros(3), own.sizes[:, 0]
    return Scope(origin=(origin + low @ axes).tolist(), axes=axes.tolist(), size=(high - low).tolist())


def _measure(
    scopes: Scopes, point: Sequence[float]
) -> tuple[NDArray[np.int32], NDArray[np.float64], NDArray[np.float64]]:
    """Of the scopes that may be within reach: their nodes, their distances (negative from inside), and diagonals."""
    offsets, diagonals = np.array(point)[:, None] - scopes.origins, np.linalg.norm(scopes.sizes, axis=0)
    near = np.flatnonzero(np.linalg.norm(offsets, axis=0) <= diagonals + _REACH)
    along = np.einsum("nkj,jn->kn", scopes.axes[scopes.basis[near]], offsets[:, near])
    beyond = np.maximum(-along, along - scopes.sizes[:, near])
    distances = np.linalg.norm(np.maximum(beyond, 0), axis=0) + np.minimum(beyond.max(axis=0), 0)
    return scopes.nodes[near], distances, diagonals[near].astype(np.float64)
