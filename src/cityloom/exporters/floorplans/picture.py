"""Draws one floor: its walls, openings, stairs, furniture and names."""

import math
from statistics import median

from cityloom.exporters.floorplans.labels import name_room, number_home
from cityloom.exporters.floorplans.pen import FAINT, INK, LINE, PAPER, Pen
from cityloom.exporters.floorplans.rasters import RIM
from cityloom.exporters.floorplans.symbols import cross, draw_item
from cityloom.exporters.floorplans.tints import tint_of
from cityloom.results.boxes import Box, Point
from cityloom.results.furniture import HEADROOM, LOWEST_OBSTACLE
from cityloom.results.openings import BALCONY_JOINT
from cityloom.results.prisms import grown, pieces_of, united
from cityloom.results.rooms import Floor, Opening, Room, Well

_GLASS, _SHAFT, _DECK, _RUG = "#4d8db8", "#dfe1e4", "#eef0e6", "#c9bfae"
#: What is solid and further than this from every room and from the open air is hatched: it is more than a wall.
_WALL = 0.26
#: An item that begins higher than this above the floor is dashed, as what lies over a plan's cut is.
_HUNG = 1.0
#: What lies on another item and is no longer than this is left out.
_CLUTTER = 0.45


def draw_floor(pen: Pen, floor: Floor) -> None:
    _walls(pen, floor)
    for room in floor.rooms:
        pen.area(room.space.pieces, tint_of(room.type))
    for window in floor.windows:
        pen.box(window.box)
        pen.box(window.box.part(0, 0.38, 1, 0.62), "#dcedf8", _GLASS)
    doors_of: dict[Room | None, list[Opening]] = {}
    for door in floor.doors:
        _gap(pen, door)
        for room_beside in (door.behind, door.ahead):
            doors_of.setdefault(room_beside, []).append(door)
    for room in floor.rooms:
        _wells(pen, room.wells, room.flights_from_below)
        _furniture(pen, room)
    for door in floor.doors:
        for leaf in door.leaves:
            pen.line(_swing(door.box, leaf), FAINT)
            pen.box(leaf, PAPER, INK)
    for room in floor.rooms:
        name_room(pen, room, doors_of.get(room, []))
    if len({room.home for room in floor.rooms} - {None}) > 1:
        for door in floor.doors:
            number_home(pen, door)


def _walls(pen: Pen, floor: Floor) -> None:
    """All that is built, for the rooms to be drawn over."""
    building, decks = united(floor.outlines), united(floor.entered_decks, BALCONY_JOINT)
    for balcony in floor.balconies:
        for piece in balcony.deck.pieces if not balcony.is_entered else ():
            pen.polygon(piece.outline, PAPER, FAINT)
    pen.area(pieces_of(decks), LINE)
    pen.area(pieces_of(grown(decks | grown(building, 0.01), -RIM) & decks), _DECK)
    pen.area(pieces_of(building), INK)
    unused = grown(building, -_WALL) - grown(united(room.space for room in floor.rooms), _WALL)
    pen.area(pieces_of(grown(grown(unused, -0.1), 0.1)), _SHAFT, FAINT)


def _gap(pen: Pen, door: Opening) -> None:
    box = door.box
    gap = box.grown(0, 1 / pen.scale)
    for room, half in ((door.behind or door.ahead, (0, 0, 1, 0.5)), (door.ahead or door.behind, (0, 0.5, 1, 1))):
        pen.box(gap.part(*half), tint_of(room.type) if room else PAPER, None)
    if door.is_open:
        pen.dashes([box.at(-box.width / 2, 0), box.at(box.width / 2, 0)])
    elif door.kind == "arch":
        pen.dashes(box.corners()[:2])
        pen.dashes(box.corners()[2:])
    elif door.kind == "balcony":
        pen.line(box.corners()[2:], _GLASS)
    elif door.kind == "entrance":
        pen.line(box.corners()[:2])
        pen.polygon([box.at(-0.14, -0.72), box.at(0.14, -0.72), box.at(0, -0.44)], INK, None)


