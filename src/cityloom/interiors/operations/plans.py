"""Planning a building's inside, and handing out its rooms, walls and doorways."""

from dataclasses import replace
from functools import partial

import numpy as np

from cityloom.base import limits
from cityloom.base.diagnostics import did_you_mean
from cityloom.engine import keys, prices, shapes
from cityloom.engine.builtins.nodes import goal as ask_for
from cityloom.engine.builtins.scopes import length
from cityloom.engine.faults import Fault, require
from cityloom.engine.frame import all_turns
from cityloom.engine.operators import as_list, kind_of, listed, number, numbers, whole
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site
from cityloom.engine.values import Column, DictValue, Flags, Series, Value, Vectors, Wholes, by_case, cases, take
from cityloom.interiors.book import PlanBook, Sites
from cityloom.interiors.columns import Array
from cityloom.interiors.floorspace import lane_width
from cityloom.interiors.model import CEILING, DOOR_HEIGHT, FLOOR, JAMB, ROOM_TYPES, USES, Bodies, Standards
from cityloom.interiors.operations.selection import wants_interior
from cityloom.interiors.planner import bedrooms as count_bedrooms
from cityloom.interiors.planner import plan_bodies
from cityloom.interiors.walls import on_side

#: How much wider than the agent a lane is. A navigation mesh of 5 cm cells loses about 0.1 m of a gap.
_LANE_MARGIN = 0.15
_LOWEST_STOREY = FLOOR + DOOR_HEIGHT + CEILING + 0.1
_VALUES_PER_BAY = 80
NOTHING = Shapes(Vectors(0.0, 0.0, 0.0), Vectors(0.0, 0.0, 0.0), real=False)
NO_SHAPES = Series(0.0, (), lambda index: NOTHING)


def book_of(site: Site) -> PlanBook | None:
    """None until something has been planned."""
    book = site.run.kept.get(PlanBook)
    return book if isinstance(book, PlanBook) else None


def lane(site: Site) -> float:
    site.run.usage.agent = True
    return lane_width(site.run.interiors.agent_diameter + _LANE_MARGIN) / 100


def has_interior(site: Site, s: Shapes) -> Flags:
    return s.building >= 0


def plan(
    site: Site,
    s: Shapes,
    use: str,
    columns: Column,
    rows: Column,
    storeys: Column,
    entrance: Column,
    blank: Value,
    setbacks: Value,
    shop: Flags,
    lift: Flags,
    bedrooms: Column,
    well: Column,
    wall: Column,
    play: Column,
    entrance_width: Column,
    needs: Value,
) -> Shapes:
    wanted = wants_interior(site, s)
    if not wanted.any():
        return s
    site.refuse_when()
    standards = Standards(lane(site), _constant(wall), _constant(play), _constant(entrance_width), _needs(site, needs))
    sides = _padded(site, blank, 4, 0.0, "blank")
    given = {"columns": columns, "rows": rows, "storeys": storeys, "entrance": entrance, "bedrooms": bedrooms}
    counts = {name: np.where(wanted, whole(value, name), 1) for name, value in given.items()}
    for name, count in counts.items():
        least = 0 if name in ("entrance", "bedrooms") else 1
        is_in_range = (count >= least) & (count <= limits.BAYS)
        require(is_in_range, f"{name} must be from {least} to {limits.BAYS}, not {{:g}}", count)
    require(~wanted | (counts["entrance"] < counts["columns"]), "the entrance must be in one of the front's bays")
    require(~wanted | (sides[:, 0] == 0), "the front has the entrance, and cannot be blank")
    width, height, depth = (site.each(side) for side in s.size)
    tiers = _padded(site, setbacks, limits.SETBACKS, np.inf, "setbacks")
    require(~wanted | (tiers >= 1).all(axis=1), "a setback begins at level 1 or higher")
    steps = (tiers < counts["storeys"][:, None]).sum(axis=1)

    is_box = site.each(s.outline == 0)
    site.remark("warning", "a building is not a box, and gets no interior", wanted & ~is_box)
    could = wanted & is_box & (height / counts["storeys"] >= _LOWEST_STOREY) & (np.minimum(width, depth) > 1)
    could &= 2 * steps < np.minimum(counts["columns"], counts["rows"])
    could &= standards.entrance_width >= standards.lane + JAMB
    lanes = np.flatnonzero(could)
    building = np.full(len(wanted), -1)
    if len(lanes):
        bodies = Bodies(
            key=site.keys()[lanes],
            blank=sides[lanes] != 0,
            setbacks=tiers[lanes],
            **{name: count[lanes].astype(np.intp) for name, count in counts.items()},
            use=np.full(len(lanes), USES.index(use)),
            width=width[lanes],
            depth=depth[lanes],
            shop=site.each(shop)[lanes],
            lift=site.each(lift)[lanes],
            well=site.each(length(s, well))[lanes],
        )
        building[lanes] = _plan(replace(site, frame=site.frame.select(lanes)), bodies, standards, take(s, lanes))
    message = f"a building is too small for an agent of {site.run.interiors.agent_diameter:g} m, and gets no interior"
    site.remark("warning", message, wanted & is_box & (building < 0))
    return s._replace(building=building, room=-1)


