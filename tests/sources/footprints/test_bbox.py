"""`bbox`, and GeoParquet as Overture publishes it."""

import json

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
import shapely

from cityloom.base import limits
from cityloom.sources.footprints.bbox import missed
from tests.sources.footprints.files import DRIVERS, feature, in_degrees, lot, read, write_geojson, write_layer
from tests.sources.footprints.samples import HOUSE, WRITERS, column, export, features_in, refused

#: The last straddles the box's edge, with its middle outside.
ROW = [lot(0), lot(93), lot(9_000), lot(-20_000), lot(97, 20)]
REFS = {"ref": np.array(list("abcde"), object)}


def box(west=-10, east=100, home=(9, 48)):
    (left, south), (right, north) = shapely.get_coordinates(
        in_degrees(shapely.LineString([(west, -50), (east, 50)]), home)
    )
    return [float(left), float(south), float(right), float(north)]


def overture(path, rows, boxes="bbox", **writing):
    """Each row is an outline and its columns. `boxes` names the column of boxes."""
    outlines = [outline for outline, _ in rows]
    names = {name for _, columns in rows for name in columns}
    table = {name: [columns.get(name) for _, columns in rows] for name in names}
    about = {"encoding": "WKB", "geometry_types": []}
    if boxes:
        sides = ("xmin", "ymin", "xmax", "ymax")
        table[boxes] = [dict(zip(sides, bounds, strict=True)) for bounds in shapely.bounds(outlines).tolist()]
        about |= {} if boxes == "bbox" else {"covering": {"bbox": {side: [boxes, side] for side in sides}}}
    geo = {"version": "1.1.0", "primary_column": "geometry", "columns": {"geometry": about}}
    table = pyarrow.table(table | {"geometry": shapely.to_wkb(outlines)}, metadata={"geo": json.dumps(geo)})
    pyarrow.parquet.write_table(table, path, **writing)
    return path


@pytest.mark.parametrize("suffix", DRIVERS)
@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:31467"])
def test_only_what_has_its_middle_in_the_box_is_built_or_listed(tmp_path, suffix, crs):
    found = read(write_layer(tmp_path / f"town.{suffix}", ROW, crs, REFS), id="ref", bbox=box())
    assert (sorted(found.attribute("area")), found.skipped) == (["a", "b"], [])


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_takes_a_box_and_says_where_its_data_lies(tmp_path, suffix):
    path = export(tmp_path, suffix)
    assert column(features_in(path, bbox=[9.0008, 47.9, 9.1, 48.1]), "ref") == ["007"]
    error = refused(path, bbox=[47.9, 8.9, 48.1, 9.1])
    assert error.message.endswith("its latitudes first: its data lies in [9, 48, 9.0012, 48.0003]")
    assert (error.key, error.hint) == ("bbox", "write bbox = [8.9, 47.9, 9.1, 48.1]")


@pytest.mark.filterwarnings("ignore:'crs' was not provided")
@pytest.mark.parametrize("suffix", ["gpkg", "fgb", "zip"])
def test_what_is_far_from_the_box_is_not_read(tmp_path, monkeypatch, suffix):
    path = write_layer(tmp_path / f"town.{suffix}", ROW, "EPSG:25832", REFS, declared=False)
    assert "are projected, but names no CRS" in refused(path, bbox=box()).message
    monkeypatch.setattr(limits, "FEATURES", 3)
    assert sorted(column(features_in(path, crs="EPSG:25832", bbox=box()), "ref")) == ["a", "b"]
    assert "footprints.bbox" in refused(path, crs="EPSG:25832").hint
    assert "though its data lies in [8.73" in refused(path, crs="EPSG:25832", bbox=box(4000, 5000)).message


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:32760"])
def test_a_box_may_cross_the_date_line_or_be_far_larger_than_the_data(tmp_path, crs):
    home = (180, -16.8)
    path = write_layer(tmp_path / "fiji.gpkg", [lot(x, home=home) for x in (-40, 40, 300, -300, 9000)], crs, REFS)
    assert sorted(column(features_in(path, bbox=box(-100, 100, home)), "ref")) == ["a", "b"]
    assert sorted(column(features_in(path, bbox=[10, -80, 180, 80]), "ref")) == ["a", "d"]


