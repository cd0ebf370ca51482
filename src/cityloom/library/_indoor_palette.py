"""What rooms and their items are made from.

Items also use the outdoor paints and metals, because each material is a draw call.
"""

from cityloom.rules import material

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
LINEN = material("linen", color="#e6d9bd", roughness=1)
ORANGE = material("orange", color="#dd7a26", roughness=0.6)
BRASS = material("brass", color="#c2a04c", metallic=0.6, roughness=0.35)
TEAL_VINYL = material("teal vinyl", color="#5ea3a8", roughness=0.5)

# Lights
WARM_GLOW = material("warm glow", color="#fff6e2", emissive="#ffe9c4")
COOL_GLOW = material("cool glow", color="#f7faff", emissive="#eef4ff")
RED_GLOW = material("red glow", color="#a01410", emissive="#d8160f")
GREEN_GLOW = material("green glow", color="#0a6e34", emissive="#0a9c47")
