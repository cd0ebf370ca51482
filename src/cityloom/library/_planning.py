"""Asks for a plan of a building's inside."""

from collections.abc import Sequence
from typing import Literal

from cityloom.library._bays import WIDEST_BAY, bays_of
from cityloom.library._rooms import NEEDS, OUTER_WALL, well_depth
from cityloom.library._walls import ENTRANCE_WIDTH
from cityloom.rules import Programme, Shape, param, programme, space

#: With 0, it is left to each house's size.
HOUSE_BEDROOMS = param("house_bedrooms", 0, low=0, high=20)
HOUSE_STAIRS = param("house_stairs", "any")
LIFT_STOREYS = 5
MOST_STOREYS = 200

STORES = [space("storage", (2, 60))]
#: For the values of `building_use` that are no home or office.
PROGRAMMES = {
    "worship": programme("church", STORES, entrance=space("nave", (100_000, 100_000))),
    "shed": programme("shed", STORES, entrance=space("workshop", (100_000, 100_000))),
    "industrial": programme(
        "works",
        [
            space("restroom", (7, 22), (0, 1), 2.2),
            space("office", (9, 30), (0, 1), 2.4, daylight=True),
            space("warehouse", (40, 400), width=4),
            space("workshop", (12, 200), width=2.6),
        ],
        entrance=space("workshop", (20, 60)),
    ),
}


def planned(
    body: Shape,
    use: Literal["house", "flats", "office"],
    building_use: str,
    given: Programme | None,
    storeys: int,
    entrance: tuple[int, int],
    stretch: float,
    blank: Sequence[bool],
    setbacks: Sequence[int],
    shop: bool,
    lift: bool | None,
    balconies: bool,
    jetty: float,
) -> Shape:
    """`entrance` is a side and a bay. The body stays as it is where it gets no interior."""
    if entrance[0] < 0 or storeys > MOST_STOREYS:
        if body.wants_interior:
            fault = "is off the ground or walled in" if entrance[0] < 0 else f"has over {MOST_STOREYS} storeys"
            body.warn(f"a building {fault}, and gets no interior")
        return body
    wall = body.sides()[entrance[0]]
    bay = wall.size.x / bays_of(wall.size.x, stretch)
    is_special = given is None and building_use in PROGRAMMES
    return body.plan(
        "office" if is_special else use,
        storeys=storeys,
        entrance=wall.strip("left", bay).move(x=entrance[1] * bay),
        blank=blank,
        setbacks=setbacks,
        shop=shop and use == "flats",
        lift=storeys >= LIFT_STOREYS if lift is None else lift,
        bedrooms=HOUSE_BEDROOMS,
        well=well_depth(body.size.y / storeys),
        wall=OUTER_WALL,
        entrance_width=ENTRANCE_WIDTH,
        needs=NEEDS,
        programme=PROGRAMMES[building_use] if is_special else given,
        bay=WIDEST_BAY * stretch,
        stairs=HOUSE_STAIRS,  # type: ignore[arg-type]
        balconies=balconies,
        jetty=jetty,
    )
