"""Boxes in city coordinates, as a tree file's readers give them."""

from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.indices import Rows


class Scope(TypedDict):
    """A box in city coordinates: its lowest corner along its axes, those axes, and its size along each."""

    origin: list[float]
    axes: list[list[float]]
    size: list[float]


class Scopes(NamedTuple):
    """Many boxes in city coordinates, each of one node. `basis` is a row of `axes`; the other triples are (3, n)."""

    nodes: NDArray[np.int32]
    origins: NDArray[np.float64]
    sizes: NDArray[np.float64]
    basis: Rows
    axes: NDArray[np.float64]
