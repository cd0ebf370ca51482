"""What opens in the library has room to, and what is loose is at rest."""

import numpy as np
import pytest
import shapely

from cityloom.base.roles import Role
from cityloom.results.mechanics import bodies, declared_joints, joints
from tests.library.showroom import PITCH
from tests.pipeline.cities import generated
from tests.results.moving import cut, moved, owned_triangles, tree_in

OPENING = {"Wardrobe", "Cabinet", "Counter", "Dresser", "Nightstand", "Desk", "Refrigerator", "Stove", "Dishwasher"}
OPENING |= {"Washing machine", "Microwave", "Sideboard", "Lockers", "Stall"}


class Scene:
    def __init__(self, folder, *layers):
        self.tree = tree_in(folder)
        found = [owned_triangles(folder, self.tree, layer) for layer in layers]
        self.triangles, self.owners = (np.concatenate(column) for column in zip(*found, strict=True))
        self.joints, self.bodies = joints(self.tree), bodies(self.tree)
        self.low, self.high = self.triangles.min(axis=1), self.triangles.max(axis=1)
        self.body_of = self.tree.nearest(self.among(self.bodies.rows))[self.owners]
        self.is_loose = self.tree.at_or_below(self.among(self.bodies.rows[self.bodies.moves]))[self.owners]

    def among(self, rows):
        return np.isin(np.arange(len(self.tree)), rows)

    def parts(self, row, reach, among=True):
        """A body's triangles, and the others near them."""
        is_own = self.body_of == row
        own = self.triangles[is_own]
        is_near = (self.low < own.max(axis=(0, 1)) + reach) & (self.high > own.min(axis=(0, 1)) - reach)
        return own, self.triangles[is_near.all(axis=1) & ~is_own & among]

    def cutting(self, found, stretch=1):
        """The names of the parts that cut something fixed on their way."""
        names = set()
        for place, row in enumerate(found.rows):
            own, others = self.parts(row, 1.4, ~self.is_loose)
            way = np.linspace(found.low[place], found.high[place], 7) * stretch
            if len(own) and any(cut(moved(own, found, place, by), others) for by in way):
                names.add(self.tree.names[self.tree.name_numbers[row]])
        return names


@pytest.fixture(scope="module")
def showroom(bare):
    return Scene(bare.folder, "exterior")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    spec = {"seed": 3, "object": {"goal": "Building", "size": [11, 6, 9]}, "interiors": {"enabled": True}}
    folder = generated(spec | {"output": {"lods": False}}, tmp_path_factory.mktemp("home"))
    return Scene(folder, "exterior", "interior")


def test_the_catalogues_doors_and_drawers_cut_nothing_within_their_limits(bare, showroom):
    places = (showroom.tree.centres()[0, showroom.joints.rows] // PITCH).astype(int)
    assert {bare.entries[place].goal for place in places} >= OPENING
    assert showroom.cutting(showroom.joints) == set()


def test_a_part_that_went_the_wrong_way_would_be_noticed(showroom):
    some = type(showroom.joints)(*(column[::5] for column in showroom.joints))
    assert showroom.cutting(some, stretch=-1) >= {"Drawer", "_Cupboard door"}


def test_every_item_says_what_it_is(bare, showroom):
    asked = np.flatnonzero(showroom.tree.parents == 0)
    labels = showroom.tree.attributes.words("body_class", asked)
    assert {entry.goal.lower() for entry in bare.entries} - set(labels) == {"cubicle"}
    moves = dict(zip(showroom.bodies.labels, showroom.bodies.moves, strict=True))
    assert [moves[label] for label in ("cup", "chair", "counter", "toilet")] == [True, True, False, False]


def test_a_loose_item_stands_on_its_base_and_would_not_tip(bare, showroom):
    loose, tipping = set(showroom.bodies.labels[showroom.bodies.moves]), []
    for entry, triangles in bare.drawn().items():
        if entry.goal.lower() in loose:
            points = triangles.reshape(-1, 3)
            feet = shapely.MultiPoint(points[abs(points[:, 1]) < 1e-4][:, ::2]).convex_hull
            areas = np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1)), axis=1)
            x, y, z = np.average(triangles.mean(axis=1), axis=0, weights=areas)
            tipping += [] if feet.buffer(-0.08 * y).contains(shapely.Point(x, z)) else [entry.goal]
    assert len(loose) > 50
    assert tipping == []


def test_in_a_home_nothing_that_opens_cuts_a_wall_or_furniture(home):
    assert {"door", "window", "drawer", "cupboard door"} <= set(home.bodies.labels)
    assert home.cutting(home.joints) == set()


def test_in_a_home_every_door_shuts_over_its_doorway(home):
    tree, found = home.tree, declared_joints(home.tree)
    centres, doors = tree.centres().T, np.flatnonzero(tree.playing(Role.DOOR)[found.rows])
    assert len(doors) == tree.playing(Role.DOOR).sum() > 5
    for place in doors:
        shut = moved(centres[found.rows[place]], found, place, found.low[place])
        assert np.linalg.norm(centres[tree.playing(Role.DOORWAY, Role.ENTRANCE)] - shut, axis=1).min() < 0.4


def test_in_a_home_loose_things_rest_on_something_and_cut_nothing(home):
    rows = home.bodies.rows[home.bodies.moves]
    assert len(rows) > 15
    for row in rows:
        own, others = home.parts(row, 0.05)
        assert not cut(own, others), home.tree.names[home.tree.name_numbers[row]]
        assert cut(own - (0, 0.003, 0), others), home.tree.names[home.tree.name_numbers[row]]


def test_limits_stop_short_of_what_is_in_the_way(tmp_path):
    source = """\
from cityloom.rules import material, rule, slide
@rule("Den")
def den(s):
    s.goal("Cell", role="room")
@rule("Cell")
def cell(s):
    s.face("front").turn(2).fill(material("wall"))
    for lane in s.strip("back", 1).resize(y=1).repeat("x", 1):
        lane.goal("Box", joint=slide("front", 0, 3.6))
        if lane.index < 3:
            lane.move(z=1.05 if lane.index == 2 else 2).goal("Box", body_moves=lane.index == 1)
@rule("Box")
def box(s):
    s.fill(material("box"))
"""
    spec = {"grammars": [{"name": "den.py", "source": source}], "object": {"goal": "Den", "size": [4, 3, 3]}}
    # A fixed box, a loose one, a fixed one that leaves no way, and only the wall.
    assert joints(tree_in(generated(spec, tmp_path))).high == pytest.approx([1, 2, 2], abs=0.11)
