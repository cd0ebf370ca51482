"""Tiny fonts, of shapes whose areas are known."""

import io

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation


def box(left, bottom, right, top):
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


#: On an em of 1024. Each advances by 600.
GLYPHS = {
    "H": [box(0, 0, 500, 500)],
    "I": [box(0, 0, 100, 500)],
    "O": [box(0, 0, 500, 500), box(100, 100, 400, 400)[::-1]],
    "X": [box(0, 200, 500, 300), box(200, 0, 300, 500)],
    "Z": [[(0, 0), (500, 500), (0, 500), (500, 0)]],
    "B": [],
    " ": [],
}


def font_file(glyphs=GLYPHS, kind="ttf", features=""):
    """`kind` is ttf, otf, ttc, woff, woff2 or variable. The last has an "I" that widens from 100 to 500 with weight."""
    names = {".notdef": [box(0, 0, 300, 500)]} | {f"u{ord(key):04X}": contours for key, contours in glyphs.items()}
    builder = FontBuilder(1024, isTTF=kind != "otf")
    builder.setupGlyphOrder(list(names))
    builder.setupCharacterMap({ord(key): f"u{ord(key):04X}" for key in glyphs})
    if kind == "otf":
        builder.setupCFF(
            "Tiny",
            {},
            {name: _drawn(T2CharStringPen(600, None), one).getCharString() for name, one in names.items()},
            {},
        )
    else:
        builder.setupGlyf({name: _drawn(TTGlyphPen(None), one).glyph() for name, one in names.items()})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (600, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Tiny", "styleName": "Regular"})
    builder.setupPost()
    if kind == "variable":
        builder.setupFvar([("wght", 200, 200, 1000, "Weight")], [])
        builder.setupGvar(
            {"u0049": [TupleVariation({"wght": (0, 1, 1)}, [(0, 0)] * 2 + [(400, 0)] * 2 + [(0, 0)] * 4)]}
        )
    if features:
        builder.addOpenTypeFeatures(features)
    saved, stream = builder.font, io.BytesIO()
    saved.flavor = kind if kind.startswith("woff") else None
    if kind == "ttc":
        saved = TTCollection()
        saved.fonts = [builder.font, TTFont(io.BytesIO(font_file({"I": GLYPHS["H"]})))]
    saved.save(stream)
    return stream.getvalue()


def _drawn(pen, contours):
    for first, *rest in contours:
        pen.moveTo(first)
        for point in rest:
            pen.lineTo(point)
        pen.closePath()
    return pen
