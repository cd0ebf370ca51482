"""Stairs: two flights side by side, with a half landing at the back."""

from cityloom.library._faces import reverse, standing
from cityloom.library._indoor_palette import CARPET, PLASTER_WALL
from cityloom.library._rooms import SLAB, TREAD, risers_in_a_flight
from cityloom.rules import Material, Shape, flex, rule

STRINGER = 0.1
RAILING = 1.0


@rule("Stairs", variants=1)
def stairs(s: Shape, level: int = 0, storeys: int = 2, flooring: Material = CARPET) -> None:
    """One storey's flights, up on the left and on up on the right. On the top floor, only their railing."""
    risers = risers_in_a_flight(s.size.y)
    turn, run = s.split("z", flex(), (risers - 1) * TREAD)
    left, stringer, right = run.split("x", flex(), STRINGER, flex())
    if level > 0:
        reverse(s.face("front").resize(y=SLAB).move(y=-SLAB)).fill(PLASTER_WALL)
    if level == storeys - 1:
        standing(stringer.resize(y=RAILING), PLASTER_WALL)
        left.strip("front", 0.06).resize(y=RAILING).fill(PLASTER_WALL)
        return
    for side in stringer.sides():
        side.fill(PLASTER_WALL)
    rise = s.size.y / 2 / risers
    turn.resize(y=rise).move(y=(risers - 1) * rise).fill(flooring)
    for flight, foot in ((left.turn(2), 0.0), (right, risers * rise)):
        for step in flight.repeat("z", TREAD):
            step.resize(y=rise).move(y=foot + step.index * rise).fill(flooring)
    if level == 0:
        right.face("front").resize(y=s.size.y - SLAB).fill(PLASTER_WALL)  # the cupboard under the stairs