def _swing(gap: Box, leaf: Box) -> list[Point]:
    """The arc of a leaf's free edge, from shut to where it stands."""
    ends = [gap.offsets(leaf.at(side * leaf.width / 2, 0)) for side in (-1, 1)]
    (x, z), (tip_x, tip_z) = sorted(ends, key=lambda end: math.hypot(*end))
    inward, out = math.copysign(1, -x), math.copysign(1, gap.offsets(leaf.centre)[1])
    opened = math.atan2(abs(tip_z - z), inward * (tip_x - x))
    angles = [opened * step / 24 for step in range(25)]
    return [gap.at(x + inward * leaf.width * math.cos(a), z + out * leaf.width * math.sin(a)) for a in angles]


def _wells(pen: Pen, own: list[Well], arriving: list[Well]) -> None:
    """Where no flights go on up, as on the top floor, one looks down on those that arrive."""
    rising = [well for well in own if well.steps]
    ending = [well for well in arriving if all(other.box.distance(well.box.centre) > 0 for other in rising)]
    for well in own:
        if well.kind == "lift":
            _lift(pen, well.box)
        elif not well.steps:
            pen.box(well.box, None)
    for well, is_up in [*((well, False) for well in ending), *((well, True) for well in rising)]:
        pen.box(well.box, _SHAFT)
        for step in well.steps:
            pen.box(step)
        if len(well.steps) > 2:
            path = _walking_line(well.steps)
            _arrow(pen, path if is_up else path[::-1], "UP" if is_up else "DN")


def _lift(pen: Pen, shaft: Box) -> None:
    car = shaft.grown(-0.2, -0.2)
    pen.box(shaft, _SHAFT, INK)
    pen.box(car)
    cross(pen, car)
    pen.box(Box(shaft.at(0, shaft.depth / 2 - 0.1), shaft.right, min(1.1, car.width), 0.2), PAPER, INK)
    pen.box(Box(car.centre, (1, 0), *pen.measure("LIFT", 11)), PAPER, None)
    pen.text(car.centre, "LIFT", 11, LINE)


def _walking_line(steps: list[Box]) -> list[Point]:
    """Through the middle of each step, and square across each landing."""
    usual, path = median(step.width * step.depth for step in steps), [steps[0].centre]
    for before, step, after in zip(steps, steps[1:], steps[2:], strict=False):
        if step.width * step.depth < 2.5 * usual:
            path.append(step.centre)
        else:
            offsets = [step.offsets(other.centre) for other in (before, after)]
            ahead = [abs(x) < step.width / 2 for x, _ in offsets]
            if ahead[0] == ahead[1]:
                path += [step.at(x, 0) if ahead[0] else step.at(0, z) for x, z in offsets]
            else:  # a quarter turn
                path.append(step.at(offsets[ahead[1]][0], offsets[ahead[0]][1]))
    return [*path, steps[-1].centre]


def _arrow(pen: Pen, path: list[Point], word: str) -> None:
    pen.line(path, INK)
    (x, z), (tip_x, tip_z) = path[-2:]
    heading = math.atan2(tip_z - z, tip_x - x)
    head = Box(path[-1], (math.cos(heading), math.sin(heading)), 0, 0)
    pen.polygon([head.at(0.06, 0), head.at(-0.16, 0.08), head.at(-0.16, -0.08)], INK, None)
    pen.box(Box(path[0], (1, 0), *pen.measure(word, 10)), PAPER, None)
    pen.text(path[0], word, 10)


def _furniture(pen: Pen, room: Room) -> None:
    floor, solid = room.box.bottom, {item.id for item in room.items if not item.is_group}
    items = [item for item in room.items if item.id in solid and item.box.bottom - floor < HEADROOM]
    items = [item for item in items if item.parent not in solid or max(item.box.width, item.box.depth) > _CLUTTER]
    holders, hung = {item.parent for item in items}, [item.box for item in items if item.box.bottom - floor >= _HUNG]
    for item in sorted(items, key=lambda item: (round(item.box.bottom, 2), item.box.top)):
        box = item.box
        if box.top - floor <= LOWEST_OBSTACLE:
            for rug in (box, box.grown(-0.06, -0.06)):
                pen.box(rug, None, _RUG)
        elif box.bottom - floor < _HUNG and min(box.width, box.depth) > 0:
            # A name would clash with what is set into the item, or hangs over it.
            is_covered = item.id in holders or any(other.distance(box.centre) == 0 for other in hung)
            draw_item(pen, item.name, box, not is_covered)
        else:
            pen.dashes([*box.corners(), box.corners()[0]])
    for partition in room.partitions:
        pen.box(partition, LINE)
