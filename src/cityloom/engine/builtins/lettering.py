"""Reading fonts, and writing on shapes."""

import unicodedata
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from weakref import ref

import numpy as np

from cityloom.assets.font import LoadedFont
from cityloom.engine import prices, shapes
from cityloom.engine.builtins.outlines import inner_box
from cityloom.engine.builtins.painting import Paint, add_leaves, brush_of, each_by
from cityloom.engine.faults import require
from cityloom.engine.shapes import SOLID, Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import plain
from cityloom.geometry import primitives
from cityloom.geometry.primitives import Primitive


class _SetText(NamedTuple):
    """As `Lettering`. Blank text has no primitive."""

    primitive: Primitive | None
    aspect: float
    missing: str
    work: dict[tuple[str, int], int]


@builtin
def font(site: Site, path: str) -> LoadedFont:
    require(site.batch is None, "a font must be read at the top of the grammar", hint="assign it to a constant")
    loaded = site.run.usage.files[path] = site.run.assets.font(site.module.source.name, path)
    return loaded


@builtin
def text(site: Site, s: Shapes, text: str, material: Paint, font: LoadedFont | None) -> None:
    site.meter.step(0, 16 + 8 * len(text))
    # The cache outlives a job, and must not keep its fonts.
    held = ref(font) if font else None
    is_new = site.meter.charge_for_miss(
        prices.TEXT_SET, len(unicodedata.normalize("NFKD", text)), _lettering, text, held
    )
    primitive, aspect, missing, work = _lettering(text, held)
    if is_new:
        site.meter.charge(prices.POINT_DRAWN, 10 * len(primitive.positions) if primitive else 0)
    # A process fills the default font's ASCII once for all its jobs, as it compiles the library.
    if is_new and (font or not text.isascii()):
        for glyph, amount in work.items():
            site.meter.charge_for_miss(prices.GLYPH_FILLED, amount, _glyphs, held, glyph)
    if missing:
        hint = f"{font.name!r} lacks it" if font else "the default font lacks it"
        hint += ': read one that has it with font("name.ttf"), and pass that to text()'
        site.remark("warning", f"the lettering has no glyph for {missing!r}", s.real, hint)
    if primitive is None:
        return
    s = inner_box(site, s)
    for form, brush, part in each_by(brush_of(site, material), s, shapes.flat_axis(s)):
        sign = shapes.far_face(part, 2) if form == SOLID else shapes.reorient(part, shapes.UPRIGHT_TURNS[form])
        height = plain(np.minimum(sign.size.y, sign.size.x / aspect))
        for axis, size in enumerate((height * aspect, height)):
            sign = sign.along(axis, sign.middle[axis] - size / 2, size)
        add_leaves(site, brush, sign, primitive)


@lru_cache(maxsize=1024)
def _lettering(text: str, held: ref[LoadedFont] | None) -> _SetText:
    from cityloom.assets.lettering import letter  # slow to import, and many jobs have no text

    loaded = held() if held else None
    points, triangles, aspect, missing, work = letter(text, loaded.typeface if loaded else None)
    primitive = replace(primitives.flat_polygon(points, triangles), name=f"text {text}") if len(points) else None
    return _SetText(primitive, aspect, missing, work)


@lru_cache(maxsize=4096)
def _glyphs() -> None:
    """Stands, for the meter, for the caches of this size in which each font keeps its glyphs."""
