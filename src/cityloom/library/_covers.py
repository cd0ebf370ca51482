"""Ground for a node that an edit has given a lawn's or a park's goal, whatever shape it has."""

from cityloom.library._faces import LIFT, ground
from cityloom.rules import Material, Shape

#: Nothing is drawn under these. Any other node stands on ground, over which its cover must lie.
BARE = ("Tile", "Small building", "Big building")


def is_on_a_cell(s: Shape) -> bool:
    """Only in a cell of real ground can a shape fail to land, and there it cannot land on two covers."""
    return not (s.on_ground("park") and s.on_ground("water"))


def cover_anew(s: Shape, material: Material, former_goal: str) -> None:
    if is_on_a_cell(s):
        s.fill(material)
    else:
        ground(s).move(y=0 if former_goal in BARE else LIFT).fill(material)
