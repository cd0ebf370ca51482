"""The font's strokes as quads that do not overlap: path tracers draw coplanar overlaps black."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

#: Points are complex numbers here. A polygon is convex and anticlockwise.
Polygon = list[complex]

#: The corners of polygons around a quarter circle from (1, 0) to (0, 1), whose first and last sides are tangent to it.
_WIDE_BEND = ((1, 0.199), (0.848, 0.566), (0.566, 0.848), (0.199, 1))
_BEND = ((1, 0.268), (0.732, 0.732), (0.268, 1))
_SLIGHT_BEND = ((1, 0.45), (0.45, 1))
#: Scraps with less area than this are too small to see.
_SCRAP = 0.004
_TOLERANCE = 1e-9


def draw(strokes: str, pen: float) -> NDArray[np.float64]:
    """Shape (quads, 4, 2), anticlockwise. `font` describes the notation."""
    drawn: list[Polygon] = []
    for stroke in strokes.split(";"):
        words = stroke.split()
        for quad in _diagonals(_points(words[1:]), pen) if words[0] == "/" else _ribbon(_points(words), pen):
            pieces = [quad]
            for earlier in drawn:
                pieces = [rest for piece in pieces for rest in _subtract(piece, earlier)]
            drawn += pieces
    return np.array([[(p.real, p.imag) for p in quad] for polygon in drawn for quad in _quads(polygon)])


def _points(words: list[str]) -> list[complex]:
    """The centre line, with its bends as corners."""
    given = [complex(*map(float, word.lstrip("~").split(","))) for word in words]
    points = []
    for index, (word, point) in enumerate(zip(words, given, strict=True)):
        if word.startswith("~"):
            before, after = given[index - 1], given[index + 1]
            centre = before + after - point
            chord = _length(after - before)
            bend = _WIDE_BEND if chord > 7 else _BEND if chord > 4 else _SLIGHT_BEND
            points += [centre + (before - centre) * u + (after - centre) * v for u, v in bend]
        elif index in (0, len(words) - 1) or not _is_smooth(words, given, index):
            points.append(point)
    if points[0] == points[-1] and abs(_cross(_unit(points[1] - points[0]), _unit(points[0] - points[-2]))) < 0.01:
        return [*points[1:-1], points[1]]
    return points


def _is_smooth(words: list[str], points: list[complex], index: int) -> bool:
    """Whether a point only ends a bend, so that the stroke needs no joint there."""
    turn = _cross(_unit(points[index] - points[index - 1]), _unit(points[index + 1] - points[index]))
    return abs(turn) < 0.15 and "~" in words[index - 1] + words[index + 1]


def _ribbon(points: list[complex], pen: float) -> list[Polygon]:
    """A quad for each segment, mitred to its neighbours."""
    lefts = [_unit(end - start) * 1j for start, end in pairwise(points)]
    around = [lefts[-1], *lefts, lefts[0]] if points[0] == points[-1] else [lefts[0], *lefts, lefts[-1]]
    mitres = [(a + b) * (pen / 2 / (1 + a.real * b.real + a.imag * b.imag)) for a, b in pairwise(around)]
    return [[p - m, q - n, q + n, p + m] for (p, m), (q, n) in pairwise(zip(points, mitres, strict=True))]


def _diagonals(points: list[complex], pen: float) -> list[Polygon]:
    quads = []
    for start, end in pairwise(points):
        right = pen / 2 / _unit(end - start).imag
        quads.append([start + right, end + right, end - right, start - right])
    return quads


def _subtract(polygon: Polygon, cutter: Polygon) -> list[Polygon]:
    """What is left of `polygon` outside `cutter`."""
    edges = _edges(cutter)
    shared = polygon
    for start, end in edges:
        shared = _left_of(shared, start, end)
    if _area(shared) < _TOLERANCE:
        return [polygon]
    # Taking the largest piece first leaves the fewest.
    edges.sort(key=lambda edge: _area(_left_of(polygon, *edge)))
    pieces = []
    rest = polygon
    for start, end in edges:
        pieces.append(_left_of(rest, end, start))
        rest = _left_of(rest, start, end)
    return [piece for piece in pieces if _area(piece) > _SCRAP]


def _left_of(polygon: Polygon, start: complex, end: complex) -> Polygon:
    kept = []
    for p, q in _edges(polygon):
        here, there = _cross(end - start, p - start), _cross(end - start, q - start)
        if here > -_TOLERANCE:
            kept.append(p)
        if min(here, there) < -_TOLERANCE and max(here, there) > _TOLERANCE:
            kept.append(p + (q - p) * (here / (here - there)))
    return kept


def _quads(polygon: Polygon) -> list[Polygon]:
    """Quads that cover a polygon. None has a flat triangle on either side of its diagonal from corner 0."""
    if len(polygon) == 3:
        return [[(polygon[0] + polygon[2]) * 0.5, *polygon]]
    if len(polygon) == 4:
        return [polygon]
    return [polygon[:4], *_quads([polygon[0], *polygon[3:]])]


def _edges(polygon: Polygon) -> list[tuple[complex, complex]]:
    return list(pairwise(polygon + polygon[:1]))


def _area(polygon: Polygon) -> float:
    return math.fsum(_cross(p, q) for p, q in _edges(polygon)) / 2


def _cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


def _length(vector: complex) -> float:
    # abs() would call the C library's hypot, whose last bit differs between machines.
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


def _unit(vector: complex) -> complex:
    return vector * (1 / _length(vector))
