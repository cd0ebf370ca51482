"""Joins faces that lie in one plane and share a whole edge. The surface stays exactly what it was."""

import numpy as np

from cityloom.base.roles import Role
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import Floats
from cityloom.mesh.proxies.boxes import Boxes, scopes

#: In metres: edges that are nearer than this touch.
_NEAR = 0.002
#: Paint lies at most this far in front of its surface, which is among this many of the largest near it.
_PAINT, _SURFACES = 0.05, 12


def normals(faces: Boxes) -> Floats:
    across = np.cross(faces.edges[:, 0], faces.edges[:, 1])
    return np.asarray(across / np.maximum(np.sqrt((across**2).sum(axis=1, keepdims=True)), 1e-12))


def areas(faces: Boxes) -> Floats:
    return np.asarray(faces.sizes[:, :2].prod(axis=1))


def openings(tree: ParseTree) -> Boxes:
    """What closes the holes in walls: each window, and each way with a door into a building that has no rooms."""
    has_rooms, has_door = np.zeros((2, len(tree.nodes) + 1), bool)
    has_rooms[tree.buildings[tree.playing(Role.ROOM)]] = True
    has_door[tree.nodes.parent[tree.playing(Role.DOOR)]] = True
    ways = tree.playing(Role.ENTRANCE) | tree.playing(Role.DOORWAY) & tree.below(tree.playing(Role.FACADE))
    shut = ways & has_door[:-1] & ~has_rooms[tree.buildings]
    in_wall = tree.at_or_below(tree.playing(Role.FACADE, Role.BUILDING)) & (tree.nodes.size[1] > 0)
    rows = np.flatnonzero(tree.outermost((tree.playing(Role.WINDOW) | shut) & in_wall))
    return scopes(tree, tree.nodes.take(rows), rows).fronts()


def joined(tree: ParseTree, faces: Boxes, owner: Lanes) -> Boxes:
    """The same surface in fewer faces. Each goes to its node's `owner`, and joins only others of that owner."""
    faces = faces.take(areas(faces) > 1e-8)
    faces.node = owner[faces.node]
    axes = _frames(tree, faces)
    low, high = faces.span(axes)
    is_square = (high - low)[:, :2].prod(axis=1) <= areas(faces) * 1.0001
    askew, node = faces.take(~is_square), faces.node[is_square]
    axes, low, high = axes[is_square], low[is_square], high[is_square]
    plane = _numbered(node, *_steps(axes[:, 2], 1e-4).T, _steps(low[:, 2], _NEAR))
    # Up each bay, along each storey, and then up the storeys.
    for way in (1, 0, 1) if len(node) else ():
        line = _numbered(plane, _steps(low[:, 1 - way], _NEAR), _steps(high[:, 1 - way], _NEAR))
        order = np.lexsort((low[:, way], line))
        # Lines are set far apart, so that one running maximum serves them all.
        shift = line[order] * (high[:, way].max() - low[:, way].min() + 1)
        reach = np.maximum.accumulate(high[order, way] + shift)
        firsts = np.flatnonzero(np.append(True, (low[order, way] + shift)[1:] > reach[:-1] + _NEAR))
        high = np.maximum.reduceat(high[order], firsts)
        kept = order[firsts]
        node, axes, low, plane = node[kept], axes[kept], low[kept], plane[kept]
    high[:, 2] = low[:, 2]
    return Boxes.join([askew, Boxes.between(node, axes, low, high)])


def without_paint(tree: ParseTree, faces: Boxes) -> Boxes:
    """Leaves out each face that lies wholly on a larger one of its owner, such as a road's markings."""
    axes = _frames(tree, faces)
    (low, high), area = faces.span(axes), areas(faces)
    layer = _numbered(faces.node, *_steps(axes[:, 2], 1e-4).T, _steps(low[:, 2], 4 * _PAINT))
    order = np.lexsort((-area, layer))
    first, is_paint = np.searchsorted(layer[order], layer), np.zeros(len(faces), bool)
    for rank in range(_SURFACES):
        below = order[np.minimum(first + rank, len(faces) - 1)]
        is_square = (high - low)[below, :2].prod(axis=1) <= area[below] * 1.0001
        inside = ((low >= low[below] - _NEAR) & (high <= high[below] + [_NEAR, _NEAR, _PAINT])).all(axis=1)
        is_paint |= (layer[below] == layer) & is_square & inside & (area[below] > area * 1.01)
    return faces.take(~is_paint)


def _frames(tree: ParseTree, faces: Boxes) -> Floats:
    """Right, up and normal, the same for all of a node's faces that look one way."""
    normal = normals(faces)
    front = tree.axes[tree.nodes.basis[faces.node], 2] * [1, 0, 1] + [1e-12, 0, 0]
    up = np.where(np.abs(normal[:, 1:2]) > 1 - 1e-9, front, [0.0, 1.0, 0.0])
    up -= normal * (up * normal).sum(axis=1, keepdims=True)
    up /= np.sqrt((up**2).sum(axis=1, keepdims=True))
    return np.stack([np.cross(up, normal), up, normal], axis=1)


def _steps(values: Floats, step: float) -> Lanes:
    return np.asarray(np.floor(values / step + 0.318), np.intp)  # the borders lie off the round numbers


def _numbered(*columns: Lanes) -> Lanes:
    """One number for each distinct row."""
    order, numbers = np.lexsort(columns), np.zeros(len(columns[0]), np.intp)
    numbers[order[1:]] = np.cumsum(np.any([np.diff(column[order]) != 0 for column in columns], axis=0))
    return numbers
