"""Names, labels, custom data, lights, payloads and packages."""

import os
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from pxr import Usd, UsdGeom, UsdLux, UsdPhysics, UsdSemantics

from cityloom import open_result
from cityloom.base.errors import InputError
from cityloom.exporters.usd import layers, package
from tests.exporters.formats import READERS, assert_same, stored_faces
from tests.exporters.test_export import listing
from tests.exporters.usd.scenes import box, home, node, written
from tests.exporters.usd.stages import findings, opened, prims, to_stage
from tests.pipeline.cities import nodes_of

CUBE = [box((0, 0, 0), (1, 1, 1))]


@pytest.fixture
def _large(monkeypatch):
    monkeypatch.setattr(layers, "MOST_IN_ONE_LAYER", 10)


def test_kinds_labels_and_the_credit(tmp_path):
    stage = opened(written(tmp_path, home(), credit="© OpenStreetMap contributors"))
    assert stage.GetRootLayer().customLayerData["copyright"] == "© OpenStreetMap contributors"
    prim, found = stage.GetDefaultPrim(), []
    for name in ("Shard", "House", "Kitchen", "Chest", "Drawer", "Cup"):
        prim = prim.GetChild(name)
        found.append((prim.GetKind(), *UsdSemantics.LabelsQuery("class", 0).ComputeUniqueDirectLabels(prim)))
    assert found == [
        ("group",),
        ("assembly", "building"),
        ("group", "room"),
        ("component", "chest"),
        ("subcomponent", "drawer"),
        ("subcomponent", "cup"),
    ]
    assert UsdSemantics.LabelsQuery("room", 0).ComputeUniqueInheritedLabels(prim) == ["kitchen"]


def test_any_text_gives_a_name_and_is_kept(tmp_path):
    texts = ["Café 7", "cafe_7", "Cafe_7_2", "12/b.c", "東京", "大阪", "Materials"]
    root = node("Shard", "shard", *(node(text, "item", parts=CUBE) for text in texts))
    stage = opened(written(tmp_path, root))
    children = stage.GetPrimAtPath("/World/Shard").GetChildren()
    names = ["Cafe_7", "cafe_7_2", "Cafe_7_2_2", "_12_b_c", "unnamed", "unnamed_2", "Materials_2"]
    assert [(child.GetName(), child.GetMetadata("displayName")) for child in children] == list(
        zip(names, texts, strict=True)
    )


def test_attributes_keep_their_types(tmp_path):
    plain = {"text": 'a "b"\n@c@ é', "on": True, "count": 2**40, "share": 0.1, "a_b": 1}
    odd = {"a:b": 3, "": 2, "row": [1, "a"], "huge": 2**70, "nul": "a\0b\ud800"}
    stage = opened(written(tmp_path, node("Box", "item", parts=CUBE, extras=plain | odd)))
    found = stage.GetRootLayer().GetPrimAtPath("/World/Box").GetInfo("customData")
    assert found.pop("cityloom_keys") == {"a_b_2": "a:b", "unnamed": ""}
    assert (found.pop("a_b_2"), found.pop("unnamed")) == (3, 2)
    assert found == plain | {"row": '[1, "a"]', "huge": str(2**70), "nul": "a\ufffdb\ufffd"}
    assert [type(found[key]) for key in plain] == [type(value) for value in plain.values()]


@pytest.mark.parametrize("axes", [np.diag([2, 3, 4]), np.diag([1, -2, 1]), [[1, 0, 0], [1, 1, 0], [0, 0, 1]]])
def test_a_scaled_mirrored_or_sheared_copy(axes, tmp_path):
    copy = node("Copy", "", parts=CUBE, at=(1, 2, 3), turn=2)
    copy.matrix[:3] = axes @ copy.matrix[:3]
    stage = opened(written(tmp_path, node("Box", "item", copy)))
    found = UsdGeom.Xformable(stage.GetPrimAtPath("/World/Box/Copy")).GetLocalTransformation()
    assert np.array(found)[:, :3] == pytest.approx(copy.matrix)


def test_a_light_gives_its_candela(tmp_path):
    stage = opened(written(tmp_path, home()))
    (light,) = map(UsdLux.SphereLight, prims(stage, UsdLux.SphereLight))
    assert (light.GetIntensityAttr().Get(), light.GetNormalizeAttr().Get()) == (4 * 100, True)
    assert (light.GetColorAttr().Get(), to_stage(light)[3, 2]) == ((1, 0.5, 0.25), pytest.approx(3))


def test_a_small_export_is_one_layer_and_its_textures(village, tmp_path):
    files = open_result(village).export(tmp_path / "city.usdc")
    assert ([file.suffix for file in files], findings(files[-1])) == ([".png", ".usdc"], [])


