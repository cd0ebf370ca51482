"""A user's programme is followed, on any outline, and a faulty one is an error at its line."""

import math
from collections import Counter, defaultdict

import pytest

from cityloom.base.errors import InputError
from tests.interiors.buildings import UNFURNISHED, objects
from tests.interiors.tree import trees_of
from tests.pipeline.cities import generated, manifest_of

HEAD = "from cityloom.rules import programme, rule, space\n"
INN = """
SUITE = [
    space("parlour", (12, 26), width=2.6, daylight=True),
    space("galley", (3.5, 9), off="parlour", joins="parlour", open=1),
    space("berth", (7, 14), count=(1, 2), daylight=True, off=("hall", "parlour")),
    space("head", (2.5, 6), off="berth"),
]
INN = programme(
    "inn",
    [
        space("taproom", (30, 70), count=1, width=4, floors="ground", street=True),
        space("cellar", (8, 25), count=1, floors="ground", beside="taproom", joins="taproom"),
        space("attic", (6, 25), count=2, floors="upper"),
        space("cabin", (40, 75), width=6, home=True, rooms=SUITE),
        space("nook", (2, 40), weight=0.01),
    ],
    entrance=space("porch", (6, 14)),
)

@rule("Inn")
def inn(s):
    for body in (s.u_shape(12), s.move(x=45).outline([(0, 0.55), (1, 0.65), (0.9, 1), (0, 1)])):
        body.goal("Building", programme=INN)
"""


def asking(spaces, use="office", size=(24, 6, 13), more=""):
    rules = f'OWN = programme("own", {spaces}{more})\n'
    rules += f'@rule("Own")\ndef own(s):\n    s.goal("Building", use="{use}", programme=OWN)\n'
    return objects("Own", list(size), source=HEAD + rules + UNFURNISHED)


def messages_of(folder):
    return [found["message"] for found in manifest_of(folder)["diagnostics"] if found["severity"] == "warning"]


@pytest.fixture(scope="module")
def inns(tmp_path_factory):
    folder = generated(objects("Inn", [38, 6, 30], 2, source=HEAD + INN + UNFURNISHED), tmp_path_factory.mktemp("inns"))
    assert messages_of(folder) == []
    found = [building for tree in trees_of(folder) for building in tree.named("Building")]
    assert len(found) == 4
    return found


def of_type(node, *types):
    return [room for room in node.below("Room") if room["room_type"] in types]


def test_counted_spaces_are_on_their_floors_so_many_times(inns):
    for inn in inns:
        found = Counter(
            (room["room_type"], room["level"]) for room in of_type(inn, "taproom", "cellar", "attic", "porch")
        )
        assert found == {("taproom", 0): 1, ("cellar", 0): 1, ("porch", 0): 1, ("attic", 1): 2}
        assert of_type(inn, "porch")[0]["room_number"] == 1


def test_a_space_shares_a_wall_with_the_one_that_it_must_be_beside(inns):
    for inn in inns:
        (taproom,), (cellar,) = of_type(inn, "taproom"), of_type(inn, "cellar")
        assert taproom.polygon.buffer(0.13).intersection(cellar.polygon).length > 2


def test_a_space_on_the_street_has_a_door_there(inns):
    for inn in inns:
        (taproom,) = of_type(inn, "taproom")
        assert sum(taproom.polygon.dwithin(door.polygon.centroid, 0.25) for door in inn.below("Entrance")) == 1


def test_every_suite_has_its_rooms_at_their_least_areas_and_with_their_windows(inns):
    least = {"parlour": 12, "galley": 3.5, "berth": 7, "head": 2.5}
    for inn in inns:
        homes = defaultdict(Counter)
        for room in of_type(inn, *least):
            homes[room["home"]][room["room_type"]] += 1
            assert (room["suite"], room.polygon.area >= 0.87 * least[room["room_type"]]) == ("cabin", True), room
        assert len(homes) >= 5
        assert {
            (*map(home.get, ("parlour", "galley", "head")), home["berth"] in (1, 2)) for home in homes.values()
        } == {(1, 1, 1, True)}
        for room in of_type(inn, "parlour", "berth"):
            assert any(
                room.polygon.dwithin(one.polygon.centroid, 0.25)
                for one in room.above("Floor").below("Window", "Balcony door")
            )


def test_rooms_open_off_what_they_name(inns):
    ways = {(door["room_type"], door["from_type"], door["way"]) for inn in inns for door in inn.below("Doorway")}
    assert {way[1:] for way in ways if way[0] == "galley"} == {("parlour", "open")}
    assert {way[1:] for way in ways if way[0] == "head"} == {("berth", "door")}
    assert ("cellar", "taproom", "door") in ways
    assert {way[1] for way in ways if way[0] == "berth"} <= {"hall", "parlour"}


def test_a_house_follows_a_programme_over_its_floors(grow):
    spaces = (
        '[space("studio", (20, 45), daylight=True, floors="ground"), space("loft", (9, 25), (2, 4), floors="upper")]'
    )
    rooms = grow(asking(spaces, "house", (9.6, 6, 9))).named("Room")
    found = Counter((room["room_type"], room["level"]) for room in rooms if room["room_type"] in ("studio", "loft"))
    assert (found.pop(("studio", 0)), found.pop(("loft", 1)) >= 2, found) == (1, True, {})
    assert {room["home"] for room in rooms} == {1}


@pytest.mark.parametrize(
    ("goal", "types"),
    [
        ("School", {"classroom", "staff_room", "restroom", "lobby"}),
        ("Hotel", {"guest_room", "bathroom", "restaurant", "lobby"}),
        ("Clinic", {"waiting_room", "consulting_room", "treatment_room", "ward", "restroom"}),
    ],
)
def test_the_librarys_institutions_have_their_rooms(goal, types, grow, tmp_path):
    tree = grow(objects(goal, [41.6, 6, 16], source=HEAD + UNFURNISHED))
    assert {room["room_type"] for room in tree.named("Room")} >= types
    assert messages_of(tmp_path) == []


