"""Turns a layout into plans, and checks in metres what was decided in cells.

A room that cannot be reached is left solid. One that is too small, too dark or too full of doors for its type becomes
a store, and so does all of a suite that is then without a room that it needs.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.interiors import placement
from cityloom.interiors.bays import Bays, bays_of
from cityloom.interiors.briefs import LIFT, STAIRS, STORE, Briefs
from cityloom.interiors.cells import Cells
from cityloom.interiors.columns import Array, numbered, rank
from cityloom.interiors.cores import WELL, core_rects
from cityloom.interiors.doors import Doors, Drafts, distances, doors_of, on_edges
from cityloom.interiors.floorspace import Floorspace, centimetres, lane_width
from cityloom.interiors.lanes import reserve_lanes
from cityloom.interiors.layout import Layout
from cityloom.interiors.lines import Lines
from cityloom.interiors.model import DOOR, OPEN, STAIR_FORMS, BayUse, Bodies, Standards
from cityloom.interiors.outlines import RoomOutlines, furnishable, outlines_of
from cityloom.interiors.plans import Doorways, Levels, OuterBays, Plans, Rooms, RoomWalls
from cityloom.interiors.shells import Shells
from cityloom.interiors.walls import GAP, GLAZED, LINTEL, Pieces, leaves_of, pieces_of

#: A room keeps its type down to this share of its least area.
_SHORTFALL = 0.87


@dataclass
class Finished:
    plans: Plans
    #: For each body: the share of its floor that has a use, or 0 if it is not sound; and its bedrooms.
    quality: Array
    bedrooms: Array


class Finisher:
    def __init__(
        self, bodies: Bodies, shells: Shells, cells: Cells, briefs: Briefs, rules: Standards, meter: Meter
    ) -> None:
        self._bodies, self._shells, self._cells, self._briefs = bodies, shells, cells, briefs
        self._standards, self._meter = rules, meter

    def finish(self, layout: Layout, is_chosen: Array) -> Finished:
        """Only the chosen bodies get rooms."""
        shells, briefs, rules = self._shells, self._briefs, self._standards
        room, rooms, outlines, doors = self._reachable(layout, is_chosen)
        rings = outlines.rings()
        edges = Lines.around(rings)
        bays = bays_of(self._bodies, shells, rooms, edges, outlines, briefs, rules, self._meter)
        faces = doors.from_both_sides().faces(rooms)
        pieces = pieces_of(edges, _cuts(faces, doors, bays, edges))
        (hung,) = np.nonzero(doors.way == DOOR)
        with_leaf, leaves = leaves_of(faces.take(hung), pieces, edges)

        furnished, is_found = furnishable(outlines, edges)
        ways_out = bays.take(bays.use >= BayUse.ENTRANCE).doorways(shells, rooms, rules)
        is_closed = ~is_found | np.isin(rooms.brief, (STAIRS, LIFT))
        lines = Lines.joined([ways_out, faces]), leaves.lines(edges), edges.take(bays.edge)
        space = reserve_lanes(furnished, is_closed, edges, *lines, lane_width(rules.lane))
        self._demote(rooms, rings.areas, bays, space)

        floors, body = shells.floors, shells.floors.body[rooms.floor]
        first_on_floor = np.searchsorted(rooms.floor, rooms.floor)
        own, ends = faces.take(np.arange(len(doors))), np.zeros((len(doors), 2, 2))
        ends[hung[with_leaf]] = np.stack([lines[1].begin, lines[1].end], axis=1)
        parent, has_leaf = doors.parent - first_on_floor[doors.room], np.isin(np.arange(len(doors)), hung[with_leaf])
        drawn = pieces.take(pieces.kind <= LINTEL)
        plans = Plans(
            Levels(self._bodies.lane[floors.body], floors.level, floors.repeats),
            self._described(layout, room, rooms, outlines, furnished),
            space,
            edges,
            RoomWalls(**vars(drawn.lines(edges)), is_lintel=drawn.kind == LINTEL),
            Doorways(own.owner, own.begin, own.end, parent, doors.way, ends, has_leaf),
            Lines(shells.walls.owner, shells.walls.begin, shells.walls.end),
            OuterBays(bays.wall, bays.span, bays.use),
        )
        count, repeats = len(self._bodies), floors.repeats[rooms.floor]
        worth = np.where(rooms.brief == STORE, 0.3, 1) * rings.areas * repeats
        share = np.bincount(body, worth, count) / np.bincount(
            floors.body, (1e-9 + shapely.area(floors.inside)) * floors.repeats
        )
        is_sound = np.bincount(body[bays.room], bays.use == BayUse.ENTRANCE, count) > 0
        is_sound &= np.bincount(body, briefs.is_main[rooms.brief], count) > 0
        is_sound &= np.bincount(floors.body, np.bincount(rooms.floor, minlength=len(floors)) == 0) == 0
        is_bedroom = np.array(briefs.names)[rooms.brief] == "bedroom"
        return Finished(plans, np.round(share, 4) * is_sound, np.bincount(body, is_bedroom * repeats, count))

    def _reachable(self, layout: Layout, is_chosen: Array) -> tuple[Array, Drafts, RoomOutlines, Doors]:
        """Each cell's room; those rooms, by floor from its way in; and the doors between them."""
        cells, floors, briefs, rules = self._cells, self._shells.floors, self._briefs, self._standards
        code = ((layout.plot + 1) * len(briefs) + layout.brief) * (layout.label.max() + 2) + layout.label + 1
        room = cells.pieces(np.where((layout.brief >= 0) & is_chosen[floors.body[cells.floor]], code, -1))
        some = np.flatnonzero(room >= 0)
        some = some[np.unique(room[some], return_index=True)[1]]
        floor, axis = cells.floor[some], cells.sheets.axis[cells.sheet[some]]
        place = np.arange(len(some)) - np.searchsorted(floor, floor)
        key = numbered(numbered(self._bodies.key[floors.body[floor]], floors.level[floor]), place)
        is_entry = np.isin(np.arange(len(some)), room[layout.entry[is_chosen]])
        labels = (column[some] for column in (layout.brief, layout.plot, layout.suite, layout.label))
        rooms = Drafts(floor, axis, key, is_entry, *labels)
        outlines = outlines_of(cells, room, rules.lane, self._meter)

        for_doors = room.copy()
        for_doors[layout.core_cells.cell[layout.core_cells.part == WELL]] = -1
        doors = doors_of(cells, for_doors, layout.gates, rooms, outlines, briefs, rules)
        edges = Lines.around(outlines.rings())
        self._meter.charge(
            prices.LINES_PAIRED,
            6 * int(np.bincount(edges.owner, minlength=len(rooms))[doors.from_both_sides().room].sum()),
        )
        doors = doors.take((on_edges(doors.from_both_sides().faces(rooms), edges)[0] >= 0).reshape(2, -1).all(axis=0))
        steps = distances(doors, rooms, floors.level[floor])

        order = np.lexsort((steps, rooms.plot, steps > 0, floor))
        order = order[np.isfinite(steps[order])]
        number = np.full(len(rooms) + 1, -1)
        number[order] = np.arange(len(order))
        # A way with no door leads away from the entrance.
        is_reversed = (doors.way != DOOR) & (steps[doors.room] < steps[doors.parent])
        doors = doors.from_both_sides().take(np.arange(len(doors)) + len(doors) * is_reversed)
        doors.room, doors.parent = number[doors.room], number[doors.parent]
        doors = doors.take(doors.room >= 0)
        return number[room], rooms.take(order), outlines.take(order), doors.take(np.argsort(doors.room, kind="stable"))

    def _demote(self, rooms: Drafts, area: Array, bays: Bays, space: Floorspace) -> None:
        briefs, is_typed = self._briefs, rooms.brief > STORE
        has_window = np.bincount(bays.room, minlength=len(rooms)) > 0
        is_unfit = is_typed & (
            (area < _SHORTFALL * briefs.least_area[rooms.brief]) | briefs.daylight[rooms.brief] & ~has_window
        )
        if len(asking := np.flatnonzero(is_typed & briefs.needs[rooms.brief].any(axis=1))):
            sizes, lane = centimetres(briefs.needs[rooms.brief[asking]]), lane_width(self._standards.lane)
            is_unfit[asking] |= ~placement.has_place(space, asking, rooms.key[asking], sizes, lane, self._meter)
        rooms.brief[is_unfit] = STORE

        # A house is one suite on all its floors.
        floors = self._shells.floors
        _, first, suite = np.unique(floors.body[rooms.floor] if briefs.is_house else rooms.plot, True, True)
        counts = np.bincount(suite * len(briefs) + rooms.brief, minlength=len(first) * len(briefs)).reshape(
            len(first), -1
        )
        suits = briefs.suits(floors.level, self._bodies.storeys[floors.body])[rooms.floor[first]] | briefs.is_house
        is_lacking = ((counts < briefs.fewest) & briefs.holds[rooms.suite[first]] & suits).any(axis=1)[suite] & (
            rooms.suite >= 0
        )
        rooms.brief[is_lacking & is_typed], rooms.suite[is_lacking] = STORE, -1

    def _described(self, layout: Layout, room: Array, rooms: Drafts, outlines: RoomOutlines, furnished: Array) -> Rooms:
        briefs, cores = self._briefs, layout.cores
        names, is_core = np.array([*briefs.names, ""]), np.isin(rooms.brief, (STAIRS, LIFT))
        facing, form = np.zeros(len(rooms), np.intp), np.full(len(rooms), -1)
        facing[is_core] = cores.facing[rooms.label[is_core]]
        form[rooms.brief == STAIRS] = cores.form[rooms.label[rooms.brief == STAIRS]]
        is_home = briefs.is_home[np.where(rooms.suite >= 0, rooms.suite, rooms.brief)]
        homes = np.cumsum(is_home & (np.diff(np.where(is_home, rooms.plot, -1), prepend=-1) != 0))
        before = np.append(0, homes)[np.searchsorted(rooms.floor, rooms.floor)]
        kind = np.array([briefs.names.index(name) for name in briefs.names])[rooms.brief]
        return Rooms(
            rooms.floor,
            rooms.axis,
            outlines.box,
            outlines.polygon,
            furnished,
            core_rects(cores, layout.core_cells, self._cells, room, self._bodies.well),
            facing,
            names[rooms.brief],
            names[rooms.suite],
            np.array([*STAIR_FORMS, ""])[form],
            rooms.brief == LIFT,
            (homes - before) * is_home,
            rank(rooms.floor * len(briefs) + kind, np.zeros(len(rooms))),
        )


def _cuts(faces: Lines, doors: Doors, bays: Bays, edges: Lines) -> Pieces:
    """What doorways and bays take out of rooms' walls. `faces` are the doors' on both sides."""
    edge, along = on_edges(faces, edges)
    kind = np.tile(np.where(doors.way == OPEN, GAP, LINTEL), 2)
    glazed = Pieces(bays.edge, bays.span - bays.offset[:, None], np.where(bays.use >= BayUse.ENTRANCE, GAP, GLAZED))
    return Pieces.joined([Pieces(edge, np.stack([along, along + faces.length], axis=1), kind), glazed])
