"""Specs of furnished buildings, and the parts of the buildings that they give."""

import os

import numpy as np
import shapely

from tests.interiors.tree import polygons_of
from tests.pipeline.cities import grammar

#: With this variable set, the tests that have a full size run at it. `pytest -s` shows their figures.
FULL_SIZE = bool(os.environ.get("CITYLOOM_TEST_FULL_SIZE"))
GROUPS = ("Table and chairs", "Workstation", "Cubicle", "Stall")
CHAIRS = ("Chair", "Office chair")
KINDS = ("bungalow", "house", "terrace", "flats", "shop", "slab", "office", "tower")
#: Buildings that are no rectangles.
OUTLINES = ("l", "u", "courtyard", "slanted", "bent")

#: One building of each kind in a row, on a pavement. Further rows differ in their sizes and plans.
SAMPLER = grammar("""
    @rule("Block")
    def block(s, col=0, row=0):
        s.fill(GREEN)
        more = 0.2 * (row % 3)
        if col == 0:
            on(s, 12 + more, 1, 9).goal("House", sample="bungalow")
        elif col == 1:
            on(s, 12.8 - 3 * (row % 2), 2, 9.6 - more).goal("House", sample="house")
        elif col == 2:
            on(s, 5.6 + more, 3, 10.6).goal("House", sample="terrace", blank_left=True, blank_right=True)
        elif col == 3:
            on(s, 16 + more, 3, 12.5).goal("Building", sample="flats", facade="modern", balconies=True)
        elif col == 4:
            on(s, 11 + more, 3, 10.5).goal("Building", sample="shop", shop=True, blank_left=True, blank_back=True)
        elif col == 5:
            on(s, 27 + more, 5, 13.5).goal("Building", sample="slab", facade="modern")
        elif col == 6:
            on(s, 20 + more, 2, 12).goal("Building", sample="office", use="office")
        elif col == 7:
            body = on(s, 27 + more, 5, 24)
            body.goal("Building", sample="tower", use="office", facade="grid", setbacks=1, base_storeys=2)
        elif col == 8:
            s.resize(x=14 + more, z=13).l_shape(7).extrude(6).goal("House", sample="l")
        elif col == 9:
            s.resize(x=25 + more, z=17).u_shape(8).extrude(6).goal("Building", sample="u", shop=True, balconies=True)
        elif col == 10:
            s.resize(x=24 + more, z=23).courtyard(8).extrude(6).goal("Building", sample="courtyard", use="office")
        elif col == 11:
            lot = s.resize(x=19 + more, z=13).outline([(0.2, 0), (0.9, 0), (1, 1), (0, 0.85)])
            lot.rotate("y", 25).extrude(6).goal("Building", sample="slanted", balconies=True, facade="classic")
        else:
            bend = [(0, 0), (0.45, 0.3), (1, 0), (1, 0.65), (0.45, 1), (0, 0.65)]
            s.resize(x=26 + more, z=16).outline(bend).extrude(6).goal("Building", sample="bent")

    def on(s, width, storeys, depth):
        return s.resize(x=width, z=depth).extrude(3 * storeys)
""")

#: Where only the plans matter, rooms are left empty.
UNFURNISHED = """
@rule("Furnishing")
def nothing(s):
    pass
"""


def sampler(rows=1, *, kinds=KINDS, seed=7, rules="", params=None, output=None, **interiors):
    """`kinds` is the first few of KINDS + OUTLINES. `rules` are a user's own, which override the library's."""
    return {
        "seed": seed,
        "grammars": [{"name": "rules.py", "source": SAMPLER + rules}],
        "grid": {"width": len(kinds), "length": rows, "tile_size": 36, "goal": "Block"},
        "interiors": {"enabled": True} | interiors,
        "params": params or {},
        "output": {"lods": False} | (output or {}),
    }


def objects(goal, size, count=1, *, source=None, params=None, **interiors):
    return {
        "seed": 7,
        "grammars": [{"name": "rules.py", "source": source}] if source else [],
        "object": {"goal": goal, "size": size, "count": count},
        "interiors": {"enabled": True} | interiors,
        "params": params or {},
        "output": {"lods": False},
    }


def kind_of(building):
    """One of KINDS or OUTLINES."""
    if building["sample"]:
        return building["sample"]
    floors, lot = building.below("Floor"), building.above("Big building", "Small building")
    if building["use"] == "house":
        return "terrace" if building.above("_Terrace") else "house" if len(floors) > 1 else "bungalow"
    if building["use"] == "office":
        return "tower" if any(floor["tier"] for floor in floors) else "office"
    return "shop" if building["shop"] else "slab" if lot and lot.rule.endswith(":slab") else "flats"


def first_of(tree, kind):
    return next(building for building in tree.named("Building") if kind_of(building) == kind)


def with_one_door(building, room_type):
    """A room of that type that leads to no other, and its doorway."""
    room = next(room for room in building.below("Room") if room["room_type"] == room_type)
    (doorway,) = room.below("Doorway")
    return room, doorway


def floors_of(building):
    """From the ground up."""
    return sorted(building.below("Floor"), key=lambda floor: floor["level"])


def rooms_at(rooms, points):
    """For each point in x and z, the room that it is in, or None."""
    is_in = shapely.contains_xy(polygons_of(rooms)[:, None], *np.reshape(points, (-1, 2)).T)
    return [rooms[column.argmax()] if column.any() else None for column in is_in.T]


def entrance_of(building):
    """The way into its first room, and not a shop's door."""
    ground = floors_of(building)[0]
    doors = ground.below("Entrance")
    behind = rooms_at(ground.below("Room"), [door.ahead(-0.4) for door in doors])
    return min(zip(doors, behind, strict=True), key=lambda pair: pair[1]["room_number"] if pair[1] else np.inf)[0]


def axes_of(building):
    """Those along which most of its ground floor lies."""
    rooms = floors_of(building)[0].below("Room")
    angles = [round(np.degrees(np.arctan2(*room.axes[0, ::2])), 2) % 90 for room in rooms]
    _, firsts, ways = np.unique(angles, return_index=True, return_inverse=True)
    return rooms[firsts[np.bincount(ways, shapely.area(polygons_of(rooms))).argmax()]].axes


def items_of(room):
    """What its `Furnishing` asked for: groups, and not their parts."""
    return [item for furnishing in room.below("Furnishing") for item in furnishing.children]


def is_hung(item, room):
    return item.box[0, 1] > room.box[0, 1] + 0.002


def area_of(node):
    return node.polygon.area


def grown(box, x=0.0, y=0.0):
    """A box that is larger by `y` above and below, and by `x` on all four sides."""
    margin = np.array([x, y, x])
    return box + np.array([-margin, margin])
