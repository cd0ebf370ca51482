"""A grammar of instances: two open buildings with a totem on each floor, a patio, and a lawn of many tufts."""

from cityloom.rules import Shape, material, rule

STONE = material("stone", color="#808080")
PAINT = material("paint", color="#e00000")
PAVING = material("paving", texture="brick", color="#e00000")
ROOF = material("roof", color="#0000e0")


@rule("Plot")
def plot(s: Shape) -> None:
    s.resize(x=40, z=40).fill(STONE)
    for side in (-6, 6):
        s.resize(x=8, z=8).move(x=side).extrude(8).goal("Building", side=side)


@rule("Building")
def pavilion(s: Shape) -> None:
    s.top().fill(ROOF)
    for storey in s.repeat("y", 4):
        storey.goal("Floor", level=storey.index)


@rule("Floor")
def floor(s: Shape) -> None:
    s.resize(y=0.1).fill(STONE)
    s.resize(x=3, y=3, z=3).turn(1).goal("Totem")


@rule("Totem", variants=1, drawn_at=(2, 2, 2))
def totem(s: Shape) -> None:
    """Once it is turned and scaled, its block is 1.5 m along the city's x, 1.5 m high, and 3 m along z."""
    s.resize(y=1, z=1).fill(PAINT)
    s.resize(x=0.5, y=0.5, z=0.5).move(y=1.5).draw("sphere", PAINT, segments=32)


@rule("Patio")
def patio(s: Shape) -> None:
    s.resize(x=40, z=40).extrude(0.2).fill(PAVING)


@rule("Lawn")
def lawn(s: Shape) -> None:
    s.resize(x=40, z=40).fill(STONE)
    for row in s.resize(x=16, z=16).move(z=-10).repeat("z", 0.25):
        for spot in row.repeat("x", 0.25):
            spot.extrude(0.25).goal("Tuft")


@rule("Tuft", variants=1)
def tuft(s: Shape) -> None:
    s.resize(x=0.05, z=0.05).fill(PAINT)
