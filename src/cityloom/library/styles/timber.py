"""Half-timbering: posts, rails and braces on plaster, over a storey of stone."""

from cityloom.library._faces import LIFT, ledge, upright
from cityloom.library._joinery import casement, glazing_bars
from cityloom.library._palette import GLASS, WHITE
from cityloom.library._style_palette import LIMEWASH, OAK, OXBLOOD, RUBBLE
from cityloom.library._walls import cut, cut_doorway, cut_shop, window_head
from cityloom.rules import Material, Shape, flex, rule

BEAM = 0.17
#: A brace across its panel, from the bottom left or from the bottom right.
RISING = ((0, 0), (0.26, 0), (1, 1), (0.74, 1))
FALLING = ((0.74, 0), (1, 0), (0.26, 1), (0, 1))
#: Half of a cross in a wide, low panel.
LOW_RISING = ((0, 0), (0.14, 0), (1, 0.8), (1, 1), (0.86, 1), (0, 0.2))
LOW_FALLING = ((0.86, 0), (1, 0), (1, 0.2), (0.14, 1), (0, 1), (0, 0.8))


def oak_of(design: int) -> Material:
    return OXBLOOD if design % 4 == 1 else OAK


@rule("Facade bay", when=lambda s, facade="classic": facade == "timbered")
def timbered_bay(
    s: Shape,
    wall: Material = LIMEWASH,
    wall_color: str = "",
    wall_material: str = "",
    bay_use: str = "window",
    level: int = 0,
    storeys: int = 1,
    design: int = 0,
) -> None:
    """One bay of a style's facade: its wall, its ornament, and the hole for its door, shop front or window."""
    bay, oak = upright(s), oak_of(design)
    is_base = level == 0 and storeys > 1
    wall = RUBBLE if is_base and design % 3 > 0 and wall_color == "" and wall_material == "" else wall
    if bay_use == "door":
        cut_doorway(bay, wall, oak).goal("Entrance", has_canopy=False, joinery="planks")
    elif bay_use == "shop":
        cut_shop(bay, oak).goal("Shop front")
    else:
        hole = cut(bay, 1.2, 0.95, min(2.4, window_head(bay.size.y)), wall, oak)
        hole.goal("Window", joinery="leaded")
        if not is_base:
            frame_round(bay, hole, oak, design)


def frame_round(bay: Shape, hole: Shape, oak: Material, design: int) -> None:
    sole, middle, plate = bay.move(z=0.04).split("y", BEAM, flex(), BEAM)
    sole.fill(oak)
    plate.fill(oak)
    outer = BEAM if bay.index == 0 else BEAM / 2, BEAM if bay.index == bay.count - 1 else BEAM / 2
    beside = (bay.size.x - hole.size.x) / 2 - BEAM
    one, left, two, centre, three, right, four = middle.split(
        "x", outer[0], max(0, beside - outer[0]), BEAM, hole.size.x, BEAM, flex(), outer[1]
    )
    apron, rail, _, lintel, _ = centre.split("y", 0.95 - 2 * BEAM, BEAM, hole.size.y, BEAM, flex())
    for timber in (one, two, three, four, rail, lintel):
        timber.fill(oak)
    if design % 3 == 2:
        for panel in (left, right):
            panel.strip("bottom", 0.95 - BEAM).strip("top", BEAM).fill(oak)
        apron.resize(x=BEAM).fill(oak)
    else:
        apron.move(z=-0.01).outline(LOW_RISING).fill(oak)
        apron.move(z=-LIFT).outline(LOW_FALLING).fill(oak)
    left.move(z=-LIFT).outline(RISING if design % 2 else FALLING).fill(oak)
    right.move(z=-LIFT).outline(FALLING if design % 2 else RISING).fill(oak)


@rule("Window", when=lambda s, joinery="": joinery == "leaded", variants=10)
def leaded_window(s: Shape, design: int = 0) -> None:
    """What fills a window's hole: the glass, its frame, its sill and its lintel."""
    casement(s, 2, 3, WHITE)
    ledge(upright(s).resize(x=s.size.x + 0.1, y=0.07).move(y=-0.075), 0.12, oak_of(design))


@rule("Gable", when=lambda s, facade="timbered": facade == "timbered")
def timbered_gable(s: Shape, wall: Material = LIMEWASH, design: int = 0) -> None:
    """The wall under a roof's end, for a facade that ornaments it."""
    gable, oak = upright(s), oak_of(design)
    gable.fill(wall)
    for post in gable.move(z=LIFT).repeat("x", BEAM, gap=0.85):
        post.fill(oak)
    for tier in gable.move(z=0.04).repeat("y", 1.3):
        tier.strip("bottom", BEAM).fill(oak)
    beside, tier_height = gable.size.x / 2 - 0.65, gable.size.y / max(1, round(gable.size.y / 1.3))
    attic = gable.setback(left=beside, right=beside, bottom=BEAM + 0.45).strip("bottom", tier_height)
    if attic.exists and not attic.has_outline:
        attic.move(z=0.06).fill(oak)
        pane = attic.inset(0.13).move(z=0.08)
        pane.fill(GLASS)
        glazing_bars(pane, 2, 2, 0.05, WHITE)
