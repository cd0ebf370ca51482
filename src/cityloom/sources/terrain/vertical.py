"""What a file's numbers measure: their unit, and the surface that they start from."""

import re

from pyproj import CRS

from cityloom.sources.terrain.errors import TerrainError

#: Metres in a unit, by how a band spells it without spaces and signs.
_UNITS = {
    r"m|met(er|re)s?": 1.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
    r"(international|intl)?(ft|foot|feet)": 0.3048,
    r"us(survey)?(ft|foot|feet)|(ft|foot|feet)us|survey(ft|foot|feet)": 1200 / 3937,
}
_NO_LENGTHS = r"deg(rees?)?|percent|rad(ians?)?"


def is_ellipsoidal(crs: CRS) -> bool:
    """A third axis that has no vertical system of its own is the ellipsoid's. Older files name such a system for it."""
    if crs.is_compound:
        return "ellipsoid" in crs.sub_crs_list[-1].name.lower()
    return len(crs.axis_info) == 3


def metres_in_a_unit(name: str, crs: CRS, band_unit: str | None) -> float:
    """As the band says, or else the vertical axis, or else the map's own unit. It is negative for depths."""
    axes, spelled = crs.axis_info, re.sub("[^a-z]", "", (band_unit or "").lower())
    if re.fullmatch(_NO_LENGTHS, spelled):
        raise TerrainError(name, f"holds values in {band_unit!r}, which are no heights", "give the elevation model")
    sign = -1 if axes[-1].direction == "down" else 1
    for spellings, metres in _UNITS.items():
        if re.fullmatch(spellings, spelled):
            return sign * metres
    return sign * axes[-1].unit_conversion_factor if len(axes) == 3 or crs.is_projected else 1.0
