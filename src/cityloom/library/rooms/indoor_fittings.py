"""What is fixed to a room's walls and ceiling: lamps, signs and lifts."""

from cityloom.library._faces import show, walls
from cityloom.library._indoor_palette import COOL_GLOW, GREEN_GLOW, OAK, PLASTER_WALL, RED_GLOW, SKIN, WARM_GLOW
from cityloom.library._palette import BLUE, IRON, STEEL, WHITE
from cityloom.rules import Material, Shape, flex, rel, rule


@rule("Lamp", variants=1)
def lamp(s: Shape, use: str = "house") -> None:
    """A glowing lamp that hangs by its top, with a `Light` below: round in a square box, or else a panel."""
    s.body("lamp", 1.5)
    glow = COOL_GLOW if use == "office" else WARM_GLOW
    shade, mount = s.split("y", flex(), rel(0.35))
    if abs(s.size.x - s.size.z) < 0.01:
        mount.draw("cylinder", WHITE, segments=10)
        shade.resize(x=rel(0.9), z=rel(0.9)).draw("cylinder", glow, segments=10)
    else:
        walls(s, WHITE)
        s.face("bottom").fill(glow)
    # Well below the lamp, or a point light would burn a spot on the ceiling.
    source = s.move(y=-0.3)
    if use == "office":
        source.mark("Light", color="#f1f5ff", intensity=220, range=8)
    else:
        source.mark("Light", color="#ffe4bd", intensity=90, range=6)


def plaque(s: Shape, words: str, edge: Material, face: Material, letters: Material) -> None:
    """A lettered board that hangs by its back. The letters are level with the front of the box."""
    board = s.setback(front=min(SKIN, s.size.z / 2))
    show(board, ("left", "right", "top", "bottom"), edge)
    board.face("front").fill(face)
    s.face("front").inset(0.18 * min(s.size.x, s.size.y)).text(words, letters)


@rule("Exit sign", variants=1)
def exit_sign(s: Shape, exit_color: str = "green") -> None:
    """A glowing sign that reads EXIT, on "red" or "green"."""
    s.body("exit sign", 0.8)
    plaque(s, "EXIT", WHITE, RED_GLOW if exit_color == "red" else GREEN_GLOW, COOL_GLOW)


@rule("Restroom sign", variants=1)
def restroom_sign(s: Shape, label: str = "Women") -> None:
    """A plate lettered with `label`."""
    s.body("restroom sign", 0.3)
    plaque(s, label, STEEL, BLUE, WHITE)


@rule("Welcome sign", variants=1)
def welcome_sign(s: Shape, wood: Material = OAK) -> None:
    """A painted board that reads WELCOME."""
    plaque(s, "WELCOME", wood, WHITE, IRON)


def inlay(patch: Shape, width: float, low: float, height: float, around: Material) -> Shape:
    """Fill a patch of wall but for a rectangle, which is returned: centred, and `low` above the patch's foot."""
    left, middle, right = patch.split("x", flex(), width, flex())
    below, opening, above = middle.split("y", low, height, flex())
    for part in (left, right, below, above):
        part.fill(around)
    return opening


@rule("Lift", variants=1)
def lift(s: Shape) -> None:
    """The front of a closed shaft: steel doors in a recess, a call button, and an indicator."""
    left, middle, right = s.split("x", flex(), min(1.2, 0.6 * s.size.x), flex())
    portal, head = middle.split("y", min(2.18, 0.82 * s.size.y), flex())
    left.face("front").fill(PLASTER_WALL)

    # Everything is let into the wall, whose face is the front of the box.
    plate = inlay(right.face("front").strip("left", 0.4), 0.1, 1, 0.2, PLASTER_WALL)
    right.face("front").setback(left=0.4).fill(PLASTER_WALL)
    inlay(plate, 0.04, 0.08, 0.04, STEEL).fill(COOL_GLOW)
    indicator = inlay(head.face("front"), 0.36, 0.08, 0.12, PLASTER_WALL)
    inlay(indicator, 0.06, 0.03, 0.06, IRON).fill(WARM_GLOW)
    posts, lintel = portal.face("front").split("y", flex(), 0.08)
    for frame in (posts.strip("left", 0.08), posts.strip("right", 0.08), lintel):
        frame.fill(IRON)

    recess = portal.setback(left=0.08, right=0.08, top=0.08).strip("front", 0.08)
    for jamb in (recess.face("left"), recess.face("right")):
        jamb.turn(2).fill(STEEL)
    recess.top().face("bottom").fill(STEEL)
    recess.resize(y=SKIN).top().fill(STEEL)
    one, seam, other = recess.face("back").turn(2).split("x", flex(), 0.012, flex())
    seam.fill(IRON)
    for leaf in (one, other):
        leaf.fill(STEEL)
