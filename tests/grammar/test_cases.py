"""Tests written in the language, in cases/.

A file's cases begin at lines like `# --- title`, and each runs alone, after the lines above the first, on four
tiles. A comment like `# error: part of the message; or its hint` says what its line must be told. Nothing else may be.
"""

import re
from pathlib import Path

import pytest

from tests.engine.support import diagnose

EXPECTATION = re.compile(r"# (error|warning|suggestion): (.*?)(?=  # |$)")


def read_cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.grammar")):
        shared, *cases = re.split(r"^(?=# --- )", path.read_text("utf-8"), flags=re.MULTILINE)
        skipped = ""  # blank lines, so that a diagnostic's line is the file's
        for case in cases:
            yield pytest.param(
                shared + skipped + case, id=f"{path.stem}: {case.splitlines()[0].removeprefix('# --- ')}"
            )
            skipped += "\n" * case.count("\n")


@pytest.mark.parametrize("text", list(read_cases()))
def test_a_grammar_is_told_what_its_comments_expect(text):
    found = diagnose(text, tiles=4)
    missing = []
    for number, line in enumerate(text.splitlines(), start=1):
        for severity, words in EXPECTATION.findall(line):
            on_line = (one for one in found if (one.file, one.line, one.severity) == ("a.py", number, severity))
            if match := next((one for one in on_line if words in str(one)), None):
                found.remove(match)
            else:
                missing.append(f"{number}: {severity}: {words}")
    assert {"missing": missing, "unexpected": list(map(str, found))} == {"missing": [], "unexpected": []}
