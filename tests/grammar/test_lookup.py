"""Which rule fulfils a goal."""

import pytest

from tests.engine.support import derive, diagnose, grammar, start_rule


def marking(goal, mark, options=""):
    """A rule that leaves a mark to show that it ran."""
    return f'@rule("{goal}"{options})\ndef {mark.lower()}(s):\n    s.mark("{mark}")\n'


def test_goals_ignore_letter_case_and_nodes_take_the_rules_spelling():
    derived = derive(start_rule('s.goal("ARROW slit")', marking("Arrow Slit", "Ran")), goal="sTART")
    assert derived.named("Ran")[0].path == ("Start", "Arrow Slit", "Ran")


def test_a_node_names_the_rule_that_ran_and_a_mark_names_none():
    derived = derive(start_rule('s.goal("Bay")'), grammar(marking("Bay", "Ran")))
    assert [node.rule for node in derived.nodes] == ["a.py:start", "b.py:ran", None]


def test_a_private_goal_belongs_to_its_file():
    first = start_rule('s.goal("_Part")\ns.goal("Other")', marking("_Part", "First"))
    second = grammar('@rule("Other")\ndef other(s):\n    s.goal("_part")\n' + marking("_Part", "Second"))
    derived = derive(first, second, tiles=20)
    assert {node.path for node in derived.named("First")} == {("Start", "_Part", "First")}
    assert {node.path for node in derived.named("Second")} == {("Start", "Other", "_Part", "Second")}


def test_another_files_private_goal_is_neither_found_nor_suggested():
    (found,) = diagnose(start_rule('s.goal("_Secret")'), grammar(marking("_Secret", "Ran")))
    assert found.message == "no rule fulfils '_Secret'"
    assert "_Secret" not in found.hint


def test_a_start_goal_that_no_rule_fulfils_is_an_error_at_its_key():
    (found,) = diagnose(start_rule("pass"), goal="Strat")
    assert (found.key, found.message, found.hint) == ("grid.goal", "no rule fulfils 'Strat'", "did you mean 'Start'?")


def test_rules_are_drawn_by_weight_across_a_jobs_files():
    first = grammar(marking("Start", "Often", ", weight=3") + marking("Start", "Never", ", weight=0"))
    counts = derive(first, grammar(marking("Start", "Seldom")), tiles=1000).counts()
    assert counts == pytest.approx({"Often": 750, "Seldom": 250}, abs=55)


def test_a_rule_whose_when_fails_gives_its_share_to_the_others():
    rules = marking("Start", "West", ", weight=1e9, when=lambda s, col: col < 100")
    counts = derive(grammar(rules + marking("Start", "One") + marking("Start", "Two")), tiles=1000).counts()
    assert counts["West"] == 100
    assert counts == pytest.approx({"West": 100, "One": 450, "Two": 450}, abs=60)


def test_when_may_be_a_function_that_reads_the_shape_and_attributes_with_defaults():
    top = "def fits(s, least=3):\n    return s.size.x >= least\n" + marking("Bay", "Fits", ", when=fits")
    body = 's.resize(x=col + 1).goal("Bay")\ns.resize(x=col + 1).goal("Bay", least=4)'
    assert sorted(node.size[0] for node in derive(start_rule(body, top), tiles=4).named("Fits")) == [3, 4, 4]


def test_shapes_on_which_no_when_holds_are_one_counted_warning():
    derived = derive(grammar(marking("Start", "Ran", ", when=lambda s, col: col < 2")), tiles=7)
    (found,) = derived.diagnostics
    assert (found.severity, found.line, found.count) == ("warning", 2, 5)
    assert "no rule for 'Start' applies" in found.message
    assert sum(node.rule is None for node in derived.named("Start")) == 5


def test_the_whens_of_two_files_draw_apart():
    files = [grammar(marking("Start", mark, ", when=lambda s: s.chance(0.5)")) for mark in ("One", "Two")]
    assert derive(*files, tiles=1000).counts().total() == pytest.approx(750, abs=55)


def test_a_function_may_fulfil_several_goals():
    top = '@rule("Left")\n' + marking("Right", "Ran")
    assert derive(start_rule('s.goal("Left")\ns.goal("Right")', top)).counts()["Ran"] == 2


def test_a_jobs_own_rule_outranks_the_librarys_however_light_it_is():
    derived = derive(grammar(marking("tile", "Mine", ", weight=1e-9")), goal="Tile", tiles=50)
    assert {node.path for node in derived.nodes} == {("Tile",), ("Tile", "Mine")}


def test_the_library_takes_the_shapes_on_which_no_nearer_when_holds():
    own = grammar(marking("Tile", "Mine", ", when=lambda s, col: col == 1"))
    derived = derive(own, goal="Tile", tiles=2, tile_size=60)
    files = {node.tile: node.rule.split("/")[0] for node in derived.named("Tile")}
    assert files == {"tile_0_0": "library", "tile_1_0": "a.py:mine"}


def test_overriding_a_goal_changes_its_nodes_and_no_others():
    def outside_walls(derived):
        return {key: node for key, node in derived.by_key().items() if "Border wall" not in node.path}

    before = derive(goal="Tile", tile_size=60)
    after = derive(grammar(marking("Border wall", "Hedge")), goal="Tile", tile_size=60)
    assert after.counts()["Hedge"] == before.counts()["Border wall"] == 4
    assert outside_walls(after) == outside_walls(before)
