"""An edit that stands the user's model on a node."""

import json

import numpy as np
import pytest

import cityloom
from cityloom.assets.files import Files
from cityloom.pipeline.plans import plan
from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import layer_files
from tests.pipeline.edits.village import nodes, rebuilt, refusal, run, told, village
from tests.pipeline.model_files import boxes_obj

#: 8 m wide, 30 m high and 4 m deep, and far from its file's origin.
TOWER = boxes_obj(((100, 5, 0), (108, 35, 4)))


@pytest.fixture
def project(tmp_path):
    (tmp_path / "my models").mkdir()
    (tmp_path / "my models" / "tôwer.obj").write_text(TOWER)
    return tmp_path


def saved(project, *edits, **output):
    (project / "town.json").write_text(json.dumps(village(*edits, **output)))
    return project / "town.json"


@pytest.mark.parametrize(
    ("keys", "size", "front"),
    [
        ({}, [8, 30, 4], [0, 0, 1]),
        ({"unit": "ft", "turn": 90}, [2.4384, 9.144, 1.2192], [1, 0, 0]),
        ({"fit": True, "turn": -90}, [60, 225, 30], [-1, 0, 0]),
    ],
    ids=str,
)
def test_it_stands_in_the_middle_of_the_nodes_base(project, plots, keys, size, front):
    run(saved(project, {"id": plots[0], "model": {"path": "my models/tôwer.obj"} | keys}, width=1), project / "out")
    (model,) = nodes(project / "out", "Model", parent=plots[0]).values()
    assert (model["size"], model["axes"][2]) == (pytest.approx(size), pytest.approx(front, abs=1e-6))
    base = model["origin"] + np.array(model["size"]) * [0.5, 0, 0.5] @ np.array(model["axes"])
    assert base == pytest.approx([15, 0, -30], abs=1e-4)


def test_it_is_a_building_with_a_collider_and_follows_its_file(project, plots):
    path, out = project / "my models" / "tôwer.obj", project / "out"
    spec = saved(
        project, {"id": plots[2], "model": "my models/tôwer.obj"}, {"node": "Hut", "remove": True}, colliders=True
    )
    run(spec, out)
    assert [(one, node["name"]) for one, node in nodes(out, role="building").items()] == [(plots[2], "Landmark")]
    assert plots[2] in [node["id"] for node in cityloom.open_result(out).nodes(at=[75, 20, -28])]
    assert list(layer_files(out, "collider")) == [(1, 0)]
    assert str(project) not in (out / "manifest.json").read_text()

    files = Files(project)
    plan(parse_spec(json.loads(spec.read_text())), files)
    path.write_text(boxes_obj(((0, 0, 0), (5, 50, 5))))
    assert files.have_changed()
    assert rebuilt(run(spec, out)) == [1]


def test_another_landmark_rebuilds_only_its_own_shard(project, plots):
    (project / "hut.obj").write_text(boxes_obj(((0, 0, 0), (3, 3, 3))))
    tower = {"id": plots[0], "model": "my models/tôwer.obj"}
    run(saved(project, tower), project / "out")
    assert rebuilt(run(saved(project, {"id": plots[5], "model": "hut.obj"}, tower), project / "out")) == [2]


def test_what_is_wrong_with_a_model_is_said_of_its_edit(project, plots):
    (project / "huge.obj").write_text(boxes_obj(((0, 0, 0), (800, 3000, 400))))
    tower, out = {"id": plots[0], "model": "my models/tôwer.obj"}, project / "out"
    for _ in ("built", "reused"):
        manifest = run(saved(project, tower, {"id": plots[3], "model": "huge.obj"}), out)
        assert told(manifest.diagnostics) == [("warning", "edit.1.model")]
    for path, words in (("lost.obj", "cannot be read"), (str(project / "huge.obj"), "outside the folder")):
        found = refusal(saved(project, tower, tower, {"node": "Hut", "model": path}), out)
        assert (found.key, found.line, words in found.message) == ("edit.2.model", 0, True)


def test_it_paves_a_grids_tile(project):
    spec = {"grid": {"width": 1, "length": 1}, "edit": [{"node": "Tile", "model": "my models/tôwer.obj"}]}
    (project / "town.json").write_text(json.dumps(spec))
    (shard,) = run(project / "town.json", project / "out").shards
    assert np.ravel(shard.bounds) == pytest.approx([0, 0, -60, 60, 30, 0], abs=1e-4)
