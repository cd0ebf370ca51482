"""The lanes that a piece of code runs on, and its variables.

An `if` runs each branch on a frame of only its own lanes, so a masked-out shape costs nothing and cannot fault. A
loop runs on a frame with a lane for every turn. A frame takes a variable from its parent when it is first read.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy import ndarray

from cityloom.base import limits
from cityloom.engine import prices
from cityloom.engine.faults import LimitFault
from cityloom.engine.keys import Keys
from cityloom.engine.meter import Meter
from cityloom.engine.values import UNIFORM, Cases, DictValue, Lanes, Series, Unset, Value, columns, merge, take, width
from cityloom.geometry.indices import expand

#: The most lanes in a frame. It bounds the memory that a rule works in, and keeps its columns in the cache.
BATCH = 16_384
_OF_ANY_WIDTH = frozenset({tuple, DictValue, Cases, Series})
#: Passing through a frame takes as long as copying so many entries.
_ENTRIES_IN_A_VISIT = 1500


class Frame:
    """Lanes, each of which is a lane of the parent frame: `lanes` says which, or is None if they are the same."""

    def __init__(self, meter: Meter, size: int, parent: "Frame | None" = None, lanes: Lanes | None = None) -> None:
        self._meter, self.size, self._parent, self._lanes = meter, size, parent, lanes
        #: Those that have been set here, or taken from the parent.
        self.variables: dict[str, Value] = {}
        self._sees_parent = parent is not None
        self._turns: tuple[Lanes, int] | None = None
        #: Whether some of its lanes may be turns of one loop.
        self.is_turns: bool = parent is not None and parent.is_turns
        self._held: int = parent._held if parent else 0
        self._rows: Lanes | None = None
        self._keys: Keys | None = None

    @classmethod
    def root(cls, meter: Meter, keys: Keys, rows: Lanes | None = None) -> "Frame":
        """The frame of a batch of nodes, or of some `rows` of one."""
        frame = cls(meter, len(keys))
        frame._keys, frame._rows = keys, np.arange(len(keys)) if rows is None else rows
        return frame

    @property
    def rows(self) -> Lanes:
        """Each lane's row in the batch."""
        if self._rows is None:
            assert self._parent is not None
            self._rows = self._parent.rows if self._lanes is None else self._parent.rows[self._lanes]
        return self._rows

    @property
    def keys(self) -> Keys:
        if self._keys is None:
            assert self._parent is not None
            self._keys = self._parent.keys if self._lanes is None else self._parent.keys[self._lanes]
            if self._turns:
                turn, salt = self._turns
                self._keys = self._keys + (turn + 1).astype(np.uint64) * np.uint64(salt)
        return self._keys

    def select(self, lanes: Lanes) -> "Frame":
        """Some of the lanes, in ascending order."""
        return Frame(self._meter, len(lanes), self, lanes)

    def expand(self, lanes: Lanes, turn: Lanes, salt: int) -> "Frame":
        """A lane for each turn of a loop."""
        frame = Frame(self._meter, len(lanes), self, lanes)
        frame._turns, frame.is_turns = (turn, salt), True
        return frame

    def nested(self, sees_variables: bool) -> "Frame":
        """The same lanes, with variables of their own."""
        frame = Frame(self._meter, self.size, self)
        frame._sees_parent = sees_variables
        return frame

    def get(self, name: str) -> Value:
        if name in self.variables:
            return self.variables[name]
        if not (self._parent and self._sees_parent):
            return Unset
        value = self._parent.get(name)
        if self._lanes is None or value is Unset:
            return value
        # A list would grow before it is counted.
        if self._turns and type(value) is tuple and columns(value) * self.size > limits.VALUES:
            raise _too_many_values()
        held = self._held
        self.set(name, value := take(value, self._lanes))
        self._meter.charge(prices.ENTRY_COPIED, _ENTRIES_IN_A_VISIT + self._held - held)
        return value

    def set(self, name: str, value: Value) -> None:
        kind, variables = type(value), self.variables
        if name in variables:
            self._held -= columns(variables[name]) * self.size
        if kind not in UNIFORM:
            if kind in _OF_ANY_WIDTH:
                self._meter.charge(prices.PART_COPIED, width(value))
            self._held += self.size if kind is ndarray else columns(value) * self.size
            if self._held > limits.VALUES:
                raise _too_many_values()
        variables[name] = value

    def lanes_in(self, ancestor: "Frame") -> Lanes:
        frame, lanes = self, None
        while frame is not ancestor:
            assert frame._parent is not None
            self._meter.charge(prices.ENTRY_COPIED, _ENTRIES_IN_A_VISIT // 4 + self.size)
            if frame._lanes is not None:
                lanes = frame._lanes if lanes is None else frame._lanes[lanes]
            frame = frame._parent
        return np.arange(self.size) if lanes is None else lanes

    def join(self, parts: Sequence["Frame"], names: Collection[str]) -> "Frame | None":
        """The frame on which disjoint descendants go on together, with their values for `names`."""
        if not parts or parts[0] is self:
            return self if parts else None
        joined = self
        if (whole := sum([part.size for part in parts]) == self.size) and not names:
            return self
        places = [part.lanes_in(self) for part in parts]
        if not whole:
            kept = np.sort(np.concatenate(places)) if len(places) > 1 else places[0]
            joined, places = self.select(kept), [kept.searchsorted(lanes) for lanes in places] if names else []
        for name in sorted(names):
            self._meter.charge(prices.PART_MERGED, 4 + 2 * len(parts))
            values = [(at, part.get(name)) for at, part in zip(places, parts, strict=True)]
            joined.set(name, merge(self._meter, joined.size, values))
        return joined


def _too_many_values() -> LimitFault:
    return LimitFault("values in variables at once", limits.VALUES)


def all_turns(counts: Lanes) -> Iterator[tuple[Lanes, Lanes]]:
    """Every turn of every lane as (lane, turn) columns, a batch at a time."""
    ends = counts.cumsum()
    if 0 < (total := int(ends[-1])) <= BATCH:
        yield expand(counts)
        return
    starts = ends - counts
    for low in range(0, total, BATCH):
        firsts = np.maximum(starts, low)
        yield expand(np.maximum(np.minimum(ends, low + BATCH) - firsts, 0), firsts - starts)
