"""Factories and sheds: bands of glazing, big doors and saw-tooth roofs; boards and plank doors."""

from cityloom.library._faces import LIFT, ground, ledge, show, upright
from cityloom.library._joinery import framed, glaze, glazing_bars
from cityloom.library._palette import BLUE, CONCRETE, IRON, OFFICE_GLASS, RED_BRICK, WHITE
from cityloom.library._roof_measures import TOOTH
from cityloom.library._style_palette import BOARDS, OAK, ZINC
from cityloom.library._walls import PIER, REVEAL, cut, cut_doorway
from cityloom.rules import Material, Shape, flex, rel, rule


@rule("Facade bay", when=lambda s, facade="classic": facade == "works")
def factory_bay(
    s: Shape, wall: Material = RED_BRICK, bay_use: str = "window", level: int = 0, facing: str = "front"
) -> None:
    """One bay of a style's facade: its wall, its ornament, and the hole for its door, shop front or window."""
    bay, height = upright(s), s.size.y
    is_loading = level == 0 and facing == "front" and min(bay.index, bay.count - 1 - bay.index) % 3 == 0
    if bay_use == "door":
        cut_doorway(bay, wall, CONCRETE).goal("Entrance")
    elif is_loading and height >= 3.5 and bay.size.x >= 3.5 and not s.has_interior:
        cut(bay, bay.size.x - 1.2, 0.02, min(4.5, height - 0.8), wall, CONCRETE).goal("Gate")
    else:
        hole = cut(bay, bay.size.x - 0.7, 0.42 * height, height - min(0.8, 0.15 * height), wall, CONCRETE)
        hole.goal("Window", joinery="band")
    for pier in (bay.strip("left", PIER), bay.strip("right", PIER)):
        show(pier.extrude(0.12), ("front", "left", "right", "top"), wall)


@rule("Window", when=lambda s, joinery="": joinery == "band", variants=1)
def band_of_glazing(s: Shape) -> None:
    """What fills a window's hole: the glass, its frame, its sill and its lintel."""
    pane = framed(s, IRON)
    glaze(pane, OFFICE_GLASS)
    glazing_bars(pane, max(1, round(s.size.x / 0.6)), max(1, round(s.size.y / 0.7)), 0.05, IRON)
    ledge(upright(s).resize(y=0.12).move(y=-0.12), 0.08, CONCRETE)


@rule("Gate", variants=1)
def gate(s: Shape, paint: Material = BLUE) -> None:
    """A shut roller door, for lorries."""
    leaf = upright(s).move(z=-REVEAL)
    leaf.fill(paint)
    for slat in leaf.move(z=LIFT).repeat("y", 0.5):
        slat.strip("bottom", 0.04).fill(IRON)
    ledge(upright(s).resize(x=s.size.x + 0.4, y=0.3).move(y=s.size.y), 0.06, CONCRETE)


@rule("Roof", when=lambda s, roof_form="flat": roof_form == "sawtooth")
def sawtooth_roof(s: Shape, wall: Material = RED_BRICK, roofing: Material = ZINC, roof_rise: float = 0) -> None:
    """A flat roof with plant behind a parapet, or a pitched one with dormers and chimneys."""
    top = ground(s)
    for tooth in top.turn(1 if top.size.x > top.size.z else 0).repeat("z", TOOTH):
        for face in tooth.roof("shed", ridge="x", height=roof_rise or 2.4):
            face.fill(roofing if face.roof_part == "slope" else wall)
            if face.pitch == 90 and not face.has_outline and face.size.y > 1 and not face.is_shared:
                for pane in face.inset(0.3).move(z=LIFT).repeat("x", 1.3, gap=0.1):
                    pane.fill(OFFICE_GLASS)


@rule("Facade bay", when=lambda s, facade="classic": facade == "boarded")
def shed_bay(s: Shape, wall: Material = BOARDS, bay_use: str = "window", facing: str = "front") -> None:
    bay = upright(s)
    if bay_use == "door":
        cut_doorway(bay, wall, OAK).goal("Entrance", has_canopy=False, joinery="planks")
    elif s.has_interior or (facing == "right" and bay.index == 0):
        cut(bay, 0.9, 1.2, 1.9, wall, WHITE).goal("Window", joinery="pane")
    else:
        bay.fill(wall)
    for batten in bay.repeat("x", 0.05, gap=0.4):
        if abs(batten.index + 0.5 - batten.count / 2) * bay.size.x / batten.count > 0.7 or (
            bay_use != "door" and not s.has_interior and (facing != "right" or bay.index > 0)
        ):
            show(batten.extrude(0.025), ("front", "left", "right"), wall)


@rule("Door", when=lambda s, layer="", joinery="": layer != "interior" and joinery == "planks", variants=1)
def plank_door(s: Shape) -> None:
    """A door's leaf, glazed at the top for a house, and from the kick plate up for others."""
    if s.size.z > 0:
        s.body("door", 1 + 18 * s.size.x * s.size.y)
        show(s, ("left", "right", "top", "bottom"), BOARDS)
    for leaf in (upright(s), s.face("back"))[: 2 if s.size.z > 0 else 1]:
        for plank in leaf.repeat("x", 0.2):
            board, joint = plank.split("x", flex(), 0.02)
            board.fill(BOARDS)
            joint.fill(OAK)
        for height in (0.18, 0.78):
            leaf.strip("left", rel(0.75)).resize(y=0.06).move(y=height * leaf.size.y, z=0.01).fill(IRON)
