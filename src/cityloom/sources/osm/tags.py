"""What OpenStreetMap's tags say that a thing is."""

from cityloom.sources.footprints import vocabulary
from cityloom.sources.footprints.properties import Tags

#: An element with none of these is not read.
WAY_KEYS = ("building", "building:part", "highway", "railway", "waterway", "natural", "landuse", "leisure")
WAY_KEYS += ("amenity", "man_made", "place", "aeroway")  # type: ignore[assignment]
_SPOTS = {
    ("natural", "tree"): "tree",
    ("highway", "street_lamp"): "lamp",
    ("highway", "crossing"): "crossing",
    ("crossing", "traffic_signals"): "crossing",
}
_BARRIERS = ("bollard", "block", "bus_trap", "cycle_barrier", "jersey_barrier", "planter")
NODE_TAGS = (*_SPOTS, *(("barrier", kind) for kind in _BARRIERS))
#: From the most particular to the most general.
_ACCESS = ("motorcar", "motor_vehicle", "vehicle", "access")
_NOT_FOR_CARS = ("no", "bus", "psv", "emergency", "agricultural", "forestry", "military")
#: For each kind of area, the tags that give it. The first that fits counts.
_AREAS = {
    "pool": "leisure=swimming_pool amenity=fountain water=fountain water=reflecting_pool",
    "river": "waterway=riverbank water=river water=canal water=stream water=lock",
    "lake": "natural=water landuse=reservoir landuse=basin landuse=pond waterway=dock",
    "pier": "man_made=pier man_made=breakwater man_made=groyne man_made=quay",
    "pitch": "leisure=pitch leisure=track",
    "playground": "leisure=playground",
    "car_park": "amenity=parking",
    "square": "highway=pedestrian highway=footway highway=platform railway=platform place=square amenity=marketplace "
    "highway=service aeroway=apron aeroway=helipad",
    "sand": "natural=beach natural=sand natural=shingle natural=scree natural=bare_rock natural=mud landuse=quarry "
    "landuse=construction landuse=brownfield landuse=railway",
    "wood": "natural=wood landuse=forest landuse=orchard",
    "scrub": "natural=scrub natural=heath natural=wetland landuse=vineyard",
    "park": "leisure=park leisure=garden landuse=cemetery amenity=grave_yard landuse=village_green",
    "grass": "landuse=grass natural=grassland natural=grass landuse=meadow landuse=recreation_ground "
    "leisure=golf_course landuse=flowerbed landuse=greenfield",
    "field": "landuse=farmland landuse=allotments",
    "yard": "landuse=industrial landuse=commercial landuse=retail landuse=farmyard landuse=garages landuse=port "
    "amenity=fuel amenity=bus_station",
}
_BY_TAG = {tuple(tag.split("=")): kind for kind, tags in _AREAS.items() for tag in tags.split()}
_PAVINGS = {
    "asphalt": "asphalt chipseal",
    "paving": "paving_stones concrete concrete:plates concrete:lanes stone",
    "setts": "sett cobblestone unhewn_cobblestone cobblestone:flattened bricks",
    "gravel": "gravel fine_gravel compacted unpaved dirt ground earth sand pebblestone grass mud",
    "boards": "wood",
}
_BY_SURFACE = {surface: paving for paving, surfaces in _PAVINGS.items() for surface in surfaces.split()}
#: In metres: the usual widths of what is drawn as a line and built as an area.
LINE_WIDTHS = {"river": 12.0, "canal": 9.0, "stream": 2.2, "drain": 1.6, "ditch": 1.2, "pier": 3.0, "breakwater": 6.0}


def is_set(tags: Tags, key: str) -> bool:
    return tags.get(key, "no") not in vocabulary.NO


def is_building(tags: Tags) -> bool:
    return is_set(tags, "building") or is_set(tags, "building:part") or tags.get("man_made") in vocabulary.MAN_MADE


def admits_cars(tags: Tags) -> bool:
    """Of a way or a node. A private road does."""
    usual = "no" if tags.get("highway") == "busway" or tags.get("barrier") in _BARRIERS else "yes"
    return next((tags[key] for key in _ACCESS if key in tags), usual) not in _NOT_FOR_CARS


def is_out_of_sight(tags: Tags) -> bool:
    hidden = ("underground", "rooftop", "roof", "indoor", "multi-storey", "sheds", "carports", "garage_boxes")
    return (
        tags.get("location") in hidden
        or tags.get("parking") in hidden
        or is_set(tags, "indoor")
        or is_set(tags, "tunnel")
    )


def area_kind(tags: Tags) -> str:
    if is_out_of_sight(tags) or is_set(tags, "bridge") or (tags.get("layer", "").startswith("-") and "highway" in tags):
        return ""
    return next((kind for (key, value), kind in _BY_TAG.items() if tags.get(key) == value), "")


def spot_kind(tags: Tags) -> str:
    kind = next((kind for (key, value), kind in _SPOTS.items() if tags.get(key) == value), "")
    is_unmarked = tags.get("crossing") in ("unmarked", "no", "informal") or tags.get("crossing:markings") == "no"
    return "" if kind == "crossing" and is_unmarked else kind


def paving_of(tags: Tags, usual: str) -> str:
    return _BY_SURFACE.get(tags.get("surface", "").partition(";")[0], usual)
