"""What lies on real ways. Each rule gets a piece about 6 m long, which runs along x and has its right side in front."""

from cityloom.library._faces import LIFT, ground, show
from cityloom.library._ground_palette import FLAGS
from cityloom.library._palette import BARK, STEEL
from cityloom.library._parking import PARKED_CARS, parked
from cityloom.rules import Shape, clamp, rule

LAMP_EVERY, SPAWN_EVERY = 5, 4
GAUGE = 1.5


@rule("Road")
def road(
    s: Shape,
    place: int = 0,
    oneway: bool = False,
    is_marked: bool = False,
    at_junction: bool = False,
    pavement_left: float = 0,
    pavement_right: float = 0,
    parking_left: bool = False,
    parking_right: bool = False,
    keeps_left: bool = False,
    has_lamps: bool = False,
    is_bridge: bool = False,
    is_tunnel: bool = False,
) -> None:
    """A piece of a real road: its markings, its parked cars, and the lamps and `Spawn` marks on its pavements."""
    lanes = ground(s)
    has_room = lanes.size.z >= (4.9 if oneway else 5.4) + 1.8 * (parking_left and parking_right)
    for quarters in (0, 2):
        side, pavement = ground(s).turn(quarters), pavement_left if quarters else pavement_right
        if (parking_left if quarters else parking_right) and has_room and not (is_bridge or is_tunnel):
            lanes = lanes.setback(back=2) if quarters else lanes.setback(front=2)
            if not at_junction and s.size.x > 5 and side.chance(PARKED_CARS):
                is_backward = quarters > 0 if oneway else keeps_left
                parked(side.strip("front", 2).turn(3 if is_backward else 1), "carriageway")
        if pavement > 1:
            walk = side.setback(front=-pavement).strip("front", pavement)
            is_lit = not (has_lamps or is_tunnel or at_junction) and s.tag("lit", True)
            if is_lit and place % (2 * LAMP_EVERY) == (2 + LAMP_EVERY if quarters else 2):
                walk.setback(back=0.25).strip("back", 0.3).resize(x=0.3).turn(2).on_ground("pavement").goal(
                    "Street lamp"
                )
            if place % SPAWN_EVERY == 1 and not is_tunnel:
                walk.resize(x=0.5, z=0.5).on_ground("pavement").mark("Spawn")
    if is_marked and not at_junction:
        lanes.move(y=LIFT).goal("Lane markings", detail="near", collision="none")


@rule("Footpath")
def footpath(s: Shape, place: int = 0, is_tunnel: bool = False) -> None:
    """A piece of a footway or a cycleway. It makes `Spawn` marks."""
    if place % (2 * SPAWN_EVERY) == 2 and not is_tunnel:
        ground(s).resize(x=0.5, z=0.5).on_ground("path").mark("Spawn")


@rule("Steps")
def steps(s: Shape) -> None:
    """Treads on a piece of a flight of steps. The slope under them is what is walked on."""
    s.goal("_Treads", detail="near", collision="none")


@rule("_Treads")
def treads(s: Shape) -> None:
    for tread in ground(s).repeat("x", 0.45):
        show(tread.on_ground("steps").move(y=-0.2).extrude(0.32), ("top", "left", "right", "front", "back"), FLAGS)


@rule("Rails")
def rails(s: Shape, kind: str = "") -> None:
    """A piece of track. A tramway's has no sleepers."""
    track = ground(s).resize(z=GAUGE)
    for quarters in (0, 2):
        track.turn(quarters).strip("front", 0.09).goal("_Rail", collision="none", lift=0.03 if kind == "tram" else 0.09)
    if kind != "tram":
        track.resize(z=2.5).goal("_Sleepers", detail="near", collision="none")


@rule("_Rail")
def rail(s: Shape, lift: float = 0) -> None:
    s.drape(STEEL, None, lift)


@rule("_Sleepers")
def sleepers(s: Shape) -> None:
    for room in s.repeat("x", 1):
        room.resize(x=0.28).on_ground("railway", lean=True).move(y=0.04).fill(BARK)


@rule("Mapped tree")
def mapped_tree(s: Shape) -> None:
    """A `Tree` of the size and the kind that its tags give."""
    crown = clamp(s.tag("diameter_crown", s.tag("height", s.uniform(6.5, 10.5)) / 1.5), 1.5, 20)
    lot = ground(s).resize(x=crown, z=crown).turn(s.randint(0, 3)).move(y=-0.1)
    if s.tag("leaf_type", "") == "needleleaved":
        lot.goal("Tree", species="conifer")
    else:
        lot.goal("Tree", species="broadleaf")


@rule("Mapped lamp")
def mapped_lamp(s: Shape) -> None:
    """A `Street lamp` where the map has one."""
    ground(s).resize(x=0.3, z=0.3).goal("Street lamp")
