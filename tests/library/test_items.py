"""The furniture and fittings of rooms, each on its own."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest

from tests.library.geometry import NEAR, entering, flickering, holds, spans_of
from tests.pipeline.cities import generated, manifest_of, nodes_of
from tests.pipeline.gltf import exteriors

#: Each goal's smallest and largest box.
STANDING = {
    "Nightstand": ([0.4, 0.5, 0.4], [0.5, 0.5, 0.4]),
    "Dresser": ([0.8, 0.85, 0.45], [1.5, 0.85, 0.45]),
    "Wardrobe": ([0.9, 2, 0.6], [1.8, 2, 0.6]),
    "Bookcase": ([0.7, 2, 0.32], [1, 2, 0.32]),
    "Armchair": ([0.8, 0.85, 0.8],),
    "Side table": ([0.45, 0.5, 0.45],),
    "Television": ([1.2, 1.15, 0.42], [1.6, 1.15, 0.42]),
    "Potted plant": ([0.45, 0.9, 0.45], [0.6, 1.15, 0.6]),
    "Trashcan": ([0.3, 0.4, 0.3], [0.3, 0.65, 0.3]),
    "Rug": ([1, 0.015, 0.6], [3, 0.015, 2]),
    "Refrigerator": ([0.6, 0.86, 0.6], [0.8, 1.8, 0.65]),
    "Stove": ([0.6, 0.9, 0.6],),
    "Counter": ([0.45, 0.9, 0.6], [0.9, 0.9, 0.6]),
    "Cabinet": ([0.45, 0.7, 0.33], [0.9, 0.86, 0.6]),
    "Toilet": ([0.42, 0.78, 0.68],),
    "Sink": ([0.55, 1.05, 0.48], [0.8, 1.05, 0.48]),
    "Bathtub": ([1.5, 0.6, 0.72], [1.7, 0.6, 0.72]),
    "Shower": ([0.8, 2, 0.8], [0.9, 2, 0.9]),
    "Stall": ([0.95, 2, 1.5], [1.3, 2, 1.5]),
    "Desk": ([1, 1.15, 0.7], [1.6, 1.15, 0.7]),
    "Office chair": ([0.55, 0.95, 0.55],),
    "Cubicle": ([1.8, 1.15, 1.8], [2.2, 1.55, 2]),
    "Shelf": ([0.8, 1.15, 0.45], [1.3, 1.9, 0.45]),
    "Reception desk": ([1.4, 1.1, 0.7], [2.2, 1.1, 0.7]),
    "Shop counter": ([1.2, 1.15, 0.6], [1.8, 1.15, 0.6]),
    "Filing cabinet": ([0.45, 1.1, 0.5], [0.9, 1.1, 0.5]),
    "Lift": ([2.2, 2.7, 1.8], [3.1, 2.7, 2.9]),
}
HUNG = {
    "Picture": ([0.5, 0.4, 0.04], [1.1, 0.7, 0.04]),
    "Mirror": ([0.5, 0.6, 0.03], [2.4, 0.9, 0.03]),
    "Whiteboard": ([1, 0.8, 0.03], [2.4, 1.2, 0.03]),
    "Exit sign": ([0.4, 0.18, 0.05],),
    "Restroom sign": ([0.5, 0.16, 0.02],),
    "Welcome sign": ([0.8, 0.18, 0.03],),
}
SIZES = STANDING | HUNG | {"Lamp": ([0.35, 0.08, 0.35], [1.2, 0.08, 0.6])}


@dataclass
class Item:
    """What a goal drew, measured from its box's lowest corner."""

    surfaces: list
    materials: list
    nodes: list

    @property
    def triangles(self):
        return np.concatenate([surface.corners for surface in self.surfaces])

    def named(self, name):
        return [node for node in self.nodes if node["name"] == name]

    def height_at(self, x, z):
        """Where something dropped at a point comes to rest."""
        plans = self.triangles[..., [0, 2]] - (x, z)
        turns = plans[..., 0] * np.roll(plans[..., 1], -1, 1) - plans[..., 1] * np.roll(plans[..., 0], -1, 1)
        return self.triangles[(turns <= 0).all(axis=1) & (turns.sum(axis=1) < -1e-9), :, 1].max()


