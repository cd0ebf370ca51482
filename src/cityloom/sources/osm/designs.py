"""A way's cross-section, from its tags and from what is usual for its kind."""

from typing import NamedTuple

from cityloom.base.measures import measure
from cityloom.sources.footprints.properties import Tags
from cityloom.sources.ground.maps import Design, Mode
from cityloom.sources.osm.tags import admits_cars, is_set, paving_of


class _Road(NamedTuple):
    """In metres, where no tag says otherwise. `lanes` are those of both directions."""

    lanes: int
    lane: float
    pavement: float
    grade: float
    detour: float | None
    is_marked: bool = False
    has_parking: bool = False


_ROADS = {
    "motorway": _Road(4, 3.65, 0, 0.07, None, True),
    "trunk": _Road(2, 3.5, 1.8, 0.09, 4, True),
    "primary": _Road(2, 3.3, 2.4, 0.12, 0, True),
    "secondary": _Road(2, 3.2, 2.2, 0.13, 0, True),
    "tertiary": _Road(2, 3.1, 2.0, 0.15, 0, True),
    "unclassified": _Road(2, 2.75, 1.8, 0.18, 0),
    "residential": _Road(2, 3.0, 1.8, 0.18, 0, has_parking=True),
    "living_street": _Road(2, 2.4, 1.2, 0.2, 0),
    "busway": _Road(2, 3.2, 0, 0.12, None),
    "road": _Road(2, 2.75, 0, 0.18, 0),
    "raceway": _Road(2, 4.5, 0, 0.18, None),
    "service": _Road(1, 3.6, 0, 0.24, 8),
    "track": _Road(1, 2.8, 0, 0.3, 8),
}
#: The width, the paving and the detour of each.
_PATHS = {
    "pedestrian": (5.0, "paving", 0),
    "footway": (2.0, "paving", 4),
    "cycleway": (2.4, "cycleway", 8),
    "path": (1.5, "gravel", 8),
    "bridleway": (2.0, "gravel", 8),
    "steps": (2.0, "paving", 8),
}
_RAILS = dict.fromkeys(("rail", "light_rail", "narrow_gauge", "subway", "preserved"), Mode.RAIL) | {"tram": Mode.TRAM}
_PARKING, _CYCLE_LANE, _SHOULDER = 2.0, 1.4, 2.2
_PARKED = ("lane", "parallel", "diagonal", "perpendicular", "yes", "marked", "half_on_kerb")


def runs_backward(tags: Tags) -> bool:
    return tags.get("oneway") in ("-1", "reverse")


def design_of(tags: Tags) -> Design | None:
    """None for what is no way to be built. One that runs backward is described as if it were turned round."""
    kind, rails = tags.get("highway", ""), tags.get("railway", "")
    span, layer = _span(tags), round(_number(tags, "layer", -5, 5) or 0)
    span = span or -(layer < -1 and kind in _PATHS)  # a way that far down is in a station, whatever else it says
    is_indoors = is_set(tags, "indoor") or (not span and tags.get("level", "").startswith("-"))
    if is_set(tags, "area") or is_indoors or (rails == "subway" and span < 0):
        return None
    if kind.removesuffix("_link") in _ROADS:
        design = _road(kind, tags)
    elif kind in _PATHS:
        width, paving, detour = _PATHS[kind]
        paving = paving if paving == "cycleway" and paving_of(tags, "") in ("", "asphalt") else paving_of(tags, paving)
        width = _number(tags, "width", 1, 30) or width
        design = Design(kind, Mode.STEPS if kind == "steps" else Mode.PATH, width, paving, detour=detour)
    elif rails in _RAILS:
        design = Design(rails, _RAILS[rails], 2.8 if rails == "tram" else 4.6, "setts", grade=0.045)
    else:
        return None
    # Whoever is in a tunnel or on a bridge needs room beside the carriageway.
    verge = 0.6 * bool(span and design.mode == Mode.ROAD)
    left, right = (max(side, verge) for side in design.pavements)
    return design._replace(
        span=span,
        is_passage=design.mode == Mode.ROAD or is_set(tags, "tunnel") or is_set(tags, "covered"),
        layer=layer or span,
        pavements=(left, right),
    )


def _span(tags: Tags) -> int:
    is_tunnel = is_set(tags, "tunnel") and tags["tunnel"] not in ("building_passage", "covered", "passage")
    return -1 if is_tunnel or tags.get("location") == "underground" else int(is_set(tags, "bridge"))


def _road(kind: str, tags: Tags) -> Design:
    road, is_link = _ROADS[kind.removesuffix("_link")], kind.endswith("_link")
    is_roundabout = tags.get("junction") in ("roundabout", "circular")
    is_both_ways = tags.get("oneway") in ("alternating", "reversible")
    oneway = (is_set(tags, "oneway") and not is_both_ways) or (
        "oneway" not in tags and (is_roundabout or kind.startswith("motorway"))
    )
    usual = 1 if is_link and oneway else -(-road.lanes // (1 + oneway))
    lanes = round(_number(tags, "lanes", 1, 12) or usual)
    parking = [_said(tags, side, "parking:{}", "parking:lane:{}") for side in _sides(tags)]
    parks = [said in _PARKED for said in parking]
    width = max(lanes * road.lane, (5.5 if is_roundabout else 4.0) * (road.lanes > 1)) + _PARKING * sum(parks)
    width += _CYCLE_LANE * sum(_said(tags, side, "cycleway:{}") == "lane" for side in _sides(tags))
    width += _SHOULDER * kind.startswith("motorway") + {"driveway": -0.8, "parking_aisle": 1.6}.get(
        tags.get("service", ""), 0
    )
    if road.has_parking and not any(parking) and not is_roundabout:
        parks[1], width = True, width + 1.2 * oneway
    walks = [_has_pavement(tags, side) for side in _sides(tags)]
    pavement = _number(tags, "sidewalk:width", 0.5, 10) or road.pavement
    left, right = ((pavement or 1.8) if walk else pavement if walk is None and not is_link else 0.0 for walk in walks)
    return Design(
        kind,
        Mode.ROAD,
        round(_number(tags, "width", 2, 50) or width, 2),
        paving_of(tags, "gravel" if kind == "track" else "asphalt"),
        lanes,
        oneway,
        (left, right),
        walks == [None, None],
        (parks[0], parks[1]),
        tags.get("lane_markings") != "no" and (road.is_marked or lanes > 2 or is_set(tags, "lane_markings")),
        road.grade,
        detour=road.detour,
        is_drivable=admits_cars(tags),
    )


def _sides(tags: Tags) -> tuple[str, str]:
    return ("right", "left") if runs_backward(tags) else ("left", "right")


def _said(tags: Tags, side: str, *keys: str) -> str:
    """What one of some keys says of a side, or of both."""
    names = (name for key in keys for name in (key.format(side), key.format("both"), key.removesuffix(":{}")))
    return next((tags[name] for name in names if name in tags), "")


def _has_pavement(tags: Tags, side: str) -> bool | None:
    """One that is mapped as a way of its own is laid too, which fills the ground between that and the kerb."""
    said = _said(tags, side, "sidewalk:{}")
    return said in ("both", "yes", "separate", side) if said else None


def _number(tags: Tags, key: str, least: float, most: float) -> float | None:
    found = measure(tags.get(key, ""))
    return found if found is not None and least <= found <= most else None
