"""Users' grammars replace items, add room types, and call the planning operations themselves."""

from itertools import combinations

import pytest

from cityloom.base.errors import InputError
from tests.interiors.buildings import items_of, objects
from tests.interiors.walking import walk
from tests.library.geometry import entering, holds
from tests.pipeline.cities import grammar, manifest_of

PLAN = 's.plan("house", 4, 3, 1, 1)'
BUNGALOW = [12, 3, 9]


def houses(rules, count=4):
    return objects("House", [9.6, 6, 9], count, source=grammar(rules))


def shed(plan=PLAN, furnish="pass", **interiors):
    """A building that uses nothing of the library."""
    rules = f"""
        @rule("Shed")
        def shed(s):
            {plan}.rooms("Cell")

        @rule("Cell")
        def cell(s):
            s.resize(y=0).fill(GREEN)
            for wall in s.walls():
                wall.fill(BLUE)
            s.doorway("Gap", "Leaf")
            {furnish}

        @rule("Gap")
        def gap(s):
            s.resize(y=0).fill(GREEN)

        @rule("Leaf")
        def leaf(s):
            s.fill(BLUE)

        @rule("Crate")
        def crate(s):
            s.fill(RED)
    """
    return objects("Shed", BUNGALOW, 3, source=grammar(rules), **interiors)


def test_a_users_chair_replaces_the_librarys_and_moves_nothing(grow):
    def places(tree):
        return {node.id: node.box.tolist() for node in tree.named("Chair", "Table", "Bed", "Room")}

    before = grow(objects("House", [9.6, 6, 9], 4))
    after = grow(
        houses("""
        @rule("Chair")
        def stool(s):
            s.resize(y=0.45).fill(RED)
        """)
    )
    assert {chair.rule for chair in after.named("Chair")} == {"rules.py:stool"}
    assert places(after) == places(before)


def test_a_user_adds_a_room_type_with_items_of_its_own(grow):
    tree = grow(
        houses("""
        @rule("Space", when=lambda s, room_type="": room_type == "bedroom")
        def gym_space(s):
            s.goal("Room", room_type="gym")

        @rule("Furnishing", when=lambda s, room_type="": room_type == "gym")
        def gym(s):
            for _ in range(6):
                s.put(0.7, 1.1, 1.2).goal("Treadmill")

        @rule("Treadmill")
        def treadmill(s):
            s.fill(RED)
        """)
    )
    gyms = [room for room in tree.named("Room") if room["room_type"] == "gym"]
    assert {frozenset(item.name for item in items_of(gym)) for gym in gyms} == {frozenset(["Treadmill"])}
    assert tree.named("Bed") == []
    assert len(tree.named("Stove")) == 4
    assert [node for house in tree.named("Building") for node in walk(house, 0.6).missed] == []


@pytest.mark.parametrize(
    "furnish",
    [
        'for _ in range(25): s.put(s.uniform(0.1, 2), s.uniform(0.2, 2), s.uniform(0.1, 2)).goal("Crate")',
        'for _ in range(9): s.put(s.uniform(0.2, 1), 1, 0.4, at="open").goal("Crate")',
        'for _ in range(9): s.put(3, 1, 0.5, at="middle", least=0.2).goal("Crate")',
        'for lot in s.rows(0.7, 0.5): lot.extrude(1).goal("Crate")',
    ],
)
def test_rooms_crammed_with_anything_stay_walkable(furnish, grow):
    rules = f"""
        @rule("Furnishing")
        def crammed(s):
            {furnish}

        @rule("Crate")
        def crate(s):
            s.fill(RED)
    """
    tree = grow(houses(rules))
    assert len(tree.named("Crate")) > 40
    assert [node for house in tree.named("Building") for node in walk(house, 0.6).missed] == []


def test_a_grammar_plans_and_furnishes_a_building_without_the_library(grow):
    tree = grow(shed(furnish='for _ in range(3): s.put(0.8, 1, 0.5).goal("Crate")'))
    assert {rule.partition(":")[0] for rule in tree.file["rules"]} == {"rules.py"}
    for building in tree.named("Shed"):
        cells = building.below("Cell")
        assert {cell["room_type"] for cell in cells} >= {"kitchen", "bathroom", "bedroom"}
        assert len(building.below("Gap")) == len(cells) - 1
        assert building.below("Crate")
        for cell in cells:
            things = cell.below("Crate", "Leaf")
            assert all(holds(cell.box, thing.box) for thing in things)
            assert not any(entering(one.box[None], other.box)[0] for one, other in combinations(things, 2))


