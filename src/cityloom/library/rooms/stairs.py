"""Stairs: two flights side by side, two at a right angle, or one that is straight."""

from cityloom.library._faces import reverse, standing
from cityloom.library._indoor_palette import CARPET, PLASTER_WALL
from cityloom.library._rooms import FLIGHT, SLAB, TREAD, risers_in_a_flight
from cityloom.rules import Material, Shape, flex, rule

STRINGER = 0.1
RAILING = 1.0


@rule("Stairs", variants=1)
def stairs(s: Shape, stair_form: str = "u", level: int = 0, storeys: int = 2, flooring: Material = CARPET) -> None:
    """One storey's flights, in the `stair_form` "u", "l" or "straight". On the top floor, only their railing."""
    if level > 0:
        for edge in s.resize(y=SLAB).move(y=-SLAB).inset(0.003).sides():  # those of the floor's slab
            reverse(edge).fill(PLASTER_WALL)
    if stair_form == "straight":
        if level < storeys - 1:
            flight(s.turn(2), 0, 2 * risers_in_a_flight(s.size.y) - 1, riser_of(s), flooring)
    elif stair_form == "l":
        round_a_corner(s, level == storeys - 1, flooring)
    else:
        there_and_back(s, level, level == storeys - 1, flooring)


def riser_of(well: Shape) -> float:
    return well.size.y / 2 / risers_in_a_flight(well.size.y)


def flight(run: Shape, foot: float, treads: int, rise: float, flooring: Material) -> None:
    """Steps that climb from the back of a run to its front."""
    for step in run.repeat("z", run.size.z / treads):
        step.resize(y=rise).move(y=foot + step.index * rise).fill(flooring)


def there_and_back(s: Shape, level: int, is_top: bool, flooring: Material) -> None:
    """Up on the left, and on up on the right."""
    risers, rise = risers_in_a_flight(s.size.y), riser_of(s)
    turn, run = s.split("z", flex(), (risers - 1) * TREAD)
    left, stringer, right = run.split("x", flex(), STRINGER, flex())
    if is_top:
        standing(stringer.resize(y=RAILING), PLASTER_WALL)
        left.strip("front", 0.06).resize(y=RAILING).fill(PLASTER_WALL)
        return
    for side in stringer.sides():
        side.fill(PLASTER_WALL)
    turn.resize(y=rise).move(y=(risers - 1) * rise).fill(flooring)
    flight(left.turn(2), 0, risers - 1, rise, flooring)
    flight(right, risers * rise, risers - 1, rise, flooring)
    if level == 0:
        right.face("front").resize(y=s.size.y - SLAB).fill(PLASTER_WALL)  # the cupboard under the stairs


def round_a_corner(s: Shape, is_top: bool, flooring: Material) -> None:
    """Up along the left, and on up along the back. The rest of the well is walled in."""
    risers, rise = risers_in_a_flight(s.size.y), riser_of(s)
    back, front = s.split("z", FLIGHT, flex())
    corner, upper = back.split("x", FLIGHT, flex())
    lower, shaft = front.split("x", FLIGHT, flex())
    standing(shaft.resize(y=RAILING if is_top else s.size.y), PLASTER_WALL)
    if not is_top:
        corner.resize(y=rise).move(y=(risers - 1) * rise).fill(flooring)
        flight(lower.turn(2), 0, risers - 1, rise, flooring)
        flight(upper.turn(1), risers * rise, risers - 1, rise, flooring)
