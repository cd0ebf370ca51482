"""What properties say of a building: heights, units, roofs, uses and the ground."""

import pytest
import shapely

from cityloom.base.measures import measure
from tests.sources.footprints.files import feature, lot, read, write_layer
from tests.sources.footprints.towns import remarks

HEIGHT = "a height cannot be used, and is passed over"
IN_FEET = "a height names no unit, and is taken to be in feet, as the file's CRS is"
NEW_YORK = (-73.9, 40.7)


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
            {"height": 14.6, "min_height": 3, "building_use": "civic", "roof_shape": "hip"},
        ),
        ({"facade_color": "#F00", "names": {"primary": "x"}, "sources": [{"id": 1}]}, {"wall_color": "#ff0000"}),
        ({"building:levels": 2, "roof:levels": 1}, {"height": 9, "roof_height": 3}),
        ({"building:levels": 2, "roof:levels": 1, "height": 8}, {"height": 8, "roof_height": 3}),
        ({"building:levels": 2, "roof:levels": 1, "roof:height": 2}, {"height": 8, "roof_height": 2}),
        ({"building:levels": 2, "roof:levels": 0, "roof:shape": "flat"}, {"height": 6, "roof_height": 0}),
        ({"building:levels": 2, "roof:shape": "gabled"}, {"height": 8.6, "roof_height": 2.6}),
        ({"building:levels": 2, "roof:shape": "gabled", "roof:angle": 45}, {"height": 10}),
        ({"levels": 2, "roof:shape": "gabled", "roof:angle": "45°", "roof:orientation": "across"}, {"height": 11}),
        ({"levels": 2, "roof:shape": "skillion", "roof:angle": 45, "roof:direction": "E"}, {"height": 16}),
        ({"building:roof:orientation": "Across", "roof:direction": "north"}, {"roof_orientation": "across"}),
        ({"roof:direction": 0}, {"roof_direction": 360}),
        ({"roof:slope:direction": "south-west"}, {"roof_direction": 225}),
        ({"building:levels": 2, "building:min_level": 5}, {"height": 21, "min_height": 15}),
        ({"height": 70, "building:levels": 5, "building:min_level": 16}, {"min_height": 0}),
        ({"height": 12, "min_level": 1, "max_level": 4}, {"min_height": 0}),
        (
            {"building:material": "Sandstone", "roof:material": "roof_tiles"},
            {"wall_material": "stone", "roof_material": "tiles"},
        ),
        ({"max_hgt": 11, "anzahlgs": 3, "type": "church"}, {"height": 11, "levels": 3, "building_use": "worship"}),
        ({"b3_h_70p": 10.5, "b3_h_maaiveld": -1.5}, {"height": 12}),
        ({"HAUTEUR": 18}, {"height": 18}),
        ({"measuredHeight": 14.5, "storeysAboveGround": 4}, {"height": 14.5, "levels": 4}),
        ({"HEIGHTROOF": 100}, {"height": 30.48}),
        ({"Height (ft)": 100, "min_height_m": 4}, {"height": 30.48, "min_height": 4}),
        ({"bldg_ht_cm": 950}, {"height": 9.5}),
        (
            {"building_l": 2, "roof_level": 1, "roof_orien": "along", "building_m": "brick"},
            {"height": 9, "roof_orientation": "along", "wall_material": "brick"},
        ),
        ({"building": "yes", "man_made": "water_tower"}, {"building_use": "structure"}),
        ({"building": "industrial", "man_made": "silo"}, {"building_use": "structure"}),
        ({"building": "industrial", "man_made": "works"}, {"building_use": "industrial"}),
        ({"building": "church", "man_made": "tower", "tower:type": "bell_tower"}, {"building_use": "tower"}),
        ({"building": "church", "tower:type": "bell_tower"}, {"building_use": "worship"}),
        ({"building": "yes", "tower:type": "minaret"}, {"building_use": "tower"}),
        ({"building": "Bell tower"}, {"building_use": "tower"}),
        ({"building": "yes", "man_made": "tower"}, {"building_use": "tower"}),
        ({"building": "tower", "tower:type": "cooling"}, {"building_use": "structure"}),
        ({"building": "tower", "man_made": "chimney"}, {"building_use": "structure"}),
        ({"building": "water_tower", "man_made": "tower"}, {"building_use": "structure"}),
        ({"levels": 3, "roof:shape": "Mansard roof"}, {"roof_shape": "mansard", "height": 12.6}),
        ({"levels": 4, "roof:shape": "gambrel", "roof:orientation": "across"}, {"roof_height": 4.5}),
        ({"roofType": 1060}, {"roof_shape": "mansard"}),
        ({"Dachform": "3900"}, {"roof_shape": "gambrel"}),
        ({"dachform": "Krüppelwalmdach"}, {"roof_shape": "hip"}),
        ({"roof:shape": "round"}, {"roof_shape": "gambrel"}),
        ({"building": "carport"}, {"building_use": "canopy"}),
        ({"building": "yes", "wall": "no"}, {"building_use": "canopy"}),
        ({"building": "yes", "amenity": "shelter"}, {"building_use": "canopy"}),
    ],
)
def test_the_spellings_of_the_common_sources_describe_a_building(town, properties, expected):
    found = town([feature(lot(0), "a", **properties), feature(lot(20), "b", measured=5)], height="measured")
    assert {name: found.attribute(name)["a"] for name in expected} == pytest.approx(expected, abs=0.003)


