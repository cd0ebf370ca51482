"""Which of a repository's rules a job can reach.

Goals are followed from the job's first one, rule by rule. For each goal the sources are asked nearest first, and no
further than one that has a rule for every shape and defers none. Whatever this walk does not meet is neither fetched
nor compiled, and the rules that it does not meet are left out of the grammars that it does, so they cannot touch the
job. Where the job has no interiors, the walk stays out of rooms.
"""

import ast
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.base.names import folded
from cityloom.grammar.files import compile_file, compile_grammar, library_modules, library_rules
from cityloom.grammar.program import GoalKey, GoalRequest, Module, Rule
from cityloom.grammar.text import GrammarFile
from cityloom.spec.tables import Grammar

Rank = Literal["mine", "team", "shared"]
RANKS: tuple[Rank, ...] = ("mine", "team", "shared")
#: The operations that ask for a goal only inside a planned building.
_INDOORS = ("rooms", "doorway")


@dataclass(frozen=True)
class Stored:
    """One version of a grammar in a repository."""

    name: str
    version: int
    #: How the job came by it: "own" if its spec names it, or else "mine", "team:NAME" or "shared".
    source: str
    text: str
    #: The account whose uploads `files` names.
    account: str
    files: dict[str, str]
    #: The places, among its rules, of those that the job reaches.
    rules: list[int] = field(default_factory=list)

    @property
    def rank(self) -> str:
        return self.source.partition(":")[0]

    def compile(self, params: Mapping[str, object]) -> Module:
        """With only the rules that the job reaches."""
        module, kept = compile_file(GrammarFile(self.name, self.text), params, {}), set(self.rules)
        module.rules = [rule for place, rule in enumerate(module.rules) if place in kept]
        return module


@dataclass(frozen=True)
class Reach:
    """What a job takes from a repository."""

    grammars: list[Stored]
    #: Goals that need no rule in the program, since nothing that runs asks for them.
    elsewhere: list[str]

    def named(self, reference: str) -> Stored:
        name = reference.partition("@")[0].lower()
        return next(found for found in self.grammars if found.name == name)


NOTHING = Reach([], [])


class Catalogue(Protocol):
    """The part of a repository that one job may use."""

    #: Those that may hold anything.
    ranks: list[Rank]
    #: Whether the job has a use for what is asked for in rooms.
    interiors: bool

    def fulfilling(self, goal: str, rank: Rank) -> list[str]:
        """The names of the grammars with a rule for a folded goal. It may stop past what a job can use."""

    def fetch(self, name: str) -> Stored:
        """A grammar that `fulfilling` has named."""


def find_reach(
    goal: str,
    inline: Sequence[Grammar],
    named: Sequence[Stored],
    implied: Sequence[Grammar],
    params: Mapping[str, object],
    library: bool,
    catalogue: Catalogue,
) -> Reach:
    """Walk from `goal`. The job's own grammars are `inline` and `named`, and `implied` stand for its tables."""
    if not named and not catalogue.ranks:
        return NOTHING
    replaced = {grammar.replaces.lower() for grammar in inline if grammar.replaces}
    walk = _Walk(params, library, catalogue, named, replaced)
    own, tables = ([compile_grammar(grammar, params) for grammar in files] for files in (inline, implied))
    sources = [own + [walk.modules[found.name] for found in named], tables]
    asked = walk.follow(goal, sources, catalogue.interiors)
    if walk.passed and not _all_declared(params, [*own, *walk.modules.values()], library):
        # A spec that sets a param of some furniture stays valid when its interiors are switched off.
        asked = walk.follow(goal, sources, indoors=True)
    requests = (request for module in own + tables for rule in module.rules for request in rule.requests)
    idle = sorted({folded(request.name) for request in requests if not request.name.startswith("_")} - asked)
    unneeded = {folded(request.name) for request in walk.passed if request.module in walk.modules.values()} - asked
    return Reach(walk.reached(), sorted(unneeded.union(filter(walk.is_stored, idle))))


