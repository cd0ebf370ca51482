"""The items that docs/furniture.md lists, generated side by side in one job."""

import re
from typing import NamedTuple

from tests.library.geometry import triangles_of
from tests.pipeline.cities import generated, manifest_of, nodes_of
from tests.tools import ROOT

LOOKS = ("modern", "classic", "rustic")
PITCH = 4


class Entry(NamedTuple):
    goal: str
    size: tuple
    place: str
    look: str


def catalogue():
    """An entry for each item, and for each look of one that has looks."""
    page = (ROOT / "docs" / "furniture.md").read_text("utf-8")
    rows = re.findall(r"^\| `([^`]+)` \| (\S+) × (\S+) × (\S+) \| (\w+)[^|]*\|([^|]*)\|", page, re.MULTILINE)
    return [
        Entry(goal, tuple(map(float, size)), place, look)
        for goal, *size, place, attributes in rows
        for look in (LOOKS if "`look`" in attributes else ("classic",))
    ]


class Showroom:
    """Entry n has its box's lowest corner at x = n * PITCH."""

    def __init__(self, folder, entries, clutter, **output):
        lines = [
            f"    s.setback(left={n * PITCH}).strip('left', {x}).strip('back', {z}).resize(y={y})"
            f".goal({goal!r}, look={look!r})"
            for n, (goal, (x, y, z), _, look) in enumerate(entries)
        ]
        source = "\n".join(["from cityloom.rules import rule", "@rule('Showroom')", "def showroom(s):", *lines, ""])
        spec = {
            "grammars": [{"name": "showroom.py", "source": source}],
            "object": {"goal": "Showroom", "size": [len(entries) * PITCH, 3, 3], "center_on_pivot": False},
            "params": {"clutter": clutter},
            "output": {"lods": False, **output},
        }
        self.folder, self.entries = generated(spec, folder), entries
        assert manifest_of(folder)["diagnostics"] == []
        self.nodes = nodes_of(folder)
        self.triangles = triangles_of(folder)

    def drawn(self):
        """Each entry's triangles, measured from its box's lowest corner."""
        numbers = (self.triangles[:, 0, 0] + 0.5) // PITCH
        return {entry: self.triangles[numbers == n] - (n * PITCH, 0, 0) for n, entry in enumerate(self.entries)}
