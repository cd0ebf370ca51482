"""A generation's way through estimates, stops, reloads and failures."""

import json
import re
import shutil
import threading

import numpy as np
import pytest

from tests.editors.unity.artist import relayed, server
from tests.editors.unity.dotnet import PACKAGE, Driver, PlainError
from tests.editors.unity.plans import triangles
from tests.editors.unity.yard import CRATE, write_yard
from tests.grammar.test_imports import FILES as IMPORTING
from tests.grammar.test_imports import save
from tests.servers import wait_until
from tests.service.faulty_worker import Fault
from tests.tools import ROOT

BLOCK = """\
from cityloom.rules import Shape, material, param, rule

STONE = material("stone")
PARTS = param("parts", 1)


@rule("Block")
def block(s: Shape) -> None:
    assert PARTS > 0
    for part in s.resize(y=s.size.y or 1).repeat("x", s.size.x / PARTS):
        part.fill(STONE)
"""


@pytest.fixture
def block(tmp_path):
    (tmp_path / "block.py").write_text(BLOCK)
    return {"goal": "Block", "size": [4, 2, 6], "grammars": [str(tmp_path / "block.py")], "output": {"lods": False}}


def blocks(folder, seed=0):
    """A spec of two shards."""
    table = {"seed": seed, "grammars": ["block.py"], "grid": {"width": 2, "length": 1, "goal": "Block"}}
    (folder / "blocks.json").write_text(json.dumps(table | {"output": {"region_size": 60}}))
    return folder / "blocks.json"


@pytest.fixture
def held(service, block, tmp_path):
    """A spec whose second shard waits for the service's gate."""
    service.gate.unlink(missing_ok=True)
    yield blocks(tmp_path, Fault.HELD)
    service.gate.touch()


@pytest.mark.parametrize(
    ("pivot", "low"), [([0.5, 0, 0.5], [-2, 0, -3]), ([0.5, 0.5, 0.5], [-2, -1, -3]), ([0, 0, 0], [0, 0, 0])]
)
def test_a_goal_fills_its_box_from_any_pivot(artist, block, pivot, low):
    plan = artist.generate(**block, pivot=pivot)["plan"]
    (points,) = (some[..., :3].reshape(-1, 3) for some in triangles(plan, plan["root"]).values())
    assert np.r_[points.min(axis=0), np.ptp(points, axis=0)] == pytest.approx([*low, 4, 2, 6])


def test_imported_grammars_travel_with_their_models(artist, tmp_path):
    save(tmp_path, IMPORTING)
    grammars = [str(tmp_path / "rules/gate.py")]
    state = artist.generate(goal="Gate", size=[6, 0, 6], grammars=grammars, output={"lods": False})
    assert state["plan"]["meshes"]


def test_many_nodes_come_in_pages(artist, block, tmp_path):
    spec = 'grammars = ["block.py"]\ngrid = { width = 50, length = 21, tile_size = 2, goal = "Block" }'
    (tmp_path / "many.toml").write_text(spec)
    state = artist.generate(file=tmp_path / "many.toml", output={"lods": False}, nodes=["Block"])
    assert len({box["id"] for box in state["nodes"]["Block"]}) == 1_050
    *first, more = artist.Tree(job=state["job"])
    longer = artist.Tree(job=state["job"], open=[len(first)])
    assert (more["id"], longer[: len(first)]) == (None, first)
    assert len({row["id"] for row in longer}) == len(longer) == 2 * len(first) + 1


def test_stop_cancels_the_job(artist, held):
    generation = artist.Start(file=held)
    wait_until(lambda: artist.State(id=generation)["progress"] == 0.5, 100, pause=0.05)
    assert artist.State(id=generation)["status"] == "Building: 1 of 2 shards"
    artist.Tell(id=generation, to="Stop")
    state = artist.until(generation)
    assert (state["phase"], state["has_plan"], artist.client.job(state["job"]).state) == ("Stopped", False, "cancelled")
    assert artist.generate(job=state["job"])["status"] == "The job was cancelled."


def test_a_job_survives_a_domain_reload(artist, held, service, program):
    generation = artist.Start(file=held, nodes=["Block"])
    job = artist.until(generation, "Building")["job"]
    artist.Tell(id=generation, to="Suspend")
    with Driver(program) as artist.driver:
        assert artist.Resume() == [generation]
        service.gate.touch()
        state = artist.until(generation)
        assert (state["phase"], state["job"], len(state["nodes"]["Block"])) == ("Ready", job, 2)
        artist.Tell(id=generation, to="Discard")
        assert list((artist.home / "generations").iterdir()) == []
    assert [found.id for found in artist.client.jobs()] == [job]


