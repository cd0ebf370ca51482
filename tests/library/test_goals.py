"""The library's public goals, each on its own."""

import ast

import numpy as np
import pytest

from tests.library.geometry import flickering, holds, triangles_of
from tests.library.showroom import catalogue
from tests.pipeline.cities import generated, manifest_of, nodes_of
from tests.tools import ROOT

FURNITURE = {
    "Chair": [0.45, 0.9, 0.5],
    "Table": [1.6, 0.75, 0.9],
    "Sofa": [2, 0.8, 0.9],
    "Bed": [1.6, 0.95, 2.1],
    "Bench": [1.5, 0.45, 0.4],
}
LOTS = ["Tile", "Small building", "Big building", "House", "Building", "Tree", "Garden", "Street lamp", *FURNITURE]
#: These need a planned room, or real ground.
NOT_ALONE = {"Furnishing", "Ground", "Road", "Footpath"}
#: test_catalogue.py draws these, all in one job.
ITEMS = {entry.goal for entry in catalogue()}


def first_rules():
    """Each public goal, with the first function that fulfils it."""
    found = {}
    for path in sorted((ROOT / "src" / "cityloom" / "library").rglob("*.py")):
        for function in ast.parse(path.read_text("utf-8")).body:
            for decorator in getattr(function, "decorator_list", ()):
                found.setdefault(decorator.args[0].value, function)
    return {goal: function for goal, function in found.items() if not goal.startswith("_")}


def alone(folder, goal, size, count=1):
    spec = {"object": {"goal": goal, "size": size, "count": count}, "output": {"lods": False}}
    return generated(spec | ({"params": {"clutter": 0}} if goal in FURNITURE else {}), folder)


@pytest.mark.parametrize("goal", [goal for goal in first_rules() if goal not in NOT_ALONE | ITEMS])
def test_a_public_goal_draws_something_alone_in_a_box(tmp_path, goal):
    manifest = manifest_of(alone(tmp_path, goal, [14, 6, 13]))
    assert manifest["totals"]["triangles"] > 0
    assert manifest["diagnostics"] == []


@pytest.mark.parametrize("goal", LOTS)
def test_a_goal_that_stands_on_the_ground_finds_its_own_height_on_a_flat_lot(tmp_path, goal):
    heights = triangles_of(alone(tmp_path, goal, [24, 0, 24]))[..., 1]
    assert heights.min() == pytest.approx(0, abs=1e-4)
    assert heights.max() > 0.4


def test_a_house_has_the_storeys_of_its_box_and_one_entrance(tmp_path):
    alone(tmp_path, "House", [10, 6, 9])
    assert [floor["size"] for floor in nodes_of(tmp_path, "Floor")] == [pytest.approx([9.6, 3, 9])] * 2
    assert len(nodes_of(tmp_path, "Entrance")) == 1


@pytest.mark.parametrize(("goal", "size"), FURNITURE.items())
def test_furniture_fills_its_box(tmp_path, goal, size):
    triangles = triangles_of(alone(tmp_path, goal, size))
    box = np.array([[-0.5, 0, -0.5], [0.5, 1, 0.5]]) * size
    drawn = np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])
    assert holds(box, drawn)
    assert holds(drawn, box)
    assert flickering(triangles) == []


def test_every_public_goal_has_a_docstring_of_one_line():
    docstrings = {goal: ast.get_docstring(function) or "" for goal, function in first_rules().items()}
    assert [goal for goal, text in docstrings.items() if len(text.splitlines()) != 1] == []
