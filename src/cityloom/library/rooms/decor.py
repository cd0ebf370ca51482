"""How each room is decorated and lit."""

from cityloom.library._indoor_palette import (
    CABINET_PAINTS,
    CARPET,
    FABRICS,
    FLOORS,
    PLASTER_WALL,
    TILED_FLOOR,
    WALL_PAINTS,
    WALL_TILES,
    WOODS,
)
from cityloom.rules import Material, Shape, floor, rule

#: The floor that one lamp lights, on a side.
LAMP_SPACING = 3.2
TILED = ("bathroom", "restroom", "toilet")


def by_taste(options: tuple[Material, ...], taste: float, stride: int) -> Material:
    """One of some materials, the same throughout a home. Each stride makes a choice of its own from one number."""
    return options[floor(taste * stride) % len(options)]


@rule("Space")
def space(s: Shape, room_type: str = "hall", use: str = "house", taste: float = 0, home: int = 0) -> None:
    """A room as it was planned. Override it to ask for a `Room` of another `room_type`."""
    taste += 0.377 * home
    is_private = home > 0
    if room_type in TILED or room_type in ("kitchen", "lobby", "shop", "storage"):
        flooring = TILED_FLOOR
    elif is_private:
        flooring = by_taste(FLOORS, taste, 89)
    else:
        flooring = CARPET if use == "office" else TILED_FLOOR
    s.goal(
        "Room",
        flooring=flooring,
        wall_finish=WALL_TILES
        if room_type in TILED
        else by_taste(WALL_PAINTS, taste, 53)
        if is_private
        else PLASTER_WALL,
        look=("modern", "classic", "rustic")[floor(taste * 409) % 3] if is_private else "modern",
        wood=by_taste(WOODS, taste, 101),
        fabric=by_taste(FABRICS, taste, 211),
        paint=by_taste(CABINET_PAINTS, taste, 307),
    )


@rule("Lighting")
def lighting(s: Shape, use: str = "house") -> None:
    """A `Lamp` on the ceiling for about every ten square metres."""
    for row in s.strip("top", 0.08).repeat("z", LAMP_SPACING):
        for cell in row.repeat("x", LAMP_SPACING):
            spot = cell.inner_box()
            is_panel = use == "office" and max(spot.size.x, spot.size.z) > 1.3
            spot = spot.turn(1) if is_panel and spot.size.x <= 1.3 else spot
            if min(spot.size.x, spot.size.z) > 0.7:
                spot.resize(x=1.2 if is_panel else 0.4, z=0.3 if is_panel else 0.4).goal("Lamp")
