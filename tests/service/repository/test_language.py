"""What editors are told of the language, and copies of the library's files."""

import ast
import inspect

import pytest

from cityloom import rules
from cityloom.grammar.files import compile_grammar, library_texts, public_goals
from cityloom.grammar.templates import standalone
from cityloom.spec.tables import Grammar

SOURCE = ast.parse(inspect.getsource(rules)).body


def declared(body):
    """The public functions among some statements of rules.py, each with its docstring and parameters as written."""
    found = {}
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name[0] != "_":
            given = node.args
            names = [one.arg for one in (*given.posonlyargs, *given.args, given.vararg, given.kwarg) if one]
            defaults = [ast.literal_eval(default) for default in given.defaults]
            found[node.name] = (ast.get_docstring(node), [name for name in names if name != "self"], defaults)
    return found


def described(definitions):
    return {
        one["name"]: (
            one["doc"],
            [parameter["name"] for parameter in one["parameters"]],
            [ast.literal_eval(parameter["default"]) for parameter in one["parameters"] if parameter["default"]],
        )
        for one in definitions
        if one["kind"] != "type"
    }


def test_the_description_follows_the_text_of_rules_py(ada):
    language = ada.http("GET", "/v1/language").json()
    names = {one["name"]: one for one in language["names"]}
    assert list(names) == rules.__all__
    assert described(names.values()) == declared(SOURCE)
    for node in SOURCE:
        if isinstance(node, ast.ClassDef) and node.name in ("Shape", "Model"):
            assert described(names[node.name]["members"]) == declared(node.body)
    shape = {one["name"]: one for one in names["Shape"]["members"]}
    axis, sizes = shape["split"]["parameters"]
    assert (axis["choices"], sizes["kind"], sizes["type"]) == (["x", "y", "z"], "var_positional", "float | Size")
    assert {one["name"]: one["type"] for one in shape["roof"]["parameters"]}["ridge"] == '"x" | "z" | None'
    assert [shape[name]["type"] for name in ("size", "sides", "fill")] == ["Vector", "Sequence[Shape]", "None"]
    assert [one["name"] for one in names["Vector"]["members"]] == ["x", "y", "z"]
    assert "range" in {one["name"] for one in language["builtins"]}

    goals = {one["name"]: one for one in language["goals"]}
    assert set(goals) == {goal for text in library_texts().values() for goal in public_goals(text)}
    assert "wood" in goals["Chair"]["attributes"]
    assert {"name": "storey_height", "default": 3, "file": "library/_bays.py"} in language["params"]


@pytest.mark.parametrize("stem", sorted(set(library_texts()) - {"__init__"}))
def test_a_copy_of_a_bundled_file_needs_no_other(stem):
    module = compile_grammar(Grammar(name="copy.py", source=standalone(stem)), {})
    assert list(module.source.diagnostics) == []
    assert {rule.goal for rule in module.rules if rule.goal[0] != "_"} == set(public_goals(library_texts()[stem]))
    asked = {found.name for rule in module.rules for found in rule.requests if found.name[0] == "_"}
    assert asked <= {rule.goal for rule in module.rules}


def test_a_copy_can_be_saved(ada):
    source = ada.http("GET", "/v1/language/templates/small_buildings").json()["source"]
    saved = ada.http("PUT", "/v1/grammars/ada/houses", json={"source": source}).json()
    assert ("Small building" in saved["goals"], saved["diagnostics"]) == (True, [])
    assert ada.http("GET", "/v1/language/templates/castles").status_code == 404