def test_sentinels_and_absurd_values_are_passed_over_with_a_warning_that_names_them(town):
    heights = [-1, 0, 999, -9999, "9999.0", 999.9, 3000, "tall", "1,200", True]
    found = town([feature(lot(20 * x), x, height=text, levels=2) for x, text in enumerate(heights)])
    assert set(found.attribute("height").values()) == {6}
    (warning,) = found.index.remarks
    assert (warning.severity, warning.message, warning.count) == ("warning", HEIGHT, len(heights))
    assert warning.examples == ("0 (height = '-1')", "1 (height = '0')", "2 (height = '999')")


def test_what_is_left_without_a_height_is_counted_and_real_extremes_are_kept(town):
    given = {"a": {"levels": 255}, "b": {}, "c": {"height": 99}, "d": {"height": 1000}, "e": {"levels": 163}}
    found = town([feature(lot(20 * x), name, **tags) for x, (name, tags) in enumerate(given.items())])
    assert found.attribute("height") == {"a": 0, "b": 0, "c": 99, "d": 1000, "e": 489}
    assert found.index.without_height == 2
    assert remarks(found) == {
        "a building has no height, so the grammar chooses one": ("a", "b"),
        "a number of levels cannot be used, and is passed over": ("a (levels = '255')",),
    }


def test_feet_hold_for_every_bare_length_and_for_no_count(town):
    found = town([feature(lot(0), height=100, min_height=10, levels=8, roof_height="2 m")], height_unit="ft")
    attributes = found.buildings[0].attributes
    assert [attributes[name] for name in ("height", "min_height", "levels", "roof_height")] == [30.48, 3.048, 8, 2]


@pytest.mark.parametrize(
    ("crs", "columns", "options", "height", "is_in_doubt"),
    [
        ("EPSG:2263", {"top": [40]}, {"height": "top"}, 12.192, True),
        ("EPSG:2263", {"height": [40]}, {}, 12.192, True),
        ("EPSG:2263", {"height": [40]}, {"height_unit": "m"}, 40, False),
        ("EPSG:2263", {"height": ["40 m"]}, {}, 40, False),
        ("EPSG:2263", {"top_m": [40]}, {"height": "top_m"}, 40, False),
        ("EPSG:2263", {"height": [40], "building": ["yes"]}, {}, 40, False),
        ("EPSG:2263+6360", {"height": [40]}, {}, 12.192, False),
        ("EPSG:2263+5703", {"height": [40]}, {}, 40, False),
        ("EPSG:32618", {"height": [40]}, {}, 40, False),
    ],
)
def test_the_units_that_a_file_declares_are_applied(tmp_path, crs, columns, options, height, is_in_doubt):
    found = read(write_layer(tmp_path / "town.fgb", [lot(0, home=NEW_YORK)], crs, columns), **options)
    assert (found.buildings[0].attributes["height"], IN_FEET in remarks(found)) == (height, is_in_doubt)


@pytest.mark.parametrize(
    ("crs", "elevation", "ground"),
    [
        ("EPSG:2263+6360", "z", 30.48),
        ("EPSG:2263", "z", 30.48),
        ("EPSG:2263+5703", "z", 100),
        ("EPSG:2263", "base", 15.24),
    ],
)
def test_elevations_are_in_the_unit_of_the_crs(town, crs, elevation, ground):
    outline = shapely.force_3d(shapely.box(1012300, 188400, 1012340, 188430), 100)
    assert town([feature(outline, base=50)], crs=crs, elevation=elevation).buildings[0].origin[1] == ground


def test_elevation_comes_from_a_column_or_the_third_coordinate_and_only_if_asked_for(town):
    features = [feature(shapely.force_3d(lot(0), 310), "a", ground="-2,5 m"), feature(lot(20), "b", ground="?")]

    def grounds(**options):
        found = town(features, **options)
        level = remarks(found).get("a building has no elevation, and stands at the origin's")
        return [one.origin[1] for one in found.buildings], level

    assert grounds() == ([0, 0], None)
    assert grounds(elevation="Ground") == ([-2.5, 0], ("b",))
    assert grounds(elevation="z", output={"origin": [9, 48, 300]}) == ([10, 0], ("b",))


def test_an_elevation_that_stands_for_none_sinks_no_building(town):
    levels = [-9999, -32768, -99.99, -1000, 9999, 999, -400]
    found = town([feature(lot(20 * x), x, ground=level) for x, level in enumerate(levels)], elevation="ground")
    assert [one.origin[1] for one in found.buildings] == [0, 0, 0, 0, 0, 999, -400]
    assert remarks(found)["an elevation cannot be used, and is passed over"] == ("0", "1", "2")


@pytest.mark.parametrize(
    ("column", "options", "ground", "keys"),
    [
        ("groundelev", {"height_unit": "ft"}, 15.24, []),
        ("base", {"height_unit": "ft"}, 50, ["footprints.elevation_unit"]),
        ("base", {"height_unit": "ft", "elevation_unit": "ft"}, 15.24, []),
        ("base", {"height_unit": "ft", "elevation_unit": "m"}, 50, []),
        ("base", {}, 50, ["footprints.height_unit"]),
    ],
)
def test_a_unit_that_degrees_leave_open_is_asked_for(town, column, options, ground, keys):
    found = town([feature(lot(0, home=NEW_YORK), height=40, **{column: 50})], elevation=column, **options)
    assert (found.buildings[0].origin[1], [remark.key for remark in found.index.remarks]) == (ground, keys)


def test_columns_that_may_hold_heights_or_were_cut_alike_are_named(town):
    found = town([feature(lot(0), osm_id=71234, top=12, name="Hall", building_m="brick", building_1=2)])
    cut, without_height = sorted(found.index.remarks, key=lambda remark: remark.severity, reverse=True)
    assert (cut.examples, without_height.examples) == (("building_1",), ("71234",))
    assert "columns 'building_1', 'top' holds heights" in without_height.hint
