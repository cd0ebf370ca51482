"""What real data says about start shapes, beyond their attributes."""

from dataclasses import dataclass

from cityloom.engine.primitives import Floats
from cityloom.engine.values import Lanes


@dataclass
class Surroundings:
    #: Each one's properties, as text.
    tags: list[dict[str, str]]
    #: Shape (stretches, 6): x and z of both ends of a wall against a neighbour, from its start shape's origin, and
    #: that neighbour's bottom and top. Those of start shape i are from `firsts[i]` to `firsts[i + 1]`.
    shared: Floats
    firsts: Lanes
