"""`cityloom check`."""

import json
from pathlib import Path

from tests.pipeline.cities import BOXES, grammar
from tests.tools import ROOT

ASKER = grammar("""
    @rule("Block")
    def block(s):
        s.goal("Bandstand", heigth=3)
""")
ANSWERER = grammar("""
    @rule("Bandstand")
    def bandstand(s, height=2):
        s.extrude(height).fill(RED)
""")


def test_the_examples_have_no_errors(cityloom):
    assert cityloom("check", *(ROOT / "examples").glob("*.py")) == (0, "No errors\n", "")


def test_an_error_is_shown_with_its_line_and_a_caret(cityloom):
    Path("rules.py").write_text(BOXES.replace("RED)", "REDD)"))
    run = cityloom("check", "rules.py")
    message, source, caret = run.err.splitlines()
    assert (run.code, run.out) == (2, "1 error\n")
    assert message.startswith("rules.py:8:48: error: ")
    assert source[caret.index("^") :] == "REDD)"


def test_with_json_every_error_has_its_place(cityloom):
    Path("a.py").write_text("while True:\n    pass\n")
    Path("b.py").write_text("\ndef broken(:\n")
    run = cityloom("check", "a.py", "b.py", "--json")
    places = [(found["severity"], found["file"], found["line"]) for found in json.loads(run.out)["diagnostics"]]
    assert (run.code, run.err, places) == (2, "", [("error", "a.py", 1), ("error", "b.py", 2)])


def test_files_are_checked_together_and_a_suggestion_is_no_failure(cityloom):
    Path("asker.py").write_text(ASKER)
    Path("answerer.py").write_text(ANSWERER)
    alone, together = cityloom("check", "asker.py"), cityloom("check", "asker.py", "answerer.py")
    assert (alone.code, together.code) == (2, 0)
    assert "no rule fulfils 'Bandstand'" in alone.err
    assert "did you mean 'height'?" in together.err


def test_a_missing_file_is_an_error(cityloom):
    run = cityloom("check", "missing.py")
    assert run.code == 2
    assert run.err.startswith("missing.py: error: cannot be read")


def test_a_grammar_cannot_send_control_characters_to_the_terminal(cityloom):
    Path("rules.py").write_text("while True: pass  # \x1b[2J\n")
    run = cityloom("check", "rules.py")
    assert "\x1b" not in run.err
    assert r"\x1b[2J" in run.err
