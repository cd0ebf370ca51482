"""How an edit's value holds its own below the node on which it was set.

Beside each such attribute travels its *claim*, `edited_NAME`: the edit's place in the spec, from 1. A claim lets a
later edit win over an earlier one further down, and overrules a rule that sets the attribute without having read it.
Once a rule has read the attribute and set it anew, the claim is negative, and only ranks the edits.
"""

from collections.abc import Sequence

import numpy as np

from cityloom.engine.edits.listing import Change
from cityloom.engine.meter import Meter
from cityloom.engine.values import Cases, Lanes, Unset, Value, from_each, groups, merge, take

PREFIX = "edited_"


def claims_in(value: Value, count: int) -> Lanes:
    """A new array of an attribute's whole numbers, with 0 in any lane that has none."""
    if type(value) is Cases:
        found = np.zeros(count, np.intp)
        for code, lanes in groups(value.codes):
            found[lanes] = claims_in(take(value.options[code], lanes), len(lanes))
        return found
    return np.broadcast_to(value if isinstance(value, float | np.ndarray) else 0, count).astype(np.intp)


def claimed(meter: Meter, changes: Sequence[Change], name: str, claims: Lanes) -> Value:
    """The value that each of some claims stands for."""
    distinct, codes = np.unique(claims, return_inverse=True)
    values: list[Value] = [changes[claim - 1].values[name] for claim in distinct.tolist()]
    if len(set(values)) == 1 and len(set(map(type, values))) == 1:
        return values[0]
    kinds = np.array([(str, bool, float).index(type(value)) for value in values])[codes]
    parts = [(lanes, from_each([values[code] for code in codes[lanes].tolist()])) for _, lanes in groups(kinds)]
    return merge(meter, len(claims), parts)


def overlaid(meter: Meter, under: Value, count: int, lanes: Lanes, over: Value) -> Value:
    """A value of `count` lanes, with another in some of them."""
    if len(lanes) == count:
        return over
    others = np.delete(np.arange(count), lanes)
    return merge(meter, count, [(lanes, over), (others, under if under is Unset else take(under, others))])
