"""What the library and the engine expect of the attributes that a user's grammar sets."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from cityloom.base.diagnostics import did_you_mean
from cityloom.base.roles import BY_WORD, ROLE
from cityloom.grammar.kinds import NUMERIC, Kind
from cityloom.grammar.program import Function, Goal, GoalKey, Program, Rule
from cityloom.grammar.reach import leave_nothing
from cityloom.grammar.signatures import TYPES

#: The words that steer the output, whichever rules run below.
ENGINE_WORDS = {
    "layer": ("interior", "exterior"),
    "collision": ("none", "box", "faces"),
    "detail": ("keep", "near"),
    ROLE: tuple(BY_WORD),
}
#: These may hold anything else too: another `detail` undoes an earlier one, and another `role` is the grammar's own.
_OPEN = ("detail", ROLE)
#: The words that the library's rules tell apart.
LIBRARY_WORDS = {
    "use": ("house", "flats", "office"),
    "building_use": (
        *("house", "flats", "office", "shop", "civic"),
        *("worship", "tower", "industrial", "shed", "canopy", "structure"),
    ),
    "style": ("mixed", "haussmann", "terrace", "timber", "mediterranean", "glass"),
    "facade": (
        *("classic", "modern", "grid", "ribbed", "banded"),
        *("ashlar", "sash", "timbered", "shuttered", "curtain", "gothic", "belfry", "works", "boarded"),
    ),
    "roof_form": ("flat", "gable", "hip", "shed", "mansard", "gambrel", "pyramid", "dome", "sawtooth", "crown"),
    "district": ("suburb", "town", "centre", "downtown", "park", "country"),
    "facing": ("front", "right", "back", "left"),
    "species": ("conifer", "broadleaf"),
    "exit_color": ("red", "green"),
    "look": ("modern", "classic", "rustic"),
}
#: The library builds `storeys` unless `built_storeys` says the same. A user's rule that reads it builds them itself.
STOREYS, BUILT_STOREYS = "storeys", "built_storeys"


@dataclass
class Expectation:
    """Who reads one attribute, if it is set on one goal."""

    name: str
    library: list[Function] = field(default_factory=list)
    users: list[Function] = field(default_factory=list)
    #: Whether a rule of the library sets it anew on the way down.
    is_replaced: bool = False

    @property
    def can_doubt(self) -> bool:
        return bool(self.library) or self.name in ENGINE_WORDS or self.name in LIBRARY_WORDS

    def doubt(self, kind: Kind, word: str | None) -> tuple[str, str] | None:
        """A message and a hint, if a value is unlikely to do what was meant. `word` is the value, if it is a string."""
        if self.name in LIBRARY_WORDS and self.is_replaced and not (self.library or self.users):
            return f"{self.name!r} has no effect here, as the library chooses its own", "set it on a goal further down"
        if not self.users and (needed := self.needs_instead_of(kind)):
            return f"the attribute {self.name!r} should be {needed}, not {kind}", ""
        if word is None or not self.lacks(word) or word in self._users_words:
            return None
        hint = did_you_mean(word, self._words)
        # A user's own rule may have a use for any word.
        if not hint and (self.users or self.name in _OPEN):
            return None
        known = ", ".join(map(repr, self._words))
        return f"{word[:100]!r} is not a known {self.name}", hint or f"the known ones are {known}"

    def needs_instead_of(self, kind: Kind) -> str:
        """What the value should be, or "" if this kind will do."""
        if not self._kinds or kind in self._kinds or (kind in NUMERIC and self._kinds & NUMERIC):
            return ""
        if kind is Kind.NONE and (self.name in ENGINE_WORDS or Kind.FLAG in self._kinds):
            return ""
        return " or ".join(one for one in Kind if one in self._kinds)

    def lacks(self, word: str) -> bool:
        return bool(word and self._words) and word not in self._words

    @cached_property
    def _words(self) -> tuple[str, ...]:
        return ENGINE_WORDS.get(self.name) or (LIBRARY_WORDS.get(self.name, ()) if self.library else ())

    @cached_property
    def _kinds(self) -> set[Kind]:
        if self.name in ENGINE_WORDS:
            return set() if self.name in _OPEN else {Kind.TEXT}
        annotations = (function.signature.parameters[self.name].annotation for function in self.library)
        return {kind for annotation in annotations for kind in _kinds_in(annotation)}

    @cached_property
    def _users_words(self) -> set[object]:
        """What the user's own readers could compare it with: the literals in them and at the top of their files."""
        code = [part for function in self.users for part in (function.node, *function.module.assignments)]
        return {node.value for part in code for node in ast.walk(part) if isinstance(node, ast.Constant)}


class Expectations:
    """Those of one program, each worked out when it is first asked for."""

    def __init__(self, program: Program) -> None:
        self._goals = program.goals
        #: How many rules and requests have been looked at so far.
        self.work = 0
        self._known: dict[tuple[Goal | None, str], Expectation] = {}

    def of(self, goal: Goal | None, name: str) -> Expectation:
        """A mark has no goal."""
        if (goal, name) not in self._known:
            self._known[goal, name] = self._follow(goal, name)
        return self._known[goal, name]

    def _follow(self, start: Goal | None, name: str) -> Expectation:
        """Go down from a goal as far as the attribute travels unchanged."""
        found, goals = Expectation(name), [start] if start and name in start.attributes else []
        seen = set(goals)
        for goal in goals:  # grows as goals are found
            for rule in _rules_that_can_run(goal):
                self.work += 1 + len(rule.requests)
                is_bundled = rule.function.module.source.is_bundled
                readers = [function for function in (rule.function, rule.when) if function]
                (found.library if is_bundled else found.users).extend(one for one in readers if name in one.attributes)
                hands_on = is_bundled and name in rule.function.attributes  # it sets anew what it was given
                for request in rule.requests:
                    asked = self._goals.get(GoalKey.of(request.name, request.module))
                    if not hands_on and any(keyword.arg == name for keyword in request.call.keywords):
                        found.is_replaced |= is_bundled
                    elif asked and asked not in seen and name in asked.attributes:
                        seen.add(asked)
                        goals.append(asked)
        return found


def _rules_that_can_run(goal: Goal) -> Iterator[Rule]:
    for rules in goal.rules:
        yield from rules
        if leave_nothing(rules):
            return


def _kinds_in(annotation: object) -> Iterator[Kind]:
    match annotation:
        case ast.BinOp(left, ast.BitOr(), right):
            yield from (*_kinds_in(left), *_kinds_in(right))
        case ast.Constant(None):
            yield Kind.NONE
        case ast.Subscript(ast.Name("Literal")):
            yield Kind.TEXT
        case ast.Name(name) if name in TYPES:
            yield TYPES[name].kind
