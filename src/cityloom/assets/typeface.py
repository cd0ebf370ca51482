"""One font's glyphs. HarfBuzz chooses and places them, and reads only the outlines that are asked for."""

import unicodedata
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import uharfbuzz

from cityloom.assets.contours import EM, ContourPen
from cityloom.assets.files import AssetError
from cityloom.assets.glyphs import Glyph, TooIntricateError, filled
from cityloom.assets.runs import TextRun

#: Semibold, which a variable font is set to. Its own default may be a hairline.
_WEIGHT = 600
#: For a font with no "H", as a share of the em.
_USUAL_CAP_HEIGHT = 0.7
_CHARACTERS_TRIED = 500


class Placed(NamedTuple):
    """A glyph in a run: its number in the font, where it stands, and the character that it is drawn for."""

    number: int
    x: int
    y: int
    character: str


class Typeface:
    """Lengths are whole numbers, of which `EM` make the font's size."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._font = uharfbuzz.Font(uharfbuzz.Face(data))
        self._font.scale = EM, EM
        self._font.set_variations({"wght": _WEIGHT})
        capital = self._font.get_nominal_glyph(ord("H"))
        extents = self._font.get_glyph_extents(capital) if capital else None
        self.cap_height: float = extents.y_bearing if extents and extents.y_bearing > 0 else _USUAL_CAP_HEIGHT * EM
        # The cache is its own, so that it goes when the font does.
        self.glyph = lru_cache(maxsize=4096)(self._glyph)

    def can_draw(self) -> bool:
        """Whether any of its first characters has an outline."""
        numbers = map(self._font.get_nominal_glyph, islice(self._font.face.unicodes, _CHARACTERS_TRIED))
        return any(extents and extents.width for extents in map(self._font.get_glyph_extents, filter(None, numbers)))

    def shape(self, run: TextRun) -> tuple[list[Placed], int]:
        """Its glyphs from left to right, and how far they advance. Number 0 stands for a character that it lacks."""
        text = "".join(map(self._spelling, run.text))
        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        # With no language, HarfBuzz would take that of this machine's locale.
        buffer.script, buffer.direction, buffer.language = run.script, "rtl" if run.level % 2 else "ltr", "und"
        buffer.cluster_level = uharfbuzz.BufferClusterLevel.CHARACTERS
        buffer.flags = uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        try:
            uharfbuzz.shape(self._font, buffer)
        except (MemoryError, RuntimeError):  # how it reports that a font's rules ran past its limits
            raise AssetError(f"{self.name!r} is damaged: its rules for choosing glyphs do not end") from None
        placed, x = [], 0
        for found, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            placed.append(Placed(found.codepoint, x + place.x_offset, place.y_offset, text[found.cluster]))
            x += place.x_advance
        return placed, x

    def _spelling(self, character: str) -> str:
        """One that the font lacks may be a form of others that it has, as "Ⅷ" is of "VIII"."""
        has = self._font.get_nominal_glyph
        if has(ord(character)):
            return character
        plain = unicodedata.normalize("NFKC", character)
        return plain if all(has(ord(part)) for part in plain) else character

    def _glyph(self, number: int) -> Glyph:
        pen = ContourPen()
        self._font.draw_glyph_with_pen(number, pen)
        try:
            return filled(pen)
        except TooIntricateError as error:
            raise AssetError(f"{self.name!r} has a glyph with {error}", "use a plainer font") from None


@cache
def installed(path: Path) -> Typeface:
    """A part of the default font."""
    return Typeface(path.name, path.read_bytes())
