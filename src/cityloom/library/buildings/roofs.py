"""Pitched roofs, and what stands on them. A roof is given the top of its building, and draws nothing inside that."""

from collections.abc import Sequence
from typing import Literal

from cityloom.library._bays import bays_in
from cityloom.library._facade_kinds import facade_kind
from cityloom.library._faces import LIFT, ground, is_on_the_right, show, standing, walls
from cityloom.library._palette import CLAY_TILES, CONCRETE, GLASS, RED_BRICK, SLATE, WHITE, WHITE_PLASTER
from cityloom.library._roof_measures import (
    ANY_TURN,
    MANSARD_KNEE,
    OPEN_SKY,
    PITCHED,
    ridge_turn,
    roof_run,
    usual_rise,
)
from cityloom.library._styles import look_of
from cityloom.rules import Material, Shape, cos, flex, rel, rule, sin

#: The most that eaves hang below the top of their wall.
DROOP = 0.42
POT = 0.35
DORMER_WIDTH = 1.3


@rule("Roof", when=lambda s, roof_form="flat": roof_form in PITCHED)
def pitched_roof(
    s: Shape,
    roof_form: Literal["gable", "hip", "shed", "mansard", "gambrel", "pyramid", "dome"] = "gable",
    wall: Material = WHITE_PLASTER,
    roofing: Material = SLATE,
    style: str = "",
    building_use: str = "",
    facade: str = "classic",
    design: int = 0,
    roof_rise: float = 0,
    roof_turn: int = ANY_TURN,
    roof_headroom: float = OPEN_SKY,
    has_eaves: bool = True,
    has_neighbours: bool = False,
    blank_right: bool = False,
    blank_back: bool = False,
    blank_left: bool = False,
) -> None:
    look, top, is_in_row = look_of(style, building_use), ground(s), blank_left or blank_right
    turn = roof_turn if roof_turn != ANY_TURN or has_neighbours else ridge_turn(top, roof_form, look, is_in_row)
    run, blank = roof_run(top, roof_form, turn), (False, blank_right, blank_back, blank_left)
    rise, quarters = roof_rise or usual_rise(roof_form, run, look, design), max(turn, 0)
    blank_sides = [blank[(side + quarters) % 4] for side in range(4)]
    top = top.turn(quarters)
    party: bool | Sequence[bool] = True if has_neighbours else blank_sides
    eaves = min(look["eaves"], DROOP * run / rise) if has_eaves and roof_form not in ("mansard", "dome") else 0
    eaves = min(eaves, 0.18) if roof_form == "gambrel" else eaves
    thickness = min(0.16, rise / 4) if eaves > 0 else 0
    if is_hemmed_in(top, roof_form, turn, blank_sides):
        boxed_eaves(top, eaves, party, look["fascia"], roofing)
        party, eaves, thickness = (False, False, False, False), 0, 0
    if roof_form == "dome":
        top.fill(roofing)  # from afar its narrow facets may go, and this closes the gap
    has_dormers = roof_form not in ("pyramid", "dome") and s.chance(look["dormers"])
    chimneys = look["chimneys"] if has_eaves and roof_form not in ("pyramid", "dome") else "none"
    chimneys = "slope" if chimneys == "wall" and not (is_in_row or has_neighbours or roof_form == "gable") else chimneys
    has_gables = facade_kind(facade)["has_gable"] and has_eaves
    eaves_level, highest = top.center.y, top.center.y + rise + min(0.9, roof_headroom - POT - 0.05)
    ridge: Literal["x"] | None = None if turn == ANY_TURN else "x"
    for face in top.roof(roof_form, 35, eaves, ridge, rise, party, thickness, 72, MANSARD_KNEE):
        if face.roof_part == "slope":
            face.fill(roofing)
            if (
                has_dormers
                and face.pitch >= 30
                and face.center.y - face.size.y * sin(face.pitch) / 2 < eaves_level + 0.3
            ):
                dormers_on(face, eaves)
            if chimneys == "slope" and face.pitch < 62 and face.faces == "back":
                chimneys_on(face, highest)
        elif face.roof_part != "wall":
            face.fill(look["fascia"])
        else:
            is_large = face.size.x >= 3.5 and face.size.y >= max(1.2, 0.6 * rise)
            if has_gables and is_large and not (face.is_shared or blank_sides[1 if is_on_the_right(face, top) else 3]):
                face.goal("Gable")
            else:
                face.fill(wall)
            if chimneys == "wall" and is_large:
                stacks_behind(face, highest, roof_form == "mansard" or roof_headroom < 1, wall)


