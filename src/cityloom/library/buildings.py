"""Small and big buildings: a mass on a lot, its storeys, and their windows and entrance."""

from cityloom.library._palette import BRICK, CONCRETE, GLASS, PLASTER, ROOFING, SANDSTONE, STEEL, WOOD
from cityloom.rules import Material, Shape, flex, param, rule

STOREY = param("storey_height", 3.0, low=2.5, high=6)


def mass(lot: Shape, width: float, depth: float, storeys: int) -> Shape:
    return lot.resize(x=width * lot.size.x, z=depth * lot.size.z).extrude(storeys * STOREY)


@rule("Small building")
def house(lot: Shape) -> None:
    lot.goal("Garden")
    mass(lot, 0.5, 0.42, lot.randint(1, 2)).goal("House", wall=lot.choice([BRICK, PLASTER]), glazing=0.4)


@rule("Small building")
def terrace(lot: Shape) -> None:
    lot.goal("Garden")
    for home in mass(lot, 0.9, 0.5, 3).repeat("x", 7):
        home.goal("House", wall=home.choice([BRICK, PLASTER, SANDSTONE]), glazing=0.4)


@rule("Small building")
def flats(lot: Shape) -> None:
    mass(lot, 0.85, 0.75, lot.randint(4, 6)).goal("_Building", wall=lot.choice([BRICK, SANDSTONE]), glazing=0.55)


@rule("Small building")
def shop(lot: Shape) -> None:
    mass(lot, 0.9, 0.85, lot.randint(1, 2)).goal("_Building", wall=CONCRETE, glazing=0.85)


@rule("Big building")
def tower(lot: Shape) -> None:
    mass(lot, 0.6, 0.6, lot.randint(12, 30)).goal("_Building", wall=lot.choice([STEEL, CONCRETE]), glazing=0.9)


@rule("Big building")
def slab(lot: Shape) -> None:
    lot.goal("Garden")
    mass(lot, 0.9, 0.4, lot.randint(6, 12)).goal("_Building", wall=lot.choice([PLASTER, BRICK]), glazing=0.6)


@rule("House")
@rule("_Building")
def building(s: Shape) -> None:
    for storey in s.repeat("y", STOREY):
        storey.goal("Floor", level=storey.index)
    s.top().goal("Roof")


@rule("Floor")
def floor(s: Shape, level: int = 0) -> None:
    for side in s.sides():
        for bay in side.repeat("x", 3.2):
            is_door = level == 0 and side.index == 0 and bay.index == bay.count // 2
            bay.goal("Entrance" if is_door else "Window")


@rule("Window")
def window(s: Shape, wall: Material = PLASTER, glazing: float = 0.5) -> None:
    left, middle, right = s.split("x", flex(), glazing * s.size.x, flex())
    below, pane, above = middle.split("y", 0.9, flex(), 0.5)
    for part in (left, right, below, above):
        part.fill(wall)
    pane.fill(GLASS)


@rule("Entrance")
def entrance(s: Shape, wall: Material = PLASTER) -> None:
    left, middle, right = s.split("x", flex(), 1.2, flex())
    door, above = middle.split("y", 2.2, flex())
    for part in (left, right, above):
        part.fill(wall)
    door.fill(WOOD)


@rule("Roof")
def roof(s: Shape) -> None:
    s.inset(-0.2).extrude(0.3).fill(ROOFING)
