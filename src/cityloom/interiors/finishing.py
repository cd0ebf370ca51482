"""Turns a layout into plans."""

from dataclasses import dataclass

import numpy as np

from cityloom.interiors import vetting
from cityloom.interiors.access import Reached, reached
from cityloom.interiors.bays import Bays, bays_of
from cityloom.interiors.briefs import LIFT, STAIRS
from cityloom.interiors.columns import Array, rank
from cityloom.interiors.cores import WELL, core_rects
from cityloom.interiors.doors import Doors, on_edges
from cityloom.interiors.drawing import Drawing
from cityloom.interiors.floorspace import lane_width
from cityloom.interiors.lanes import reserve_lanes
from cityloom.interiors.layout import Layout
from cityloom.interiors.lines import Lines
from cityloom.interiors.model import DOOR, OPEN, STAIR_FORMS, BayUse
from cityloom.interiors.outlines import furnishable
from cityloom.interiors.plans import Doorways, Levels, OuterBays, Plans, Rooms, RoomWalls
from cityloom.interiors.walls import GAP, GLAZED, LINTEL, Pieces, leaves_of, pieces_of


@dataclass
class Finished:
    plans: Plans
    #: For each body: its `vetting.quality`, its bedrooms, and the spaces that it is short of.
    quality: Array
    bedrooms: Array
    missing: Array
    #: The plots whose suites became stores.
    failed: Array


def finish(drawing: Drawing, layout: Layout, is_chosen: Array) -> Finished:
    """Only the chosen bodies get rooms."""
    shells, floors, rules = drawing.shells, drawing.floors, drawing.rules
    found = reached(drawing, layout, is_chosen)
    rooms, doors, rings = found.rooms, found.doors, found.outlines.rings()
    edges, faces = Lines.around(rings), doors.from_both_sides().faces(rooms)
    bays = bays_of(drawing, rooms, edges, found.outlines)
    pieces, is_core = pieces_of(edges, _cuts(faces, doors, bays, edges)), np.isin(rooms.brief, (STAIRS, LIFT))
    cores = core_rects(layout.cores, layout.core_cells, drawing.cells, found.room, drawing.bodies.well)
    hung = np.flatnonzero(doors.way == DOOR)
    with_leaf, backing = leaves_of(faces.take(np.append(hung, hung + len(doors))), cores[:, WELL], pieces, edges)
    leaves = backing.lines(edges)

    furnished, is_found = furnishable(found.outlines, edges)
    ways = Lines.joined([bays.take(bays.use >= BayUse.ENTRANCE).doorways(shells, rooms, rules), faces])
    space = reserve_lanes(
        furnished, is_core | ~is_found, edges, ways, leaves, edges.take(bays.edge), lane_width(rules.lane)
    )
    failed = vetting.demote(drawing, rooms, rings.areas, bays, space)

    drawn, ends, has_leaf = pieces.take(pieces.kind <= LINTEL), np.zeros((len(doors), 2, 2)), np.zeros(len(doors), bool)
    ends[hung[with_leaf]], has_leaf[hung[with_leaf]] = np.stack([leaves.begin, leaves.end], axis=1), True
    parent = doors.parent - np.searchsorted(rooms.floor, rooms.floor[doors.room])
    plans = Plans(
        Levels(drawing.bodies.lane[floors.body], floors.level, floors.repeats),
        _described(drawing, layout, found, furnished, cores),
        space,
        edges,
        RoomWalls(**vars(drawn.lines(edges)), is_lintel=drawn.kind == LINTEL),
        Doorways(doors.room, faces.begin[: len(doors)], faces.end[: len(doors)], parent, doors.way, ends, has_leaf),
        Lines(shells.walls.owner, shells.walls.begin, shells.walls.end),
        OuterBays(bays.wall, bays.span, bays.use),
    )
    bedrooms = drawing.by_body(rooms.floor, (plans.rooms.type == "bedroom") * floors.repeats[rooms.floor])
    return Finished(
        plans, vetting.quality(drawing, rooms, rings.areas, bays), bedrooms, vetting.missing(drawing, rooms), failed
    )


def _described(drawing: Drawing, layout: Layout, found: Reached, furnished: Array, wells: Array) -> Rooms:
    briefs, cores, rooms = drawing.briefs, layout.cores, found.rooms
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
        found.outlines.box,
        found.outlines.polygon,
        furnished,
        wells,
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
