"""Outlines, ids and properties, good and bad."""

import math

import pytest
import shapely

from cityloom.footprints.errors import FootprintError
from cityloom.footprints.properties import describe, tidy_tags
from cityloom.measures import measure
from tests.footprints.files import feature, in_degrees, lot, read, write_geojson


@pytest.fixture
def town(tmp_path):
    return lambda features, **options: read(write_geojson(tmp_path / "town.geojson", features), **options)


def polygon(*rings):
    return {"type": "Polygon", "coordinates": rings}


def test_odd_and_invalid_outlines_keep_their_areas(town):
    box, court = shapely.box, shapely.box(0, 0, 20, 20) - shapely.box(5, 5, 15, 15)
    outlines = {
        "concave": (box(0, 0, 20, 20) - box(10, 10, 20, 20), 300),
        "court": (court, 300),
        "parts": (shapely.MultiPolygon([court, box(30, 0, 35, 5)]), 325),
        "bow tie": (shapely.Polygon([(0, 0), (10, 10), (10, 0), (0, 10)]), 50),
        "overlap": (shapely.MultiPolygon([box(0, 0, 10, 10), box(5, 0, 15, 10)]), 150),
        "spike": (shapely.Polygon([(0, 0), (10, 0), (20, 0), (10, 0), (10, 10), (0, 10)]), 100),
        "mixed": (shapely.GeometryCollection([box(0, 0, 4, 4), shapely.Point(9, 9)]), 16),
    }
    features = [feature(in_degrees(outline), name) for name, (outline, _) in outlines.items()]
    found = town([*features, feature(polygon(lot(0).exterior.coords[:-1]), "open")])
    areas = {name: area for name, (_, area) in outlines.items()} | {"open": 80}
    assert found.attribute("area") == pytest.approx(areas, abs=0.05)
    assert (found.index.repaired, found.skipped) == (3, [])


def test_winding_the_first_corner_and_a_third_coordinate_change_nothing(town):
    corners = lot(0).exterior.coords[:-1]
    others = [lot(0).reverse(), shapely.Polygon(corners[2:] + corners[:2]), shapely.force_3d(lot(0), 300)]
    assert [town([feature(other)]).buildings for other in others] == [town([feature(lot(0))]).buildings] * 3


def test_every_bad_feature_is_listed_with_its_reason_and_disturbs_no_other(town):
    unreadable, corners = "has geometry that cannot be read", lot(0).exterior.coords[:]
    bad = [
        (lot(0).centroid, "is a point"),
        (shapely.LineString(corners), "is a line"),
        (None, "has no geometry"),
        (polygon(), "has no geometry"),
        ({"type": "Blob", "coordinates": []}, unreadable),
        ("POLYGON", unreadable),
        (polygon([["a", "b"]] * 4), unreadable),
        (polygon([corners[0], (math.nan, 48), *corners[2:]]), "has coordinates that are not numbers on the Earth"),
        (polygon([corners[0], (1e300, 48), *corners[2:]]), "has coordinates that are not numbers on the Earth"),
        (polygon(corners[:2]), "is smaller than 1 m²"),
        (lot(0, depth=0.05), "is smaller than 1 m²"),
        (lot(0, width=2500), "is more than 2,000 m across"),
        (lot(0, home=(0, 0)), "is more than 200 km from the origin"),
        (lot(0, home=(-171, -48)), "is more than 200 km from the origin"),
        (shapely.segmentize(lot(0), 3e-8), "has more than 10,000 corners"),
    ]
    good = [feature(lot(20 * x), f"good {x}") for x in range(3)]
    untyped = {"id": "untyped", "geometry": lot(90).__geo_interface__, "properties": []}
    odd = [None, 3, {"type": "Feature", "id": "bare"}, untyped, good[0]]
    found = town([*odd, *(feature(geometry, place) for place, (geometry, _) in enumerate(bad)), *good])
    assert list(found.attribute("area")) == ["good 0", "good 1", "good 2", "untyped"]
    assert found.reasons == {str(place): reason for place, (_, reason) in enumerate(bad)} | {
        "entry 1": "is not a feature",
        "entry 2": "is not a feature",
        "bare": "has no geometry",
        "good 0": "is a copy of another feature",
    }


def test_a_file_with_nothing_to_build_says_why(town):
    with pytest.raises(FootprintError, match="2 of 2 features are skipped because each is a point"):
        town([feature(lot(x).centroid) for x in (0, 20)])


def test_a_town_across_the_date_line_is_one_town(town):
    found = town([feature(lot(x, home=(180, -16.8)), x) for x in (-45, -5, 35)])
    assert found.index.origin == (180, -16.8, 0)
    assert [one.origin[0] for one in found.buildings] == pytest.approx([-40, 0, 40], abs=0.01)
    assert list(found.attribute("area").values()) == pytest.approx([80] * 3, abs=0.05)


def test_new_buildings_at_the_edge_do_not_move_the_origin(town):
    old = [feature(lot(20 * x), x) for x in range(5)]
    assert town([*old, feature(lot(9000, 9000), "far")]).index.shares[:1] == town(old).index.shares


