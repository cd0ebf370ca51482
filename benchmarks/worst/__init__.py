"""The dearest use that is known of each operation and each stage, for `benchmarks.prices`."""

import inspect

from benchmarks.worst import ground, inputs, interiors, language, operations, stages
from benchmarks.worst.case import Case
from cityloom import rules
from cityloom.grammar.signatures import PYTHON

CASES: dict[str, Case] = {
    case.name: case for module in (operations, language, interiors, stages, inputs, ground) for case in module.cases()
}


def without_a_case(cases: dict[str, Case] = CASES) -> list[str]:
    """The functions, methods and properties that grammars have, and after which no case is named."""
    functions = {name for name in rules.__all__ if inspect.isfunction(getattr(rules, name))}
    members = {name for owner in (rules.Shape, rules.Model) for name in vars(owner) if not name.startswith("_")}
    return sorted((functions | members | set(PYTHON)) - {case.subject for case in cases.values()})
