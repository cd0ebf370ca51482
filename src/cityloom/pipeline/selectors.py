"""What planning can say of the edits and attachments, and the warnings about those that select nothing."""

import difflib
from collections.abc import Iterable, Iterator

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic, did_you_mean
from cityloom.base.names import folded
from cityloom.engine.builtins.models import MODEL_NODE
from cityloom.engine.choice import ALIASES
from cityloom.engine.edits.listing import LANDMARK_NODE
from cityloom.grammar.attributes import ENGINE_WORDS, Expectation
from cityloom.grammar.expressions import constant_type
from cityloom.grammar.linker import suggest_goal
from cityloom.grammar.program import GoalKey, Program
from cityloom.sources.source import Source
from cityloom.spec.edits import Selector
from cityloom.spec.tables import Spec

_MOST_TOLD = 50
#: Stricter than a hint needs to be, since the library reads so many attributes.
_NEAR_ENOUGH = 0.8
#: Those of a light, which no rule need read.
_OF_LIGHTS = ("color", "intensity", "range")


def unknown_names(spec: Spec, program: Program) -> Iterator[Diagnostic]:
    """The errors that more of the library may put right."""
    goals = {edit.goal: number for number, edit in reversed(list(enumerate(spec.edit))) if edit.goal}
    missing = [name for name in goals if GoalKey.of(name, None) not in program.goals]
    for name in missing[-_MOST_TOLD:]:
        hint = suggest_goal(program, name, None)
        yield Diagnostic("error", f"no rule fulfils {name!r}", key=f"edit.{goals[name]}.goal", hint=hint)
    marks = [names for module in program.modules for names in module.marks]
    if None in marks:
        return  # some mark's name is only known when it runs
    known = {MODEL_NODE, LANDMARK_NODE, *(goal.name for goal in program.goals.values())}.union(*filter(None, marks))
    spellings = set(map(folded, known))
    strays = [(key, one.node) for key, one in _keyed(spec) if one.node and folded(one.node) not in spellings]
    for key, name in strays[:_MOST_TOLD]:
        problem = f"no goal or mark is named {name!r}"
        yield Diagnostic("error", problem, key=f"{key}.node", hint=did_you_mean(name, known))


def doubtful_values(spec: Spec, program: Program) -> Iterator[Diagnostic]:
    """A value that the library cannot take is an error, unless a user's rule reads that attribute too."""
    expected, told = _expectations(program) if spec.edit else {}, 0
    # One that a selector tests has a use, and the others are told of once.
    unread = {name for _, one in _keyed(spec) for name in one.where}
    for number, edit in enumerate(spec.edit):
        for name, value in edit.set.items():
            key, kind, wanted = f"edit.{number}.set.{name}", constant_type(value).kind, expected.get(name)
            if told == _MOST_TOLD:
                return
            if wanted is None:
                # Any attribute may be set for a query's sake, but one that is nearly a known one is probably a slip.
                if name not in unread:
                    told += 1
                    unread.add(name)
                    hint = did_you_mean(name, difflib.get_close_matches(name.casefold(), expected, cutoff=_NEAR_ENOUGH))
                    yield Diagnostic("warning" if hint else "note", f"no rule reads {name!r}", key=key, hint=hint)
            elif doubt := wanted.doubt(kind, value if isinstance(value, str) else None):
                told += 1
                is_wrong = not wanted.users and wanted.needs_instead_of(kind)
                yield Diagnostic("error" if is_wrong else "warning", doubt[0], key=key, hint=doubt[1])


def idle_warnings(spec: Spec, program: Program, source: Source, matched: Iterable[str]) -> Iterator[Diagnostic]:
    """For those whose digests no shard has reported."""
    used = set(matched) if spec.edit or spec.attach else set()
    idle = [(key, one) for key, one in _keyed(spec) if one.digest not in used]
    known = _attribute_names(spec, program) if any(one.where for _, one in idle) else set()
    for key, one in idle[: limits.IDLE_WARNINGS]:
        yield Diagnostic("warning", "matches no node", key=key, hint=_hint(one, known, source))
    if others := idle[limits.IDLE_WARNINGS :]:
        yield Diagnostic("warning", f"matches no node, and nor do {len(others) - 1:,} after it", key=others[0][0])


def _keyed(spec: Spec) -> Iterator[tuple[str, Selector]]:
    yield from ((f"attach.{number}", one) for number, one in enumerate(spec.attach))
    yield from ((f"edit.{number}", one) for number, one in enumerate(spec.edit))


def _attribute_names(spec: Spec, program: Program) -> set[str]:
    """Those that any rule reads or sets, or any edit sets. A source may have more."""
    given = {word.arg for module in program.modules for call in module.sites for word in call.keywords if word.arg}
    return given.union(_expectations(program), ALIASES, *(edit.set for edit in spec.edit))


def _hint(one: Selector, attributes: set[str], source: Source) -> str:
    if one.id and (hint := source.instead_of(one.id.partition(":")[0])):
        return hint
    if one.area and not source.meets(one.area):
        return "nothing is built in its area; north is towards negative z"
    for name in one.where:
        if name not in attributes and (hint := did_you_mean(name, attributes)):
            return f"instead of {name!r}, {hint}"
    options = {"--id": one.id, "--name": one.node, "--where": one.where, "--area": one.area}
    return f"try its tests with `cityloom nodes` and {', '.join(name for name, given in options.items() if given)}"


def _expectations(program: Program) -> dict[str, Expectation]:
    """An edit may select any node, so every rule counts as a reader."""
    found = {name: Expectation(name) for name in (*ENGINE_WORDS, *_OF_LIGHTS)}
    for rule in (rule for module in program.modules for rule in module.rules):
        for function in filter(None, (rule.function, rule.when)):
            for name in function.attributes:
                expected = found.setdefault(name, Expectation(name))
                (expected.library if function.module.source.is_bundled else expected.users).append(function)
    return found
