"""The forms that the attribute `look` gives to tables, seats and chests."""

from cityloom.library._cupboards import REACH, carcass
from cityloom.library._faces import show, standing, walls
from cityloom.library._item_parts import at, columns, drum, lay, legs
from cityloom.library._palette import IRON
from cityloom.library._parts import BOARD
from cityloom.rules import Material, Shape, flex, rel


def by_look(look: str, modern: float, classic: float, rustic: float) -> float:
    return modern if look == "modern" else rustic if look == "rustic" else classic


def table_of(s: Shape, wood: Material, look: str, top_percent: float) -> Shape:
    """Draw a table, and return its top."""
    below, top = s.split("y", flex(), rel(top_percent / 100 * by_look(look, 0.6, 1, 1.7)))
    top.fill(wood)
    if look == "modern":
        legs(below.resize(x=rel(0.96), z=rel(0.94)), 0.028, IRON)
    elif look == "rustic":
        for trestle in columns(below.resize(x=rel(0.8)), 2, 6):
            standing(at(trestle, y=(0, 10), z=(8, 92)), wood)
            walls(at(trestle, y=(10, 100), z=(32, 68)), wood)
        at(below, (14, 86), (32, 44), (46, 54)).fill(wood)
    else:
        frame, apron = below.resize(x=rel(0.92), z=rel(0.9)).split("y", flex(), rel(0.1))
        legs(frame, 0.06, wood)
        show(apron, ("front", "right", "back", "left", "bottom"), wood)
    return top


def upholstered(s: Shape, wood: Material, fabric: Material, look: str) -> None:
    """A sofa, or in a narrow box an armchair."""
    feet, base, upper = s.split("y", rel(by_look(look, 0.2, 0.08, 0.26)), rel(by_look(look, 0.18, 0.3, 0.1)), flex())
    frame = wood if look == "rustic" else fabric
    legs(feet.resize(x=rel(0.95), z=rel(0.9)), by_look(look, 0.025, 0.06, 0.08), IRON if look == "modern" else wood)
    base.fill(frame)
    back, front = upper.split("z", rel(by_look(look, 0.12, 0.22, 0.07)), flex())
    standing(back.resize(y=rel(0.75 if look == "modern" else 1)), frame)
    arm = min(by_look(look, 0.07, 0.17, 0.08), s.size.x / 6)
    for side in columns(front.resize(y=rel(by_look(look, 0.75, 0.6, 0.5))), 2, 100 * arm / max(s.size.x, 0.001)):
        if look == "modern":
            show(side, ("front", "left", "right", "top"), fabric)
        elif look == "rustic":
            at(side, y=(85, 100)).fill(wood)
            walls(at(side, y=(0, 85), z=(86, 96)), wood)
        else:
            show(at(side, (18, 82), (0, 70), (0, 96)), ("front", "left", "right"), fabric)
            roll = side.resize(y=side.size.z, z=0.5 * side.size.y).move(y=0.75 * side.size.y - side.size.z / 2)
            drum(roll.rotate("x", 90), fabric, 6)
    for seat in front.setback(left=arm, right=arm).repeat("x", 0.65):
        squab, above = seat.resize(x=rel(0.97)).split("y", rel(0.27), flex())
        show(squab, ("front", "left", "right", "top"), fabric)
        if look == "modern" or look == "rustic":
            standing(above.strip("back", rel(0.18)), fabric)
        lay(squab, "cushions", z=(18, 42), room=above.size.y)


def chest(s: Shape, wood: Material, look: str) -> Shape:
    """Draw a carcass with its top, on steel legs, a plinth or thick feet. Return the carcass's box."""
    low = min(by_look(look, 0.14, 0.07, 0.09), s.size.y / by_look(look, 4, 8, 6))
    base, body, top = s.split("y", low, flex(), by_look(look, 0.015, BOARD, 0.05))
    body = body.setback(left=rel(by_look(look, 0, 0.015, 0.03)), right=rel(by_look(look, 0, 0.015, 0.03)))
    if look == "modern" or look == "rustic":
        feet = base.resize(x=rel(0.94)).setback(front=REACH)
        legs(feet, by_look(look, 0.022, 0, 0.06), IRON if look == "modern" else wood)
        body.setback(front=REACH).face("bottom").fill(wood)
    else:
        standing(base, wood)
    carcass(body, wood)
    top.fill(wood)
    return body
