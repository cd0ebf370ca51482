"""Shapes at any angle: turning them, and measuring one along another's axes."""

import numpy as np

from cityloom.engine.bases import Axes, Bases, compose
from cityloom.engine.shapes import Shapes, snap
from cityloom.engine.values import Column, Vectors, Wholes, plain
from cityloom.geometry.angles import sin_cos
from cityloom.geometry.primitives import Floats

PIVOTS = {"center": (0.5, 0.5, 0.5), "base": (0.5, 0.0, 0.5), "origin": (0.0, 0.0, 0.0)}


def about(axis: int, degrees: Column) -> Axes:
    sine, cosine = sin_cos(degrees)
    second, third = (axis + 1) % 3, (axis + 2) % 3
    axes = np.zeros((*np.shape(degrees), 3, 3))
    axes[..., axis, axis] = 1
    axes[..., second, second] = axes[..., third, third] = cosine
    axes[..., second, third], axes[..., third, second] = sine, -sine
    return axes


def along(axes: Axes, point: Vectors) -> Vectors:
    """A point's coordinates along other axes."""
    return Vectors(*(plain(sum(axes[..., row, k] * point[k] for k in range(3))) for row in range(3)))


def in_start(bases: Bases, basis: Wholes, point: Vectors) -> Vectors:
    """A point that is measured along a basis's axes, as x, y and z from its start shape's origin."""
    return along(bases.axes(basis).swapaxes(-1, -2), point)


def rotated_basis(bases: Bases, basis: Wholes, rotation: Axes) -> Wholes:
    if rotation.ndim == 3:
        return bases.add(compose(rotation, bases.axes(basis)))
    distinct, places = np.unique(basis, return_inverse=True)
    added = bases.add(compose(rotation, bases.axes(distinct)))
    return added[places] if type(basis) is np.ndarray else int(added[0])


def rotate(bases: Bases, s: Shapes, rotation: Axes, pivot: tuple[float, float, float]) -> Shapes:
    to_pivot = [share * size for share, size in zip(pivot, s.size, strict=True)]
    fixed = along(rotation, Vectors(*(corner + step for corner, step in zip(s.corner, to_pivot, strict=True))))
    corner = Vectors(*(place - step for place, step in zip(fixed, to_pivot, strict=True)))
    return s._replace(corner=corner, basis=rotated_basis(bases, s.basis, rotation)).off_its_wall()


def box_around(bases: Bases, s: Shapes, axes: Axes) -> tuple[Vectors, Vectors]:
    """The corner and size, along some axes, of the box around the shapes."""
    relative = compose(axes, bases.axes(s.basis).swapaxes(-1, -2))
    size = Vectors(*map(snap, along(abs(relative), s.size)))
    return Vectors(*(middle - side / 2 for middle, side in zip(along(relative, s.middle), size, strict=True))), size


def level_axes(dx: Floats, dz: Floats) -> tuple[Axes, Floats]:
    """The axes whose x runs along a level step and whose y is up, and the step's length."""
    length = np.sqrt(dx * dx + dz * dz)
    axes = np.zeros((*length.shape, 3, 3))
    axes[..., 0, 0] = axes[..., 2, 2] = dx / length
    axes[..., 0, 2], axes[..., 2, 0], axes[..., 1, 1] = dz / length, -dz / length, 1
    return axes, length


def upright(bases: Bases, s: Shapes) -> Shapes:
    own = bases.axes(s.basis)
    # Where x points straight up or down, y is level and stands in for it.
    heading = np.where(abs(own[..., :1, 1]) > 1 - 1e-9, own[..., 1, :], own[..., 0, :])
    axes, _ = level_axes(heading[..., 0], heading[..., 2])
    corner, size = box_around(bases, s, axes)
    basis = bases.add(axes) if axes.ndim == 3 else int(bases.add(axes[None])[0])
    return s._replace(corner=corner, size=size, basis=basis, outline=0).off_its_wall().pruned()
