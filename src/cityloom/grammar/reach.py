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
from cityloom.grammar.compiler import Compiler, with_imports
from cityloom.grammar.files import compile_file, compile_grammar, library_modules, library_rules
from cityloom.grammar.imports import ImportGraph, NoSuchGrammarError, UnimportableError
from cityloom.grammar.program import GoalKey, GoalRequest, Module, Rule
from cityloom.grammar.text import GrammarFile
from cityloom.spec.tables import Grammar

Rank = Literal["mine", "team", "shared"]
RANKS: tuple[Rank, ...] = ("mine", "team", "shared")
#: The source of a grammar that a job has only because another imports from it.
IMPORTED = "import"
#: The operations that ask for a goal only inside a planned building.
_INDOORS = ("rooms", "doorway")


@dataclass(frozen=True)
class Stored:
    """One version of a grammar in a repository."""

    name: str
    version: int
    #: How the job came by it: "own" if its spec names it, or else "mine", "team:NAME", "shared" or "import".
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

    def reduced(self, module: Module) -> Module:
        """Take the rules that the job does not reach out of its compiled text."""
        kept = set(self.rules)
        module.rules = [rule for place, rule in enumerate(module.rules) if place in kept]
        return module

    def goals_reached(self) -> set[str]:
        """Folded."""
        return {
            folded(rule.goal) for rule in self.reduced(compile_file(GrammarFile(self.name, self.text), {}, {})).rules
        }


@dataclass(frozen=True)
class Reach:
    """What a job takes from a repository."""

    grammars: list[Stored]
    #: Goals that need no rule in the program, since nothing that runs asks for them.
    elsewhere: list[str]
    #: For each import that was sought there: the importer's name, the origin, and the imported grammar's name.
    imports: list[list[str]] = field(default_factory=list)
    #: The same for those that were not found, with the reason and a hint in place of the name.
    refusals: list[list[str]] = field(default_factory=list)

    def completing(self, graph: ImportGraph) -> ImportGraph:
        """The imports among a job's own files, together with these."""
        found = {(name, origin): target for name, origin, target in self.imports}
        refused = {(name, origin): UnimportableError(*told) for name, origin, *told in self.refusals}
        return ImportGraph(graph.texts, {**graph.targets, **found, **refused})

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

    def imported(self, path: list[str], importer: Stored | None, beside: str | None) -> Stored:
        """What an import means, or a `NoSuchGrammarError`. A job's own text may stand in for the grammar `beside`."""


def find_reach(
    goals: Sequence[str],
    inline: Sequence[Grammar],
    named: Sequence[Stored],
    implied: Sequence[Grammar],
    params: Mapping[str, object],
    library: bool,
    catalogue: Catalogue,
    graph: ImportGraph,
) -> Reach:
    """Walk from some goals. The job's own grammars are `inline` and `named`, and `implied` stand for its tables.

    `graph` has the inline ones and the files that they import. It gains what the repository adds.
    """
    missing = any(isinstance(target, NoSuchGrammarError) for target in graph.targets.values())
    if not (named or catalogue.ranks or missing):
        return NOTHING
    files = list(graph.texts)
    walk = _Walk(params, library, catalogue, named, inline, graph)
    own, tables = [walk.compiler.module(name) for name in files], [compile_grammar(one, params) for one in implied]
    sources = [own[: len(inline)] + [walk.modules[found.name] for found in named], tables]
    asked = walk.follow(goals, sources, catalogue.interiors)
    if walk.passed and not _all_declared(params, [*own, *walk.modules.values()], library):
        # A spec that sets a param of some furniture stays valid when its interiors are switched off.
        asked = walk.follow(goals, sources, indoors=True)
    requests = (request for module in own + tables for rule in module.rules for request in rule.requests)
    # A private goal may be a stored grammar's, where an imported function asks for it.
    of_others = (found for found in requests if found.name[:1] != "_" or found.module.source.name in walk.modules)
    idle = sorted({folded(request.name) for request in of_others} - asked)
    unneeded = {folded(request.name) for request in walk.passed if request.module in walk.modules.values()} - asked
    return Reach(walk.reached(), sorted(unneeded.union(filter(walk.is_stored, idle))), *walk.imports())


