"""The grammar language, read from `cityloom.rules` itself, so that editors never fall behind it."""

import inspect
import re
import typing
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

from cityloom import rules
from cityloom.assets.files import Files
from cityloom.grammar import kinds, signatures
from cityloom.grammar.linker import compile_program
from cityloom.grammar.summary import list_goals, list_params
from cityloom.pipeline.loader import load_engine
from cityloom.wire.language import Definition, DescribedParameter, Language, LibraryGoal, LibraryParam


@cache
def describe_language() -> Language:
    program, _ = compile_program([], {})
    defaults = load_engine(program, {}, Files(Path())).param_defaults
    return Language(
        names=list(exported_names().values()),
        builtins=list(python_builtins().values()),
        goals=[LibraryGoal(**goal) for goal in list_goals(program)],
        params=[LibraryParam(**param) for param in list_params(program, defaults)],
    )


@cache
def exported_names() -> dict[str, Definition]:
    return {name: _exported(name, getattr(rules, name)) for name in rules.__all__}


@cache
def python_builtins() -> dict[str, Definition]:
    return {name: _builtin(found) for name, found in signatures.PYTHON.items()}


def _exported(name: str, value: Any) -> Definition:
    if name in signatures.IMPORTABLE:
        return _callable("function", signatures.IMPORTABLE[name], value)
    if not inspect.isclass(value):
        return Definition(name=name, kind="type", doc="", type=_written(value))
    kind = signatures.TYPES.get(name, kinds.ANY).kind
    members = [_property(value, member) for member in signatures.PROPERTIES.get(kind, ())]
    if kind is kinds.SHAPE.kind:
        members += [_callable("method", found, getattr(value, found.name)) for found in signatures.METHODS.values()]
    return Definition(name=name, kind="type", doc=inspect.getdoc(value) or "", members=members)


def _property(owner: type, name: str) -> Definition:
    found = getattr(owner, name)
    if isinstance(found, property):
        gives = typing.get_type_hints(found.fget)["return"]
        return Definition(name=name, kind="property", doc=inspect.getdoc(found) or "", type=_written(gives))
    return Definition(name=name, kind="property", doc="", type=_written(typing.get_type_hints(owner)[name]))


def _callable(
    kind: Literal["function", "method"], builtin: signatures.Builtin, declared: Callable[..., Any]
) -> Definition:
    hints = typing.get_type_hints(declared)
    return Definition(
        name=builtin.name,
        kind=kind,
        doc=inspect.getdoc(declared) or "",
        type=_written(hints["return"]),
        parameters=_parameters(builtin, hints),
    )


def _builtin(builtin: signatures.Builtin) -> Definition:
    """Grammars have fewer parameters than Python does, so only those are given."""
    return Definition(name=builtin.name, kind="function", doc="As in Python.", parameters=_parameters(builtin, {}))


def _parameters(builtin: signatures.Builtin, hints: Mapping[str, Any]) -> list[DescribedParameter]:
    return [
        DescribedParameter.model_validate(
            {
                "name": name,
                "kind": found.kind.name.lower(),
                "type": _written(hints[name]) if name in hints else "",
                "default": None if found.default is found.empty else repr(found.default).replace("'", '"'),
                "choices": list(builtin.accepts[name].words),
            }
        )
        for name, found in builtin.signature.parameters.items()
    ]


def _written(annotation: Any) -> str:
    """A type as a grammar's author would write it: no modules, and no `Literal` or `Optional` around its parts."""
    origin, members = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        return " | ".join(f'"{word}"' for word in members)
    if origin is typing.Union:
        return " | ".join(map(_written, members))
    text = inspect.formatannotation(annotation).replace("NoneType", "None").replace("~_", "")
    return re.sub(r"\b(\w+\.)+(?=\w)", "", text)
