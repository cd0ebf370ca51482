"""The roofs of buildings on outlines. Each reaches exactly its `rise`, and none overhangs."""

from collections.abc import Sequence

from cityloom.library._faces import reverse, standing
from cityloom.library._palette import CONCRETE, FELT, SLATE, STEEL, WHITE, WHITE_PLASTER
from cityloom.rules import Material, Shape, atan2, clamp, cos, floor, rel, rule, sin, tan

PARAPET, PARAPET_HEIGHT = 0.25, 0.6
#: The share of its box that a dome spans.
DOME = 0.88


def holds_dome(lot: Shape, fullness: float) -> bool:
    """Whether boxes that together cover the dome's base all lie within the outline."""
    middles = [
        lot.setback(left=rel(x), right=rel(x), front=rel(z), back=rel(z))
        for x, z in [((1 - DOME * cos(10 * step)) / 2, (1 - DOME * sin(10 * step + 10)) / 2) for step in range(9)]
    ]
    # A box that lies wholly in a courtyard has no outline either.
    return fullness > 0.5 and not any(middle.has_outline for middle in middles)


def roof_run(lot: Shape, form: str) -> float:
    """The level distance from the eaves to the highest point."""
    if lot.has_outline and form != "dome":
        # The box's ridge may lie over a courtyard, and then the slopes must rise within a shorter run.
        return max([face.center.y + face.size.y * sin(face.pitch) / 2 for face in slopes(lot, form, 45)]) - lot.center.y
    return min(lot.size.x, lot.size.z) / (1 if form == "shed" else 2)


def roof_rise(lot: Shape, form: str, height: float, given: float) -> float:
    """The part of a building's height that a dome or a pitched roof takes; 0 if it would be all but flat."""
    run, steepness = roof_run(lot, form), 0.2 if form == "shed" else 1 if form == "dome" else 0.65
    rise = min(given, (0.5 if form == "dome" else 0.9) * height) or min(steepness * run, 0.35 * height)
    return min(rise, 10 * run) if rise >= run * tan(1) else 0


def roof_of(body: Shape, form: str, rise: float, wall: Material, roofing: Material) -> None:
    body.top().goal("_Roof", form=form, rise=rise, wall=wall, roofing=roofing)


@rule("_Roof", when=lambda s, form="flat": form == "flat")
def flat_roof(s: Shape, rise: float = 0, wall: Material = WHITE_PLASTER, roofing: Material = FELT) -> None:
    if rise == 0:
        s.fill(roofing)
        return
    rim, deck = s.extrude(rise), s.inset(PARAPET)
    for side in rim.sides():
        side.fill(wall)
    rim.top().courtyard(PARAPET).fill(CONCRETE)
    for side in deck.extrude(rise).sides():
        reverse(side).fill(CONCRETE)
    deck.fill(roofing)
    for spot in deck.scatter(min(12, floor(deck.size.x * deck.size.z / 60)), 2.4):
        standing(spot.inset(spot.uniform(0.3, 0.7)).extrude(spot.uniform(0.5, 0.9) * rise), spot.choice([STEEL, WHITE]))


@rule("_Roof", when=lambda s, form="flat": form == "dome")
def dome(s: Shape, rise: float = 1, roofing: Material = SLATE) -> None:
    s.fill(roofing)
    s.resize(x=rel(DOME), z=rel(DOME)).move(y=-rise).extrude(2 * rise).draw("sphere", roofing, segments=16)


@rule("_Roof", when=lambda s, form="flat": form not in ("flat", "dome"))
def pitched_roof(
    s: Shape, form: str = "gable", rise: float = 1, wall: Material = WHITE_PLASTER, roofing: Material = SLATE
) -> None:
    for face in slopes(s, form, clamp(atan2(rise, roof_run(s, form)), 1, 85)):
        face.fill(wall if face.pitch == 90 else roofing)


def slopes(s: Shape, form: str, pitch: float) -> Sequence[Shape]:
    return (
        s.roof("gable", pitch) if form == "gable" else s.roof("shed", pitch) if form == "shed" else s.roof("hip", pitch)
    )
