"""A grammar takes constants and functions from the files beside it."""

import pytest

import cityloom
from cityloom.base import limits
from cityloom.grammar.imports import origins
from cityloom.pipeline.loader import files_read_by
from cityloom.spec.files import read_grammar
from tests.pipeline.cities import grammar, manifest_of, nodes_of, snapshot
from tests.pipeline.model_files import boxes_obj

PARTS = grammar("""
    from kit.huts import HUT
    HEIGHT = param("height", 4.0)

    def arch(s):
        s.extrude(HEIGHT).goal("_Stone")
        s.goal("Keystone")
        s.goal("Tree")
        s.place(HUT)

    def unused(s):
        s.fill(RED)

    @rule("_Stone")
    def stone(s):
        s.fill(RED)

    @rule("Keystone")
    def keystone(s):
        s.warn("loose")

    @rule("Tree")
    def no_tree(s):
        pass
""")
GATE = grammar("""
    from parts import HEIGHT as H, arch as span
    TALL = 2 * H

    @rule("Gate")
    def gate(s):
        span(s)
        s.extrude(TALL).goal("_Stone")

    @rule("_Stone")
    def stone(s):
        s.fill(BLUE)
""")
FILES = {
    "rules/gate.py": GATE,
    "rules/parts.py": PARTS,
    "rules/kit/huts.py": grammar('HUT = model("hut.obj")'),
    "rules/kit/hut.obj": boxes_obj(((0, 0, 0), (1, 1, 1))),
}


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)


def generate(folder, files, grammars=("rules/gate.py",), extra=""):
    spec = f'grammars = {list(grammars)}\nobject = {{ goal = "Gate", size = [6, 0, 6] }}\noutput.lods = false\n{extra}'
    save(folder, files | {"spec.toml": spec})
    cityloom.generate(folder / "spec.toml", folder / "out", workers=1)
    return folder / "out"


def rules_of(result):
    return {(node["name"], node["rule"], node["size"][1]) for node in nodes_of(result, "_Stone", "Keystone")}


def refusals(folder, files):
    with pytest.raises(cityloom.InputError) as raised:
        generate(folder, files)
    return [f"{found.file}:{found.line}: {found.message}" for found in raised.value.diagnostics]


def test_imported_code_keeps_its_private_goals_its_files_and_its_lines(tmp_path):
    result = generate(tmp_path, FILES, extra="params.height = 3")
    assert rules_of(result) == {
        ("_Stone", "rules/parts.py:stone", 3),
        ("_Stone", "rules/gate.py:stone", 6),
        ("Keystone", "rules/parts.py:keystone", 0),
    }
    assert len(nodes_of(result, "Model")) == 1
    assert [(found["file"], found["line"]) for found in manifest_of(result)["diagnostics"]] == [("rules/parts.py", 24)]


def test_imported_rules_override_only_where_their_file_is_listed_too(tmp_path):
    (tree,) = nodes_of(generate(tmp_path, FILES), "Tree")
    assert tree["rule"].startswith("library/")
    result = generate(tmp_path, FILES, ["rules/gate.py", "./rules/parts.py"])
    assert [node["rule"] for node in nodes_of(result, "Tree", "Keystone")] == [
        "./rules/parts.py:keystone",
        "./rules/parts.py:no_tree",
    ]


def test_only_an_edit_of_what_is_used_rebuilds(tmp_path):
    generate(tmp_path, FILES)
    for edit, reused in (
        ({"rules/parts.py": "\ufeff# A remark.\n" + PARTS.replace("\n", "\r\n")}, 1),
        ({"rules/parts.py": PARTS.replace("def unused(s):", "def unused(s, other):")}, 1),
        ({"rules/parts.py": PARTS.replace("extrude(HEIGHT)", "extrude(HEIGHT + 1)")}, 0),
        ({"rules/parts.py": PARTS.replace("4.0", "7.0")}, 0),
        ({"rules/kit/hut.obj": boxes_obj(((0, 0, 0), (1, 2, 1)))}, 0),
    ):
        assert manifest_of(generate(tmp_path, edit))["totals"]["reused"] == reused, edit


