"""A city's place on Earth."""

import math

#: Longitude and latitude in degrees, and height in metres above the WGS 84 ellipsoid.
Origin = tuple[float, float, float]

RADIUS, FLATTENING = 6378137.0, 1 / 298.257223563
ECCENTRICITY_SQUARED = FLATTENING * (2 - FLATTENING)


def east_north_up(origin: Origin) -> list[float]:
    """The 4 × 4 matrix, column by column, from east, north and up at a place to Earth-centred coordinates."""
    longitude, latitude, height = math.radians(origin[0]), math.radians(origin[1]), origin[2]
    east = (-math.sin(longitude), math.cos(longitude), 0.0)
    north = (-math.sin(latitude) * east[1], math.sin(latitude) * east[0], math.cos(latitude))
    up = (math.cos(latitude) * east[1], -math.cos(latitude) * east[0], math.sin(latitude))
    normal = RADIUS / math.sqrt(1 - ECCENTRICITY_SQUARED * up[2] ** 2)
    reaches = (normal + height, normal + height, normal * (1 - ECCENTRICITY_SQUARED) + height)
    # Rounded, since the last bits of a sine differ between machines.
    axes = [round(value, 12) + 0.0 for axis in (east, north, up) for value in (*axis, 0.0)]
    return [*axes, *(round(reach * share, 4) + 0.0 for reach, share in zip(reaches, up, strict=True)), 1.0]
