"""An overview's geometry: a massing's boxes on its ground. One texture holds the picture and the boxes' colours."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.material import Material, Texture
from cityloom.assets.png import rgba_png
from cityloom.encode.features import Feature, PickTable
from cityloom.encode.glb import encode_meshes
from cityloom.encode.landform import Landform
from cityloom.encode.massing import Massing
from cityloom.encode.profiles import Profile
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import BOX, Floats, quad_triangles
from cityloom.mesh.masses import Masses, corner
from cityloom.mesh.splitter import split_triangles
from cityloom.mesh.surface import CopyRun, Surface
from cityloom.mesh.vertices import STRIDE
from cityloom.storage.manifest import Bounds
from cityloom.storage.store import Chunks

_SIDES, _TOP = (np.flatnonzero(BOX.normals[:, 1] == up) for up in (0, 1))
#: The vertices of the unit box that a mass has: its sides, then its top.
_CORNERS = np.concatenate([_SIDES, _TOP])
#: The picture's edge is repeated this many times, so that a viewer's filtering does not reach past it.
_MARGIN = 8
_COLORS = 255
#: In choosing colours, a mass counts for this many pixels.
_MASS_WEIGHT = 16


@dataclass(frozen=True)
class Overview:
    glb: Chunks
    texture: Texture
    triangles: int
    bounds: Bounds

    @classmethod
    def of(cls, massing: Massing, land: Landform | None, name: str, profile: Profile, vertex_limit: int) -> Self:
        """Without `land`, the ground is a quad."""
        # Positions lie on a lattice of about a sixteenth of a pixel, on which the web profile loses nothing.
        step = 2.0 ** (math.frexp(massing.pixel)[1] - 5)
        texture, ground_uvs, mass_uvs = _texture(massing)
        ground = _land(land, massing.area, ground_uvs, step) if land else _ground(massing, ground_uvs)
        masses = land.carrying(massing.masses) if land else massing.masses
        vertices = np.concatenate([ground, _boxes(masses, mass_uvs, step)])
        vertices[:, :3] = np.rint(vertices[:, :3] / step) * step
        low, high = vertices[:, :3].min(axis=0), vertices[:, :3].max(axis=0)
        vertices[:, :3] -= low
        material = Material("overview", texture=texture, alpha_mode="MASK")
        pieces = list(_pieces(land, len(vertices), vertex_limit))
        meshes = [[Surface(material, [run], vertices[rows].astype(np.float32))] for rows, run in pieces]
        table = [Feature("", "", "{}"), *(Feature(*owner, "{}") for owner in massing.owners)]
        owners = np.concatenate([[0] * len(ground), (masses["owner"] + 1).repeat(len(_CORNERS))]).astype(np.uint32)
        features = PickTable(table, np.concatenate([owners[rows] for rows, _ in pieces]))
        is_named = any(feature.id for feature in table)  # glTF allows no empty column of text
        glb = encode_meshes(
            meshes, tuple(low.tolist()), name, profile._replace(step=step), features if is_named else None
        )
        triangles, bounds = sum(one.triangle_count for (one,) in meshes), (tuple(low.tolist()), tuple(high.tolist()))
        return cls(glb, texture, triangles, bounds)


def vertex_count(masses: int, land: int) -> int:
    """`land` is that of a landform, or 0."""
    return (land or 4) + len(_CORNERS) * masses


def _pieces(land: Landform | None, vertices: int, limit: int) -> Iterator[tuple[Lanes, CopyRun]]:
    """Each mesh's vertices and triangles: the land's, and then the quads."""
    most = limit // 4 * 4
    if land:
        for rows, triangles in split_triangles(land.positions, land.triangles, limit):
            yield rows, CopyRun(triangles, len(rows))
    for first in range(len(land.positions) if land else 0, vertices, most):
        rows = np.arange(first, min(first + most, vertices))
        yield rows, CopyRun(quad_triangles(1), 4, len(rows) // 4, True)


def _land(land: Landform, area: Floats, uvs: Floats, step: float) -> Floats:
    place = (land.positions[:, ::2] - area[0]) / np.ptp(area, axis=0)
    vertices = np.column_stack([land.positions, land.normals, uvs[0] + place * (uvs[1] - uvs[0])])
    vertices[:, 1] = np.ceil(vertices[:, 1] / step) * step  # upward, since its edge must stay over its neighbours
    return vertices


def _ground(massing: Massing, uvs: Floats) -> Floats:
    vertices, place = np.zeros((4, STRIDE)), BOX.positions[_TOP][:, ::2]
    vertices[:, 0:3:2] = massing.area[0] + place * np.ptp(massing.area, axis=0)
    vertices[:, 1], vertices[:, 4], vertices[:, 6:] = massing.ground, 1, uvs[0] + place * (uvs[1] - uvs[0])
    return vertices


def _boxes(masses: Masses, uvs: Floats, thinnest: float) -> Floats:
    """`uvs` has shape (2, masses, 2): the walls' and the roofs'."""
    size = np.maximum(masses["high"] - masses["low"], 2 * thinnest)
    local, normals = masses["low"] + BOX.positions[_CORNERS, None] * size, BOX.normals[_CORNERS, None]
    vertices = np.empty((len(_CORNERS), len(masses), STRIDE))
    for first, found in ((0, local), (3, normals)):
        vertices[..., first], vertices[..., first + 2] = corner(masses, found[..., 0], found[..., 2])
        vertices[..., first + 1] = found[..., 1]
    vertices[: len(_SIDES), :, 6:], vertices[len(_SIDES) :, :, 6:] = uvs
    return vertices.transpose(1, 0, 2).reshape(-1, STRIDE) + 0.0


def _texture(massing: Massing) -> tuple[Texture, Floats, Floats]:
    """The picture over a strip of all its colours; the UVs of the picture's corners; and those of the masses."""
    picture, masses = massing.picture, massing.masses
    (rows, columns, _), is_drawn = picture.shape, picture[..., 3] >= 128
    colors = np.concatenate([masses["wall"], masses["roof"], picture[..., :3][is_drawn]])
    palette, choice = _quantize(colors, np.where(np.arange(len(colors)) < 2 * len(masses), _MASS_WEIGHT, 1))
    indices = np.full((rows, columns), _COLORS)
    indices[is_drawn] = choice[2 * len(masses) :]
    indices = np.pad(indices, _MARGIN, "edge")
    width = indices.shape[1]
    strip = np.resize(np.arange(_COLORS), (-(-_COLORS // width), width))
    size = np.array([width, len(indices) + len(strip)])
    row, column = np.divmod(choice[: 2 * len(masses)].reshape(2, -1), width)
    mean = tuple((palette[0, :3] / 255).tolist())
    return (
        Texture(rgba_png(np.concatenate([indices, strip]), palette, {}), "png", mean),
        (np.array([(0, 0), (columns, rows)]) + _MARGIN) / size,
        (np.stack([column, row + len(indices)], axis=-1) + 0.5) / size,
    )


def _quantize(colors: NDArray[np.uint8], weights: Lanes) -> tuple[NDArray[np.uint8], Lanes]:
    """A palette of the commonest colours, with a transparent one last, and each colour's nearest in it."""
    red, green, blue = (colors >> 3).T.astype(np.intp)
    cell = red << 10 | green << 5 | blue
    totals = np.bincount(cell, weights, 1)
    used = np.flatnonzero(totals)
    means = np.rint([np.bincount(cell, channel * weights, 1)[used] / totals[used] for channel in colors.T])
    means = means.astype(np.int32)
    chosen = means[:, np.argsort(-totals[used], kind="stable")[:_COLORS]]
    palette, nearest = np.full((_COLORS + 1, 4), 255, np.uint8), np.zeros(len(totals), np.intp)
    palette[: chosen.shape[1], :3] = chosen.T
    palette[_COLORS] = (*palette[0, :3], 0)
    if len(used):
        # The squared distance, less what is the same for a whole row. Whole numbers this small are exact in any order.
        distance = means.T.astype(np.float32) @ (-2 * chosen).astype(np.float32)
        distance += np.square(chosen).sum(axis=0).astype(np.float32)
        nearest[used] = distance.argmin(axis=1)
    return palette, nearest[cell]
