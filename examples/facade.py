"""A ten-storey block of 1,000 quads: the facade benchmark."""

from cityloom.rules import Shape, flex, material, param, rule

BRICK = material("brick", color="#9c4a35", roughness=0.9)
GLASS = material("glass", color="#a8c8dc", opacity=0.4)
STOREY = param("storey_height", 3.0)


@rule("Block")
def block(lot: Shape) -> None:
    mass = lot.resize(x=24, z=16).extrude(10 * STOREY)
    for wall in mass.sides():
        for storey in wall.repeat("y", STOREY):
            for bay in storey.repeat("x", 4.0):
                bay.goal("Bay", sill=1.0)


@rule("Bay")
def bay(s: Shape, sill: float = 0.9) -> None:
    left, middle, right = s.split("x", flex(), 2.0, flex())
    below, window, above = middle.split("y", sill, 1.5, flex())
    for part in (left, right, below, above):
        part.fill(BRICK)
    window.fill(GLASS)
