"""Every item of docs/furniture.md, in every look."""

import numpy as np
import pytest

from cityloom.grammar.files import library_paths, library_texts, public_goals
from tests.library.geometry import flickering, holds
from tests.library.showroom import LOOKS, catalogue
from tests.library.test_items import adrift
from tests.pipeline.cities import generated, manifest_of

GOALS = sorted({entry.goal for entry in catalogue()})
PARTS = {"Drawer", "Books", "Kitchen sink", "Cubicle wall", "Clutter"}


@pytest.fixture(scope="module")
def drawn(bare):
    return bare.drawn()


def test_the_page_lists_every_item():
    texts = (library_texts()[name] for name, path in library_paths().items() if path.parent.name == "furniture")
    assert {goal for text in texts for goal in public_goals(text)} - PARTS == set(GOALS)
    assert len(GOALS) >= 115


def test_an_item_fills_its_box_and_stays_in_it(drawn):
    for entry, triangles in drawn.items():
        low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
        assert holds(np.array([[0, 0, 0], entry.size]), (low, high)), entry
        assert ((high - low) / entry.size).min() > 0.7, entry


def test_no_part_of_an_item_floats_or_flickers(drawn):
    for entry, triangles in drawn.items():
        assert adrift(triangles, 2 if entry.place == "hangs" else 1, 0) == 0, entry
        assert flickering(triangles) == [], entry


def test_items_have_few_triangles(drawn):
    for entry, triangles in drawn.items():
        assert len(triangles) <= (60 if entry.place == "lies" else 340), entry


def test_each_look_has_a_form_of_its_own(drawn):
    styled = [entry for entry in drawn if entry.look == "modern"]
    assert {"Sofa", "Chair", "Table", "Bed", "Wardrobe", "Cabinet", "Floor lamp"} <= {entry.goal for entry in styled}
    for entry in styled:
        forms = {np.unique(drawn[entry._replace(look=look)].round(2) + 0.0).tobytes() for look in LOOKS}
        assert len(forms) == len(LOOKS), entry


def test_no_size_of_box_makes_an_item_fault(tmp_path):
    lines = "".join(f"    box.goal({goal!r}, look=look)\n" for goal in [*GOALS, "Clutter"])
    source = f"""\
from cityloom.rules import rule
@rule("Item")
def item(s):
    sides, look = (0, 0.001, 0.2, 1.5), s.choice({LOOKS})
    box = s.resize(x=s.choice(sides), y=s.choice(sides), z=s.choice(sides))
{lines}"""
    spec = {"grammars": [{"name": "item.py", "source": source}], "output": {"lods": False}, "params": {"clutter": 1}}
    spec["object"] = {"goal": "Item", "size": [0.1, 0.1, 0.1], "count": 100}
    manifest = manifest_of(generated(spec, tmp_path))
    assert manifest["totals"]["triangles"] > 0
    assert {remark["severity"] for remark in manifest["diagnostics"]} <= {"warning"}
