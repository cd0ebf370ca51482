"""A model of its own size stands in the place that was reserved for it, wherever its pivot is."""

import numpy as np
import pytest

from cityloom import generate
from tests.interiors.tree import trees_of
from tests.library.geometry import holds
from tests.pipeline.cities import manifest_of
from tests.pipeline.model_files import boxes_obj

SIZE = np.array([1.2, 0.7, 0.6])
RULES = """
from cityloom.rules import flex, model, rule
DESK = model("desk.obj")

@rule("Furnishing")
def furnish(s, room_number):
    {}

@rule("Desk")
def desk(s):
    s.place(DESK, fit="own")
"""
SPEC = """
grammars = ["mine.py"]
object = { goal = "House", size = [9.6, 6, 9] }
interiors = { enabled = true }
output = { lods = false }
"""


def furnished(folder, corner, furnish):
    """The tree and the warnings of a house, with a desk whose lowest corner is at `corner` in its file."""
    (folder / "desk.obj").write_text(boxes_obj((tuple(corner), tuple(corner + SIZE))))
    (folder / "mine.py").write_text(RULES.format(furnish))
    (folder / "spec.toml").write_text(SPEC)
    generate(folder / "spec.toml", folder / "out", workers=1)
    (tree,) = trees_of(folder / "out")
    assert len(tree.named("Model")) > 5
    return tree, [found["message"] for found in manifest_of(folder / "out")["diagnostics"]]


@pytest.mark.parametrize("corner", [(0, 0, 0), (-0.6, -0.35, -0.3), (-12, 3, 5)])
def test_a_model_stands_inside_its_shape(corner, tmp_path):
    ways = [
        's.put(1.2, 0.7, 0.6).goal("Desk", way=0)',
        's.put(0.7, 0.7, 1.3).turn(1).goal("Desk", way=1)',
        's.put(2.4, 0.7, 0.6).strip("left", 1.2).goal("Desk", way=2)',
        'for lot in s.rows(1.2, 0.6): lot.extrude(0.7).goal("Desk", way=3)',
    ]
    furnish = "\n    ".join(f"if room_number % 4 == {number}:\n        {way}" for number, way in enumerate(ways))
    tree, warnings = furnished(tmp_path, corner, furnish)
    assert {desk["way"] for desk in tree.named("Desk")} == {0, 1, 2, 3}
    assert all(holds(desk.box, desk.children[0].box) for desk in tree.named("Desk"))
    assert warnings == []


@pytest.mark.parametrize(
    ("corner", "moved", "offset"),
    [
        ((0, 0, 0), "box.move(x=-0.6, z=-0.3)", 0),
        ((-0.6, 0, -0.3), "box.move(z=1)", 1),
        ((-0.6, 0, -0.3), "box.top()", 0.7),
    ],
)
def test_a_rule_that_moves_the_shape_on_purpose_gets_what_it_asked_for(corner, moved, offset, tmp_path):
    furnish = f'box = s.put(1.2, 0.7, 0.6); box.mark("Box"); {moved}.place(DESK, fit="own")'
    tree, warnings = furnished(tmp_path, corner, furnish)
    for box in tree.named("Box"):
        (model,) = box.above("Furnishing").below("Model")
        assert np.linalg.norm((model.box - box.box).mean(axis=0)) == pytest.approx(offset, abs=1e-4)
    assert warnings == []


def test_a_model_that_is_larger_than_its_place_is_centred_with_a_warning(tmp_path):
    tree, (warning,) = furnished(tmp_path, (0, 0, 0), 's.put(0.8, 0.7, 0.6).goal("Desk")')
    assert all(np.allclose(desk.box.mean(0), desk.children[0].box.mean(0), atol=1e-4) for desk in tree.named("Desk"))
    assert warning.startswith("'desk.obj' is larger than the place")


def test_a_place_that_was_not_found_is_false(tmp_path):
    furnish = 'wide = s.put(3.5, 1, 0.6); s.mark("Tried", fits=bool(wide), exists=wide.exists); '
    tree, _ = furnished(tmp_path, (0, 0, 0), furnish + '(wide or s.put(1.2, 1, 0.6)).goal("Desk")')
    assert {(tried["fits"], tried["exists"]) for tried in tree.named("Tried")} == {(True, True), (False, False)}
    assert {round(desk.size[0], 1) for desk in tree.named("Desk")} == {1.2, 3.5}
