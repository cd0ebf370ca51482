"""Which listed colour each pixel of a painted picture stands for.

That is the nearest one, except on a soft edge. There the colour slopes from that of one area to that of another, and
may pass a third on its way, so a pixel on a slope belongs to the area at one of the slope's ends.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
_PIXELS_AT_ONCE = 1 << 17
#: A slope is sought over each of these distances in pixels, and over this share of the picture's side.
_REACHES, _WIDEST_REACH = (1, 4), 1 / 256
#: The square of the least change in colour over such a distance.
_LEAST_STEP = 4


def labels_of(pixels: Bytes, colors: Sequence[Sequence[int]]) -> Bytes:
    """For RGBA pixels of shape (rows, columns, 4): 0 where they are transparent, else a colour's number from 1."""
    labels, is_listed = _nearest(pixels, np.array(colors))
    labels[pixels[..., 3] < 128] = 0
    # Where a pixel and all around it have listed colours, even a single one was meant.
    may_blend = _grown(~is_listed & (labels > 0)) & (labels > 0)
    if len(colors) < 3 or not may_blend.any():
        return labels
    reaches = {*_REACHES, max(1, round(_WIDEST_REACH * max(labels.shape)))}
    turned = pixels.transpose(1, 0, 2)
    across = pixels, labels, _slopes(pixels, labels, may_blend, reaches)
    down = turned, labels.T, _slopes(turned, labels.T, may_blend.T, reaches)
    # Where edges meet, a slope one way ends on a slope the other way, which must be settled first.
    for seen, its_labels, slopes in (across, down, across):
        for rows in _bands(slopes):
            _settle(seen[rows], its_labels[rows], slopes[rows])
    return labels


def _bands(picture: Bytes | Mask) -> Iterator[slice]:
    rows = max(1, _PIXELS_AT_ONCE // picture.shape[1])
    return (slice(first, first + rows) for first in range(0, len(picture), rows))


def _nearest(pixels: Bytes, colors: NDArray[np.int64]) -> tuple[Bytes, Mask]:
    """Each pixel's nearest colour, and whether it has just that. A colour that occurs is measured once."""
    packed = pixels.view("<u4")[..., 0]
    label_of = np.zeros(1 << 24, np.uint8)
    for rows in _bands(pixels):
        label_of[packed[rows] & 0xFFFFFF] = 1
    occurring = np.flatnonzero(label_of)
    # These are whole numbers under 2**24, so single precision is exact.
    listed, squares = colors.T.astype(np.float32), (colors**2).sum(axis=1).astype(np.float32)
    for some in np.array_split(occurring, 1 + len(occurring) // 8192):
        found = (some[:, None] >> (0, 8, 16) & 255).astype(np.float32)
        label_of[some] = 1 + (squares - 2 * found @ listed).argmin(axis=1)
    exact = np.r_[0, colors @ (1, 1 << 8, 1 << 16)]
    labels, is_listed = np.empty(packed.shape, np.uint8), np.empty(packed.shape, bool)
    for rows in _bands(pixels):
        band = packed[rows] & 0xFFFFFF
        labels[rows] = label_of[band]
        is_listed[rows] = exact[labels[rows]] == band
    return labels, is_listed


def _grown(mask: Mask) -> Mask:
    """By one pixel, also diagonally."""
    padded = np.pad(mask, 1)
    wide = padded[:, :-2] | padded[:, 1:-1] | padded[:, 2:]
    return wide[:-2] | wide[1:-1] | wide[2:]


def _slopes(pixels: Bytes, labels: Bytes, may_blend: Mask, reaches: set[int]) -> Mask:
    """The pixels at which the colour goes on changing in one direction, from their left to their right."""
    slopes = np.zeros(labels.shape, bool)
    for rows in _bands(labels):
        if not may_blend[rows].any():
            continue
        planes, is_seen = np.moveaxis(pixels[rows, :, :3], 2, 0).astype(np.int32, order="C"), labels[rows] > 0
        for reach in reaches:
            steps = planes[..., reach:] - planes[..., :-reach]
            is_step = ((steps * steps).sum(axis=0, dtype=np.int32) >= _LEAST_STEP) & is_seen[:, reach:]
            is_step &= is_seen[:, :-reach]
            goes_on = (steps[..., :-reach] * steps[..., reach:]).sum(axis=0, dtype=np.int32) > 0
            slopes[rows, reach:-reach] |= goes_on & is_step[:, :-reach] & is_step[:, reach:]
    return slopes & may_blend


def _settle(pixels: Bytes, labels: Bytes, slopes: Mask) -> None:
    """Give a pixel whose label is at neither end of its slope that of the end whose colour is nearer."""
    row, column = np.nonzero(slopes)
    if not len(row):
        return
    # No slope holds the first or the last pixel of a row, so each is a run with a pixel before it and one after.
    begins = ~slopes[row, column - 1]
    run = np.cumsum(begins) - 1
    left, right = column[begins][run] - 1, column[~slopes[row, column + 1]][run] + 1
    own, on_the_left, on_the_right = (labels[row, place] for place in (column, left, right))
    color = pixels[row, column, :3].astype(np.int32)
    to_left, to_right = (((pixels[row, end, :3] - color) ** 2).sum(axis=1) for end in (left, right))
    nearer = np.where(to_left <= to_right, on_the_left, on_the_right)
    is_stray = (own != on_the_left) & (own != on_the_right) & (nearer > 0)
    labels[row[is_stray], column[is_stray]] = nearer[is_stray]
