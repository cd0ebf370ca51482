"""The plan symbols of the library's items. An item with none is a box with its name."""

import math
from collections.abc import Callable

from cityloom.exporters.floorplans.pen import FAINT, LINE, Pen, readable
from cityloom.results.boxes import Box

_LEAVES, _WATER, _CLOTH = "#cfe3c4", "#e6f1f7", "#eceae6"
#: What is written on an item whose name is long.
_SHORT_NAMES = {"refrigerator": "Fridge", "television": "TV", "filing cabinet": "Files", "bookcase": "Books"}
_SHORT_NAMES |= {"reception desk": "Reception", "shop counter": "Counter", "dishwasher": "DW", "corner unit": ""}


def _bed(pen: Pen, box: Box) -> None:
    if box.width > box.depth:  # it stands with its side to the wall
        box = Box(box.centre, (-box.front[0], -box.front[1]), box.depth, box.width)
    pen.box(box)
    pillows = 2 if box.width > 1.2 else 1
    for place in range(pillows):
        pen.rounded(box.part(place / pillows, 0.05, (place + 1) / pillows, 0.22).grown(-0.08, 0), 0.07)
    pen.box(box.part(0, 0.27, 1, 1), _CLOTH)
    pen.box(box.part(0, 0.27, 1, 0.37))


def _sofa(pen: Pen, box: Box) -> None:
    pen.rounded(box, 0.08, _CLOTH)
    seats = box.part(0, 0.26, 1, 1).grown(-0.14, 0)
    count = min(8, max(1, round(seats.width / 0.65)))
    for place in range(count):
        pen.rounded(seats.part(place / count, 0, (place + 1) / count, 1), 0.04)


def _chair(pen: Pen, box: Box) -> None:
    pen.rounded(box.part(0.04, 0.08, 0.96, 0.96), 0.07)
    pen.rounded(box.part(0, 0, 1, 0.18), 0.03, _CLOTH)


def _office_chair(pen: Pen, box: Box) -> None:
    pen.rounded(box.part(0.06, 0.1, 0.94, 0.96), 0.16)
    pen.rounded(box.part(0.1, 0, 0.9, 0.2), 0.05, _CLOTH)


def _toilet(pen: Pen, box: Box) -> None:
    pen.rounded(box.part(0.04, 0.2, 0.96, 1))
    pen.rounded(box.part(0.22, 0.38, 0.78, 0.88), fill=_WATER)
    pen.rounded(box.part(0, 0, 1, 0.28), 0.03)


def _sink(pen: Pen, box: Box) -> None:
    pen.rounded(box, 0.04)
    pen.rounded(box.part(0.14, 0.2, 0.86, 0.88), 0.13, _WATER)
    pen.line(box.part(0.5, 0.06, 0.5, 0.42).corners()[1:3], weight=1.5)


def _bathtub(pen: Pen, box: Box) -> None:
    pen.box(box)
    pen.rounded(box.grown(-0.07, -0.07), 0.24, _WATER)
    pen.rounded(Box(box.at(-0.36 * box.width, 0), box.right, 0.07, 0.07))


def _shower(pen: Pen, box: Box) -> None:
    pen.box(box, _WATER)
    cross(pen, box)
    pen.rounded(Box(box.centre, box.right, 0.12, 0.12))


def _stove(pen: Pen, box: Box) -> None:
    pen.box(box)
    for left in (0.12, 0.56):
        for back in (0.12, 0.56):
            pen.rounded(box.part(left, back, left + 0.32, back + 0.32))


def _plant(pen: Pen, box: Box) -> None:
    turns = [(step * math.pi / 8, 0.3 if step % 2 else 0.5) for step in range(16)]
    pen.polygon([box.at(r * box.width * math.cos(a), r * box.depth * math.sin(a)) for a, r in turns], _LEAVES)


def _round(pen: Pen, box: Box) -> None:
    pen.rounded(box)


def _lamp(pen: Pen, box: Box) -> None:
    pen.rounded(box)
    cross(pen, box.part(0.15, 0.15, 0.85, 0.85))


def _drum(pen: Pen, box: Box) -> None:
    pen.box(box)
    pen.rounded(box.part(0.18, 0.18, 0.82, 0.82), fill=_WATER)


def _hangers(pen: Pen, box: Box) -> None:
    pen.box(box)
    pen.line(box.part(0, 0.5, 1, 0.5).corners()[:2], FAINT)
    count = min(40, max(2, round(box.width / 0.14)))
    for place in range(1, count):
        pen.line(box.part(place / count, 0.15, place / count, 0.85).corners()[1:3], FAINT)


def cross(pen: Pen, box: Box) -> None:
    corners = box.corners()
    pen.line(corners[0::2], FAINT)
    pen.line(corners[1::2], FAINT)


_SYMBOLS: dict[str, Callable[[Pen, Box], None]] = {
    "armchair": _sofa,
    "bathtub": _bathtub,
    "bed": _bed,
    "chair": _chair,
    "counter": lambda pen, box: pen.box(box),
    "cubicle wall": lambda pen, box: pen.box(box, LINE, None),
    "kitchen sink": _sink,
    "office chair": _office_chair,
    "potted plant": _plant,
    "shower": _shower,
    "sink": _sink,
    "sofa": _sofa,
    "stove": _stove,
    "toilet": _toilet,
}
_SYMBOLS |= dict.fromkeys(("bar stool", "cafe table", "ottoman", "side table", "stool", "trashcan"), _round)
_SYMBOLS |= dict.fromkeys(("laundry basket", "oil drum", "water heater"), _round)
_SYMBOLS |= {"booth seat": _sofa, "waiting seats": _sofa, "deck chair": _chair, "bunk bed": _bed, "hospital bed": _bed}
_SYMBOLS |= {"coat stand": _lamp, "floor lamp": _lamp, "clothes rail": _hangers, "wardrobe": _hangers}
_SYMBOLS |= {"dryer": _drum, "washing machine": _drum, "urinal": _sink}


def draw_item(pen: Pen, name: str, box: Box, lettered: bool) -> None:
    if symbol := _SYMBOLS.get(name.casefold()):
        symbol(pen, box)
        return
    pen.box(box)
    if not lettered:
        return
    is_deep = box.depth > 1.2 * box.width
    way, long, short = (box.front, box.depth, box.width) if is_deep else (box.right, box.width, box.depth)
    if long < 1.2 * short and abs(way[0]) < abs(way[1]):
        way, long, short = (-way[1], way[0]), short, long
    for text, size in ((name, 11), (name, 9), (_SHORT_NAMES.get(name.casefold(), name.split(" ")[-1]), 9)):
        length, height = pen.measure(text, size)
        if length + 0.04 <= long and 0.8 * height <= short:
            pen.text(box.centre, text, size, LINE, way=readable(way))
            return
