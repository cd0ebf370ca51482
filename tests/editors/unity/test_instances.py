"""Instances become objects that share a mesh if they are heavy and few, and are combined otherwise."""

from collections import Counter

import pytest

import cityloom
from tests.editors.unity.plans import array, differences, objects, read_glbs, triangles

LIMIT = 3_000
GRAMMAR = """\
from cityloom.rules import Shape, material, param, rule

BRICK = material("brick", texture="brick", normal_texture="brick")
LEAF = material("leaf", color="#40a040")
BUSHES = param("bushes", 12)


@rule("Garden")
def garden(s: Shape) -> None:
    for count, name in ((300, "Post"), (BUSHES, "Bush")):
        for row in s.resize(x=50, z=50).repeat("z", 50 / 3):
            for spot in row.repeat("x", 150 / count):
                side = spot.uniform(0.5, 1)
                spot.extrude(side).resize(x=side, z=side).rotate("y", spot.uniform(0, 360)).goal(name)


@rule("Post", variants=1, drawn_at=(1, 1, 1))
def post(s: Shape) -> None:
    s.resize(x=0.3, z=0.6).fill(BRICK)


@rule("Bush", variants=1, drawn_at=(1, 1, 1))
def bush(s: Shape) -> None:
    s.draw("sphere", LEAF, segments=12)
"""


def planned(driver, folder, profile, **params):
    """The plan, its full-detail group, and that group's file."""
    (folder / "garden.py").write_text(GRAMMAR)
    spec = {
        "grammars": [str(folder / "garden.py")],
        "params": params,
        "grid": {"width": 1, "length": 1, "goal": "Garden"},
        "output": {"profile": profile, "vertex_limit": LIMIT, "lods": False},
    }
    cityloom.generate(spec, folder / "out", workers=1)
    plan = driver.Plan(folder=folder / "out", pipeline="Universal")
    (shard,) = cityloom.open_result(folder / "out").manifest.shards
    return plan, objects(plan["root"], name="LOD 0")[0], folder / "out" / shard.files[0].path


@pytest.mark.parametrize("profile", ["portable", "web"])
def test_heavy_copies_share_a_mesh_and_light_ones_are_combined(driver, tmp_path, profile):
    plan, group, file = planned(driver, tmp_path, profile, bushes=30)
    assert differences(plan, group, *read_glbs([file])) == set()
    drawn = objects(group, role="Drawn")
    bushes = [one for one in drawn if one["name"] == "Bush"]
    assert list(Counter((one["mesh"], one["batched"]) for one in bushes).values()) == [30]
    # 300 posts have 7,200 vertices.
    assert [one["batched"] for one in drawn if one not in bushes] == [True] * 3
    assert max(len(array(mesh["positions"], 3)) for mesh in plan["meshes"].values()) <= LIMIT


def test_heavy_instances_are_combined_too_if_there_are_thousands(driver, tmp_path):
    plan, group, _ = planned(driver, tmp_path, "web", bushes=4_200)
    assert len(objects(group, role="Drawn")) < 300
    drawn = sum(map(len, triangles(plan, group).values()))
    assert drawn == cityloom.open_result(tmp_path / "out").manifest.totals.triangles
