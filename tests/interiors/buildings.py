"""Specs of furnished buildings, and the parts of the buildings that they give."""

import os

import numpy as np

from tests.pipeline.cities import grammar

#: With this variable set, the tests that have a full size run at it. `pytest -s` shows their figures.
FULL_SIZE = bool(os.environ.get("CITYLOOM_TEST_FULL_SIZE"))
GROUPS = ("Table and chairs", "Workstation", "Cubicle", "Stall")
CHAIRS = ("Chair", "Office chair")
KINDS = ("bungalow", "house", "terrace", "flats", "shop", "slab", "office", "tower")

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
        else:
            body = on(s, 27 + more, 5, 24)
            body.goal("Building", sample="tower", use="office", facade="grid", setbacks=1, base_storeys=2)

    def on(s, width, storeys, depth):
        return s.resize(x=width, z=depth).extrude(3 * storeys)
""")


def sampler(rows=1, *, kinds=KINDS, seed=7, rules="", params=None, output=None, **interiors):
    """`kinds` is the first few of KINDS. `rules` are a user's own, which override the library's."""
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
    """One of KINDS."""
    if building["sample"]:
        return building["sample"]
    floors, lot = building.below("Floor"), building.above("Big building", "Small building")
    if building["use"] == "house":
        return "terrace" if building.above("_Terrace") else "house" if len(floors) > 1 else "bungalow"
    if building["use"] == "office":
        return "tower" if any(floor["tier"] for floor in floors) else "office"
    return "shop" if building["shop"] else "slab" if lot and lot.rule.endswith(":slab") else "flats"


def floors_of(building):
    """From the ground up."""
    return sorted(building.below("Floor"), key=lambda floor: floor["level"])


def items_of(room):
    """What its `Furnishing` asked for: groups, and not their parts."""
    return [item for furnishing in room.below("Furnishing") for item in furnishing.children]


def is_hung(item, room):
    return item.box[0, 1] > room.box[0, 1] + 0.002


def area_of(node):
    return node.size[0] * node.size[2]


def grown(box, x=0.0, y=0.0):
    """A box that is larger by `y` above and below, and by `x` on all four sides."""
    margin = np.array([x, y, x])
    return box + np.array([-margin, margin])
