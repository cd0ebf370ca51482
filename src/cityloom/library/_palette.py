"""The library's materials. They are few, because each one is a draw call in every mesh that uses it."""

from cityloom.rules import material

# The ground
ASPHALT = material("asphalt", color="#58595c", roughness=0.95)
MARKING = material("road marking", color="#e4e2da", roughness=0.9)
PAVING = material("paving", color="#c6c1b6", roughness=0.9, texture="paving", texture_size=1.4)
SETTS = material("setts", color="#c2ad94", roughness=0.9, texture="paving", texture_size=0.6)
GRASS = material("grass", color="#71894b", roughness=1)
SOIL = material("soil", color="#51432f", roughness=1)

# Plants
BARK = material("bark", color="#57483a", roughness=1)
LEAVES = material("leaves", color="#587a3b", roughness=1)
LIGHT_LEAVES = material("light leaves", color="#738c43", roughness=1)
DARK_LEAVES = material("dark leaves", color="#456639", roughness=1)

# Walls
RED_BRICK = material("red brick", color="#b56f57", roughness=0.9, texture="brick")
BROWN_BRICK = material("brown brick", color="#94715f", roughness=0.9, texture="brick")
BUFF_BRICK = material("buff brick", color="#dcc096", roughness=0.9, texture="brick")
WHITE_PLASTER = material("white plaster", color="#e6e0d2", roughness=0.9)
OCHRE_PLASTER = material("ochre plaster", color="#d9b67c", roughness=0.9)
SAGE_PLASTER = material("sage plaster", color="#aab5a2", roughness=0.9)
LIMESTONE = material("limestone", color="#e3d8c1", roughness=0.85, texture="paving", texture_size=1.5)
GRANITE = material("granite", color="#8f8d8b", roughness=0.7, texture="paving", texture_size=1.5)
CONCRETE = material("concrete", color="#b0aea7", roughness=0.9)
BLUE_PANEL = material("blue panel", color="#647d90", metallic=0.5, roughness=0.3)
BRONZE_PANEL = material("bronze panel", color="#54483e", metallic=0.5, roughness=0.4)
BRICKS = (RED_BRICK, BROWN_BRICK, BUFF_BRICK)
MASONRY = (RED_BRICK, RED_BRICK, BROWN_BRICK, BUFF_BRICK, WHITE_PLASTER, WHITE_PLASTER, OCHRE_PLASTER, SAGE_PLASTER)

# Roofs
CLAY_TILES = material("clay tiles", color="#b0644a", roughness=0.85, texture="shingle", texture_size=1.6)
BROWN_TILES = material("brown tiles", color="#7d5c4c", roughness=0.85, texture="shingle", texture_size=1.6)
SLATE = material("slate", color="#646a74", roughness=0.7, texture="shingle", texture_size=1.6)
FELT = material("roofing felt", color="#6c6c6d", roughness=0.95)
GRAVEL = material("gravel", color="#98948a", roughness=1)
TILES = (CLAY_TILES, CLAY_TILES, BROWN_TILES, SLATE, SLATE)

# Glass is opaque and mirrors the sky, since there is nothing behind it.
GLASS = material("glass", color="#4f6270", metallic=0.7, roughness=0.1)
BLINDS = material("glass with blinds", color="#8e999c", metallic=0.4, roughness=0.15)
OFFICE_GLASS = material("office glass", color="#8fb0c6", metallic=0.7, roughness=0.08)
SHOP_GLASS = material("shop glass", color="#66737a", metallic=0.7, roughness=0.08, emissive="#40362a")

# Fittings
WHITE = material("white paint", color="#efece3", roughness=0.6)
GREEN = material("green paint", color="#33614f", roughness=0.45)
RED = material("red paint", color="#8c3229", roughness=0.45)
BLUE = material("blue paint", color="#345278", roughness=0.45)
IRON = material("iron", color="#2c2f33", roughness=0.55)
STEEL = material("steel", color="#a9aeb2", metallic=0.6, roughness=0.45)
LAMPLIGHT = material("lamplight", color="#fff3d6", emissive="#ffe2a8")
WOOD = material("wood", color="#b98a5c", roughness=0.6, texture="wood")
FABRIC = material("fabric", color="#6f8190", roughness=1)
PAINTS = (GREEN, GREEN, RED, RED, BLUE, BLUE, IRON)
