"""Kitchen units and appliances. Each fills its box, with its back to a wall, and side by side they make one run."""

from cityloom.library._cupboards import REACH, SIDE, carcass, door, doors, drawer_in, hollow
from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import OAK, PORCELAIN, SAGE_CABINET, SCREEN
from cityloom.library._item_parts import at, drum, label, lay
from cityloom.library._palette import IRON, STEEL
from cityloom.library._parts import basin, is_flat, tap
from cityloom.rules import Material, Shape, flex, rel, rule

WORKTOP_HEIGHT = 0.9
#: The share of a `Kitchen sink`'s height that is below its rim.
BOWL = 0.4


@rule("Refrigerator", variants=1)
def refrigerator(s: Shape) -> None:
    """A refrigerator over a freezer; or, where it is low, one with a single door."""
    s.body("refrigerator", 1 + 30 * s.size.y)
    grille, body = s.split("y", rel(0.04), flex())
    walls(grille.setback(front=2 * REACH), IRON)
    carcass(body, PORCELAIN)
    body.setback(front=REACH).top().fill(PORCELAIN)
    tall = s.size.y > 1.2
    lower, upper = body.split("y", rel(0.36 if tall else 1), flex())
    hollow(lower, PORCELAIN, 1)
    hollow(upper, PORCELAIN, 2)
    door(lower, PORCELAIN, "", "right", 0.28, 0.85)
    door(upper, PORCELAIN, "", "right", 0.45, 0.1)


def oven_in(box: Shape, finish: Material) -> None:
    """A dark chamber with a rack, behind a door that drops."""
    hollow(box, IRON, 1)
    door(box, finish, "", "bottom", 0.3, 0.92, glazed=True)


@rule("Stove", variants=1)
def stove(s: Shape) -> None:
    """A cooker with four rings, a row of knobs, and an oven with a window."""
    s.body("stove", 42)
    if is_flat(s):
        return
    plinth, body, hob = s.split("y", rel(0.1), flex(), rel(0.02))
    walls(plinth.setback(front=2 * REACH), IRON)
    carcass(body, PORCELAIN)
    plate = hob.setback(top=rel(0.25), front=REACH / 2)
    plate.fill(SCREEN)
    for row in hob.top().resize(x=rel(0.88), z=rel(0.82)).repeat("z", rel(0.5)):
        for place in row.repeat("x", rel(0.5)):
            share = 0.8 if (row.index + place.index) % 2 == 0 else 0.6
            width = share * min(place.size.x, place.size.z)
            place.resize(x=width, z=width).draw("cylinder", STEEL, segments=10)
    warmer, oven, panel = body.split("y", rel(0.18), flex(), rel(0.15))
    hollow(warmer, IRON)
    drawer_in(warmer, PORCELAIN, "")
    oven_in(oven, PORCELAIN)
    controls = panel.strip("front", REACH)
    controls.face("back").turn(2).fill(STEEL)
    knobs = controls.setback(left=rel(0.05), right=rel(0.05), top=rel(0.35), bottom=rel(0.35), front=rel(0.4))
    for place in knobs.repeat("x", rel(0.2)):
        show(place.resize(x=rel(0.3)), ("front", "left", "right", "top", "bottom"), IRON)


@rule("Counter", variants=1)
def counter(s: Shape, wood: Material = OAK, has_sink: bool = False) -> None:
    """A worktop on a `Cabinet`. With `has_sink`, a `Kitchen sink` is let into it, and the box includes the tap."""
    s.body("counter", 1 + 25 * s.size.x)
    height = min(WORKTOP_HEIGHT, 0.8 * s.size.y) if has_sink else s.size.y
    below, worktop = s.resize(y=height).split("y", flex(), rel(0.04))
    below.setback(front=rel(0.02)).goal("Cabinet", upper=False, under_worktop=True)
    walls(worktop, wood)
    worktop.strip("front", rel(0.1)).face("bottom").fill(wood)
    if has_sink:
        beside, before = max(0.1 * s.size.x, (s.size.x - 0.56) / 2), 0.12 * s.size.z
        worktop.top().courtyard(beside, before).fill(wood)
        whole = min((s.size.y - height) / (1 - BOWL), height / 2)
        hole = s.setback(left=beside, right=beside, front=before, back=before, bottom=height - BOWL * whole)
        hole.resize(y=whole).goal("Kitchen sink")
    else:
        worktop.top().fill(wood)
        lay(worktop, "kitchen", z=(6, 62))


@rule("Kitchen sink", variants=1)
def kitchen_sink(s: Shape) -> None:
    """A steel bowl and its tap. The rim, which meets the worktop, is two fifths of the way up the box."""
    s.body("kitchen sink", 5)
    block, above = s.split("y", rel(BOWL), flex())
    deck, bowl = block.split("z", rel(0.12), flex())
    deck.top().fill(STEEL)
    basin(bowl, 0.02, STEEL)
    tap(above.setback(back=rel(0.04), front=rel(0.5)))


