"""Fittings for bathrooms and restrooms. Each fills its box, with its back to a wall."""

from cityloom.library._cupboards import carcass, doors
from cityloom.library._faces import ledge, show, standing, two_sided, walls
from cityloom.library._indoor_palette import (
    CLEAR_GLASS,
    OAK,
    PORCELAIN,
    SAGE_CABINET,
    SILVERING,
    SKIN,
    SLATE_CLOTH,
    WALL_TILES,
)
from cityloom.library._item_parts import at, columns, cutout, drum, funnel, lay, patch, wheel
from cityloom.library._palette import IRON, STEEL
from cityloom.library._parts import basin, tap
from cityloom.rules import Material, Shape, flex, hinge, rel, rule

PARTITION = 0.03


@rule("Toilet", variants=1)
def toilet(s: Shape) -> None:
    """A toilet with its cistern at the back and its lid up."""
    s.body("toilet", 32)
    low, high = s.split("y", rel(0.52), flex())
    tank, lid = high.strip("back", rel(0.26)).split("y", flex(), rel(0.08))
    tank.resize(x=rel(0.94)).setback(front=rel(0.05)).fill(PORCELAIN)
    lid.setback(top=rel(0.2)).fill(PORCELAIN)
    lid.top().resize(x=rel(0.14), z=rel(0.25)).move(y=-0.1 * lid.size.y).fill(STEEL)
    standing(low.strip("back", rel(0.42)).resize(x=rel(0.5)), PORCELAIN)
    under, seat = low.setback(back=rel(0.27), top=rel(0.02)).resize(x=rel(0.92)).split("y", flex(), rel(0.16))
    under.rotate("z", 180).draw("cone", PORCELAIN, segments=10)
    under.resize(x=rel(0.56), z=rel(0.66)).setback(top=rel(0.1)).draw("cylinder", PORCELAIN, segments=10)
    seat.draw("cylinder", PORCELAIN, segments=10)
    seat.top().resize(x=rel(0.62), z=rel(0.56)).move(y=0.01 * low.size.y).draw("cylinder", STEEL, segments=10)


@rule("Sink", variants=1)
def sink(s: Shape, wood: Material = OAK) -> None:
    """A basin and its tap on a cupboard. Side by side, they make one bank."""
    s.body("sink", 28)
    plinth, cupboard, block, above = s.split("y", rel(0.09), flex(), rel(0.13), rel(0.2 / 1.05))
    walls(plinth.setback(front=rel(0.18)), IRON)
    carcass(cupboard, wood)
    doors(cupboard, wood, 0.11, 0.88)
    show(block, ("front", "left", "right", "back", "bottom"), PORCELAIN)
    deck, front = block.split("z", rel(0.14), flex())
    left, bowl, right = front.split("x", rel(0.09), flex(), rel(0.09))
    for flat in (deck, left, right):
        flat.top().fill(PORCELAIN)
    basin(bowl.setback(bottom=rel(0.12)), 0.035, PORCELAIN)
    tap(above.setback(back=rel(0.07), front=rel(0.58), top=rel(0.2)))
    lay(deck, "washing", (70, 98), room=0.9 * above.size.y)


@rule("Mirror", variants=1)
def mirror(s: Shape) -> None:
    """A mirror in a thin steel frame. It hangs by its back."""
    s.body("mirror", 4)
    frame = s.setback(front=SKIN)
    show(frame, ("front", "left", "right", "top", "bottom"), STEEL)
    s.face("front").inset(0.015).fill(SILVERING)


@rule("Bathtub", variants=1)
def bathtub(s: Shape) -> None:
    """A panelled bath with a tap at one end."""
    s.body("bathtub", 45)
    tub, above = s.split("y", flex(), rel(0.16))
    walls(tub, PORCELAIN)
    deck, bowl = tub.split("x", rel(0.05), flex())
    deck.top().fill(PORCELAIN)
    basin(bowl.setback(bottom=rel(0.18)), 0.07, PORCELAIN)
    tap(above.setback(left=rel(0.04), right=rel(0.85)).turn(1))


