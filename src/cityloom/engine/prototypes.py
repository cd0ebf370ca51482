"""Rules with `variants`: each runs once for all the shapes that it cannot tell apart.

It runs on a *prototype*, a shape at the origin. Its leaves are kept once, and each of those shapes is a *copy* of them.
Its goals, marks and reports are made for every copy, with the ids that they would have had anyway.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from cityloom.engine import keys, prices, rotation
from cityloom.engine.bases import Bases
from cityloom.engine.frame import Frame, all_turns
from cityloom.engine.keys import Keys
from cityloom.engine.meter import Meter
from cityloom.engine.outlines.table import each
from cityloom.engine.queue import Batch
from cityloom.engine.shapes import Shapes
from cityloom.engine.values import Cases, Column, Flags, Lanes, Value, Vectors, choose, plain, take
from cityloom.geometry.indices import expand

#: Sizes that agree to this many places are the same.
_PLACES = 6
#: What a prototype cannot ask, since the answer would differ among its copies.
OF_ONE_PLACE = frozenset(
    {"center", "noise", "tag", "is_shared", "defer", "wants_interior", "plan", "rooms", "doorway", "walls"}
    | {"bays", "stairwell", "put", "rows", "near_window", "features", "on_ground", "drape"}
)
#: What is done for every copy.
OF_EACH_COPY = frozenset({"goal", "mark", "place", "report", "body"})


class Variety(NamedTuple):
    """What a rule's `variants` and `drawn_at` say."""

    variants: int
    drawn_at: tuple[float, float, float] | None


@dataclass
class Copying:
    """One batch of copies, while their rule runs on the prototypes."""

    copies: Batch
    copy_keys: Keys
    #: For each copy: its prototype, where that one's origin lies along its axes, and its scale.
    prototype: Lanes
    origin: Vectors
    scale: Column
    prototypes: Batch
    prototype_keys: Keys

    def __post_init__(self) -> None:
        self._counts = np.bincount(self.prototype)
        self._firsts, self._by_prototype = (
            self._counts.cumsum() - self._counts,
            np.argsort(self.prototype, kind="stable"),
        )

    def nodes_of(self, meter: Meter, prototypes: Lanes) -> Lanes:
        meter.foresee(int(self._counts[prototypes].sum()))
        return self.copies.nodes[self._by_prototype[expand(self._counts[prototypes], self._firsts[prototypes])[1]]]

    def frames(self, meter: Meter, frame: Frame) -> Iterator[tuple[Frame, Lanes]]:
        """A frame's lanes, once for every copy: as frames of the copies' batch, with the lane that each repeats."""
        counts = self._counts[frame.rows]
        meter.foresee(int(counts.sum()))
        for lanes, turn in all_turns(counts):
            meter.step(len(lanes), 48)
            rows = self._by_prototype[self._firsts[frame.rows[lanes]] + turn]
            own_keys = (frame.keys - self.prototype_keys[frame.rows])[lanes] + self.copy_keys[rows]
            yield Frame.root(meter, own_keys, rows), lanes

    def in_place(self, bases: Bases, s: Shapes, rows: Lanes) -> Shapes:
        """Shapes that were made from prototypes, as made from some copies."""
        copy, origin, scale = take((self.copies.shapes, self.origin, self.scale), rows)
        axes = bases.axes(each(s.basis, len(rows)))
        shift = rotation.along(axes, origin)
        return s._replace(
            corner=Vectors(*(at * scale + by for at, by in zip(s.corner, shift, strict=True))),
            size=Vectors(*(side * scale for side in s.size)),
            basis=bases.within(copy.basis, axes),
            wall_begin=s.wall_begin * scale + shift.x,
            wall_end=s.wall_end * scale + shift.x,
            wall=s.wall + copy.wall * (s.wall == 0),
            family=(each(s.family, len(rows)) + self.copy_keys[rows].view(np.int64)) * (s.family != 0),
            building=copy.building,
            room=copy.room,
            reserved=copy.reserved,
        )


def sort_out(meter: Meter, batch: Batch, node_keys: Keys, variety: Variety, reads: list[str], salt: int) -> Copying:
    """Find a batch's prototypes. `reads` are the attributes that their rule can tell them apart by."""
    s, count = batch.shapes, len(batch.nodes)
    size, origin, scale = _fitted(s, variety.drawn_at)
    variant = np.floor(keys.unit(keys.mix(node_keys, keys.salted(keys.RULE_CHOICE, "variant"))) * variety.variants)
    # Random values follow from these alone, so an attribute that only gives a colour changes nothing else.
    looks = keys.mix(_hashed(np.zeros(count, np.uint64), [variant, *size]), salt)
    read = {name: value for name, value in batch.attributes.items() if name in reads}
    told_by = [s.outline, s.lie * (s.outline > 0), s.building >= 0, *_columns(tuple(read.values()))]
    meter.step(count, 32 + 4 * len(told_by))
    meter.charge(prices.COPY, count)
    _, firsts, prototype = np.unique(_hashed(looks, told_by), return_index=True, return_inverse=True)
    # In the order in which they came, since hashes of attributes' codes follow no order of their own.
    order = np.argsort(firsts)
    firsts, prototype = firsts[order], np.argsort(order)[prototype]
    alone = Shapes(Vectors(0.0, 0.0, 0.0), size, lie=s.lie, outline=s.outline, building=s.building)
    prototypes = Batch(batch.nodes, alone, read).take(meter, firsts)
    return Copying(batch, node_keys, prototype, origin, scale, prototypes, looks[firsts])


def _fitted(s: Shapes, drawn_at: tuple[float, float, float] | None) -> tuple[Vectors, Vectors, Column]:
    """The prototypes' sizes, and each copy's origin and scale. A copy is fitted as a model is."""
    if drawn_at is None:
        # A size that is not zero stays so.
        rounded = (choose(side > 0, np.maximum(np.round(side, _PLACES), 10.0**-_PLACES), 0.0) for side in s.size)
        return Vectors(*map(plain, rounded)), s.corner, 1.0
    ratios = [choose(side > 0, side / own, np.inf) for side, own in zip(s.size, drawn_at, strict=True) if own]
    scale = plain(reduce(np.minimum, ratios))
    x, _, z = (middle - own * scale / 2 for middle, own in zip(s.middle, drawn_at, strict=True))
    return Vectors(*drawn_at), Vectors(x, s.corner.y, z), scale


def _columns(value: Value) -> Iterator[Column | Flags]:
    if type(value) is Cases:
        yield value.codes
        for code, option in enumerate(value.options):
            yield from (column * (value.codes == code) for column in _columns(option))
    elif isinstance(value, tuple):
        for item in value:
            yield from _columns(item)
    elif type(value) is np.ndarray:
        yield value


def _hashed(hashes: Keys, columns: Sequence[Column | Flags]) -> Keys:
    for column in columns:
        hashes = keys.mix(hashes + (np.asarray(column, np.float64) + 0.0).view(np.uint64), 1)
    return hashes