def test_a_building_belongs_to_the_region_of_a_point_inside_it(town):
    hook = in_degrees(shapely.box(1, 1, 290, 290) - shapely.box(9, 9, 290, 290))  # its centroid is in (0, 0)
    shares = town([feature(hook), feature(lot(50_000, 10))], output={"region_size": 100, "origin": [9, 48, 0]})
    assert [share.region for share in shares.index.shares] == [(500, 0), (0, 1)]


def test_an_id_is_the_columns_or_else_the_features_or_else_the_outlines(town):
    given = [("own", {"Ref": "a:b/c"}), (2**63 + 1, {}), (0, {}), (-4, {"id": "x"}), (None, {"ID": 5.0}), (None, {})]
    features = [feature(lot(20 * x), own) | {"properties": more} for x, (own, more) in enumerate(given)]
    (hashed,) = town(features[-1:]).attribute("area")
    assert town(features, id="ref").attribute("area").keys() == {"a:b/c", str(2**63 + 1), "0", "-4", "5", hashed}
    with pytest.raises(FootprintError) as caught:
        town(features, id="reff")
    assert (caught.value.key, caught.value.hint) == ("id", "did you mean 'Ref'?")


def test_features_that_share_an_id_are_all_built(town):
    features = [feature(lot(0), 1, height=5), feature(lot(0), 1, height=9), feature(lot(20), 1, height=5)]
    found = town(features)
    assert (len({one.id for one in found.buildings}), list(found.attribute("area"))) == (3, ["1"])
    assert town(features[::-1]) == found


def test_elevation_comes_from_a_column_or_the_third_coordinate_and_only_if_asked_for(town):
    features = [feature(shapely.force_3d(lot(0), 310), "a", ground="-2,5 m"), feature(lot(20), "b", ground="?")]

    def grounds(**options):
        found = town(features, **options)
        return [one.origin[1] for one in found.buildings], found.index.without_elevation

    assert grounds() == ([0, 0], 0)
    assert grounds(elevation="Ground") == ([-2.5, 0], 1)
    assert grounds(elevation="z", output={"origin": [9, 48, 300]}) == ([10, 0], 1)


def test_heights_that_are_missing_or_unusable_are_counted(town):
    found = town([feature(lot(20 * x), x, height=text) for x, text in enumerate([9, None, "tall", -3, "1,200", True])])
    index = found.index
    assert (index.without_height, index.unusable_heights, index.unusable_example) == (5, 4, ("2", "tall"))


def test_numbers_are_read_as_people_type_them():
    typed = {"12": 12, "12 m": 12, "12M": 12, "12,5": 12.5, "40'": 12.192, "5'6\"": 1.6764, "130 ft": 39.624}
    typed |= {
        "3;4": 4,
        "3-4": 4,
        "3 - 4 ft": 1.2192,
        "~7": 7,
        "1e1": 10,
        "\uff11\uff12": 12,
        "12\u00a0m": 12,
        "40\u2019": 12.192,
    }
    assert {text: measure(text) for text in typed} == pytest.approx(typed)
    unclear = ["", "tall", "1,200", "1.200,5", "12 5", "nan", "inf", "1e999", "3 floors", "3;x"]
    assert [measure(text) for text in unclear] == [None] * len(unclear)


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({"HEIGHT": "12 m", "Building:Levels": 9}, {"height": 12, "levels": 9}),
        ({"height": "n/a", "building:levels": "3;4", "roof:height": 2}, {"height": 14}),
        ({"tags": {"height": "40'", "building": "Church"}}, {"height": 12.192, "building_use": "worship"}),
        ({"Tags": '{"building:levels": 2}'}, {"height": 6}),
        ({"other_tags": '"name"=>"a \\"b\\"","height"=>"8"'}, {"height": 8}),
        ({"tags": {"height": 5}, "height": 6}, {"height": 6}),
        ({"tags": {"height": 5}, "height": None}, {"height": 5}),
        ({"measured": 20, "height": 6}, {"height": 20}),
        ({"measured": "", "height": 6}, {"height": 6}),
        ({"height": 9, "building:min_level": 1}, {"min_height": 3}),
        ({"height": 9, "min_height": 9}, {"min_height": 0}),
        ({"building:colour": "Light Blue", "roof:colour": "A52"}, {"wall_color": "#add8e6", "roof_color": ""}),
        (
            {"num_floors": 4, "min_floor": 1, "class": None, "subtype": "education", "roof_shape": "hipped"},
            {"height": 12, "min_height": 3, "building_use": "civic", "roof_shape": "hip"},
        ),
        ({"facade_color": "#F00", "names": {"primary": "x"}, "sources": [{"id": 1}]}, {"wall_color": "#ff0000"}),
    ],
)
def test_the_usual_tags_and_overtures_columns_describe_a_building(properties, expected):
    described, _ = describe(tidy_tags(properties), "measured", 1.0, 3.0)
    assert {name: getattr(described, name) for name in expected} == expected


def test_feet_hold_for_every_bare_length_and_for_no_count(town):
    found = town([feature(lot(0), height=100, min_height=10, levels=8, roof_height="2 m")], height_unit="ft")
    attributes = found.buildings[0].attributes
    assert [attributes[name] for name in ("height", "min_height", "levels", "roof_height")] == [30.48, 3.048, 8, 2]
