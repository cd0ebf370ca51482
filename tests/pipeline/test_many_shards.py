"""A manifest is never held as objects, and is still used as if it were."""

import copy
import json
import pickle
import shutil
import tracemalloc

import pytest

import cityloom
from cityloom.base.errors import InputError
from cityloom.pipeline import root_files
from cityloom.storage import spool
from cityloom.storage.manifest import DamagedManifestError, Manifest
from tests.pipeline.cities import BOXES, city, generated, grammar, manifest_of, snapshot

SPEC = city(3, 2, BOXES, region_size=60)


@pytest.fixture(scope="module")
def six(tmp_path_factory):
    return generated(SPEC, tmp_path_factory.mktemp("six"))


def test_a_manifests_lists_are_used_as_lists_are(six):
    manifest, stored = cityloom.open_result(six).manifest, manifest_of(six)
    assert json.loads(manifest.model_dump_json(exclude_none=True)) == stored
    assert b"".join(manifest.pieces()) == (six / "manifest.json").read_bytes()
    assert Manifest.model_validate(manifest.model_dump()) == manifest
    assert pickle.loads(pickle.dumps(manifest)) == copy.deepcopy(manifest) == manifest
    assert (len(manifest.shards), manifest.shards[-1].region) == (6, (2, 1))
    assert [shard.region for shard in manifest.shards[1:3]] == [(1, 0), (2, 0)]
    assert manifest.shards[0].files[0].path == stored["shards"][0]["files"][0]["path"]
    assert manifest.model_dump(include={"shards": {1: {"region"}}}) == {"shards": [{"region": (1, 0)}]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_that_an_editor_has_saved_still_serves(six, tmp_path, encoding):
    folder = shutil.copytree(six, tmp_path / "edited")
    text = json.dumps(manifest_of(six) | {"note": "é"}, indent="\t", sort_keys=True, ensure_ascii=False)
    (folder / "manifest.json").write_text(text + "\n", encoding, newline="\r\n")
    result = cityloom.open_result(folder)
    assert (result.manifest.note, result.manifest.shards) == ("é", cityloom.open_result(six).manifest.shards)
    assert result.verify() == []
    assert cityloom.generate(SPEC, folder, 1).totals.reused == 6


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text + "{}",
        lambda text: text.replace('"shards/2_1/', '"../'),
        lambda text: text.replace('"region":[2,1]', f'"region":[2,{2**70}]'),
        lambda text: text.replace('"shards":[', '"shards":[1,'),
        lambda text: text.replace('"shards":[', '"shards":null,"others":['),
    ],
)
def test_a_fault_in_any_record_is_found_when_the_manifest_is_opened(six, spoil):
    with pytest.raises(DamagedManifestError):
        Manifest.parse(spoil((six / "manifest.json").read_text()).encode(), "manifest.json")


def test_a_newer_format_is_told_from_damage_whatever_its_lists_hold():
    with pytest.raises(InputError, match="upgrade cityloom"):
        Manifest.parse(b'{"engine": "99", "files": [1, 2], "format": 99, "shards": {"in": "pages"}}', "manifest.json")


def test_a_large_manifest_is_opened_and_queried_in_a_part_of_its_size(six, tmp_path, monkeypatch):
    folder, table = shutil.copytree(six, tmp_path / "large"), manifest_of(six)
    table["shards"] += [table["shards"][-1]] * 3_000
    (folder / "manifest.json").write_text(json.dumps(table))
    expected = list(cityloom.open_result(six).nodes(id="tile_1_0"))
    monkeypatch.setattr(spool, "HELD_BYTES", 2**16)
    monkeypatch.setattr("cityloom.storage.folder.PIECE_BYTES", 2**16)
    tracemalloc.start()
    found = list(cityloom.open_result(folder).nodes(id="tile_1_0"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == expected != []
    assert peak < (folder / "manifest.json").stat().st_size / 3


def test_a_result_is_the_same_when_all_its_lists_are_on_disk(six, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "HELD_BYTES", 500)
    generated(SPEC | {"seed": 99}, tmp_path)
    assert cityloom.generate(SPEC, tmp_path, 2).shards == cityloom.open_result(six).manifest.shards
    assert snapshot(tmp_path) == snapshot(six)
    assert cityloom.generate(SPEC, tmp_path, 1).totals.reused == 6
    assert cityloom.open_result(tmp_path).verify() == []


def test_the_diagnostics_that_are_kept_count_every_shard(tmp_path, monkeypatch):
    rule = '@rule("G{0}", when=lambda s: False)\ndef g{0}(s):\n    s.fill(RED)\n'
    calls = "".join(f'    s.goal("G{number}")\n' for number in range(3))
    source = grammar('@rule("Block")\ndef block(s):\n' + calls + "".join(map(rule.format, range(3))))
    every = cityloom.generate(city(3, 2, source, region_size=60), tmp_path, 1).diagnostics
    monkeypatch.setattr(root_files, "_MOST_DIAGNOSTICS", 1)
    assert [found.count for found in every] == [6, 6, 6]
    assert cityloom.generate(city(3, 2, source, region_size=60), tmp_path, 1).diagnostics == every[:1]
