"""Edits through real workers: a goal from the repository, an uploaded landmark, and the shards that they reuse."""

import json

import cityloom
from tests.pipeline.cities import grammar
from tests.pipeline.edits.village import nodes, told, village
from tests.pipeline.model_files import boxes_obj

POND = grammar("""
    @rule("Pond")
    def pond(s):
        s.fill(BLUE)
""")


def test_edits_rebuild_their_own_shards_and_an_undone_one_is_reused(service, tmp_path):
    user, spec = service.user(), tmp_path / "town.json"
    (tmp_path / "tower.obj").write_text(boxes_obj(((0, 0, 0), (8, 30, 4))))
    (tmp_path / "pond.py").write_text(POND)
    user.client.push_grammar(tmp_path / "pond.py")

    def run(*edits):
        spec.write_text(json.dumps(village(*edits)))
        job = user.run(user.client.prepare(spec))
        assert job.state == "succeeded", job
        return job

    pond, tower = {"id": "tile_0_0", "goal": "Pond"}, {"id": "tile_2_0", "model": "tower.obj"}
    stray = {"id": "tile_1_0:0123456789abcdef", "remove": True}
    jobs = [run(), run(pond), run(tower, stray, pond), run(stray)]
    assert [job.shards.reused for job in jobs] == [0, 2, 2, 3]
    assert told(jobs[3].diagnostics) == [("warning", "edit.0")]
    manifest = user.client.download(jobs[2].id, tmp_path / "served")
    assert told(manifest.diagnostics) == [("warning", "edit.1")]
    assert [node["name"] for node in nodes(tmp_path / "served", roots=True).values()] == ["Pond", "Block", "Landmark"]

    emptied = run({"id": "tile_1_0", "remove": True})
    assert [node.id for node in user.client.nodes(emptied.id, roots=True)] == ["tile_0_0", "tile_2_0"]
    assert len(list(user.client.nodes(emptied.id, "Hut", area=[40, -60, 140, 0]))) == 2
    assert list(user.client.nodes(emptied.id, at=[75, 1, -30])) == []

    spec.write_text(json.dumps(village(tower)))
    assert cityloom.generate(spec, tmp_path / "embedded", workers=1).shards[2].files == manifest.shards[2].files
