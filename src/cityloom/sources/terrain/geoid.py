"""The EGM96 geoid, which is the level of the sea, continued under the land."""

from functools import cache

import numpy as np
import sidereon

from cityloom.geometry.primitives import Floats
from cityloom.sources.terrain import cubic

_POINTS_AT_ONCE = 1 << 17


def undulation(degrees: Floats) -> Floats:
    """Its metres above the WGS 84 ellipsoid at longitudes and latitudes, shape (points, 2), to 1/1024 m."""
    metres = np.empty(len(degrees))
    for start in range(0, len(degrees), _POINTS_AT_ONCE):
        longitudes, latitudes = degrees[start : start + _POINTS_AT_ONCE].T
        places = np.column_stack([longitudes % 360, np.clip(latitudes, -90, 90) + 90]) + 2
        metres[start : start + _POINTS_AT_ONCE] = np.round(cubic.interpolated(_samples(), places) * 1024) / 1024
    return metres


@cache
def _samples() -> Floats:
    """Whole degrees from the south pole and from Greenwich, with two more on every side.

    That is the grid that sidereon carries. It would interpolate linearly, which is further off and leaves creases.
    """
    longitudes, latitudes = np.meshgrid(np.arange(-2.0, 363) % 360, np.clip(np.arange(-92.0, 93), -90, 90))
    metres = sidereon.egm96_undulations_deg(np.column_stack([latitudes.ravel(), longitudes.ravel()]))
    return np.round(metres, 2).reshape(latitudes.shape)
