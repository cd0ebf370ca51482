"""What zones set that is unlikely to do what was meant, as far as the job's rules tell."""

from collections.abc import Iterable, Iterator
from itertools import islice

from cityloom.base.diagnostics import Diagnostic, did_you_mean
from cityloom.grammar.attributes import Expectations
from cityloom.grammar.kinds import Kind
from cityloom.grammar.program import Goal, Program
from cityloom.sources.source import Wish
from cityloom.spec.tables import Spec
from cityloom.spec.zoning import NUMBERS, WORDS

_MOST_WARNINGS = 20
_USUAL = (*NUMBERS, *WORDS)


def doubts_about_zones(spec: Spec, of_the_file: Iterable[Wish], program: Program, goal: Goal) -> list[Diagnostic]:
    """`goal` is that of the start shapes."""
    listed = spec.zoning.wishes if spec.zoning else {}
    wishes = [(key, name, value) for key, table in listed.items() for name, value in table.items()]
    wishes += [("zoning.path", name, value) for name, value in of_the_file]
    return list(islice(_doubts(wishes, Expectations(program), goal), _MOST_WARNINGS))


def _doubts(
    wishes: list[tuple[str, str, bool | float | str]], expectations: Expectations, goal: Goal
) -> Iterator[Diagnostic]:
    first_keys: dict[tuple[str, bool | float | str], str] = {}
    for key, name, value in wishes:
        first_keys.setdefault((name, value), key)
    for (name, value), key in first_keys.items():
        kind = Kind.TEXT if isinstance(value, str) else Kind.FLAG if isinstance(value, bool) else Kind.NUMBER
        if doubt := expectations.of(goal, name).doubt(kind, value if isinstance(value, str) else None):
            yield Diagnostic("warning", doubt[0], key=key, hint=doubt[1])
        # A file has many columns that were never meant for rules, and any attribute may be meant for an engine.
        elif key != "zoning.path" and name not in (*goal.attributes, *_USUAL) and (hint := did_you_mean(name, _USUAL)):
            yield Diagnostic("warning", f"no rule reads the attribute {name!r}", key=key, hint=hint)
