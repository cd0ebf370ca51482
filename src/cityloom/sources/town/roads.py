"""The kinds of way in an invented town."""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.primitives import Floats
from cityloom.sources.ground.maps import Design, Mode

#: In metres. Every corner of a way lies on a multiple of this, so that two ways agree on their junction.
QUANTUM = 1 / 64


def _road(kind: str, width: float, pavement: float, grade: float, paving: str = "asphalt", parks: int = 0) -> Design:
    lanes, parking = 1 + (width > 5) + 2 * (width > 16), (parks > 1, parks > 0)
    design = Design(kind, Mode.ROAD, width, paving, lanes, pavements=(pavement, pavement), parking=parking)
    return design._replace(is_marked=kind in ("primary", "secondary"), grade=grade, is_drivable=True)


AVENUE = _road("primary", 11.0, 3.0, 0.12, parks=2)
MAIN_ROAD = _road("secondary", 7.5, 2.4, 0.12)
SIDE_STREET = _road("residential", 7.0, 1.8, 0.14, parks=1)
CLOSE = _road("residential", 5.5, 1.5, 0.14)
LANE = _road("living_street", 4.2, 1.1, 0.14, "setts")
TURNING_CIRCLE = _road("turning_circle", 14.0, 1.5, 0.14)
PATH = Design("footway", Mode.PATH, 2.4, "gravel", grade=0.14)
ALLEY = PATH._replace(paving="paving")
STEPS = Design("steps", Mode.STEPS, 2.4, "paving", grade=0.6)


def of_width(design: Design, width: float) -> Design:
    """The same kind of road, with as many lanes and parked cars as fit."""
    return _road(design.kind, width, design.pavements[0], design.grade, parks=(width >= 9) + (width >= 11))


def reach_of(design: Design) -> float:
    """From the centre line to the back of the pavement, or of the verge of a way that has none."""
    return design.width / 2 + (design.pavements[0] or 0.6)


def rounded(points: Floats) -> Floats:
    return np.asarray(np.rint(points / QUANTUM) * QUANTUM + 0.0)


class Road(NamedTuple):
    """A way as it is planned. Others may end anywhere along it."""

    points: Floats
    design: Design
    name: str = ""