@pytest.mark.parametrize(("then", "phase"), [("Suspend", "Ready"), ("Stop", "Stopped")])
def test_a_submission_whose_answer_never_came_is_one_job(artist, held, service, then, phase):
    arrived, done = threading.Event(), threading.Event()

    def answer(request):
        found = relayed(request, artist.address)
        if request.path != "/v1/jobs" or arrived.is_set():
            return found
        arrived.set()
        done.wait(200)
        return None

    with server(answer) as address:
        artist.UseToken(address=address, token=artist.token)
        generation = artist.Start(address=address, file=held)
        assert arrived.wait(100)
        artist.Tell(id=generation, to=then)
        if then == "Suspend":
            service.gate.touch()
            artist.Resume()
        assert artist.until(generation)["phase"] == phase
        done.set()
    assert [job.state for job in artist.client.jobs()] == ["succeeded" if phase == "Ready" else "cancelled"]


def test_large_work_is_estimated_and_waits_for_a_yes(new_artist, artist, block, tmp_path):
    spec = blocks(tmp_path)
    energy = artist.client.estimate(spec).energy
    poorer = new_artist(capacity=3 * energy)
    declined = poorer.Start(file=spec)
    state = poorer.until(declined, "Asking")
    assert state["status"].startswith(f"This takes about {energy} energy and ")
    poorer.Tell(id=declined, to="Stop")
    assert (poorer.until(declined)["phase"], list(poorer.client.jobs())) == ("Stopped", [])

    accepted = poorer.Start(file=spec)
    assert poorer.until(accepted, "Asking")["phase"] == "Asking"
    poorer.Tell(id=accepted, to="Confirm")
    assert poorer.until(accepted)["phase"] == "Ready"


