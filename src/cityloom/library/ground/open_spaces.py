"""Parks, woods, pitches and car parks. Each cell that one lies in runs its rule, and keeps what stands in that cell."""

from cityloom.library._faces import LIFT, ground, standing
from cityloom.library._ground_palette import CLAY, COURT, FOREST_FLOOR, GRIT, HEATH, LAWN, ROADS, SAND, TURF
from cityloom.library._palette import ASPHALT, BLUE, MARKING, RED, WHITE
from cityloom.library._parking import PARKED_CARS, parked
from cityloom.rules import Cover, Material, Shape, floor, rel, rule

LINE = 0.12
BAY, STALL, AISLE = 2.5, 5.0, 6.0


def plant(s: Shape, on: Cover, room: float, crown: float, species: str) -> None:
    """Trees, each with about `room` square metres."""
    box = ground(s).box()
    for spot in box.scatter(floor(box.size.x * box.size.z / room + s.uniform(0, 1)), crown):
        tree = spot.inset(spot.uniform(0, 0.2 * crown)).turn(spot.randint(0, 3)).on_ground(on).move(y=-0.2)
        if species == "conifer":
            tree.goal("Tree", species="conifer")
        else:
            tree.goal("Tree", species="broadleaf")


@rule("Park")
def park(s: Shape) -> None:
    """A lawn with trees."""
    s.fill(LAWN)
    plant(s, "park", 330, 7, "")


@rule("Wood")
def wood(s: Shape) -> None:
    """Trees, close together."""
    s.fill(FOREST_FLOOR)
    plant(s, "wood", 110, 10, "conifer" if s.tag("leaf_type", "") == "needleleaved" else "")


@rule("Scrub")
def scrub(s: Shape) -> None:
    """Heath, with bushes."""
    s.fill(HEATH)
    plant(s, "scrub", 200, 2.6, "")


def outlined(s: Shape, paint: Material) -> None:
    s.courtyard(LINE).drape(paint, "pitch")


@rule("Pitch")
def pitch(s: Shape) -> None:
    """A playing field or a court, with the lines and the goals or the net of its sport."""
    sport, is_hard = (
        s.tag("sport", ""),
        s.tag("surface", "grass" if s.size.x > 45 else "") not in ("grass", "artificial_turf"),
    )
    s.fill(CLAY if s.tag("surface", "") == "clay" or sport in ("running", "athletics") else COURT if is_hard else TURF)
    field = ground(s).box().inset(min(2, 0.06 * s.size.z))
    if s.area < 0.8 * s.size.x * s.size.z or s.size.z < 6 or s.size.x > 130:
        return
    outlined(field, MARKING)
    field.resize(x=LINE, z=field.size.z - 2 * LINE).drape(MARKING, "pitch")
    if sport == "tennis":
        outlined(field.resize(x=rel(0.54), z=rel(0.75)), MARKING)
        field.resize(x=0.04).extrude(0.95).on_ground("pitch").fill(WHITE)
        return
    across = 0.27 * field.size.z
    field.resize(x=across, z=across).ellipse(16).courtyard(LINE).drape(MARKING, "pitch", LIFT + 0.01)
    for quarters in (1, 3):
        end = field.turn(quarters)
        outlined(end.setback(front=LINE).strip("front", rel(0.15)).resize(x=rel(0.58)), MARKING)
        frame = end.strip("front", LINE).resize(x=rel(0.11)).extrude(0.036 * field.size.z + 0.3).on_ground("pitch")
        standing(frame.setback(top=LINE).strip("left", LINE), WHITE)
        standing(frame.setback(top=LINE).strip("right", LINE), WHITE)
        frame.strip("top", LINE).fill(WHITE)


@rule("Playground")
def playground(s: Shape) -> None:
    """Sand, with a few slides."""
    s.fill(SAND)
    for spot in ground(s).box().scatter(min(4, floor(s.area / 90) + 1), 4):
        slide = spot.turn(spot.randint(0, 3)).resize(x=0.9).on_ground("playground").extrude(1.5)
        standing(slide.strip("back", 1), BLUE)
        slide.setback(back=1).draw("wedge", RED)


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
