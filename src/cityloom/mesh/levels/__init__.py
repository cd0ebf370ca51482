"""Lower levels of detail, each a smaller set of leaves on the same parse tree."""

from cityloom.mesh.levels.simplify import Level, simplify

__all__ = ["Level", "simplify"]
