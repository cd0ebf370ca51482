"""The names and the words in which OpenStreetMap, Overture and cities' own data describe a building."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from cityloom.base.measures import FOOT
from cityloom.base.names import plain_key
from cityloom.sources.footprints.properties import Tags

#: For each fact, the columns that may give it, the most trusted first.
_COLUMNS = {
    "height": "height building_height est_height render_height measured_height height_above_ground bldg_height "
    "bldg_ht bld_height hgt hgt_median max_hgt relhmax height_roof hauteur gebaeudehoehe gebäudehöhe hoehe höhe altura "
    "altezza hoogte",
    "top_level": "b3_h_70p b3_h_dak_70p h_dak_70p",
    "ground_level": "b3_h_maaiveld h_maaiveld",
    "levels": "building_levels levels num_floors floors storeys stories storeys_above_ground num_storeys num_stories "
    "no_stories number_of_floors number_of_floors_above_ground floor_count nombre_d_etages nb_etages geschosse "
    "anzahl_der_oberirdischen_geschosse anzahlgs plantas bouwlagen b3_bouwlagen",
    "min_height": "min_height building_min_height render_min_height",
    "min_level": "building_min_level min_floor min_level",
    "max_level": "max_level",
    "levels_below": "building_levels_underground num_floors_underground storeys_below_ground "
    "number_of_floors_below_ground",
    "layer": "layer level",
    "location": "location lage_zur_erdoberflaeche rellage",
    "tunnel": "tunnel",
    "status": "status bldg_status building_status etat_de_l_objet etat condition_of_construction zustand",
    "theme": "descriptive_group desc_group theme fclass",
    "is_underground": "is_underground",
    "parking": "parking",
    "building": "building",
    "part": "building_part",
    "part_of": "building_id",
    "use": "building_use class subtype use type funktion gebaeudefunktion",
    "man_made": "man_made",
    "tower": "tower_type",
    "amenity": "amenity",
    "wall": "wall",
    "wall_color": "building_colour building_color facade_color facade_colour building_facade_colour colour color",
    "wall_material": "building_material facade_material building_facade_material building_cladding material",
    "roof_shape": "roof_shape building_roof_shape roof_type roof_form dachform",
    "roof_height": "roof_height building_roof_height",
    "roof_levels": "roof_levels building_roof_levels",
    "roof_angle": "roof_angle building_roof_angle",
    "roof_orientation": "roof_orientation building_roof_orientation",
    "roof_direction": "roof_direction roof_slope_direction building_roof_direction",
    "roof_color": "roof_colour roof_color building_roof_colour building_roof_color",
    "roof_material": "roof_material building_roof_material",
}
#: A Shapefile cuts names to ten letters. Cut, these could not be told from other numbers.
_NEVER_CUT = re.compile(
    "building_(roof_(h|l|a|d)|levels_|min_h)|num_floors_|storeys_b|height_r|number_of_floors_b|building_s"
)
_UNITS = {"cm": 0.01} | dict.fromkeys(("ft", "feet"), FOOT) | dict.fromkeys(("m", "meters", "metres"), 1.0)
_UNIT_IN_A_NAME = re.compile(rf"(.+?)(?:_in)?(?:_|_?[(\[]|(?<=height)|(?<=elev))({'|'.join(_UNITS)})[)\]]?")
#: New York City's columns, which are in feet whatever the file's system.
_ALWAYS_IN_FEET = ("heightroof", "groundelev")

#: The keys by which OpenStreetMap maps areas that need not be buildings.
OTHER_THINGS = re.compile(
    "landuse|landcover|leisure|natural|water|waterway|amenity|highway|area_highway|railway|aeroway|boundary|place|"
    "barrier|power|man_made|tourism|historic|military|public_transport|sport|shop|indoor|golf|playground|"
    "cemetery|attraction|"
    "(demolished|razed|removed|destroyed|was|proposed|planned)_building"
)
#: Those that an area may have and still say nothing of a building, as a ring of a multipolygon does.
MAPPERS_KEYS = re.compile("source(_.+)?|created_by|fixme|roof_(ridge|edge)|osm_.+")
NO, YES = {"no", "false", "0", "none"}, {"yes", "true", "1"}
NOT_STANDING = {
    *("demolished", "razed", "removed", "destroyed", "collapsed", "proposed", "planned", "projected", "en_projet"),
    *("pand_gesloopt", "niet_gerealiseerd_pand", "pand_ten_onrechte_opgevoerd", "bouwvergunning_verleend", "geplant"),
}
#: As a location or a use. 1200 is ALKIS's code.
UNDERGROUND = {"underground", "underwater", "unter_der_erdoberfläche", "unter_der_erdoberflaeche", "1200"}
GARAGES = {"parking", "garage", "garages"}
#: The columns that identify a feature which has no id of its own.
IDS = ("id", "@id", "osm_id", "osm_way_id")


def _by_word(**words: str) -> dict[str, str]:
    return {word: kind for kind, listed in words.items() for word in listed.split()}


_STRUCTURES = "water_tower chimney silo storage_tank gasometer cooling_tower communications_tower"
#: Those that have openings.
_TOWERS = "tower bell_tower belfry campanile steeple church_tower clock_tower minaret castle_tower keep turret "
_TOWERS += "observation_tower watchtower watch_tower lighthouse"
#: What `man_made` says that a thing is, whatever `building` says.
MAN_MADE = _by_word(tower=_TOWERS, structure=f"{_STRUCTURES} mast obelisk reservoir_covered windmill", canopy="canopy")
#: What `tower:type` says that a tower is.
TOWER_TYPES = _by_word(
    tower=f"{_TOWERS} bell church clock castle defensive observation lookout pagoda aircraft_control",
    structure=f"{_STRUCTURES} communication telecommunication cooling lighting lightning_protection radar radio water "
    "monitoring siren ventilation transformer advertising diving climbing",
)
USES = _by_word(
    house="house detached semidetached_house semi terrace bungalow cabin farm static_caravan dwelling_house villa "
    "houseboat stilt_house trullo presbytery",
    flats="apartments residential dormitory hotel",
    office="office commercial",
    shop="retail supermarket kiosk mall",
    civic="civic public government school university college kindergarten hospital library museum fire_station "
    "train_station transportation education medical entertainment post_office pavilion",
    worship="church cathedral chapel mosque synagogue temple shrine religious monastery",
    industrial="industrial warehouse factory manufacture hangar barn stable cowshed farm_auxiliary agricultural "
    "sports_hall sports_centre stadium grandstand parking",
    shed="shed garage garages hut service outbuilding greenhouse glasshouse boathouse allotment_house toilets "
    "beach_hut ger guardhouse sty",
    tower=_TOWERS,
    canopy="roof canopy carport shelter",
    structure=f"{_STRUCTURES} transformer_tower digester slurry_tank bunker container ruins column pillar buttress "
    "steps wall antenna spire balcony bridge_structure wayside_shrine",
)
#: Each has English words, then German and French ones, and then the codes of CityGML (to 1120) and of ALKIS.
ROOFS = _by_word(
    flat="flat flachdach plat terrasse 1000",
    gable="gabled gable pitched saltbox double_saltbox gabled_height_moved crosspitched cross_gabled dual_pent "
    "satteldach versetztes_pultdach deux_pans 1020 1030 2200 3100",
    hip="hipped hip half_hipped half_hip side_hipped side_half_hipped hipped_and_gabled jerkinhead dutch_gable "
    "quadruple_saltbox walmdach krüppelwalmdach krueppelwalmdach croupe quatre_pans 1040 1050 3200 3300",
    shed="skillion shed lean_to monopitch mono_pitch pent pultdach monopente appentis 1010 2100",
    mansard="mansard mansarde mansarded french curb mansarddach mansardendach mansardwalmdach mansardé 1060 3400",
    gambrel="gambrel gambrell barn round barrel arch arched vault vaulted mansardgiebeldach bogendach tonnendach "
    "1110 3900",
    pyramid="pyramidal pyramid cone conical spire pavilion tented pyramidal_broach zeltdach kegeldach turmdach "
    "pavillon 1070 1080 1120 3500 3600 4000",
    dome="dome domed onion spherical cupola half_dome kuppeldach zwiebeldach dôme coupole 1090 3700",
)
ROOFS |= {f"{word}_roof": kind for word, kind in ROOFS.items()}
ORIENTATIONS = _by_word(along="along", across="across")
MATERIALS = _by_word(
    brick="brick bricks",
    stone="stone sandstone limestone granite marble masonry",
    concrete="concrete reinforced_concrete cement_block",
    plaster="plaster stucco render clay",
    wood="wood timber timber_framing",
    metal="metal steel tin aluminium zinc metal_sheet metal_plates",
    copper="copper",
    glass="glass mirror",
    tiles="roof_tiles tiles tile",
    slate="slate eternit",
    felt="tar_paper asphalt bitumen",
    gravel="gravel",
    grass="grass plants",
    thatch="thatch",
)
_POINTS = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw"
COMPASS = {point: 22.5 * place for place, point in enumerate(_POINTS.split())}


class Said(NamedTuple):
    """A value, the column that it is in, and the unit of length that the column's name declares."""

    text: str
    column: str
    unit: float | None


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _spellings() -> dict[str, list[tuple[str, int]]]:
    found = defaultdict(list)
    for fact, names in _COLUMNS.items():
        for rank, name in enumerate(names.split()):
            cut = [] if _NEVER_CUT.match(name) else [name[:10], _letters(name)[:10]]
            for spelling in {_letters(one) for one in (name, *cut)}:
                found[spelling].append((fact, rank))
    return dict(found)


