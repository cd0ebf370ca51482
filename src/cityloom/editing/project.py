"""One grammar among the others that it can run with."""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from cityloom.base import limits
from cityloom.base.names import folded
from cityloom.editing.outline import Declaration, Routine
from cityloom.editing.text import Text
from cityloom.editing.tokens import Lexeme
from cityloom.editing.workspace import imported_path, library, read_text


class RuleSite(NamedTuple):
    """Where a rule names its goal."""

    goal: str
    token: Lexeme
    function: Routine
    text: Text


class Project:
    """`siblings` are the user's other grammars, nearest first."""

    def __init__(self, own: Text, siblings: Sequence[Text]) -> None:
        self.own, self.siblings = own, siblings
        self.texts = [own, *siblings, *(text for path, text in library().items() if path != own.real_path)]
        self._imported: dict[tuple[Text, str], Text | None] = {}

    @cached_property
    def goals(self) -> dict[str, list[RuleSite]]:
        """The rules for each folded goal that the grammar can ask for, nearest first."""
        return {goal: rules for (owner, goal), rules in self._rules.items() if owner in (None, self.own)}

    @cached_property
    def params(self) -> dict[str, list[tuple[Text, Declaration]]]:
        return _by_name((text, param) for text in self.texts for param in text.outline.params)

    def rules_for(self, goals: Iterable[str]) -> list[RuleSite]:
        return [rule for goal in dict.fromkeys(map(folded, goals)) for rule in self.goals.get(goal, ())]

    def attributes(self, goals: Iterable[str]) -> dict[str, list[tuple[Text, Declaration]]]:
        """Those that the rules for some goals read, then those that rules further down do."""
        rules = dict.fromkeys((rule.text, rule.function) for rule in self.rules_for(goals))
        waiting = deque(rules)
        called: set[Routine] = set()
        followed: set[tuple[Text | None, str]] = set()
        while waiting:
            text, function = waiting.popleft()
            for name in sorted(function.names):
                if (helper := self._helper(text, name)) and helper[1] not in called:
                    called.add(helper[1])
                    waiting.append(helper)
            for goal in sorted(function.strings):
                if (key := _goal_key(text, goal)) not in followed:
                    followed.add(key)
                    below = dict.fromkeys((rule.text, rule.function) for rule in self._rules.get(key, ()))
                    waiting.extend(pair for pair in below if pair not in rules)
                    rules |= below
        return _by_name((text, attribute) for text, function in rules for attribute in function.attributes)

    def imported(self, text: Text, origin: str) -> Text | None:
        """The file that one of a text's imports names. An open buffer stands in for it."""
        if (text, origin) not in self._imported:
            path = imported_path(text, origin)
            known = (one for one in self.texts if path and one.real_path == path)
            self._imported[text, origin] = next(known, None) or (read_text(path) if path else None)
        return self._imported[text, origin]

    def defined(self, text: Text, name: str) -> tuple[Text, Lexeme] | None:
        """Where a constant or a function is defined, in a text or through its imports."""
        waiting = [(text, name)]
        for text, name in islice(waiting, limits.IMPORTS):  # grows as imports are followed
            if token := text.outline.definitions.get(name):
                return text, token
            borrowed = text.outline.borrowed
            stars = [(origin, name) for origin, there in borrowed.values() if there == "*"]
            for origin, there in [borrowed[name]] if name in borrowed else stars:
                waiting += [(other, there)] if (other := self.imported(text, origin)) else []
        return None

    def related(self) -> list[Text]:
        """The siblings that can change what the checker says: as many as are quick to compile, nearest first.

        They ask for one of the grammar's goals, or have a rule that it can lead to, by itself or through the library.
        """
        named = self.own.outline.strings.union(*(text.outline.goals for text in library().values()))
        chosen: dict[Text, None] = {}
        room, count = limits.GRAMMAR_BYTES, -1
        while count < len(chosen):
            count = len(chosen)
            for text in self.siblings:
                if text in chosen or len(text.source) > room or len(chosen) == limits.GRAMMARS:
                    continue
                if text.outline.goals & named or text.outline.strings & self.own.outline.goals:
                    chosen[text], room = None, room - len(text.source)
                    named |= text.outline.strings
        return list(chosen)

    def _helper(self, text: Text, name: str) -> tuple[Text, Routine] | None:
        found = self.defined(text, name)
        return (found[0], helper) if found and (helper := found[0].outline.helpers.get(found[1].text)) else None

    @cached_property
    def _rules(self) -> dict[tuple[Text | None, str], list[RuleSite]]:
        rules: dict[tuple[Text | None, str], list[RuleSite]] = {}
        for text in self.texts:
            for function in text.outline.functions:
                for goal, token in function.goals.items():
                    rules.setdefault(_goal_key(text, folded(goal)), []).append(RuleSite(goal, token, function, text))
        return rules


def _goal_key(text: Text, goal: str) -> tuple[Text | None, str]:
    """A private goal belongs to its file."""
    return text if goal.startswith("_") else None, goal


def _by_name(declarations: Iterable[tuple[Text, Declaration]]) -> dict[str, list[tuple[Text, Declaration]]]:
    found: dict[str, list[tuple[Text, Declaration]]] = {}
    for text, declaration in declarations:
        found.setdefault(declaration.name, []).append((text, declaration))
    return found