@rule("Cabinet", variants=1)
def cabinet(
    s: Shape,
    paint: Material = SAGE_CABINET,
    upper: bool = False,
    under_worktop: bool = False,
    look: str = "classic",
    has_sink: bool = False,
) -> None:
    """A cupboard with doors and handles: on a plinth, or with `upper`, hung on a wall with its handles low."""
    s.body("cabinet", 1 + 30 * s.size.x)
    plinth, body = s.split("y", rel(0 if upper else 0.11), flex())
    walls(plinth.setback(front=2 * REACH), IRON)
    carcass(body, paint)
    # Under a worktop there is a drawer, or else the bowl of the sink.
    cupboard, top = body.split("y", flex(), rel(0.2 if under_worktop and not has_sink else 0))
    doors(cupboard, paint, 0.13, 0.1 if upper else 0.9, look, 0.16 if under_worktop and has_sink else SIDE)
    hollow(top, IRON)
    for place in top.repeat("x", 0.6):
        drawer_in(place, paint, look)
    if upper:
        body.setback(front=REACH).face("bottom").fill(paint)
    if not under_worktop:
        body.setback(front=REACH).top().fill(paint)


@rule("Hood", variants=1)
def hood(s: Shape) -> None:
    """An extractor hood with its flue. It hangs by its back."""
    s.body("hood", 11)
    at(s, y=(0, 8)).fill(STEEL)
    at(s, y=(8, 38)).draw("wedge", STEEL)
    show(at(s, (30, 70), (20, 100), (0, 45)), ("front", "left", "right", "top"), STEEL)


@rule("Dishwasher", variants=1)
def dishwasher(s: Shape, wood: Material = OAK) -> None:
    """A steel dishwasher under a worktop."""
    s.body("dishwasher", 42)
    plinth, body, worktop = s.split("y", rel(0.1), flex(), rel(0.04))
    walls(plinth.setback(front=2 * REACH), IRON)
    carcass(body, PORCELAIN)
    tub, controls = body.split("y", flex(), rel(0.13))
    hollow(tub, STEEL, 1)
    door(tub, STEEL, "", "bottom", 0.3, 0.92)
    controls.setback(front=REACH).face("front").fill(IRON)
    label(body.setback(front=REACH), (60, 90), (91, 96)).fill(STEEL)
    worktop.fill(wood)
    lay(worktop, "kitchen", z=(6, 62))


@rule("Corner unit", variants=1)
def corner_unit(s: Shape, wood: Material = OAK, paint: Material = SAGE_CABINET) -> None:
    """A worktop on a cupboard with no doors, where two runs meet."""
    s.body("corner unit", 30)
    below, worktop = s.split("y", flex(), rel(0.04))
    walls(below, paint)
    standing(worktop, wood)
    lay(worktop, "kitchen", (20, 80), (20, 80))


@rule("Tall unit", variants=1)
def tall_unit(s: Shape, paint: Material = SAGE_CABINET, look: str = "classic") -> None:
    """A tall cupboard with an oven at chest height."""
    s.body("tall unit", 75)
    plinth, body = s.split("y", rel(0.045), flex())
    walls(plinth.setback(front=2 * REACH), IRON)
    carcass(body, paint)
    body.setback(front=REACH).top().fill(paint)
    low, oven, high = body.split("y", rel(0.38), rel(0.28), flex())
    doors(low, paint, 0.13, 0.9, look)
    doors(high, paint, 0.13, 0.1, look)
    oven_in(oven, STEEL)


@rule("Kitchen island", variants=1)
def kitchen_island(s: Shape, wood: Material = OAK) -> None:
    """A free-standing worktop on `Cabinet`s, which overhangs at the back for stools."""
    s.body("kitchen island", 1 + 25 * s.area)
    below, worktop = s.split("y", flex(), rel(0.04))
    for unit in at(below, (2, 98), z=(30, 98)).repeat("x", 0.8):
        unit.goal("Cabinet", upper=False, under_worktop=True, has_sink=False)
    worktop.fill(wood)
    lay(worktop, "table", z=(25, 75))


@rule("Bar stool", variants=1)
def bar_stool(s: Shape, wood: Material = OAK) -> None:
    """A high round seat on a column, with a footrest."""
    s.body("bar stool", 6, moves=True)
    at(s, (5, 95), (0, 6), (5, 95)).draw("cone", STEEL, segments=8)
    walls(at(s, (44, 56), (2, 93), (44, 56)), STEEL)
    at(s, (20, 80), (35, 38), (54, 80)).fill(STEEL)
    drum(at(s, y=(93, 100)), wood)