@pytest.mark.parametrize("boxes", ["bbox", "cover", None])
@pytest.mark.parametrize("statistics", [True, False])
def test_parquet_past_the_limit_is_read_within_a_box(tmp_path, monkeypatch, boxes, statistics):
    rows = [(lot(3000 * place), {"id": str(place)}) for place in range(12)]
    path = overture(tmp_path / "town.parquet", rows, boxes, row_group_size=4, write_statistics=statistics)
    monkeypatch.setattr(limits, "FEATURES", 2)
    assert features_in(path, bbox=box(14_900, 15_100)).tags == [{"id": "5"}]
    assert "its data lies in [9, 47.9991, 9.4423, 48.0001]" in refused(path, bbox=[2, 48, 3, 49]).message


def test_row_groups_far_from_the_box_are_not_opened(tmp_path):
    path = overture(tmp_path / "town.parquet", [(lot(0), {"id": "a"}), (lot(9000), {"id": "b"})], row_group_size=1)
    far, content = pyarrow.parquet.read_metadata(path).row_group(1), bytearray(path.read_bytes())
    for place in range(far.num_columns):
        start = far.column(place).data_page_offset
        content[start : start + 8] = b"\xff" * 8
    path.write_bytes(content)
    assert column(features_in(path, bbox=box()), "id") == ["a"]
    assert refused(path).message.startswith("cannot be read as GeoParquet")


@pytest.mark.parametrize("is_named", [True, False])
def test_parts_stay_or_go_with_their_building(tmp_path, is_named):
    features = [feature(lot(-500, -500, 2000, 2000), "park", leisure="park")]
    for name, x, y in (("in", 70, 0), ("out", 90, 20)):
        mark = {"building_id": name} if is_named else {"building:part": "yes"}
        features.append(feature(lot(x, y, 40), name, building="yes"))
        features += [feature(lot(x + at, y, 8), f"{name}{at}", **mark) for at in (0, 32)]
    assert features_in(write_geojson(tmp_path / "town.geojson", features), bbox=box()).ids == ["in", "in0", "in32"]


def test_a_box_with_only_a_park_in_it_has_no_buildings(tmp_path):
    features = [feature(lot(0), leisure="park"), feature(lot(500), building="yes"), feature(None, building="yes")]
    assert refused(write_geojson(tmp_path / "town.geojson", features), bbox=box()).key == "bbox"


def test_a_miss_suggests_a_swap_only_if_that_would_hit():
    error = missed([2.2, 48.8, 2.4, 48.9], (7.40912, 43.7, 7.45, 43.76))
    assert error.message == "has nothing in bbox [2.2, 48.8, 2.4, 48.9]: its data lies in [7.4091, 43.7, 7.45, 43.76]"
    assert error.hint.startswith("bbox is [west, south, east, north]")
    assert missed([-17, 179, -16, 180], (179.5, -17, -179.5, -16)).hint == "write bbox = [179, -17, 180, -16]"


def test_overtures_columns(tmp_path):
    hall = {"id": "hall", "subtype": "civic", "class": "post_office", "names": {"primary": "Hôtel", "common": None}}
    hall |= {"height": 14.5, "num_floors": 3, "facade_color": "#A52", "facade_material": "cement_block"}
    hall |= {"roof_shape": "half_hipped", "roof_height": 4.0, "roof_material": "roof_tiles", "roof_color": "#112233"}
    rows = [
        (HOUSE, hall),
        (lot(0), {"id": "low", "subtype": "outbuilding", "level": -1, "is_underground": False}),
        (lot(20), {"id": "metro", "height": 5.0, "is_underground": True}),
        (lot(40), {"id": "gate", "height": 9.0, "has_parts": True}),
        (lot(40, width=4), {"id": "arch", "building_id": "gate", "height": 12.0, "min_height": 9.0}),
    ]
    path = overture(tmp_path / "town.parquet", rows)
    found = read(path)
    built = {one.attributes["source_id"]: one.attributes for one in found.buildings}
    expected = {"height": 14.5, "levels": 3, "building_use": "civic", "wall_color": "#aa5522", "roof_height": 4}
    expected |= {"wall_material": "concrete", "roof_shape": "hip", "roof_material": "tiles", "roof_color": "#112233"}
    assert {name: built["hall"][name] for name in expected} == expected
    assert (built["low"]["building_use"], found.reasons) == ("shed", {"metro": "is underground"})
    assert (built["arch"]["part_of"], built["arch"]["min_height"]) == ("gate", 9)
    assert column(features_in(path), "name")[:2] == ["Hôtel", None]
    assert column(features_in(write_geojson(tmp_path / "a.geojson", [feature(HOUSE, **hall)])), "name") == ["Hôtel"]
