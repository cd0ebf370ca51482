"""Grammars of the goal "Block" that are built in other ways than the library's."""

from tests.pipeline.cities import grammar

_BAYS = """
    GLASS = material("glass", color="#0000ff", opacity=0.4)

    def pierce(wall, thickness):
        for storey in wall.repeat("y", 3):
            for bay in storey.repeat("x", 3):
                left, middle, right = bay.split("x", flex(), 1.2, flex())
                below, window, above = middle.split("y", 1, 1.4, flex())
                for part in (left, right, below, above):
                    if thickness > 0:
                        part.move(z=-thickness).extrude(thickness).fill(RED)
                    else:
                        part.fill(RED)
                window.move(z=-thickness / 2).fill(GLASS)
"""

#: Each with the most of its triangles that its coarse level has, and the least overlap of its silhouettes.
ODD_BUILDINGS = {
    name: (grammar(_BAYS + rules), *limits)
    for name, (rules, *limits) in {
        "walls of boxes, in one rule": (
            """
    @rule("Block")
    def block(s):
        mass = s.resize(x=24, z=15).extrude(18)
        mass.top().fill(GREEN)
        for wall in mass.sides():
            pierce(wall, 0.3)
""",
            0.03,
            0.99,
        ),
        "walls at any angle": (
            """
    @rule("Block")
    def block(s):
        for row in s.repeat("z", 30):
            for lot in row.repeat("x", 30):
                lot.resize(x=15, z=12).rotate("y", lot.uniform(0, 90)).extrude(3 * lot.randint(3, 8)).goal("Building")

    @rule("Building")
    def building(s):
        s.top().fill(GREEN)
        for wall in s.sides():
            pierce(wall, 0)
""",
            0.03,
            0.99,
        ),
        "a round tower of small panels": (
            """
    @rule("Block")
    def block(s):
        for number in range(60):
            ring = s.resize(x=0.315, z=6).rotate("y", number * 6).extrude(12)
            for panel in ring.face("front").repeat("y", 0.3):
                panel.fill(RED)
""",
            0.03,
            0.99,
        ),
        "a dome of small panels, on a hall": (
            """
    @rule("Block")
    def block(s):
        hall = s.resize(x=30, z=30).extrude(6)
        hall.fill(RED)
        for turn in range(40):
            for rise in range(10):
                arm = hall.top().resize(x=1, z=9).move(y=-0.36).extrude(0.72)
                arm = arm.rotate("y", turn * 9).rotate("x", -9 * rise - 4.5)
                arm.face("front").resize(x=0.72 - rise * rise * 0.006).fill(BLUE)
""",
            1,
            0.93,
        ),
        "a glass tower": (
            """
    @rule("Block")
    def block(s):
        mass = s.resize(x=18, z=18).extrude(30)
        mass.top().fill(GREEN)
        for wall in mass.sides():
            for storey in wall.repeat("y", 3):
                for bay in storey.repeat("x", 1.5):
                    post, pane = bay.split("x", 0.08, flex())
                    post.extrude(0.1).fill(RED)
                    pane.fill(GLASS)
""",
            0.03,
            0.97,
        ),
        "a wall of bricks": (
            """
    @rule("Block")
    def block(s):
        mass = s.resize(x=8, z=6).extrude(4)
        mass.top().fill(GREEN)
        for wall in mass.sides():
            for course in wall.repeat("y", 0.2):
                for brick in course.repeat("x", 0.35):
                    brick.fill(brick.choice([RED, GREEN, BLUE]))
""",
            0.03,
            0.99,
        ),
        "a hall on columns": (
            """
    @rule("Block")
    def block(s):
        below, roof = s.resize(x=30, z=18).extrude(8).split("y", flex(), 1)
        roof.fill(GREEN)
        for wall in below.sides():
            for bay in wall.repeat("x", 3):
                bay.resize(x=0.6).move(z=-0.6).extrude(0.6).goal("Column")

    @rule("Column")
    def column(s):
        s.draw("cylinder", RED)
""",
            0.3,
            0.9,
        ),
    }.items()
}
