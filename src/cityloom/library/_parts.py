"""Stock parts that several items share: cupboards, shelving, screens, basins and taps."""

from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import SCREEN, SKIN
from cityloom.library._palette import IRON, STEEL
from cityloom.rules import Material, Shape, flex, rel

BOARD = 0.025


def is_flat(s: Shape) -> bool:
    """Whether a box has no room for an item. Repeating a share of a side that is zero would be a fault."""
    return min(s.size.x, s.size.y, s.size.z) == 0


def shelving(s: Shape, finish: Material) -> Shape:
    """Draw an open case with no shelves, and return the space in it."""
    left, middle, right = s.split("x", BOARD, flex(), BOARD)
    plinth, space, head = middle.setback(back=0.01).split("y", 0.08, flex(), BOARD)
    show(s, ("left", "right", "back", "top"), finish)
    for edge in (left, right, plinth, head):
        edge.face("front").fill(finish)
    for side in space.sides():
        if side.index > 0:
            side.turn(2).fill(finish)
    plinth.top().fill(finish)
    head.face("bottom").fill(finish)
    return space


def shelf_under(level: Shape, finish: Material) -> None:
    """The board in the gap below one of a case's levels. The lowest stands on the plinth."""
    if level.index > 0:
        show(level.resize(y=BOARD).move(y=-BOARD), ("front", "top", "bottom"), finish)


def screen_on_foot(s: Shape) -> None:
    """A flat screen, in a box as deep as its foot."""
    foot, neck, panel = s.split("y", rel(0.025), rel(0.12), flex())
    standing(foot.resize(x=rel(0.35)), IRON)
    walls(neck.resize(x=rel(0.08), z=rel(0.12)), IRON)
    case = panel.resize(z=rel(0.18))
    case.fill(IRON)
    case.face("front").inset(0.012).move(z=min(SKIN, s.size.z / 4)).fill(SCREEN)


def basin(block: Shape, rim: float, finish: Material) -> None:
    """The top of a block, with a hollow in it that has a drain."""
    rim = min(rim, block.size.x / 4, block.size.z / 4)
    block.top().courtyard(rim).fill(finish)
    hollow = block.inset(rim)
    for side in hollow.sides():
        side.turn(2).fill(finish)
    bottom = hollow.resize(y=0)
    bottom.fill(finish)
    drain = min(0.05, hollow.size.x, hollow.size.z)
    bottom.resize(x=drain, z=drain).move(y=min(SKIN, block.size.y)).draw("cylinder", IRON, segments=8)


def tap(s: Shape) -> None:
    """A mixer tap that rises at the back of its box, and reaches to the front."""
    pipe = min(0.028, s.size.x / 4, s.size.y / 4, s.size.z / 4)
    below, spout = s.resize(x=pipe).split("y", flex(), pipe * 0.8)
    walls(below.strip("back", pipe), STEEL)
    spout.fill(STEEL)
    below.strip("front", pipe).strip("top", pipe * 0.8).fill(STEEL)
    for knob in s.strip("back", pipe).resize(x=min(0.16, s.size.x), y=pipe * 1.4).repeat("x", pipe, gap=3.7 * pipe):
        if knob.count == 2:
            standing(knob, STEEL)
