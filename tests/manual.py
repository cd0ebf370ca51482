"""The manual's examples, and a way to follow a guide in a copy of the checkout.

A page's blocks are taken in order, in one folder:

- A block whose first line is a comment with a file's name is saved as that file, or added ", at the end" of it.
  A `diff` block changes that file.
- Other Python is run, and so is each line of `sh`.
- `text` is what the last Python printed, or what the last command wrote to standard error.
- A `shell` block installs something or keeps running, and is left alone. So is `cga`, which is CityEngine's language.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import cityloom
from tests.tools import ROOT


class Block(NamedTuple):
    language: str
    #: The file that it is saved as or changes, or "".
    name: str
    text: str

    def save(self, folder):
        path, (heading, _, body) = folder / self.name, self.text.partition("\n")
        if self.language == "diff":
            lines = body.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
            text = path.read_text("utf-8")
            assert text.count(old) == 1, f"{self.name} must have this once:\n{old}"
            text = text.replace(old, new)
        elif heading.endswith(", at the end"):
            text = f"{path.read_text('utf-8')}\n\n{body}"
        else:
            text = body if self.language == "csv" else self.text  # CSV has no comments
        path.write_text(text, "utf-8")


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def blocks(markdown):
    for language, text in re.findall(r"^```(\w*)\n(.*?)^```$", markdown, re.MULTILINE | re.DOTALL):
        name = re.match(r"# ([\w/]+\.\w+)(, at the end)?\n", text)
        if language not in ("", "shell", "cga"):
            yield Block(language, name[1] if name else "", text)


def check_command(line, code, out, errors):
    """A command's comment says whether it fails or warns."""
    fails, warns = line.endswith("# exits with 2"), "# warns" in line
    assert (code, bool(out or errors), bool(errors)) == (2 * fails, True, fails or warns), (line, out, errors)


def follow(guide, folder):
    """Do all that a guide says, in a copy of the package and its tests."""
    shutil.copytree(Path(cityloom.__file__).parent, folder / "src/cityloom", ignore=shutil.ignore_patterns("static"))
    shutil.copytree(ROOT / "tests", folder / "tests", ignore=shutil.ignore_patterns("node_modules", "editors"))
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copy(ROOT / "pyproject.toml", folder)
    environment = os.environ | {"PYTHONPATH": str(folder / "src"), "PYTEST_ADDOPTS": f"--basetemp='{folder}/pytest'"}

    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)

    printed = ""
    for block in blocks(page(f"guides/{guide}")):
        if block.name:
            block.save(folder)
        elif block.language == "python":
            run = python("-c", block.text)
            assert run.returncode == 0, run.stderr
            printed = run.stdout
        elif block.language == "sh":
            for line in block.text.splitlines():
                run = python("-m", *shlex.split(line, comments=True))
                check_command(line, run.returncode, run.stdout, printed := run.stderr)
        else:
            assert (block.language, block.text) == ("text", printed), printed


if __name__ == "__main__":  # for scripts/draw_pictures.py
    follow(sys.argv[1], Path(sys.argv[2]))
