"""Invented towns as they are built, zoned and edited."""

import numpy as np
import pytest
import shapely
from PIL import Image

import cityloom
from benchmarks import ground_checks, places
from benchmarks.towns import faults_of
from cityloom.pipeline.dependencies import fingerprint
from tests.sources.town.plans import PlannedTown, town

TOWN = town((360, 240), seed=7, river=True, terrain={"relief": 14}) | {"output": {"region_size": 120, "lods": False}}
pytestmark = pytest.mark.xdist_group("invented town")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    cityloom.generate(TOWN, folder := tmp_path_factory.mktemp("town"), 1)
    return folder


def test_its_ground_and_its_buildings_are_sound(built):
    result = cityloom.open_result(built)
    assert (result.verify(), faults_of(result)) == ([], [])
    findings = list(places.findings(result, walks=False))
    assert [one for one in findings if one.is_missed or (one.most is None and one.faults > 0.02 * one.among)] == []
    assert result.names() >= {"Lot", "Building", "Terrain", "Water", "Park", "Bridge", "Spawn"}


def test_nearly_every_lot_has_one_building_which_stands_within_it(built):
    result = cityloom.open_result(built)
    lots, buildings = ground_checks.Standing(list(result.nodes("Lot"))), ground_checks.Standing.of(result)
    row_of = {lot["id"]: row for row, lot in enumerate(lots.nodes)}
    rows = [row_of[one["id"].partition(":")[0]] for one in buildings.nodes]
    assert len(set(rows)) == len(rows) > 0.9 * len(row_of)
    assert shapely.contains(shapely.buffer(lots.outlines[rows], 0.01), buildings.outlines).all()
    assert all(lot["attributes"]["frontage"] >= 5 and lot["attributes"]["district"] for lot in lots.nodes)


def test_an_edit_of_one_building_rebuilds_one_shard_and_changes_no_other_building(built):
    def nodes():
        return {node["id"]: node for node in cityloom.open_result(built).nodes()}

    before = nodes()
    chosen = next(node for node in before.values() if node["name"] == "Building" and node["attributes"].get("storeys"))
    manifest = cityloom.generate(TOWN | {"edit": [{"id": chosen["id"], "set": {"storeys": 7}}]}, built, 1)
    after, lot = nodes(), chosen["id"].partition(":")[0]
    assert (sum(not shard.reused for shard in manifest.shards), manifest.diagnostics) == (1, [])
    assert sum(node["name"] == "Floor" and node["parent"] == chosen["id"] for node in after.values()) == 7
    assert {id.partition(":")[0] for id in before | after if before.get(id) != after.get(id)} == {lot}
    cityloom.generate(TOWN, built, 1)


def test_repainting_a_corner_changes_only_the_regions_of_its_quarters(tmp_path):
    def painted(corner):
        picture = Image.new("RGB", (120, 96), "#e0c040")
        picture.paste(corner, (0, 0, 16, 16))
        picture.save(tmp_path / "zones.png")
        zoning = {"path": "zones.png", "colors": {"#e0c040": "suburb", "#d04030": "centre"}}
        return PlannedTown(town((1200, 960), pattern="grid") | {"zoning": zoning}, tmp_path)

    before, after = painted("#e0c040"), painted("#d04030")
    shards = range(before.source.shards)
    changed = {after.source.region(n) for n in shards if before.source.identity(n) != after.source.identity(n)}
    assert {(0, 3)} <= changed <= {(0, 2), (0, 3), (1, 2), (1, 3)}
    x, z = shapely.get_coordinates(shapely.centroid(after.lots.outlines[after.lots.districts == "centre"])).T
    assert (len(x) > 10, x.max() < 175, z.max() < -785) == (True, True, True)


def test_a_zone_of_style_moves_nothing_and_a_park_has_no_lots():
    def zoned(**wishes):
        zone = {"points": [[100, -100], [400, -100], [400, -400], [100, -400]], "set": wishes}
        return PlannedTown(town() | {"zoning": {"zones": [zone]}})

    plain, styled, green = PlannedTown(town()), zoned(style="timber"), zoned(district="park")
    assert (styled.lots.ids, styled.streets) == (plain.lots.ids, plain.streets)
    assert fingerprint(styled.source.identity(0)) != fingerprint(plain.source.identity(0))
    inside = shapely.box(130, -370, 370, -130)
    assert not shapely.intersects(inside, green.lots.outlines).any()
    assert shapely.intersection(green.areas("park"), inside).area > 0.65 * inside.area  # main roads stay
    assert np.any(shapely.intersects(inside, plain.lots.outlines))


def test_a_small_zone_of_park_or_country_is_planted_inside_its_block():
    square = shapely.box(40, -130, 130, -40)
    for district, kind in (("park", "park"), ("country", "wood")):
        zone = {"points": list(square.exterior.coords), "set": {"district": district}}
        planned = PlannedTown(town(pattern="suburban") | {"zoning": {"zones": [zone]}})
        assert shapely.intersection(planned.areas(kind), square).area > 0.5 * square.area


def test_an_edit_of_a_lot_that_has_moved_names_the_nearest(built):
    lot = min(node["id"] for node in cityloom.open_result(built).nodes("Lot"))
    _, east, north = lot.split("_")
    edits = [{"id": f"lot_{int(east) + 1}_{north}", "remove": True}, {"area": [0, 100, 90, 200], "remove": True}]
    moved, mirrored = cityloom.generate(TOWN | {"edit": edits}, built, 1).diagnostics
    assert (repr(lot) in moved.hint, "negative z" in mirrored.hint) == (True, True)
