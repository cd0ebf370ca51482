"""Generating through a real service and through the real command."""

import json
import os
import sys
from pathlib import Path

import pytest
from cityloom_blender.core import repository
from cityloom_blender.core.assets import files_of_grammar
from cityloom_blender.core.backend import Result
from cityloom_blender.core.errors import PlainError
from cityloom_blender.core.local import Local, forget_old_results
from cityloom_blender.core.order import Form, GrammarText, Order
from cityloom_blender.core.service import Service
from cityloom_blender.core.session import Session
from cityloom_blender.core.task import Progress, Task
from cityloom_blender.core.uploads import prepared_spec

from tests.editors.blender.samples import BROKEN, PLAZA_FILES, PLAZA_TABLE, save_plaza
from tests.editors.blender.serving import drained_token
from tests.grammar.test_imports import FILES as IMPORTING
from tests.grammar.test_imports import save
from tests.servers import wait_until
from tests.tools import ROOT

COMMAND = str(Path(sys.executable).with_name("cityloom"))
CITY = Order({"grid": {"width": 12, "length": 12}, "output": {"region_size": 60}})


@pytest.fixture
def user(service):
    return service.user()


@pytest.fixture
def session(service, user):
    return Session(service.url, user.token)


@pytest.fixture
def local(tmp_path):
    return Local(COMMAND, tmp_path / "results")


def test_both_give_the_same_model_and_nodes_from_a_grammar_with_files(session, local, tmp_path):
    order, made = Order(PLAZA_TABLE, [GrammarText.read(save_plaza(tmp_path / "my art"))]), []
    for backend in (Service(session), local):
        result, diagnostics = backend.generate(order, Progress())
        assert diagnostics == []
        backend.export(result, Form(), glb := tmp_path / f"{len(made)}.glb", Progress())
        (node,) = backend.nodes(result, {"ontology": "plaza"}, 1, Progress())
        made.append((glb.read_bytes(), node["id"], node["size"], node["rule"]))
    assert made[0] == made[1]
    assert made[0][0].count(b"\x89PNG") == 2


def test_both_take_the_same_form(session, local, tmp_path):
    order = Order({"object": {"goal": "House", "size": [9, 6, 9]}, "output": {"lods": False}})
    form, made = Form(by="item", without=("Window", "Roof"), lightmap_uvs=True), []
    for backend in (Service(session), local):
        backend.export(backend.generate(order, Progress())[0], form, glb := tmp_path / "house.glb", Progress())
        made.append(glb.read_bytes())
    assert made[0] == made[1]
    assert [word in made[0] for word in (b'"children"', b"TEXCOORD_1", b'"Window"')] == [True, True, False]


def test_only_the_files_that_a_grammar_names_in_its_folder_are_found(tmp_path):
    source = GrammarText.read(save_plaza(tmp_path / "art")).source
    (tmp_path / "outside.png").touch()
    (tmp_path / "art" / "link.png").symlink_to(tmp_path / "outside.png")
    source += f'\nOTHERS = "../outside.png", "link.png", "{tmp_path}/outside.png", "plaza.py"\n'
    assert set(files_of_grammar(source, tmp_path / "art")) == PLAZA_FILES


@pytest.mark.parametrize(
    ("named", "found"),
    [
        ('"kit/" + KIND + ".obj"', "kit/oak.obj"),
        ('f"./kit/{KIND}.obj"', "kit/oak.obj"),
        ('[f"{stem}.obj" for stem in ("kit/old/ash", "oak")]', "kit/old/ash.obj oak.obj"),
        ('[f"kit/{KIND}.{ending}" for ending in ("obj", "stl")]', "kit/oak.obj"),
        ('f"kit/{KIND[0]}.obj"', "kit/oak.obj kit/o.obj"),
        ('[f"wall_{n:02}.png" for n in range(2)]', "wall_01.png"),
        ('"Gr\u00f6sse.obj"', "gro\u0308sse.obj"),
    ],
)
def test_a_computed_name_finds_its_files_and_no_others(tmp_path, named, found):
    (tmp_path / "kit" / "old").mkdir(parents=True)
    for name in ("kit/oak.obj", "kit/secret.obj", "kit/old/ash.obj", "gro\u0308sse.obj", "wall_01.png", "0001.png"):
        (tmp_path / name).touch()
    for name in ("oak.obj", "kit/o.obj"):
        (tmp_path / name).touch()
    assert set(files_of_grammar(f'KIND = "oak"\nNAMED = {named}\n', tmp_path)) == set(found.split())


