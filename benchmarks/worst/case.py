"""A case, and the grammar that most are written in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent, indent
from typing import Any

from cityloom import rules
from cityloom.engine.frame import BATCH
from cityloom.spec.parser import parse_spec
from cityloom.spec.tables import Spec

MANY = BATCH
_HEAD = f'from cityloom.rules import {", ".join(rules.__all__)}\n\nPAINT = material("paint")\n'


@dataclass(frozen=True)
class Case:
    """A job whose first shard is measured. Its name is its subject, a colon, and what makes it hard."""

    name: str
    #: The body of the rule for each start shape `s`, and what stands above that rule.
    body: str
    top: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)
    #: Whether it would go on and on, so that a budget must stop it.
    is_endless: bool = False
    #: Whether the time to plan it counts too, as a worker does that again.
    counts_loading: bool = False

    @property
    def subject(self) -> str:
        return self.name.partition(":")[0]

    @property
    def source(self) -> str:
        start = '@rule("Start")\ndef start(s: Shape) -> None:'
        return f"{_HEAD}{dedent(self.top)}\n{start}\n{indent(dedent(self.body), '    ')}\n"

    def spec(self, folder: Path) -> Spec:
        """Its files are written to the folder."""
        for name, make in self.files.items():
            (folder / name).write_bytes(make())
        table = {"grammars": [{"name": "worst.py", "source": self.source}], **self.settings}
        if not table.keys() & {"footprints", "osm"}:
            table["grid"] = {"width": 1, "length": 1, "goal": "Start"} | table.get("grid", {})
        return parse_spec(table)


def again_and_again(name: str, work: str, lanes: int = 1, before: str = "", copies: int = 8, **more: Any) -> Case:
    """Statements on so many lanes at once, each with a solid `s`, a share `n` and a small whole number `k`."""
    inside = f"""
n, k = lot.uniform(0.1, 0.9), lot.index % 4
s = lot.resize(x=40 + n, y=9 + n, z=30 + n).move(x=n, y=n, z=n).rotate("y", 90 * n)
{dedent(before)}
{endlessly(work, copies)}"""
    return Case(name, f'for lot in s.repeat("x", rel(1 / {lanes})):{indent(inside, "    ")}', is_endless=True, **more)


def endlessly(work: str, copies: int = 8) -> str:
    """A loop that may end early takes its turns one by one."""
    statements = indent((dedent(work).strip() + "\n") * copies, "    ")
    return f"for turn in range(6000):\n    if turn < 0:\n        break\n{statements}"
