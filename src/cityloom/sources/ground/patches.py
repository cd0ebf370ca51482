"""Loose triangles become each feature's mesh, with its lower levels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cityloom.engine.ground import Patch
from cityloom.geometry.indices import Rows
from cityloom.geometry.planar import SNAP, point_keys
from cityloom.geometry.primitives import SIZE, UV_TERMS, Floats, GroundMesh, Triangles
from cityloom.geometry.proximity import lengths


class Welded(NamedTuple):
    """Vertices and triangles, both feature by feature, and where each feature's begin. UVs are in metres."""

    positions: Floats
    normals: Floats
    uvs: Floats
    triangles: Triangles
    first_vertex: Rows
    first_triangle: Rows
    error: float

    @classmethod
    def of(cls, corners: Floats, feature: Rows, is_smooth: np.ndarray, count: int, error: float) -> "Welded":
        order = np.argsort(feature, kind="stable")
        corners, feature, is_smooth = corners[order], feature[order], is_smooth[order]
        across = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        # A flat face shares a corner only with those that look the same way.
        x, y, z = np.rint(across / lengths(across)[:, None] * 100).astype(np.int64).T + 128
        facing = np.where(is_smooth, across[:, 1] > 0, (x << 8 | y) << 8 | z).repeat(3)
        points = corners.reshape(-1, 3)
        keys = (
            point_keys(points[:, ::2]),
            (np.rint(points[:, 1] / SNAP).astype(np.int64) << 24) + facing,
            feature.repeat(3),
        )
        order = np.lexsort(keys)
        is_new = np.ones(len(order), bool)
        is_new[1:] = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
        # Vertices come in the order in which triangles first use them, which compresses best.
        firsts, vertex = order[is_new], np.empty(len(order), np.intp)
        vertex[order] = np.argsort(np.argsort(firsts))[is_new.cumsum() - 1]
        firsts = np.sort(firsts)
        normals = np.array([np.bincount(vertex, part.repeat(3), len(firsts)) for part in across.T], np.float64).T
        normals, positions = normals / lengths(normals)[:, None], points[firsts]
        right = normals[:, ::-2] * (1, -1) / lengths(normals[:, ::2])[:, None].clip(1e-9)
        on_walls = np.column_stack([(positions[:, ::2] * right).sum(axis=1), -positions[:, 1]])
        uvs = np.where((facing[firsts] > 1)[:, None] & (np.abs(normals[:, 1:2]) < 0.7), on_walls, positions[:, ::2])
        first_vertex, first_triangle = (
            np.searchsorted(owners, np.arange(count + 1)) for owners in (keys[2][firsts], feature)
        )
        return cls(positions, normals, uvs, vertex.reshape(-1, 3), first_vertex, first_triangle, error)

    def vertices(self, feature: int) -> slice:
        return slice(self.first_vertex[feature], self.first_vertex[feature + 1])

    def mesh(
        self, feature: int, corner: Floats, size: Floats, simpler: Sequence[GroundMesh | None] = ()
    ) -> GroundMesh | None:
        rows = self.vertices(feature)
        if rows.start == rows.stop:
            return None
        uvs = np.zeros((rows.stop - rows.start, 2, UV_TERMS))
        uvs[..., SIZE] = self.uvs[rows] / size[0]
        triangles = self.triangles[self.first_triangle[feature] : self.first_triangle[feature + 1]] - rows.start
        # A leaf's normals are shortened by its size, unless all lie along its axes.
        is_square = (np.count_nonzero(self.normals[rows], axis=1) == 1).all()
        normals = self.normals[rows] * (1 if is_square else size)
        return GroundMesh(
            "ground", (self.positions[rows] - corner) / size, normals, triangles, uvs, tuple(simpler), self.error
        )


def patch_of(feature: int, levels: Sequence[Welded]) -> Patch:
    """The feature must have some triangles at full detail."""
    positions = np.concatenate([level.positions[level.vertices(feature)] for level in levels])
    corner, size = positions.min(axis=0), np.ptp(positions, axis=0).clip(SNAP)
    mesh = levels[0].mesh(feature, corner, size, [level.mesh(feature, corner, size) for level in levels[1:]])
    assert mesh
    return Patch(mesh, tuple(corner.tolist()), tuple(size.tolist()))
