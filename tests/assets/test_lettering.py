import string
import unicodedata

import numpy as np
import pytest

from cityloom.assets import font
from cityloom.assets.lettering import letter
from cityloom.assets.strokes import draw


def turns(quads):
    """Shape (quads, 4): twice the area of the triangle at each corner, starting with corner 1."""
    edges = np.roll(quads, -1, axis=1) - quads
    following = np.roll(edges, -1, axis=1)
    return edges[..., 0] * following[..., 1] - edges[..., 1] * following[..., 0]


@pytest.mark.parametrize("strokes", [*font.GLYPHS.values(), font.BOX], ids=[*map(ascii, font.GLYPHS), "box"])
def test_a_glyph_is_convex_anticlockwise_quads_that_do_not_overlap(strokes):
    quads = draw(strokes, font.PEN)
    assert (turns(quads) > -1e-9).all()
    assert (turns(quads)[:, ::2] > 1e-7).all()
    points = np.mgrid[-1:19:0.1731, -4:17:0.1917].reshape(2, -1).T
    edges, offsets = np.roll(quads, -1, axis=1) - quads, points[:, None, None] - quads
    inside = (edges[..., 0] * offsets[..., 1] - edges[..., 1] * offsets[..., 0] > 1e-9).all(axis=2)
    assert inside.sum(axis=1).max() == 1


def test_accents_are_anticlockwise():
    assert all((turns(draw(strokes, font.ACCENT_PEN)) > -1e-9).all() for strokes in font.ACCENTS.values())


@pytest.mark.parametrize("text", ["I", "Hotel", "Café, ça va?", "Open\n24 hours"])
def test_text_fills_the_unit_square(text):
    points = letter(text).quads.reshape(-1, 2)
    assert points.min(axis=0) == pytest.approx([0, 0])
    assert points.max(axis=0) == pytest.approx([1, 1])


def test_the_aspect_is_the_true_shape():
    assert letter("I").aspect == pytest.approx(2 / 14)


def test_a_hyphen_keeps_the_height_of_its_line():
    assert np.ptp(letter("-").quads[..., 1]) == pytest.approx(2 / 14)


def test_lines_are_centred_and_run_downward():
    first = letter("I\nHOTEL").quads[0]
    assert first[:, 0].mean() == pytest.approx(0.5)
    assert first[:, 1].min() > 0.5


@pytest.mark.parametrize("text", ["", "  ", "\n\t\n", "\u200b", "\N{COMBINING ACUTE ACCENT}"])
def test_blank_text_has_no_quads(text):
    assert letter(text).quads.shape == (0, 4, 2)


@pytest.mark.parametrize("text", ["CAFÉ\nBAR", unicodedata.normalize("NFD", "café\r\nbar"), "\ufeffCafé \n bar\n"])
def test_case_encoding_and_line_ends_make_no_difference(text):
    assert np.array_equal(letter(text).quads, letter("café\nbar").quads)


def test_an_accent_is_drawn_above_its_letter():
    *plain, accent = letter("é").quads
    assert len(plain) == len(letter("e").quads)
    assert accent[:, 1].min() > np.array(plain)[..., 1].max()


def test_latin_text_has_every_glyph():
    assert letter(string.ascii_letters + string.digits + "ßæØœłđþðıåçñőșžệ“”\u2019…½€&@#%").missing == ""


def test_a_character_with_no_glyph_is_a_box_and_is_named_once():
    assert letter("東 A 京東").missing == "東京"
    assert len(letter("東").quads) == 4


def test_the_alphabet_takes_few_quads():
    assert len(letter(string.ascii_uppercase).quads) < 26 * 8
