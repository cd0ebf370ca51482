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
from cityloom.rules import Shape, floor, material, rule

#: The floor that one lamp lights, on a side.
LAMP_SPACING = 3.2
#: A smaller one is all lanes, with no place for a bench.
SMALLEST_LOBBY = 4.5
SCREED = material("screed", color="#a3a19b", roughness=0.9)
LINOLEUM = material("linoleum", color="#a9bdb4", roughness=0.45)

#: A look with the wood, fabric and paint that go with it. Items are shared only among rooms that agree in these,
#: so there are a few schemes, and not every mixture.
SCHEMES = (
    ("modern", WOODS[1], FABRICS[0], CABINET_PAINTS[3]),
    ("modern", WOODS[3], FABRICS[3], CABINET_PAINTS[2]),
    ("classic", WOODS[2], FABRICS[3], CABINET_PAINTS[1]),
    ("classic", WOODS[3], FABRICS[1], CABINET_PAINTS[0]),
    ("rustic", WOODS[0], FABRICS[2], CABINET_PAINTS[0]),
)
#: The first few schemes are those of rooms that are in no home.
PUBLIC_SCHEMES = 2

WET = ("bathroom", "restroom", "toilet")
TILED = (*WET, "kitchen", "laundry", "pantry", "lobby", "shop", "nave", "pharmacy")
BARE = ("storage", "stockroom", "bike_store", "workshop", "warehouse", "server_room")
BOARDED = ("cafe", "restaurant", "library", "gym", "sports_hall")
WIPED = (
    *("classroom", "laboratory", "canteen", "break_room", "linen_room", "archive"),
    *("waiting_room", "consulting_room", "treatment_room", "ward"),
)
PAINTED = ("cafe", "restaurant", "guest_room", "classroom", "staff_room", "waiting_room", "ward")


def by_taste(count: int, taste: float, stride: int) -> int:
    """One of so many options, the same throughout a home. Each stride makes a choice of its own from one number."""
    return floor(taste * stride) % count


@rule("Space")
def space(s: Shape, room_type: str = "hall", use: str = "house", taste: float = 0, home: int = 0) -> None:
    """A room as it was planned. Override it to ask for a `Room` of another `room_type`."""
    if room_type == "lobby" and s.area < SMALLEST_LOBBY:
        room_type = "hall"
    taste += 0.377 * home
    is_private = home > 0
    if room_type in TILED:
        flooring = TILED_FLOOR
    elif is_private or room_type in BOARDED:
        flooring = FLOORS[by_taste(len(FLOORS), taste, 89)]
    elif room_type in BARE:
        flooring = SCREED
    elif room_type in WIPED:
        flooring = LINOLEUM
    else:
        flooring = CARPET if use == "office" else TILED_FLOOR
    if room_type in WET:
        finish = WALL_TILES
    elif is_private or room_type in PAINTED:
        finish = WALL_PAINTS[by_taste(len(WALL_PAINTS), taste, 53)]
    else:
        finish = PLASTER_WALL
    look, wood, fabric, paint = SCHEMES[by_taste(len(SCHEMES) if is_private else PUBLIC_SCHEMES, taste, 409)]
    s.goal(
        "Room",
        room_type=room_type,
        flooring=flooring,
        wall_finish=finish,
        look=look,
        wood=wood,
        fabric=fabric,
        paint=paint,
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
