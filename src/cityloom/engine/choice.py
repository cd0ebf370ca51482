"""Which start shapes a list of ids points into. An id names a start shape, or with a key after it, a node below one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cityloom.engine.values import Cases, Value

#: The attributes under whose values a start shape is known, besides its id.
ALIASES = ("source_id", "part_of")
_NODE = re.compile(r"(.+):([0-9a-f]{16})", re.DOTALL)


class Target(NamedTuple):
    """What an id may stand for."""

    id: str
    start: int
    #: That of a node below the start shape, or None for the start shape itself.
    key: int | None


class Choice:
    """Some ids, by the names of the start shapes that they may begin with."""

    def __init__(self, ids: Iterable[str]) -> None:
        self.by_name: dict[str, list[tuple[str, int | None]]] = defaultdict(list)
        for one in dict.fromkeys(ids):
            # A source id may itself look like a node's, so both readings are kept.
            self.by_name[one].append((one, None))
            if node := _NODE.fullmatch(one):
                self.by_name[node[1]].append((one, int(node[2], 16)))

    def targets(self, start_ids: Sequence[str], attributes: Mapping[str, Value]) -> list[Target]:
        """Those among some start shapes, which are counted from 0."""
        return [
            Target(one, start, key)
            for column in names_of(start_ids, attributes)
            for start, name in enumerate(column)
            for one, key in self.by_name.get(name, ())
        ]


def names_of(start_ids: Sequence[str], attributes: Mapping[str, Value]) -> list[Sequence[str]]:
    """The columns of names under which some start shapes are known."""
    return [start_ids, *(_texts(attributes[alias], len(start_ids)) for alias in ALIASES if alias in attributes)]


def _texts(value: Value, count: int) -> list[str]:
    if isinstance(value, Cases):
        return [str(value.options[code]) for code in value.codes.tolist()]
    return [str(value)] * count
