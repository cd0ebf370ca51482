"""Finds the solids that are convex as they are drawn: boxes, drums and wedges, with or without their hidden faces."""

from typing import NamedTuple

import numpy as np

from cityloom.exporters.solids.boxes import box_points
from cityloom.exporters.solids.hulls import outermost
from cityloom.exporters.solids.skin import NEAR, THINNEST, Skin, alike, distinct, numbered
from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats

#: In metres: the widest open shell that is taken for solid, in a building and in a thing. Another node may have rooms
#: within a wider one, as within the four faces of a plinth.
_WIDEST, _WIDEST_THING = 1.0, 2.5
#: A surface is curved if it faces more ways than this, and its triangles are mostly below so many square metres.
_MOST_WAYS, _SMALL = 40, 0.01
#: The most triangles whose planes a shell is tested against.
_MOST_PLANES = 512


class SortedShells(NamedTuple):
    pieces: list[Floats]
    #: The triangles that are left: those of flat faces, and those of each curved surface.
    flat: Rows
    curved: list[Rows]


def shells(skin: Skin, is_thing: bool) -> SortedShells:
    roots, open_sides = skin.joined()
    is_left, widest = np.ones(len(roots), bool), _WIDEST_THING if is_thing else _WIDEST
    convex, curved = [], []
    for rows in alike(roots):
        normals = skin.normals[rows]
        if (normals @ normals[0]).min() > 0.9999:
            continue
        points = outermost(distinct(skin.corners[rows].reshape(-1, 3)))
        if _is_convex(skin, rows):
            convex.append((rows, points))
            is_left[rows] = False
        elif numbered(np.rint(normals * 20).astype(np.intp)).max() >= _MOST_WAYS:
            curved += [rows] if np.median(skin.areas[rows]) < _SMALL else []

    pieces, may_line = [], is_left.copy()
    for rows, points in convex:
        axes = skin.axes_of(rows)
        low, high = (points @ axes.T).min(axis=0), (points @ axes.T).max(axis=0)
        size, box = high - low, box_points(axes, low, high)
        is_open = open_sides[rows].any()
        if size.min() < THINNEST or (is_open and (np.sort(size)[1] > widest or _is_lined(skin, rows, box, may_line))):
            is_left[rows] = True
        else:
            pieces.append(box if _fills(skin, rows, axes, size) else points)
    for rows in curved:
        is_left[rows] = False
    return SortedShells(pieces, np.flatnonzero(is_left), curved)


def _heights_over(skin: Skin, rows: Rows, points: Floats) -> Floats:
    """For each point, how far it lies in front of the triangles' planes, at most. It samples very many triangles."""
    rows = rows[:: 1 + len(rows) // _MOST_PLANES]
    offsets = (skin.normals[rows] * skin.corners[rows, 0]).sum(axis=1)
    return np.asarray((points @ skin.normals[rows].T - offsets).max(axis=1))


def _is_convex(skin: Skin, rows: Rows) -> bool:
    points = skin.corners[rows[:: 1 + len(rows) // _MOST_PLANES]].reshape(-1, 3)
    return bool(_heights_over(skin, rows, points).max() <= 2 * NEAR)


def _is_lined(skin: Skin, rows: Rows, box: Floats, may_line: Mask) -> bool:
    """Whether faces that belong to no solid lie within an open shell, as those of a cupboard's inside do."""
    near = skin.near(box)
    centers = skin.corners[near[may_line[near]]].mean(axis=1)
    edges = box[[1, 2, 4]] - box[0]
    size = np.linalg.norm(edges, axis=1)
    along = (centers - box[0]) @ edges.T / size
    centers = centers[((along > NEAR) & (along < size - NEAR)).all(axis=1)]
    return bool(len(centers) and _heights_over(skin, rows, centers).min() < -NEAR)


def _fills(skin: Skin, rows: Rows, axes: Floats, size: Floats) -> bool:
    """Whether its faces are whole sides of its box."""
    facing = skin.normals[rows] @ np.vstack([axes, -axes]).T
    if facing.max(axis=1).min() < 0.9999:
        return False
    drawn = np.bincount(facing.argmax(axis=1), skin.areas[rows], 6)
    return bool(((drawn == 0) | (drawn > 0.98 * np.tile(size.prod() / size, 2))).all())
