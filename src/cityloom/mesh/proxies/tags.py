"""Which of the meshes that are drawn can hide others."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.material import Material
from cityloom.mesh.surface import Mesh

TAG, OCCLUDER, OCCLUDEE = "occlusion", "occluder", "occludee"
#: In square metres: the least triangle that hides anything worth knowing of.
_LARGE = 0.5


def is_opaque(material: Material) -> bool:
    return material.alpha_mode == "OPAQUE" or (material.alpha_mode is None and material.opacity == 1)


def are_large(corners: NDArray[Any]) -> NDArray[np.bool_]:
    """For triangles of shape (n, 3, 3)."""
    twice = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.asarray((twice**2).sum(axis=1) >= (2 * _LARGE) ** 2)


def tag(mesh: Mesh, is_model: bool) -> dict[str, Any]:
    """A glTF node's extras: each primitive's tag, and the mesh's, which occludes if any of those does."""
    each = [
        OCCLUDER if is_opaque(one.material) and are_large(one.vertices[:, :3][one.triangles()]).any() else OCCLUDEE
        for one in mesh
    ]
    return {TAG: OCCLUDER if OCCLUDER in each else OCCLUDEE, f"{TAG}_of_primitives": each}
