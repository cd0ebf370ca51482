"""Writing on shapes."""

import unicodedata
from functools import lru_cache

import numpy as np

from cityloom.assets.lettering import letter
from cityloom.engine import prices, shapes
from cityloom.engine.builtins.leaves import SOLID, Paint, add_leaves, brush_of, each_by, form_of
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import plain
from cityloom.geometry import primitives
from cityloom.geometry.primitives import Primitive


@builtin
def text(site: Site, s: Shapes, text: str, material: Paint) -> None:
    site.meter.step(0, 16 + 8 * len(text))
    site.meter.charge_for_miss(prices.GLYPH, len(unicodedata.normalize("NFKD", text)), _lettering, text)
    primitive, aspect, missing = _lettering(text)
    if missing:
        site.remark("warning", f"the lettering has no glyph for {missing!r}", s.real)
    if primitive is None:
        return
    for form, brush, part in each_by(brush_of(site, material), s, form_of(s)):
        sign = shapes.far_face(part, 2) if form == SOLID else shapes.reorient(part, shapes.UPRIGHT_TURNS[form])
        height = plain(np.minimum(sign.size.y, sign.size.x / aspect))
        for axis, size in enumerate((height * aspect, height)):
            sign = sign.along(axis, sign.middle[axis] - size / 2, size)
        add_leaves(site, brush, sign, primitive)


@lru_cache(maxsize=1024)
def _lettering(text: str) -> tuple[Primitive | None, float, str]:
    quads, aspect, missing = letter(text)
    return primitives.flat_quads(f"text {text}", quads) if len(quads) else None, aspect, missing
