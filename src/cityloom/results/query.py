"""Which nodes of a parse tree are asked for."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cityloom.errors import InputError
from cityloom.results.treefile import Mask, TreeFile


@dataclass(frozen=True)
class NodeQuery:
    """Filters that a node must all pass. `Result.nodes` describes them."""

    names: Sequence[str] = ()
    ontology: Sequence[str] = ()
    where: Mapping[str, object] = field(default_factory=dict)
    area: Sequence[float] | None = None
    id: str | None = None
    parent: str | None = None
    roots: bool = False

    def __post_init__(self) -> None:
        check_area(self.area)

    @property
    def start(self) -> str | None:
        """The id of the one tile or object that can hold a match, if the filters name one."""
        node = self.parent if self.id is None else self.id
        return None if node is None else node.partition(":")[0]

    def matches(self, tree: TreeFile) -> Mask:
        wanted = np.ones(len(tree), bool)
        for depth, name in enumerate(self.ontology):
            wanted = (tree.below(wanted) if depth else wanted) & (True if name == "*" else tree.named(name))
        if self.names:
            wanted &= np.any([tree.named(name) for name in self.names], axis=0)
        if self.area is not None:
            wanted &= within(tree, self.area)
        for key, value in self.where.items():
            wanted &= tree.having(key, value)
        if self.roots:
            wanted &= tree.parents < 0
        for node, rows in ((self.id, np.arange(len(tree))), (self.parent, tree.parents)):
            if node is not None:
                wanted &= (row := tree.find(node)) is not None and rows == row
        return wanted


def ontology_path(text: str) -> list[str]:
    return [part.strip() for part in text.split("/")] if text else []


def condition(text: str, option: str = "--where") -> tuple[str, object]:
    """An attribute and its value, from KEY=VALUE: JSON if it reads as that, and otherwise the text itself."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{option} takes KEY=VALUE, not {text!r}")
    try:
        # Attributes' numbers are floats, and an integer may be too large to compare with one.
        return key.strip(), json.loads(
            {"True": "true", "False": "false", "None": "null"}.get(value, value), parse_int=float
        )
    except (ValueError, RecursionError):
        return key.strip(), value


def check_area(area: Sequence[float] | None) -> None:
    if area is not None and not (len(area) == 4 and area[0] <= area[2] and area[1] <= area[3]):
        raise InputError(f"an area is x_min, z_min, x_max, z_max, each least before its greatest, not {list(area)}")


def within(tree: TreeFile, area: Sequence[float]) -> Mask:
    """Which nodes have their centre in an area."""
    x, _, z = tree.centres()
    return np.asarray((area[0] <= x) & (x <= area[2]) & (area[1] <= z) & (z <= area[3]))
