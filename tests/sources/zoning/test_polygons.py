"""Zones that are drawn in the spec, or read from a file."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely

from cityloom.base import limits
from cityloom.base.errors import InputError
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.survey import SurveyRequest
from cityloom.sources.zoning.attributes import as_attributes
from cityloom.sources.zoning.child import survey
from cityloom.spec.parser import parse_spec
from cityloom.spec.sources import Footprints
from tests.sources.footprints.files import HOME, feature, lot, write_geojson, write_layer
from tests.sources.zoning.paintings import COLORS, at, painted, square, zones_of

pytestmark = pytest.mark.usefixtures("here")


def test_without_zones_nothing_is_set():
    zones = zones_of()
    assert not zones
    assert zones.at(np.zeros((3, 2))) == {}


def test_each_attribute_is_that_of_the_topmost_zone_that_sets_it():
    painted("r").save("a.png")
    drawn = [square(0, -60, 60, district="town", height=20), square(40, -40, 60, style="timber", storeys=2)]
    zones = zones_of(path="a.png", colors={"#f00": COLORS["#ff0000"]}, zones=drawn, params={"storey_height": 4})
    assert at(zones, (90, -90), (10, -10), (50, -10), (90, -10)) == [
        {"district": "downtown"},
        {"district": "town", "height": 20, "storeys": 5},
        {"district": "town", "style": "timber", "storeys": 2},
        {"district": "downtown", "style": "timber", "storeys": 2},
    ]
    assert [len(column) for column in zones.at(np.zeros((0, 2))).values()] == [0] * 4


def test_many_points_get_what_each_gets_alone():
    chance = np.random.default_rng(1)
    drawn = [{"points": (chance.random((4, 2)) * (100, -100)).tolist(), "set": {"n": n}} for n in range(20)]
    zones, points = zones_of(zones=drawn), chance.random((300, 2)) * (100, -100)
    together = at(zones, *points)
    assert together == [at(zones, point)[0] for point in points]
    assert len({one.get("n") for one in together}) > 10


def test_attributes_say_nothing_of_zones_elsewhere():
    zones = zones_of(zones=[square(0, -50, 50, district="park"), square(50, -100, 50, mood="dark", district="town")])
    assert as_attributes(zones.at(np.array([[10.0, -10], [20, -10]]))) == {"district": "park"}


def test_a_zone_that_misses_the_city_or_has_no_area_is_warned_of():
    line = {"points": [[0, 0], [10, -10], [20, -20]], "set": {"a": 1}}
    outside, empty = zones_of(zones=[square(0, 0, 50, a=1), square(0, -50, 50, a=1), line]).diagnostics
    assert (outside.key, empty.key) == ("zoning.zones.0", "zoning.zones.2")
    assert "negative z" in outside.hint
    assert "no area" in empty.message


def test_geojson_in_metres_with_its_properties_as_attributes(here):
    ring = shapely.box(0, 0, 50, 100) - shapely.box(10, 10, 20, 20)
    columns = {"DISTRICT": "town", "height": "12 m", "code": "007", "n": 2, "shop": True, "layer": "x", "a b": 1}
    features = [feature(ring, **columns), feature(shapely.box(40, 90, 60, 99), district="park", n=None)]
    write_geojson(path := here / "a.geojson", [*features, feature(shapely.Point(1, 1), district="park")])
    path.write_text(json.dumps(json.loads(path.read_text()), indent=1), "utf-8-sig", newline="\r\n")
    zones, town = zones_of(path="a.geojson"), {"district": "town", "height": 12, "storeys": 4, "code": "007", "n": 2}
    town["shop"] = True
    assert at(zones, (5, -5), (15, -15), (45, -95), (5, 5)) == [town, {}, town | {"district": "park"}, {}]
    assert ["1 of the features" in one.message for one in zones.diagnostics] == [True]


def test_a_zipped_shapefile_is_placed_by_its_own_system(here):
    write_layer(here / "a.zip", np.array([lot(20, 60, 10, 10)]), "EPSG:25832", {"district": ["park"]})
    zones = zones_of(place=(*HOME, 0), path="a.zip")
    assert at(zones, (21, -61), (29, -69), (19, -61), (21, -71)) == [{"district": "park"}] * 2 + [{}] * 2


def test_a_fault_of_the_file_names_its_place(here):
    (here / "a.geojson").write_text('{"type": "FeatureCollection",\n"features": [,]}')
    with pytest.raises(InputError, match=r"a\.geojson:2:14: error: is not valid JSON"):
        zones_of(path="a.geojson")
    (here / "a.shp").write_bytes(b"")
    with pytest.raises(InputError, match=r"zoning\.path: 'a\.shp' is one of several files; zip"):
        zones_of(path="a.shp")


BOX = shapely.box(0, 0, 500, 500)


@pytest.mark.parametrize(
    ("features", "limit", "problem"),
    [
        ([feature(lot(0), district="park")], "", "seems to have longitudes"),
        ([feature(BOX.exterior.centroid, district="park")], "", "has no polygons"),
        ([feature(BOX)], "", "no polygon with properties"),
        ([feature(BOX, a=1), feature(BOX, height="tall")], "", "'height' in feature 2 that must be a number"),
        ([feature(BOX, a=1)] * 2, "ZONES", "2 features, and the limit is 1"),
        ([feature(BOX, a=1)], "ZONE_CORNERS", "corners, and the limit is 1"),
        ([feature(BOX, a=1, b=2)], "ZONE_ATTRIBUTES", "2 columns, and the limit is 1"),
        ([feature(BOX, a="text")], "ZONE_TEXT", "characters in its columns"),
    ],
)
def test_a_file_that_cannot_be_meant_is_refused(here, monkeypatch, features, limit, problem):
    path = str(write_geojson(here / "a.geojson", features))
    request = SurveyRequest(path=path, footprints=Footprints(path=path), origin=None, region_size=0, storey_height=0)
    if limit:
        monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(FootprintError, match=problem):
        survey(request, Path(here))


@pytest.mark.parametrize(
    ("zoning", "problem"),
    [
        ({"path": "a.PNG"}, r"zoning\.colors: this key is required with a picture"),
        ({"colors": COLORS}, r"zoning\.path: this key is required"),
        ({"path": "a", "colors": {"red": "park"}}, r"zoning\.colors\.red: is not a colour"),
        ({"path": "a", "colors": {"#f00": "park", "#FF0000": "town"}}, "is the same colour as '#f00'"),
        ({"path": "a", "colors": {"#f00": 3}}, r"zoning\.colors\.#f00: must be a district"),
        ({"path": "a", "colors": {"#f00": {"height": -1}}}, r"zoning\.colors\.#f00\.height: must be a number from 0"),
        ({"zones": [square(0, 0, 9, storeys=2.5)]}, r"zoning\.zones\.0\.set\.storeys: must be a whole number"),
        ({"zones": [square(0, 0, 9, district=1)]}, r"set\.district: must be a string"),
        ({"zones": [square(0, 0, 9, wall_color="red")]}, r"set\.wall_color: must be a colour"),
        ({"zones": [square(0, 0, 9, **{"wall color": 1})]}, "is not an attribute's name"),
        ({"zones": [{"points": [[0, 0, 0]] * 3, "set": {}}]}, r"zoning\.zones\.0\.points\.0: must be two numbers"),
        ({"zones": [square(0, 0, 9, **{f"a{n}": 1}) for n in range(65)]}, "limit of 64 different attributes"),
    ],
)
def test_a_fault_of_the_table_names_its_key(zoning, problem):
    with pytest.raises(InputError, match=problem):
        zones_of(**zoning)


def test_an_object_has_no_zoning():
    with pytest.raises(InputError, match="zoning: needs a city"):
        parse_spec({"object": {"goal": "House", "size": [9, 6, 9]}, "zoning": {}})
