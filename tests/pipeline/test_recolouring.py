"""Recolouring the library's buildings with `defer` leaves every node as it was."""

import pytest

import cityloom
from tests.encode.trees import read_tree
from tests.pipeline.cities import city, generated, grammar, layer_files, nodes_of
from tests.tools import ROOT

PINK = grammar("""
    @rule("Building")
    @rule("Footprint")
    def pink(s):
        s.defer(wall=material("pink", color="#dcb0a4"), wall_color="#dcb0a4")
""")
VILLAGE = {"footprints": {"path": str(ROOT / "examples" / "village.geojson")}, "output": {"lods": False}}


def with_grammar(spec, source):
    return spec | {"grammars": [{"name": "pink.py", "source": source}]}


def has_pink(folder):
    trees = layer_files(folder, "tree").values()
    return any("#dcb0a4" in str(read_tree(path)["materials"]) for path in trees)


@pytest.mark.parametrize("spec", [city(2, 1), VILLAGE], ids=["grid", "village"])
def test_every_node_keeps_its_id_its_box_and_its_rule(spec, tmp_path):
    before, after = generated(spec, tmp_path / "before"), generated(with_grammar(spec, PINK), tmp_path / "after")
    plain, pink = ([{**node, "attributes": None} for node in nodes_of(folder)] for folder in (before, after))
    assert len(plain) > 100
    assert pink == plain
    assert {node["attributes"]["wall_color"] for node in nodes_of(after, "Building", "Footprint")} == {"#dcb0a4"}
    assert has_pink(after)
    assert not has_pink(before)


def test_a_role_is_the_nodes_and_an_edit_of_what_is_deferred_rebuilds(tmp_path):
    text = grammar('@rule("Window")\ndef mine(s):\n    s.defer(role="none" if s.chance(0.5) else "door")\n')
    spec = {"object": {"goal": "Building", "size": [12, 9, 9]}}
    generated(with_grammar(spec, text), tmp_path)
    assert {node["role"] for node in nodes_of(tmp_path, "Window")} == {None, "door"}
    for edited, reused in ((text + "# A remark.\n", 1), (text.replace("0.5", "1"), 0)):
        generated(with_grammar(spec, edited), tmp_path)
        assert cityloom.open_result(tmp_path).manifest.totals.reused == reused
    assert {node["role"] for node in nodes_of(tmp_path, "Window")} == {None}


def test_a_deferred_node_has_the_outline_of_the_shape_that_was_deferred(tmp_path):
    text = grammar("""
        @rule("Footprint")
        def mine(s):
            s.inset(1).mark("Twin")
            s.inset(1).defer()
    """)
    result = generated(with_grammar(VILLAGE, text), tmp_path)
    twins = {node["parent"]: node.get("outline") for node in nodes_of(result, "Twin")}
    assert any(twins.values())
    assert {node["id"]: node.get("outline") for node in nodes_of(result, "Footprint") if node["id"] in twins} == twins
