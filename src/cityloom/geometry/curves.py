"""Ellipses and arches in the unit square."""

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.angles import sin_cos
from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings


def ellipses(segments: Rows) -> Rings:
    """Each has a level edge in the middle of its bottom, and touches all four sides."""
    owner, place = expand(segments)
    sine, cosine = sin_cos((place - 0.5) * 360 / segments[owner])
    rings = _single(np.column_stack([sine, -cosine]), segments)
    low, high = rings.bounds
    return rings.mapped(1 / (high - low), -low / (high - low))


def arches(rise: Floats, is_pointed: NDArray[np.bool_], segments: Rows) -> Rings:
    """The top `rise` of each is half an ellipse, or two sixths of one that meet in a point."""
    half = (segments + 1) // 2
    owner, place = expand(2 * half + 3, -2)
    pointed, from_springing = is_pointed[owner], np.minimum(place, 2 * half[owner] - place).clip(0)
    sine, cosine = sin_cos(from_springing / half[owner] * np.where(pointed, 60.0, 90.0))
    aside, up = np.where(pointed, cosine - 0.5, cosine / 2), np.where(pointed, sine / sin_cos(60.0)[0], sine)
    x = 0.5 + np.where((place == -2) | (place > half[owner]), -aside, aside)
    y = np.where(place < 0, 0, 1 - rise[owner] * (1 - up))
    return _single(np.column_stack([x, y]), 2 * half + 3).cleaned()


def is_round(rings: Rings) -> NDArray[np.bool_]:
    """Whether each is near the ellipse that fills the unit square."""
    middles = rings.points + rings.steps / 2
    radii = np.sqrt(((np.array([rings.points, middles]) - 0.5) ** 2).sum(axis=2))
    return np.asarray(np.bincount(rings.owner_of_point, (np.abs(radii - 0.5) > 0.05).any(axis=0), rings.count) == 0)


def _single(points: Floats, sizes: Rows) -> Rings:
    return Rings(points, sizes, np.zeros(len(sizes), bool), np.arange(len(sizes)), len(sizes))