@pytest.mark.usefixtures("_large")
@pytest.mark.parametrize("ending", ["usdc", "usdz"])
def test_a_large_one_has_a_payload_for_each_shard(ending, village, tmp_path):
    path = open_result(village).export(tmp_path / f"Mý city.{ending}")[-1]
    assert findings(path) == []
    assert_same(READERS[ending](path), stored_faces(village))
    stage = Usd.Stage.Open(str(path), Usd.Stage.LoadNone)
    shards = [stage.GetPrimAtPath(shard) for shard in stage.FindLoadable()]
    assert (len(shards), prims(stage, UsdGeom.Mesh)) == (2, [])
    for shard in shards:
        hinted = UsdGeom.BBoxCache(0, ["default"], useExtentsHint=True).ComputeWorldBound(shard).ComputeAlignedRange()
        shard.Load()
        real = UsdGeom.BBoxCache(0, ["default"]).ComputeWorldBound(shard).ComputeAlignedRange()
        assert (*hinted.min, *hinted.max) == pytest.approx((*real.min, *real.max), abs=0.01)


@pytest.mark.usefixtures("_large")
def test_joints_and_copies_work_inside_payloads(tmp_path):
    path = written(tmp_path, home(), home())
    assert findings(path) == []
    stage = opened(path)
    targets = [target for prim in prims(stage) for one in prim.GetRelationships() for target in one.GetTargets()]
    assert (len(stage.FindLoadable()), all(map(stage.GetPrimAtPath, targets))) == (2, True)


@pytest.mark.usefixtures("_large")
def test_a_shard_that_was_edited_is_not_replaced(village, tmp_path):
    result = open_result(village)
    files = result.export(tmp_path / "city.usdc")
    result.export(tmp_path / "city.usdc", lod=1)
    assert result.export(tmp_path / "city.usdc") == files
    files[0].write_bytes(b"mine")
    before = listing(tmp_path)
    with pytest.raises(InputError, match="is in the way"):
        result.export(tmp_path / "city.usdc")
    assert listing(tmp_path) == before


@pytest.mark.usefixtures("_large")
def test_a_package_is_aligned_and_starts_with_its_root(village, tmp_path):
    data = (path := open_result(village).export(tmp_path / "city.usdz")[-1]).read_bytes()
    with zipfile.ZipFile(path) as archive:
        assert (archive.testzip(), archive.namelist()[0], len(archive.namelist())) == (None, "city.usdc", 4)
        for member in archive.infolist():
            start = member.header_offset + 30 + sum(struct.unpack_from("<2H", data, member.header_offset + 26))
            assert (start % 64, member.compress_type) == (0, zipfile.ZIP_STORED)


@pytest.mark.parametrize(("limit", "most"), [("MOST_BYTES", 1000), ("MOST_FILES", 1)])
def test_a_package_that_is_too_large_is_refused(limit, most, village, tmp_path, monkeypatch):
    monkeypatch.setattr(package, limit, most)
    with pytest.raises(InputError, match="the most that a USDZ can hold"):
        open_result(village).export(tmp_path / "city.usdz")
    assert list(tmp_path.iterdir()) == []


def test_a_furnished_street_is_valid_and_the_same_in_every_process(street, tmp_path):
    house = nodes_of(street, "House")[0]["id"]
    open_result(street).export(here := tmp_path / "here" / "house.usdz", node=house)
    command = [sys.executable, "-m", "cityloom", "export", street, "--node", house, "-o", tmp_path / "house.usdz"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"})
    assert here.read_bytes() == (tmp_path / "house.usdz").read_bytes()
    assert findings(here) == []
    stage = opened(here)
    labels = UsdSemantics.LabelsQuery("room", 0)
    assert "kitchen" in {label for prim in prims(stage) for label in labels.ComputeUniqueDirectLabels(prim)}
    assert min(len(stage.GetPrototypes()), len(prims(stage, UsdPhysics.RevoluteJoint))) > 3


def test_a_missing_extra_is_named(village, cityloom, tmp_path, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("cityloom.exporters.usd")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "pxr", None)
    run = cityloom("export", village, "-o", "new/city.usdz")
    assert (run.code, "cityloom[usd]" in run.err, list(tmp_path.iterdir())) == (2, True, [])


def test_by_building_all_is_static(street, tmp_path):
    house = nodes_of(street, "House")[0]["id"]
    stage = opened(open_result(street).export(tmp_path / "house.usdc", node=house, by="building")[-1])
    assert [prim.GetKind() for prim in prims(stage) if prim.GetKind()] == ["assembly", "component"]
    assert not any(prim.HasAPI(UsdPhysics.RigidBodyAPI) for prim in prims(stage))
