"""Finds the programs that tests need: on PATH, or where `make tools` puts them."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"
NODE_SCRIPTS = ROOT / "tests" / "node"


def unavailable(what, remedy):
    """Skip the test, except in CI, where a skip would hide that it never ran."""
    message = f"{what} is missing: {remedy}"
    if os.environ.get("CI"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def find_program(name, remedy):
    found = shutil.which(name) or shutil.which(name, path=TOOLS / "conda" / "bin")
    return found or unavailable(name, remedy)


def node_command(script, package):
    """The command that runs a script of tests/node, which needs the npm package `package`."""
    node = find_program("node", "install Node.js, then run `make tools`")
    node_packages(package)
    return [node, str(NODE_SCRIPTS / script)]


def node_packages(needed):
    """The folder of the npm packages that tests use."""
    if not (NODE_SCRIPTS / "node_modules" / needed).is_dir():
        unavailable(needed, "run `make tools`, or `npm ci` in tests/node")
    return NODE_SCRIPTS / "node_modules"
