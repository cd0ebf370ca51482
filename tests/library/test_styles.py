"""The styles, and the buildings that look like what they are."""

import pytest
from shapely import affinity, box

from tests.interiors.buildings import objects
from tests.interiors.tree import trees_of
from tests.interiors.walking import walk
from tests.library.geometry import flickering, triangles_of
from tests.pipeline.cities import city, generated, grammar, manifest_of, nodes_of
from tests.pipeline.gltf import surfaces_of
from tests.sources.footprints.sites import site
from tests.sources.footprints.test_library import OUTLINES, misfits

FACADES = {
    "haussmann": "ashlar",
    "terrace": "sash",
    "timber": "timbered",
    "mediterranean": "shuttered",
    "glass": "curtain",
}


def facades_in(folder):
    return {floor["attributes"]["facade"] for floor in nodes_of(folder, "Floor")}


def with_rules(spec, source):
    return spec | {"grammars": [{"name": "a.py", "source": grammar(source)}]}


@pytest.mark.parametrize("style", FACADES)
def test_a_style_builds_a_sound_tile_of_differing_neighbours(tmp_path, style):
    spec = city(1, 1, seed=6) | {"params": {"style": style}}
    generated(with_rules(spec, '@rule("Tile")\ndef tile(s):\n    s.defer(big_share=0)'), tmp_path)
    assert facades_in(tmp_path) == {FACADES[style]}
    assert len(nodes_of(tmp_path, "Entrance")) == len(nodes_of(tmp_path, "Building"))
    for attribute in ("wall", "design"):
        assert len({floor["attributes"][attribute] for floor in nodes_of(tmp_path, "Floor")}) > 1
    assert flickering(triangles_of(tmp_path)) == []
    assert manifest_of(tmp_path)["diagnostics"] == []


def test_the_attribute_overrules_the_param_and_the_lots_choices_but_not_the_users(tmp_path):
    source = '@rule("Building")\ndef mine(s):\n    s.defer(style="haussmann", wall=RED)'
    generated(with_rules(city(1, 1), source), tmp_path / "grid")
    assert facades_in(tmp_path / "grid") == {"ashlar"}
    assert {roof["attributes"]["roof_form"] for roof in nodes_of(tmp_path / "grid", "Roof")} == {"mansard"}
    assert {floor["attributes"]["wall"] for floor in nodes_of(tmp_path / "grid", "Floor")} == {"red"}
    alone = {"object": {"goal": "Building", "size": [12, 9, 9]}, "params": {"style": "glass"}}
    assert facades_in(generated(with_rules(alone, source), tmp_path / "alone")) == {"ashlar"}


def test_an_unknown_style_is_warned_of(tmp_path):
    generated({"object": {"goal": "House", "size": [9, 6, 9]}, "params": {"style": "hausman"}}, tmp_path)
    (warning,) = manifest_of(tmp_path)["diagnostics"]
    assert "no style 'hausman'" in warning["message"]


def test_every_style_keeps_to_the_data(tmp_path):
    buildings = {
        f"{style} {name}": (
            affinity.translate(OUTLINES[name], 40 * column, 40 * row),
            {"building": "apartments", "height": 10.5, "min_height": 0, "look": style},
        )
        for row, style in enumerate(FACADES)
        for column, name in enumerate(["box", "courtyard", "round", "wedge"])
    }
    source = grammar('@rule("Footprint")\ndef styled(s):\n    s.defer(style=s.tag("look", ""))')
    folder = generated(site(tmp_path, buildings, source), tmp_path / "result")
    assert facades_in(folder) == set(FACADES.values())
    assert misfits(folder, buildings) == []


def test_churches_towers_factories_and_sheds_have_their_own_parts(tmp_path):
    tags = {
        "church": (box(0, 0, 12, 28), {"building": "church", "height": 40}),
        "tower": (box(30, 0, 36, 6), {"building": "bell_tower", "height": 30}),
        "factory": (box(60, 0, 90, 20), {"building": "factory", "height": 9}),
        "shed": (box(120, 0, 124, 3), {"building": "shed", "height": 3}),
    }
    buildings = {name: (outline, own | {"min_height": 0}) for name, (outline, own) in tags.items()}
    folder = generated(site(tmp_path, buildings) | {"params": {"style": "glass"}}, tmp_path / "result")
    parts = {name: set() for name in tags}
    for node in nodes_of(folder):
        parts[node["attributes"]["source_id"]] |= {node["name"], node["attributes"].get("joinery")}
    assert parts["church"] >= {"lancet", "Buttress", "Steeple", "Gable"}
    assert parts["tower"] >= {"louvres", "planks"}
    assert parts["factory"] >= {"band", "Gate"}
    assert parts["shed"] >= {"planks"}
    assert misfits(folder, buildings) == []
    assert "stained glass" in {surface.material for surface in surfaces_of(folder)}


def test_every_room_of_every_style_can_be_walked_to(tmp_path):
    source = grammar(f"""
        @rule("Row")
        def row(s):
            for place, style in enumerate({list(FACADES)}):
                s.resize(x=6, z=10.6).move(x=12 * place - 24).extrude(6).goal("House", style=style)
    """)
    (tree,) = trees_of(generated(objects("Row", [64, 0, 16], source=source), tmp_path))
    walks = [walk(building, 0.6) for building in tree.named("Building")]
    assert [(found.rooms > 4, found.missed) for found in walks] == [(True, [])] * len(FACADES)