def test_a_service_gets_the_model_that_a_param_names_and_grammars_of_one_name(session, tmp_path):
    plaza = GrammarText.read(save_plaza(tmp_path / "art"))
    (tmp_path / "art/Mödels/left.obj").rename(tmp_path / "art/Mödels/right.obj")
    source = plaza.source.replace('"left"', 'param("side", "left")').replace("model, rule", "model, param, rule")
    grammars = [GrammarText("rules.py", source, plaza.folder), GrammarText("rules.py", "", tmp_path / "other")]
    with pytest.raises(PlainError, match=r"^art/rules\.py:4: 'Mödels/left.obj' .* lies beside the grammar"):
        Service(session).generate(Order(PLAZA_TABLE, grammars), Progress())
    result, _ = Service(session).generate(Order(PLAZA_TABLE | {"params": {"side": "right"}}, grammars), Progress())
    [node] = Service(session).nodes(result, {"ontology": "Model"}, 9, Progress())
    assert node["attributes"]["model"] == "Mödels/right.obj"


def test_a_failing_grammar_is_named_with_its_line(session, local, tmp_path):
    order = Order(PLAZA_TABLE, [GrammarText("slips.py", BROKEN, tmp_path)])
    for step in (Service(session).estimate, Service(session).generate, local.estimate, local.generate):
        with pytest.raises(PlainError, match=r"slips\.py:6: no rule fulfils 'Wndow'; did you mean") as raised:
            step(order, Progress())
        assert [(Path(one.file).name, one.line, one.column) for one in raised.value.diagnostics] == [("slips.py", 6, 5)]
    assert list(tmp_path.glob("results/*")) == []


def test_a_spec_file_is_sent_with_its_footprints_and_its_job_can_be_loaded(session):
    served, order = Service(session), Order(spec_file=ROOT / "examples" / "village.toml")
    result, diagnostics = served.generate(order, Progress())
    assert any("well" in found.message for found in diagnostics)
    assert [job["id"] for job in served.finished_jobs(Progress())] == [result.id]
    assert served.generate(Order(job=result.id), Progress())[0] == result
    assert served.estimate(Order(job=result.id), Progress()).bytes > 0
    paged = list(session.pages(f"/v1/jobs/{result.id}/nodes", {"limit": 300}, Progress()))
    assert len(paged) > 300
    assert paged == served.nodes(result, {}, 10_000, Progress())


def test_a_spec_that_cannot_be_read_is_named_with_its_line(session, tmp_path):
    (spec := tmp_path / "town.toml").write_text("seed = 1\n[grid\n")
    with pytest.raises(PlainError, match=r"town\.toml:2: is not a spec in TOML"):
        Service(session).generate(Order(spec_file=spec), Progress())


def test_stop_cancels_the_job(session, user):
    task = Task(lambda progress: Service(session).generate(CITY, progress))
    (job,) = wait_until(lambda: list(user.client.jobs()), what="the job")
    task.progress.stopping.set()
    task.thread.join()
    assert (task.value, task.error, user.client.job(job.id).state) == (None, None, "cancelled")


def test_stop_ends_the_command_and_leaves_no_files(local, tmp_path):
    task = Task(lambda progress: local.generate(CITY, progress))
    wait_until(lambda: any(tmp_path.glob("results/*/shards")), 60, "a shard")
    task.progress.stopping.set()
    task.thread.join()
    assert (task.value, task.error, list(tmp_path.glob("results/*"))) == (None, None, [])


def test_with_no_energy_and_no_refill_no_job_is_left_waiting(service):
    session = Session(service.url, drained_token(service))
    with pytest.raises(PlainError, match="too little energy"):
        Service(session).generate(Order({"seed": 99, "object": {"goal": "House", "size": [9, 6, 9]}}), Progress())
    assert all(job["ended_at"] for job in session.pages("/v1/jobs", {}, Progress()))


def test_a_local_run_reuses_the_earlier_result_and_leaves_it_whole(local, tmp_path):
    order = Order({"object": {"goal": "Chair", "size": [0.5, 0.9, 0.5]}})
    first, _ = local.generate(order, Progress())
    before = (tmp_path / "results" / first.id / "manifest.json").read_bytes()
    second, _ = Local(COMMAND, tmp_path / "results", first).generate(order, Progress())
    assert json.loads((tmp_path / "results" / second.id / "manifest.json").read_bytes())["totals"]["reused"] == 1
    assert (tmp_path / "results" / first.id / "manifest.json").read_bytes() == before


