"""A grammar for a 4 × 3 city in which no two directions look alike."""

from cityloom.rules import Shape, material, rule

GROUND = material("ground", color="#808080")
ROOF = material("roof", color="#e0e000")
STUD = material("stud", color="#e000e0")
STATUE = material("statue", color="#00e0e0")
WALLS = {
    "north": material("red", color="#e00000"),
    "east": material("green", color="#00e000"),
    "south-west": material("blue", color="#0000e0"),
}


@rule("Plot")
def plot(s: Shape) -> None:
    s.fill(GROUND)
    lot = s.resize(x=40, z=40)
    if s.center.x == 90 and s.center.z == -150:
        lot.extrude(120).goal("Building", quarter="north", storeys=40)
    elif s.center.x == 210 and s.center.z == -90:
        lot.extrude(75).goal("Building", quarter="east", storeys=25)
    elif s.center.x == 30 and s.center.z == -30:
        lot.extrude(48).goal("Building", quarter="south-west", storeys=16)


@rule("Building")
def tower(s: Shape, quarter: str) -> None:
    for wall in s.sides():
        wall.fill(WALLS[quarter])
    s.top().fill(ROOF)
    s.goal("Trim")
    # It stands outside, where a picture can tell whether the interior is shown.
    s.resize(1, 2, 1).move(x=3, z=21).goal("Statue", layer="interior")


@rule("Trim")
def trim(s: Shape) -> None:
    """Parts so small that only full detail has them, in a row at eye level."""
    for wall in s.sides():
        for step in range(-9, 10):
            wall.resize(x=0.2, y=0.2).move(x=2 * step, y=1.6).extrude(0.1).draw("sphere", STUD, segments=8)


@rule("Statue")
def statue(s: Shape) -> None:
    s.fill(STATUE)
