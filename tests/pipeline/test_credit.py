"""A source's credit is in every file that can be handed on by itself."""

import json

import pytest

import cityloom
from cityloom.encode.glb import read_document
from cityloom.sources.grid import GridSource
from tests.pipeline.cities import BOXES, city, generated, snapshot

CREDIT = "© OpenStreetMap contributors, ODbL"


def spec(profile="portable"):
    return city(2, 1, BOXES, region_size=60, lods=True, colliders=True, occluders=True, profile=profile)


def copyrights(paths):
    return {read_document(path.read_bytes())["asset"].get("copyright") for path in paths}


@pytest.mark.parametrize("profile", ["portable", "web"])
def test_it_is_in_the_manifest_the_tileset_every_glb_and_the_exports(monkeypatch, tmp_path, profile):
    monkeypatch.setattr(GridSource, "credit", CREDIT)
    result = cityloom.open_result(out := generated(spec(profile), tmp_path / "out"))
    assert (result.manifest.credit, result.verify()) == (CREDIT, [])
    assert json.loads((out / "tileset.json").read_bytes())["asset"]["extras"] == {"copyright": CREDIT}
    stored = list(out.rglob("*.glb"))
    assert {path.name.partition("-")[0] for path in stored} >= {"exterior", "collider", "occluder", "overview"}
    exported = [*result.export(tmp_path / "all.glb"), *result.export(tmp_path / "each", each="Block", format="glb")]
    assert copyrights(stored) == copyrights(path for path in exported if path.suffix == ".glb") == {CREDIT}
    result.export(tmp_path / "all.obj")
    assert (tmp_path / "all.obj").read_text("utf-8").splitlines()[1] == f"# {CREDIT}"


def test_files_are_not_reused_when_it_comes_or_goes(monkeypatch, tmp_path):
    plain = snapshot(out := generated(spec(), tmp_path / "out"))
    assert copyrights(out.rglob("*.glb")) == {None}
    with monkeypatch.context() as patch:
        patch.setattr(GridSource, "credit", CREDIT)
        assert cityloom.generate(spec(), out, 1).rebuilt == {"the credit changed": 2}
        assert copyrights(out.rglob("*.glb")) == {CREDIT}
    assert snapshot(generated(spec(), out)) == plain
