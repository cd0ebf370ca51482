"""Parks, woods, pitches and car parks. Each cell that one lies in runs its rule, and keeps what stands in that cell."""

from cityloom.library._covers import cover_anew
from cityloom.library._faces import LIFT, ground, standing
from cityloom.library._ground_palette import CLAY, COURT, FOREST_FLOOR, GRIT, HEATH, LAWN, ROADS, SAND, TURF
from cityloom.library._palette import ASPHALT, BLUE, MARKING, RED, WHITE
from cityloom.library._parking import PARKED_CARS, parked
from cityloom.rules import Cover, Material, Shape, floor, rel, rule

LINE = 0.12
BAY, STALL, AISLE = 2.5, 5.0, 6.0


def cover(s: Shape, material: Material, former_goal: str) -> None:
    if former_goal:
        cover_anew(s, material, former_goal)
    else:
        s.fill(material)


def plant(s: Shape, on: Cover, room: float, crown: float, species: str, former_goal: str = "") -> None:
    """Trees, each with about `room` square metres. Where an edit asks for them, only the outline bounds them."""
    box = ground(s) if former_goal else ground(s).box()
    for spot in box.scatter(floor(box.size.x * box.size.z / room + s.uniform(0, 1)), crown):
        tree = spot.inset(spot.uniform(0, 0.2 * crown)).turn(spot.randint(0, 3))
        tree = tree.on_ground(None if former_goal else on).move(y=-0.2)
        if species == "conifer":
            tree.goal("Tree", species="conifer")
        else:
            tree.goal("Tree", species="broadleaf")


@rule("Park")
def park(s: Shape, former_goal: str = "") -> None:
    """A lawn with trees."""
    cover(s, LAWN, former_goal)
    plant(s, "park", 330, 7, "", former_goal)


@rule("Wood")
def wood(s: Shape, former_goal: str = "") -> None:
    """Trees, close together."""
    cover(s, FOREST_FLOOR, former_goal)
    plant(s, "wood", 110, 10, "conifer" if s.tag("leaf_type", "") == "needleleaved" else "", former_goal)


@rule("Scrub")
def scrub(s: Shape, former_goal: str = "") -> None:
    """Heath, with bushes."""
    cover(s, HEATH, former_goal)
    plant(s, "scrub", 200, 2.6, "", former_goal)


def outlined(s: Shape, lift: float) -> None:
    s.courtyard(LINE).drape(MARKING, "pitch", lift)


@rule("Pitch")
def pitch(s: Shape) -> None:
    """A playing field or a court, with the lines and the goals or the net of its sport."""
    sport, is_hard = (
        s.tag("sport", ""),
        s.tag("surface", "grass" if s.size.x > 45 else "") not in ("grass", "artificial_turf"),
    )
    s.fill(CLAY if s.tag("surface", "") == "clay" or sport in ("running", "athletics") else COURT if is_hard else TURF)
    if s.area >= 0.8 * s.size.x * s.size.z and s.size.z >= 6 and s.size.x <= 130:
        field = ground(s).box().inset(min(2, 0.06 * s.size.z))
        field.goal("_Pitch lines", collision="none", is_tennis=sport == "tennis")
        if sport == "tennis":
            field.resize(x=0.04).extrude(0.95).on_ground("pitch").goal("_Net")
        elif sport in ("soccer", "multi", "field_hockey", "rugby_union", ""):
            for quarters in (1, 3):
                line = field.turn(quarters).strip("front", LINE).resize(x=rel(0.11))
                line.extrude(0.03 * field.size.z + 0.6).on_ground("pitch").goal("_Goalposts")


@rule("_Pitch lines")
def pitch_lines(s: Shape, is_tennis: bool = False) -> None:
    outlined(s, LIFT)
    s.resize(x=LINE, z=s.size.z - 2 * LINE).drape(MARKING, "pitch")
    if is_tennis:
        outlined(s.resize(x=rel(0.54), z=rel(0.75)), 1.5 * LIFT)
    else:
        outlined(s.resize(x=0.27 * s.size.z, z=0.27 * s.size.z).ellipse(16), 1.5 * LIFT)
        for quarters in (1, 3):
            outlined(s.turn(quarters).setback(front=LINE).strip("front", rel(0.15)).resize(x=rel(0.58)), LIFT)


@rule("_Net")
def net(s: Shape) -> None:
    standing(s, WHITE)


@rule("_Goalposts")
def goalposts(s: Shape) -> None:
    standing(s.setback(top=LINE).strip("left", LINE), WHITE)
    standing(s.setback(top=LINE).strip("right", LINE), WHITE)
    s.strip("top", LINE).fill(WHITE)


@rule("Playground")
def playground(s: Shape) -> None:
    """Sand, with a few slides."""
    s.fill(SAND)
    for spot in ground(s).box().scatter(min(4, floor(s.area / 90) + 1), 4):
        spot.turn(spot.randint(0, 3)).resize(x=0.9).on_ground("playground").extrude(1.5).goal("_Slide")


@rule("_Slide")
def slide(s: Shape) -> None:
    standing(s.strip("back", 1), BLUE)
    s.setback(back=1).draw("wedge", RED)


@rule("Car park")
def car_park(s: Shape, surface: str = "") -> None:
    """Rows of stalls along its longer side, some of them taken."""
    s.fill(GRIT if surface == "gravel" else ROADS[surface] if surface in ROADS else ASPHALT)
    lot = ground(s).box().inset(0.3)
    if lot.size.z < 4.2:
        for space in lot.repeat("x", 5.8) if lot.size.z > 1.4 and lot.size.x > 5 else []:
            if space.chance(1.5 * PARKED_CARS):
                parked(space.turn(1), "car_park")
        return
    for strip in lot.repeat("z", 2 * STALL + AISLE):
        for quarters in (0, 2):
            if quarters == 0 or strip.size.z > 2 * STALL + 3:
                for stall in strip.turn(quarters).strip("front", STALL).repeat("x", BAY):
                    stall.strip("left", 0.1).goal("_Stall line", detail="near", collision="none")
                    if stall.chance(1.5 * PARKED_CARS):
                        parked(stall, "car_park")


@rule("_Stall line")
def stall_line(s: Shape) -> None:
    s.drape(MARKING, "car_park")
