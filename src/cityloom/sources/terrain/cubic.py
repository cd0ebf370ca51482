"""Cubic interpolation that passes through every sample with no crease, and never overshoots them."""

import numpy as np

from cityloom.geometry.primitives import Floats


def interpolated(samples: Floats, places: Floats) -> Floats:
    """At columns and rows, shape (points, 2), that have two samples on every side."""
    whole = np.floor(places)
    columns, rows = whole.astype(np.intp).T
    across, down = (places - whole).T
    flat, first = samples.ravel(), (rows - 1) * samples.shape[1] + columns - 1
    lines = [
        _between(*(flat[first + (row * samples.shape[1] + column)] for column in range(4)), t=across)
        for row in range(4)
    ]
    return _between(*lines, t=down)


def _between(*four: Floats, t: Floats) -> Floats:
    """From the second to the third. Beside a cliff its slopes are held back, or it would dig a ditch."""
    before, start, end, after = four
    rise = end - start
    leaving, arriving = _slope(start - before, rise), _slope(rise, after - end)
    return start + t * (leaving + t * (3 * rise - 2 * leaving - arriving + t * (leaving + arriving - 2 * rise)))


def _slope(before: Floats, after: Floats) -> Floats:
    """Fritsch and Carlson's bound: within three times the lesser rise, the curve stays between its samples."""
    most = np.where(before * after < 0, 0, 3 * np.minimum(np.abs(before), np.abs(after)))
    return np.asarray(np.clip((before + after) / 2, -most, most))
