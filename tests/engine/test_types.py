"""Strict mypy really checks the engine's values: it refuses each marked line, and passes the others."""

import re
import subprocess
import sys

USES = """\
from typing import assert_type

import numpy as np
from numpy.typing import NDArray

from cityloom.engine.faults import require
from cityloom.engine.operators import number
from cityloom.engine.shapes import Shapes, snap
from cityloom.engine.values import Column, Flags, Lanes, Value, Vectors, choose, take


def columns(s: Shapes, length: Column, flag: Flags, lanes: Lanes, words: NDArray[np.str_]) -> None:
    snap(1.5), snap(np.zeros(3)), snap(s.size.x - 2 * length)
    require((length > 0) & flag, "")
    assert_type(take(s, lanes), Shapes)
    assert_type(choose(flag, length, 0.0), Column)
    assert_type(s.corner.y, Column)
    snap("1.5")  # arg-type
    snap(s)  # arg-type
    snap(s.size)  # arg-type
    snap(None)  # arg-type
    snap(words)  # arg-type
    Vectors(0.0, "up", 0.0)  # arg-type
    s.only_where(length)  # arg-type
    s._replace(basis=length)  # arg-type
    len(length)  # arg-type
    take(s, lanes).sise  # attr-defined


def values(s: Shapes, value: Value) -> list[Value]:
    snap(number(value))
    if type(value) is float:
        snap(value + 1)
    snap(value)  # arg-type
    value + 1  # operator
    value.size  # union-attr
    number({"a": 1.0})  # arg-type
    number((1.0, [2.0]))  # arg-type
    return [1.0, True, "a", None, s, s.size, (s, ("nested", 2.0))]
"""


def test_mypy_refuses_what_is_no_column_and_a_value_that_was_not_narrowed(tmp_path):
    (tmp_path / "uses.py").write_text(USES)
    command = [sys.executable, "-m", "mypy", "--strict", "--config-file=", "uses.py"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    found = set(re.findall(r"^uses\.py:(\d+): error: .*\[(.*)\]$", run.stdout, re.MULTILINE))
    marked = {(str(row), line.split("# ")[1]) for row, line in enumerate(USES.splitlines(), 1) if "# " in line}
    assert found == marked, run