def test_two_models_of_one_name_are_both_watched(tmp_path):
    gate = 'from kit.huts import hut\nHUTS = [hut(), model("hut.obj")]\n'
    gate += '@rule("Gate")\ndef gate(s):\n    s.place(HUTS[0])\n'
    huts = 'def hut():\n    return model("hut.obj")\n'
    own = {
        "rules/gate.py": grammar(gate),
        "rules/kit/huts.py": grammar(huts),
        "rules/hut.obj": FILES["rules/kit/hut.obj"],
    }
    generate(tmp_path, FILES | own)
    edit = {"rules/kit/hut.obj": boxes_obj(((0, 0, 0), (1, 2, 1)))}
    assert manifest_of(generate(tmp_path, edit))["totals"]["reused"] == 0


def test_a_result_names_no_folder_of_a_grammar_from_elsewhere(tmp_path):
    save(tmp_path / "secret städt", FILES)
    inside = generate(tmp_path / "project", {"parts.py": ""}, ["../secret städt/rules/gate.py", "parts.py"])
    assert ("Keystone", "parts-2.py:keystone", 0) in rules_of(inside)
    assert not [path for path in snapshot(inside) if b"secret" in (inside / path).read_bytes()]


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"gate": "from part import a\nB = a"}, "gate.py:1: a grammar cannot import from 'part': there is no part.py"),
        ({"gate": "from parts import b\nC = b", "parts": "a = 1"}, "gate.py:1: parts has no 'b'"),
        ({"gate": "from parts import *\nC = _a", "parts": "_a = 1"}, "gate.py:2: unknown name '_a'"),
        ({"gate": "from parts import a\na = 2", "parts": "a = 1"}, "gate.py:2: 'a' is defined twice"),
        ({"gate": "from parts import a", "parts": "\na = ("}, "parts.py:2: '(' was never closed"),
        ({"gate": "from .parts import a", "parts": "\na = 1 / 0"}, "parts.py:2: "),
        ({"gate": "from parts import f\nA = f('a')", "parts": "def f(x):\n    return -x"}, "parts.py:2: a sign needs"),
        ({"gate": "from ..spec import a"}, "gate.py:1: a grammar cannot import from '..spec': it is outside"),
        (
            {"gate": "from parts import a", "parts": b"a = '\xff'"},
            "gate.py:1: a grammar cannot import from 'parts': par",
        ),
        (
            {"gate": "from parts import a\nb = 1", "parts": "from gate import b\na = 1"},
            "parts.py:1: a grammar cannot import from 'gate': rules/gate.py imports rules/parts.py imports",
        ),
    ],
)
def test_a_bad_import_is_told_once_in_the_right_file(tmp_path, files, told):
    rule = '\nfrom cityloom.rules import rule\n@rule("Gate")\ndef gate(s):\n    pass\n'
    (found,) = refusals(
        tmp_path, {f"rules/{name}.py": text + rule if name == "gate" else text for name, text in files.items()}
    )
    assert found.startswith(f"rules/{told}")


def test_a_link_does_not_lead_out_of_the_folder(tmp_path):
    save(tmp_path, {"rules/gate.py": GATE, "elsewhere.py": PARTS})
    (tmp_path / "rules/parts.py").symlink_to(tmp_path / "elsewhere.py")
    assert "'parts.py' is outside the folder" in refusals(tmp_path, {})[0]


@pytest.mark.parametrize(("limit", "told"), [("IMPORTS", "at most 1 others"), ("IMPORT_DEPTH", "at most 1 files deep")])
def test_imports_have_limits(tmp_path, monkeypatch, limit, told):
    monkeypatch.setattr(limits, limit, 1)
    assert told in refusals(tmp_path, FILES)[0]


def test_imports_are_found_in_code_and_not_in_its_strings():
    text = '\ufefffrom a import x\r"""\nfrom no import x\n"""\nB = "\'"; from .b import y # ; from no import x\n'
    assert origins(text + "from typing import Any\nfrom c.d \\\n import (z)\n'''\nfrom no import") == ["a", ".b", "c.d"]


def test_a_grammars_files_are_found_even_if_only_a_repository_has_one_of_its_imports(tmp_path):
    top = "from bob.signs import sign\ndef twice():\n    return 2 * sign()\nSIZE = twice()\nAREA = SIZE * SIZE\n"
    save(tmp_path, FILES | {"rules/gate.py": top + GATE})
    (table,) = files_read_by([read_grammar(tmp_path / "rules/gate.py", "rules/gate.py")], {}, tmp_path).values()
    assert set(table) == {"parts.py", "kit/huts.py", "kit/hut.obj"}
