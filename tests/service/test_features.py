"""Textures, objects, messages and models, through the service."""

import json

import pytest

import cityloom
from tests.pipeline.cities import city, grammar, snapshot
from tests.pipeline.model_files import boxes_obj

CRATES = grammar("""
    WOOD = material("wood", texture="wood", normal_texture="wood")

    @rule("Crate")
    def crate(s, variant):
        s.fill(WOOD)
        s.top().mark("Light")
        s.note("packed")
        s.report("weight", s.uniform(0, 1) ** 9)
        if variant > 2:
            s.warn("heavy")
""")


def test_textured_objects_arrive_as_generate_writes_them_with_their_messages(service, user, tmp_path):
    spec = {
        "grammars": [{"name": "crates.py", "source": CRATES}],
        "object": {"goal": "Crate", "size": [2, 1, 2], "count": 5},
        # The keys are out of alphabetical order, and must stay so in the GLB.
        "attach": [{"node": "Crate", "data": {"loot": [1, None], "armour": 2}}],
        "output": {"region_size": 6, "lights": True},
    }
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    run = service.command(
        "submit", tmp_path / "spec.json", "-o", tmp_path / "served", "--json", CITYLOOM_TOKEN=user.token
    )
    assert run.returncode == 0, run.stderr
    cityloom.generate(spec, tmp_path / "embedded", workers=1)
    assert snapshot(tmp_path / "served") == snapshot(tmp_path / "embedded")
    assert cityloom.open_result(tmp_path / "served").manifest.reports["weight"].count == 5
    assert len(list(tmp_path.glob("served/shards/shared/texture-*.png"))) == 3  # with the overview's ground
    messages = [
        (found["severity"], found["message"], found["count"]) for found in json.loads(run.stdout)["diagnostics"]
    ]
    assert messages == [("note", "packed", 5), ("warning", "heavy", 2)]
    first, second = json.loads(run.stdout)["diagnostics"][1]["examples"]
    assert f"heavy (2 times, such as {first} and {second})" in run.stderr


@pytest.mark.parametrize(
    "spec",
    [
        city(1, 1) | {"models": {"small": ["hut.obj"]}},
        city(1, 1, CRATES.replace("Crate", "Block") + "M = model('hut.obj')"),
    ],
    ids=["table", "grammar"],
)
def test_a_job_that_names_a_model_fails_for_free_and_opens_no_file_of_the_workers(service, user, spec):
    (service.folder / "hut.obj").write_text(boxes_obj(((0, 0, 0), (1, 1, 1))))
    job = user.client.wait(user.http.post("/v1/jobs", json=spec).json()["id"])
    assert (job.state, job.fault, job.energy.charged) == ("failed", "input", 0)
    assert "'hut.obj' cannot be read: it is not among the files that were sent" in str(job.diagnostics[0])
