"""Params and materials: the values that a grammar declares."""

import pytest

from tests.engine.support import derive, diagnose, grammar, start_rule


def showing(default):
    return start_rule('s.mark("M", value=SETTING)', f'SETTING = param("setting", {default!r})')


@pytest.mark.parametrize(("default", "given"), [(3.0, 4), (3, 4.5), ("oak", "pine"), (False, True)])
def test_a_param_is_its_default_unless_the_spec_sets_it(default, given):
    assert derive(showing(default)).values("M") == [default]
    assert derive(showing(default), params={"setting": given}).values("M") == [given]


def test_the_spec_sets_every_declaration_of_a_name():
    first = start_rule('s.mark("M", value=A)\ns.goal("Next")', 'A = param("setting", 1)')
    second = grammar('@rule("Next")\ndef after(s):\n    s.mark("M", value=param("setting", 2))')
    assert derive(first, second).values("M") == [1, 2]
    assert derive(first, second, params={"setting": 7}).values("M") == [7, 7]


@pytest.mark.parametrize(("default", "given"), [(3.0, "high"), (3.0, True), ("oak", 1), (False, 1)])
def test_a_param_of_another_kind_is_refused_at_its_declaration(default, given):
    (found,) = diagnose(showing(default), params={"setting": given})
    assert found.line == 3
    assert "params.setting must be" in found.message


def test_a_param_that_no_grammar_declares_is_refused_with_a_hint():
    (found,) = diagnose(showing(1), params={"seting": 2})
    assert (found.severity, found.key, found.hint) == ("error", "params.seting", "did you mean 'setting'?")


def test_a_goal_that_a_param_names_is_checked_before_anything_runs():
    text = start_rule('if col < 0:\n    s.goal(param("next", "Start"))')
    assert diagnose(text) == []
    assert [found.message for found in diagnose(text, params={"next": "Moat"})] == ["no rule fulfils 'Moat'"]


def test_a_material_is_its_name_and_definition_together():
    body = """
        s.fill(material("brick", color="#AA0000"))
        s.fill(material("brick", color="#a00"))
        s.fill(material("brick", color="#a00", roughness=0.1))
        s.fill(material("tile", color="#a00"))
    """
    first, same, smoother, renamed = (leaf.material for leaf in derive(start_rule(body)).leaves)
    assert first is same
    assert len({first, smoother, renamed}) == 3
    assert (smoother.name, smoother.color, smoother.roughness) == ("brick", "#aa0000", 0.1)
