"""A batch of shapes, and the geometry of the basic operations on them.

A shape's corner is measured along its own axes from its start shape's origin. Cutting it along an axis then changes
two columns and shares all the others.

A shape is a box with an optional outline, which runs through it along one axis. The functions here see only the box,
and the outline stretches and turns with that. `engine.outlines` cuts outlines.
"""

from collections.abc import Sequence
from functools import partial, reduce
from operator import add
from typing import NamedTuple, TypeVar

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from cityloom.engine import bases
from cityloom.engine.values import (
    Column,
    Flags,
    Value,
    Vectors,
    Wholes,
    alike,
    choose,
    every,
    greatest,
    least,
    plain,
    total,
)

#: A length below this is rounding error, and counts as zero.
TINY = 1e-7
FAR = 1e9
_NO_BEGIN = -FAR
SOLID = 3
AXES = {"x": 0, "y": 1, "z": 2}
SIDES = ("front", "right", "back", "left")
#: Each face's axis, and whether it is at that axis's high end.
FACES = {
    "front": (2, True),
    "right": (0, True),
    "back": (2, False),
    "left": (0, False),
    "top": (1, True),
    "bottom": (1, False),
}
_X, _Y, _Z = np.eye(3)
_QUARTER_TURNS = bases.find_turn(np.array([(_X, _Y, _Z), (-_Z, _Y, _X), (-_X, _Y, -_Z), (_Z, _Y, -_X)]))
_UPSIDE_DOWN, _ON_END = bases.find_turn(np.array([(-_X, -_Y, _Z), (_X, -_Z, _Y)])).tolist()
#: For each axis, the turn that makes it z.
UPRIGHT_TURNS = (int(_QUARTER_TURNS[1]), _ON_END, 0)
#: For each face, the turn that makes it the front or the top.
FACE_TURNS = dict(zip(FACES, (*_QUARTER_TURNS.tolist(), 0, _UPSIDE_DOWN), strict=True))
_SIGNED_AXES = bases.SIGNED_AXES.tolist()
#: Makes a named tuple in a third of its constructor's time.
_new = tuple.__new__
_Field = TypeVar("_Field", Column | Flags, tuple[Column, ...])


def snap(length: Column) -> Column:
    """A length, or zero if it is negative or only rounding error."""
    return length if least(length) > TINY else choose(length > TINY, length, 0.0)


class Shapes(NamedTuple):
    """One shape for each lane."""

    corner: Vectors
    size: Vectors
    basis: Wholes = 0
    #: The turn from its axes to those in whose x and y its outline is kept.
    lie: Wholes = 0
    #: Where along x the wall that it is part of begins and ends, and that wall's row in the derivation's `Walls`.
    wall_begin: Column = _NO_BEGIN
    wall_end: Column = FAR
    wall: Wholes = 0
    #: Its number among the derivation's `Outlines`. That of a plain box is 0.
    outline: Wholes = 0
    #: The place among its siblings, their number, and a random key that they share.
    place: Column = 0.0
    siblings: Column = 1.0
    family: Wholes = 0
    #: False where the shape was cut down to nothing.
    real: Flags = True
    #: The planned body and room that it is part of, as rows of the derivation's plans, or -1.
    building: Wholes = -1
    room: Wholes = -1
    #: Its siblings' number among the derivation's broods, or -1 if they need none.
    brood: Wholes = -1
    #: The place from `put` or `rows` that it was made from, as its number in the derivation, or -1.
    reserved: Wholes = -1

    @property
    def middle(self) -> Vectors:
        return Vectors(*(corner + size / 2 for corner, size in zip(self.corner, self.size, strict=True)))

    def along(self, axis: int, corner: Column, size: Column) -> "Shapes":
        """The same shapes with another extent along one axis."""
        corners, sizes = list(self.corner), list(self.size)
        corners[axis] = corner if type(corner) is float else plain(corner)
        sizes[axis] = size if type(size) is float else plain(size)
        return _new(Shapes, (_new(Vectors, corners), _new(Vectors, sizes), *self[2:]))

    @property
    def has_outline(self) -> bool:
        """Whether any lane has one."""
        return (self.outline if type(self.outline) is int else greatest(self.outline)) > 0

    @property
    def outline_axis(self) -> Wholes:
        """The axis along which each outline runs through its box."""
        return plain(np.asarray(bases.SIGNED_AXES[self.lie, 2, 0]))

    def off_its_wall(self) -> "Shapes":
        """For shapes that no longer lie along their wall."""
        return self._replace(wall_begin=_NO_BEGIN, wall_end=FAR)

    def only_where(self, kept: Flags) -> "Shapes":
        return self if kept is True or every(kept) else self._replace(real=plain(self.real & kept))

    def pruned(self) -> "Shapes":
        """With those that have become a line or a point turned into nothing."""
        x, y, z = map(_is_positive, self.size)
        return self.only_where((x & y) | (z & (x | y)))


