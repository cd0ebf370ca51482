"""Each operation on numbers and on shapes, with one lane and with many, on boxes and on every kind of outline."""

from collections.abc import Callable, Iterator
from functools import partial

import shapely

from benchmarks.worst import files
from benchmarks.worst.case import MANY, Case, again_and_again, endlessly

_SIZES = ", ".join(["n"] * 60)
_ON_NUMBERS = {
    **{name: f"{name}(n)" for name in ("sin", "cos", "tan", "asin", "acos", "sqrt", "exp", "log", "floor", "ceil")},
    **{name: f"{name}(n)" for name in ("flex", "rel", "abs", "bool", "float", "int", "str")},
    **{name: f"{name}(n, k)" for name in ("atan2", "hypot")},
    **{name: f"{name}(n, k, n)" for name in ("clamp", "lerp")},
    **{name: f"{name}(row)" for name in ("min", "max", "sum", "any", "all", "len", "reversed", "enumerate")},
    **{name: f"{name}(range(k + 900))" for name in ("list", "tuple")},
    "range": "range(k, 9 + k, k + 1)",
    "zip": "zip(row, row, row)",
    "round": "round(n, k)",
    "hinge": 'hinge("left", -n, n, "back", n, n, n)',
    "slide": 'slide("left", -n, n)',
    "lane": "lane()",
    "param": 'param("size", 1.0, 0, 2)',
    "material": 'material("m", "#abc", n, n, n, "#123", "brick", "wood", n)',
    "uniform": "s.uniform(n, k)",
    "randint": "s.randint(k, k)",
    "chance": "s.chance(n)",
    "choice": "s.choice([s, lot, s, lot], [n, n, n, n])",
    "noise": "s.noise(n)",
    **{name: f"s.{name}" for name in ("size", "index", "count", "center", "pitch", "exists")},
    **{name: f"s.{name}" for name in ("has_interior", "wants_interior")},
    **{name: f"s.face('left').{name}" for name in ("corner_left", "corner_right", "faces", "roof_part")},
}
#: These see only the box.
_ON_BOXES = {
    "resize": "x = s.resize(n, n, n)",
    "extrude": "x = s.extrude(n)",
    "move": "x = s.move(n, n, n)",
    "rotate": 'x = s.rotate("x", n)',
    "turn": "x = s.turn(k)",
    "align": "x = s.align(s, n, n, n)",
    "upright": "x = s.upright()",
    "box": "x = s.box()",
    "goal": 's.goal("End", a=n, b=n, c=n)',
    "mark": 's.mark("Light", intensity=n)',
    "body": 's.body("b", n + 1, n > 0.3)',
    "report": 's.report("r", n)',
    "note": 's.note("m")',
    "warn": 's.warn("m")',
}
#: These work on the outline too.
_ON_OUTLINES = {
    **{name: f"x = s.{name}" for name in ("has_outline", "area")},
    **{name: f"x = s.{name}()" for name in ("top", "inner_box", "outside")},
    "face": 'x = s.face("left")',
    "wings": "x = s.wings()[0]",
    "ellipse": "x = s.ellipse(125 + k)",
    "arch": "x = s.arch(n, k, 128)",
    "draw": 's.draw("cylinder", PAINT, 3 + k)',
    "text": 's.text("I", PAINT)',
    "sweep": "s.sweep([(0, -n), (n, -n), (n / 2, 0), (n, n), (0, n)], PAINT, (0, 1, 0, k))",
    "inset": "x = s.inset(n)\nx = s.inset(-n)",
    "setback": "x = s.setback(n, n, n, n, n, n)",
    "strip": 'x = s.strip("left", rel(n))',
    "sides": "x = s.sides()[0]",
    "split": f'x = s.split("x", {_SIZES})',
    "repeat": 'x = s.repeat("x", 20 + n, n)[0]',
    "pattern": f'x = s.pattern("x", {_SIZES})[0]',
    "scatter": "x = s.scatter(9, n)[0]",
    "roof": 'x = s.roof("hip", 30 + n, n)[0]\nx = s.roof("gambrel", 30 + n, n, thickness=n)[0]',
    "fill": 's.fill(PAINT)\ns.fill(PAINT, "fit", n)',
    "picked": 'x = s.repeat("x", 9)[0].picked()',
}
_ON_PLANS = {name: f"x = s.{name}(n, n)" for name in ("l_shape", "u_shape", "courtyard")}
_ITEMS = {"sides": "s.sides()", "wings": "s.wings()", "roof": 's.roof("hip", 30 + n, n)', "scatter": "s.scatter(9, n)"}
_END = '@rule("End")\ndef end(s: Shape, a: float, b: float, c: float) -> None:\n    pass\n'
_PENTAGON = "s.outline([(0, 0), (1, 0), (1, n), (0.5, 1), (0, n)])"
_TAPERED = 's.roof("gable", 30 + n, ridge="x")[1].extrude(9)'
_FORMS = {
    "box": "",
    "mass": f"s = [s.courtyard(9 + n), s.l_shape(9 + n), {_TAPERED}, s.u_shape(9 + n).top()][k]",
    "small outline": f"s = [{_PENTAGON}, {_PENTAGON}.top(), s.l_shape(9), {_PENTAGON}][k]",
}
OUTLINES: dict[str, Callable[[int], shapely.Geometry]] = {
    "star": files.star,
    "circle": partial(files.star, depth=0),
    "comb": files.comb,
    "spiral": files.spiral,
    "fence": files.fence,
    "coil": files.coil,
    "sieve": files.sieve,
    "islands": files.islands,
}