class _Walk:
    def __init__(
        self,
        params: Mapping[str, object],
        library: bool,
        catalogue: Catalogue,
        named: Sequence[Stored],
        inline: Sequence[Grammar],
        graph: ImportGraph,
    ) -> None:
        self._params, self._library, self._catalogue = params, library, catalogue
        self._stored: dict[str, Stored] = {}
        self.modules: dict[str, Module] = {}
        self._by_goal: dict[Module, dict[str, list[Rule]]] = {}
        self._met: set[Rule] = set()
        #: What the rules that it met ask for in rooms, if it stayed out of those.
        self.passed: list[GoalRequest] = []
        self._named = {found.name for found in named}
        self._replaces = {grammar.name: grammar.replaces.lower() for grammar in inline if grammar.replaces}
        self._unsearched = self._named | set(self._replaces.values())
        self._graph, self.compiler = graph, Compiler(graph, params)
        self._settled = {place for place, target in graph.targets.items() if not isinstance(target, NoSuchGrammarError)}
        #: The files that are not listed, and the stored grammars, that some grammar imports from.
        self._imported: dict[Module, None] = {}
        self._stored |= {found.name: found for found in named}
        graph.texts |= {found.name: found.text for found in named}
        self._compile(list(graph.texts))

    def follow(self, starts: Sequence[str], own_sources: list[list[Module]], indoors: bool) -> set[str]:
        """Meet every rule that some goals can lead to, and return the public goals on the way."""
        while True:  # a grammar that is found late may import the only rule for a goal that was met early
            count = len(self._imported)
            asked = self._follow_once(starts, own_sources, indoors)
            if count == len(self._imported):
                return asked

    def imports(self) -> tuple[list[list[str]], list[list[str]]]:
        """Those that were sought in the repository, as `Reach` has them: the found, and the refused."""
        sought = [(place, self._graph.targets[place]) for place in sorted(self._graph.targets.keys() - self._settled)]
        found = [[*place, target] for place, target in sought if isinstance(target, str)]
        return found, [[*place, *target.args] for place, target in sought if not isinstance(target, str)]

    def _follow_once(self, starts: Sequence[str], own_sources: list[list[Module]], indoors: bool) -> set[str]:
        waiting = deque(GoalKey.of(start, None) for start in starts)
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
        return sorted(grammars, key=lambda found: (("own", *RANKS, IMPORTED).index(found.rank), found.name))

    def is_stored(self, goal: str) -> bool:
        held = (module for name, module in self.modules.items() if name in self._named or module in self._imported)
        ranks = [] if goal.startswith("_") else self._catalogue.ranks
        return bool(self._rules_in(held, goal)) or any(self._catalogue.fulfilling(goal, rank) for rank in ranks)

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
        rules += [] if _of_files_that_keep(rules) else self._rules_in(self._imported, goal)
        return rules if _of_files_that_keep(rules) else rules + self._search(goal, "shared")

    def _search(self, goal: str, rank: Rank) -> list[Rule]:
        listed = self._catalogue.fulfilling(goal, rank) if rank in self._catalogue.ranks else []
        names = [name for name in listed if name not in self._unsearched]
        if len({*names, *self._stored} - self._named) > limits.PINS:
            problem = f"with the rules for {goal!r}, the job needs more than {limits.PINS} of the repository's grammars"
            hint = 'list fewer sources, or name the grammar to use in grammars = ["owner/name"]'
            raise InputError(Diagnostic("error", problem, key="restrict", hint=hint))
        for name in names:
            if name not in self._stored:
                self._stored[name] = found = self._catalogue.fetch(name)
                self._graph.texts[name] = found.text
                self._compile([name])
            elif self._stored[name].source == IMPORTED:
                self._stored[name] = replace(self._stored[name], source=self._catalogue.fetch(name).source)
        return self._rules_in((self.modules[name] for name in names), goal)

    def _compile(self, names: list[str]) -> None:
        self._graph.follow(names, self._find_import)
        modules = with_imports(map(self.compiler.module, names))
        self._imported |= {other: None for module in modules for other in module.imports}
        self.modules |= {name: self.compiler.module(name) for name in self._stored if name not in self.modules}

    def _find_import(self, importer: str, path: list[str]) -> tuple[str, str]:
        """A job has one version of each grammar, and a new text of one stands in for it."""
        found = self._catalogue.imported(path, self._stored.get(importer), self._replaces.get(importer))
        name = next((own for own, replaced in self._replaces.items() if replaced == found.name), None)
        return (
            (name, self._graph.texts[name]) if name else (found.name, self._stored.setdefault(found.name, found).text)
        )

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
