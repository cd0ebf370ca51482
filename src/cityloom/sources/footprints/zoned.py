"""Gives a real place's buildings what their zones set. What the data says of a building comes first."""

from pathlib import Path

import numpy as np
import shapely

from cityloom.geometry.projection import on_the_plane
from cityloom.sources.footprints.description import Described
from cityloom.sources.footprints.footprint import Footprint, outlines_of
from cityloom.sources.footprints.survey import SurveyRequest
from cityloom.sources.footprints.town import RealTown
from cityloom.sources.ground.maps import Map
from cityloom.sources.zoning.zonemap import ZoneMap
from cityloom.sources.zoning.zones import ZONE_MAP, Zones

#: These are as tall as their kind is, whatever stands around them. So is whatever covers less than so many m².
_OF_THEIR_OWN_HEIGHT, _SHED_AREA = ("shed", "canopy", "structure", "worship", "tower"), 20


def zones_over(town: RealTown, mapped: Map | None, request: SurveyRequest, folder: Path) -> Zones:
    """The picture covers the bbox, or else the rectangle around the buildings, or else that around the ways."""
    if not (folder / ZONE_MAP).exists():
        return Zones(ZoneMap(), (0, 0, 0, 0), town.origin)
    if box := request.footprints.bbox:
        west, south, east, north = box
        x, y = west + (east - west) % 360 / 2, (south + north) / 2
        points = on_the_plane(np.array([(west, y), (east, y), (x, south), (x, north)]), town.origin)
    elif town.footprints or not mapped:
        points = shapely.bounds(outlines_of(town.footprints)).reshape(-1, 2)
    else:
        points = np.concatenate([way.points for way in mapped.ways])
    bounds = [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()]
    return Zones(ZoneMap.unpacked((folder / ZONE_MAP).read_bytes()), bounds, town.origin)


def give_zones(footprints: list[Footprint], zones: Zones) -> None:
    """Each takes the zone at a point in the middle of its outline. The parts of a building take their largest's."""
    if not (zones and footprints):
        return
    outlines = outlines_of(footprints)
    areas = shapely.area(outlines)
    largest = {footprints[row].part_of: row for row in np.argsort(areas, kind="stable").tolist()}
    rows = [largest[one.part_of] if one.part_of else row for row, one in enumerate(footprints)]
    columns = zones.at(shapely.get_coordinates(shapely.point_on_surface(outlines[rows])))
    for one, area, *entries in zip(footprints, areas, *columns.values(), strict=True):
        _give(one, area, {name: entry for name, entry in zip(columns, entries, strict=True) if entry is not None})


def _give(one: Footprint, area: float, wishes: dict[str, object]) -> None:
    height, storeys, known = wishes.pop("height", None), wishes.pop("storeys", None), one.described
    if not (known.height or known.building_use in _OF_THEIR_OWN_HEIGHT or area < _SHED_AREA):
        if isinstance(height, float) and height > known.min_height:
            known = known._replace(height=height)
        elif storeys and not height:
            wishes["storeys"] = storeys
    for name, unknown in Described._field_defaults.items():
        wish = wishes.pop(name, None)
        if type(wish) is type(unknown) and not getattr(known, name) and name not in ("min_height", "levels"):
            known = known._replace(**{name: wish})  # type: ignore[arg-type]
    one.described, one.zoned = known, wishes
