"""Cuts combined meshes into what each thing draws, and joins that into meshes of its own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.exporters.scene import ScenePart
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats


def relative(matrices: Floats, frames: Floats) -> Floats:
    """Matrices of shape (…, 4, 3), as seen from rigid frames of that shape."""
    moved = np.array(np.broadcast_to(matrices, np.broadcast_shapes(matrices.shape, frames.shape)), np.float64)
    moved[..., 3, :] -= frames[..., 3, :]
    return np.asarray(moved @ frames[..., :3, :].swapaxes(-1, -2))


def divided(part: ScenePart, matrix: Floats, things: Rows, frames: Floats) -> Iterator[tuple[int, ScenePart]]:
    """Each thing's triangles, in its own frame. `things` has a place in `frames` for each triangle.

    `matrix` puts the part in the city, and may scale it only evenly.
    """
    order, size = np.argsort(things, kind="stable"), len(part.vertices["positions"])
    present, which = np.unique(things[order], return_inverse=True)
    # A vertex that two things use becomes one for each.
    pairs, corners = np.unique(which[:, None].astype(np.int64) * size + part.triangles[order], return_inverse=True)
    users, used = np.divmod(pairs, size)
    firsts, first_faces = (np.searchsorted(some, np.arange(len(present) + 1)) for some in (users, which))
    triangles = _from_lowest(corners.reshape(-1, 3) - firsts[which, None]).astype(np.uint32)
    vertices = {name: values[used] for name, values in part.vertices.items()}
    owners, pieces = part.owners[order], None if part.pieces is None else part.pieces[order]
    matrices = relative(matrix, frames[present])
    turns = matrices[:, :3] / np.linalg.norm(matrix[0])
    for number, thing in enumerate(present.tolist()):
        rows, faces = slice(*firsts[number : number + 2]), slice(*first_faces[number : number + 2])
        own = {name: values[rows].copy() for name, values in vertices.items()}
        own["positions"][:] = own["positions"] @ matrices[number, :3] + matrices[number, 3]
        for name in own.keys() & {"normals", "tangents"}:
            own[name][:, :3] = own[name][:, :3] @ turns[number]
        numbers = None if pieces is None else pieces[faces]
        yield thing, ScenePart(part.material, own, triangles[faces], owners[faces], numbers)


def _from_lowest(triangles: NDArray[Any]) -> NDArray[Any]:
    """Compression may begin a triangle at any corner, and copies are known by their equal indices."""
    return np.take_along_axis(triangles, (triangles.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)


def joined(fragments: list[ScenePart], vertex_limit: int) -> Iterator[list[ScenePart]]:
    """Meshes that keep the limit, each with one part for each material."""
    mesh: dict[tuple[str, ...], list[ScenePart]] = {}
    room = vertex_limit
    for fragment in sorted(fragments, key=lambda one: one.material.stored):
        if (size := len(fragment.vertices["positions"])) > room and mesh:
            yield [_as_one(some) for some in mesh.values()]
            mesh, room = {}, vertex_limit
        mesh.setdefault((fragment.material.stored, *fragment.vertices), []).append(fragment)
        room -= size
    if mesh:
        yield [_as_one(some) for some in mesh.values()]


def _as_one(parts: list[ScenePart]) -> ScenePart:
    firsts = np.cumsum([0, *(len(part.vertices["positions"]) for part in parts[:-1])]).tolist()
    pieces = None
    if numbers := [part.pieces for part in parts if part.pieces is not None]:
        starts = np.cumsum([0, *(some.max() + 1 for some in numbers[:-1])])
        pieces = np.concatenate([some + start for some, start in zip(numbers, starts, strict=True)])
    return replace(
        parts[0],
        vertices={name: np.concatenate([part.vertices[name] for part in parts]) for name in parts[0].vertices},
        triangles=np.concatenate([part.triangles + first for part, first in zip(parts, firsts, strict=True)]),
        owners=np.concatenate([part.owners for part in parts]),
        pieces=pieces,
    )
