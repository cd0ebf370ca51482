"""Which shards an edit or an attachment rebuilds, what it costs, and the warning when it selects nothing."""

import random
import shutil

import pytest

from cityloom.base import limits
from cityloom.base.errors import InputError
from cityloom.sources.grid import GridSource
from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import city, snapshot
from tests.pipeline.edits.village import nodes, rebuilt, run, told, village

BLUE = {"set": {"tone": "blue"}}


@pytest.fixture
def out(plain, tmp_path):
    return shutil.copytree(plain, tmp_path / "out")


@pytest.mark.parametrize(
    ("table", "selector", "shards"),
    [
        ("edit", {"id": "tile_2_0"}, [2]),
        ("attach", {"id": "tile_2_0"}, [2]),
        ("attach", {"id": "tile_2_0", "node": "Hut"}, []),
        ("edit", {"id": "tile_1_0:0123456789abcdef"}, []),
        ("edit", {"node": "Hut", "area": [40, -60, 80, 0]}, [0, 1]),
        ("edit", {"node": "Hut", "area": [20, -60, 40, 0]}, []),
        ("attach", {"node": "Loft", "where": {"quarter": "east"}}, [1, 2]),
        ("edit", {"where": {"quarter": "north"}}, []),
        ("edit", {"node": "Apple"}, []),
    ],
    ids=str,
)
def test_only_the_shards_with_a_selected_node_are_rebuilt(plain, out, table, selector, shards):
    spec = village(selector | BLUE) if table == "edit" else village(attach=[selector])
    warnings = [] if shards else [("warning", f"{table}.0")]
    first, again = run(spec, out), run(spec, out)
    assert (rebuilt(first), told(first.diagnostics)) == (shards, warnings)
    assert first.rebuilt == ({f"[[{table}]] changed": len(shards)} if shards else {})
    assert (rebuilt(again), told(again.diagnostics)) == ([], warnings)
    assert rebuilt(run(village(), out)) == shards
    assert snapshot(out) == snapshot(plain)


def test_an_edit_elsewhere_rebuilds_nothing_here_wherever_it_stands_in_the_list(out, huts):
    here, there = {"id": huts[0]} | BLUE, {"id": huts[5], "goal": "School"}
    run(village(here), out)
    assert rebuilt(run(village(there, here), out)) == [2]
    assert rebuilt(run(village(there), out)) == [0]


def test_a_goal_that_only_an_edit_links_reorders_no_other_shard(tmp_path):
    spec = city(2, 1, tile_size=30, region_size=30)
    run(spec, tmp_path)
    assert rebuilt(run(spec | {"edit": [{"id": "tile_1_0", "goal": "Footprint"}]}, tmp_path)) == [1]


def test_an_edit_that_goes_before_another_sees_the_node_as_it_was(out, huts):
    blue = {"id": huts[0]} | BLUE
    run(village(blue), out)
    manifest = run(village({"id": huts[0], "where": {"tone": "red"}, "remove": True}, blue), out)
    assert (rebuilt(manifest), list(nodes(out, "Hut"))) == ([0], huts[1:])


def test_any_series_of_changes_gives_what_a_fresh_run_does(out, huts, plots, tmp_path):
    selectors = [{"id": one} for one in (*huts[:3], *plots[:3])]
    selectors += [{"node": name} for name in ("Hut", "Orchard", "Loft")]
    selectors += [{"node": "Hut", "where": {"tone": tone}} for tone in ("red", "blue")]
    selectors += [{"where": {"tone": "red"}}, {"node": "Hut", "area": [40, -60, 80, 0]}, {"area": [0, -60, 20, 0]}]
    actions, draw, edits = [BLUE, {"set": {"tone": "red"}}, {"goal": "Orchard"}, {"remove": True}], random.Random(1), []
    for step in range(6):
        edits.insert(draw.randint(0, len(edits)), draw.choice(selectors) | draw.choice(actions))
        if len(edits) > 3:
            del edits[draw.randrange(4)]
        run(village(*edits), out)
        run(village(*edits), tmp_path / str(step))
        assert snapshot(out) == snapshot(tmp_path / str(step)), edits
        assert rebuilt(run(village(*edits), out)) == [], edits


def test_a_large_city_is_not_searched_for_attributes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SEARCHED_SHARDS", 2)
    spec = village({"node": "Hut", "where": {"quarter": "west"}} | BLUE)
    assert [rebuilt(run(one, tmp_path)) for one in (village(), spec, spec)] == [[0, 1, 2], [0, 1, 2], []]


def test_thousands_of_ids_read_no_other_shard_and_cost_it_nothing(out, huts, monkeypatch):
    asked, starts = [], GridSource.starts
    monkeypatch.setattr(GridSource, "starts", lambda source, shard: asked.append(shard) or starts(source, shard))
    monkeypatch.setattr(GridSource, "identity", lambda source, shard: shard)
    energy = run(village(), out).shards[1].energy
    edit, strays = {"id": huts[2]} | BLUE, [{"id": f"tile_9_9:{number:016x}"} | BLUE for number in range(2000)]
    asked.clear()
    manifest = run(village(edit, *strays), out)
    assert (asked, len(nodes(out, "Hut", where={"tone": "blue"}))) == ([1], 1)
    assert len(manifest.diagnostics) == limits.IDLE_WARNINGS + 1
    assert energy <= manifest.shards[1].energy <= energy + 2


def test_edits_are_paid_for(plain, tmp_path):
    edits = [{"where": {"quarter": f"ward {number}"}} | BLUE for number in range(limits.EDITS_WITHOUT_ID)]
    bare, edited = (run(village(*some, width=1), tmp_path / str(len(some))).totals.energy for some in ([], edits))
    assert edited > bare + 50
    with pytest.raises(InputError, match="edit: at most 256 edits may have no id"):
        parse_spec(village(*edits, edits[0]))
