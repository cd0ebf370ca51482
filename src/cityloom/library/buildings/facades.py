"""A storey's walls, and the bays that they are divided into."""

from cityloom.library._bays import STOREY, bays_of
from cityloom.library._facade_kinds import FACADES, GLAZED, PLAIN_FACADES, facade_kind
from cityloom.library._faces import ahead_of, is_on_the_right, show, upright
from cityloom.library._fronts import NARROWEST_WALL
from cityloom.library._palette import BLUE, GRANITE, WHITE, WHITE_PLASTER
from cityloom.library._walls import (
    ENTRANCE_HEIGHT,
    ENTRANCE_WIDTH,
    PIER,
    REVEAL,
    THRESHOLD,
    cut,
    onto_balcony,
    opening,
    shop_head,
    window_head,
)
from cityloom.rules import Material, Shape, ceil, flex, rule, tan

FACINGS = ("front", "right", "back", "left")
PLINTH, PLINTH_HEIGHT = 0.04, 0.36


@rule("Floor")
def floor(
    s: Shape,
    blank_right: bool = False,
    blank_back: bool = False,
    blank_left: bool = False,
    entrance_side: int = 0,
    entrance_bay: int = 0,
    is_exact: bool = False,
) -> None:
    """One storey: a `Facade` on each side and, if it has an interior, a `Space` for each room."""
    blank = (False, blank_right, blank_back, blank_left)
    storey = s if s.size.y > 0 else s.extrude(STOREY)
    for side in storey.sides():
        way, is_blank = side.index, False
        if s.has_outline:
            way = way_of(side, storey)
            is_blank = blank[way] and is_outermost(side, storey.turn(way))
        else:
            is_blank = blank[way]
        is_entered = side.index == entrance_side
        side.goal(
            "Facade",
            facing=FACINGS[0 if is_entered else way],
            blank=is_blank and not is_entered,
            entrance_bay=entrance_bay if is_entered or not (is_exact or s.has_outline or way == 0) else -1,
        )
    s.rooms("Space")


def way_of(side: Shape, storey: Shape) -> int:
    """Which of FACINGS a wall on an outline is most like. A courtyard is a back."""
    faces = side.faces
    if faces != "side":
        return 0 if faces == "street" else 2
    return 1 if is_on_the_right(side, storey) else 3


def is_outermost(side: Shape, storey: Shape) -> bool:
    """Whether a wall lies in the front of the storey's box."""
    return ahead_of(storey, side) > storey.size.z / 2 - 0.01


def margin(corner: float) -> float:
    """How much of a wall stays blank at a sharp corner, so that no recess breaks through the next wall."""
    needed = REVEAL / tan(max(corner, 0.1)) if corner < 45 else 0
    return needed if needed > PIER else 0


@rule("Facade")
def wall_of_bays(
    s: Shape,
    wall: Material = WHITE_PLASTER,
    use: str = "flats",
    building_use: str = "",
    facade: str = "classic",
    level: int = 0,
    facing: str = "front",
    blank: bool = False,
    shop: bool = False,
    balconies: bool = False,
    entrance_bay: int = 0,
    paint: Material = BLUE,
    design: int = 0,
    bay_stretch: float = 1,
    has_neighbours: bool = False,
) -> None:
    """One side of one storey: blank, or with an opening in the middle of each bay that no neighbour covers."""
    side = upright(s)
    is_touched = has_neighbours and side.is_shared
    has_door = level == 0 and facing == "front" and entrance_bay >= 0
    if blank or (is_touched and not has_door and not s.has_interior and is_covered(side)):
        side.fill(wall)
        return
    left, right = margin(side.corner_left), margin(side.corner_right)
    if not s.has_interior and side.size.x - left - right < NARROWEST_WALL:
        short_wall(side, wall, facade in GLAZED, has_door, is_touched)
        return
    if not s.has_interior and left + right > 0:
        before, side, after = side.split("x", left, flex(), right)
        before.fill(wall)
        after.fill(wall)
    count = bays_of(side.size.x, bay_stretch)
    door = min(entrance_bay, count - 1) if has_door else -1
    is_shop = level == 0 and (facade in GLAZED or (shop and facing != "back"))
    has_plinth = False
    if level == 0 and not is_touched and side.size.x >= NARROWEST_WALL:
        kind = facade_kind(facade)
        is_named = (has_door and building_use in ("", "office")) if use == "office" else is_shop and entrance_bay >= 0
        if is_named and kind["has_signs"]:
            board = side.setback(bottom=shop_head(side.size.y) + 0.06, top=0.17).strip("bottom", 0.8)
            board.resize(x=min(0.8 * side.size.x, 9)).goal("Sign")
        has_plinth = kind["has_plinth"] and not is_shop
        if has_plinth and not s.has_interior:
            plinth(side, (door + 0.5) * side.size.x / count, facing == "back", facing == "back")

    for bay, bay_use in side.bays(count):
        if not s.has_interior:
            bay_use = "door" if bay.index == door else "shop" if is_shop else "window"
        elif bay_use in ("entrance", "shop_door"):
            bay_use = "door"
        elif bay_use in ("", "window"):
            bay_use = "shop" if level == 0 and facade in GLAZED and use == "office" else "window"
        if has_plinth and s.has_interior and bay_use != "shop":  # the plan says where the doors are
            first, last = (facing == "back" and bay.index == end for end in (0, bay.count - 1))
            plinth(bay, bay.size.x / 2 if bay_use == "door" else 0, first, last)
        # With no room behind it, a bay has a blind window if there is space for one.
        is_blind = s.has_interior and not bay.has_interior
        is_cramped = is_blind and (bay.size.x < NARROWEST_WALL or min(bay.corner_left, bay.corner_right) < 45)
        if is_cramped or (is_touched and bay_use != "door" and not bay.has_interior and bay.is_shared):
            bay.fill(wall)
        elif facade in PLAIN_FACADES:
            has_balcony = balconies and level > 0 and (facing == "front" or (facing == "back" and facade == "modern"))
            plain_bay(bay, bay_use, has_balcony and not s.has_interior, facade, level, design, wall, paint)
        else:
            bay.goal("Facade bay", bay_use=bay_use)


