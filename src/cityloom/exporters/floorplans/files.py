"""A floor plan's JSON, written beside its picture and its rasters."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.encode.materials import Json
from cityloom.exporters.floorplans.rasters import VALUES, PixelGrid, occupancy, room_labels
from cityloom.exporters.floorplans.sheet import picture, typical_floors
from cityloom.results.boxes import Box, tidy
from cityloom.results.furniture import HEADROOM, LOWEST_OBSTACLE, is_in_the_way
from cityloom.results.prisms import Prism, PrismPiece, Ring
from cityloom.results.rooms import Floor, Interior, Opening, Room

KIND, FORMAT = "cityloom floor plan", 2


def write_plan(interior: Interior, path: Path, levels: Sequence[int], resolution: float) -> Json:
    """Write the picture, with its JSON and rasters beside it, and return the JSON."""
    if path.suffix.lower() != ".png":
        raise InputError(Diagnostic("error", "a floor plan's name must end in .png", str(path)))
    known = [floor.level for floor in interior.floors]
    if missing := [level for level in levels if level not in known]:
        hint = f"its floors are {known[0]} to {known[-1]}" if known[1:] else f"its only floor is {known[0]}"
        raise InputError(Diagnostic("error", f"{interior.building['id']} has no floor {missing[0]}", hint=hint))
    floors = [floor for floor in interior.floors if not levels or floor.level in levels]
    rooms = [room for floor in interior.floors for room in floor.rooms]
    labels = {room.id: label for label, room in enumerate(rooms, 1)}
    grid = PixelGrid.over(interior, resolution)
    data = _document(interior, floors, grid, labels, path.stem)
    with _writing(path):
        _spare_others(path.with_suffix(".json"))
        picture(interior, floors if levels else typical_floors(floors)).save(path, "PNG", compress_level=3)
        for floor, entry in zip(floors, data["floors"], strict=True):
            Image.fromarray(occupancy(floor, grid)).save(path.with_name(entry["occupancy"]))
            Image.fromarray(room_labels(floor, grid, labels)).save(path.with_name(entry["room_labels"]))
        path.with_suffix(".json").write_text(json.dumps(data) + "\n")
    return data


def write_plans(
    interiors: Iterable[Interior],
    folder: Path,
    levels: Sequence[int],
    resolution: float,
    progress: Callable[[int], None] | None,
) -> Json:
    """Write the plan of each building that has any of the floors, and last their index, which is returned."""
    if folder.suffix.lower() == ".png":
        raise InputError(Diagnostic("error", "the plans of all buildings go in a folder, not a picture", str(folder)))
    entries: list[Json] = []
    _spare_others(folder / "index.json")
    for interior in interiors:
        own = [floor.level for floor in interior.floors if floor.level in levels]
        if levels and not own:
            continue
        # An id can hold any text of a user's. The number keeps apart those that read the same once made safe.
        name = interior.building["id"]
        stem = f"{len(entries):04d}-{re.sub(r'[^A-Za-z0-9_]+', '-', name)[:60].strip('-')}"
        data = write_plan(interior, folder / f"{stem}.png", own, resolution)
        counts = {"floors": len(data["floors"]), "rooms": len(data["labels"])}
        entries.append({"id": name, "picture": f"{stem}.png", "data": f"{stem}.json"} | counts)
        if progress:
            progress(len(entries))
    if not entries:
        raise InputError(f"no furnished building has floor {levels[0]}" if levels else "no furnished building is there")
    index = {"kind": f"{KIND} index", "format": FORMAT, "buildings": entries}
    with _writing(folder / "index.json"):
        (folder / "index.json").write_text(json.dumps(index) + "\n")
    return index


def _spare_others(path: Path) -> None:
    """The user never named this file, so it is replaced only if it is a plan's: city.json may well be the spec."""
    opening = json.dumps({"kind": KIND})[:-2].encode()
    with _writing(path, make_folder=False):
        if path.exists():
            with path.open("rb") as file:
                if file.read(len(opening)) != opening:
                    problem = "would be overwritten, and is not a floor plan's"
                    raise InputError(Diagnostic("error", problem, str(path), hint="choose another name"))