def test_what_cannot_be_done_locally_is_said_plainly(local, tmp_path):
    with pytest.raises(PlainError, match="'no such command' was not found"):
        Local("no such command", tmp_path).language(Progress())
    with pytest.raises(PlainError, match="ann/trees is on a service"):
        local.generate(Order(PLAZA_TABLE, ["ann/trees"]), Progress())
    with pytest.raises(PlainError, match="not on this machine"):
        local.nodes(Result("", ".."), {}, 1, Progress())
    with pytest.raises(PlainError, match=r"^object\.size"):
        local.generate(Order({"object": {"goal": "House", "size": [5000, 6, 9]}}), Progress())


def test_the_least_recently_used_results_are_forgotten(tmp_path):
    for age, name in enumerate(["a" * 32, "b" * 32, "c" * 32, "d" * 32, "not ours"]):
        (tmp_path / name).mkdir()
        (tmp_path / name / "manifest.json").write_bytes(bytes(100))
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    for most_bytes, kept in ((300, "abcn"), (0, "abn")):
        forget_old_results(tmp_path, most_bytes)
        assert "".join(sorted(path.name[0] for path in tmp_path.iterdir())) == kept


def test_a_grammar_is_pushed_listed_pulled_and_deleted_and_nothing_is_overwritten(session, user, tmp_path):
    grammar = GrammarText.read(save_plaza(tmp_path / "art"))
    name = repository.push(session, grammar, "plaza", 0, Progress())["name"]
    assert set(user.client.grammar(name).files) == PLAZA_FILES
    listed = repository.page_of_grammars(session, {"source": "mine", "tag": ""}, Progress())
    assert [entry["name"] for entry in listed["items"]] == [name]
    with pytest.raises(PlainError, match="Download it first"):
        repository.push(session, GrammarText("a.py", grammar.source + "#", grammar.folder), "plaza", 1, Progress())

    _, folder = repository.pull(session, name, tmp_path, Progress())
    assert all((folder / file).read_bytes() == (grammar.folder / file).read_bytes() for file in PLAZA_FILES)
    (folder / "marble.png").write_bytes(b"repainted")
    with pytest.raises(PlainError, match="changes that would be lost"):
        repository.pull(session, name, tmp_path, Progress())
    repository.delete(session, name, Progress())
    assert list(user.client.grammars(source="mine")) == []


def test_a_grammar_of_the_library_arrives_ready_to_be_changed(session, user):
    name = next(user.client.grammars(source="library", goal="House")).name
    grammar, _ = repository.pull(session, name, None, Progress())
    assert "House" in repository.push(session, GrammarText("a.py", grammar["source"]), "mine", 0, Progress())["goals"]


def test_imported_grammars_travel_with_their_models_but_not_into_the_repository(tmp_path):
    save(tmp_path, IMPORTING | {"rules/other.py": ""})
    source, folder = IMPORTING["rules/gate.py"], tmp_path / "rules"
    assert set(files_of_grammar(source, folder)) == {"parts.py", "kit/huts.py", "kit/hut.obj"}
    assert files_of_grammar(source, folder, with_imported=False) == {}


def test_an_extract_and_terrain_are_sent_as_pythons_client_sends_them(session, user, tmp_path):
    (tmp_path / "fine").mkdir()
    for name in ("town.osm", "town.geojson", "N43E007.hgt", "fine/N43E007.hgt"):
        (tmp_path / name).write_text(name)
    for kind, text in (
        ("osm", "osm.path = 'town.osm'\nterrain.path = ['fine/N43E007.hgt', 'N43E007.hgt']"),
        ("footprints", "footprints.path = 'town.geojson'\nterrain.path = 'fine/N43E007.hgt'"),
    ):
        (spec := tmp_path / "town.toml").write_text(text)
        ours = prepared_spec(session, Order(spec_file=spec), Progress())
        assert ours == user.client.prepare(spec).model_dump(exclude_defaults=True)
        assert ours.keys() == {kind, "terrain", "files"}
    (tmp_path / "tower.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
    zoned = "town.size = [240, 240]\nzoning.path = 'town.geojson'\nedit = [{ node = 'Lot', model = 'tower.obj' }]"
    (other := tmp_path / "zoned.toml").write_text(zoned)
    files = prepared_spec(session, Order(spec_file=other), Progress())["files"]
    assert (files, files.keys()) == (user.client.prepare(other).files, {"town.geojson", "tower.obj"})
    (tmp_path / "fine/N43E007.hgt").unlink()
    with pytest.raises(PlainError, match=r"There is no file .*N43E007\.hgt"):
        prepared_spec(session, Order(spec_file=spec), Progress())