@rule("Shower", variants=1)
def shower(s: Shape) -> None:
    """A tray with a tiled back, glass at its sides and across part of its front, and a shower head on a riser."""
    s.body("shower", 55)
    tray, above = s.split("y", rel(0.04), flex())
    walls(tray, PORCELAIN)
    basin(tray.setback(bottom=rel(0.4)), 0.06, PORCELAIN)
    cabin = above.inset(0.015)
    show(above.strip("back", 0.015), ("front", "left", "right", "top"), WALL_TILES)
    panes, front = cabin.split("z", flex(), 0.025)
    for side in (panes.strip("left", 0.025), panes.strip("right", 0.025)):
        show(side.resize(x=rel(0.3)), ("left", "right"), CLEAR_GLASS)
    post, pane, middle, _, last = front.split("x", 0.025, flex(), 0.015, flex(1.3), 0.025)
    show(pane.resize(z=rel(0.3)), ("front", "back"), CLEAR_GLASS)
    for upright in (post, middle, last):
        standing(upright, STEEL)
    plumbing = cabin.resize(x=rel(0.25)).setback(front=rel(0.5), bottom=rel(0.5), top=rel(0.02))
    mixer, riser, arm = plumbing.split("y", rel(0.06), flex(), rel(0.02))
    mixer.strip("back", rel(0.14)).fill(STEEL)
    walls(riser.resize(x=rel(0.1)).strip("back", rel(0.05)), STEEL)
    arm.resize(x=rel(0.1)).setback(front=rel(0.2)).fill(STEEL)
    riser.strip("top", rel(0.02)).strip("front", rel(0.5)).draw("cylinder", STEEL, segments=10)


def partition(s: Shape, paint: Material) -> None:
    """A panel that hangs on the wall at its back, and has a foot at its front."""
    gap, panel = s.split("y", rel(0.08), flex())
    show(panel, ("front", "left", "right", "top", "bottom"), paint)
    walls(gap.strip("front", rel(0.04)), STEEL)


@rule("Stall", variants=1)
def stall(s: Shape, paint: Material = SAGE_CABINET, wood: Material = OAK, is_last: bool = False) -> None:
    """A `Toilet` between partitions, with the door open. The next stall gives the right one, unless `is_last`."""
    s.body("stall", 45)
    left, door, _, right = s.split("x", PARTITION, 0.025, flex(), PARTITION)
    partition(left, paint)
    if is_last:
        partition(right, paint)
    leaf = door.strip("front", min(0.8 * s.size.x, s.size.z / 2)).setback(bottom=rel(0.08), top=rel(0.03))
    leaf.turn(1).goal("_Stall door", joint=hinge("left", -90, 0, toward="back", z=leaf.size.x))
    pan = s.strip("back", min(0.68, s.size.z / 2))
    pan.resize(x=min(0.42, 0.6 * s.size.x), y=min(0.78, s.size.y)).goal("Toilet")


@rule("_Stall door", variants=1)
def stall_door(s: Shape, wood: Material = OAK) -> None:
    s.body("door", 1 + 10 * s.size.x * s.size.y)
    s.fill(wood)
    ledge(at(s, (83, 95), (49, 51)).face("front"), min(0.02, s.size.z), STEEL)


@rule("Urinal", variants=1)
def urinal(s: Shape) -> None:
    """A urinal with its flush pipe. It hangs by its back."""
    s.body("urinal", 16)
    at(s, (8, 92), (0, 80), (0, 25)).fill(PORCELAIN)
    funnel(at(s, y=(2, 35), z=(5, 100)), PORCELAIN)
    drum(patch(at(s, y=(2, 35)), (18, 82), (32, 88)), STEEL)
    standing(at(s, (45, 55), (80, 100), (0, 12)), STEEL)


@rule("Towel rail", variants=1)
def towel_rail(s: Shape, fabric: Material = SLATE_CLOTH) -> None:
    """A rail with two towels over it. It hangs by its back."""
    s.body("towel rail", 2.5)
    at(s, y=(93, 97), z=(0, 80)).fill(STEEL)
    for towel in columns(at(s, (8, 92), z=(40, 100)), 2, 46):
        towel.fill(fabric if towel.index else PORCELAIN)


@rule("Toilet roll", variants=1)
def toilet_roll(s: Shape) -> None:
    """A roll of paper on its holder. It hangs by its back."""
    s.body("toilet roll", 0.4)
    at(s, y=(60, 72), z=(0, 60)).fill(STEEL)
    wheel(at(s, (10, 90), (32, 100), (10, 100)), PORCELAIN)
    two_sided(at(s, (10, 90), (0, 66)).face("front"), PORCELAIN)


@rule("Hand dryer", variants=1)
def hand_dryer(s: Shape) -> None:
    """A hot-air dryer with its nozzle below. It hangs by its back."""
    s.body("hand dryer", 4)
    cutout(at(s, y=(15, 100)).turn(1), ((0, 0), (1, 0), (1, 1), (0.4, 1), (0, 0.6)), STEEL)
    at(s, (30, 70), (0, 15), (45, 90)).fill(IRON)
