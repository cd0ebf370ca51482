"""What rooms and their items are made from: materials, then stock parts such as cupboard doors and taps.

Items also use the outdoor paints and metals, because each material is a draw call.
"""

from cityloom.library._faces import show, standing, walls
from cityloom.rules import Material, Shape, flex, material, rel

#: How far a door's face or a label stands off its surface. Indoors the eye is near, so a little stops the flicker.
SKIN = 0.004

# Rooms
PLASTER_WALL = material("wall plaster", color="#ece8df", roughness=0.9)
WALL_PAINTS = (
    PLASTER_WALL,
    material("cream wall", color="#efe3c8", roughness=0.9),
    material("sage wall", color="#d3dccb", roughness=0.9),
    material("sky wall", color="#d2dde4", roughness=0.9),
    material("blush wall", color="#ebd9cf", roughness=0.9),
)
FLOORS = (
    material("oak floor", color="#c9a273", roughness=0.5, texture="wood", texture_size=1.6),
    material("ash floor", color="#ddc7a4", roughness=0.5, texture="wood", texture_size=1.6),
    material("walnut floor", color="#93694a", roughness=0.5, texture="wood", texture_size=1.6),
)
TILED_FLOOR = material("floor tiles", color="#b9bcba", roughness=0.35, texture="tile", texture_size=1.2)
WALL_TILES = material("wall tiles", color="#eaf0ef", roughness=0.25, texture="tile", texture_size=0.8)
CARPET = material("carpet", color="#737a82", roughness=1)
CEILING = material("ceiling", color="#f5f3ee", roughness=0.95)
TRIM_PAINT = material("trim paint", color="#f6f4ee", roughness=0.5)
CLEAR_GLASS = material("clear glass", color="#cfe2e8", roughness=0.05, opacity=0.2)

# What a building chooses for its items, as the attributes `wood`, `fabric` and `paint`. The woods have no
# texture, because the joints of its planks would be mistaken for the gaps between drawers.
OAK = material("oak", color="#ad8f69", roughness=0.55)
WOODS = (
    OAK,
    material("birch", color="#d3b98e", roughness=0.55),
    material("cherry", color="#94583a", roughness=0.5),
    material("walnut", color="#684832", roughness=0.5),
)
SLATE_CLOTH = material("slate cloth", color="#6f8190", roughness=1)
FABRICS = (
    SLATE_CLOTH,
    material("moss cloth", color="#75866a", roughness=1),
    material("rust cloth", color="#a9654b", roughness=1),
    material("teal cloth", color="#48787d", roughness=1),
    material("sand cloth", color="#b5a68c", roughness=1),
)
SAGE_CABINET = material("sage cabinet", color="#93a58f", roughness=0.45)
CABINET_PAINTS = (
    SAGE_CABINET,
    material("ivory cabinet", color="#e9e2cf", roughness=0.45),
    material("navy cabinet", color="#41566f", roughness=0.45),
    material("grey cabinet", color="#a5a9aa", roughness=0.45),
)

# Items
PORCELAIN = material("porcelain", color="#f4f5f4", roughness=0.2)
SCREEN = material("screen", color="#10161f", roughness=0.12)
SILVERING = material("mirror", color="#dbe6ea", metallic=0.85, roughness=0.03)
OCHRE = material("ochre", color="#c79a4e", roughness=0.8)
# A private file cannot import one that sorts after it, so these repeat `_palette`. Equal definitions are one material.
IRON = material("iron", color="#2c2f33", roughness=0.55)
STEEL = material("steel", color="#a9aeb2", metallic=0.6, roughness=0.45)

# Lights
WARM_GLOW = material("warm glow", color="#fff6e2", emissive="#ffe9c4")
COOL_GLOW = material("cool glow", color="#f7faff", emissive="#eef4ff")
RED_GLOW = material("red glow", color="#a01410", emissive="#d8160f")
GREEN_GLOW = material("green glow", color="#0a6e34", emissive="#0a9c47")

#: The depth kept in front of a carcass for its handles.
REACH = 0.03
BOARD = 0.025
DOOR_WIDTH = 0.4


