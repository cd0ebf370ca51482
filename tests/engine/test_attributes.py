"""Attributes pass down the tree."""

from tests.engine.support import derive, start_rule

RULES = """
    @rule("Floor")
    def floor(s, sill=0.5):
        s.goal("Wall")

    @rule("Wall")
    def wall(s):
        s.goal("Bay")

    @rule("Bay")
    def bay(s, sill=0.9):
        s.mark("M", value=sill)
"""


def sills(body, top=RULES, tiles=1):
    marks = derive(start_rule(body, top), tiles=tiles).named("M")
    return [node.attributes["value"] for node in sorted(marks, key=lambda node: node.tile)]


def test_an_attribute_passes_through_rules_that_do_not_declare_it():
    assert sills('s.goal("Floor", sill=2, owner="me")') == [2]


def test_a_rules_default_is_not_passed_down():
    assert sills('s.goal("Floor")') == [0.9]


def test_an_attribute_does_not_reach_a_sibling():
    assert sorted(sills('s.goal("Wall", sill=2)\ns.mark("Note", sill=3)\ns.goal("Wall")')) == [0.9, 2]


def test_the_nearest_ancestors_value_wins():
    top = RULES.replace('s.goal("Wall")', 's.goal("Wall", sill=sill + 1)')
    assert sills('s.goal("Floor", sill=2)', top) == [3]


def test_assigning_to_a_parameter_does_not_change_the_attribute():
    top = RULES.replace('s.goal("Wall")', 'sill = 7; s.goal("Wall")')
    assert sills('s.goal("Floor", sill=2)', top) == [2]


def test_none_is_a_value_and_does_not_bring_back_the_default():
    assert sills('s.goal("Floor", sill=None)') == [None]


def test_shapes_of_one_batch_may_have_an_attribute_of_any_kind_or_none():
    body = """
        if col < 4:
            s.goal("Floor", sill=[1.5, "low", [col, "a"], None][col])
        else:
            s.goal("Floor")
    """
    assert sills(body, tiles=5) == [1.5, "low", [2, "a"], None, 0.9]


def test_an_attribute_survives_a_cycle_of_goals_that_do_not_read_it():
    top = """
    @rule("Out")
    def out(s):
        s.inset(1).goal("Back")

    @rule("Back")
    def back(s):
        s.goal("Out" if s.size.x > 3 else "Bay")
    """
    assert sills('s.goal("Out", sill=2)', RULES + top) == [2]


def test_an_attribute_may_share_a_name_with_the_shape_or_with_goals_own_parameter():
    top = '@rule("Bay")\ndef bay(s, name):\n    s.mark("M", value=[name, s.size.x])'
    assert sills('s.goal("Bay", name="mine", s=1)', top) == [["mine", 10]]
