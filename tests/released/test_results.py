"""Results, floor plans and exports that a release wrote open whole."""

import hashlib
import shutil
from functools import partial

import pytest
from PIL import Image

import cityloom
from tests.pipeline.cities import snapshot
from tests.released import answers
from tests.released.archives import ITEMS, RELEASES, RESULTS, differences, read_json, unpack
from tests.service.console.viewing import admitted, viewing


@pytest.fixture(scope="module", params=RELEASES)
def stored(request, tmp_path_factory):
    """A test that writes there takes a copy."""
    return unpack(f"{request.param}-results", tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def told(stored):
    return read_json(stored / "answers.json")


def test_the_comparison_allows_new_keys_and_no_other_change():
    then = {"nodes": [{"id": "a", "size": [1.0, 2.0]}]}
    assert differences(then, {"nodes": [{"id": "a", "size": [1.0, 2.0], "new": 1}], "newer": 2}) == []
    for nodes in ([], [{"id": "a"}], [{"id": "a", "size": [1.0, 2.5]}], then["nodes"] * 2, None):
        assert len(differences(then, {"nodes": nodes})) == 1


def test_they_hold_what_they_are_kept_for(stored, told):
    layers = {name: {file.layer for file in open_stored(stored, name).manifest.all_files()} for name in RESULTS}
    assert {"overview", "collider", "occluder"} <= layers["portable"]
    assert ("overview" in layers["web"], "interior" in layers["house"]) == (True, True)
    assert list((stored / "results" / "model").glob("shards/shared/texture-*.png"))
    assert all([told["footprints"]["skipped"], told["house"]["portals"], told["warned"]["diagnostics"]])


def open_stored(stored, name):
    return cityloom.open_result(stored / "results" / name)


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_verifies_and_gives_every_node_trace_portal_and_export_that_it_gave(stored, told, name, tmp_path):
    result = open_stored(stored, name)
    assert result.verify() == []
    result.export(tmp_path, each=ITEMS[name])
    today = answers.of_result(result) | {"export": read_json(tmp_path / "index.json")}
    # The changelog tells of this: a trace's building is no longer the lot around it, which is still an ancestor.
    for path, then in told[name]["traces"].items():
        if then["building"] and then["building"]["name"] in ("Small building", "Big building"):
            chain = [*today["traces"][path]["ancestors"], today["traces"][path]["node"]]
            today["traces"][path]["building"] = next(node for node in chain if node["id"] == then["building"]["id"])
    # And of this: items' files have readable names, and an index of files that share their textures has format 2.
    assert today["export"]["format"] == 1 + ("shared" in today["export"])
    today["export"]["format"] = 1
    for then, item in zip(told[name]["export"]["items"], today["export"]["items"], strict=True):
        assert (tmp_path / item["file"]).is_file()
        item["file"] = then["file"]
    assert differences(told[name], today) == []
    last = told[name]["nodes"][-1]
    assert differences([last], list(result.nodes(id=last["id"]))) == []


def test_whole_results_export_as_valid_files(stored, tmp_path, validate_gltf):
    for name in RESULTS:
        result = open_stored(stored, name)
        result.export(tmp_path / f"{name}.glb")
        result.export(tmp_path / f"{name}.obj")
        assert (tmp_path / f"{name}.obj").read_text().count("\nf ") == result.manifest.totals.triangles
    assert validate_gltf(tmp_path.glob("*.glb")) == []


@pytest.mark.parametrize(
    ("name", "thing"), [("web", "Street_lamp1_tile_1_0"), ("house", "Room1_object_0"), ("model", "Hut_object_1_model")]
)
def test_results_export_by_item(stored, name, thing, tmp_path):
    result = open_stored(stored, name)
    text = result.export(tmp_path / "things.obj", by="item")[-1].read_text()
    assert (text.count("\nf "), f"\no {thing}\n" in text) == (result.manifest.totals.triangles, True)


def test_floor_plans_and_an_export_are_recognised_and_replaced(stored, tmp_path):
    plans, items = (shutil.copytree(stored / name, tmp_path / name) for name in ("plans", "items"))
    open_stored(stored, "house").floorplans(plans)
    assert snapshot(plans).keys() == snapshot(stored / "plans").keys()
    for file in (stored / "plans").rglob("*.json"):
        today = read_json(plans / file.relative_to(stored / "plans"))
        assert differences(read_json(file) | {"format": 2}, today) == []
    for file in (stored / "plans").glob("*-floor*.png"):
        assert Image.open(file).tobytes() == Image.open(plans / file.name).tobytes()

    export = partial(open_stored(stored, "model").export, each="Hut", root=True)
    unlisted = shutil.copytree(items, tmp_path / "unlisted", ignore=shutil.ignore_patterns("index.json"))
    with pytest.raises(cityloom.InputError, match="object_0"):
        export(unlisted)
    assert set(export(items)) == {path for path in items.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["web", "footprints", "warned"])
def test_view_serves_every_file_and_node(stored, told, name):
    with viewing(stored / "results" / name) as view, admitted(view.url) as http:
        for file in open_stored(stored, name).manifest.all_files():
            assert hashlib.sha256(http.get(f"result/{file.path}").content).hexdigest() == file.sha256
        assert http.get("result/manifest.json").json()["totals"] == told[name]["totals"]
        pages = [http.get("nodes").json()]
        while cursor := pages[-1]["next"]:
            pages.append(http.get("nodes", params={"cursor": cursor}).json())
    assert differences(told[name]["nodes"], [node for page in pages for node in page["items"]]) == []


@pytest.mark.parametrize("name", RESULTS)
def test_generating_again_over_a_result_leaves_what_a_fresh_run_does(stored, name, tmp_path):
    again, spec = shutil.copytree(stored / "results" / name, tmp_path / "again"), stored / "inputs" / f"{name}.toml"
    fresh = cityloom.generate(spec, tmp_path / "fresh", 1)
    assert cityloom.generate(spec, again, 1).all_files() == fresh.all_files()
    assert cityloom.open_result(again).verify() == []
    assert snapshot(again).keys() == snapshot(tmp_path / "fresh").keys()
