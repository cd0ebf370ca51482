"""What an edit selects, and what it does there and nowhere else."""

import pytest

import cityloom
from cityloom.results.glb import read_glb
from tests.engine.support import batches_of
from tests.pipeline.cities import grammar, layer_files
from tests.pipeline.edits.village import HUTS, differing, nodes, refusal, run, subtree, told, village

BLUE, GREY = {"set": {"tone": "blue"}}, {"set": {"tone": "grey"}}


def tones(out):
    return [node["attributes"]["tone"] for node in nodes(out, "Hut").values()]


def objects(out, name):
    glbs = (read_glb(path.read_bytes()) for path in layer_files(out, "exterior").values())
    return [node for glb in glbs for node in glb.nodes if node.get("name") == name]


def test_set_changes_one_copy_of_a_prototype_and_keeps_its_ids_and_random_values(plain, huts, tmp_path):
    manifest = run(village({"id": huts[2], "set": {"tone": "blue", "rise": 3}}), tmp_path)
    before, after = nodes(plain), nodes(tmp_path)
    assert manifest.diagnostics == []
    assert before.keys() == after.keys()
    assert differing(before, after) == subtree(before, huts[2])
    assert [loft["size"][1] for loft in nodes(tmp_path, "Loft").values()] == [1, 1, 3, 1, 1, 1]
    assert [node["attributes"].get("luck") for node in after.values()] == [
        after_one["attributes"].get("luck") for after_one in map(before.get, after)
    ]
    materials = [
        read_glb(path.read_bytes()).document["materials"] for path in layer_files(tmp_path, "exterior").values()
    ]
    assert ["blue" in {one["name"] for one in some} for some in materials] == [False, True, False]


@pytest.mark.parametrize(
    "selector",
    [
        {"node": "hUT", "where": {"quarter": "east", "side": 1}},
        {"node": "Light", "where": {"quarter": "west"}},
        {"node": "Loft", "area": [15, -30, 75, 0]},
        {"where": {"side": 0}, "area": [60, -60, 200, 0]},
        {"id": "tile_1_0"},
    ],
    ids=str,
)
def test_a_selector_removes_what_the_same_query_finds(plain, selector, tmp_path):
    filters = {key: value for key, value in selector.items() if key != "node"}
    before, found = nodes(plain), nodes(plain, *[selector["node"]] if "node" in selector else [], **filters)
    run(village(selector | {"remove": True}), tmp_path / "removed")
    gone = set().union(*(subtree(before, one) for one in found))
    assert found
    assert nodes(tmp_path / "removed") == {one: node for one, node in before.items() if one not in gone}
    assert cityloom.open_result(tmp_path / "removed").verify() == []

    run(village(attach=[selector | {"name": "Probe"}]), tmp_path / "attached")
    assert len(objects(tmp_path / "attached", "Probe")) == len(found)


def test_a_whole_city_can_be_removed(tmp_path):
    manifest = run(village({"node": "Block", "remove": True}, lods=True, colliders=True, occluders=True), tmp_path)
    assert (nodes(tmp_path), nodes(tmp_path, area=[0, -60, 60, 0])) == ({}, {})
    assert (manifest.totals.triangles, manifest.totals.nodes) == (0, 0)


def test_a_new_goal_reads_what_the_old_one_did_not_and_may_ask_for_the_old_name(plain, huts, tmp_path):
    run(village({"node": "Hut", "goal": "orchard"}), tmp_path)
    assert list(nodes(tmp_path, "Orchard", role="building")) == huts
    assert [node["parent"] for node in nodes(tmp_path, "Hut").values()] == huts
    assert [node["attributes"]["grown_in"] for node in nodes(tmp_path, "Apple").values()] == ["west"] * 2 + ["east"] * 4
    assert nodes(tmp_path, "Gate") == nodes(plain, "Gate")


def test_a_mark_can_get_a_goal_and_a_node_made_by_an_edit_can_be_edited(plain, tmp_path):
    gate = next(iter(nodes(plain, "Gate")))
    run(village(first := {"id": gate, "goal": "Orchard"}), tmp_path)
    (hut,) = nodes(tmp_path, "Hut", parent=gate)
    run(village(first, {"id": hut} | BLUE), tmp_path)
    assert list(nodes(tmp_path, "Hut", where={"tone": "blue"})) == [hut]


def test_a_later_edit_wins_on_one_node_and_across_depths(huts, plots, tmp_path):
    run(
        village(
            {"id": huts[0]} | BLUE,
            {"id": huts[0]} | GREY,
            {"id": huts[1]} | BLUE,
            {"id": plots[1]} | GREY,
            {"id": "tile_1_0"} | GREY,
            {"id": huts[3]} | BLUE,
            {"id": huts[4], "remove": True},
            {"id": huts[4], "goal": "Hut"},
            {"id": huts[5], "remove": True},
            {"id": huts[5]} | BLUE,
        ),
        tmp_path,
    )
    assert tones(tmp_path) == ["grey", "grey", "grey", "blue", "red"]


def test_each_edit_sees_the_nodes_as_the_earlier_ones_left_them(huts, tmp_path):
    edits = [
        {"node": "Orchard", "set": {"rise": 2}},
        {"id": huts[0], "goal": "Orchard"} | BLUE,
        {"node": "Orchard", "where": {"tone": "blue"}, "set": {"rise": 3}},
    ]
    manifest = run(village(*edits), tmp_path)
    assert list(nodes(tmp_path, "Orchard", where={"rise": 3})) == huts[:1]
    assert told(manifest.diagnostics) == [("warning", "edit.0")]


