"""What every room has: its floor, walls and ceiling, and its doorway."""

from cityloom.library._faces import reverse
from cityloom.library._indoor_palette import (
    CARPET,
    CEILING,
    PLASTER_WALL,
    SKIN,
    TRIM_PAINT,
)
from cityloom.library._palette import IRON, STEEL
from cityloom.library._rooms import SLAB, well_depth
from cityloom.rules import Material, Shape, flex, rel, rule

SKIRTING = 0.09
CASING = 0.06


@rule("Room")
def room(
    s: Shape,
    room_type: str = "hall",
    has_lift: bool = False,
    level: int = 0,
    storeys: int = 1,
    floors_below: int = -1,
    floors_above: int = 0,
    flooring: Material = CARPET,
    wall_finish: Material = PLASTER_WALL,
) -> None:
    """The clear space of a room, from its floor's surface to its ceiling."""
    if floors_below >= 0:
        level, storeys = floors_below, floors_below + 1 + floors_above
    is_stairs = room_type == "stairs"
    has_flights = is_stairs and level < storeys - 1
    well, foot, head = s.stairwell()
    if (is_stairs or has_lift) and not well:  # a room that stands alone
        well, foot = s.split("z", well_depth(s.size.y + SLAB), flex())
    for part in (foot if is_stairs and level > 0 else s, head):
        part.resize(y=0).fill(flooring)
    for part in (foot, head) if has_flights else (s,):
        part.top().face("bottom").fill(CEILING)
    for wall in s.walls():
        skirting, face = wall.split("y", SKIRTING if wall.size.y > 1 and not is_stairs else 0, flex())
        skirting.fill(TRIM_PAINT)
        face.setback(top=-SLAB if has_flights else 0).fill(wall_finish)
        if not is_stairs:
            # The top of this room's half of the wall shows when the floors above are cut away.
            wall.move(z=-0.06).extrude(0.06).top().fill(IRON)
    s.doorway("Doorway", "Door")
    if is_stairs:
        well.resize(y=s.size.y + SLAB).goal("Stairs", level=level, storeys=storeys)
    elif has_lift:
        well.goal("Lift")
    else:
        s.goal("Furnishing")
    (foot or head).goal("Lighting")


@rule("Doorway", variants=1)
def doorway(
    s: Shape,
    room_type: str = "hall",
    from_type: str = "hall",
    room_index: int = 0,
    use: str = "house",
    flooring: Material = CARPET,
    way: str = "door",
    wall_finish: Material = PLASTER_WALL,
) -> None:
    """The gap in a wall between two rooms: its threshold, its lining, and any sign over it."""
    s.resize(y=0).fill(flooring)
    s.top().face("bottom").fill(CEILING if way == "open" else TRIM_PAINT)
    for side in s.sides():
        if side.index % 2:
            reverse(side).fill(wall_finish if way == "open" else TRIM_PAINT)
        elif way != "open":
            casing = side.setback(left=-CASING, right=-CASING, top=-CASING).move(z=SKIN)
            posts, head = casing.split("y", flex(), CASING)
            for board in (posts.strip("left", CASING), posts.strip("right", CASING), head):
                board.fill(TRIM_PAINT)
    # A sign faces those who are on their way to the room that it stands for.
    above = s.face("front" if from_type == "stairs" else "back").move(y=s.size.y + CASING + 0.01)
    if room_type == "restroom":
        above.resize(x=0.5, y=0.13).extrude(0.02).goal("Restroom sign", label="Men" if room_index % 2 else "Women")
    elif (
        way != "open"
        and (use != "house")
        and (room_type == "stairs" or (from_type == "stairs" and room_type == "hall"))
    ):
        above.resize(x=0.4, y=0.13).extrude(0.05).goal("Exit sign")


@rule("Door", when=lambda s, layer="": layer == "interior", variants=1)
def inner_door(s: Shape, hinged_at: str = "left") -> None:
    """A door's leaf: the entrance's, or a room's, which stands open against a wall."""
    s.body("door", 1 + 11 * s.size.x * s.size.y)
    board = s.setback(front=rel(0.3))
    board.fill(TRIM_PAINT)
    for panel in board.face("front").inset(0.13).repeat("y", 0.85, gap=0.13):
        panel.move(z=SKIN).fill(PLASTER_WALL)
    stile = s.strip("front", rel(0.3)).strip("left" if hinged_at == "right" else "right", 0.12)
    stile.resize(x=0.03, y=0.16).move(y=0.95).fill(STEEL)
