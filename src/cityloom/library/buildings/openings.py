"""What goes in a wall's openings, and before them: windows, shop fronts, doors and balconies."""

from cityloom.library._facade_kinds import GLAZED
from cityloom.library._faces import LIFT, ledge, reverse, show, upright
from cityloom.library._joinery import FRAME, framed, glaze, railing, thin
from cityloom.library._palette import (
    BLINDS,
    BLUE,
    GLASS,
    IRON,
    OFFICE_GLASS,
    SHOP_GLASS,
    STEEL,
    WHITE,
    WHITE_PLASTER,
)
from cityloom.library._rooms import OUTER_WALL
from cityloom.library._sashes import rising, sash, swinging
from cityloom.library._walls import REVEAL
from cityloom.rules import Material, Shape, flex, hinge, rel, rule, slide

LEAF = 0.04


@rule("Window", when=lambda s, facade="classic", joinery="": joinery == "" and facade not in GLAZED, variants=10)
def framed_window(
    s: Shape, facade: str = "classic", facing: str = "front", has_sill: bool = True, design: int = 0
) -> None:
    """What fills a window's hole: the glass, its frame, its sill and its lintel."""
    frame = IRON if facade == "modern" or design == 7 else WHITE
    inside = framed(s, frame)
    is_stacked = facade == "classic" and design % 3 == 1
    if is_stacked:
        one, bar, other = inside.split("y", flex(1 + design % 2), FRAME, flex())
    else:
        one, bar, other = inside.split("x", flex(), FRAME, flex())
    glass = BLINDS if s.chance(0.2) else GLASS
    thin(bar, frame)
    if not s.has_interior:
        glaze(one, glass)
    elif is_stacked:
        rising(one, other.size.y, frame)
    else:
        swinging(one, "left", frame)
    glaze(other, glass)
    if has_sill:
        ledge(upright(s).resize(x=s.size.x + 0.2, y=0.1).move(y=-0.1), 0.09, WHITE)
    if facade == "classic" and facing != "back":
        upright(s).resize(x=s.size.x + 0.3, y=0.18).move(y=s.size.y, z=LIFT).fill(WHITE_PLASTER)


@rule(
    "Window",
    when=lambda s, facade="classic", joinery="": joinery == "pane" or (joinery == "" and facade in GLAZED),
    variants=10,
)
def office_window(s: Shape, facade: str = "grid") -> None:
    pane = upright(s).move(z=-REVEAL)
    if s.has_interior and facade in GLAZED:
        sash(pane, hinge("bottom", 0, 10, toward="back"), IRON)
    else:
        glaze(pane, GLASS if facade not in GLAZED else BLINDS if s.chance(0.1) else OFFICE_GLASS)


@rule("Shop front", when=lambda s, joinery="": joinery == "")
def shop_front(s: Shape, paint: Material = BLUE, use: str = "flats") -> None:
    """A display window, or the glass of an office's lobby. Some shops have awnings."""
    frame = STEEL if use == "office" else WHITE
    pane, transom, light = framed(s, frame).split("y", flex(), FRAME, 0.35)
    thin(transom, frame)
    glaze(pane, SHOP_GLASS)
    glaze(light, SHOP_GLASS)
    if use != "office" and s.noise(9, "awnings") > 0.45:
        for stripe in upright(s).strip("top", 0.3).move(y=0.04).extrude(0.85).repeat("x", rel(1 / 5)):
            cloth = WHITE if stripe.index % 2 else paint
            stripe.draw("wedge", cloth)


