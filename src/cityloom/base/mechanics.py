"""The attributes that say how a node moves and what it weighs. The nodes below it do not take them on."""

#: Holds [HINGE, edge, low, high, toward, x, y, z] or [SLIDE, toward, low, high]. Any other value is the grammar's own.
JOINT = "joint"
HINGE, SLIDE = "hinge", "slide"
CLASS, MASS, MOVES = "body_class", "body_mass", "body_moves"

#: Each face's outward direction, along a shape's own axes.
FACES = {
    "right": (1, 0, 0),
    "left": (-1, 0, 0),
    "top": (0, 1, 0),
    "bottom": (0, -1, 0),
    "front": (0, 0, 1),
    "back": (0, 0, -1),
}
AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}
#: The furthest that a hinge turns each way, in degrees, and that a slide goes or a hinge is shifted, in metres.
WIDEST_TURN, LONGEST_TRAVEL = 360, 1000
#: In kilograms.
LIGHTEST, HEAVIEST = 0.001, 1e9


def is_nodes_own(name: str, value: object) -> bool:
    """Whether an attribute is one of these."""
    is_joint = name == JOINT and isinstance(value, list) and len(value) >= 4 and value[0] in (HINGE, SLIDE)
    return is_joint or name in (CLASS, MASS, MOVES)