@pytest.mark.parametrize(
    "furnish",
    [
        's.put(50, 1, 1).goal("Crate")',
        's.put(1, 1, 1e4, at="open").goal("Crate")',
        's.put(1, 50, 1).goal("Crate")',
        'for lot in s.rows(1e4, 1): lot.goal("Crate")',
    ],
)
def test_what_cannot_fit_is_left_out(furnish, grow):
    tree = grow(shed(furnish=furnish))
    assert tree.named("Cell")
    assert tree.named("Crate") == []


def test_an_l_is_planned_as_it_stands_and_a_gable_is_not(grow, tmp_path):
    cells = grow(shed(PLAN.replace("s.", "s.l_shape(9, 6)."))).named("Cell")
    assert {cell["room_type"] for cell in cells} >= {"living", "bedroom"}
    assert grow(shed(PLAN.replace("s.", "s.arch(1)."))).named("Cell") == []
    (warning,) = manifest_of(tmp_path)["diagnostics"]
    assert ("is not a solid with upright walls" in warning["message"], warning["count"]) == (True, 3)


def test_the_operations_give_nothing_on_a_shape_with_no_plan(grow):
    rules = """
        @rule("Shed")
        def shed(s):
            s.fill(RED)
            s.rooms("Part")
            s.doorway("Part", "Part")
            s.put(1, 1, 1).goal("Part")
            for wall in s.walls():
                wall.goal("Part")
            for lot in s.rows(1, 1):
                lot.goal("Part")
            if s.near_window(1) or s.has_interior:
                s.goal("Part")

        @rule("Part")
        def part(s):
            s.fill(BLUE)
    """
    assert grow(objects("Shed", BUNGALOW, source=grammar(rules))).named("Part") == []


@pytest.mark.parametrize(
    "plan",
    [
        's.plan("castle", 4, 3, 1, 1)',
        's.plan("house", 0, 3, 1, 0)',
        's.plan("house", 4, -3, 1, 1)',
        's.plan("house", 4, 3, 0, 1)',
        's.plan("house", 4.5, 3, 1, 1)',
        's.plan("house", 4, 3, 1, 4)',
        's.plan("house", 4, 3, 1, -1)',
        's.plan("house", 1e9, 1e9, 1e9, 1)',
        's.plan("house", "four", 3, 1, 1)',
        's.plan("house", 4, 3, 1, 1, blank=[True] * 9)',
        's.plan("house", 4, 3, 1, 1, wall=-1)',
        's.plan("house", 4, 3, 1, 1, well=-1)',
        's.plan("house", 4, 3, 1, 1, bedrooms=-2)',
        's.plan("house", 4, 3, 1, 1, needs={"bedrom": (1, 1, 1)})',
        's.plan("house", 4, 3, 1, 1, needs={"bedroom": (1, 1)})',
        's.plan("house", 4, 3, 1, 1, needs={"bedroom": (-1, 1, 1)})',
    ],
)
def test_an_odd_plan_is_an_error_at_its_line(plan, grow):
    with pytest.raises(InputError) as caught:
        grow(shed(plan))
    assert {(found.file, found.line) for found in caught.value.diagnostics} == {("rules.py", 8)}


@pytest.mark.parametrize(
    "furnish",
    [
        "s.put(0, 1, 1)",
        "s.put(1, 1, -1)",
        "s.put(1, 1, 1, least=2)",
        "s.put(1, 1, 1, least=0.5, step=0)",
        's.put(1, 1, 1, at="ceiling")',
        "s.put(1, 1, 1, near=3)",
        "s.rows(0, 1)",
        's.near_window("far")',
    ],
)
def test_an_odd_placement_is_an_error_at_its_line(furnish, grow):
    with pytest.raises(InputError) as caught:
        grow(shed(furnish=furnish))
    assert {(found.file, found.line) for found in caught.value.diagnostics} == {("rules.py", 16)}