class _Walk:
    def __init__(
        self,
        params: Mapping[str, object],
        library: bool,
        catalogue: Catalogue,
        named: Sequence[Stored],
        replaced: set[str],
    ) -> None:
        self._params, self._library, self._catalogue = params, library, catalogue
        self._stored: dict[str, Stored] = {}
        self.modules: dict[str, Module] = {}
        self._by_goal: dict[Module, dict[str, list[Rule]]] = {}
        self._met: set[Rule] = set()
        #: What the rules that it met ask for in rooms, if it stayed out of those.
        self.passed: list[GoalRequest] = []
        self._named = {found.name for found in named}
        self._unsearched = self._named | replaced
        for found in named:
            self._add(found)

    def follow(self, start: str, own_sources: list[list[Module]], indoors: bool) -> set[str]:
        """Meet every rule that `start` can lead to, and return the public goals on the way."""
        waiting = deque([GoalKey.of(start, None)])
        seen, self.passed = set(waiting), []
        while waiting:
            key = waiting.popleft()
            if key.name.startswith("_"):
                rules = self._rules_in([key.file] if key.file else [], key.name)
            else:
                rules = self._candidates(key.name, own_sources)
            self._met.update(rules)
            for request in (request for rule in rules for request in rule.requests):
                if not indoors and _is_indoors(request):
                    self.passed.append(request)
                elif (asked := GoalKey.of(request.name, request.module)) not in seen:
                    seen.add(asked)
                    waiting.append(asked)
        return {key.name for key in seen if key.file is None}

    def reached(self) -> list[Stored]:
        """Nearest first, and then by name, so that the order in which they were saved never matters."""
        grammars = [
            replace(found, rules=[place for place, rule in enumerate(self.modules[name].rules) if rule in self._met])
            for name, found in self._stored.items()
        ]
        return sorted(grammars, key=lambda found: (("own", *RANKS).index(found.rank), found.name))

    def is_stored(self, goal: str) -> bool:
        return bool(self._rules_in((self.modules[name] for name in self._named), goal)) or any(
            self._catalogue.fulfilling(goal, rank) for rank in self._catalogue.ranks
        )

    def _candidates(self, goal: str, own_sources: list[list[Module]]) -> list[Rule]:
        rules: list[Rule] = []
        for modules in own_sources:
            rules += self._rules_in(modules, goal)
            if leave_nothing(rules):
                return rules
        for rank in RANKS[:2]:
            rules += self._search(goal, rank)
            if leave_nothing(rules):
                return rules
        rules += library_rules(goal, self._params) if self._library else []
        return rules if _of_files_that_keep(rules) else rules + self._search(goal, "shared")

    def _search(self, goal: str, rank: Rank) -> list[Rule]:
        found = self._catalogue.fulfilling(goal, rank) if rank in self._catalogue.ranks else []
        names = [name for name in found if name not in self._unsearched]
        if len({*names, *self._stored} - self._named) > limits.PINS:
            problem = f"with the rules for {goal!r}, the job needs more than {limits.PINS} of the repository's grammars"
            hint = 'list fewer sources, or name the grammar to use in grammars = ["owner/name"]'
            raise InputError(Diagnostic("error", problem, key="restrict", hint=hint))
        for name in names:
            if name not in self._stored:
                self._add(self._catalogue.fetch(name))
        return self._rules_in((self.modules[name] for name in names), goal)

    def _add(self, found: Stored) -> None:
        self._stored[found.name] = found
        self.modules[found.name] = compile_file(GrammarFile(found.name, found.text), self._params, {})

    def _rules_in(self, modules: Iterable[Module], goal: str) -> list[Rule]:
        rules = []
        for module in modules:
            if module not in self._by_goal:
                index = self._by_goal[module] = {}
                for rule in module.rules:
                    index.setdefault(folded(rule.goal), []).append(rule)
            rules += self._by_goal[module].get(goal, [])
        return rules


def _is_indoors(request: GoalRequest) -> bool:
    return isinstance(request.call.func, ast.Attribute) and request.call.func.attr in _INDOORS


def _all_declared(params: Mapping[str, object], modules: list[Module], library: bool) -> bool:
    lacking = set(params).difference(*(module.params for module in modules))
    if lacking and library:
        lacking.difference_update(*(module.params for module in library_modules(None, params)))
    return not lacking


def leave_nothing(rules: list[Rule]) -> bool:
    """Whether one of these is sure to take every shape and keep it, so that no farther source gets a turn."""
    keeping = _of_files_that_keep(rules)
    return any(rule.when is None and _is_surely_positive(rule.weight, rule.function.module) for rule in keeping)


def _of_files_that_keep(rules: list[Rule]) -> list[Rule]:
    """Some rules for one goal, without those of the files that may defer it."""
    deferring = {rule.function.module for rule in rules if rule.deferrals}
    return [rule for rule in rules if rule.function.module not in deferring]


def _is_surely_positive(weight: ast.expr | None, module: Module) -> bool:
    match weight:
        case ast.Constant(int(value) | float(value)):
            return value > 0
        case ast.Name(name):
            for statement in module.assignments:
                match statement:
                    case ast.Assign([ast.Name(target)], ast.Constant() as literal) if target == name:
                        return _is_surely_positive(literal, module)
    return weight is None
