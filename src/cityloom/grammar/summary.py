"""What a program offers to its users: the public goals, and the params."""

import ast
from collections.abc import Mapping
from typing import Any

from cityloom.grammar.program import Goal, Program


def list_goals(program: Program) -> list[dict[str, Any]]:
    by_name = sorted(program.goals.items(), key=lambda item: item[0].name)
    return [_describe(goal) for key, goal in by_name if not key.file]


def list_params(program: Program, defaults: Mapping[str, object]) -> list[dict[str, Any]]:
    files = {name: module.source.name for module in program.modules for name in module.params}
    return [{"name": name, "default": _whole(defaults.get(name)), "file": files[name]} for name in sorted(files)]


def _describe(goal: Goal) -> dict[str, Any]:
    """A goal's summary is the first line of its first rule that has a docstring."""
    rules = [rule for source in goal.rules for rule in source]
    nodes = [rule.function.node for rule in rules]
    docstrings = (ast.get_docstring(node) for node in nodes if isinstance(node, ast.FunctionDef))
    readers = [function for rule in goal.nearest_rules for function in (rule.function, rule.when) if function]
    return {
        "name": goal.name,
        "summary": next(filter(None, docstrings), "").partition("\n")[0],
        "files": list(dict.fromkeys(rule.function.module.source.name for rule in rules)),
        "attributes": list(dict.fromkeys(name for function in readers for name in function.attributes)),
    }


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value
