"""Draws on a sheet in a building's metres."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from cityloom.assets.font import NOTO_SANS
from cityloom.results.boxes import Box, Point
from cityloom.results.prisms import PrismPiece

#: Pillow's lines are jagged, so a sheet is drawn this many times too large and then reduced.
OVERSAMPLING = 2
PAPER, INK, LINE, FAINT = "#ffffff", "#24272c", "#565c66", "#a3a8b0"
_LONGEST_TEXT = 80


@lru_cache(maxsize=32)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(io.BytesIO(NOTO_SANS.read_bytes()), size * OVERSAMPLING)


@cache
def _letters() -> frozenset[int]:
    return frozenset(TTFont(io.BytesIO(NOTO_SANS.read_bytes()), lazy=True).getBestCmap())


def legible(text: str) -> str:
    """With a space for each letter that the font lacks."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(letter if letter.isprintable() and ord(letter) in _letters() else " " for letter in text)


@lru_cache(maxsize=1024)
def _lettering(text: str, size: int) -> Image.Image:
    """One line of text as a mask. Plans repeat their few words many times."""
    line, pixels = legible(text[:_LONGEST_TEXT]), size * OVERSAMPLING
    mask = Image.new("L", (math.ceil(_font(size).getlength(line)) + 2, round(1.25 * pixels)))
    ImageDraw.Draw(mask).text((1, round(0.98 * pixels)), line, fill=255, font=_font(size), anchor="ls")
    return mask


def readable(way: Point) -> Point:
    """The direction or its opposite, whichever reads to the right or upward."""
    return way if way[0] - 0.01 * way[1] > 0 else (-way[0], -way[1])


@dataclass
class Pen:
    """`scale` is pixels a metre, and `origin` the pixel of (0, 0). Weights and type sizes are in pixels."""

    sheet: Image.Image
    scale: float = 1
    origin: Point = (0, 0)

    def __post_init__(self) -> None:
        self._draw = ImageDraw.Draw(self.sheet)

    def line(self, points: Sequence[Point], color: str = LINE, weight: float = 1) -> None:
        self._draw.line([self._pixel(point) for point in points], color, round(weight * OVERSAMPLING))

    def dashes(self, points: Sequence[Point]) -> None:
        for (x, z), (far_x, far_z) in pairwise(points):
            # An odd number of stretches begins and ends with a dash.
            count = 2 * min(500, round(math.hypot(far_x - x, far_z - z) * self.scale / 9)) + 1
            marks = [(x + (far_x - x) * step / count, z + (far_z - z) * step / count) for step in range(count + 1)]
            for start in range(0, count, 2):
                self.line(marks[start : start + 2], FAINT)

    def polygon(self, points: Sequence[Point], fill: str | None = PAPER, edge: str | None = LINE) -> None:
        if fill:
            self._draw.polygon([self._pixel(point) for point in points], fill)
        if edge:
            self.line([*points, points[0]], edge)

    def area(self, pieces: Sequence[PrismPiece], fill: str, hatching: str | None = None) -> None:
        """Fill polygons, and leave what is in their holes as it was."""
        for piece in pieces:
            if not piece.holes and not hatching:
                self.polygon(piece.outline, fill, None)
                continue
            rings = [[self._pixel(point) for point in ring] for ring in (piece.outline, *piece.holes)]
            (left, right), (top, bottom) = ((min(some), max(some) + 1) for some in zip(*rings[0], strict=True))
            width, height = right - left, bottom - top
            mask, paint = Image.new("1", (width, height)), Image.new("RGB", (width, height), fill)
            for place, ring in enumerate(rings):
                ImageDraw.Draw(mask).polygon([(x - left, y - top) for x, y in ring], int(place == 0))
            for x in range(-height, width, 8 * OVERSAMPLING) if hatching else ():
                ImageDraw.Draw(paint).line([(x, height), (x + height, 0)], hatching, OVERSAMPLING)
            self.sheet.paste(paint, (left, top), mask)

    def box(self, box: Box, fill: str | None = PAPER, edge: str | None = LINE) -> None:
        self.polygon(box.corners(), fill, edge)

    def rounded(self, box: Box, radius: float = math.inf, fill: str | None = PAPER) -> None:
        """A box with round corners: by default, the ellipse in it."""
        across, forward = min(radius, box.width / 2), min(radius, box.depth / 2)
        points = []
        for quarter, (x, z) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
            for step in range(6):
                angle = (quarter + step / 5) * math.pi / 2
                right = x * (box.width / 2 - across) + across * math.cos(angle)
                points.append(box.at(right, z * (box.depth / 2 - forward) + forward * math.sin(angle)))
        self.polygon(points, fill)

    def measure(self, text: str, size: int) -> Point:
        """A line's width and height in metres."""
        width, height = _lettering(text, size).size
        return width / OVERSAMPLING / self.scale, height / OVERSAMPLING / self.scale

    def text(
        self, at: Point, text: str, size: int, color: str = INK, *, align: float = 0.5, way: Point = (1, 0)
    ) -> None:
        """A line with a share `align` of it to the left of a point, which reads in the direction `way`."""
        mask = _lettering(text, size)
        if degrees := round(math.degrees(math.atan2(-way[1], way[0])), 1):
            mask = mask.rotate(degrees, Image.Resampling.BICUBIC, expand=True)
        x, y = self._pixel(at)
        self._draw.bitmap((round(x - align * mask.width), round(y - mask.height / 2)), mask, color)

    def _pixel(self, point: Point) -> tuple[int, int]:
        # Rounding twice puts the two ends of an edge that is level, but for an error in the last digits, on one row.
        x, y = (round(round((self.origin[k] + point[k] * self.scale) * OVERSAMPLING, 3)) for k in (0, 1))
        return x, y
