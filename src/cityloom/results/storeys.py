"""Finds a building's axes, and sorts its rooms into floors."""

from collections.abc import Sequence

import numpy as np

from cityloom.results.boxes import BuildingAxes
from cityloom.results.prisms import Prism, bounds_of, grown, united
from cityloom.results.rooms import Floor, Room, whole
from cityloom.results.treefile import Node

#: What is taken for an outer wall's thickness where no room shows it.
_OUTER_WALL = 0.24


def axes_of(building: Node, storeys: Sequence[Node], rooms: Sequence[Node]) -> BuildingAxes:
    """Those that the plan was made in, which a rule may have turned from the building's."""
    axes = np.array(rooms[0]["axes"])
    if storeys and not _divide_one_box(rooms):
        axes = np.array(storeys[0]["axes"])
    elif "suite" in rooms[0]["attributes"]:
        # A planned room may face any of four ways, so take the one that is most like the building's.
        right, up, front = axes
        turns = [(right, up, front), (-front, up, right), (-right, up, -front), (front, up, -right)]
        axes = np.array(max(turns, key=lambda turn: round(float(turn[0] @ building["axes"][0]), 6))) + 0.0
    return BuildingAxes(np.array(building["origin"]), axes)


def _divide_one_box(rooms: Sequence[Node]) -> bool:
    """Whether rooms are plain boxes that all face one way. Those of a plan that has suites are turned as suits each."""
    if any("suite" in room["attributes"] or "outline" in room for room in rooms):
        return False
    return bool(np.allclose([room["axes"] for room in rooms], rooms[0]["axes"]))


def floors_of(rooms: Sequence[Room], storeys: Sequence[Prism]) -> list[Floor]:
    """Rooms by their height. Floors are counted from 0 unless each has a `level` of its own."""
    groups: list[list[Room]] = []
    for room in sorted(rooms, key=lambda room: round(room.box.bottom, 3)):
        if not groups or room.box.bottom - groups[-1][0].box.bottom > 1:
            groups.append([])
        groups[-1].append(room)
    levels = [level for group in groups if (level := whole(group[0].node, "level")) is not None]
    floors = []
    for level, group in zip(levels if len(set(levels)) == len(groups) else range(len(groups)), groups, strict=True):
        elevation = group[0].box.bottom
        outlines = [storey for storey in storeys if storey.box.bottom <= elevation + 1 < storey.box.top]
        in_order = sorted(group, key=lambda room: room.number or 0)
        floors.append(Floor(level, elevation, in_order, outlines or [_walls_around(group)]))
    return floors


def _walls_around(rooms: Sequence[Room]) -> Prism:
    spaces = [room.space for room in rooms]
    box = bounds_of(spaces).grown(_OUTER_WALL, _OUTER_WALL)
    if _divide_one_box([room.node for room in rooms]):
        return Prism.of_box(box)
    return Prism(box, grown(united(spaces, _OUTER_WALL), _OUTER_WALL).simplify(1e-4), False)