def _plan(site: Site, bodies: Bodies, standards: Standards, s: Shapes) -> Array:
    """Each body's row in the book, or -1. The site has a lane for each."""
    bays = int((bodies.columns * bodies.rows * bodies.storeys).sum())
    site.meter.step(0, 2000)
    site.meter.add(values=_VALUES_PER_BAY * bays, places=bays)
    plans, first_rooms = plan_bodies(bodies, standards, site.meter)
    is_short = (first_rooms >= 0) & (bodies.use == USES.index("house"))
    is_short &= count_bedrooms(plans.rooms, first_rooms) < bodies.bedrooms
    site.remark("warning", "a house is too small for the bedrooms that were asked for, and has fewer", is_short)
    *corner, basis, height = (site.each(value) for value in (*s.corner, s.basis, s.size.y))
    sites = Sites(np.stack(corner, axis=1), basis, bodies.storeys, height / bodies.storeys, first_rooms)
    first = 0
    if book := book_of(site):
        site.meter.charge(prices.ROOM_COPIED, len(book.plans.rooms))
        first = book.add(plans, sites)
    else:
        site.run.kept[PlanBook] = PlanBook(plans, sites)
    return np.where(first_rooms >= 0, first + np.arange(len(bodies)), -1)


def _constant(value: Column) -> float:
    most = float(np.max(value))
    require(value == most, "a plan's wall, play, entrance_width and needs must be constants")
    require(0 <= most <= 10, "this length must be from 0 to 10 m, not {:g}", most)
    return most


def _needs(site: Site, needs: Value) -> dict[str, tuple[float, float, float]]:
    sizes = {}
    require(needs is None or type(needs) is DictValue, f"needs must be a dict, not {kind_of(needs)}")
    for name, size in zip(needs.keys, needs.values, strict=True) if type(needs) is DictValue else ():
        if not isinstance(name, str) or name not in ROOM_TYPES:
            raise Fault(f"the planner makes no room of type {name!r}", did_you_mean(str(name), ROOM_TYPES))
        if not (type(size) is tuple and len(size) == 3):
            raise Fault(f"the need of {name!r} must be a width, a height and a depth")
        width, height, depth = (max(0.01, _constant(numbers(site.meter, side))) for side in size)
        sizes[name] = width, height, depth
    return sizes


def _padded(site: Site, items: Value, most: int, filler: float, name: str) -> Array:
    """A list of numbers or flags with shape (lanes, most)."""

    def pad(items: tuple[Value, ...]) -> tuple[Column, ...]:
        require(len(items) <= most, f"{name} may have at most {most} items")
        return (*(numbers(site.meter, item) for item in items), *[filler] * (most - len(items)))

    padded = as_list(by_case(site.meter, pad, listed(site.meter, items)))
    return np.stack([site.each(number(item)) for item in padded], axis=1)


def rooms_of(site: Site, s: Shapes) -> tuple[Array, Array]:
    """The lanes whose shapes are in a room, and their rooms."""
    lanes = np.flatnonzero(site.each(s.real & (s.room >= 0)))
    return lanes, site.each(s.room)[lanes]