_SPELLINGS = _spellings()


@lru_cache(maxsize=4096)
def _split_unit(column: str) -> tuple[str, float | None]:
    name = plain_key(column)
    if _letters(name) not in _SPELLINGS and (declared := _UNIT_IN_A_NAME.fullmatch(name)):
        return _letters(declared[1]), _UNITS[declared[2]]
    return _letters(name), FOOT if _letters(name) in _ALWAYS_IN_FEET else None


def unit_of(column: str) -> float | None:
    """The metres in the unit that a name such as "height_ft" or "Height (m)" declares."""
    return _split_unit(column)[1]


def facts_in(tags: Tags) -> dict[str, list[Said]]:
    """What is said of each fact, the most trusted first."""
    found = []
    for column, text in tags.items():
        name, unit = _split_unit(column)
        found += [(fact, rank, Said(text, column, unit)) for fact, rank in _SPELLINGS.get(name, ())]
    facts = defaultdict(list)
    for fact, _, said in sorted(found, key=lambda entry: entry[1]):
        facts[fact].append(said)
    return facts


def collisions(columns: set[str]) -> list[str]:
    """The columns that a Shapefile has numbered, since they and one that is read here were cut to the same name."""
    cut = {column[:8].casefold() for column in columns if len(column) == 10 and facts_in({column: ""})}
    return sorted(one for one in columns if re.fullmatch(r".{8}_[0-9]", one) and one[:8].casefold() in cut)


def word_of(facts: dict[str, list[Said]], fact: str) -> str:
    """The most trusted value, without its letter case and punctuation, or ""."""
    return plain_key(facts[fact][0].text) if facts.get(fact) else ""
