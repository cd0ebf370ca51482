"""The rooms of a layout that can be reached, in order from each floor's way in, and the doors between them."""

from dataclasses import dataclass

import numpy as np

from cityloom.engine import prices
from cityloom.geometry.graphs import Arrows
from cityloom.interiors.briefs import STAIRS
from cityloom.interiors.columns import Array, numbered
from cityloom.interiors.cores import WELL
from cityloom.interiors.doors import Doors, Drafts, doors_of, on_edges
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.layout import Layout
from cityloom.interiors.lines import Lines
from cityloom.interiors.model import DOOR
from cityloom.interiors.outlines import RoomOutlines, outlines_of


@dataclass
class Reached:
    #: Each cell's room, or -1.
    room: Array
    rooms: Drafts
    outlines: RoomOutlines
    #: In order of the room that each leads into.
    doors: Doors


def reached(drawing: Drawing, layout: Layout, is_chosen: Array) -> Reached:
    """Only the chosen bodies have rooms."""
    room, rooms = _drafts(drawing, layout, is_chosen)
    outlines = outlines_of(drawing.cells, room, drawing.rules.lane, drawing.meter)
    for_doors = room.copy()
    for_doors[layout.core_cells.cell[layout.core_cells.part == WELL]] = -1
    doors = doors_of(drawing.cells, for_doors, layout.gates, rooms, outlines, drawing.briefs, drawing.rules)
    faces, edges = doors.from_both_sides().faces(rooms), Lines.around(outlines.rings())
    drawing.meter.charge(
        prices.LINES_PAIRED, 6 * int(np.bincount(edges.owner, minlength=len(rooms))[faces.owner].sum())
    )
    is_in_wall = on_edges(faces, edges)[0] >= 0
    doors = doors.take(is_in_wall[: len(doors)] & is_in_wall[len(doors) :])

    steps = _distances(doors, rooms, drawing.floors.level[rooms.floor])
    order = np.lexsort((steps, rooms.plot, steps > 0, rooms.floor))
    order = order[np.isfinite(steps[order])]
    number = np.full(len(rooms) + 1, -1)
    number[order] = np.arange(len(order))
    # A way with no door leads away from the entrance.
    is_reversed = (doors.way != DOOR) & (steps[doors.room] < steps[doors.parent])
    doors = doors.from_both_sides().take(np.arange(len(doors)) + len(doors) * is_reversed)
    doors.room, doors.parent = number[doors.room], number[doors.parent]
    doors = doors.take(doors.room >= 0)
    return Reached(
        number[room], rooms.take(order), outlines.take(order), doors.take(np.argsort(doors.room, kind="stable"))
    )


def _drafts(drawing: Drawing, layout: Layout, is_chosen: Array) -> tuple[Array, Drafts]:
    cells = drawing.cells
    code = ((layout.plot + 1) * len(drawing.briefs) + layout.brief) * (layout.label.max() + 2) + layout.label + 1
    room = cells.pieces(np.where((layout.brief >= 0) & is_chosen[drawing.body], code, -1))
    some = np.flatnonzero(room >= 0)
    some = some[np.unique(room[some], return_index=True)[1]]
    floor, every = cells.floor[some], np.arange(len(some))
    key, is_entry = (
        numbered(drawing.keys[floor], every - np.searchsorted(floor, floor)),
        np.isin(every, room[layout.entry]),
    )
    labels = (column[some] for column in (layout.brief, layout.plot, layout.suite, layout.label))
    return room, Drafts(floor, cells.sheets.axis[cells.sheet[some]], key, is_entry, *labels)


def _distances(doors: Doors, rooms: Drafts, level: Array) -> Array:
    """How many doorways lie between each room and its floor's entrance or stairs; infinite if there is no way."""
    both = doors.from_both_sides()
    arrows, start = Arrows(len(rooms), both.parent, both.room), np.where(rooms.is_entry, 0, np.inf)
    steps = arrows.envelope(start, np.ones(len(both)))
    is_stairs = rooms.brief == STAIRS
    steps[is_stairs & (level > 0) & np.isin(rooms.label, rooms.label[is_stairs & np.isfinite(steps)])] = 0
    return arrows.envelope(steps, np.ones(len(both)))
