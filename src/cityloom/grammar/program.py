"""What compiling gives: checked files, and the program that links their rules to goals."""

import ast
import inspect
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from cityloom.base.names import folded
from cityloom.grammar.flow import Flow
from cityloom.grammar.kinds import Type
from cityloom.grammar.signatures import Builtin
from cityloom.grammar.text import GrammarFile


class GoalKey(NamedTuple):
    """A goal's identity: its name without letter case and, if it is private, its file."""

    name: str
    file: "Module | None"

    @classmethod
    def of(cls, name: str, asked_in: "Module | None") -> "GoalKey":
        return cls(folded(name), asked_in if name.startswith("_") else None)


@dataclass(eq=False)
class Function:
    """A rule's body, a helper or a `when`. A parameter's default is its expression."""

    name: str
    module: "Module"
    node: ast.FunctionDef | ast.Lambda
    body: list[ast.stmt]
    signature: inspect.Signature
    flow: Flow

    @property
    def attributes(self) -> list[str]:
        """The attributes that this reads when it runs as a rule or a `when`."""
        return list(self.signature.parameters)[1:]


@dataclass(eq=False)
class Constant:
    """A name that is assigned at the top of a file."""

    name: str
    type: Type


class GoalRequest(NamedTuple):
    """A place where a rule can ask for a goal. Deferring asks for the rule's own."""

    name: str
    module: "Module"
    call: ast.Call

    @property
    def defers(self) -> bool:
        return isinstance(self.call.func, ast.Attribute) and self.call.func.attr == "defer"


@dataclass(eq=False)
class Rule:
    """One way to fulfil a goal."""

    goal: str
    function: Function
    decorator: ast.Call
    weight: ast.expr | None
    when: Function | None
    variants: ast.expr | None = None
    drawn_at: ast.expr | None = None
    requests: list[GoalRequest] = field(default_factory=list)

    @property
    def label(self) -> str:
        return f"{self.function.module.source.name}:{self.function.name}"

    @cached_property
    def deferrals(self) -> list[GoalRequest]:
        return [request for request in self.requests if request.defers]


def may_defer(rules: Iterable[Rule]) -> bool:
    return any(rule.deferrals for rule in rules)


@dataclass(eq=False)
class Module:
    """One checked grammar file."""

    source: GrammarFile
    names: dict[str, Builtin | Function | Constant] = field(default_factory=dict)
    #: The files that it imports from, each with the first statement that does.
    imports: dict["Module", ast.ImportFrom] = field(default_factory=dict)
    imported_names: set[str] = field(default_factory=set)
    #: The statements that give constants their values, in order.
    assignments: list[ast.Assign | ast.AnnAssign] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    #: Each call of `param`, by the name that it declares.
    params: dict[str, ast.Call] = field(default_factory=dict)
    #: For each call of `mark`, the names that it can give, or None if they are not known.
    marks: list[frozenset[str] | None] = field(default_factory=list)
    #: For each call in a function, a name that is unique there and does not depend on lines or comments.
    sites: dict[ast.Call, str] = field(default_factory=dict)
    #: What later stages have worked out from the text alone, such as the code of the functions that have run.
    prepared: dict[Hashable, Any] = field(default_factory=dict)

    def calls_method(self, name: str) -> bool:
        return name in self._methods

    @cached_property
    def _methods(self) -> set[str]:
        return {call.func.attr for call in self.sites if isinstance(call.func, ast.Attribute)}


@dataclass(eq=False)
class Goal:
    """A goal, with the rules that can fulfil it."""

    name: str
    #: One list for each source that has any, the nearest first. A file that may defer is a source by itself.
    rules: list[list[Rule]] = field(default_factory=list)
    #: A goal's shapes wait until no goal of a lower rank has any, so that its rules see their largest batch.
    rank: int = 0
    #: The attributes that some rule here or below can read; no others need to travel with its shapes.
    attributes: frozenset[str] = frozenset()

    @property
    def nearest_rules(self) -> list[Rule]:
        """Those of the nearest source, and of the sources that it may defer to."""
        last = next((place for place, rules in enumerate(self.rules) if not may_defer(rules)), len(self.rules))
        return [rule for rules in self.rules[: last + 1] for rule in rules]


@dataclass(frozen=True)
class Program:
    """Every grammar of a job, linked."""

    modules: list[Module]
    goals: Mapping[GoalKey, Goal]
