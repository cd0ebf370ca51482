"""Calling a built-in: match its arguments, hold them to their declared kinds, and divide the lanes by case."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from cityloom.assets.files import AssetError
from cityloom.assets.model import LoadedModel
from cityloom.engine import prices
from cityloom.engine.builtins.models import model_property
from cityloom.engine.faults import Fault
from cityloom.engine.operators import KINDS, kind_of, number
from cityloom.engine.prototypes import OF_EACH_COPY, OF_ONE_PLACE, Copying
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site
from cityloom.engine.values import Cases, Lanes, Value, Vectors, by_case, copied, take
from cityloom.grammar.kinds import Kind
from cityloom.grammar.program import Function, Module
from cityloom.grammar.signatures import METHODS, PROPERTIES, Accepts, BindError, Builtin, Parameter, bind
from cityloom.rules import Material

_WEIGHT = 8  # in steps
_BLIND_TO_OUTLINES = frozenset({"goal", "mark", "uniform", "randint", "chance", "choice", "extrude"})
#: The properties that are only read off: the type that has each, and its field there.
FIELDS: dict[str, tuple[type, str]] = {
    **{axis: (Vectors, axis) for axis in Vectors._fields},
    "size": (Shapes, "size"),
    "index": (Shapes, "place"),
    "count": (Shapes, "siblings"),
    "exists": (Shapes, "real"),
}


class _Binding(NamedTuple):
    """How one call's arguments reach a built-in's implementation."""

    is_method: bool
    #: All that the implementation takes after the site, with the defaults in place.
    arguments: list[object]
    #: For each that is given: where it goes, where `bind` finds it, and the types that it may have without a check.
    given: list[tuple[int, Any, Parameter, frozenset[type]]]
    #: How many of the first arguments can divide the lanes. Attributes are stored as they are, and do not.
    dividing: int
    #: Where the material is found, if one is given.
    material: int | None


def call_builtin(site: Site, builtin: Builtin, names: Sequence[str], given: tuple[Value, ...]) -> Value:
    """`given` begins with the shape if the built-in is a method, and ends with the arguments that have `names`."""
    site.meter.step(site.frame.size, _WEIGHT)
    if (copying := site.run.copying) and site.batch is copying.prototypes:
        _refuse_in_a_prototype(builtin.name)
        if builtin.name in OF_EACH_COPY and type(given[0]) is Shapes:
            _call_for_copies(site, copying, builtin, names, given)
            return None
    if (binding := site.module.prepared.get((site.call, len(given)))) is None:
        binding = site.module.prepared[site.call, len(given)] = _binding(builtin, names, len(given))
    if Cases in map(type, given) and (divider := _divider(binding, given)):
        return by_case(site.meter, partial(_call_on, site, builtin, names, given), np.arange(site.frame.size), divider)
    return _call(site, builtin.name, binding, given)


def _call_on(
    site: Site, builtin: Builtin, names: Sequence[str], given: tuple[Value, ...], lanes: Lanes, _: Value
) -> Value:
    return call_builtin(replace(site, frame=site.frame.select(lanes)), builtin, names, take(given, lanes))


def _call_for_copies(
    site: Site, copying: Copying, builtin: Builtin, names: Sequence[str], given: tuple[Value, ...]
) -> None:
    for frame, lanes in copying.frames(site.meter, site.frame):
        shape, *others = copied(site.meter, given, lanes)
        assert isinstance(shape, Shapes)
        arguments = copying.in_place(site.bases, shape, frame.rows), *others
        try:
            call_builtin(replace(site, batch=copying.copies, frame=frame), builtin, names, arguments)
        except Fault as fault:
            fault.lane = int(lanes[fault.lane])
            raise


def _refuse_in_a_prototype(name: str) -> None:
    if name in OF_ONE_PLACE:
        hint = "do that in the rule above, which can pass an answer as an attribute, or remove `variants`"
        raise Fault(f"a rule with variants is drawn once for many places, and cannot use {name!r}", hint)


def helper_arguments(
    module: Module, call: ast.Call, helper: Function, names: Sequence[str], given: tuple[Value, ...]
) -> dict[str, Value]:
    if (parameters := module.prepared.get((call, len(given)))) is None:
        places = _places(helper, names, range(len(given)))
        parameters = module.prepared[call, len(given)] = sorted(places, key=places.__getitem__)
    return dict(zip(parameters, given, strict=True))


def read_property(site: Site, owner: Value, name: str) -> Value:
    """`owner.name`, where the owner is not cases."""
    kind = kind_of(owner)
    if name not in PROPERTIES.get(kind, ()):
        raise Fault(f"{kind} has no attribute {name!r}")
    if type(owner) is LoadedModel:
        return model_property(site, owner, name)
    if name in FIELDS:
        field: Value = getattr(owner, FIELDS[name][1])
        return field
    if site.run.copying:
        _refuse_in_a_prototype(name)
    if price := prices.OPERATIONS.get(name):
        site.meter.charge(price, site.frame.size)
    return site.run.operations[name](site, owner)


def _places(callee: Builtin | Function, names: Sequence[str], places: range) -> dict[str, Any]:
    """For each parameter that is given, the place of its argument. The last places are those of the names."""
    count = len(places) - len(names)
    try:
        return bind(callee.name, callee.signature, places[:count], dict(zip(names, places[count:], strict=True)))
    except BindError as error:
        raise Fault(*error.args) from None


def _binding(builtin: Builtin, names: Sequence[str], count: int) -> _Binding:
    is_method = METHODS.get(builtin.name) is builtin
    places = _places(builtin, names, range(is_method, count))
    given = [
        (slot, places[parameter.name], parameter, _unchecked(parameter.accepts))
        for slot, parameter in enumerate(builtin.parameters, is_method)
        if parameter.name in places
    ]
    arguments = [None] * is_method + [parameter.default for parameter in builtin.parameters]
    dividing = count - len(names) if builtin.takes_attributes else count
    return _Binding(is_method, arguments, given, dividing, places.get("material"))


@cache
def _unchecked(accepts: Accepts) -> frozenset[type]:
    """A flag may have to become a number, and a string to be one of some words."""
    kinds = accepts.kinds - {Kind.FLAG, *([Kind.TEXT] if accepts.words else [])}
    return frozenset(holder for holder, kind in KINDS.items() if kind in kinds or not accepts.kinds)


def _divider(binding: _Binding, given: tuple[Value, ...]) -> Cases | None:
    """The first argument by whose cases the lanes must be divided. Leaves take their materials as cases."""
    for place, value in enumerate(given[: binding.dividing]):
        if type(value) is Cases and not (place == binding.material and set(map(type, value.options)) == {Material}):
            return value
    return None


def _call(site: Site, name: str, binding: _Binding, given: tuple[Value, ...]) -> Value:
    arguments = binding.arguments.copy()
    if binding.is_method:
        shape = arguments[0] = given[0]
        if type(shape) is not Shapes:
            raise Fault(f"{kind_of(shape)} has no method {name!r}")
        if name not in _BLIND_TO_OUTLINES and shape.has_outline:
            site.meter.charge(prices.ON_OUTLINES, site.frame.size)
    if price := prices.OPERATIONS.get(name):
        site.meter.charge(price, site.frame.size)
    for slot, place, parameter, unchecked in binding.given:
        if type(place) is int:
            value = given[place]
            arguments[slot] = value if type(value) in unchecked else _accept(name, parameter, value)
        elif type(place) is tuple:
            values = map(given.__getitem__, place)
            arguments[slot] = tuple(
                [one if type(one) in unchecked else _accept(name, parameter, one) for one in values]
            )
        else:
            arguments[slot] = {key: given[one] for key, one in place.items()}
    try:
        return site.run.operations[name](site, *arguments)
    except AssetError as error:
        raise Fault(*error.args) from None


def _accept(builtin: str, parameter: Parameter, value: Value) -> Value:
    accepts = parameter.accepts
    if not accepts.kinds or (type(value) is str and value in accepts.words):
        return value
    kind = Kind.MATERIAL if type(value) is Cases else kind_of(value)
    if kind not in accepts.kinds:
        raise Fault(accepts.refusal(builtin, parameter.name, kind))
    if type(value) is str and accepts.words:
        raise Fault(accepts.refusal(builtin, parameter.name, repr(value)))
    return number(value) if kind is Kind.FLAG and Kind.NUMBER in accepts.kinds else value
