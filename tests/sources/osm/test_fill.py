"""Lots in the blocks of a real place that have no mapped buildings."""

import pytest
import shapely

import cityloom
from benchmarks import ground_checks, places, town_checks
from tests.sources.osm.towns import OsmTown, bbox, write_hill


@pytest.fixture
def table(here):
    """Three blocks in a row: one with a house, one that is empty, and one that is half a park."""
    town = OsmTown()
    for north in (5, 95):
        town.way([(east, north) for east in (5, 80, 155, 230)], highway="residential")
    for east in (5, 80, 155, 230):
        town.way([(east, 5), (east, 95)], highway="residential")
    town.house(40, 20)
    town.area(160, 50, 225, 90, leisure="park")
    write_hill(here, lambda east, north: 600 + 0.06 * east)
    osm = {"path": town.write(here / "town.osm").name, "bbox": bbox(1, 1, 235, 100), "fill": True}
    return {"osm": osm, "terrain": {"path": "N43E007.hgt"}, "output": {"lods": False, "origin": [7.4, 43.75, 650]}}


def test_only_the_empty_land_of_empty_blocks_is_built_on(table, tmp_path):
    table["zoning"] = {"zones": [{"points": [[80, 0], [155, 0], [155, -99], [80, -99]], "set": {"district": "centre"}}]}
    cityloom.generate(table, tmp_path / "out", 1)
    result = cityloom.open_result(tmp_path / "out")
    lots, streets = ground_checks.Standing(list(result.nodes("Lot"))), list(result.streets())
    blocks = shapely.get_x(shapely.centroid(lots.outlines)) // 77
    assert {(block, lot["attributes"]["district"]) for block, lot in zip(blocks, lots.nodes, strict=True)} == {
        (1, "centre"),
        (2, "suburb"),
    }
    park, buildings = shapely.box(160, -90, 225, -50), ground_checks.Standing.of(result)
    assert list(town_checks.faults(lots.outlines, buildings.outlines, streets, park)) == []
    assert len(buildings.nodes) > 0.9 * len(lots.nodes) > 12
    assert [one for one in places.findings(result, walks=False) if one.is_missed] == []
    assert [node["attributes"]["source_id"] for node in result.nodes("Footprint")] == ["way/7"]


def test_nothing_is_filled_unless_that_is_asked_for(table, tmp_path):
    del table["osm"]["fill"]
    cityloom.generate(table, tmp_path / "out", 1)
    assert "Lot" not in cityloom.open_result(tmp_path / "out").names()
