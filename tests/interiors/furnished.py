"""A spec with every type of room that the library furnishes, and what docs/furniture.md says that each holds."""

import re

from tests.pipeline.cities import grammar
from tests.tools import ROOT

#: The planner seldom makes these, so an office's rooms are given them in turn.
RARE = (
    *("archive", "bike_store", "cafe", "canteen", "gym", "laboratory", "library", "playroom", "server_room"),
    *("sports_hall", "warehouse", "break_room", "meeting", "stockroom", "pharmacy", "aquarium"),
)
RULES = grammar(f"""
    RARE = {RARE}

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
            body.resize(y=12, z=18).goal("Building", use="office", is_rare=True, blank_back=True, blank_left=True, blank_right=True)

    @rule("Space", when=lambda s, is_rare=False, room_type="": is_rare and room_type not in ("hall", "stairs", "lobby"))
    def rare(s, room_number=1, level=0):
        if level == 3:
            s.defer(room_type="restroom")
        else:
            s.defer(room_type=RARE[room_number % len(RARE)] if s.area > 20 else "storage")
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
