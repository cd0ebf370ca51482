"""The places that `put` and `rows` have reserved, and how a model of its own size is kept in one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.engine import rotation
from cityloom.engine.bases import Bases
from cityloom.engine.shapes import TINY, Shapes
from cityloom.engine.values import Column, Flags, Vectors, Wholes, choose

#: In metres. A model may pass its place by this much without a warning, as a handle does.
_PLAY = 0.05


class Reserved:
    """One derivation's places, numbered in the order in which they were made."""

    def __init__(self) -> None:
        #: Each has shape (7, places): a corner, a size and a basis.
        self._parts: list[NDArray[np.float64]] = []
        self._count = 0

    def add(self, boxes: Shapes, count: int) -> NDArray[np.intp]:
        """Keep so many boxes, and return their numbers."""
        self._parts.append(np.stack([np.broadcast_to(row, count) for row in (*boxes.corner, *boxes.size, boxes.basis)]))
        self._count += count
        return np.arange(self._count - count, self._count)

    def boxes(self, numbers: Wholes) -> Shapes:
        if len(self._parts) > 1:
            self._parts = [np.concatenate(self._parts, axis=1)]
        rows = self._parts[0][:, numbers]
        return Shapes(Vectors(*rows[:3]), Vectors(*rows[3:6]), rows[6].astype(np.intp))


class _Span(NamedTuple):
    """A box's extent along one axis."""

    low: Column
    length: Column

    @property
    def high(self) -> Column:
        return self.low + self.length

    def beyond(self, other: "_Span") -> Column:
        """How far it sticks out of another, at its worse end."""
        return np.maximum(0.0, np.maximum(other.low - self.low, self.high - other.high))


def settled(reserved: Reserved, bases: Bases, s: Shapes, corner: Vectors, size: Vectors) -> tuple[Vectors, Flags]:
    """The corner of a model that stands on `s`, once it is slid into place; and where it is too large for that.

    `corner` and `size` are the model's box along the shape's axes. Outside any reserved place it stays as it is.
    """
    is_reserved = s.real & (s.reserved >= 0)
    if not np.any(is_reserved):
        return corner, False
    around = rotation.box_around(bases, reserved.boxes(np.maximum(s.reserved, 0)), bases.axes(s.basis))
    models, shapes, places = (list(map(_Span, *box)) for box in ((corner, size), (s.corner, s.size), around))
    slid: list[Column] = []
    is_too_large: Flags = False
    for slide, model, shape, place in zip((_sideways, _upward, _sideways), models, shapes, places, strict=True):
        slid.append(choose(is_reserved, slide(model, shape, place), model.low))
        # A shape that a rule has moved out of the place, or onto its top, is no longer what was reserved.
        is_meant = (shape.beyond(place) < _PLAY) & (shape.low < place.high - _PLAY)
        is_too_large = is_too_large | is_meant & (_Span(slid[-1], model.length).beyond(place) > _PLAY)
    return Vectors(*slid), is_reserved & is_too_large


def _sideways(model: _Span, shape: _Span, place: _Span) -> Column:
    """Into the shape by the shortest way, or to its middle.

    It stays if that would take it further out of the place, as the rule has then moved the shape to offset the pivot.
    """
    spare = shape.length - model.length
    low = np.where(spare >= 0, np.clip(model.low, shape.low, shape.low + spare), shape.low + spare / 2)
    return np.where(_Span(low, model.length).beyond(place) <= model.beyond(place) + TINY, low, model.low)


def _upward(model: _Span, shape: _Span, place: _Span) -> Column:
    """Onto the shape's base, if it would sink below the place or rise above it."""
    lowest, highest = np.minimum(place.low, shape.low), np.maximum(place.high - model.length, shape.low)
    return np.where((model.low < lowest - TINY) | (model.low > highest + TINY), shape.low, model.low)
