"""A city depends on its spec's seed and grammars, and not on how the work is cut up or shared out."""

import pytest

import cityloom
from tests.pipeline.cities import BOXES, SHEDS, city, generated, manifest_of, nodes_of, snapshot


def nodes_by_id(folder):
    nodes = nodes_of(folder)
    by_id = {node["id"]: node for node in nodes}
    assert len(by_id) == len(nodes) == manifest_of(folder)["totals"]["nodes"]
    return by_id


@pytest.mark.parametrize(("region_size", "shards"), [(60, 6), (240, 1)])
def test_the_nodes_are_the_same_at_any_region_size(library_city, tmp_path, region_size, shards):
    generated(city(3, 2, region_size=region_size), tmp_path)
    assert len(manifest_of(tmp_path)["shards"]) == shards
    assert nodes_by_id(tmp_path) == nodes_by_id(library_city)


def test_the_bytes_are_the_same_with_one_worker_and_with_two(library_city, tmp_path):
    cityloom.generate(city(3, 2, region_size=120), tmp_path, workers=2)
    assert snapshot(tmp_path) == snapshot(library_city)


def test_the_bytes_are_the_same_when_shards_outnumber_what_the_pool_holds(tmp_path):
    spec = city(5, 4, BOXES, region_size=60)
    cityloom.generate(spec, tmp_path / "pool", workers=2)
    assert snapshot(tmp_path / "pool") == snapshot(generated(spec, tmp_path / "alone"))


def test_the_bytes_are_the_same_in_a_folder_and_on_s3(tmp_path, s3_location):
    spec = city(2, 2, SHEDS, region_size=60)
    cityloom.generate(spec, s3_location, workers=2)
    assert snapshot(s3_location) == snapshot(generated(spec, tmp_path))


def test_another_seed_gives_another_city(tmp_path):
    first, second = (generated(city(1, 1, SHEDS, seed=seed), tmp_path / str(seed)) for seed in (1, 2))
    assert [shed["size"] for shed in nodes_of(first, "Shed")] != [shed["size"] for shed in nodes_of(second, "Shed")]


def test_a_shard_keeps_its_files_when_the_city_grows_around_it(tmp_path):
    small, large = (generated(city(side, side, BOXES, region_size=60), tmp_path / str(side)) for side in (3, 4))
    assert snapshot(small / "shards" / "1_1") == snapshot(large / "shards" / "1_1") != {}
