"""Users' font files."""

import io
import math

import pytest
import shapely
from fontTools.ttLib import TTFont

from cityloom.assets import font_file as reader
from cityloom.assets.files import AssetError, Files
from cityloom.assets.lettering import letter
from tests.assets.fonts import GLYPHS, box, font_file


@pytest.fixture
def opened(tmp_path):
    def open_font(data):
        (tmp_path / "a.ttf").write_bytes(data)
        return reader.read_font("a.ttf", Files(tmp_path)).typeface

    return open_font


def without(tag):
    font, stream = TTFont(io.BytesIO(font_file()), recalcBBoxes=False), io.BytesIO()
    del font[tag]
    font.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("kind", ["ttf", "otf", "ttc", "woff", "woff2"])
def test_every_format_fills_holes_overlaps_and_crossings_rightly(opened, kind):
    typeface = opened(font_file(kind=kind))
    for character, area in {"H": 1, "O": 0.64, "X": 0.36, "Z": 0.5}.items():
        found = letter(character, typeface)
        assert shapely.area(shapely.polygons(found.points[found.triangles])).sum() == pytest.approx(area)
    assert letter("I", typeface).aspect == pytest.approx(0.2)


def test_a_variable_font_is_semibold(opened):
    assert letter("I", opened(font_file(kind="variable"))).aspect == pytest.approx(0.6)


def test_pairs_are_kerned(opened):
    typeface = opened(font_file(features="feature kern { pos u0049 u0048 -400; } kern;"))
    assert [letter(text, typeface).aspect for text in ("IH", "IO", "I O")] == pytest.approx([1.4, 2.2, 3.4])


def test_a_letter_is_composed_of_the_parts_that_the_font_has(opened):
    found = letter("Í", opened(font_file(GLYPHS | {"\u0301": [box(0, 600, 100, 700)]})))
    assert (found.missing, len(found.triangles)) == ("", 4)


def test_a_letter_that_is_lacking_or_has_no_outline_is_missing_but_a_space_is_not(opened):
    assert letter("H B\u2003Q", opened(font_file({"H": GLYPHS["H"], "B": []}))).missing == "BQ"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is not a font"),
        (b"<html>", "is not a font"),
        (font_file()[:20], "is damaged"),
        (font_file()[:-40], "is cut short"),
        (font_file(kind="woff")[:-40], "is damaged"),
        (font_file(kind="woff2")[:-40] + bytes(40), "is damaged"),
        (without("cmap"), "has no 'cmap' table"),
        (without("glyf"), "has no outlines"),
        (font_file({"B": []}), "no outline for any character"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_font_is_refused_by_name(opened, data, message):
    with pytest.raises(AssetError, match=rf"'a\.ttf'.* {message}"):
        opened(data)


def test_a_font_is_limited_in_size_packed_and_unpacked(opened, monkeypatch):
    many = {chr(0x100 + number): GLYPHS["O"] for number in range(100)}
    monkeypatch.setattr(reader, "WOFF2_OUTLINE_BYTES", 1000)
    with pytest.raises(AssetError, match="limit of 1,000 bytes of outlines"):
        opened(font_file(many, "woff2"))
    monkeypatch.setattr(reader, "FONT_BYTES", 2000)
    with pytest.raises(AssetError, match="is larger than the limit of 2,000"):
        opened(font_file(many))
    with pytest.raises(AssetError, match="unpacks to more than the limit of 2,000"):
        opened(font_file(many, "woff"))


def test_glyphs_and_texts_are_limited_in_corners(opened):
    star = [(round(500 * math.cos(3 * turn)), round(500 * math.sin(3 * turn))) for turn in range(300)]
    saw = [(4 * step, 400 + step % 2 * 100) for step in range(2001)]
    typeface = opened(font_file({"A": [star], "B": [saw], "C": [[*saw[:500], (0, 0)]]}))
    for text, message in [("A", "10,000 pairs of edges"), ("B", "2,000 corners"), ("C" * 900, "100,000 corners")]:
        with pytest.raises(AssetError, match=message):
            letter(text, typeface)
