"""A depth-buffered scanline rasteriser over arrays: faces become rows, and rows become pixels."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.geometry.indices import Rows, gather

Corners = NDArray[np.float32]
Ints = NDArray[np.int64]
LABEL_BITS = 24
_AT_ONCE = 16_384
_FAR = np.float32(1e30)
# However a grammar piles up faces, drawing them stops at this many times the picture's area.
_MOST_OVERDRAW = 64


class Canvas:
    """Keeps, for each pixel, the label of the nearest face that covers its centre."""

    def __init__(self, width: int, height: int, meter: Meter) -> None:
        meter.charge(prices.PIXEL_WRITTEN, width * height)
        self._width, self._height, self._meter = width, height, meter
        self._nearest = np.full(width * height, -1, np.int64)  # nearness in the high bits, the label in the low
        self._work_left = _MOST_OVERDRAW * width * height

    @property
    def labels(self) -> Ints:
        """Shape (height, width); -1 where nothing was drawn."""
        return ((self._nearest + 1 & (1 << LABEL_BITS) - 1) - 1).reshape(self._height, -1)

    @property
    def nearness(self) -> Ints:
        """Likewise."""
        return (self._nearest >> LABEL_BITS).reshape(self._height, -1)

    def draw(self, x: Corners, y: Corners, nearness: Corners, labels: Ints) -> None:
        """Draw the convex faces that face the viewer. Each array of corners has shape (3 or 4, faces).

        Pixel centres lie at whole coordinates, y points down, and nearness is from 0 to 2**30. What lies outside the
        canvas is cut off.
        """
        top, bottom = np.maximum(np.ceil(y.min(axis=0)), 0), np.minimum(np.floor(y.max(axis=0)), self._height - 1)
        area = (x[2] - x[0]) * (y[1] - y[0]) - (x[1] - x[0]) * (y[2] - y[0])
        seen = np.flatnonzero((area > 1e-6) & (top <= bottom) & (np.ceil(x.min(axis=0)) <= x.max(axis=0)))
        x, y, nearness = (gather(corners, seen) for corners in (x, y, nearness))
        top, bottom, area, labels = (gather(column, seen) for column in (top, bottom, area, labels))

        # Each edge bounds a row from the left if it runs downward, and from the right if it runs upward.
        following = [*range(1, len(x)), 0]
        run, rise = x[following] - x, y[following] - y
        slope = run / (rise + (rise == 0))
        on_top = x + (top - y) * slope
        lefts, rights = on_top - (rise <= 0) * _FAR, on_top + (rise >= 0) * _FAR
        first_gain, second_gain = nearness[1] - nearness[0], nearness[2] - nearness[1]
        gain_x = (second_gain * rise[0] - first_gain * rise[1]) / area
        gain_y = (first_gain * run[1] - second_gain * run[0]) / area
        planes = np.array([top, x[0], nearness[0] + (top - y[0]) * gain_y, gain_x, gain_y])

        for faces, face, firsts in self._each((bottom - top + 1).astype(np.intp), prices.ROW_DRAWN):
            down = (np.arange(len(face)) - gather(firsts, face)).astype(np.float32)
            face += faces.start
            shift = gather(slope, face) * down
            left = np.maximum(np.ceil((gather(lefts, face) + shift).max(axis=0) - 1e-3), 0)
            right = np.minimum(np.floor((gather(rights, face) + shift).min(axis=0) + 1e-3), self._width - 1)
            line, known_at, near, across, downward = gather(planes, face)
            near += down * downward + (left - known_at) * across
            self._fill(
                (line + down).astype(np.intp) * self._width + left.astype(np.intp),
                np.maximum(right - left + 1, 0).astype(np.intp),
                near.astype(np.int64) << LABEL_BITS | gather(labels, face),
                np.rint(across).astype(np.int64) << LABEL_BITS,
            )

    def _fill(self, starts: Rows, lengths: Rows, values: Ints, gains: Ints) -> None:
        """Draw spans of pixels. Each has a value at its start, which grows by its gain from one pixel to the next."""
        for spans, span, firsts in self._each(lengths, prices.PIXEL_DRAWN):
            # Counted from the batch's first pixel, a value may overflow. It wraps back by its own span.
            steps, gain = np.arange(len(span)), gains[spans]
            value = gather(gain, span)
            value *= steps
            value += gather(values[spans] - firsts * gain, span)
            steps += gather(starts[spans] - firsts, span)
            np.maximum.at(self._nearest, steps, value)

    def _each(self, counts: Rows, price: prices.Price) -> Iterator[tuple[slice, Rows, Rows]]:
        """Some thousands of items at a time: a slice of `counts`, each item's place in it, and each count's first."""
        ends = np.cumsum(counts)
        low = 0
        while low < len(counts) and self._work_left > 0:
            before = ends[low] - counts[low]
            some = slice(low, max(low + 1, int(np.searchsorted(ends, before + _AT_ONCE))))
            owners = np.arange(some.stop - low).repeat(counts[some])
            self._meter.charge(price, len(owners))
            self._work_left -= len(owners)
            yield some, owners, ends[some] - counts[some] - before
            low = some.stop
