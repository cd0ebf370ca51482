"""Which way a roof runs, and how high it rises."""

from typing import Any

from cityloom.library._bays import LOWEST_STOREY, width_of
from cityloom.library._finishes import DESIGNS
from cityloom.rules import Shape, floor, lerp, tan

PITCHED = ("gable", "hip", "shed", "mansard", "gambrel", "pyramid", "dome")
#: A `roof_turn` that leaves the ridges to follow the outline.
ANY_TURN = -1
#: A `roof_headroom` that limits nothing.
OPEN_SKY = 10_000
MANSARD_KNEE = 2.9
TOOTH = 7


def ridge_turn(top: Shape, form: str, look: dict[str, Any], is_in_row: bool) -> int:
    """Quarter turns from the front to the side that a roof slopes toward."""
    if form not in ("gable", "gambrel", "shed") or top.area < 0.85 * top.size.x * top.size.z:
        return ANY_TURN
    if look["gable_first"] and form != "shed" and top.size.x < 1.4 * top.size.z:
        return 1
    return 0 if is_in_row or top.size.x >= top.size.z else 1


def roof_run(top: Shape, form: str, turn: int) -> float:
    """About the level distance from the eaves to the highest point."""
    if turn == ANY_TURN or form not in ("gable", "gambrel", "shed"):
        return min(top.size.x, top.size.z) if form == "shed" else width_of(top) / 2
    return (top.size.x if turn % 2 else top.size.z) / (1 if form == "shed" else 2)


def usual_rise(form: str, run: float, look: dict[str, Any], design: int) -> float:
    """The height of a roof that nothing limits."""
    if form in ("mansard", "gambrel"):
        return min(MANSARD_KNEE + min(run, 9) * (0.2 if form == "mansard" else 0.4), 1.5 * run)
    if form in ("sawtooth", "crown"):
        return 2.4 if form == "sawtooth" else 3 + design % 3
    pitch = lerp(look["pitch"][0], look["pitch"][1], design / DESIGNS)
    return run * (1 if form == "dome" else 0.2 if form == "shed" else tan(pitch * (0.85 if form == "hip" else 1)))


def rise_within(height: float, form: str, run: float, given: float, usual: float, levels: int) -> float:
    """The part of a building's whole height that its roof takes; 0 if that would be all but flat."""
    most = (0.5 if form == "dome" else 0.999 if given <= height + 0.01 else 0.9) * height
    # A roof of unknown height leaves room for the storeys, or at least for a door.
    levels = levels or floor((height - 0.7 * usual) / LOWEST_STOREY)
    spare = height - levels * LOWEST_STOREY if 0 < levels * LOWEST_STOREY < height else height - 2.31
    share = 0.12 if form == "crown" else 0.42
    rise = min(given, most) or min(usual, share * height, max(8, 0.3 * height), spare if spare > 0.1 else height)
    return min(rise, 10 * run) if rise >= run * tan(1) and rise >= 0.005 else 0
