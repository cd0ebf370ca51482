"""What walls, mouldings and roofs need to know of each `facade`. The rules for `Facade bay` draw the rest."""

from collections.abc import Sequence
from typing import Any

from cityloom.library._palette import CONCRETE, LIMESTONE, STEEL, WHITE
from cityloom.library._style_palette import DRESSED_STONE
from cityloom.rules import Material

# Cross-sections, as (out, up) from the top of a wall.
STEPPED = ((0, -0.36), (0.16, -0.36), (0.16, -0.16), (0.42, -0.16), (0.42, 0), (0, 0))
COVED = ((0, -0.36), (0.06, -0.36), (0.2, -0.16), (0.55, -0.08), (0.55, 0), (0, 0))
SHALLOW = ((0, -0.3), (0.07, -0.3), (0.07, -0.1), (0.2, -0.1), (0.2, 0), (0, 0))
GRAND = ((0, -0.34), (0.12, -0.34), (0.24, -0.18), (0.6, -0.14), (0.66, 0), (0, 0))


def flat_band(depth: float, height: float) -> Sequence[Sequence[float]]:
    return ((0, -height), (depth, -height), (depth, 0), (0, 0))


def new_facade(
    cornices: Sequence[Sequence[Sequence[float]]] = (),  # one of them goes under a roof that has no eaves
    cornice_material: Material = WHITE,
    course: float = 0.12,  # the depth of the string course over the ground storey
    course_material: Material = WHITE,
    every_storey: bool = False,  # whether the other storeys have one too
    stretch: float = 1,  # how much wider than usual its bays are
    has_signs: bool = True,
    has_plinth: bool = True,
    has_gable: bool = False,  # whether it has a rule for `Gable`
) -> dict[str, Any]:
    return {
        "cornices": cornices,
        "cornice_material": cornice_material,
        "course": course,
        "course_material": course_material,
        "every_storey": every_storey,
        "stretch": stretch,
        "has_signs": has_signs,
        "has_plinth": has_plinth,
        "has_gable": has_gable,
    }


FACADES = {
    "classic": new_facade((STEPPED, COVED, SHALLOW)),
    "modern": new_facade(),
    "grid": new_facade((flat_band(0.15, 0.22),), STEEL),
    "ribbed": new_facade((flat_band(0.3, 0.22),), LIMESTONE, 0.3),
    "banded": new_facade(),
    "ashlar": new_facade((GRAND, COVED), DRESSED_STONE, 0.1, DRESSED_STONE, every_storey=True, has_signs=False),
    "sash": new_facade((SHALLOW,), course=0.05),
    "timbered": new_facade(course=0, has_gable=True),
    "shuttered": new_facade((SHALLOW,), course=0.06, has_signs=False),
    "curtain": new_facade(course=0.25, course_material=STEEL, has_plinth=False),
    "gothic": new_facade((SHALLOW,), CONCRETE, 0, stretch=1.5, has_signs=False, has_plinth=False, has_gable=True),
    "belfry": new_facade((STEPPED,), CONCRETE, 0.12, CONCRETE, every_storey=True, stretch=2.6, has_signs=False),
    "works": new_facade(course=0, stretch=1.8, has_signs=False, has_plinth=False),
    "boarded": new_facade(course=0, has_signs=False, has_plinth=False),
}
#: The facades whose windows fill their bays, over a lobby.
GLAZED = ("grid", "ribbed", "banded", "curtain")
#: Those whose bays can have a door onto a balcony.
WITH_BALCONIES = ("classic", "modern", "ashlar", "shuttered")
#: These are most of a city, so `Facade` draws their bays itself and saves a node for each.
PLAIN_FACADES = ("classic", "modern", "grid", "ribbed", "banded")


def facade_kind(facade: str) -> dict[str, Any]:
    return FACADES[facade if facade in FACADES else "modern"]