@rule("Facade bay", when=lambda s, facade="classic": facade in PLAIN_FACADES or facade not in FACADES)
def any_bay(
    s: Shape,
    bay_use: str = "window",
    facade: str = "classic",
    level: int = 0,
    facing: str = "front",
    balconies: bool = False,
    design: int = 0,
    wall: Material = WHITE_PLASTER,
    paint: Material = BLUE,
) -> None:
    """One bay of a style's facade: its wall, its ornament, and the hole for its door, shop front or window."""
    has_balcony = balconies and level > 0 and facing == "front" and not s.has_interior
    plain_bay(upright(s), bay_use, has_balcony, facade, level, design, wall, paint)


def plain_bay(
    bay: Shape,
    bay_use: str,
    has_balcony: bool,
    facade: str,
    level: int,
    design: int,
    wall: Material,
    paint: Material,
) -> None:
    if bay_use == "balcony":
        onto_balcony(bay, wall, WHITE)
        return
    height, is_glazed, is_entrance, is_shop = bay.size.y, facade in GLAZED, bay_use == "door", bay_use == "shop"
    has_balcony = has_balcony and min(bay.index, bay.count - 1 - bay.index) % 3 == (0 if bay.count < 5 else 1)
    if is_shop:
        wall = GRANITE if is_glazed else paint
    if is_entrance:
        width, sill, head = ENTRANCE_WIDTH, THRESHOLD, THRESHOLD + ENTRANCE_HEIGHT
    elif is_shop:
        width, sill, head = bay.size.x, 0.4, shop_head(height)
    elif is_glazed:
        width, sill, head = bay.size.x, 0.75, height - 0.25
    else:
        width = 1.8 if facade == "modern" else 1.1 + 0.1 * (design % 4)
        sill, head = 0.15 if has_balcony else 0.85, shop_head(height) if level == 0 else window_head(height)
    hole = cut(bay, width, sill, head, wall, None if is_glazed or is_shop else WHITE)
    if is_entrance:
        hole.goal("Entrance", has_canopy=height > 2.55)
    elif is_shop:
        hole.goal("Shop front")
    else:
        hole.goal("Window", has_sill=not has_balcony)
    if has_balcony:
        bay.resize(x=max(0, bay.size.x - 0.5), y=1.15).extrude(0.9).goal("Balcony")


def is_covered(side: Shape) -> bool:
    return side.strip("left", 1).is_shared and side.strip("right", 1).is_shared and side.resize(x=1).is_shared


def plinth(side: Shape, door: float, is_short_left: bool, is_short_right: bool) -> None:
    """It stops at a door, whose middle is `door` from the left, and short of one that may meet it in a corner."""
    band = side.resize(y=PLINTH_HEIGHT)
    ends = 0.05 if is_short_left or side.corner_left > 180 else 0, 0.05 if is_short_right else 0
    gap = ENTRANCE_WIDTH + 0.02 if door > 0 else 0
    _, before, _, after, _ = band.split("x", ends[0], max(0, door - gap / 2 - ends[0]), gap, flex(), ends[1])
    for run in (before, after):
        show(run.extrude(PLINTH), ("front", "top", "left", "right"), GRANITE)


def short_wall(side: Shape, wall: Material, is_glazed: bool, has_door: bool, is_touched: bool) -> None:
    """A jog is blank. The facets of a curve take turns to be windows, or parts of one."""
    length, height = side.size.x, side.size.y
    is_facet = abs(side.corner_left - 180) <= 46 and abs(side.corner_right - 180) <= 46 and length >= 0.12
    period, glazed = ceil(2.6 / length), max(1, round(1.1 / length))
    is_turn = side.index % period < glazed and side.index - side.index % period + period <= side.count
    if is_facet and not is_touched and not has_door and (is_glazed or is_turn):
        is_pane = is_glazed or length < 0.9
        head = height - 0.25 if is_glazed else min(window_head(height), 3)
        hole = opening(side, length - 0.06 if is_pane else min(1.2, length - 0.3), 0.85, head, wall, wall)
        hole.goal("Window", joinery="pane" if is_pane else "")
        return
    side.fill(wall)
    if has_door:
        # No door fits in the wall, so it gets a porch.
        porch = side.resize(x=ENTRANCE_WIDTH + 0.4, y=min(height, 2.5)).move(z=-0.2).extrude(0.22 + REVEAL)
        show(porch, ("left", "right", "top"), wall)
        hole = opening(porch.face("front"), ENTRANCE_WIDTH, THRESHOLD, THRESHOLD + ENTRANCE_HEIGHT, wall, wall)
        hole.goal("Entrance", has_canopy=False)
