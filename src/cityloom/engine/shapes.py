"""A batch of shapes, and the geometry of the operations on them.

A shape's corner is measured along its own axes from its start shape's origin. Cutting it along an axis then changes
two columns and shares all the others.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from cityloom.engine import bases
from cityloom.engine.values import Column, plain
from cityloom.rules import Vector

#: A length below this is rounding error, and counts as zero.
TINY = 1e-7
AXES = {"x": 0, "y": 1, "z": 2}
X, Y, Z = np.eye(3)
#: For each face, the turn that makes it the front; but the top and the bottom lie like lots.
FACE_TURNS = {
    name: int(bases.find_turn(np.array(axes)))
    for name, axes in {
        "front": (X, Y, Z),
        "right": (-Z, Y, X),
        "back": (-X, Y, -Z),
        "left": (Z, Y, -X),
        "top": (X, Y, Z),
        "bottom": (-X, -Y, Z),
    }.items()
}
_QUARTER_TURNS = np.array([FACE_TURNS[name] for name in ("front", "right", "back", "left")])
#: For each axis, the turn that makes it z.
UPRIGHT_TURNS = (FACE_TURNS["right"], int(bases.find_turn(np.array((X, -Z, Y)))), 0)


class Shapes(NamedTuple):
    """One shape for each lane."""

    corner: Vector
    size: Vector
    basis: Column = 0
    #: The place among its siblings, and their number.
    place: Column = 0.0
    siblings: Column = 1.0
    #: False where the shape was cut down to nothing.
    real: Column = True

    def along(self, axis: int, corner: Column, size: Column) -> "Shapes":
        """The same shapes with another extent along one axis."""
        return Shapes(_replace(self.corner, axis, corner), _replace(self.size, axis, size), *self[2:])

    def only_where(self, kept: Column) -> "Shapes":
        if kept is True or np.all(kept):
            return self
        return self._replace(real=plain(self.real & kept))

    def pruned(self) -> "Shapes":
        """With those that have become a line or a point turned into nothing."""
        x, y, z = (size > 0 for size in self.size)
        return self.only_where((x & y) | (z & (x | y)))


def _replace(vector: Vector, axis: int, value: Column) -> Vector:
    parts = list(vector)
    parts[axis] = plain(value)
    return Vector(*parts)


def choose(condition: Column, then: Column, otherwise: Column) -> Column:
    """np.where that keeps a value the same in every lane where it can."""
    if type(condition) is not np.ndarray:
        return then if condition else otherwise
    return np.where(condition, then, otherwise)


def snap(length: Column) -> Column:
    """A length, or zero if it is negative or only rounding error."""
    return choose(length > TINY, length, 0.0)


def resize(shapes: Shapes, sizes: tuple[Column | None, ...]) -> Shapes:
    for axis, size in enumerate(sizes):
        if size is not None:
            size = snap(size)
            shift = 0.0 if axis == 1 else (shapes.size[axis] - size) / 2
            shapes = shapes.along(axis, shapes.corner[axis] + shift, size)
    return shapes.pruned()


def inset(shapes: Shapes, distance: Column) -> Shapes:
    has_width, has_height, has_depth = (size > 0 for size in shapes.size)
    is_solid = has_width & has_height & has_depth
    for axis, moves in enumerate((has_width, has_height ^ is_solid, has_depth)):
        margin = choose(moves, distance, 0.0)
        size = snap(shapes.size[axis] - 2 * margin)
        shapes = shapes.along(axis, shapes.corner[axis] + margin, size).only_where(choose(moves, size > 0, True))
    return shapes


def extrude(shapes: Shapes, distance: Column) -> Shapes:
    x, y, z = shapes.size
    distance = snap(distance)
    grown = choose(x > 0, x, distance), choose((x > 0) & (z > 0), distance, y), choose(z > 0, z, distance)
    return shapes._replace(size=Vector(*grown))


def move(shapes: Shapes, offset: tuple[Column, ...]) -> Shapes:
    return shapes._replace(corner=Vector(*(corner + step for corner, step in zip(shapes.corner, offset, strict=True))))


def reorient(shapes: Shapes, turn: int) -> Shapes:
    """The same boxes, with their axes exchanged by one of the 24 turns."""
    if turn == 0:
        return shapes
    corner, size = [], []
    for row in bases.TURNS[turn].tolist():
        axis = row.index(sign := sum(row))
        corner.append(shapes.corner[axis] if sign > 0 else -(shapes.corner[axis] + shapes.size[axis]))
        size.append(shapes.size[axis])
    return Shapes(Vector(*corner), Vector(*size), bases.turned(shapes.basis, turn), *shapes[3:])


def quarter_turn(shapes: Shapes, quarters: Column) -> Shapes:
    """`reorient` about y, by a number of quarters that may differ by lane."""
    if type(quarters) is not np.ndarray:
        return reorient(shapes, int(_QUARTER_TURNS[int(quarters % 4)]))
    quarters = quarters.astype(np.intp) & 3
    (x, y, z), (width, height, depth) = shapes.corner, shapes.size
    odd, about = quarters & 1 == 1, quarters >= 2
    far_x, far_z = -(x + width), -(z + depth)
    corner = Vector(
        choose(odd, choose(about, z, far_z), choose(about, far_x, x)),
        y,
        choose(odd, choose(about, far_x, x), choose(about, far_z, z)),
    )
    size = Vector(choose(odd, depth, width), height, choose(odd, width, depth))
    return Shapes(corner, size, bases.turned(shapes.basis, _QUARTER_TURNS[quarters]), *shapes[3:])


def far_face(shapes: Shapes, axis: int) -> Shapes:
    return shapes.along(axis, shapes.corner[axis] + shapes.size[axis], 0.0).pruned()


def side(index: Column, shapes: Shapes) -> Shapes:
    return far_face(quarter_turn(shapes, index), 2)._replace(place=index, siblings=4.0)


def split(shapes: Shapes, axis: int, lengths: list[Column], weights: list[Column | None]) -> tuple[Shapes, ...]:
    """Parts of a fixed length, or of a weight's share in what those leave."""
    whole = shapes.size[axis]
    fixed = reduce(np.add, lengths, 0.0)
    total_weight = reduce(np.add, (weight for weight in weights if weight is not None), 0.0)
    share = snap(whole - fixed) / choose(total_weight > 0, total_weight, 1.0)
    fits = fixed <= whole + TINY
    all_fit = np.all(fits)
    parts, start = [], 0.0
    for length, weight in zip(lengths, weights, strict=True):
        if weight is not None:
            length = length + share * weight
        if not all_fit:
            length = choose(fits, length, np.minimum(length, whole - start))
        kept = length > TINY
        if kept is not True and not np.all(kept):
            length = snap(length)
        parts.append(shapes.along(axis, shapes.corner[axis] + start, length).only_where(kept))
        start = start + length
    return tuple(parts)


def repeat_count(shapes: Shapes, axis: int, size: Column) -> Column:
    count = np.maximum(1.0, np.floor(np.divide(shapes.size[axis], size) + 0.5))
    return plain(choose(shapes.real, count, 0.0))


def repeated(axis: int, index: Column, shapes: Shapes, count: Column) -> Shapes:
    size = np.divide(shapes.size[axis], count)
    return shapes.along(axis, shapes.corner[axis] + index * size, size)._replace(place=index, siblings=count)
