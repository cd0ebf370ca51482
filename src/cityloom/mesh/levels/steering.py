"""The attribute by which a grammar steers its levels."""

from cityloom.engine.tree import ParseTree
from cityloom.mesh.layers import Mask, where_in_force


def steering(tree: ParseTree) -> tuple[Mask, Mask]:
    """The nodes that are drawn only at full detail, and those that are never simplified."""
    return where_in_force(tree, "detail", "near"), where_in_force(tree, "detail", "keep")
