"""Results by building and by item, with their physics."""

import json

import numpy as np
import pytest
from trimesh.transformations import rotation_matrix

from tests.editors.unity.plans import array, objects, triangles, walk
from tests.editors.unity.yard import write_yard

HUTS = """\
from cityloom.rules import Shape, hinge, material, rule, slide

WOOD = material("wood")


@rule("Row")
def row(s: Shape) -> None:
    for lot in s.repeat("x", 8):
        lot.resize(x=6).goal("Hut", role="building", flavour="cherry")


@rule("Hut")
def hut(s: Shape) -> None:
    s.resize(y=0.1).fill(WOOD)
    left, middle, right = s.resize(y=1, z=1).move(y=0.1).split("x", 2, 2, 2)
    left.resize(x=1).goal("Chest", role="item")
    middle.resize(x=1).goal("Crate", role="item")
    right.resize(x=1).goal("Crate", role="item")
    right.resize(x=0.2, y=0.2, z=0.2).goal("Cup", role="item")


@rule("Chest")
def chest(s: Shape) -> None:
    s.body("chest", 30)
    back, front = s.split("z", 0.9, 0.1)
    back.fill(WOOD)
    low, high = front.split("y", 0.3, 0.7)
    low.goal("Tray", joint=slide("front", 0, 0.4))
    high.goal("Leaf", joint=hinge("left", 0, 90))


@rule("Tray")
def tray(s: Shape) -> None:
    s.body("drawer", 2)
    s.fill(WOOD)


@rule("Leaf")
def leaf(s: Shape) -> None:
    s.body("door", 3)
    s.fill(WOOD)


@rule("Crate")
def crate(s: Shape) -> None:
    s.body("crate", 12, moves=True)
    s.fill(WOOD)


@rule("Cup")
def cup(s: Shape) -> None:
    s.body("cup", 0.25, moves=True)
    s.fill(WOOD)
"""


@pytest.fixture(scope="module")
def huts(new_artist, tmp_path_factory):
    """Makes a plan of two equal huts, whose pivots are 4 m from the origin."""
    (file := tmp_path_factory.mktemp("huts") / "huts.py").write_text(HUTS)
    artist = new_artist()

    def plan(colliders=True, **form):
        order = {"goal": "Row", "size": [16, 3, 6], "grammars": [str(file)], "output": {"colliders": colliders}}
        state = artist.generate(**order, **form)
        assert state["phase"] == "Ready", state["error"]
        return state["plan"]

    return plan


@pytest.fixture(scope="module")
def by_item(huts):
    return huts(by="item", lightmap_uvs=True)


def things(plan, name):
    """Each with its matrix."""
    placed = walk(plan["root"])
    return [(one, matrix) for one, matrix in placed if json.loads(one["data"] or "{}").get("cityloom_name") == name]


def full_detail(plan):
    """The places of the drawn corners, by material."""

    def pruned(one):
        lower = ("LOD 1", "LOD 2", "_LOD1", "_LOD2")
        children = [pruned(child) for child in one["children"] if not child["name"].endswith(lower)]
        return one | {"children": children, "mesh": one["mesh"] if one["role"] == "Drawn" else None}

    found = triangles(plan, pruned(plan["root"]))
    return {material: corners.reshape(-1, 12)[:, :3] for material, corners in found.items()}


def test_buildings_stand_at_their_pivots_and_share_a_mesh(huts):
    plan = huts(by="building", without=["Cup", " "])
    (first, here), (second, there) = things(plan, "Hut")
    assert np.r_[here[:3, 3], there[:3, 3]] == pytest.approx([4, 0, 0, -4, 0, 0], abs=1e-4)
    assert first["node"] != second["node"]
    assert json.loads(first["data"])["flavour"] == "cherry"
    assert first["levels"][0]["meshes"] == second["levels"][0]["meshes"] != []
    heights = [level["height"] for level in first["levels"]]
    assert (len(heights), heights[-1], heights) == (3, 0, sorted(set(heights), reverse=True))
    assert objects(first, role="Collider")
    assert not [one for one in objects(plan["root"]) if one["body"] or one["batched"]]


def test_a_hierarchy_shows_what_combined_meshes_do_with_the_same_materials(artist, tmp_path):
    spec = str(write_yard(tmp_path))
    combined, by_item = (full_detail(artist.generate(file=spec, by=by)["plan"]) for by in (None, "item"))
    assert by_item.keys() == combined.keys()
    for material, points in combined.items():
        assert np.sort(by_item[material], axis=0) == pytest.approx(np.sort(points, axis=0), abs=1e-3)


def test_a_door_opens_outward_and_a_drawer_travels_its_length(by_item):
    (chest, on_chest), *_ = things(by_item, "Chest")
    (leaf, on_leaf), *_ = things(by_item, "Leaf")
    (tray, on_tray), *_ = things(by_item, "Tray")
    assert (chest["body"]["kinematic"], chest["moves"]) == (True, False)
    for part, mass in ((leaf, 3), (tray, 2)):
        assert (part["body"]["mass"], part["body"]["kinematic"]) == (mass, False)
        assert part["body"]["joint"]["connected"] == chest["name"]
        assert [one["box"] is not None for one in objects(part, role="Collider")] == [True]
        assert all(one["moves"] and not one["batched"] and not one["occludes"] for one in objects(part))

    hinge = leaf["body"]["joint"]
    assert (hinge["hinge"], hinge["limits"]) == (True, pytest.approx([0, 90]))
    assert on_chest @ [*hinge["anchor"], 1] == pytest.approx(on_leaf[:, 3], abs=1e-4)
    middle = [*objects(leaf, role="Collider")[0]["box"]["center"], 1]
    opened = on_leaf @ rotation_matrix(np.radians(90), hinge["axis"]) @ middle
    assert opened[2] == pytest.approx(on_leaf[2, 3] + 0.5, abs=1e-3), "the front is +Z"

    slide = tray["body"]["joint"]
    centre, along = (on_chest @ [*slide["anchor"], 1])[:3], on_tray[:3, :3] @ slide["axis"]
    ends = [centre + along * limit - on_tray[:3, 3] for limit in slide["limits"]]
    assert np.array(ends) == pytest.approx(np.array([[0, 0, 0], [0, 0, 0.4]]), abs=1e-4)
    assert np.dot(slide["axis"], slide["secondary"]) == pytest.approx(0)


def test_loose_items_are_free_unless_physics_would_throw_them_apart(by_item):
    bodies = [(one["body"]["mass"], one["body"]["kinematic"]) for one, _ in things(by_item, "Crate")[:2]]
    assert bodies == [(12, False), (12, True)]
    assert things(by_item, "Cup")[0][0]["body"] == {"mass": 0.25, "kinematic": True, "joint": None}


def test_every_drawn_mesh_has_lightmap_uvs(by_item):
    for one in objects(by_item["root"], role="Drawn"):
        mesh = by_item["meshes"][one["mesh"]]
        uvs = array(mesh["lightmap_uvs"], 2)
        assert len(uvs) == len(array(mesh["positions"], 3))
        assert 0 <= uvs.min() < uvs.max() <= 1


def test_with_no_colliders_nothing_is_let_fall(huts):
    plan = huts(colliders=False, by="item")
    assert not [one for one in objects(plan["root"]) if one["body"]]
    assert "no colliders" in plan["warnings"][0]["text"]
