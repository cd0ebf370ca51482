"""Lays floors out side by side on one picture, with a title, their dimensions, a scale bar and a north arrow."""

import math
from collections.abc import Sequence

from PIL import Image

from cityloom.exporters.floorplans.pen import FAINT, INK, LINE, OVERSAMPLING, PAPER, Pen
from cityloom.exporters.floorplans.picture import draw_floor
from cityloom.results.boxes import Box
from cityloom.results.prisms import bounds_of
from cityloom.results.rooms import Floor, Interior

#: In pixels a metre: a house gets the first, and a tower the second unless the sheet would then be too large.
_CLOSEST, _FURTHEST = 64, 40
#: In pixels.
_USUAL_SIDE, _LONGEST_SIDE, _LEAST_WIDTH, _BORDER, _HEAD, _CAPTION, _FOOT = 2400, 5000, 640, 32, 84, 56, 64
#: Metres around each floor, for its doors, balconies and dimensions.
_SURROUND = 1.7
_MOST_FLOORS = 6


def typical_floors(floors: Sequence[Floor]) -> list[Floor]:
    """All of a few floors. Of many: the lowest two, the top one, and one between, for choice above a setback."""
    if len(floors) <= _MOST_FLOORS:
        return list(floors)
    areas = [round(sum(outline.area for outline in floor.outlines), 3) for floor in floors]
    stepped = (place for place in range(2, len(floors) - 1) if areas[place] != areas[place - 1])
    return [floors[place] for place in (0, 1, next(stepped, len(floors) // 2), -1)]


def picture(interior: Interior, floors: Sequence[Floor]) -> Image.Image:
    covered = [prism for floor in floors for prism in (*floor.outlines, *floor.entered_decks)]
    cell = bounds_of(covered).grown(_SURROUND, _SURROUND)
    columns = len(floors) if len(floors) * cell.width < 44 else _columns(len(floors), cell)
    rows = math.ceil(len(floors) / columns)
    scale = min(_CLOSEST, max(_FURTHEST, _USUAL_SIDE / max(columns * cell.width, rows * cell.depth)))
    scale = min(scale, _LONGEST_SIDE / max(columns * cell.width, rows * cell.depth))
    across, down = cell.width * scale, cell.depth * scale + _CAPTION
    width, height = max(_LEAST_WIDTH, round(columns * across) + 2 * _BORDER), round(rows * down) + _HEAD + _FOOT
    sheet = Image.new("RGB", (width * OVERSAMPLING, height * OVERSAMPLING), PAPER)
    page = Pen(sheet)

    for place, floor in enumerate(floors):
        left, top = (width - columns * across) / 2 + place % columns * across, _HEAD + place // columns * down
        panel = _panel(floor, cell, scale)
        sheet.paste(panel, (round(left * OVERSAMPLING), round(top * OVERSAMPLING)))
        area = sum(room.space.area for room in floor.rooms)
        facts = f"{floor.elevation:+.2f} m, {_count(len(floor.rooms), 'room')}, {area:,.0f} m²"
        middle, foot = left + across / 2, top + down - _CAPTION
        page.text((middle, foot + 4), f"Floor {floor.level}" if floor.level else "Ground floor", 19)
        page.text((middle, foot + 27), facts, 13, LINE)

    _title(page, interior, len(floors), width)
    _scale_bar(page, scale, height - _FOOT / 2)
    _north(page, interior, width - _BORDER - 24, height - _FOOT / 2 - 8)
    return sheet.reduce(OVERSAMPLING)


def _columns(count: int, cell: Box) -> int:
    """As many as let the floors be largest on a screen."""
    return min(range(1, count + 1), key=lambda some: max(some * cell.width, 1.4 * math.ceil(count / some) * cell.depth))


def _panel(floor: Floor, cell: Box, scale: float) -> Image.Image:
    """A floor on a picture of its own, so that what stands far outside it cannot land on another floor's plan."""
    pixels, (x, z) = scale * OVERSAMPLING, cell.corners()[0]
    panel = Image.new("RGB", (math.ceil(cell.width * pixels), math.ceil(cell.depth * pixels)), PAPER)
    pen = Pen(panel, scale, (-x * scale, -z * scale))
    draw_floor(pen, floor)
    _dimensions(pen, bounds_of(floor.outlines), cell)
    return panel


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _title(page: Pen, interior: Interior, shown: int, width: int) -> None:
    building, floors = interior.building, interior.floors
    facts = f"{_count(len(floors), 'floor')}, {_count(sum(len(floor.rooms) for floor in floors), 'room')}"
    facts += f"; {_count(shown, 'floor')} shown" if shown < len(floors) else ""
    attributes = floors[0].rooms[0].node["attributes"]
    use = attributes.get("programme") or attributes.get("building_use") or attributes.get("use", building["name"])
    page.text((_BORDER, 32), str(use).capitalize(), 24, align=0)
    page.text((_BORDER, 60), building["id"], 13, LINE, align=0)
    page.text((width - _BORDER, 60), facts, 13, LINE, align=1)
    page.line([(_BORDER, 76), (width - _BORDER, 76)], FAINT)


def _dimensions(pen: Pen, outline: Box, cell: Box) -> None:
    """The overall width above the plan, and the depth to its left."""
    (left, back), _, (right, front), _ = outline.corners()
    (x, z), tick = cell.grown(-0.55, -0.55).corners()[0], 4 / pen.scale
    for ends in ([(left, z), (right, z)], [(x, back), (x, front)]):
        pen.line(ends, FAINT)
        for end_x, end_z in ends:
            pen.line([(end_x - tick, end_z + tick), (end_x + tick, end_z - tick)], INK)
    pen.text((outline.centre[0], z - 2.5 * tick), f"{outline.width:.2f} m", 12, LINE)
    pen.text((x - 2.5 * tick, outline.centre[1]), f"{outline.depth:.2f} m", 12, LINE, way=(0, -1))


def _scale_bar(page: Pen, scale: float, y: float) -> None:
    metres = next((step for step in (1, 2, 5, 10, 20, 50) if step * scale >= 30), 100)
    for place in range(6):
        x = _BORDER + place * metres * scale
        page.text((x, y + 14), f"{place * metres}{' m' if place == 5 else ''}", 11, LINE)
        if place < 5:
            page.box(Box((x + metres * scale / 2, y), (1, 0), metres * scale, 6), PAPER if place % 2 else INK, INK)


def _north(page: Pen, interior: Interior, x: float, y: float) -> None:
    dx, _, dz = (-interior.frame.axes[:, 2]).tolist()
    needle = Box((x, y), (dx, dz), 0, 0)
    page.rounded(Box((x, y), (1, 0), 34, 34))
    page.polygon([needle.at(16, 0), needle.at(-12, 8), needle.at(-6, 0), needle.at(-12, -8)], INK, None)
    page.text(needle.at(27, 0), "N", 13)
