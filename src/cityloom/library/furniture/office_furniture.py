"""Furniture for offices and shops. Each piece fills its box and faces its front."""

from cityloom.library._cupboards import REACH, carcass, drawer_in, hollow
from cityloom.library._faces import show, standing, walls
from cityloom.library._indoor_palette import OAK, OCHRE, PORCELAIN, SKIN, SLATE_CLOTH
from cityloom.library._item_parts import lay
from cityloom.library._palette import BLUE, IRON, RED, STEEL, WHITE
from cityloom.library._parts import BOARD, is_flat, screen_on_foot, shelf_under, shelving
from cityloom.rules import Material, Shape, flex, rel, rule

DESK_HEIGHT = 0.74
PANEL = 0.04


@rule("Desk", variants=1)
def desk(s: Shape, wood: Material = OAK, has_drawer: bool = True) -> None:
    """A desk with a drawer, a screen and a keyboard. The box includes the screen."""
    s.body("desk", 1 + 24 * s.size.x)
    below, top, above = s.split("y", min(DESK_HEIGHT - 0.03, 0.65 * s.size.y), 0.03, flex())
    top.fill(wood)
    left, knees, right = below.resize(x=rel(0.97), z=rel(0.9)).split("x", 0.03, flex(), 0.03)
    for end in (left, right):
        walls(end, WHITE)
    show(knees.strip("back", 0.02).strip("top", rel(0.5)), ("front", "back"), WHITE)
    if has_drawer:
        pedestal = knees.strip("right", min(0.36, knees.size.x / 3)).strip("top", 0.13).setback(back=0.025)
        show(pedestal.setback(front=REACH), ("left", "bottom"), WHITE)
        hollow(pedestal, IRON)
        drawer_in(pedestal, wood, "modern")
    work = above.resize(x=min(0.56, 0.6 * s.size.x)).align(above, x=s.uniform(0.25, 0.4))
    screen_on_foot(work.setback(back=rel(0.1), front=rel(0.66)))
    standing(work.resize(x=rel(0.75), y=rel(0.04)).setback(back=rel(0.64), front=rel(0.16)), IRON)
    # The screen keeps left of the middle, which leaves the right free.
    lay(top.strip("right", 0.6 * (s.size.x - work.size.x)), "desk", z=(25, 90), room=0.9 * above.size.y)


@rule("Office chair", variants=1)
def office_chair(s: Shape, fabric: Material = SLATE_CLOTH) -> None:
    """A swivel chair with arms."""
    s.body("office chair", 12, moves=True)
    if is_flat(s):
        return
    base, column, seat, above = s.split("y", rel(0.05), rel(0.37), rel(0.08), flex())
    standing(base.resize(x=rel(0.95), z=rel(0.09)), IRON)
    standing(base.resize(x=rel(0.09), y=rel(0.9), z=rel(0.95)), IRON)
    walls(column.resize(x=rel(0.08), z=rel(0.08)), STEEL)
    seat.setback(left=rel(0.07), right=rel(0.07), back=rel(0.06), front=rel(0.04)).fill(fabric)
    spine, rest = above.setback(back=rel(0.06), front=rel(0.84)).split("y", rel(0.18), flex())
    walls(spine.resize(x=rel(0.14), z=rel(0.5)), IRON)
    rest.resize(x=rel(0.78)).fill(fabric)
    arms = s.setback(bottom=rel(0.44), top=rel(0.3), back=rel(0.25), front=rel(0.25))
    for arm in arms.repeat("x", rel(0.07), gap=0.86 * s.size.x):
        post, pad = arm.split("y", flex(), rel(0.1))
        walls(post.resize(z=rel(0.14)), IRON)
        standing(pad, IRON)


@rule("Cubicle", variants=4)
def cubicle(s: Shape) -> None:
    """A `Desk` and an `Office chair` within three `Cubicle wall`s as tall as the box. It is open at the front."""
    back, rest = s.split("z", PANEL, flex())
    left, inside, right = rest.split("x", PANEL, flex(), PANEL)
    for panel in (back, left.turn(1), right.turn(3)):
        panel.goal("Cubicle wall")
    work, aisle = inside.split("z", min(0.7, inside.size.z / 2), flex())
    work.resize(x=min(1.6, work.size.x), y=min(1.15, s.size.y)).goal("Desk", has_drawer=False)
    seat = aisle.strip("back", 0.55).resize(x=min(0.55, aisle.size.x), y=min(0.95, s.size.y))
    seat.align(aisle, x=s.uniform(0.4, 0.6)).turn(2).goal("Office chair")


