"""The manual's examples run, its links lead somewhere, its tables are complete, and mypy understands grammars."""

import inspect
import re
import shlex
import shutil
import subprocess
import sys
from ast import literal_eval
from pathlib import Path

import pytest

from cityloom.assets.font import NOTO_SANS
from cityloom.cli import main
from cityloom.grammar.signatures import IMPORTABLE, METHODS, PROPERTIES, PYTHON
from cityloom.spec import tables as spec_tables
from tests.assets.samples import image_file
from tests.manual import blocks, check_command, page
from tests.pipeline.cities import city, generated
from tests.pipeline.model_files import boxes_obj, hills
from tests.tools import ROOT

REFERENCE = (
    "getting-started",
    "spec",
    "language",
    "joints",
    "roofs",
    "prototypes",
    "lettering",
    "combining-grammars",
    "library",
    "interiors",
    "programmes",
    "floor-plans",
    "furniture",
    "footprints",
    "osm",
    "towns",
    "ground-rules",
    "street-network",
    "zoning",
    "edits",
    "results",
    "engines",
    "usd",
    "mujoco",
)
GUIDES = (
    "guides/why-a-rule-did-nothing",
    "guides/extend-a-library-rule",
    "guides/bring-your-own-models",
    "guides/write-a-programme",
    "guides/from-cga",
    "guides/homes-for-training",
)
PAGES = {name: page(name) for name in (*REFERENCE, *GUIDES)}
# What comes before this heading sets the project up.
PAGES["readme"] = (ROOT / "README.md").read_text("utf-8").partition("## Make it yours")[2]
SAMPLES = {"glb": hills(3, 3)[0], "obj": boxes_obj(((0, 0, 0), (1, 1, 1))).encode(), "png": image_file()}
SAMPLES["ttf"] = NOTO_SANS.read_bytes()


def save_with_its_files(block):
    """A model, an image or a font that the page names and does not show is a sample."""
    block.save(Path())
    for path, suffix in re.findall(r'"([\w/]+\.(glb|obj|png|ttf))"', block.text):
        if not Path(path).exists():
            Path(path).parent.mkdir(exist_ok=True)
            Path(path).write_bytes(SAMPLES[suffix])


@pytest.mark.parametrize("name", PAGES)
def test_every_example_runs(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    if name == "results":
        generated(city(2, 1, big_share=0), "out")
    printed, examples = "", list(blocks(PAGES[name]))
    for block in examples:
        if block.name:
            save_with_its_files(block)
            uses = block.name, f"from {Path(block.name).stem} import"
            others = [other.text for other in examples if other.name != block.name]
            assert any(use in text for use in uses for text in others), "it is never used"
        elif block.language == "python":
            exec(block.text, {"__name__": "__main__"})
            printed = capsys.readouterr().out
            assert printed
        elif block.language == "sh":
            for line in block.text.splitlines():
                monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
                with pytest.raises(SystemExit) as stop:
                    main()
                out, printed = capsys.readouterr()
                check_command(line, stop.value.code, out, printed)
        else:
            assert (block.language, block.text) == ("text", printed)


@pytest.mark.parametrize("operation", ["put", "rows", "plan", "space", "programme"])
def test_the_pages_on_interiors_have_every_parameter_with_its_default(operation):
    table = (
        (PAGES["interiors"] + PAGES["programmes"]).partition(f"| Parameter of `{operation}` |")[2].partition("\n\n")[0]
    )
    rows = re.findall(r"^\| `(\w+)` \| (required|`.+?`) \| \w.+ \|$", table, re.MULTILINE)
    stated = [
        (name, inspect.Parameter.empty if cell == "required" else literal_eval(cell[1:-1])) for name, cell in rows
    ]
    assert stated == [
        (name, found.default) for name, found in (METHODS | IMPORTABLE)[operation].signature.parameters.items()
    ]


def test_the_language_page_has_every_operation():
    names = {*IMPORTABLE, *METHODS, *PYTHON, *(name for properties in PROPERTIES.values() for name in properties)}
    pages = "".join(page(name) for name in REFERENCE)
    documented = set(re.findall(r"`[.@]?(?:s\.)?(\w+)[(`]", pages))
    assert names - documented == set()


@pytest.mark.parametrize(
    ("name", "tables"),
    [
        ("spec", ["Spec", "Grid", "Object", "Attachment", "Output"]),
        ("interiors", ["Interiors"]),
        ("edits", ["Edit"]),
        ("footprints", ["Footprints"]),
        ("osm", ["Osm"]),
        ("towns", ["Town", "Terrain"]),
        ("zoning", ["Zoning"]),
        ("language", ["Models", "ModelFile"]),
    ],
)
def test_every_key_of_a_spec_is_on_its_page(name, tables):
    documented = set(re.findall(r"`\[*(\w+)\]*`", PAGES[name]))
    assert {key for table in tables for key in getattr(spec_tables, table).model_fields} - documented == set()


def prose(path):
    return re.sub(r"^```.*?^```$", "", path.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(path):
    """As GitHub makes them: a heading in lower case, without its punctuation, and with hyphens for spaces."""
    headings = re.findall(r"^#+ (.*)$", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(file):
    """Each relative link, with the file that it leads to and its anchor."""
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(file)):
        path, _, anchor = link.partition("#")
        yield link, (file.parent / path).resolve() if path else file, anchor


def broken_links(file):
    for link, target, anchor in links(file):
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{file.name}: {link}"


def test_all_relative_links_and_their_anchors_exist():
    assert [link for file in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")) for link in broken_links(file)] == []


def test_broken_links_are_found(tmp_path):
    file = tmp_path / "a.md"
    file.write_text("## `[b]`, c\n```\n# d\n```\n[1](#b-c) [2](a.md#d) ![3](e.png) [4](https://example.org)", "utf-8")
    assert list(broken_links(file)) == ["a.md: a.md#d", "a.md: e.png"]


def test_mypy_passes_the_library_and_the_examples_and_catches_a_wrong_argument(tmp_path):
    # Only what a grammar imports is copied, which spares mypy the engine and numpy.
    source, package = ROOT / "src" / "cityloom", tmp_path / "cityloom"
    shutil.copytree(source / "library", package / "library")
    (package / "assets").mkdir()
    for path in ("rules.py", "assets/material.py", "assets/mapping.py"):
        shutil.copy(source / path, package / path)
    for folder in (package, package / "assets"):
        (folder / "__init__.py").touch()
    for block in (block for text in PAGES.values() for block in blocks(text) if block.name.endswith(".py")):
        block.save(tmp_path)
    before, _, after = (source / "library/furniture/furniture.py").read_text("utf-8").partition('.split("x"')
    (tmp_path / "spoilt.py").write_text(f'{before}.split("w"{after}', "utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", "--no-site-packages", "--config-file=", ".", ROOT / "examples"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    line = before.count("\n") + 1
    assert re.findall(r"^(\S+): error: .*\[(.*)\]$", run.stdout, re.MULTILINE) == [(f"spoilt.py:{line}", "arg-type")], (
        run
    )
