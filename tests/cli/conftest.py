"""Runs the `cityloom` command in the test's own process and folder."""

import json
import sys
from typing import NamedTuple

import pytest

from cityloom.cli import main


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cityloom(tmp_path, monkeypatch, capsys):
    """A function from the command's arguments to its exit code and output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["cityloom", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def spec_file(tmp_path):
    """A function that saves a spec's table as JSON, and returns the file's path."""

    def save(spec):
        path = tmp_path / "spec.json"
        path.write_text(json.dumps(spec))
        return path

    return save