def _is_positive(length: Column) -> Flags:
    return least(length) > 0 or alike(length > 0)


def either(condition: Flags, then: Shapes, otherwise: Shapes) -> Shapes:
    if type(condition := alike(condition)) is not ndarray:
        return then if condition else otherwise
    return _new(Shapes, map(partial(_chosen, condition), then, otherwise))


def _chosen(condition: Flags, one: _Field, other: _Field) -> Value:
    if isinstance(one, tuple):
        return _new(type(one), map(partial(_chosen, condition), one, other))
    same = one is other or (ndarray not in (type(one), type(other)) and one == other)
    return one if same else np.where(condition, one, other)


def shapes_in(item: Value) -> list[Shapes]:
    """Those of a value that is one shape, or a list of them."""
    return [part for part in (item if type(item) is tuple else (item,)) if type(part) is Shapes]


def resize(shapes: Shapes, sizes: Sequence[Column | None]) -> Shapes:
    box = shapes
    for axis, size in enumerate(sizes):
        if size is not None:
            size = snap(size)
            box = box.along(axis, box.corner[axis] + (0.0 if axis == 1 else (box.size[axis] - size) / 2), size)
    return box.pruned()


def shrink(shapes: Shapes, axis: int, low: Column, high: Column) -> Shapes:
    """Move both ends along an axis inward. A shape that is flat along it stays flat unless it grows."""
    before = shapes.size[axis]
    size = snap(before - low - high)
    rest = shapes.along(axis, shapes.corner[axis] + low, size)
    return rest if least(size) > 0 else rest.only_where((size > 0) | ((before == 0) & (low + high <= 0)))


def inset(shapes: Shapes, distance: Column) -> Shapes:
    has_width, has_height, has_depth = map(_is_positive, shapes.size)
    is_solid = has_width & has_height & has_depth
    for axis, moves in enumerate((has_width, has_height ^ is_solid, has_depth)):
        if moves is not False:
            margin = choose(moves, distance, 0.0)
            shapes = shrink(shapes, axis, margin, margin)
    return shapes


def extrude(shapes: Shapes, distance: Column) -> Shapes:
    (x, y, z), distance = shapes.size, snap(distance)
    has_width, has_depth = _is_positive(x), _is_positive(z)
    grown = choose(has_width, x, distance), choose(has_width & has_depth, distance, y), choose(has_depth, z, distance)
    return shapes._replace(size=Vectors(*grown))


def reorient(shapes: Shapes, turn: Wholes) -> Shapes:
    """The same shapes, with their axes exchanged by one of the 24 turns."""
    if isinstance(turn, ndarray):
        if not len(turn) or least(turn) != greatest(turn):
            return _reoriented_each(shapes, turn)
        turn = int(turn[0])
    if turn == 0:
        return shapes
    corner, size = [], []
    for axis, sign in _SIGNED_AXES[turn]:
        corner.append(shapes.corner[axis] if sign > 0 else -(shapes.corner[axis] + shapes.size[axis]))
        size.append(shapes.size[axis])
    return _in_new_axes(shapes, turn, _new(Vectors, corner), _new(Vectors, size))


def _reoriented_each(shapes: Shapes, turn: NDArray[np.integer]) -> Shapes:
    (axis, sign), lanes = bases.SIGNED_AXES[turn].T, np.arange(len(turn))
    corner, size = (np.array(np.broadcast_arrays(*vector, turn)[:3])[axis, lanes] for vector in shapes[:2])
    return _in_new_axes(shapes, turn, Vectors(*np.where(sign > 0, corner, -(corner + size))), Vectors(*size))


