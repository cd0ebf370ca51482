"""Between longitude and latitude, and the plane that touches the Earth at a city's origin."""

import numpy as np

from cityloom.geometry.globe import ECCENTRICITY_SQUARED, FLATTENING, RADIUS, Origin
from cityloom.geometry.primitives import Floats


def on_the_plane(degrees: Floats, origin: Origin) -> Floats:
    """Longitudes and latitudes as the city's x and z, in whole millimetres, which hides how processors differ.

    A point goes straight up or down to the plane that touches the Earth at the origin.
    """
    centre, east, south, up = _frame(origin)
    points, upright = _on_the_ellipsoid(degrees)
    away, lean = points - centre, (upright * up).sum(axis=1, keepdims=True)
    # The far side of the Earth never meets the plane, and only has to come out far away.
    away -= upright * ((away * up).sum(axis=1, keepdims=True) / np.maximum(lean, 0.01))
    flat = np.column_stack([(away * east).sum(axis=1), (away * south).sum(axis=1)])
    return np.asarray(np.where(lean > 0.01, np.round(flat, 3), 1e9) + 0.0)


def on_the_globe(points: Floats, origin: Origin) -> Floats:
    """The longitude, latitude and height above the ellipsoid of points in the city. Both have shape (points, 3)."""
    centre, east, south, up = _frame(origin)
    x, y, z = (centre + points[:, :1] * east + points[:, 1:2] * up + points[:, 2:] * south).T
    from_axis = np.hypot(x, y)
    # Bowring's step is exact to well under a millimetre this near the surface.
    reduced = np.arctan2(z, (1 - FLATTENING) * from_axis)
    latitude = np.arctan2(
        z + ECCENTRICITY_SQUARED / (1 - FLATTENING) * RADIUS * np.sin(reduced) ** 3,
        from_axis - ECCENTRICITY_SQUARED * RADIUS * np.cos(reduced) ** 3,
    )
    sine = np.sin(latitude)
    height = from_axis * np.cos(latitude) + z * sine - RADIUS * np.sqrt(1 - ECCENTRICITY_SQUARED * sine**2)
    return np.column_stack([np.degrees(np.arctan2(y, x)), np.degrees(latitude), height])


def _frame(origin: Origin) -> tuple[Floats, Floats, Floats, Floats]:
    """The origin's Earth-centred place, and the city's east, south and up."""
    longitude, latitude, height = origin
    (centre,), (up,) = _on_the_ellipsoid(np.array([[longitude, latitude]]))
    east = np.array([-np.sin(np.radians(longitude)), np.cos(np.radians(longitude)), 0])
    return centre + height * up, east, np.cross(east, up), up


def _on_the_ellipsoid(degrees: Floats) -> tuple[Floats, Floats]:
    """Earth-centred points on WGS 84, and the upright at each."""
    longitude, latitude = np.radians(degrees).T
    up = np.column_stack([np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)])
    radius = RADIUS / np.sqrt(1 - ECCENTRICITY_SQUARED * up[:, 2:] ** 2)
    return up * radius * (1, 1, 1 - ECCENTRICITY_SQUARED), up
