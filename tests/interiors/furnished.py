"""A spec with every type of room that the library furnishes, and what docs/furniture.md says that each holds."""

import re

from tests.pipeline.cities import grammar
from tests.tools import ROOT

#: The planner seldom makes these, so each gets a building of one room.
RARE = (
    *("archive", "bike_store", "cafe", "canteen", "gym", "laboratory", "library", "playroom", "server_room"),
    *("sports_hall", "warehouse", "break_room", "meeting", "stockroom", "pharmacy", "restroom", "aquarium"),
)
RULES = grammar(f"""
    from cityloom.rules import programme, space

    RARE = {RARE}
    ONE_ROOM = programme("one room", [space("storage", (2, 60))], entrance=space("cell", (1000, 1000)))

    @rule("Block")
    def block(s, col=0):
        s.fill(GREEN)
        body = s.resize(x=30, z=15).extrude(6)
        if col == 0:
            body.goal("School")
        elif col == 1:
            body.goal("Hotel")
        elif col == 2:
            body.goal("Clinic")
        elif col == 3:
            body.resize(x=12, z=22).goal("Building", use="office", building_use="worship")
        elif col == 4:
            body.resize(x=9, y=3, z=7).goal("Building", use="office", building_use="shed")
        else:
            for row in s.repeat("z", 9):
                for lot in row.repeat("x", 7.2):
                    hut(lot.resize(x=6.6, z=8).extrude(3), RARE[(5 * row.index + lot.index) % len(RARE)])

    def hut(s, kind):
        s.goal("Building", use="office", programme=ONE_ROOM, kind=kind, blank_left=True, blank_right=True)

    @rule("Space", when=lambda s, room_type="": room_type == "cell")
    def rare(s, kind=""):
        s.defer(room_type=kind)
""")
EVERY_TYPE = {
    "seed": 7,
    "grammars": [{"name": "rules.py", "source": RULES}],
    "grid": {"width": 6, "length": 1, "tile_size": 36, "goal": "Block"},
    "interiors": {"enabled": True},
    "output": {"lods": False, "region_size": 720},
}


def documented():
    """For each type, its essential items and its further ones."""
    page = (ROOT / "docs" / "furniture.md").read_text("utf-8")
    section = page.partition("## What each room holds")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (`[a-z_`, ]+`) \|([^|]*)\|([^|]*)\|$", section, re.MULTILINE)
    return {
        name: tuple([item.strip() for item in cell.split(",") if item.strip()] for cell in cells)
        for names, *cells in rows
        for name in re.findall(r"\w+", names)
        if name != "room_type"
    }