@rule("Entrance")
def entrance(s: Shape, use: str = "flats", shop: bool = False, has_canopy: bool = True) -> None:
    """The way in from the street: a `Door`, under a canopy unless there is a sign."""
    frame = upright(s).move(z=-REVEAL)
    if not s.has_interior:
        frame.goal("Door")
    else:
        # The leaves stand open outward, over the path, where nothing else may stand.
        reach = (s.size.x if use == "house" else s.size.x / 2) - (0.02 if use == "house" else 0.013)
        swing = frame.setback(left=0.01, right=0.01, bottom=0.01, top=0.01).extrude(reach)
        # Each turns about the corner that it has by its jamb, and so closes into the frame's plane.
        swing.strip("left", LEAF).turn(1).goal("Door", joint=hinge("right", -90, 0, toward="back"), hinged_at="right")
        if use != "house":
            swing.strip("right", LEAF).turn(3).goal("Door", joint=hinge("left", -90, 0, toward="back"))
            inside = reverse(upright(s).move(z=-OUTER_WALL)).move(y=s.size.y + 0.02)
            inside.resize(x=0.4, y=0.16).extrude(0.05).goal("Exit sign", layer="interior")
    if has_canopy and use == "house" and s.chance(0.3):
        upright(s).resize(x=0.8, y=0.18).move(y=s.size.y + 0.17).extrude(0.03).goal("Welcome sign")
    if has_canopy and use != "office" and not shop:
        ledge(upright(s).resize(x=s.size.x + 0.5, y=0.1).move(y=s.size.y + 0.03), 0.6, WHITE)


@rule("Balcony door", variants=1)
def balcony_door(s: Shape) -> None:
    """What fills the way onto a balcony: two glazed leaves that have slid apart, along the wall."""
    half = s.size.x / 2
    for leaf in upright(s).repeat("x", rel(0.5)):
        aside = leaf.setback(bottom=0.01).move(x=half if leaf.index else -half, z=0.04)
        sash(aside, slide("right" if leaf.index else "left", -half, 0), WHITE, label="door")


@rule("Door", when=lambda s, layer="", joinery="": layer != "interior" and joinery == "", variants=1)
def door(s: Shape, paint: Material = BLUE, use: str = "flats", hinged_at: str = "left") -> None:
    """A door's leaf, glazed at the top for a house, and from the kick plate up for others."""
    if s.size.z > 0:
        s.body("door", 1 + 18 * s.size.x * s.size.y)
        show(s, ("left", "right", "top", "bottom"), paint)
    for number, leaf in enumerate((upright(s), s.face("back"))[: 2 if s.size.z > 0 else 1]):
        left, middle, right = leaf.split("x", rel(0.17), flex(), rel(0.17))
        below, pane, above = middle.split("y", rel(0.62 if use == "house" else 0.16), flex(), rel(0.09))
        for part in (left, right, below, above):
            part.fill(paint)
        pane.fill(GLASS)
        stile = left if (hinged_at == "right") != (number == 1) else right
        handle = stile.resize(x=rel(0.2), y=rel(0.12)).move(y=0.42 * leaf.size.y)
        ledge(handle, 0.01 if s.size.z > 0 else 0.05, STEEL)


@rule("Balcony", when=lambda s, facade="classic", joinery="": joinery == "" and facade == "modern", variants=1)
def walled_balcony(s: Shape, wall: Material = WHITE_PLASTER, paint: Material = BLUE) -> None:
    """A slab with a parapet or a railing on three sides. Its back is against the wall."""
    show(s, ("front", "left", "right"), paint if wall == WHITE_PLASTER else WHITE)
    s.face("bottom").fill(WHITE)
    s.top().u_shape(0.08).fill(WHITE)
    well = s.setback(front=0.08, left=0.08, right=0.08, bottom=0.13)
    well.resize(y=0).fill(WHITE)
    for side in well.sides():
        if side.index != 2:
            reverse(side).fill(WHITE)


@rule("Balcony", when=lambda s, facade="classic", joinery="": joinery == "" and facade != "modern", variants=1)
def railed_balcony(s: Shape) -> None:
    slab, guard = s.setback(front=rel(0 if s.has_interior else 0.3)).split("y", 0.13, flex())
    ledge(reverse(slab.face("back")), slab.size.z, WHITE)
    for side in guard.setback(front=LIFT, left=LIFT, right=LIFT).sides():
        if side.index != 2:
            railing(side, 0.2)
