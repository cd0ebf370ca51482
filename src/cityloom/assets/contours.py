"""A glyph's curves as straight lines, with few corners.

A chord strays from its curve by the square of its length. So each smooth stretch, however many curves the font spends
on it, gets the fewest chords that stray alike and within the tolerance. Stretches end at corners and at a glyph's
extremes, which keeps its height and width. Only arithmetic and square roots are used, which every machine rounds alike.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise

Point = tuple[float, float]
#: The control points of a line or of a Bézier curve, with both its ends.
Segment = tuple[Point, ...]

EM = 2048
#: How far a chord may stray: 2 mm, on a capital of 30 cm.
_TOLERANCE = EM / 200
#: The pieces in which a curve is measured.
_PIECES = 8
#: The sine of the least turn that is a corner.
_CORNER = 0.25


class ContourPen:
    """Takes down an outline. The methods have the names that fontTools gives to a pen's."""

    def __init__(self) -> None:
        self.contours: list[list[Segment]] = []
        self._at: Point = (0, 0)

    def moveTo(self, point: Point) -> None:
        self.contours.append([])
        self._at = _whole(point)

    def lineTo(self, *points: Point) -> None:
        segment = (self._at, *map(_whole, points))
        if len(set(segment)) > 1:
            self.contours[-1].append(segment)
        self._at = segment[-1]

    curveTo = qCurveTo = lineTo

    def closePath(self) -> None:
        """HarfBuzz has drawn the closing line."""


def flattened(contour: list[Segment]) -> list[Point]:
    """Its corners, in whole numbers."""
    before = contour[-1:] + contour[:-1]
    breaks = [place for place, pair in enumerate(zip(before, contour, strict=True)) if _is_break(*pair)] or [0]
    twice = contour * 2
    stretches = (twice[begin:end] for begin, end in pairwise([*breaks, breaks[0] + len(contour)]))
    return [_whole(point) for stretch in stretches if stretch for point in _chords(stretch)]


def _whole(point: Point) -> Point:
    """Rounding also hides the last bits of a variable font's points, in which machines may differ."""
    return math.floor(point[0] + 0.501), math.floor(point[1] + 0.501)


def _is_break(before: Segment, after: Segment) -> bool:
    if len(before) == 2 or len(after) == 2:
        return True
    (back_x, back_y), (x, y) = _heading(before[::-1]), _heading(after)
    turn = back_x * y - back_y * x
    is_corner = turn * turn > _CORNER * _CORNER * (back_x * back_x + back_y * back_y) * (x * x + y * y)
    return is_corner or back_x * x + back_y * y > 0 or x == 0 or y == 0


def _heading(segment: Segment) -> Point:
    (x, y), (next_x, next_y) = segment[0], next(point for point in segment if point != segment[0])
    return next_x - x, next_y - y


def _chords(stretch: list[Segment]) -> Iterator[Point]:
    """Where each begins."""
    yield stretch[0][0]
    if len(stretch[0]) == 2:
        return
    pieces = [(curve, step / _PIECES) for curve in stretch for step in range(_PIECES)]
    needed = [0.0, *accumulate(share for curve in stretch for share in _chords_needed(curve))]
    count = math.ceil(needed[-1])
    for chord in range(1, count):
        wanted = needed[-1] * chord / count
        place = bisect_left(needed, wanted) - 1
        curve, begin = pieces[place]
        yield _along(curve, begin + (wanted - needed[place]) / (needed[place + 1] - needed[place]) / _PIECES)


def _chords_needed(curve: Segment) -> Iterator[float]:
    """For each piece of a curve: a fraction, from how far its middle lies off its chord."""
    points = [_along(curve, half / 2 / _PIECES) for half in range(2 * _PIECES + 1)]
    for (x0, y0), (x1, y1), (x2, y2) in zip(points[:-1:2], points[1::2], points[2::2], strict=True):
        x, y = x2 - x0, y2 - y0
        length = math.sqrt(x * x + y * y)
        yield math.sqrt(abs((x1 - x0) * y - (y1 - y0) * x) / length / _TOLERANCE) if length else 0.0


def _along(curve: Segment, share: float) -> Point:
    if len(curve) == 3:  # the same as below, for all of a TrueType font's curves
        (x0, y0), (x1, y1), (x2, y2) = curve
        x0, y0, x1, y1 = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, x1 + (x2 - x1) * share, y1 + (y2 - y1) * share
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
    while len(curve) > 1:
        curve = tuple([(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for (x0, y0), (x1, y1) in pairwise(curve)])
    return curve[0]
