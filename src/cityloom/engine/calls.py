"""Calling a built-in: match its arguments, hold them to their declared kinds, and divide the lanes by case."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cityloom.assets.files import AssetError
from cityloom.assets.model import LoadedModel
from cityloom.engine import prices
from cityloom.engine.builtins.models import model_property
from cityloom.engine.faults import Fault
from cityloom.engine.operators import kind_of, number
from cityloom.engine.prototypes import OF_EACH_COPY, OF_ONE_PLACE, Copying
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site
from cityloom.engine.values import Cases, Lanes, Value, by_case, copied, take
from cityloom.grammar.kinds import Kind
from cityloom.grammar.program import Function, Module
from cityloom.grammar.signatures import METHODS, PROPERTIES, Accepts, Builtin, bind
from cityloom.rules import Material

_WEIGHT = 8  # in steps
_BLIND_TO_OUTLINES = frozenset({"goal", "mark", "uniform", "randint", "chance", "choice", "extrude"})
_FIELDS = {"size": "size", "index": "place", "count": "siblings", "exists": "real", "x": "x", "y": "y", "z": "z"}


def call_builtin(site: Site, builtin: Builtin, positional: list[Value], named: dict[str, Value]) -> Value:
    """`positional` begins with the shape if the built-in is a method."""
    site.meter.step(site.frame.size, _WEIGHT)
    if (copying := site.run.copying) and site.batch is copying.prototypes:
        _refuse_in_a_prototype(builtin.name)
        if builtin.name in OF_EACH_COPY and type(positional[0]) is Shapes:
            _call_for_copies(site, copying, builtin, positional, named)
            return None
    # Attributes are stored as they are, and leaves take their materials as cases, so neither divides the lanes.
    given = positional if builtin.takes_attributes else (*positional, *named.values())
    dividers = [value for value in given if type(value) is Cases]
    if dividers and "material" in builtin.accepts:
        paint = bound(site.module, site.call, builtin, positional[1:], named).get("material")
        if type(paint) is Cases and all(type(option) is Material for option in paint.options):
            dividers = [value for value in dividers if value is not paint or value is positional[0]]
    if not dividers:
        return _call(site, builtin, positional, named)

    def call_on(lanes: Lanes, _: Value) -> Value:
        part = replace(site, frame=site.frame.select(lanes))
        taken = {name: take(value, lanes) for name, value in named.items()}
        return call_builtin(part, builtin, [take(value, lanes) for value in positional], taken)

    return by_case(site.meter, call_on, np.arange(site.frame.size), dividers[0])


def _call_for_copies(
    site: Site, copying: Copying, builtin: Builtin, positional: list[Value], named: dict[str, Value]
) -> None:
    for frame, lanes in copying.frames(site.meter, site.frame):
        (shape, *others), values = copied(site.meter, (tuple(positional), tuple(named.values())), lanes)
        assert isinstance(shape, Shapes)
        arguments = [copying.in_place(site.bases, shape, frame.rows), *others]
        try:
            part = replace(site, batch=copying.copies, frame=frame)
            call_builtin(part, builtin, arguments, dict(zip(named, values, strict=True)))
        except Fault as fault:
            fault.lane = int(lanes[fault.lane])
            raise


def _refuse_in_a_prototype(name: str) -> None:
    if name in OF_ONE_PLACE:
        hint = "ask in the rule above, and pass the answer as an attribute"
        raise Fault(f"a rule with variants is drawn once for many places, and cannot use {name!r}", hint)


def bound(
    module: Module, call: ast.AST, callee: Builtin | Function, positional: Sequence[Value], named: dict[str, Value]
) -> dict[str, Any]:
    """As `bind`, which is slow, and so is asked only where each argument of a call goes."""
    count, given = len(positional), (*positional, *named.values())
    if (places := module.argument_places.get((call, count))) is None:
        numbers = {name: number for number, name in enumerate(named, count)}
        places = module.argument_places[call, count] = bind(callee.name, callee.signature, range(count), numbers)
    return {
        name: given[place]
        if type(place) is int
        else tuple([given[one] for one in place])
        if type(place) is tuple
        else {key: given[one] for key, one in place.items()}
        for name, place in places.items()
    }


def read_property(site: Site, owner: Value, name: str) -> Value:
    """`owner.name`, where the owner is not cases."""
    kind = kind_of(owner)
    if name not in PROPERTIES.get(kind, ()):
        raise Fault(f"{kind} has no attribute {name!r}")
    if type(owner) is LoadedModel:
        return model_property(site, owner, name)
    if name in _FIELDS:
        field: Value = getattr(owner, _FIELDS[name])
        return field
    if site.run.copying:
        _refuse_in_a_prototype(name)
    _charge(site, name)
    return site.run.operations[name](site, owner)


def _charge(site: Site, name: str) -> None:
    if price := prices.OPERATIONS.get(name):
        site.meter.charge(price, site.frame.size)


def _call(site: Site, builtin: Builtin, positional: list[Value], named: dict[str, Value]) -> Value:
    arguments: list[object] = []
    if METHODS.get(builtin.name) is builtin:
        shape, *positional = positional
        if not isinstance(shape, Shapes):
            raise Fault(f"{kind_of(shape)} has no method {builtin.name!r}")
        arguments.append(shape)
        if shape.has_outline and builtin.name not in _BLIND_TO_OUTLINES:
            site.meter.charge(prices.ON_OUTLINES, site.frame.size)
    _charge(site, builtin.name)
    given = bound(site.module, site.call, builtin, positional, named)
    for name, accepts, default, takes_many in builtin.parameters:
        if name not in given:
            arguments.append(default)
        elif not accepts.kinds:
            arguments.append(given[name])
        elif takes_many:
            arguments.append(tuple([_accept(builtin, name, accepts, value) for value in given[name]]))
        else:
            arguments.append(_accept(builtin, name, accepts, given[name]))
    try:
        return site.run.operations[builtin.name](site, *arguments)
    except AssetError as error:
        raise Fault(*error.args) from None


def _accept(builtin: Builtin, name: str, accepts: Accepts, value: Value) -> Value:
    kind = Kind.MATERIAL if type(value) is Cases else kind_of(value)
    if kind not in accepts.kinds:
        raise Fault(accepts.refusal(builtin.name, name, kind))
    if kind is Kind.TEXT and accepts.words and value not in accepts.words:
        raise Fault(accepts.refusal(builtin.name, name, repr(value)))
    return number(value) if kind is Kind.FLAG and Kind.NUMBER in accepts.kinds else value
