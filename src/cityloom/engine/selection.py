"""The tests of a selector on nodes in memory. Each means what the same filter of `cityloom nodes` does."""

from collections.abc import Sequence

import numpy as np

from cityloom.engine import prices
from cityloom.engine.choice import ALIASES, Choice
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree, Triples
from cityloom.engine.values import Cases, Flags, Named, Value, is_set
from cityloom.spec.edits import Selector


def holds(value: Value, wanted: object) -> Flags:
    """In which lanes an attribute has a value. A material or a model is known by its name."""
    if type(value) is Cases:
        found = np.zeros(len(value.codes), bool)
        for code, option in enumerate(value.options):
            if (flags := holds(option, wanted)) is not False:
                found |= flags & (value.codes == code)
        return found
    if type(value) is np.ndarray:
        return not isinstance(wanted, str) and np.asarray(value == wanted)
    return bool((value.name if isinstance(value, Named) else value) == wanted)


def within(centres: Triples, area: Sequence[float]) -> Mask:
    """Rounded as a tree file's are, so that a centre on the area's edge is inside at any region size."""
    x, z = np.round(centres[::2], 9)
    return np.asarray((area[0] <= x) & (x <= area[2]) & (area[1] <= z) & (z <= area[3]))


def selected(tree: ParseTree, selector: Selector, meter: Meter) -> Mask:
    """The nodes of a finished tree that pass."""
    meter.charge(prices.NODE_SEARCHED, len(tree.nodes))
    wanted = tree.named(selector.node) if selector.node else np.ones(len(tree.nodes), bool)
    if selector.id and wanted.any():
        wanted &= _identified(tree, selector.id, meter)
    if selector.area and len(rows := np.flatnonzero(wanted)):
        meter.charge(prices.NODE_LOCATED, len(rows))
        nodes = tree.nodes.take(rows)
        wanted[rows] = within(tree.centres(nodes, nodes.start), selector.area)
    for name, value in selector.where.items():
        if wanted.any():
            meter.charge(prices.NODE_LOCATED, len(tree.nodes))
            wanted &= tree.inherited(*_setting(tree, name, value, meter))
    return wanted


def _identified(tree: ParseTree, one: str, meter: Meter) -> Mask:
    nodes, found = tree.nodes, np.zeros(len(tree.nodes), bool)
    is_root = nodes.parent < 0
    for name, ((_, key), *_) in Choice([one]).by_name.items():
        is_named = np.array(tree.start_ids, object) == name
        for alias in ALIASES:
            is_named[nodes.start[is_root & _setting(tree, alias, name, meter)[1]]] = True
        found |= is_named[nodes.start] & (is_root if key is None else ~is_root & (nodes.key == np.uint64(key)))
    return found


def _setting(tree: ParseTree, name: str, wanted: object, meter: Meter) -> tuple[Mask, Mask]:
    """Which nodes set an attribute, and which set it to a value."""
    runs = [run for run in tree.attributes if name in run.values]
    meter.step(0, 1 + len(runs) + len(tree.attributes) // 64)
    sets, matches = np.zeros((2, len(tree.nodes)), bool)
    for first, size, values in runs:
        sets[first : first + size], matches[first : first + size] = is_set(values[name]), holds(values[name], wanted)
    return sets, matches