def cases() -> Iterator[Case]:
    for name, call in _ON_NUMBERS.items():
        for lanes in (1, MANY):
            yield again_and_again(f"{name}: {lanes} lanes", f"x = {call}", lanes, "row = [n] * 100")
    for name, work in (_ON_BOXES | _ON_OUTLINES | _ON_PLANS).items():
        yield from _on_each_form(name, work, ["box", "small outline"] if name in _ON_PLANS else list(_FORMS))
    for name, parts in _ITEMS.items():
        for lanes in (4, MANY):
            before = f"{_FORMS['mass']}\nparts = {parts}"
            yield again_and_again(f"{name}: items, {lanes} lanes", "x = parts[0]", lanes, before)
    for lanes in (1, 1024):
        yield again_and_again(f"outline: pentagon, {lanes} lanes", f"x = {_PENTAGON}", lanes)
        yield again_and_again(f"outline: star, {lanes} lanes", "x = s.outline(STAR)", lanes, top=_star(900, 0.9))
    yield again_and_again("inset: drawn star", "x = s.inset(n)", before="s = s.outline(STAR)", top=_star(900, 0.9))
    for corners in (60, 300):
        for distance in (-9, -2, -0.5, -0.1, 0.1):
            work, name = f"x = s.inset({distance})", f"inset: star of {corners} by {distance}"
            yield again_and_again(name, work, before="s = s.outline(STAR)", top=_star(corners, 0.6))
    yield from _on_large_outlines()


def _star(corners: int, depth: float) -> str:
    return f"STAR = {(shapely.get_coordinates(files.star(corners, 0.5, depth))[:-1] + 0.5).tolist()}"


def _on_each_form(name: str, work: str, forms: list[str]) -> Iterator[Case]:
    for form in forms:
        few, many = (1, MANY) if form == "box" else (4, MANY if form == "mass" else 512)
        for lanes in (few, many) if form != "small outline" or name not in _ON_BOXES else ():
            yield again_and_again(f"{name}: {form}, {lanes} lanes", work, lanes, _FORMS[form], top=_END)


def _on_large_outlines() -> Iterator[Case]:
    works = {name: _ON_OUTLINES[name] for name in ("inset", "strip", "sides", "scatter", "roof", "sweep", "inner_box")}
    works |= {"courtyard": "x = s.courtyard(n)", "fill": "s.strip('left', rel(0.9 + turn / 1e5)).fill(PAINT)"}
    for form, make in OUTLINES.items():
        for corners in (400, 4000):
            given = {"site.geojson": partial(files.site, make, corners)}
            settings = {"footprints": {"path": "site.geojson", "goal": "Start"}}
            for name, work in works.items():
                body = f"n, k = 0.7, 1\n{endlessly(work, 1)}"
                yield Case(f"{name}: {form} of {corners}", body, "", settings, given, is_endless=True)