def test_a_wide_corridor_is_as_wide_as_was_asked(grow):
    spaces = '[space("cell", (12, 30), daylight=True)]'
    rooms = grow(asking(spaces, size=(40, 6, 15), more=", corridor=2.0")).named("Room")
    ways = [room.polygon for room in rooms if room["room_type"] == "hall"]
    wide = sum(way.buffer(-0.99, join_style="mitre").buffer(0.99, join_style="mitre").area for way in ways)
    assert wide > 0.9 * sum(way.area for way in ways) > 60


def test_a_crescent_is_entered_wherever_its_wings_meet(grow, tmp_path):
    def crescent(turn):
        angles = [turn + 2.4 * step / 10 for step in range(11)]
        arcs = [(0.5, angle) for angle in angles] + [(0.3, angle) for angle in angles[::-1]]
        return [(round(0.5 + r * math.cos(angle), 4), round(0.5 + r * math.sin(angle), 4)) for r, angle in arcs]

    rules = '@rule("Crescents")\ndef crescents(s):\n'
    for number in range(8):
        rules += f'    s.move(x={70 * number}).outline({crescent(0.8 * number)}).goal("Building", use="office")\n'
    tree = grow(objects("Crescents", [64, 6, 64], source=HEAD + rules + UNFURNISHED))
    assert messages_of(tmp_path) == []
    assert [bool(building.below("Room")) for building in tree.named("Building")] == [True] * 8


def test_a_space_that_does_not_fit_is_named_and_the_rest_is_planned(grow, tmp_path):
    tree = grow(
        asking('[space("hangar", (900, 1000), count=1), space("cell", (8, 30)), space("rink", (30, 60), 1, 20)]')
    )
    assert "cell" in {room["room_type"] for room in tree.named("Room")}
    (message,) = messages_of(tmp_path)
    assert "what its programme needs: 'hangar', 'rink'" in message


@pytest.mark.parametrize(
    ("spaces", "use", "size", "cause"),
    [
        ('[space("hangar", (900, 1000))]', "office", (24, 6, 13), "too small for its programme"),
        ('[space("den", (9, 20))]', "house", (60, 3, 60), "too large for one home"),
        ('[space("den", (2, 20))]', "house", (3, 6, 3), "too small for its stairs"),
        ('[space("den", (9, 20))]', "office", (400, 9, 400), "over 300,000 m²"),
    ],
)
def test_what_cannot_be_planned_keeps_its_shell_and_is_named_with_the_cause(spaces, use, size, cause, grow, tmp_path):
    tree = grow(asking(spaces, use, size))
    assert (tree.named("Room"), len(tree.named("Entrance"))) == ([], 1)
    (warning,) = (found for found in manifest_of(tmp_path)["diagnostics"] if found["severity"] == "warning")
    assert cause in warning["message"]
    assert warning["examples"] == [tree.named("Building")[0].id]


@pytest.mark.parametrize(
    ("spaces", "more", "cause"),
    [
        ("[]", "", "at least one space"),
        ('["den"]', "", "what space() gives"),
        ('[space("", (1, 2))]', "", "1 to 200 characters"),
        ('[space("hall", (1, 2))]', "", "makes each 'hall' itself"),
        ('[space("den", 9)]', "", "for 'area'"),
        ('[space("den", (20, 9))]', "", "the least and the most"),
        ('[space("den", (-1, 9))]', "", "area must be from 0"),
        ('[space("den", (9, 20), count=1.5)]', "", "count is a whole number"),
        ('[space("den", (9, 20), count=(3, 1))]', "", "count is a whole number"),
        ('[space("den", (9, 20), count=1e9)]', "", "count must be from 0"),
        ('[space("den", (9, 20), open=2)]', "", "open must be from 0 to 1"),
        ('[space("den", (9, 20), floors="top")]', "", "'ground'"),
        ('[space("den", (9, 20), beside="dne")]', "", "names 'dne'"),
        ('[space("den", (9, 20), off=[3])]', "", "names of rooms"),
        ('[space("a", (9, 20), rooms=[space("b", (2, 4), off="c"), space("c", (2, 4))])]', "", "no room before it"),
        ('[space("a", (9, 20), rooms=[space("b", (2, 4), off=())])]', "", "opens off nothing"),
        ('[space("a", (9, 20), rooms=[space("b", (2, 4), rooms=[space("c", (2, 4))])])]', "", "another suite"),
        ('[space("a", (9, 20), rooms=[space("b", (2, 4), 25)])]', "", "at most 24 rooms"),
        ('[space("a", (9, 20)) for _ in list(range(61))]', "", "at most 60 spaces"),
        ('[space("a", (9, 20))]', ", corridor=50", "corridor must be from 0 to 6"),
    ],
)
def test_a_faulty_programme_is_an_error_at_its_line(spaces, more, cause, grow):
    with pytest.raises(InputError) as caught:
        grow(asking(spaces, more=more))
    (found,) = caught.value.diagnostics
    assert (found.file, found.line, cause in found.message) == ("rules.py", 2, True), found.message


def test_a_programme_cannot_be_declared_in_a_rule(grow):
    rules = '@rule("Own")\ndef own(s):\n    s.goal("Building", programme=programme("p", [space("a", (s.size.x, 99))]))'
    with pytest.raises(InputError, match="at the top of the grammar"):
        grow(objects("Own", [12, 6, 12], source=HEAD + rules))
