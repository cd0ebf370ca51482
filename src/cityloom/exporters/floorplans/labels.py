"""Writes a room's type and area where they lie inside it and cover least, and a home's number at its door."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.exporters.floorplans.pen import INK, LINE, PAPER, Pen, legible, readable
from cityloom.results.boxes import Box, Point
from cityloom.results.furniture import HEADROOM, is_in_the_way
from cityloom.results.prisms import Prism
from cityloom.results.rooms import Opening, Room

#: Type sizes in pixels, the best first.
_SIZES = 14, 12, 10, 8
#: The places that are tried along each side of a room.
_PLACES = 25
#: What a label loses, in shares of it that are covered, by a smaller size, a second line and a turn.
_SMALLER, _WRAPPED, _TURNED = 0.05, 0.02, 0.08


@dataclass(frozen=True)
class _Lettering:
    lines: Sequence[str]
    size: int
    way: Point
    loss: float


def name_room(pen: Pen, room: Room, doors: Sequence[Opening]) -> None:
    area = f"{room.space.area:.1f} m²"
    floor, items = room.box.bottom, [item.box for item in room.items if not item.is_group]
    solid = [box for box in items if box.bottom - floor < HEADROOM and is_in_the_way(box, floor)]
    solid += [*room.partitions, *(well.box for well in (*room.wells, *room.flights_from_below))]
    solid += [leaf for door in doors for leaf in door.leaves]
    solid += [Box(door.box.centre, (1, 0), *pen.measure("00 ", 13)) for door in doors if _is_front_door(door)]
    swings = [door.box.grown(0, door.box.width) for door in doors if door.kind == "door"]
    corners = np.array([box.grown(0.04, 0.04).corners() for box in solid + swings]).reshape(-1, 4, 2)
    weights = np.array([1.0] * len(solid) + [0.1] * len(swings))

    tried: list[tuple[float, _Lettering, Point]] = []
    for layout in sorted(_layouts(room), key=lambda layout: layout.loss):
        if tried and min(cost for cost, _, _ in tried) <= layout.loss:
            break
        line = pen.measure(area, layout.size)[1]
        widths = [pen.measure(text, layout.size)[0] for text in (*layout.lines, area)]
        half = np.array([max(widths), len(widths) * line]) / 2 + 0.03
        cost, spot = _best_place(room.space, layout.way, half, corners, weights)
        tried.append((cost + layout.loss, layout, spot))
    _, layout, spot = min(tried, key=lambda one: one[0])
    _write(pen, layout, Box(spot, layout.way, 0, 0), area)


def _layouts(room: Room) -> Iterator[_Lettering]:
    words = legible(room.type.replace("_", " ").upper()).split() or ["ROOM", str(room.number or "")]
    halves = ([" ".join(words[:cut]), " ".join(words[cut:])] for cut in range(1, min(len(words), 12)))
    wrapped = min(halves, key=lambda lines: max(map(len, lines)), default=None)
    turns = [readable(way) for way in (room.box.right, room.box.front) if abs(way[1]) > 0.02]
    for step, size in enumerate(_SIZES):
        for way, loss in (((1.0, 0.0), 0.0), *((way, _TURNED) for way in turns)):
            yield _Lettering([" ".join(words)], size, way, step**1.5 * _SMALLER + loss)
            if wrapped:
                yield _Lettering(wrapped, size, way, step**1.5 * _SMALLER + loss + _WRAPPED)


def _best_place(
    space: Prism, way: Point, half: NDArray[np.float64], taken: NDArray[np.float64], weights: NDArray[np.float64]
) -> tuple[float, Point]:
    """The middle of a label that reaches `half` to each side, and how bad it is there. `taken` is (boxes, 4, 2)."""
    # Everything is measured along the label and across it.
    axes = np.array([way, (-way[1], way[0])])
    room, taken = shapely.transform(space.polygon, lambda points: points @ axes.T), taken @ axes.T
    low, high = np.array(room.bounds).reshape(2, 2)
    play = np.maximum(0, (high - low) / 2 - half)
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, _PLACES)] * 2), axis=-1).reshape(-1, 2) * play
    heart = shapely.get_coordinates(shapely.maximum_inscribed_circle([room], 0.05))[0]
    middle = (low + high) / 2 if room.area > 0.9 * (high - low).prod() else heart
    spots = np.vstack([middle, grid + (low + high) / 2])
    shared = np.minimum(spots[:, None] + half, taken.max(axis=1)) - np.maximum(spots[:, None] - half, taken.min(axis=1))
    covered = np.minimum(1, np.maximum(0, shared).prod(axis=2) @ weights / (4 * half.prod()))
    labels = shapely.box(*(spots - half + 1e-6).T, *(spots + half - 1e-6).T)
    shapely.prepare(room)
    if not (fits := shapely.contains(room, labels)).any():
        # Lettering over a wall cannot be read, so this is worse than any place inside.
        x, z = (middle @ axes).tolist()
        return 2 + 20 * (1 - room.intersection(labels[0]).area / labels[0].area), (x, z)
    best = np.where(fits, covered + 0.01 * np.hypot(*(spots - middle).T), np.inf).argmin()
    x, z = (spots[best] @ axes).tolist()
    return float(covered[best]), (x, z)


def _write(pen: Pen, layout: _Lettering, place: Box, area: str) -> None:
    size, way = layout.size, layout.way
    line = pen.measure(area, size)[1]
    last = len(layout.lines) * line / 2
    for row, text in enumerate(layout.lines):
        pen.text(place.at(0, row * line - last), text, size, way=way)
    pen.text(place.at(0, last), area, size - 1, LINE, way=way)


def _is_front_door(door: Opening) -> bool:
    return bool(door.ahead and door.ahead.home and (door.behind is None or door.behind.home != door.ahead.home))


def number_home(pen: Pen, door: Opening) -> None:
    """In the gap of its front door, if this is one."""
    if door.ahead and _is_front_door(door):
        text = str(door.ahead.home)
        width, height = pen.measure(text, 10)
        tag = Box(door.box.centre, (1, 0), max(width + height / 2, 1.3 * height), 1.3 * height)
        pen.rounded(tag, tag.depth / 2, INK)
        pen.text(tag.centre, text, 10, PAPER)
