"""Which of a user's attributes may have made the library fail."""

from typing import NamedTuple

import numpy as np

from cityloom.engine.operators import kind_of
from cityloom.engine.site import Derivation
from cityloom.engine.values import Value
from cityloom.grammar.attributes import Expectation
from cityloom.grammar.program import Function

_MOST_NAMED = 6


class _Given(NamedTuple):
    """An attribute that a user's call set above a node, with its value there."""

    value: Value
    position: str
    expected: Expectation

    def __str__(self) -> str:
        return f"{self.expected.name}={_shown(self.value)} at {self.position}"

    @property
    def needed(self) -> str:
        return self.expected.needs_instead_of(kind_of(self.value))


def suspects(run: Derivation, node: int, failed: Function) -> str:
    """A hint that names the likeliest: those of a wrong kind, or else of an unknown word, or else all that are read."""
    given = _given_above(run, node)
    read_here = [one for one in given if one.expected.name in failed.attributes]
    for some in (read_here, given):
        if wrong := [f"{one} should be {one.needed}" for one in some if one.needed]:
            return f"the attribute {', and '.join(wrong[:_MOST_NAMED])}"
    unknown = [one for one in read_here if type(one.value) is str and one.expected.lacks(one.value)]
    read_elsewhere = [one for one in given if one.expected.name not in failed.attributes]
    named = (unknown or read_here + read_elsewhere)[:_MOST_NAMED]
    return f"it was given {', '.join(map(str, named))}" if named else ""


def suspect_edit(run: Derivation, node: int, failed: Function) -> tuple[str, str] | None:
    """The key of the last edit at or above a node that gave a rule its goal or an attribute, with a hint."""
    edits = run.editor.above(node) if run.editor else []
    for number, edit in edits:
        if read := [f"{name} = {value!r:.100}" for name, value in edit.set.items() if name in failed.attributes]:
            return f"edit.{number}", f"this edit sets {', '.join(read[:_MOST_NAMED])}"
    return (f"edit.{edits[0][0]}", "this edit changes the node, or one above it") if edits else None


def _given_above(run: Derivation, node: int) -> list[_Given]:
    """The nearest setting of each attribute that the library reads."""
    found: dict[str, _Given] = {}
    for asked, attributes in run.provenance.settings(node):
        for keyword in asked.call.keywords:
            if (name := keyword.arg or "") in attributes and name not in found:
                position = asked.source.describe(keyword, "").position
                found[name] = _Given(attributes[name], position, run.expectations.of(asked.goal, name))
    return [one for one in found.values() if one.expected.library]


def _shown(value: Value) -> str:
    if type(value) is np.ndarray:
        return _shown(value[0].item())
    if type(value) is float:
        return f"{value:g}"
    if type(value) is str:
        return repr(value[:100])
    return repr(value) if value is None or type(value) is bool else f"({kind_of(value)})"
