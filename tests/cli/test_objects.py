"""`cityloom generate --goal`, and `cityloom goals`."""

import json
from pathlib import Path

import numpy as np

from tests.pipeline.cities import grammar, manifest_of
from tests.pipeline.gltf import exteriors

STOOLS = grammar('''
    LEGS = param("legs", 3)

    @rule("Perch")
    def perch(s, seat=0.4):
        """Something to sit on.

        It has no back.
        """
        s.goal("_Seat")

    @rule("_Seat")
    def seat(s):
        s.fill(RED)

    @rule("chair")
    def chair(s):
        s.goal("Perch")
''')


def test_a_chair_needs_no_file_and_goes_to_out(cityloom):
    assert cityloom("generate", "--goal", "Chair", "--size", 0.5, 0.9, 0.5).code == 0
    positions = exteriors(Path("out"))[0, 0].positions
    assert np.allclose(
        [positions.min(axis=0), positions.max(axis=0)], [(-0.25, 0, -0.25), (0.25, 0.9, 0.25)], atol=0.03
    )


def test_an_object_takes_grammars_a_count_and_a_seed(cityloom):
    Path("stools.py").write_text(STOOLS)
    options = "--grammar", "stools.py", "--count", 3, "--seed", 5, "--json"
    run = cityloom("generate", "--goal", "Chair", "--size", 1, 1, 1, *options)
    assert json.loads(run.out)["totals"]["triangles"] == 36
    assert manifest_of(Path("out"))["spec"]["seed"] == 5


def test_goals_lists_the_public_goals_and_the_params(cityloom):
    Path("stools.py").write_text(STOOLS)
    listed = json.loads(cityloom("goals", "stools.py", "--json").out)
    goals = {goal.pop("name"): goal for goal in listed["goals"]}
    assert goals["Perch"] == {"summary": "Something to sit on.", "files": ["stools.py"], "attributes": ["seat"]}
    assert [file.split("/")[0] for file in goals["Chair"]["files"]] == ["stools.py", "library"]
    assert not any(name.startswith("_") for name in goals)
    assert {"name": "legs", "default": 3, "file": "stools.py"} in listed["params"]
    lines = [" ".join(line.split()) for line in cityloom("goals", "stools.py").out.splitlines()]
    assert {"Goals", "Perch Something to sit on. (stools.py; reads seat)", "Params", "legs 3 (stools.py)"} <= set(lines)


def test_goals_of_a_grammar_with_errors_exits_with_2(cityloom):
    Path("bad.py").write_text("import os\n")
    run = cityloom("goals", "bad.py")
    assert (run.code, run.out, "bad.py:1:1" in run.err) == (2, "", True)
