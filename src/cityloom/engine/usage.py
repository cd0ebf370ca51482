"""What a derivation really consulted, so that a later run can tell whether it would come out the same."""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from cityloom.assets.font import LoadedFont
from cityloom.assets.material import Texture
from cityloom.assets.model import LoadedModel
from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic, first_few
from cityloom.engine.alterations import Alterations
from cityloom.engine.sums import ExactSum
from cityloom.grammar.program import Goal


@dataclass
class Usage:
    """That of a shard, or of one statement at the top of a file."""

    goals: set[Goal] = field(default_factory=set)
    params: set[str] = field(default_factory=set)
    #: Models, images and fonts, by the name under which the grammar read them.
    files: dict[str, LoadedModel | Texture | LoadedFont] = field(default_factory=dict)
    #: [x_min, z_min, x_max, z_max] around the centres of the buildings that could have had an interior.
    buildings: tuple[float, float, float, float] | None = None
    #: The ids in `interiors.buildings` that chose any of those.
    chosen: set[str] = field(default_factory=set)
    #: The digests of the edits that selected any node.
    edits: set[str] = field(default_factory=set)
    alterations: Alterations = field(default_factory=Alterations)
    #: Whether anything was sized for the walking agent.
    agent: bool = False
    #: For each call that raised warnings or notes, how many shapes raised each.
    remarks: dict[ast.expr, Counter[Diagnostic]] = field(default_factory=dict)
    #: What its rules have reported, by name.
    reports: dict[str, ExactSum] = field(default_factory=dict)

    def add_remark(self, call: ast.expr, found: Diagnostic, count: int) -> None:
        """Count a message, and join its examples to those that it has had. A call keeps only so many messages."""
        raised = self.remarks.setdefault(call, Counter())
        by_message = {earlier.message: earlier for earlier in raised}
        if found.message not in by_message and len(raised) >= limits.MESSAGES:
            found = replace(found, message="and other messages", hint="")
        earlier = by_message.get(found.message, found)
        count += raised.pop(earlier, 0)
        raised[replace(found, examples=first_few([*earlier.examples, *found.examples]))] = count

    @contextmanager
    def reading_beside(self, grammar: str) -> Iterator[None]:
        """Keep the files that an imported function reads apart from the importer's, which may have the same names."""
        own, self.files = self.files, {}
        yield
        self.files = own | {f"{name}, beside {grammar}": asset for name, asset in self.files.items()}

    def add_buildings(self, x_min: float, z_min: float, x_max: float, z_max: float) -> None:
        west, north, east, south = self.buildings or (x_min, z_min, x_max, z_max)
        self.buildings = min(west, x_min), min(north, z_min), max(east, x_max), max(south, z_max)
