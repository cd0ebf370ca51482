"""What a node draws, as the few convex pieces that a physics engine collides. Rooms and shelves stay hollow."""

import numpy as np

from cityloom.exporters.scene import SceneNode
from cityloom.exporters.solids.boxes import SolidBox, as_box, uncovered
from cityloom.exporters.solids.hulls import hull_triangles
from cityloom.exporters.solids.patches import patches
from cityloom.exporters.solids.shells import shells
from cityloom.exporters.solids.skin import Skin
from cityloom.exporters.solids.slabs import slabs
from cityloom.geometry.primitives import Floats

__all__ = ["SolidBox", "as_box", "convex_pieces", "hull_triangles"]


def convex_pieces(node: SceneNode) -> list[Floats]:
    """Arrays of shape (points, 3) in the node's coordinates, for its own parts. Each stands for its convex hull.

    Every piece has a volume, and a node that has a triangle with an area has a piece. `as_box` says which are boxes,
    and `hull_triangles` gives any of them faces.
    """
    drawn = [part.vertices["positions"][part.triangles] for part in node.parts]
    skin = Skin.of(np.concatenate([np.empty((0, 3, 3)), *drawn]))
    if not len(skin.corners):
        return []
    is_thing = node.kind in ("item", "part")
    solids, flat, curved = shells(skin, is_thing)
    solids += [piece for rows in curved for piece in patches(skin, rows)]
    return uncovered(solids + slabs(skin, flat, is_thing))