def in_room(
    book: PlanBook, room: Array, box: Array, facing: Column, low: Column = 0.0, high: Column | None = None
) -> Shapes:
    """Boxes on rooms' floors, given in their bodies' metres and turned to face a side; by default to the ceiling."""
    body = book.plans.rooms.body[room]
    (x, y, z), height = book.sites.corner[body].T, book.sites.storey_height[body]
    x0, z0, x1, z1 = box.T
    corner = Vectors(x + x0, y + book.plans.rooms.level[room] * height + FLOOR + low, z + z0)
    size = Vectors(x1 - x0, (height - FLOOR - CEILING if high is None else high) - low, z1 - z0)
    return shapes.quarter_turn(Shapes(corner, size, book.sites.basis[body], building=body, room=room), facing)


def rooms(site: Site, s: Shapes, goal: str) -> None:
    book, planned = book_of(site), site.each(s.real & (s.building >= 0))
    if book is None or not planned.any():
        return
    body = np.maximum(0, site.each(s.building))
    level = np.floor((s.middle.y - book.sites.corner[body, 1]) / book.sites.storey_height[body] + 1e-6)
    first, counts = book.rooms_on(body, level.astype(np.intp))
    for lanes, turn in all_turns(counts * planned):
        room, table = first[lanes] + turn, book.plans.rooms
        attributes = {
            "room_type": cases(table.type[room], ROOM_TYPES),
            "room_number": table.number[room] * 1.0,
            "room_index": table.place[room] * 1.0,
            "home": table.home[room] * 1.0,
            "has_lift": table.has_lift[room],
            "layer": "interior",
        }
        each = replace(site, frame=site.frame.expand(lanes, turn, keys.salted(site.salt, "rooms")))
        ask_for(each, in_room(book, room, table.box[room], 0), goal, attributes)


def doorway(site: Site, s: Shapes, goal: str, leaf: str) -> None:
    book, (lanes, room) = book_of(site), rooms_of(site, s)
    if book is None:
        return
    lanes, room = (column[book.plans.doors.parent[room] >= 0] for column in (lanes, room))
    if len(lanes):
        door, table = book.plans.doors.take(room), book.plans.rooms
        attributes = {
            "from_room": table.number[door.parent] * 1.0,
            "to_room": table.number[room] * 1.0,
            "from_type": cases(table.type[door.parent], ROOM_TYPES),
        }
        each = replace(site, frame=site.frame.select(lanes))
        gap = on_side(table.box[room], door.side, door.span, -door.thickness, 0)
        ask_for(each, in_room(book, room, gap, door.side ^ 2, high=DOOR_HEIGHT), goal, attributes)
        # The leaf's front is the face that looks into the room.
        to_middle = (table.box[room, :2] + table.box[room, 2:] - door.leaf[:, :2] - door.leaf[:, 2:]).T
        runs_across = door.leaf[:, 2] - door.leaf[:, 0] > door.leaf[:, 3] - door.leaf[:, 1]
        facing = np.where(runs_across, 2 * (to_middle[1] < 0), 1 + 2 * (to_middle[0] < 0))
        panel = in_room(book, room, door.leaf, facing, 0.01, DOOR_HEIGHT - 0.01).only_where(door.has_leaf)
        ask_for(replace(each, salt=keys.salted(site.salt, "leaf")), panel, leaf, attributes)


def walls(site: Site, s: Shapes) -> Series:
    book, (lanes, room) = book_of(site), rooms_of(site, s)
    if book is None:
        return NO_SHAPES
    first, count = np.zeros(site.frame.size, np.intp), np.zeros(site.frame.size)
    first[lanes], count[lanes] = book.walls_of(room)
    site.meter.step(site.frame.size, 32)
    pieces = Series(count, (first, count, site.keys().view(np.int64)), partial(_wall, book))
    return site.siblings(site.priced(pieces, prices.ROOM_WALL))


def _wall(book: PlanBook, index: Column, first: Array, count: Column, family: Wholes) -> Shapes:
    rows = first + np.asarray(index, np.intp)
    piece = book.plans.walls.take(rows)
    line = on_side(book.plans.rooms.box[piece.room], piece.side, piece.span, 0, 0)
    wall = in_room(book, piece.room, line, piece.side ^ 2, DOOR_HEIGHT * book.plans.is_lintel[rows])
    return wall._replace(place=index, siblings=count, family=family).pruned()
