"""The built-in functions and the shape's methods, read from their declarations.

The checker holds a call's types to these, and the engine its values.
"""

import inspect
import types
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from cityloom import rules
from cityloom.base.diagnostics import did_you_mean
from cityloom.grammar import kinds
from cityloom.grammar.kinds import Kind, Type

_Argument = TypeVar("_Argument")


class _Python(Protocol):
    """The part of Python's built-ins that grammars have."""

    def abs(self, x: float, /) -> float: ...
    def all(self, items: Sequence[object], /) -> bool: ...
    def any(self, items: Sequence[object], /) -> bool: ...
    def bool(self, x: object, /) -> "Flag": ...
    def enumerate(self, items: Sequence[object], /, start: "Number" = 0) -> Sequence[object]: ...
    def float(self, x: "Number", /) -> "Number": ...
    def int(self, x: "Number", /) -> "Number": ...
    def len(self, items: object, /) -> "Number": ...
    def list(self, items: Sequence[object], /) -> Sequence[object]: ...
    def max(self, first: object, /, *others: "Number") -> "Number": ...
    def min(self, first: object, /, *others: "Number") -> "Number": ...
    def range(self, a: "Number", b: "Number | None" = None, step: "Number" = 1, /) -> Sequence[object]: ...
    def reversed(self, items: Sequence[object], /) -> Sequence[object]: ...
    def round(self, number: "Number", ndigits: "Number | None" = None) -> "Number": ...
    def str(self, x: object, /) -> "Text": ...
    def sum(self, items: Sequence[object], /, start: "Number" = 0) -> "Number": ...
    def tuple(self, items: Sequence[object], /) -> Sequence[object]: ...
    def zip(self, *items: Sequence[object], strict: "Flag" = False) -> Sequence[object]: ...


# Inside that class, its methods hide the types of the same names.
Flag = bool
Number = float
Text = str

TYPES: Mapping[str, Type] = {
    "float": kinds.NUMBER,
    "int": kinds.NUMBER,
    "bool": kinds.FLAG,
    "str": kinds.TEXT,
    "NoneType": kinds.NONE,
    "Shape": kinds.SHAPE,
    "Vector": kinds.VECTOR,
    "Material": Type(Kind.MATERIAL),
    "Model": Type(Kind.MODEL),
    "Font": Type(Kind.FONT),
    "Space": Type(Kind.SPACE),
    "Programme": Type(Kind.PROGRAMME),
    "Size": Type(Kind.SIZE),
}


class BindError(Exception):
    """A call's arguments do not fit the function. The arguments are a message and a hint."""


@dataclass(frozen=True)
class Accepts:
    """What a parameter takes: these kinds, or any if there are none; and of strings only `words`, if any."""

    kinds: frozenset[Kind]
    words: tuple[str, ...] = ()

    def refusal(self, function: str, parameter: str, given: str) -> str:
        wanted = [repr(word) for word in self.words]
        implied = {Kind.SERIES, Kind.VECTOR} if Kind.LIST in self.kinds else set()
        implied |= {Kind.FLAG} if Kind.NUMBER in self.kinds else set()
        implied |= {Kind.TEXT} if self.words else set()
        wanted += [kind for kind in Kind if kind in self.kinds - implied]
        return f"{function}() needs {' or '.join(wanted)} for {parameter!r}, not {given}"


class Parameter(NamedTuple):
    """One of a built-in's. Its default is a value of the language."""

    name: str
    accepts: Accepts
    default: Any
    takes_many: bool