def is_hemmed_in(top: Shape, form: str, turn: int, blank: Sequence[bool]) -> bool:
    """Whether an upright party wall would take the place of a slope, and leave a lean-to."""
    if form == "hip":
        return blank[2]
    if form not in ("gable", "gambrel") or turn == ANY_TURN:
        return False
    rim = top.extrude(1).move(y=-0.5)
    return (blank[0] or rim.face("front").is_shared) != (blank[2] or rim.face("back").is_shared)


def boxed_eaves(top: Shape, eaves: float, party: bool | Sequence[bool], fascia: Material, roofing: Material) -> None:
    """For a roof that has no overhang of its own."""
    edge = -0.3 * eaves
    if eaves > 0.01:
        top.sweep(((0, edge - 0.12), (eaves, edge - 0.12), (eaves, edge), (0, edge)), fascia, party)
        top.sweep(((0, edge), (eaves, edge), (0, 0)), roofing, party)


def dormers_on(slope: Shape, eaves: float) -> None:
    """One over each bay, where the slope has room for it."""
    is_steep = slope.pitch > 60
    height, start = (1.85, 0.35) if is_steep else (1.25, (eaves + 0.9) / cos(slope.pitch))
    length = (height + 0.35) / sin(slope.pitch)
    row = slope.setback(left=eaves, right=eaves, bottom=start, top=0.15).strip("bottom", length)
    if row.exists and row.size.x >= 2.5 and row.size.y > length - 0.001:
        for bay in row.repeat("x", row.size.x / bays_in(row.size.x)):
            beside = (bay.size.x - DORMER_WIDTH - 0.3) / 2
            spot = bay.setback(left=beside, right=beside)
            if spot.exists and not spot.has_outline and (is_steep or bay.count != 3 or bay.index == 1):
                spot.upright().resize(x=DORMER_WIDTH, y=height).goal("Dormer")


def chimneys_on(slope: Shape, highest: float) -> None:
    for stretch in slope.setback(bottom=rel(0.55)).strip("bottom", 1).repeat("x", 12):
        spot = stretch.setback(left=rel(0.36)).strip("left", 0.6)
        if spot.exists and not spot.has_outline and spot.size.x > 0.59 and spot.size.y > 0.99:
            base = spot.upright()
            height = min(highest - base.center.y + base.size.y / 2, base.size.y + 1.7)
            if height > base.size.y + 0.25:
                base.extrude(height).goal("Chimney")


def stacks_behind(gable: Shape, highest: float, is_pair: bool, wall: Material) -> None:
    """Stacks that rise just inside a gable or a party wall: one at its ridge, or one on each side of that."""
    height = min(highest - gable.center.y + gable.size.y / 2, gable.size.y + 0.9)
    middle = gable.box().resize(x=rel(0.62), y=height).move(z=-0.48).extrude(0.42)
    for part in middle.repeat("x", rel(0.5 if is_pair else 1)):
        part.resize(x=min(2.4 if is_pair else 1.6, 0.7 * part.size.x)).turn(1).goal("Chimney", stack=wall)


@rule("Chimney")
def chimney(s: Shape, stack: Material = RED_BRICK) -> None:
    """A stack with a cap and pots on top."""
    shaft, cap = s.split("y", flex(), 0.12)
    walls(shaft, stack)
    cap.inset(-0.05).fill(CONCRETE)
    for place in cap.top().repeat("z", 0.48):
        standing(place.resize(x=0.2, z=0.2).extrude(POT), CLAY_TILES)


@rule("Dormer", variants=1)
def dormer(s: Shape, roofing: Material = SLATE, roof_form: str = "gable") -> None:
    """An attic's window. The back of its box is buried in the roof."""
    s.face("front").fill(WHITE)
    show(s, ("left", "right"), roofing if roof_form == "mansard" else WHITE)
    for pane in s.face("front").setback(bottom=0.25).inset(0.14).move(z=LIFT).repeat("x", rel(0.5), gap=0.07):
        pane.fill(GLASS)
    for face in s.roof("gable", 25, ridge="z"):
        face.fill(WHITE if face.pitch == 90 else roofing)
