"""Calling a built-in: match its arguments, hold them to their declared kinds, and divide the lanes by case."""

import inspect
from dataclasses import replace

import numpy as np

from cityloom.assets.files import AssetError
from cityloom.engine.builtins.models import model_property
from cityloom.engine.faults import Fault
from cityloom.engine.operators import kind_of, number
from cityloom.engine.site import IMPLEMENTATIONS, Site
from cityloom.engine.values import Cases, Lanes, Value, by_case, take
from cityloom.grammar.kinds import Kind
from cityloom.grammar.signatures import METHODS, PROPERTIES, Accepts, Builtin, bind
from cityloom.rules import Material

_WEIGHT = 8  # in steps
_FIELDS = {"size": "size", "index": "place", "count": "siblings", "exists": "real", "x": "x", "y": "y", "z": "z"}


def call_builtin(site: Site, builtin: Builtin, positional: list[Value], named: dict[str, Value]) -> Value:
    """`positional` begins with the shape if the built-in is a method."""
    site.meter.step(site.frame.size, _WEIGHT)
    # Attributes are stored as they are, and leaves take their materials as cases, so neither divides the lanes.
    passes_on = builtin.name in ("goal", "mark")
    dividers = [value for value in (*positional, *(() if passes_on else named.values())) if type(value) is Cases]
    if "material" in builtin.accepts:
        paint = bind(builtin.name, builtin.signature, positional[1:], named).get("material") if dividers else None
        if type(paint) is Cases and all(type(option) is Material for option in paint.options):
            dividers = [value for value in dividers if value is not paint or value is positional[0]]
    if not dividers:
        return _call(site, builtin, positional, named)

    def call_on(lanes: Lanes, _: Value) -> Value:
        part = replace(site, frame=site.frame.select(lanes))
        taken = {name: take(value, lanes) for name, value in named.items()}
        return call_builtin(part, builtin, [take(value, lanes) for value in positional], taken)

    return by_case(site.meter, call_on, np.arange(site.frame.size), dividers[0])


def read_property(site: Site, owner: Value, name: str) -> Value:
    """`owner.name`, where the owner is not cases."""
    kind = kind_of(owner)
    if name not in PROPERTIES.get(kind, ()):
        raise Fault(f"{kind} has no attribute {name!r}")
    if kind is Kind.MODEL:
        return model_property(owner, name)
    return getattr(owner, _FIELDS[name]) if name in _FIELDS else IMPLEMENTATIONS[name](site, owner)


def _call(site: Site, builtin: Builtin, positional: list[Value], named: dict[str, Value]) -> Value:
    arguments = []
    if METHODS.get(builtin.name) is builtin:
        shape, *positional = positional
        if kind_of(shape) is not Kind.SHAPE:
            raise Fault(f"{kind_of(shape)} has no method {builtin.name!r}")
        arguments.append(shape)
    bound = bind(builtin.name, builtin.signature, positional, named)
    for name, parameter in builtin.signature.parameters.items():
        accepts = builtin.accepts[name]
        if parameter.kind is inspect.Parameter.VAR_POSITIONAL:
            arguments.append(tuple(_accept(builtin, name, accepts, value) for value in bound.get(name, ())))
        elif parameter.kind is inspect.Parameter.VAR_KEYWORD:
            arguments.append(bound.get(name, {}))
        elif name in bound:
            arguments.append(_accept(builtin, name, accepts, bound[name]))
        else:
            arguments.append(float(parameter.default) if type(parameter.default) is int else parameter.default)
    try:
        return IMPLEMENTATIONS[builtin.name](site, *arguments)
    except AssetError as error:
        raise Fault(*error.args) from None


def _accept(builtin: Builtin, name: str, accepts: Accepts, value: Value) -> Value:
    if not accepts.kinds:
        return value
    kind = Kind.MATERIAL if type(value) is Cases else kind_of(value)
    if kind not in accepts.kinds:
        raise Fault(accepts.refusal(builtin.name, name, kind))
    if kind is Kind.TEXT and accepts.words and value not in accepts.words:
        raise Fault(accepts.refusal(builtin.name, name, repr(value)))
    return number(value) if kind is Kind.FLAG and Kind.NUMBER in accepts.kinds else value
