"""Orientations. A shape holds only a number, its *basis*, that stands for its three axes.

A basis is a rotation from a table, followed by one of the 24 turns that map axes onto axes. Taking a face or a
quarter turn changes only the turn, so it is exact and adds nothing to the table.
"""

from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.meter import Meter
from cityloom.engine.values import Wholes, plain

#: Matrices of shape (..., 3, 3), whose rows are the x, y and z axes.
Axes = NDArray[np.float64]
_STRIDE = 32


def compose(inner: Axes, outer: Axes) -> Axes:
    """Axes that are given in terms of `outer`'s, in the terms that those are. No BLAS: all machines must agree."""
    rows = [inner[..., :, k, None] * outer[..., None, k, :] for k in range(3)]
    return rows[0] + rows[1] + rows[2] + 0.0  # adding zero clears the sign of a negative zero


def _right_handed_turns() -> Axes:
    signed = (
        np.eye(3)[list(order)] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)
    )
    return np.array([turn for turn in signed if (np.cross(turn[0], turn[1]) == turn[2]).all()]) + 0.0


TURNS = _right_handed_turns()
_ORDERS, _SIGNS = abs(TURNS).argmax(axis=2), TURNS.sum(axis=2, keepdims=True)
#: For each turn, the axis that each of its own lies along, and which way.
SIGNED_AXES = np.dstack([_ORDERS, _SIGNS]).astype(int)


def find_turn(axes: Axes) -> NDArray[np.intp]:
    """Which of the turns each of these is."""
    return np.asarray((axes[..., None, :, :] == TURNS).all((-1, -2)).argmax(-1))


# _THEN[a, b] is the turn that comes of turn b taken in the axes of turn a.
_THEN = find_turn(compose(TURNS[None], TURNS[:, None]))
# What that adds to a basis, at [b, a].
_CHANGE = np.pad(_THEN.T - np.arange(len(TURNS)), ((0, 0), (0, _STRIDE - len(TURNS))))


#: The turn that undoes each.
UNDOING = _THEN.argmin(axis=1)
# Each turn, at the number whose digits in base 3 are its first two axes.
_DIGITS = 3 ** np.arange(6)
_BY_DIGITS = np.zeros(3**6, np.intp)
_BY_DIGITS[((TURNS[:, :2].reshape(-1, 6) + 1) * _DIGITS).sum(axis=1).astype(np.intp)] = np.arange(len(TURNS))


def seen_after(turn: Wholes, axes: Wholes) -> Wholes:
    """Some axes that are given as a turn, once those in which they are given have taken another."""
    return plain(np.asarray(_THEN[UNDOING[turn], axes]))


def turned(basis: Wholes, turn: Wholes) -> Wholes:
    if type(turn) is not int:
        return plain(basis + _CHANGE.take((basis & (_STRIDE - 1)) + turn * _STRIDE))
    if type(basis) is int:
        return basis + int(_CHANGE.item(turn, basis & (_STRIDE - 1)))
    return plain(np.asarray(basis + _CHANGE[turn][basis & (_STRIDE - 1)]))


class Bases:
    """The rotations of one derivation. The first is no rotation, so basis 0 is the city's own axes."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._rotations = np.eye(3)[None]
        self._count = 1

    def axes(self, basis: Wholes) -> Axes:
        # A turn only reorders the axes and reverses some.
        turn = basis & (_STRIDE - 1)
        rows = np.asarray(basis // _STRIDE * 3)[..., None] + _ORDERS[turn]
        return np.asarray(self._rotations.reshape(-1, 3).take(rows, axis=0) * _SIGNS[turn] + 0.0)

    def add(self, axes: Axes) -> NDArray[np.intp]:
        """Bases for new orientations of shape (n, 3, 3)."""
        self._meter.add(values=9 * len(axes))
        first, self._count = self._count, self._count + len(axes)
        if self._count > len(self._rotations):
            self._rotations = np.resize(self._rotations, (2 * self._count, 3, 3))
        self._rotations[first : self._count] = axes
        return np.arange(first, self._count) * _STRIDE

    def within(self, basis: Wholes, axes: Axes) -> NDArray[np.intp]:
        """Bases for orientations of shape (n, 3, 3) that are given along others' axes. A mere turn adds none."""
        digits = axes[:, :2].reshape(-1, 6)
        is_turn = (digits == np.rint(digits)).all(axis=1)
        turn = _BY_DIGITS[((digits + 1) * _DIGITS).sum(axis=1).astype(np.intp) * is_turn]
        found = np.array(turned(basis, turn), np.intp, ndmin=1)
        if len(others := (~is_turn).nonzero()[0]):
            found[others] = self.add(compose(axes[others], self.axes(np.broadcast_to(basis, len(axes))[others])))
        return found

    def compact(self, *columns: NDArray[np.int32]) -> Axes:
        """The orientations that these columns use. The columns are renumbered in place to index them."""
        used = np.zeros(self._count * _STRIDE, bool)
        places = [column.astype(np.intp) for column in columns]
        for place in places:
            used[place] = True
        renumbered = np.cumsum(used, dtype=np.int32) - 1
        for column, place in zip(columns, places, strict=True):
            renumbered.take(place, out=column, mode="clip")
        return self.axes(np.flatnonzero(used))