def test_no_energy_is_told_and_leaves_no_job_waiting(new_artist, artist, block):
    artist.generate(**block)
    cost = next(artist.client.jobs()).energy.charged
    poor = new_artist(capacity=cost + cost // 2)
    assert poor.generate(**block)["phase"] == "Ready"
    state = poor.generate(**block, seed=1)
    assert (state["error"]["failure"], state["has_plan"]) == ("Energy", False)
    assert state["status"].startswith("You have too little energy")
    assert poor.client.job(state["job"]).state == "cancelled"


def test_a_wait_for_a_refill_is_shown(new_artist, artist, block):
    artist.generate(**block)
    cost = next(artist.client.jobs()).energy.charged
    slow = new_artist(capacity=cost + cost // 2, refill_per_hour=1)
    slow.generate(**block)
    generation = slow.Start(**block, seed=1)
    wait_until(lambda: slow.State(id=generation)["status"].startswith("Waiting for energy until "), 100, pause=0.05)
    slow.Tell(id=generation, to="Stop")
    assert slow.until(generation)["phase"] == "Stopped"


def test_a_grammar_outside_the_specs_folder_brings_its_files(artist, tmp_path):
    grammar = write_yard(tmp_path / "Assets").parent / "rules" / "yard.py"
    (spec := tmp_path / "specs" / "stall.toml").parent.mkdir()
    spec.write_text('object = { goal = "Stall", size = [6, 0, 2] }')
    state = artist.generate(file=spec, grammars=[str(grammar)], output={"lods": False})
    assert [one["name"] for one in state["plan"]["materials"].values() if one["textures"]] == ["sign"]


def test_a_new_goal_component_gives_the_house_that_the_manual_shows(artist):
    source = (PACKAGE / "Runtime" / "CityloomGoal.cs").read_text("utf-8")
    goal, size = re.search(r'goal = "(\w+)";.*?size = new Vector3\((.*?)\)', source, re.DOTALL).groups()
    output = {"colliders": True, "occluders": True, "lights": True}
    state = artist.generate(goal=goal, size=json.loads(f"[{size}]"), output=output, nodes=["Entrance", "House/Window"])
    assert (state["phase"], state["diagnostics"]) == ("Ready", [])
    assert all(state["nodes"].values())


def test_a_glass_box_turns_opaque_only_when_it_is_small_on_the_screen(artist, block, tmp_path):
    (tmp_path / "block.py").write_text(BLOCK.replace('"stone"', '"pane", opacity=0.3'))
    plan = artist.generate(**block | {"output": {}})["plan"]
    (shard,) = plan["root"]["children"]
    clear = [plan["materials"][group["children"][0]["materials"][0]]["queue"] == 3000 for group in shard["children"]]
    assert (clear[0], clear[-1]) == (True, False)
    assert 0 < shard["levels"][clear.index(False) - 1]["height"] < 0.1


def test_a_failing_grammar_names_its_file_and_line(artist, block, tmp_path):
    for order in (block, {"file": blocks(tmp_path)}):
        state = artist.generate(**order, params={"parts": "0"})
        assert (state["error"]["failure"], state["has_plan"]) == ("Input", False)
        assert "block.py:9" in state["status"]
        assert (state["diagnostics"][0]["path"], state["diagnostics"][0]["line"]) == (block["grammars"][0], 9)


def test_a_fault_in_a_spec_names_its_file_and_key(artist, tmp_path):
    (spec := tmp_path / "town.toml").write_text("grid = { width = 0, length = 1 }")
    (found,) = artist.generate(file=spec)["diagnostics"]
    assert (found["path"], found["text"].startswith("town.toml: grid.width: ")) == (str(spec), True)
    spec.write_text("grammars = ['gone.py']")
    assert artist.generate(file=spec)["status"].startswith("gone.py: there is no such file")


def test_a_specs_models_and_footprints_are_sent_as_pythons_client_sends_them(artist, tmp_path):
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit" / "Shed.obj").write_text(CRATE)
    (tmp_path / "kit" / "crate.mtl").write_text("newmtl planks\nKd 1 0 0\n")
    for name in (
        "town.shp",
        "town.DBF",
        "town.shx",
        "town.txt",
        "other.dbf",
        "town.osm",
        "N43E007.hgt",
        "../N43E007.hgt",
    ):
        (tmp_path / "kit" / name).write_text(name)
    shutil.copy(ROOT / "examples" / "village.geojson", tmp_path)
    for text, count in (
        ("grid = { width = 1, length = 1 }\nmodels.small = [{ path = 'kit/shed.obj', up = 'y' }]", 2),
        ("footprints.path = 'kit/town.shp'", 3),
        ("footprints.path = 'village.geojson'", 1),
        ("footprints.path = 'village.geojson'\nterrain.path = 'kit/N43E007.hgt'", 2),
        ("osm.path = 'kit/town.osm'\nterrain.path = ['kit/N43E007.hgt', 'N43E007.hgt']", 3),
        (
            "town.size = [240, 240]\nzoning.path = 'village.geojson'\nedit = [{ id = 'a', model = 'kit/shed.obj' }]",
            3,
        ),
    ):
        (spec := tmp_path / "spec.toml").write_text(text)
        ours, theirs = artist.Prepare(file=spec), artist.client.prepare(spec)
        assert (ours["files"], len(theirs.files)) == (theirs.files, count)
        for table in ("footprints", "osm", "terrain", "zoning"):
            assert ours.get(table, {}).get("path") == getattr(getattr(theirs, table), "path", None)


def test_a_short_outage_is_waited_out_and_a_long_one_is_told(artist, block):
    outage = iter([None, (503, {"Retry-After": "0"}, b""), (200, {"Content-Length": 99}, b"{")])
    is_down = False

    def answer(request):
        if not request.path.startswith("/v1/jobs/"):
            return relayed(request, artist.address)
        return None if is_down else next(outage, relayed(request, artist.address))

    with server(answer) as address:
        artist.UseToken(address=address, token=artist.token)
        assert artist.generate(address=address, **block)["phase"] == "Ready"
        assert next(outage, "over") == "over"
        is_down = True
        state = artist.generate(address=address, patience=0.5, **block)
    assert (state["error"]["failure"], state["has_plan"]) == ("Service", False)
    assert "The service seems to be down" in state["status"]
    assert state["job"] in state["status"]


def test_a_bucket_gets_no_token_and_its_damage_is_mended(artist, block, tmp_path):
    job, asked = artist.generate(**block)["job"], []

    def bucket(request):
        asked.append(request.headers.get("Authorization"))
        return 200, {}, b"damaged"

    def api(request):
        is_redirected = "/shards/" in request.path and not (heeds and "redirect=false" in request.path)
        return (307, {"Location": f"{elsewhere}/a"}, b"") if is_redirected else relayed(request, artist.address)

    with server(bucket) as elsewhere, server(api) as address:
        artist.UseToken(address=address, token=artist.token)
        heeds = False
        with pytest.raises(PlainError, match="arrived damaged twice"):
            artist.Download(address=address, job=job, folder=tmp_path / "result")
        assert not [path for path in (tmp_path / "result").rglob("*") if path.is_file()]
        heeds = True
        for _ in range(2):  # the second time, nothing is fetched
            artist.Download(address=address, job=job, folder=tmp_path / "result")
    assert asked == [None] * 3
    assert len(artist.Plan(folder=tmp_path / "result")["meshes"]) == 1


def test_a_manifest_cannot_write_outside_its_folder(artist, tmp_path):
    def answer(request):
        file = {"path": "shards/../../up.glb", "layer": "exterior", "bytes": 1, "sha256": "0" * 64}
        manifest = json.dumps({"format": 2, "shards": [{"files": [file]}]}).encode()
        return (200, {}, manifest) if "/jobs/" in request.path else relayed(request, artist.address)

    with server(answer) as address:
        artist.UseToken(address=address, token=artist.token)
        with pytest.raises(PlainError, match="not safe to write"):
            artist.Download(address=address, job="a", folder=tmp_path / "result")
    assert list(tmp_path.iterdir()) == []
