"""Text in the default font."""

import io
import string
import unicodedata

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageFont

from cityloom.assets.font import NOTO_SANS, RUBIK
from cityloom.assets.lettering import letter
from cityloom.assets.runs import runs_of
from cityloom.assets.typeface import installed


def triangles(text):
    found = letter(text)
    return found.points[found.triangles]


def ink(text):
    return shapely.union_all(shapely.polygons(triangles(text)))


def glyphs(text, path):
    (run,) = runs_of(text)
    return [glyph.number for glyph in installed(path).shape(run)[0]]


@pytest.mark.parametrize("character", "ABOQRSaeg8&@ßЖφक")
def test_a_glyph_covers_once_what_freetype_draws(character):
    face = ImageFont.truetype(io.BytesIO(NOTO_SANS.read_bytes()), 400, layout_engine=ImageFont.Layout.BASIC)
    face.set_variation_by_name("SemiBold")
    picture = Image.new("L", (700, 700))
    ImageDraw.Draw(picture).text((100, 50), character, 255, face)
    expected = np.asarray(picture.crop(picture.getbbox()))[::-1] > 127
    drawn = ink(character)
    assert shapely.area(shapely.polygons(triangles(character))).sum() == pytest.approx(drawn.area)
    assert shapely.is_ccw(shapely.linearrings(triangles(character))).all()
    (left, bottom, right, top), (height, width) = drawn.bounds, expected.shape
    x, y = np.meshgrid(np.linspace(left, right, width), np.linspace(bottom, top, height))
    assert (shapely.intersects_xy(drawn, x, y) == expected).mean() > 0.95


@pytest.mark.parametrize("text", ["I", "Hotel", "Café, ça va?", "Open\n24 hours"])
def test_text_fills_the_unit_square(text):
    assert ink(text).bounds == pytest.approx((0, 0, 1, 1))


def test_a_hyphen_keeps_the_height_of_its_line():
    assert 0.1 < np.ptp(letter("-").points[:, 1]) < 0.2


def test_lines_are_centred_and_run_downward_evenly():
    first, *_, last = bars = sorted(ink("l\nll\nl").geoms, key=lambda part: -part.centroid.y)
    assert (first.centroid.x, last.centroid.x, bars[1].centroid.y) == pytest.approx((0.5, 0.5, 0.5))
    assert ink("-\nHOTEL").intersection(shapely.box(0, 0.5, 0.4, 1)).is_empty


@pytest.mark.parametrize("text", ["", "  ", "\n\t\n", "\u200b", "\u200f\u00ad"])
def test_blank_text_has_no_triangles(text):
    assert (triangles(text).shape, letter(text).missing) == ((0, 3, 2), "")


@pytest.mark.parametrize("text", [unicodedata.normalize("NFD", "Café\r\nbar"), "\ufeffCafé \n bar\n"])
def test_encoding_and_line_ends_make_no_difference(text):
    assert np.array_equal(triangles(text), triangles("Café\nbar"))


def test_an_accent_with_no_composed_form_stands_over_its_letter():
    body, accent = sorted(ink("x\u0301").geoms, key=lambda part: part.centroid.y)
    assert accent.bounds[1] > body.bounds[3]
    assert abs(accent.centroid.x - body.centroid.x) < 0.2


def test_the_default_font_has_the_scripts_that_the_docs_name():
    latin = string.printable + "ßẞæØœłđþðıåçñőșžệɓ“”\u2019…½€Ⅷ"
    others = "Φαρμακείο ἀρχή Аптека Їжак हिन्दी क्षत्रिय שָׁלוֹם مخبز، ٢٤ لا پژوهشگاه"
    assert letter(f"{latin} {others}").missing == ""


def test_a_character_with_no_glyph_is_a_box_and_is_named_once():
    assert letter("東 A 京東").missing == "東京"
    assert len(ink("東").interiors) == 1


def test_arabic_joins():
    alone, word = glyphs("ع", RUBIK), glyphs("ععع", RUBIK)
    assert len({*alone, *word}) == 4


def test_a_devanagari_vowel_goes_before_its_consonant_and_a_conjunct_is_one_glyph():
    assert glyphs("कि", NOTO_SANS)[1:] == glyphs("क", NOTO_SANS)
    assert len(glyphs("क्ष", NOTO_SANS)) == 1


def test_hebrew_runs_from_the_right():
    assert glyphs("אב", RUBIK) == glyphs("ב", RUBIK) + glyphs("א", RUBIK)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ab אב 12 גד cd", ["ab ", " גד", "12", "אב ", " cd"]),
        ("אב ab (cd)", ["ab (cd)", "אב "]),
        ("אב levels: [7] x", ["levels: [7] x", "אב "]),
        ("(ab) कि", ["(ab) ", "कि"]),
    ],
)
def test_runs_stand_in_unicodes_order(line, expected):
    assert [run.text for run in runs_of(line)] == expected


def test_the_alphabet_takes_few_triangles():
    assert len(triangles(string.ascii_uppercase)) < 26 * 20