@dataclass(frozen=True)
class Builtin:
    """A function or method that the engine provides."""

    name: str
    signature: inspect.Signature
    accepts: Mapping[str, Accepts]
    returns: Type

    def __reduce__(self) -> tuple[Callable[[str], "Builtin"], tuple[str]]:
        """A compiled file holds those that it imports, and they are told apart by identity."""
        return _importable, (self.name,)

    @cached_property
    def parameters(self) -> list[Parameter]:
        empty: dict[object, object] = {inspect.Parameter.VAR_POSITIONAL: (), inspect.Parameter.VAR_KEYWORD: {}}
        declared = []
        for name, found in self.signature.parameters.items():
            default = float(found.default) if type(found.default) is int else empty.get(found.kind, found.default)
            declared.append(Parameter(name, self.accepts[name], default, found.kind is found.VAR_POSITIONAL))
        return declared

    @cached_property
    def takes_attributes(self) -> bool:
        return any(found.kind is found.VAR_KEYWORD for found in self.signature.parameters.values())

    def arguments(self, bound: Mapping[str, Any]) -> Iterator[tuple[str, Accepts, Any]]:
        """Each bound argument that has a kind to keep to, with its parameter's name."""
        for name, accepts, _, takes_many in self.parameters:
            if accepts.kinds and name in bound:
                for one in bound[name] if takes_many else (bound[name],):
                    yield name, accepts, one


def _importable(name: str) -> Builtin:
    return IMPORTABLE[name]


def bind(
    name: str, signature: inspect.Signature, positional: Sequence[_Argument], named: Mapping[str, _Argument]
) -> dict[str, Any]:
    """Match a call's arguments to parameters as Python does, leaving out defaults."""
    try:
        return signature.bind(*positional, **named).arguments
    except TypeError as error:
        unknown = [key for key in named if key not in signature.parameters]
        if unknown and not any(found.kind is found.VAR_KEYWORD for found in signature.parameters.values()):
            hint = did_you_mean(unknown[0], signature.parameters) or f"it takes {', '.join(signature.parameters)}"
            raise BindError(f"{name}() has no parameter {unknown[0]!r}", hint) from None
        raise BindError(f"{name}(): {error}", "") from None


def _accepts(annotation: Any) -> Accepts:
    origin, members = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        return Accepts(frozenset({Kind.TEXT}), members)
    if origin in (types.UnionType, typing.Union):
        parts = [_accepts(member) for member in members]
        if all(part.kinds for part in parts):
            return Accepts(frozenset().union(*(part.kinds for part in parts)), sum((part.words for part in parts), ()))
    if origin is Sequence:
        return Accepts(kinds.SEQUENCES)
    kind = _type(annotation).kind
    return Accepts(frozenset() if kind is Kind.ANY else kinds.NUMERIC if kind is Kind.NUMBER else frozenset({kind}))


def _type(annotation: Any) -> Type:
    if typing.get_origin(annotation) is Literal:
        return kinds.text_type(frozenset(typing.get_args(annotation)))
    if typing.get_origin(annotation) is Sequence:
        item = _type(typing.get_args(annotation)[0])
        return kinds.container(Kind.SERIES, item, children=kinds.SHAPE in (item, *item.items))
    if typing.get_origin(annotation) is tuple:
        items = [_type(item) for item in typing.get_args(annotation)]
        return kinds.container(Kind.LIST, *items, exact=True)
    return TYPES.get(getattr(annotation, "__name__", ""), kinds.ANY)


def _declare(name: str, function: Callable[..., object]) -> Builtin:
    hints = typing.get_type_hints(function)
    parameters = [found for found in inspect.signature(function).parameters.values() if found.name != "self"]
    accepts = {parameter.name: _accepts(hints[parameter.name]) for parameter in parameters}
    return Builtin(name, inspect.Signature(parameters), accepts, _type(hints["return"]))


def _functions(members: Mapping[str, Any]) -> dict[str, Builtin]:
    return {
        name: _declare(name, found) for name, found in members.items() if inspect.isfunction(found) and name[0] != "_"
    }


def _properties(owner: type) -> dict[str, Type]:
    getters = {name: found.fget for name, found in vars(owner).items() if isinstance(found, property)}
    return {name: _type(typing.get_type_hints(getter)["return"]) for name, getter in getters.items()}


PYTHON = _functions(vars(_Python))
IMPORTABLE = _functions({name: getattr(rules, name) for name in rules.__all__})
METHODS = _functions(vars(rules.Shape))
PROPERTIES = {
    Kind.SHAPE: _properties(rules.Shape),
    Kind.MODEL: _properties(rules.Model),
    Kind.VECTOR: dict.fromkeys(rules.Vector._fields, kinds.NUMBER),
}
