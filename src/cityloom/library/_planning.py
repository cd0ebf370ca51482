"""Asks for a plan of a building's inside. Only a box can have one."""

from collections.abc import Sequence
from typing import Literal

from cityloom.library._bays import bays_in, storeys_in
from cityloom.library._rooms import NEEDS, OUTER_WALL, well_depth
from cityloom.library._walls import ENTRANCE_WIDTH
from cityloom.rules import Shape, param, rel, sqrt

#: With 0, it is left to each house's size.
HOUSE_BEDROOMS = param("house_bedrooms", 0, low=0, high=20)
LIFT_STOREYS = 5
#: The least share of its smallest rectangle that an exact outline fills, if it is to have an interior.
NEARLY_RECTANGULAR = 0.9
MOST_BAYS = 200


def planned(
    box: Shape,
    use: Literal["house", "flats", "office"],
    entrance_bay: int,
    blank: Sequence[bool],
    setbacks: Sequence[int],
    shop: bool,
) -> Shape:
    storeys = storeys_in(box.size.y)
    return box.plan(
        use,
        bays_in(box.size.x),
        bays_in(box.size.z),
        storeys,
        entrance_bay,
        blank=blank,
        setbacks=setbacks,
        shop=shop and use == "flats",
        lift=use != "house" and storeys >= LIFT_STOREYS,
        bedrooms=HOUSE_BEDROOMS,
        well=well_depth(box.size.y / storeys),
        wall=OUTER_WALL,
        play=0.15,
        entrance_width=ENTRANCE_WIDTH,
        needs=NEEDS,
    )


def shared_sides(box: Shape) -> Sequence[bool]:
    return (False, box.face("right").is_shared, box.face("back").is_shared, box.face("left").is_shared)


def squared_and_planned(body: Shape, use: Literal["house", "flats", "office"], shop: bool, is_raised: bool) -> Shape:
    """A planned box of an exact body's area; or the body as it is, if it cannot have an interior."""
    fullness = body.area / (body.size.x * body.size.z)
    if fullness < NEARLY_RECTANGULAR:
        body.warn("a building is too far from a rectangle for an interior")
        return body
    box = body.box().resize(x=rel(sqrt(min(fullness, 1))), z=rel(sqrt(min(fullness, 1))))
    columns = bays_in(box.size.x)
    is_huge = max(columns, bays_in(box.size.z), storeys_in(box.size.y)) > MOST_BAYS
    if is_raised or is_huge or box.face("front").is_shared:
        body.warn("a building is off the ground, walled in or too large, and gets no interior")
        return body
    box = planned(box, use, (columns - 1) // 2, shared_sides(box), (), shop)
    return box if box.has_interior else body