def test_a_value_overrules_only_the_rules_that_have_not_read_it(tmp_path):
    source = HUTS.replace("def block(s, col=0):", "def block(s, col=0, side=0):")
    run(village({"node": "Block", "set": {"tone": "blue", "side": 7}}, source=source, width=1), tmp_path)
    assert [(hut["attributes"]["tone"], hut["attributes"]["side"]) for hut in nodes(tmp_path, "Hut").values()] == [
        ("blue", 0),
        ("blue", 1),
    ]


def test_edits_see_and_overrule_what_is_deferred(tmp_path):
    deferring = grammar("""
        @rule("Plot")
        def plot(s, side=0):
            s.mark("Sign")
            s.defer(tone="grey", is_rich=side == 1)
    """)
    spec = village({"node": "Plot", "where": {"is_rich": True}, "remove": True}, {"id": "tile_0_0"} | BLUE, width=2)
    spec["grammars"] = [{"name": "first.py", "source": deferring}, *spec["grammars"]]
    run(spec, tmp_path)
    assert [plot["attributes"]["tone"] for plot in nodes(tmp_path, "Plot").values()] == ["blue", "grey"]
    assert len(nodes(tmp_path, "Sign")) == 2


def test_removing_what_was_picked_changes_no_other_pick_and_raises_no_doubt(tmp_path):
    source = grammar("""
        @rule("Block")
        def block(s):
            for lot in s.repeat("x", 10):
                lot.goal("Plot")

        @rule("Plot")
        def plot(s):
            if s.picked("well"):
                s.mark("Well")
    """)
    run(village(source=source), tmp_path)
    first, *others = nodes(tmp_path, "Well").values()
    manifest = run(village({"id": first["parent"], "remove": True}, source=source), tmp_path)
    assert (list(nodes(tmp_path, "Well").values()), manifest.diagnostics) == (others, [])


def test_lights_can_be_changed_and_replaced(plain, tmp_path):
    first, second, *_ = nodes(plain, "Light")
    edits = {"id": first, "goal": "Orchard"}, {"id": second, "set": {"range": 3}}, {"node": "Apple", "remove": True}
    run(village(*edits, width=1, lights=True), tmp_path)
    (glb,) = (read_glb(path.read_bytes()) for path in layer_files(tmp_path, "exterior").values())
    assert sorted(light["range"] for light in glb.document["extensions"]["KHR_lights_punctual"]["lights"]) == [3, 10]
    assert len(objects(tmp_path, "Light")) == len(nodes(tmp_path, "Light")) == 2
    assert refusal(village({"node": "Light", "set": {"color": 3}}), tmp_path).key == "edit.0.set.color"


def test_the_city_is_the_same_in_any_regions_and_batches(huts, plots, tmp_path):
    edits = [
        {"id": huts[1], "set": {"rise": 2}},
        {"id": plots[2], "goal": "Orchard"},
        {"where": {"side": 1}, "area": [45, -60, 105, 0]} | BLUE,
        {"node": "Loft", "area": [150, -60, 180, 0], "remove": True},
    ]
    run(village(*edits), tmp_path / "small")
    with batches_of(3):
        run(village(*edits, region_size=600), tmp_path / "large")
    assert nodes(tmp_path / "small") == nodes(tmp_path / "large")
    assert len(nodes(tmp_path / "large", "Loft")) == 5


@pytest.mark.parametrize(
    ("edit", "key", "words"),
    [
        ({"remove": True}, "edit.1.node", "unless id, where or area"),
        ({"node": "Hut"}, "edit.1", "does nothing"),
        ({"node": "Hut", "remove": True, "goal": "Loft"}, "edit.1.remove", "cannot go with"),
        ({"node": "Hut", "model": "a.obj", "goal": "Loft"}, "edit.1.model", "cannot go with"),
        ({"node": "Hut", "remov": True}, "edit.1.remov", "did you mean 'remove'?"),
        ({"node": "Hutt", "remove": True}, "edit.1.node", "did you mean 'Hut'?"),
        ({"node": "Hut", "goal": "Orchid"}, "edit.1.goal", "did you mean 'Orchard'?"),
        ({"node": "Hut", "set": {"rise": [1]}}, "edit.1.set.rise", "must be a number, a string"),
        ({"node": "Hut", "set": {"rise": "high"}}, "edit.1", "this edit sets rise = 'high'"),
    ],
)
def test_a_bad_edit_is_refused_by_its_key(edit, key, words, tmp_path):
    found = refusal(village({"node": "Plot"} | BLUE, edit), tmp_path)
    assert found.key == key
    assert words in str(found)


def test_an_attribute_that_is_nearly_a_known_one_gets_a_warning(tmp_path):
    note, found = run(village({"node": "Hut", "set": {"tones": "blue", "quest": 3}}, width=1), tmp_path).diagnostics
    assert (note.severity, note.message) == ("note", "no rule reads 'quest'")
    assert (found.severity, found.key, found.hint) == ("warning", "edit.0.set.tones", "did you mean 'tone'?")
    (found,) = run(village({"where": {"qaurter": "west"}} | BLUE, width=1), tmp_path).diagnostics
    assert (found.key, found.hint) == ("edit.0", "instead of 'qaurter', did you mean 'quarter'?")
