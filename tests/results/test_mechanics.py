"""Joints and bodies, from a grammar to the reader of its result."""

import numpy as np
import pytest

from cityloom.base.errors import CityloomError
from cityloom.results.mechanics import bodies, declared_joints, joints
from tests.pipeline.cities import generated, nodes_of
from tests.results.moving import moved, tree_in

HEAD = """\
from cityloom.rules import hinge, material, rule, slide
@rule("Part")
def part(s):
    s.fill(material("grey"))
    s.goal("Knob")
@rule("Knob")
def knob(s):
    pass
@rule("Crate", variants=3)
def crate(s):
    s.body("crate", s.size.x * 10, moves=True)
    s.goal("Part", joint=hinge("back", 0, 90))
@rule("Thing")
def thing(s):
"""


def made(folder, *lines, **more):
    spec = {
        "grammars": [{"name": "thing.py", "source": HEAD + "".join(f"    {line}\n" for line in lines)}],
        "object": {"goal": "Thing", "size": [2, 4, 1], "center_on_pivot": False},
        "output": {"lods": False},
    }
    return tree_in(generated(spec | more, folder))


#: Where the centre of a box of 2 by 4 by 1 is at the joint's high limit.
CENTRES = {
    's.goal("Part", joint=hinge("left", 0, 90))': (0.5, 2, 2),
    's.goal("Part", joint=hinge("right", 0, 90, toward="back"))': (1.5, 2, -1),
    's.goal("Part", joint=hinge("bottom", 0, 90))': (1, 0.5, 3),
    's.goal("Part", joint=hinge("back", 0, 90))': (1, 4.5, 2),
    's.goal("Part", joint=hinge("y", -10, 90, x=-1))': (0, 2, -0.5),
    's.goal("Part", joint=slide("top", -1, 0.5))': (1, 2.5, 0.5),
    's.turn(1).goal("Part", joint=slide("front", 0, 3))': (4, 2, 0.5),
}


def test_a_part_moves_as_its_joint_says_and_those_below_it_have_none(tmp_path):
    tree = made(tmp_path, *CENTRES)
    found = joints(tree)
    assert found.rows.tolist() == np.flatnonzero(tree.named("Part")).tolist()
    for place, expected in enumerate(CENTRES.values()):
        assert moved(tree.centres().T[found.rows[place]], found, place, found.high[place]) == pytest.approx(expected)
    assert ["joint" in knob["attributes"] for knob in nodes_of(tmp_path, "Knob")] == [False] * len(CENTRES)


def test_joints_may_differ_from_shape_to_shape(tmp_path):
    choice = 'hinge("left" if p.index else "top", 0, 10 + p.index) if p.index < 2 else slide("back", -p.index, 0)'
    found = joints(made(tmp_path, 'for p in s.repeat("y", 1):', f'    p.goal("Part", joint={choice})'))
    assert found.kinds.tolist() == ["hinge", "hinge", "slide", "slide"]
    assert found.high - found.low == pytest.approx([*np.radians([10, 11]), 2, 3])
    assert found.axes.tolist() == [[-1, 0, 0], [0, -1, 0], [0, 0, -1], [0, 0, -1]]


def test_a_rule_describes_every_copy_and_yields_to_its_asker(tmp_path):
    asking = 'for p in s.repeat("y", 1):', '    p.resize(x=1 + p.index % 2).goal("Crate")'
    found = bodies(made(tmp_path, *asking, 's.goal("Crate", body_moves=False, body_class="safe")'))
    described = list(zip(found.labels, found.masses, found.moves, strict=True))
    assert described[:5] == [("crate", 10, True), ("crate", 20, True)] * 2 + [("safe", 20, False)]
    assert set(described[5:]) == {("part", 80, False), ("part", 160, False), ("part", 640, False)}


def test_edits_weigh_a_body_and_fix_a_part(tmp_path):
    edits = [{"node": "Crate", "set": {"body_mass": 3}}, {"node": "Part", "set": {"joint": False}}]
    tree = made(tmp_path, 's.goal("Crate")', edit=edits)
    assert (bodies(tree).masses.tolist(), len(joints(tree).rows)) == ([3], 0)


def test_a_grammars_own_attributes_of_like_names_mean_nothing_and_are_inherited(tmp_path):
    values = '"mortise"', "3", '["hinge"]', '["lap", "left", 0, 90]'
    tree = made(tmp_path, *(f's.goal("Part", joint={value}, mass="L", moves=2)' for value in values))
    assert len(declared_joints(tree).rows) == len(bodies(tree).rows) == 0
    assert all("joint" in knob["attributes"] for knob in nodes_of(tmp_path, "Knob"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('x = hinge("left", 10, 90)', "limits must hold 0, and its low one is 10"),
        ('x = slide("front", -1, -0.5)', "limits must hold 0, and its high one is -0.5"),
        ('x = hinge("left", 0, 400)', "within 360 degrees of 0, not 400"),
        ('x = hinge("left", 0, 90, toward="right")', "the left does not meet the right"),
        ('x = hinge("left", 0, 90, z=1e9)', "shifted by at most 1,000 m"),
        ('x = slide("up", 0, 1)', "for 'toward', not 'up'"),
        ('s.body("box", 0)', "mass must be from 0.001"),
        ('s.body(" ", 1)', "a body needs a class"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, line, message):
    with pytest.raises(CityloomError, match=f"(?s)thing.py:15.*{message}"):
        made(tmp_path, line)
