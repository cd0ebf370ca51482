"""Params, materials and sizes."""

import re

from cityloom.engine.faults import Fault, require
from cityloom.engine.operators import kind_of
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Column, Value, by_case, spread
from cityloom.rules import Material, Size


@builtin
def param(site: Site, name: str, default: Value) -> Value:
    given = site.run.params.get(name, default)
    given = float(given) if type(given) is int else given
    if kind_of(given) is not kind_of(default):
        raise Fault(f"the spec's params.{name} must be {kind_of(default)}, like this default, not {given!r}")
    return given


@builtin
def flex(site: Site, weight: Column) -> Size:
    require((weight >= 0) & (weight <= 1e9), "a weight must be from 0 to 1e9, not {:g}", weight)
    return Size(weight)


@builtin
def material(site: Site, name: str, color: str, metallic: Column, roughness: Column, opacity: Column) -> Value:
    shares = {"metallic": metallic, "roughness": roughness, "opacity": opacity}
    for what, share in shares.items():
        require((share >= 0) & (share <= 1), f"{what} must be from 0 to 1, not {{:g}}", share)
    return by_case(site.meter, Material, name, _color(color), *map(spread, shares.values()))


def _color(text: str) -> str:
    """A colour as "#rrggbb" in lower case."""
    if not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", text):
        raise Fault(f"{text!r} is not a colour", 'write it as "#rrggbb"')
    digits = text[1:].lower()
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))
