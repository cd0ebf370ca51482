"""Flat roofs, and what stands on them."""

from cityloom.library._bays import bays_in
from cityloom.library._faces import LIFT, ground, reverse, show, standing, walls
from cityloom.library._finishes import finished
from cityloom.library._palette import CONCRETE, FELT, GRAVEL, IRON, STEEL, WHITE, WHITE_PLASTER, WOOD
from cityloom.library._roof_measures import OPEN_SKY, PITCHED
from cityloom.rules import Material, Shape, flex, floor, rel, rule

PARAPET, PARAPET_HEIGHT = 0.25, 0.7
#: The height of the tallest plant.
PLANT = 3.5


@rule("Roof", when=lambda s, roof_form="flat": roof_form not in PITCHED and roof_form != "sawtooth")
def flat_roof(
    s: Shape,
    wall: Material = WHITE_PLASTER,
    use: str = "flats",
    storeys: int = 1,
    roof_form: str = "flat",
    roof_color: str = "",
    roof_material: str = "",
    roof_rise: float = 0,
    roof_headroom: float = OPEN_SKY,
    is_exact: bool = False,
    design: int = 0,
) -> None:
    """A flat roof with plant behind a parapet, or a pitched one with dormers and chimneys."""
    top, decking = ground(s), finished(s.choice([FELT, GRAVEL]), roof_material, roof_color, True, 0)
    usual = min(1 + 0.2 * storeys, 3 + design % 3) if roof_form == "crown" else PARAPET_HEIGHT
    rise = roof_rise if is_exact or roof_rise else usual
    if rise == 0:
        top.fill(decking)
        return
    deck = parapet(top, rise, wall)
    deck.fill(decking)
    if roof_form == "crown":
        top.extrude(rise).goal("Crown")
    if rise + roof_headroom < PLANT:
        for spot in deck.scatter(min(12, floor(deck.area / 60)), 2.4):
            casing = spot.inset(spot.uniform(0.3, 0.7)).extrude(spot.uniform(0.5, 0.9) * rise)
            standing(casing, spot.choice([STEEL, WHITE]))
        return
    plant, front = deck.inner_box().inset(0.6).split("z", flex(), 1.2)
    plant.goal("Roof plant")
    is_seen = not is_exact and roof_form != "crown" and storeys >= 5 and front.size.x >= 7.8
    if is_seen and use != "house" and s.chance(0.5 if use == "office" else 0.15):
        front.resize(x=min(front.size.x, 14), z=0.3).extrude(4 if use == "office" else 3).goal("Roof sign")


@rule("Roof terrace")
def roof_terrace(s: Shape, wall: Material = WHITE_PLASTER) -> None:
    """The ledge, one bay wide, that a setback leaves round the tier above."""
    bay_x, bay_z = s.size.x / bays_in(s.size.x), s.size.z / bays_in(s.size.z)
    deck = parapet(ground(s), PARAPET_HEIGHT, wall)
    ring = deck if s.has_outline else deck.courtyard(max(0, bay_x - PARAPET), max(0, bay_z - PARAPET))
    for strip in ring.wings():
        strip.fill(GRAVEL)


def parapet(top: Shape, height: float, wall: Material) -> Shape:
    """Draw a low wall round a roof. Returns the deck inside it."""
    rim, deck = top.extrude(height), top.inset(PARAPET)
    walls(rim, wall)
    for coping in rim.top().courtyard(PARAPET).wings():  # as rectangles, whose boxes keep out of the tier above
        coping.fill(CONCRETE)
    for side in deck.extrude(height).sides():
        reverse(side).fill(CONCRETE)
    return deck


@rule("Crown")
def crown(
    s: Shape,
    design: int = 0,
    roof_headroom: float = OPEN_SKY,
    storeys: int = 1,
    blank_right: bool = False,
    blank_back: bool = False,
    blank_left: bool = False,
) -> None:
    """Fins or louvres on the high screen round a tower's roof, and on some a mast."""
    for whole in s.sides():
        is_blank = (False, blank_right, blank_back, blank_left)[min(whole.index, 3)]
        side = whole.setback(left=0.35, right=0.35)
        if side.size.x >= 1 and not is_blank and not side.is_shared:
            if design % 2:
                for slat in side.repeat("y", 0.25, gap=0.5):
                    show(slat.extrude(0.12), ("front", "top", "bottom"), STEEL)
            else:
                for fin in side.repeat("x", 0.2, gap=1.3):
                    show(fin.extrude(0.3), ("front", "left", "right", "top", "bottom"), WHITE)
    if roof_headroom == OPEN_SKY and storeys >= 20 and design % 3 == 0:
        ground(s).inner_box().resize(x=1.1, z=1.1).extrude(0.8 * storeys).draw("cone", STEEL, segments=6)


@rule("Roof plant")
def roof_plant(s: Shape, use: str = "flats") -> None:
    """The head of the stairs, and fans and tanks around it."""
    deck = ground(s)
    if min(deck.size.x, deck.size.z) < 6:
        return
    left, middle, right = deck.split("x", flex(s.uniform(0.6, 1.6)), rel(0.4 if use == "office" else 0.3), flex())
    stairs, lid = middle.resize(z=rel(0.55)).extrude(3.4 if use == "office" else 2.4).split("y", flex(), 0.15)
    walls(stairs, CONCRETE)
    stairs.face("front").resize(x=0.9, y=2).move(z=LIFT).fill(IRON)
    lid.inset(-0.1).fill(FELT)
    for side in (left, right):
        for spot in side.inset(0.3).scatter(min(5, floor(side.size.x * side.size.z / 14 + s.uniform(0, 1))), 1.8):
            spot.goal("_Machine")


@rule("_Machine", weight=5)
def fan(s: Shape) -> None:
    casing = s.resize(x=rel(s.uniform(0.6, 0.9)), z=rel(0.9)).extrude(s.uniform(0.7, 1.2))
    standing(casing, STEEL)
    casing.top().resize(x=0.85, z=0.85).move(y=LIFT).draw("cylinder", IRON, segments=10)


@rule("_Machine")
def water_tank(s: Shape) -> None:
    stand, tank, lid = s.extrude(2.9).split("y", 0.6, flex(), 0.5)
    walls(stand.inset(0.4), IRON)
    tank.inset(0.08).draw("cylinder", WOOD, segments=10)
    lid.draw("cone", FELT, segments=10)
