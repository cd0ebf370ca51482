"""What opens in furniture: carcasses with their insides, and the doors and drawers before them.

A door turns about the front edge of its box, by a right angle, and so never reaches over its neighbour.
"""

from cityloom.library._faces import show, two_sided
from cityloom.library._indoor_palette import LINEN, OAK, SCREEN, SKIN
from cityloom.library._palette import IRON, STEEL
from cityloom.rules import Face, Material, Shape, clamp, flex, hinge, rel, rule, slide

#: The depth kept in front of a carcass for its doors and their handles, and a door's own share of that.
REACH, LEAF = 0.04, 0.018
#: The thickness of a carcass, and the play between that and a drawer.
SIDE, PLAY = 0.016, 0.012
DOOR_WIDTH = 0.4
#: How much of a drawer can be pulled out.
TRAVEL = 0.75
JUTTING: tuple[Face, ...] = ("front", "left", "right", "top", "bottom")


def carcass(box: Shape, finish: Material) -> None:
    """The outside of a cupboard's sides and back."""
    show(box.setback(front=REACH), ("left", "right", "back"), finish)


def line(space: Shape, lining: Material) -> None:
    """The inside of a box that is open at the front."""
    for name in ("left", "right", "back"):
        space.face(name).turn(2).fill(lining)
    space.resize(y=0).fill(lining)
    space.top().face("bottom").fill(lining)


def hollow(box: Shape, lining: Material, shelves: float = 0, head: float = SIDE) -> None:
    """Draw a carcass's inside. Its rim is dark, so that the gaps round its doors read as shadows."""
    left, middle, right = box.setback(front=REACH).split("x", SIDE, flex(), SIDE)
    sill, space, lintel = middle.split("y", SIDE, flex(), head)
    for edge in (left, right, sill, lintel):
        edge.face("front").fill(IRON)
    line(space, lining)
    if shelves > 0 and space.size.y > 0.2:
        for level in space.setback(front=PLAY).repeat("y", space.size.y / (shelves + 1)):
            if level.index > 0:
                show(level.resize(y=SIDE), ("front", "top", "bottom"), lining)


def fronted(space: Shape, finish: Material, look: str, width: float, height: float, across: float, up: float) -> None:
    """Draw the board of a door or a drawer. `across` and `up` place its handle, from 0 to 1.

    It is flat with a flush pull, has a raised panel, is of planks with an iron knob, or with no look is plain.
    """
    leaf = space.setback(left=SKIN, right=SKIN, top=SKIN, bottom=SKIN)
    board = leaf.strip("back", LEAF).setback(back=SKIN / 2)
    face, is_door, is_rustic = board.face("front"), height > width, look == "rustic"
    show(board, ("back", "left", "right", "top"), finish)
    if is_door and is_rustic:
        face.move(z=-SKIN).fill(IRON)
    for plank in face.repeat("x", 0.12 if is_rustic and is_door else 9, gap=0.006):
        plank.fill(finish)
    if look == "modern":
        face.resize(x=rel(0.7), y=min(0.02, leaf.size.y / 4)).align(face, y=up).move(z=SKIN).fill(STEEL)
        return
    if is_door and look == "classic":
        show(face.inset(0.06).extrude(min(0.01, space.size.z / 4)), JUTTING, finish)
    grip = leaf.setback(back=LEAF).resize(
        x=min(0.03 if is_rustic else width, leaf.size.x / 2), y=min(0.03 if is_rustic else height, leaf.size.y / 2)
    )
    show(grip.align(leaf, x=across, y=up), JUTTING, IRON if is_rustic else STEEL)


def tray_behind(front: Shape, depth: float, lining: Material) -> None:
    """The open box of a drawer, which reaches so far behind the box of its front."""
    if depth > 0:
        tray = front.setback(left=SIDE + PLAY, right=SIDE + PLAY, bottom=SIDE + PLAY, top=max(SIDE + PLAY, 0.04))
        tray = tray.strip("back", SKIN / 2).setback(back=-depth)
        for name in ("left", "right", "back"):
            two_sided(tray.face(name), lining)
        tray.resize(y=0).fill(lining)
        tray.face("bottom").fill(lining)


def door(box: Shape, finish: Material, look: str, edge: Face, handle: float, up: float, glazed: bool = False) -> None:
    """A door on the front of a carcass, hinged at its "left", its "right" or its "bottom"."""
    box.strip("front", REACH).goal(
        "_Cupboard door", joint=hinge(edge, 0, 90), front=(finish, look, edge, handle, up, glazed)
    )


@rule("_Cupboard door", variants=1)
def cupboard_door(
    s: Shape, front: tuple[Material, str, str, float, float, bool] = (OAK, "", "left", 0.1, 0.5, False)
) -> None:
    finish, look, edge, handle, up, glazed = front
    s.body("cupboard door" if look else "appliance door", 0.2 + 11 * s.size.x * s.size.y)
    if edge == "bottom":
        fronted(s, finish, look, handle, 0.02, 0.5, up)
    else:
        fronted(s, finish, look, 0.015 if look else 0.022, handle, 0.92 if edge == "left" else 0.08, up)
    s.setback(left=SKIN, right=SKIN, bottom=SKIN).strip("back", LEAF).setback(back=SKIN / 2).face("bottom").fill(finish)
    if glazed:
        pane = s.strip("back", LEAF).setback(left=rel(0.12), right=rel(0.12), top=rel(0.22), bottom=rel(0.14))
        pane.face("front").move(z=SKIN).fill(SCREEN)


def doors(box: Shape, finish: Material, handle: float, up: float, look: str = "modern", head: float = SIDE) -> None:
    """Shelves in a carcass, behind as many doors as fit, in pairs whose handles meet."""
    hollow(box, LINEN, clamp(round((box.size.y - head) / 0.45) - 1, 1, 3) if head == SIDE else 0, head)
    for place in box.repeat("x", DOOR_WIDTH):
        door(place, finish, look, "left" if place.index % 2 == 0 else "right", handle, up)


def drawer_in(place: Shape, finish: Material, look: str) -> None:
    """A `Drawer` in a part of a hollow carcass."""
    depth = max(0, min(0.5, place.size.z - REACH - SIDE - PLAY))
    joint = slide("front", 0, TRAVEL * depth)
    place.strip("front", REACH).goal("Drawer", joint=joint, drawer_depth=depth, drawer_front=(finish, look))
