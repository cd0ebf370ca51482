"""Streets and pavements, and what stands on them.

Each is one side of a tile. It runs along x with the middle of the road at its front, and ends in the corner on its
right.
"""

from cityloom.library._faces import LIFT, ground, show, standing, walls
from cityloom.library._palette import ASPHALT, CONCRETE, IRON, LAMPLIGHT, MARKING, PAVING, SOIL
from cityloom.library._parking import PARKED_CARS
from cityloom.rules import Shape, flex, rule

KERB = 0.2
CROSSING = 2.4


@rule("Street")
def street(s: Shape) -> None:
    """Half of a road, with its markings, a crossing at each end, and parked cars."""
    road = ground(s)
    road.fill(ASPHALT)
    between_junctions = road.setback(right=road.size.z)
    if road.size.z < 1.2 or between_junctions.size.x < 12:
        return
    _, first, _, lane, _, last, _ = between_junctions.split("x", 0.3, CROSSING, 1, flex(), 1, CROSSING, 0.3)
    first.move(y=LIFT).goal("Crossing")
    last.move(y=LIFT).goal("Crossing")
    lane.move(y=LIFT).goal("Lane markings")
    if road.size.z >= 4 and lane.size.x >= 14:
        for space in lane.inset(0.2).strip("back", 1.75).resize(x=lane.size.x - 8).repeat("x", 5.8):
            if space.chance(PARKED_CARS):
                space.resize(x=min(space.size.x - 0.5, 4.3)).turn(3).goal("Car")


@rule("Crossing")
def crossing(s: Shape, source_id: str = "") -> None:
    """A zebra crossing. On the grid it is half of one, and the next tile has the other half."""
    if source_id:
        s.goal("_Zebra", detail="near", collision="none")
        return
    for band in ground(s).repeat("z", 0.9):
        band.resize(z=band.size.z / 2).fill(MARKING)


@rule("_Zebra")
def zebra(s: Shape) -> None:
    for band in ground(s).repeat("z", 1):
        band.resize(z=band.size.z / 2).drape(MARKING, "carriageway", 1.5 * LIFT)


@rule("Lane markings")
def lane_markings(s: Shape, source_id: str = "", lanes: int = 0, oneway: bool = False, kind: str = "") -> None:
    """On the grid, a stop line and this side's half of the centre line. On a real road, the lines between its lanes."""
    lane = ground(s)
    if source_id:
        between_lanes(lane, min(lanes, max(1, round(lane.size.z / 2.9))), oneway, kind)
        return
    lane.setback(front=0.2, back=0.2).strip("left", 0.3).fill(MARKING)
    for dash in lane.strip("front", 0.07).repeat("x", 2.5, gap=2.5):
        dash.fill(MARKING)


def between_lanes(road: Shape, lanes: int, oneway: bool, kind: str) -> None:
    if kind in ("motorway", "motorway_link", "trunk", "trunk_link"):
        road = road.setback(front=0.3, back=0.3)
        road.strip("front", 0.15).drape(MARKING, "carriageway")
        road.strip("back", 0.15).drape(MARKING, "carriageway")
    for number in range(1, lanes):
        line = road.resize(z=0.13).move(z=(number / lanes - 0.5) * road.size.z)
        is_solid = not oneway and lanes > 2 and number == lanes // 2
        (line if is_solid else line.resize(x=min(3, line.size.x / 2))).drape(MARKING, "carriageway")


@rule("Pavement")
def pavement(s: Shape, district: str = "") -> None:
    """A raised footway with a kerb, lamps and trees, and `Spawn` marks on the clear strip behind them."""
    show(s, ("front", "right"), CONCRETE)
    top = s.top()
    top.turn(1).l_shape(KERB).fill(CONCRETE)
    top.setback(front=KERB, right=KERB).fill(PAVING)

    run = top.setback(right=top.size.z, front=KERB)
    if top.size.z < 0.8 or run.size.x < 6:
        return
    for stretch in run.repeat("x", 22):
        stretch.strip("back", min(1.4, run.size.z / 2)).resize(x=0.5).mark("Spawn")
    leafy = top.size.z >= 2.7 and s.chance(0.55 if district == "downtown" else 0.85)
    for place in run.setback(left=1, right=1).strip("front", 1).repeat("x", 7):
        if place.index % 3 == 1 or place.count == 1:
            place.strip("front", 0.3).resize(x=0.3).goal("Street lamp")
        elif leafy:
            place.resize(x=1).move(y=LIFT).fill(SOIL)
            width = place.uniform(3.1, 3.7)
            crown = place.resize(x=width, z=width).turn(place.randint(0, 3))
            crown.extrude(width * place.uniform(1.6, 2.05)).goal("Tree", species="broadleaf")


@rule("Street lamp", variants=1)
def street_lamp(s: Shape) -> None:
    """A post whose lantern, a `Light`, reaches out to the front. It is 5.5 m tall unless it is given a box."""
    height = s.size.y if s.size.y > 0 else 5.5
    foot, post = s.resize(x=0.18, z=0.18).extrude(height).split("y", 0.9, flex())
    standing(foot, IRON)
    walls(post.inset(0.045).setback(top=0.07), IRON)
    arm = post.inset(0.045).strip("top", 0.07).setback(front=-0.7)
    arm.fill(IRON)
    lantern = arm.face("front").resize(x=0.28).setback(bottom=-0.05).extrude(0.65)
    standing(lantern, IRON)
    lantern.face("bottom").fill(LAMPLIGHT)
    lantern.move(y=-0.25).mark("Light", color="#ffe2b0", intensity=600, range=18)
