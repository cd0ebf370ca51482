"""What must hold for every kind of source. A new kind fails here until it has a sample."""

import json
import pickle
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import cityloom
from cityloom import pipeline, sources
from cityloom.assets.files import Files
from cityloom.pipeline.dependencies import fingerprint
from cityloom.spec.parser import parse_spec
from cityloom.spec.tables import KINDS
from tests.pipeline.cities import generated, grammar, nodes_of
from tests.sources.footprints.files import feature, lot, write_geojson
from tests.sources.osm.towns import OsmTown, bbox

RULES = grammar("""
    @rule("Block")
    def block(s):
        s.extrude(s.uniform(5, 20)).goal("Body", width=s.size.x)

    @rule("Body")
    def body(s):
        s.fill(RED)
""")
SMALL_REGIONS = 60


def grid(edited):
    return {"width": 3, "length": 4 if edited else 3}


def objects(edited):
    return {"size": [20, 0, 20], "count": 24 if edited else 23}


def footprints(edited):
    lots = [feature(lot(45 * x, 45 * y), f"{x}-{y}", height=9) for x in range(4) for y in range(3)]
    lots[0]["properties"]["height"] += edited
    write_geojson(Path("town.geojson"), lots)
    return {"path": "town.geojson"}


def osm(edited):
    town = OsmTown()
    for x in range(3):
        town.way([(100 * x, 0), (100 * x + 100, 0)], highway="residential")
        town.house(100 * x + 50, 20, height=9 + (edited and not x))
    return {"path": town.write(Path("town.osm")).name, "bbox": bbox(0, -20, 300, 40)}


def town(edited):
    street = {"points": [[0, -70], [90, 0]], "name": "High Street" if edited else "Low Street"}
    return {"size": [360, 240], "pattern": "suburban", "streets": [street]}


#: Each writes its files into the current folder and returns its table. An edit changes a few start shapes.
SAMPLES = {"grid": grid, "object": objects, "footprints": footprints, "osm": osm, "town": town}


@dataclass
class Sample:
    kind: str

    def table(self, edited=False, region_size=SMALL_REGIONS):
        return {
            "grammars": [{"name": "rules.py", "source": RULES}],
            self.kind: SAMPLES[self.kind](edited) | {"goal": "Block"},
            "output": {"region_size": region_size, "lods": False},
        }


@pytest.fixture(params=KINDS)
def sample(request, here):
    return Sample(request.param)


@pytest.fixture
def plan(sample, here):
    return pipeline.plan(parse_spec(sample.table()), Files(here))


def by_id(folder):
    return {node["id"]: node for node in nodes_of(folder)}


def test_every_table_has_a_class_and_a_sample():
    assert set(KINDS) == set(sources.KINDS) == set(SAMPLES)


def test_the_city_is_the_same_at_any_region_size(sample, tmp_path):
    results = [
        generated(sample.table(region_size=size), tmp_path / str(size))
        for size in (SMALL_REGIONS, 240 if sample.kind in ("osm", "town") else 100, 5000)
    ]
    shards = [len(cityloom.open_result(folder).manifest.shards) for folder in results]
    assert shards[0] > shards[1] > 1
    assert by_id(results[0]) == by_id(results[1]) == by_id(results[2]) != {}
    assert [cityloom.open_result(folder).verify() for folder in results] == [[], [], []]


def test_an_edit_rebuilds_only_its_shards_and_gives_what_a_fresh_run_gives(sample, tmp_path):
    def nodes_by_region(table):
        plan, nodes = pipeline.plan(parse_spec(table), Files(tmp_path / "here")), defaultdict(list)
        every = by_id(tmp_path / "out")

        def root_of(id):
            return root_of(every[id]["parent"]) if every[id]["parent"] else id

        for id, node in every.items():
            nodes[root_of(id)].append(node)
        return {plan.region(shard): [nodes[id] for id in plan.source.starts(shard).ids] for shard in range(plan.shards)}

    generated(table := sample.table(), tmp_path / "out")
    before = nodes_by_region(table)
    manifest = cityloom.generate(table := sample.table(edited=True), tmp_path / "out", 1)
    changed = {region for region, roots in nodes_by_region(table).items() if roots != before.get(region)}
    assert {shard.region for shard in manifest.shards if not shard.reused} == changed
    assert 0 < len(changed) < len(manifest.shards)
    assert by_id(tmp_path / "out") == by_id(generated(table, tmp_path / "fresh"))


def test_shards_go_row_by_row_and_share_out_the_start_shapes(plan):
    source, shards = plan.source, range(plan.shards)
    regions, ids = [source.region(shard) for shard in shards], [source.starts(shard).ids for shard in shards]
    assert regions == sorted(set(regions), key=lambda region: region[::-1])
    homes = source.shard_of_each()
    units = [source.numbered(np.array([unit])).ids for unit in range(len(homes))]
    everything = [id for unit in units for id in unit]
    assert len(set(everything)) == len(everything)
    assert source.numbered(np.arange(len(homes))).ids == everything
    for shard, own in enumerate(ids):
        its_units = [units[unit] for unit in np.flatnonzero(homes == shard)]
        assert sorted(id for unit in its_units for id in unit) == sorted(own)
        assert all(
            id in its_units[place] for id, place in zip(own, source.units_of(shard, range(len(own))), strict=True)
        )
    for region, own in zip(regions, ids, strict=True):
        assert source.regions_with(own[0]) in (None, [region])


def test_it_knows_where_its_start_shapes_are(plan, sample, tmp_path):
    source, nodes = plan.source, by_id(generated(sample.table(), tmp_path / "out"))
    west, north, east, south = source.bounds()
    units = range(len(source.shard_of_each()))
    for number, id in ((unit, id) for unit in units for id in source.numbered(np.array([unit])).ids):
        x, _, z = nodes[id]["origin"] + np.array(nodes[id]["size"]) / 2 @ nodes[id]["axes"]
        assert (west <= x <= east, north <= z <= south) == (True, True)
        around = [x - 1, z - 1, x + 1, z + 1]
        assert (source.reaching(around)[number], source.meets(around) or nodes[id]["name"] == "Ground") == (True, True)
    assert not source.reaching([west, south - 1, west + 1, south]).all()
    assert not source.meets([east + 100, north, east + 200, south])


def test_another_process_gets_the_same_source(plan):
    copy = pickle.loads(pickle.dumps(plan))
    assert json.loads(copy.to_bytes()) == json.loads(plan.to_bytes())
    for shard in range(plan.shards):
        assert fingerprint(copy.source.identity(shard)) == fingerprint(plan.source.identity(shard))
        assert copy.source.starts(shard).ids == plan.source.starts(shard).ids


def test_its_inputs_are_all_that_it_reads(plan, sample, here, tmp_path):
    inputs, elsewhere = type(plan.source).inputs(plan.spec, here), tmp_path / "elsewhere"
    elsewhere.mkdir()
    table = sample.table()
    table[sample.kind] |= inputs.paths
    for name, path in inputs.files.items():
        path.rename(elsewhere / name)
    moved = pipeline.plan(parse_spec(table), Files(elsewhere))
    assert fingerprint(moved.source.identity(0)) == fingerprint(plan.source.identity(0))
