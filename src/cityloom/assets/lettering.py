"""Text for signs, set as flat triangles."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cityloom.assets.files import AssetError
from cityloom.assets.font import NOTO_SANS, RUBIK
from cityloom.assets.runs import TextRun, runs_of
from cityloom.assets.typeface import Typeface, installed
from cityloom.geometry.primitives import Floats, Triangles

#: The vertices of a text, and the work on its different glyphs.
TEXT_CORNERS = 100_000
#: In heights of a capital: the least distance between baselines, and the least gap between two lines' ink.
_LINE_PITCH, _LINE_GAP = 1.4, 0.12
#: Hebrew and Arabic.
_IN_RUBIK = re.compile("[\u0590-\u06ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Lettering(NamedTuple):
    #: Shape (vertices, 2), with x to the right and y up. The block of text is the unit square.
    points: Floats
    #: Anticlockwise.
    triangles: Triangles
    #: The block's true width over its height.
    aspect: float
    #: The characters that have no glyph, each once.
    missing: str
    #: The work that each of its glyphs took, by its font's name and its number there.
    work: dict[tuple[str, int], int]


def letter(text: str, typeface: Typeface | None = None) -> Lettering:
    """Set text with its lines centred, in the default font unless another is given.

    A line reaches from its baseline to the top of a capital, and further only where its ink does.
    """
    text = unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text))
    setter = _Setter(typeface)
    lines = [setter.line(re.sub("[\t\x1f]", " ", line.strip())) for line in text.strip().splitlines()]
    missing = "".join(sorted(setter.missing, key=text.find))
    if not setter.vertices:
        return Lettering(np.empty((0, 2)), np.empty((0, 3), np.intp), 1.0, missing, setter.work)
    cap = (typeface or installed(NOTO_SANS)).cap_height
    spans = [(line[:, 1].min(initial=0), line[:, 1].max(initial=cap)) for line in lines]
    pitch = max([_LINE_PITCH * cap, *(top - bottom + _LINE_GAP * cap for (bottom, _), (_, top) in pairwise(spans))])
    block = np.concatenate([line - (0, row * pitch) for row, line in enumerate(lines)])
    corner = np.array([block[:, 0].min(), spans[-1][0] - (len(lines) - 1) * pitch])
    size = np.array([block[:, 0].max(), spans[0][1]]) - corner
    points = ((block - corner) / size).clip(0, 1)
    return Lettering(points, np.concatenate(setter.triangles), float(size[0] / size[1]), missing, setter.work)


class _Setter:
    """Sets one text line by line, and gathers its triangles."""

    def __init__(self, typeface: Typeface | None) -> None:
        self._typeface = typeface
        self.triangles: list[Triangles] = []
        self.missing: dict[str, None] = {}
        self.work: dict[tuple[str, int], int] = {}
        self.vertices = self._spent = 0

    def line(self, line: str) -> Floats:
        """Its points, with its ink centred on x = 0 and its baseline at y = 0."""
        placed, x = [np.empty((0, 2))], 0
        for run in runs_of(line):
            glyphs, advance = self._run(run)
            placed += [points + np.array([x, 0]) for points in glyphs]
            x += advance
        points = np.concatenate(placed)
        return points - ((points[:, 0].min() + points[:, 0].max()) / 2, 0) if len(points) else points

    def _run(self, run: TextRun) -> tuple[list[Floats], int]:
        typeface = self._typeface or installed(RUBIK if _IN_RUBIK.search(run.text) else NOTO_SANS)
        glyphs, advance = typeface.shape(run)
        placed, inked = [], set()
        for number, x, y, character in glyphs:
            if number == 0 and character.isspace():
                continue
            glyph = typeface.glyph(number)
            self._spent += 1 + len(glyph.points) + (0 if (typeface.name, number) in self.work else glyph.work)
            if self._spent > TEXT_CORNERS:
                raise AssetError(f"a text may have at most {TEXT_CORNERS:,} corners", "shorten it, or change its font")
            self.work[typeface.name, number] = glyph.work
            placed.append(glyph.points + np.array([x, y]))
            self.triangles.append(glyph.triangles + self.vertices)
            self.vertices += len(glyph.points)
            if len(glyph.points):
                inked.add(character)
        # A letter whose glyph is damaged, or is only a picture, would otherwise vanish unremarked.
        for number, _, _, character in glyphs:
            is_blank = character not in inked and unicodedata.category(character)[0] in "LNPS"
            if is_blank or (number == 0 and not character.isspace()):
                self.missing[character] = None
        return placed, advance