def _in_new_axes(s: Shapes, turn: Wholes, corner: Vectors, size: Vectors) -> Shapes:
    lie = bases.seen_after(turn, s.lie) if s.has_outline else 0
    stays = s.wall_begin is not _NO_BEGIN and turn == 0  # a wall's ends mean nothing along other axes
    ends = (
        (_NO_BEGIN, FAR) if stays is False else (choose(stays, s.wall_begin, _NO_BEGIN), choose(stays, s.wall_end, FAR))
    )
    return _new(Shapes, (corner, size, bases.turned(s.basis, turn), lie, *ends, *s[6:]))


def quarter_turn(shapes: Shapes, quarters: Column) -> Shapes:
    """The same shapes, turned about y by a whole number of quarters."""
    if type(quarters) is not ndarray:
        return reorient(shapes, int(_QUARTER_TURNS[int(quarters) & 3]))
    turns = quarters.astype(np.intp) & 3
    odd, about = turns & 1 == 1, turns >= 2
    (x, y, z), (width, height, depth) = shapes.corner, shapes.size
    far_x, far_z = -(x + width), -(z + depth)
    corner = Vectors(
        choose(odd, choose(about, z, far_z), choose(about, far_x, x)),
        y,
        choose(odd, choose(about, far_x, x), choose(about, far_z, z)),
    )
    size = Vectors(choose(odd, depth, width), height, choose(odd, width, depth))
    return _in_new_axes(shapes, _QUARTER_TURNS[turns], corner, size)


def far_face(shapes: Shapes, axis: int) -> Shapes:
    """The top or the front of the box. It keeps an outline that lies in its plane."""
    face = shapes.along(axis, shapes.corner[axis] + shapes.size[axis], 0.0)
    if shapes.has_outline:
        face = face._replace(outline=plain(face.outline * (face.outline_axis == axis)))
    return face.pruned()


def flat_axis(s: Shapes) -> Wholes:
    """The axis along which each shape is flat, or SOLID."""
    found: Column = SOLID
    for axis in (2, 1, 0):
        if not least(size := s.size[axis]) > 0:
            found = choose(alike(size == 0), axis, found)
    return found  # type: ignore[return-value]


def split(shapes: Shapes, axis: int, lengths: Sequence[Column], weights: Sequence[Column | None]) -> tuple[Shapes, ...]:
    """Parts of a fixed length, or of a weight's share in what those leave."""
    whole = shapes.size[axis]
    fixed: Column = plain(reduce(add, lengths, 0.0))
    total_weight = total(weight for weight in weights if weight is not None)
    share = snap(whole - fixed) / choose(total_weight > 0, total_weight, 1.0)
    fits = fixed <= whole + TINY
    all_fit = every(fits)
    parts: list[Shapes] = []
    start: Column = 0.0
    for length, weight in zip(lengths, weights, strict=True):
        if weight is not None:
            length = length + share * weight
        if not all_fit:
            length = choose(fits, length, plain(np.minimum(length, whole - start)))
        kept = least(length) > TINY or length > TINY
        if kept is not True:
            length = snap(length)
        parts.append(shapes.along(axis, shapes.corner[axis] + start, length).only_where(kept))
        start = start + length
    return tuple(parts)


def repeat_count(shapes: Shapes, axis: int, size: Column, gap: Column) -> Column:
    whole = shapes.size[axis]
    count = np.floor(np.divide(whole + gap, size + gap) + 0.5 + 1e-9)  # a tie rounds up, whatever its last bit
    if type(gap) is not float or gap:
        count = np.minimum(count, choose(gap > 0, np.ceil(np.divide(whole - TINY, gap)), count))  # gaps must leave room
    return plain(choose(shapes.real, np.maximum(1.0, count), 0.0))


def repeated(axis: int, index: Column, shapes: Shapes, count: Column, gap: Column) -> Shapes:
    pitch = plain(np.divide(shapes.size[axis] + gap, count))
    child = shapes.along(axis, shapes.corner[axis] + index * pitch, pitch - gap)
    return child._replace(place=index, siblings=count)
