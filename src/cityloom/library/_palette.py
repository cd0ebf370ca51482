"""The library's materials."""

from cityloom.rules import material

ASPHALT = material("asphalt", color="#4a4c50", roughness=0.95)
PAVING = material("paving", color="#b4b0a6", roughness=0.9)
GRASS = material("grass", color="#748f55", roughness=1)
CONCRETE = material("concrete", color="#a5a49e", roughness=0.9)
BRICK = material("brick", color="#9c5a45", roughness=0.9)
PLASTER = material("plaster", color="#e2dac8")
SANDSTONE = material("sandstone", color="#cbb591")
STEEL = material("steel", color="#59626b", metallic=0.6, roughness=0.5)
GLASS = material("glass", color="#5f7f96", metallic=0.3, roughness=0.15)
ROOFING = material("roofing", color="#62605e", roughness=0.95)
WOOD = material("wood", color="#5d3f2a")
