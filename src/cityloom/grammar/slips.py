"""What is allowed in a linked program, but is probably not what its author meant."""

import ast
import difflib
from collections.abc import Collection, Iterable, Iterator

from cityloom.base.diagnostics import Diagnostic, did_you_mean
from cityloom.base.mechanics import HINGE, JOINT, SLIDE
from cityloom.base.names import folded
from cityloom.grammar.attributes import Expectations
from cityloom.grammar.expressions import constant_type
from cityloom.grammar.program import GoalKey, GoalRequest, Module, Program

#: No grammar can make these checks slow.
_MOST_CHECKED = 1000
#: Stricter than a hint needs to be, since "Shed" is no slip for "Shelf".
_NEAR_ENOUGH = 0.85


def misspelt_attributes(program: Program, requests: list[GoalRequest]) -> Iterator[Diagnostic]:
    """An attribute that nothing reads is allowed, but one that is nearly a parameter's name is probably a slip."""
    for request in requests[:_MOST_CHECKED]:
        name, module, call = request
        goal = program.goals.get(GoalKey.of(name, module))
        given = {keyword.arg for keyword in call.keywords}
        for keyword in call.keywords:
            if goal and keyword.arg and keyword.arg not in (*goal.attributes, JOINT):
                parameters = {found for rule in goal.nearest_rules for found in rule.function.attributes}
                if _makes_a_joint(keyword.value):
                    hint = f"only the attribute {JOINT!r} makes a node move"
                    yield module.source.describe(keyword, f"no rule reads {keyword.arg!r}", hint, "warning")
                # Deferring is how a grammar tells something to the rules further down.
                elif hint := did_you_mean(keyword.arg, (goal.attributes if request.defers else parameters) - given):
                    yield module.source.describe(keyword, f"no rule reads {keyword.arg!r}", hint, "suggestion")


def _makes_a_joint(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) and isinstance(value.func, ast.Name) and value.func.id in (HINGE, SLIDE)


def doubtful_values(program: Program, requests: list[GoalRequest]) -> Iterator[Diagnostic]:
    """Those that are written out in a call of `goal`. The engine checks the others as they are worked out."""
    expectations = Expectations(program)
    for name, module, call in requests[:_MOST_CHECKED]:
        goal = program.goals.get(GoalKey.of(name, module))
        for attribute, keyword, value in written_out(call):
            word = value if isinstance(value, str) else None
            if doubt := expectations.of(goal, attribute).doubt(constant_type(value).kind, word):
                yield module.source.describe(keyword, *doubt, "warning")


def written_out(call: ast.Call) -> Iterator[tuple[str, ast.keyword, object]]:
    """The attributes that a call of `goal` or `defer` gives as literals, with their values."""
    if isinstance(call.func, ast.Attribute) and call.func.attr in ("goal", "defer"):
        for keyword in call.keywords:
            if keyword.arg and isinstance(keyword.value, ast.Constant):
                yield keyword.arg, keyword, keyword.value.value


def misspelt_goals(own: list[Module], asked: Iterable[str], library: Collection[str]) -> Iterator[Diagnostic]:
    """Rules that never run, and whose goals are nearly the library's. `asked` are the goals that something asks for."""
    known, spellings = set(map(folded, asked)), {folded(name): name for name in library}
    rules = [rule for module in own for rule in module.rules if not rule.goal.startswith("_")]
    for rule in [rule for rule in rules if folded(rule.goal) not in known][:_MOST_CHECKED]:
        name = folded(rule.goal)[:100]
        near = [other for other in spellings if sorted(other) == sorted(name)]  # letters that were swapped
        near += difflib.get_close_matches(name, spellings, n=1, cutoff=_NEAR_ENOUGH)
        if near and name not in spellings:
            message, hint = f"no rule asks for {rule.goal!r}", f"did you mean {spellings[near[0]]!r}?"
            yield rule.function.module.source.describe(rule.decorator, message, hint, "warning")