@contextmanager
def _writing(path: Path, make_folder: bool = True) -> Iterator[None]:
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(Diagnostic("error", f"cannot be written: {error.strerror or error}", str(path))) from None


def _document(
    interior: Interior, floors: Sequence[Floor], grid: PixelGrid, labels: Mapping[str, int], stem: str
) -> Json:
    """`stem` is what the names of the plan's files begin with."""
    frame = interior.frame
    to_city = np.column_stack([frame.axes.T, frame.origin]).round(12) + 0.0
    return {
        "kind": KIND,
        "format": FORMAT,
        "building": interior.building["id"],
        "to_city": [*to_city.tolist(), [0.0, 0.0, 0.0, 1.0]],
        "raster": {
            "resolution": grid.resolution,
            "origin": tidy([grid.x, grid.z]),
            "columns": grid.columns,
            "rows": grid.rows,
            "column_axis": "+x",
            "row_axis": "+z",
            "occupancy_values": VALUES,
            "obstacle_heights": [LOWEST_OBSTACLE, HEADROOM],
        },
        "labels": [
            {"label": labels[room.id], "room": room.id, "type": room.type, "level": floor.level}
            for floor in floors
            for room in floor.rooms
        ],
        "floors": [_floor(floor, labels, stem) for floor in floors],
    }


def _floor(floor: Floor, labels: Mapping[str, int], stem: str) -> Json:
    rooms, pieces = floor.rooms, [piece for outline in floor.outlines for piece in outline.pieces]
    return {
        "level": floor.level,
        "elevation": tidy([floor.elevation])[0],
        "occupancy": f"{stem}-floor{floor.level}-occupancy.png",
        "room_labels": f"{stem}-floor{floor.level}-rooms.png",
        "outlines": [_ring(piece.outline) for piece in pieces],
        "holes": [_ring(hole) for piece in pieces for hole in piece.holes],
        "rooms": [_room(room, floor, labels[room.id]) for room in rooms],
        "doors": [_opening(door, floor) | {"leaves": [_outline(leaf) for leaf in door.leaves]} for door in floor.doors],
        "windows": [_opening(window, floor) for window in floor.windows],
        "balconies": [{"id": one.id, "entered": one.is_entered} | _polygon(one.deck) for one in floor.balconies],
        "wells": [
            {"id": well.id, "kind": well.kind, "room": room.id, "outline": _outline(well.box)}
            for room in rooms
            for well in room.wells
        ],
        "items": [
            {"id": item.id, "name": item.name, "room": room.id, "parent": item.parent, "group": item.is_group}
            | {"obstacle": not item.is_group and is_in_the_way(item.box, floor.elevation)}
            | {"front": tidy(item.box.front)}
            | _solid(item.box, floor)
            for room in rooms
            for item in room.items
        ],
        "partitions": [{"room": room.id} | _solid(box, floor) for room in rooms for box in room.partitions],
    }


def _room(room: Room, floor: Floor, label: int) -> Json:
    (area,) = tidy([room.space.area])
    facts = {"id": room.id, "label": label, "number": room.number, "type": room.type, "home": room.home}
    return facts | {"suite": room.suite, "area": area} | _solid(room.box, floor) | _polygon(room.space)


def _opening(opening: Opening, floor: Floor) -> Json:
    rooms = [room.id if room else None for room in (opening.behind, opening.ahead)]
    facts = {"id": opening.id, "kind": opening.kind, "rooms": rooms, "width": tidy([opening.box.width])[0]}
    return facts | {"front": tidy(opening.box.front)} | _solid(opening.box, floor)


def _solid(box: Box, floor: Floor) -> Json:
    bottom, height = tidy([box.bottom - floor.elevation, box.top - box.bottom])
    return {"outline": _outline(box), "bottom": bottom, "height": height}


def _polygon(prism: Prism) -> Json:
    largest, *others = map(_piece, prism.pieces)
    return largest | ({"other_pieces": others} if others else {})


def _piece(piece: PrismPiece) -> Json:
    return {"outline": _ring(piece.outline), "holes": [_ring(hole) for hole in piece.holes]}


def _outline(box: Box) -> list[list[float]]:
    return _ring(box.corners())


def _ring(corners: Ring) -> list[list[float]]:
    return [tidy(corner) for corner in corners]
