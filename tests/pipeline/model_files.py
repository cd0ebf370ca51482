"""Model files for tests to place."""

import numpy as np

from tests.assets.samples import Glb

_FACES = ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")


def boxes_obj(*boxes):
    """An OBJ file of boxes, each given by its lowest and its highest corner."""
    lines = []
    for low, high in boxes:
        lines += [f"v {x} {y} {z}" for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
        lines += ["f " + " ".join(str(int(corner) - 9) for corner in face.split()) for face in _FACES]
    return "\n".join(lines) + "\n"


def hills(across, deep):
    """A GLB of a bumpy sheet with a vertex at every whole x and z, and its triangles' corners."""
    x, z = np.divmod(np.arange(across * deep), deep)
    positions = np.stack([x, x * z % 7, z], 1)
    first = np.flatnonzero((x < across - 1) & (z < deep - 1))[:, None]
    triangles = (first + np.array([0, 1, deep, 1, deep + 1, deep])).reshape(-1, 3)
    glb = Glb().primitive(positions, triangles.ravel(), NORMAL=np.tile([0, 1, 0], (len(x), 1)))
    return bytes(glb), positions[triangles]
