"""The wheel is whole, although its package list is kept by hand, and works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.tools import ROOT

SOURCES = {
    "src/cityloom": "cityloom",
    "scheduler": "cityloom/scheduler",
    "storage": "cityloom/storage",
    "workers": "cityloom/workers",
}


def run(*command, cwd):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the sources: a build writes beside them, and picks up what earlier builds left there."""
    copy = tmp_path_factory.mktemp("project")
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", ".*", "*~"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(project):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=project)
    (built,) = project.glob("dist/*.whl")
    return built


def test_the_wheel_holds_every_source_and_data_file(project, wheel):
    expected = {
        f"{package}/{path.relative_to(project / folder).as_posix()}"
        for folder, package in SOURCES.items()
        for path in (project / folder).rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_an_installed_wheel_generates_a_city_outside_the_checkout(wheel, tmp_path):
    environment = tmp_path / "venv"
    python = environment / "bin" / "python"
    venv.create(environment, symlinks=True)
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel, cwd=tmp_path)
    # This lends our dependencies but not our editable install: Python ignores the .pth files of a folder added so.
    (packages,) = environment.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    imported = run(python, "-c", "import cityloom; print(cityloom.__file__)", cwd=tmp_path)
    assert Path(imported.strip()).is_relative_to(environment)

    (tmp_path / "city.toml").write_text("[grid]\nwidth = 1\nlength = 1\n")
    run(environment / "bin" / "cityloom", "generate", "city.toml", "-o", "out", cwd=tmp_path)

    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    assert manifest["totals"]["shards"] == 1
    assert manifest["totals"]["triangles"] > 0