@rule("Cubicle wall", variants=1)
def cubicle_wall(s: Shape, fabric: Material = SLATE_CLOTH) -> None:
    """A fabric panel with pale edges."""
    s.body("cubicle wall", 1 + 12 * max(s.size.x, s.size.z))
    show(s, ("front", "back"), fabric)
    show(s, ("left", "right", "top"), WHITE)


@rule("Shelf", variants=2)
def shelf(s: Shape) -> None:
    """Open shelving with cartons and goods on it."""
    s.body("shelf", 55)
    for level in shelving(s, WHITE).repeat("y", 0.42, gap=BOARD):
        shelf_under(level, WHITE)
        for place in level.setback(front=rel(0.06)).repeat("x", level.uniform(0.2, 0.36)):
            if place.chance(0.88):
                goods = place.resize(x=rel(place.uniform(0.7, 0.92)), y=rel(place.uniform(0.4, 0.85)))
                show(goods, ("front", "left", "right", "top"), place.choice([OCHRE, RED, BLUE], weights=[4, 1, 1]))


@rule("Reception desk", variants=1)
def reception_desk(s: Shape, wood: Material = OAK) -> None:
    """A high counter towards visitors, at the front, and behind it a work surface with a screen."""
    s.body("reception desk", 80)
    staff, public = s.split("z", flex(), rel(0.36))
    plinth, body, ledge = public.split("y", rel(0.08), flex(), rel(0.035))
    walls(plinth.setback(front=rel(0.3)), IRON)
    walls(body.setback(front=rel(0.15)), wood)
    ledge.fill(WHITE)
    below, top, above = staff.split("y", rel(0.64), rel(0.03), flex())
    show(top, ("left", "right", "back", "top", "bottom"), WHITE)
    for end in (below.strip("left", 0.04), below.strip("right", 0.04)):
        show(end, ("left", "right", "back"), wood)
    screen_on_foot(above.resize(x=min(0.5, s.size.x)).setback(back=rel(0.55), front=rel(0.05)).turn(2))


@rule("Shop counter", variants=1)
def shop_counter(s: Shape, wood: Material = OAK) -> None:
    """A counter with a till. The box includes the till."""
    s.body("shop counter", 60)
    plinth, body, top, above = s.split("y", rel(0.07), flex(), rel(0.03), rel(0.24))
    walls(plinth.resize(x=rel(0.94), z=rel(0.8)), IRON)
    show(body.resize(x=rel(0.98), z=rel(0.92)), ("front", "right", "back", "left", "bottom"), wood)
    top.fill(WHITE)
    till = above.resize(x=min(0.36, s.size.x / 2), z=rel(0.6)).align(above, x=0.85)
    cash, over = till.split("y", rel(0.28), flex())
    standing(cash, STEEL)
    keys, display = over.resize(x=rel(0.8), z=rel(0.9)).split("z", flex(), rel(0.4))
    keys.resize(y=rel(0.2)).turn(2).draw("wedge", IRON)
    screen_on_foot(display.turn(2))


@rule("Filing cabinet", variants=1)
def filing_cabinet(s: Shape) -> None:
    """A cabinet of deep drawers."""
    s.body("filing cabinet", 22)
    plinth, body = s.split("y", rel(0.04), flex())
    walls(plinth.setback(front=REACH), IRON)
    carcass(body, WHITE)
    body.setback(front=REACH).top().fill(WHITE)
    hollow(body, IRON)
    for row in body.repeat("y", 0.34):
        for place in row.repeat("x", 0.45):
            drawer_in(place, WHITE, "")


@rule("Whiteboard", variants=4)
def whiteboard(s: Shape) -> None:
    """A whiteboard with a pen tray, a list and a bar chart. It hangs by its back."""
    s.body("whiteboard", 12)
    tray, board = s.split("y", rel(0.02), flex())
    show(tray, ("front", "left", "right", "top", "bottom"), STEEL)
    frame = board.setback(front=rel(0.6))
    show(frame, ("front", "left", "right", "top"), STEEL)
    step = min(SKIN, s.size.z / 4)
    surface = frame.face("front").inset(0.015).move(z=step)
    surface.fill(PORCELAIN)
    notes, _, chart = surface.inset(0.12).move(z=step).split("x", flex(), rel(0.12), flex())
    for line in notes.setback(bottom=rel(0.3)).repeat("y", rel(0.2)):
        line.resize(y=rel(0.1)).strip("left", rel(line.uniform(0.4, 1))).fill(BLUE)
    for bar in chart.repeat("x", rel(0.25)):
        bar.resize(x=rel(0.5), y=rel(bar.uniform(0.2, 0.8))).fill(RED)