@pytest.fixture
def make(tmp_path_factory):
    def item(goal, size, seed=0, **attributes):
        keywords = "".join(f", {name}={value!r}" for name, value in attributes.items())
        source = f'from cityloom.rules import rule\n@rule("Item")\ndef item(s):\n    s.goal("{goal}"{keywords})\n'
        spec = {
            "seed": seed,
            "grammars": [{"name": "item.py", "source": source}],
            "object": {"goal": "Item", "size": size, "center_on_pivot": False},
            "params": {"clutter": 0},
            "output": {"lods": False},
        }
        folder = generated(spec, tmp_path_factory.mktemp("item"))
        assert manifest_of(folder)["diagnostics"] == []
        (glb,) = exteriors(folder).values()
        return Item(glb.surfaces, glb.document["materials"], nodes_of(folder))

    return item


def adrift(triangles, axis, level):
    """How many triangles are not joined to a plane by a chain of others whose bounds touch."""
    spans = spans_of(triangles)
    touch = (spans[:, None, 0] <= spans[None, :, 1] + 3 * NEAR).all(axis=2)
    touch &= touch.T
    held = (np.abs(spans[..., axis] - level) < NEAR).any(axis=1)
    while (reached := touch[held].any(axis=0)).sum() > held.sum():
        held = reached
    return int((~held).sum())


@pytest.mark.parametrize(("goal", "size"), [(goal, size) for goal, sizes in SIZES.items() for size in sizes], ids=str)
def test_an_item_stays_in_its_box_and_neither_floats_nor_flickers(make, goal, size):
    triangles = make(goal, size).triangles
    assert holds(np.array([[0, 0, 0], size]), (triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))))
    support = (1, 0) if goal in STANDING else (2, 0) if goal in HUNG else (1, size[1])
    assert adrift(triangles, *support) == 0
    assert flickering(triangles) == []


@pytest.mark.parametrize("goal", [*SIZES, "Drawer", "Books", "Kitchen sink", "Cubicle wall"])
def test_no_size_of_box_makes_an_item_fault(tmp_path, goal):
    source = f"""\
from cityloom.rules import rule
@rule("Item")
def item(s):
    sides = (0, 0.001, 0.03, 0.2, 1, 5)
    s.resize(x=s.choice(sides), y=s.choice(sides), z=s.choice(sides)).goal(
        "{goal}", has_sink=s.chance(0.5), upper=s.chance(0.5), is_last=s.chance(0.5)
    )
"""
    spec = {"grammars": [{"name": "item.py", "source": source}], "output": {"lods": False}}
    spec["object"] = {"goal": "Item", "size": [0.1, 0.1, 0.1], "count": 400}
    manifest = manifest_of(generated(spec, tmp_path))
    assert manifest["totals"]["triangles"] > 0
    assert {remark["severity"] for remark in manifest["diagnostics"]} <= {"warning"}


@pytest.mark.parametrize("width", [0.8, 1.5])
def test_a_dresser_has_two_or_three_rows_of_two_to_four_drawers(tmp_path, width):
    generated({"object": {"goal": "Dresser", "size": [width, 0.85, 0.45], "count": 40}}, tmp_path)
    rows = Counter((drawer["parent"], round(drawer["origin"][1], 3)) for drawer in nodes_of(tmp_path, "Drawer"))
    assert set(Counter(dresser for dresser, _ in rows).values()) == {2, 3}
    assert {2, 3} <= set(rows.values()) <= {2, 3, 4}


def test_a_bookcase_has_books_on_five_shelves(make):
    assert len({books["origin"][1] for books in make("Bookcase", [0.8, 2, 0.32]).named("Books")}) == 5


@pytest.mark.parametrize(("goal", "most"), [("Bookcase", 900), ("Cubicle", 400)])
def test_items_that_come_in_numbers_have_few_vertices(make, goal, most):
    assert sum(len(surface.positions) for surface in make(goal, SIZES[goal][-1]).surfaces) <= most


