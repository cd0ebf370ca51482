"""The materials that only a style, a special building or a footprint's data calls for."""

from cityloom.rules import material

PARIS_STONES = (
    material("cream stone", color="#eadcbd", roughness=0.85),
    material("pale stone", color="#e9e1cf", roughness=0.85),
    material("weathered stone", color="#d3c4a6", roughness=0.85),
)
DRESSED_STONE = material("dressed stone", color="#e6dbc3", roughness=0.8)
JOINT = material("stone joint", color="#8d826d", roughness=1)
ZINC = material("zinc", color="#7d8894", metallic=0.3, roughness=0.55)

STOCK_BRICK = material("stock brick", color="#bfa071", roughness=0.9, texture="brick")
DARK_BRICK = material("dark red brick", color="#9c5644", roughness=0.9, texture="brick")

ROSE_PLASTER = material("rose plaster", color="#d9a08a", roughness=0.9)
SIENNA_PLASTER = material("sienna plaster", color="#c9824f", roughness=0.9)
LEMON_PLASTER = material("lemon plaster", color="#ead08c", roughness=0.9)
LIMEWASH = material("limewash", color="#f3eee2", roughness=0.9)
PANTILES = material("pantiles", color="#cf7f52", roughness=0.85, texture="shingle", texture_size=2)
FADED_PANTILES = material("faded pantiles", color="#c8946c", roughness=0.85, texture="shingle", texture_size=2)
OLD_TILES = material("old tiles", color="#94503c", roughness=0.85, texture="shingle", texture_size=1.6)

OAK = material("dark oak", color="#3f2d21", roughness=0.8)
OXBLOOD = material("oxblood oak", color="#69291f", roughness=0.8)
BOARDS = material("weathered boards", color="#8d7458", roughness=0.9, texture="wood")
RUBBLE = material("rubble stone", color="#b9ad97", roughness=0.95, texture="brick", texture_size=2.6)
SANDSTONE = material("sandstone", color="#c09a7c", roughness=0.95, texture="brick", texture_size=2.6)

#: The opaque glass between a curtain wall's storeys, and the glass that goes with each.
SPANDRELS = (
    material("blue spandrel", color="#41678a", metallic=0.7, roughness=0.15),
    material("green spandrel", color="#4c7d78", metallic=0.7, roughness=0.15),
    material("silver spandrel", color="#b3bec6", metallic=0.7, roughness=0.2),
    material("smoked spandrel", color="#2f3944", metallic=0.7, roughness=0.15),
)
TINTS = (
    material("blue glass", color="#6fa0cc", metallic=0.85, roughness=0.06),
    material("green glass", color="#86b9b0", metallic=0.85, roughness=0.06),
    material("silver glass", color="#9db6c8", metallic=0.85, roughness=0.06),
    material("smoked glass", color="#566878", metallic=0.85, roughness=0.06),
)
STAINED_GLASS = material("stained glass", color="#34405e", metallic=0.5, roughness=0.25)
COPPER = material("weathered copper", color="#79a893", roughness=0.6)
THATCH = material("thatch", color="#a8925e", roughness=1)
