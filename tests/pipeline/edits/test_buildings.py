"""What the attributes that a level designer sets do to the library's buildings."""

import numpy as np
import pytest

import cityloom
from cityloom.results.glb import read_glb
from tests.pipeline.cities import city, grammar, layer_files
from tests.pipeline.edits.village import differing, nodes, rebuilt, refusal, run, subtree
from tests.sources.footprints.files import feature, lot, write_geojson


def alone(goal, size, *edits, **keys):
    return {"object": {"goal": goal, "size": size}, "edit": list(edits), "output": {"lods": False}} | keys


def floors(out, below):
    inside = subtree(nodes(out), below)
    return sorted(
        (node for one, node in nodes(out, "Floor").items() if one in inside), key=lambda one: one["origin"][1]
    )


def colors(out):
    glbs = (read_glb(path.read_bytes()) for path in layer_files(out, "exterior").values())
    return {one["name"] for glb in glbs for one in glb.document["materials"]}


@pytest.fixture
def street(tmp_path):
    """Two houses that share a wall, and a third far away."""
    features = [
        feature(lot(0), "way/1", height=15, **{"roof:shape": "gabled", "building:colour": "#112233"}),
        feature(lot(10), "way/2", height=15),
        feature(lot(500), "way/3", height=9),
    ]
    path = str(write_geojson(tmp_path / "street.geojson", features))
    return lambda *edits, **keys: {"footprints": {"path": path}, "edit": list(edits), "output": {"lods": False}} | keys


@pytest.mark.parametrize(
    ("goal", "size", "storeys", "more"),
    [
        ("Building", [13, 12, 13], 9, {}),
        ("Building", [13, 0, 13], 2, {"style": "timber"}),
        ("Building", [13, 12, 13], 1, {"is_exact": True, "roof_form": "mansard"}),
        ("House", [9, 6, 9], 1, {}),
        ("Footprint", [13, 0, 11], 9, {"height": 20}),
        ("Small building", [20, 0, 20], 4, {"district": "suburb"}),
    ],
    ids=str,
)
def test_storeys_make_a_building_so_high(goal, size, more, storeys, tmp_path):
    run(alone(goal, size, {"node": goal, "set": {"storeys": storeys} | more}), tmp_path)
    (building,) = nodes(tmp_path, "Building")
    assert [round(one["origin"][1], 6) for one in floors(tmp_path, building)] == [3 * level for level in range(storeys)]
    assert [round(roof["origin"][1], 6) for roof in nodes(tmp_path, "Roof").values()] == [3 * storeys]


def test_the_interior_has_the_new_storeys(tmp_path):
    edit = {"node": "House", "set": {"storeys": 3}}
    run(alone("House", [9, 3, 9], edit, interiors={"enabled": True}, params={"clutter": 0}), tmp_path)
    assert {room["attributes"]["level"] for room in nodes(tmp_path, "Room").values()} == {0, 1, 2}


def test_a_grammars_building_on_a_roof_and_its_house_keep_their_own_forms(tmp_path):
    source = grammar("""
        @rule("Block")
        def block(s):
            s.resize(13, 0, 13).extrude(15).goal("Building", is_low=True)
            s.move(x=20).resize(9, 0, 9).extrude(3).goal("House", roof_form="dome")

        @rule("Roof", when=lambda s, is_low=False: is_low)
        def penthouse(s):
            s.inset(3).extrude(3).goal("Building", is_low=False)
    """)
    run(city(1, 1, source), tmp_path)
    assert len(nodes(tmp_path, "Floor")) == 5 + 1 + 1
    assert nodes(tmp_path, "Roof", where={"roof_form": "dome"}) == {}


def test_a_grammar_that_builds_its_own_storeys_is_left_to_it(tmp_path):
    source = grammar("""
        @rule("Block")
        def block(s):
            s.resize(30, 0, 13).goal("Tower", storeys=4)

        @rule("Tower")
        def tower(s, storeys):
            shaft, podium = s.split("x", flex(), flex())
            shaft.extrude(4.5 * storeys).goal("Building")
            podium.extrude(3).goal("Building")
    """)

    def counts(*edits):
        run(city(1, 1, source) | {"edit": list(edits)}, tmp_path)
        return [len(floors(tmp_path, building)) for building in nodes(tmp_path, "Building")]

    assert counts() == [6, 1]
    assert counts({"node": "Tower", "set": {"storeys": 2}}) == [3, 1]
    assert counts({"node": "Building", "set": {"storeys": 4}}) == [4, 4]


@pytest.mark.parametrize("form", ["gable", "hip"])
def test_a_roof_form_overrules_a_houses_choice_and_its_style(form, tmp_path):
    edit = {"node": "Small building", "set": {"roof_form": form, "district": "town", "style": "terrace"}}
    run(alone("Small building", [20, 0, 20], edit), tmp_path)
    assert {roof["attributes"]["roof_form"] for roof in nodes(tmp_path, "Roof").values()} == {form}
    assert {floor["attributes"]["facade"] for floor in nodes(tmp_path, "Floor").values()} == {"sash"}


def test_a_source_id_overrules_a_footprints_data_and_leaves_its_neighbour_closed(street, tmp_path):
    run(street(), out := tmp_path / "out")
    before, (edited,) = nodes(out), nodes(out, "Footprint", where={"source_id": "way/1"})
    values = {"storeys": 2, "roof_form": "dome", "wall_color": "#ff0000", "roof_color": "#00ff00"}
    manifest = run(street({"id": "way/1", "set": values}), out)
    assert len(rebuilt(manifest)) == 1 < len(manifest.shards)
    assert differing(before, nodes(out)) <= subtree(before, edited) | subtree(nodes(out), edited)
    assert len(floors(out, edited)) == 2
    assert len(nodes(out, "Roof", where={"roof_form": "dome"})) == 1
    assert {"painted wall", "painted roof"} <= colors(out)

    # Above the lowered house, its neighbour's party wall is closed and blank.
    (house,) = nodes(out, "Footprint", where={"source_id": "way/2"}).values()
    west, _, z = np.array(house["origin"]) + np.array(house["size"]) / 2 @ np.array(house["axes"]) - [5, 0, 0]
    names = [node["name"] for node in cityloom.open_result(out).nodes(at=[west, 11.5, z])]
    assert (names[0], "Facade" in names, "Window" in names) == ("Footprint", True, False)


@pytest.mark.parametrize(
    ("values", "key", "words"),
    [
        ({"storeys": "three"}, "edit.0.set.storeys", "should be a number"),
        ({"wall": "brick"}, "edit.0.set.wall", "a material, not a string"),
        ({"wall_color": "reddish"}, "edit.0", "reddish"),
    ],
)
def test_a_value_that_the_library_cannot_take_names_its_edit(values, key, words, tmp_path):
    found = refusal(alone("House", [9, 3, 9], {"node": "House", "set": values}), tmp_path)
    assert found.key == key
    assert words in str(found)


@pytest.mark.parametrize(("goal", "former", "height"), [("Park", "House", 0.02), ("Garden", "Small building", 0)])
def test_open_ground_takes_the_place_of_a_building_or_a_lot(goal, former, height, tmp_path):
    run(alone(former, [20, 6, 20], {"node": former, "goal": goal}, {"node": "Tree", "remove": True}), tmp_path)
    (shard,) = cityloom.open_result(tmp_path).manifest.shards
    assert np.ravel(shard.bounds) == pytest.approx([-10, height, -10, 10, height, 10], abs=1e-4)