@pytest.mark.parametrize("width", [0.45, 0.9])
def test_a_kitchen_sink_is_sunk_through_the_worktop_and_has_a_tap(make, width):
    counter = make("Counter", [width, 1.15, 0.6], has_sink=True)
    assert [len(counter.named(name)) for name in ("Kitchen sink", "Cabinet")] == [1, 1]
    assert counter.height_at(0.02, 0.3) == pytest.approx(0.9)
    assert 0.7 < counter.height_at(width / 2 + 0.05, 0.35) < 0.76
    assert counter.height_at(width / 2, 0.2) == pytest.approx(1.15)
    assert adrift(counter.triangles, 1, 0) == 0
    assert flickering(counter.triangles) == []


@pytest.mark.parametrize(("goal", "rim", "depth"), [("Sink", 0.85, 0.1), ("Bathtub", 0.5, 0.35)])
def test_a_basin_is_hollow(make, goal, rim, depth):
    x, _, z = size = SIZES[goal][0]
    item = make(goal, size)
    assert item.height_at(x / 2, z - 0.01) == pytest.approx(rim, abs=0.01)
    assert item.height_at(x / 2, 0.7 * z) < rim - depth


@pytest.mark.parametrize("upper", [False, True])
def test_a_cabinet_has_its_handles_at_the_end_nearer_the_worktop(make, upper):
    (handles,) = (each for each in make("Cabinet", [0.6, 0.7, 0.33], upper=upper).surfaces if each.material == "steel")
    assert ((handles.positions[:, 1] < 0.35) == upper).all()


@pytest.mark.parametrize("is_last", [False, True])
def test_a_stall_has_a_toilet_and_a_clear_way_to_it(make, is_last):
    stall = make("Stall", [0.95, 2, 1.5], is_last=is_last)
    (toilet,) = stall.named("Toilet")
    assert toilet["origin"] == pytest.approx([(0.95 - 0.42) / 2, 0, 0])
    spans = spans_of(stall.triangles)
    assert not entering(spans, np.array([[0.075, 0, 0.68], [0.92, 2, 1.5]])).any()
    assert entering(spans, np.array([[0.91, 0, 0], [0.96, 2, 1.5]])).any() == is_last


@pytest.mark.parametrize("height", [1.15, 1.55])
def test_a_cubicle_has_three_walls_of_its_height_and_a_chair_that_faces_its_desk(make, height):
    cubicle = make("Cubicle", [2, height, 1.9])
    assert [wall["size"][1] for wall in cubicle.named("Cubicle wall")] == pytest.approx([height] * 3)
    (desk,), (chair,) = cubicle.named("Desk"), cubicle.named("Office chair")
    assert np.dot(desk["axes"][2], chair["axes"][2]) == pytest.approx(-1)


@pytest.mark.parametrize(("color", "channel"), [("red", 0), ("green", 1)])
def test_an_exit_sign_glows_in_its_colour(make, color, channel):
    materials = make("Exit sign", [0.4, 0.18, 0.05], exit_color=color).materials
    dimmest = min((each["emissiveFactor"] for each in materials if any(each.get("emissiveFactor", ()))), key=sum)
    assert dimmest[channel] > 0.75 * sum(dimmest)


def test_a_restroom_sign_is_lettered_with_its_label(make):
    women, men = (make("Restroom sign", [0.5, 0.16, 0.02], label=label) for label in ("Women", "Men"))
    assert len(women.triangles) > len(men.triangles)


@pytest.mark.parametrize(("use", "warm"), [("house", True), ("flats", True), ("office", False)])
def test_a_lamp_glows_and_has_one_light_below_it_that_is_cool_in_offices(make, use, warm):
    lamp = make("Lamp", [0.4, 0.08, 0.4], use=use)
    (light,) = lamp.named("Light")
    red, _, blue = bytes.fromhex(light["attributes"]["color"][1:])
    assert (red > blue) == warm
    assert light["origin"][1] == pytest.approx(-0.3)
    assert any(any(material.get("emissiveFactor", ())) for material in lamp.materials)