def is_flat(s: Shape) -> bool:
    """Whether a box has no room for an item. Repeating a share of a side that is zero would be a fault."""
    return min(s.size.x, s.size.y, s.size.z) == 0


def carcass(box: Shape, finish: Material) -> None:
    """The sides of a cupboard. Its front is dark, so that the gaps between flat doors read as shadows."""
    body = box.setback(front=REACH)
    show(body, ("left", "right", "back"), finish)
    body.face("front").fill(IRON)


def handled(space: Shape, finish: Material, width: float, height: float, across: float, up: float) -> None:
    """A door or a drawer in the space before a carcass. `across` and `up` place its handle, from 0 to 1."""
    leaf = space.setback(left=SKIN, right=SKIN, top=SKIN, bottom=SKIN)
    leaf.strip("back", SKIN).face("front").fill(finish)
    grip = leaf.setback(back=SKIN).resize(x=min(width, leaf.size.x / 2), y=min(height, leaf.size.y / 2))
    show(grip.align(leaf, x=across, y=up), ("front", "left", "right", "top", "bottom"), STEEL)


def doors(box: Shape, finish: Material, handle: float, up: float) -> None:
    """As many doors as fit on a carcass, in pairs whose handles meet."""
    for door in box.strip("front", REACH).repeat("x", DOOR_WIDTH):
        handled(door, finish, 0.015, handle, 0.9 if door.index % 2 == 0 else 0.1, up)


def shelving(s: Shape, finish: Material) -> Shape:
    """Draw an open case with no shelves, and return the space in it."""
    left, middle, right = s.split("x", BOARD, flex(), BOARD)
    plinth, space, head = middle.setback(back=0.01).split("y", 0.08, flex(), BOARD)
    show(s, ("left", "right", "back", "top"), finish)
    for edge in (left, right, plinth, head):
        edge.face("front").fill(finish)
    for side in space.sides():
        if side.index > 0:
            side.turn(2).fill(finish)
    plinth.top().fill(finish)
    head.face("bottom").fill(finish)
    return space


def shelf_under(level: Shape, finish: Material) -> None:
    """The board in the gap below one of a case's levels. The lowest stands on the plinth."""
    if level.index > 0:
        show(level.resize(y=BOARD).move(y=-BOARD), ("front", "top", "bottom"), finish)


def screen_on_foot(s: Shape) -> None:
    """A flat screen, in a box as deep as its foot."""
    foot, neck, panel = s.split("y", rel(0.025), rel(0.12), flex())
    standing(foot.resize(x=rel(0.35)), IRON)
    walls(neck.resize(x=rel(0.08), z=rel(0.12)), IRON)
    case = panel.resize(z=rel(0.18))
    case.fill(IRON)
    case.face("front").inset(0.012).move(z=min(SKIN, s.size.z / 4)).fill(SCREEN)


def basin(block: Shape, rim: float, finish: Material) -> None:
    """The top of a block, with a hollow in it that has a drain."""
    rim = min(rim, block.size.x / 4, block.size.z / 4)
    block.top().courtyard(rim).fill(finish)
    hollow = block.inset(rim)
    for side in hollow.sides():
        side.turn(2).fill(finish)
    bottom = hollow.resize(y=0)
    bottom.fill(finish)
    drain = min(0.05, hollow.size.x, hollow.size.z)
    bottom.resize(x=drain, z=drain).move(y=min(SKIN, block.size.y)).draw("cylinder", IRON, segments=8)


def tap(s: Shape) -> None:
    """A mixer tap that rises at the back of its box, and reaches to the front."""
    pipe = min(0.028, s.size.x / 4, s.size.y / 4, s.size.z / 4)
    below, spout = s.resize(x=pipe).split("y", flex(), pipe * 0.8)
    walls(below.strip("back", pipe), STEEL)
    spout.fill(STEEL)
    below.strip("front", pipe).strip("top", pipe * 0.8).fill(STEEL)
    for knob in s.strip("back", pipe).resize(x=min(0.16, s.size.x), y=pipe * 1.4).repeat("x", pipe, gap=3.7 * pipe):
        if knob.count == 2:
            standing(knob, STEEL)
