"""Hip, gable and shed roofs of no thickness over plain rectangles, in closed form.

Each of the four sides carries one face, a slope or a wall, and each face is a trapezium or a triangle.
"""

import numpy as np

from cityloom.geometry.angles import sin_cos
from cityloom.geometry.indices import Mask
from cityloom.geometry.rings import Rings
from cityloom.geometry.roofs.plans import SLOPE, WALL, RoofFaces, RoofPlan, axes_of
from cityloom.geometry.skeleton.arrays import marked

#: For the front, right, back and left: the inward normal, and where the side begins, as shares of the box.
_INWARD = np.array([[0.0, -1, 0, 1], [1, 0, -1, 0]])
_BEGINS = np.array([[False, True, True, False], [False, False, True, True]])
_PARTS = {"hip": [SLOPE] * 4, "gable": [SLOPE, WALL] * 2, "shed": [SLOPE, WALL, WALL, WALL]}
#: How far the left and the right of each face's top lie in from those of its foot, as shares of its width.
_LEANS = {"gable": np.array([[0, 0.5, 0, 0.5]] * 2), "shed": np.array([[0.0, 1, 0, 0], [0, 0, 0, 1]])}


def is_rectangle(outlines: Rings) -> Mask:
    """Four corners, and edges along x and y by turns."""
    (x, y), owner = outlines.steps.T == 0, outlines.owner_of_point
    is_odd = marked(owner[(x == y) | (x == x[outlines.following])], outlines.count)
    return np.asarray(~is_odd & (outlines.corner_counts == 4))


def is_plain(kind: str, plan: RoofPlan) -> Mask:
    has_party = marked(plan.outlines.owner_of_point[plan.party], plan.outlines.count)
    return np.asarray(~has_party & (plan.thickness == 0) & (kind in _PARTS))


def box_faces(kind: str, plan: RoofPlan) -> RoofFaces:
    """Four for each box, anticlockwise from the front, or from the right if the ridge runs along y."""
    count, corners = plan.outlines.count, plan.outlines.points.reshape(-1, 4, 2)
    low, high = np.minimum(corners[:, 0], corners[:, 2]).T, np.maximum(corners[:, 0], corners[:, 2]).T
    size = high - low
    side = (np.where(plan.ridge < 0, size[1] > size[0], plan.ridge == 1)[:, None] + np.arange(4)) & 3
    length = np.where(side & 1, size[1, :, None], size[0, :, None])
    is_slope, overhang, depth = np.array(_PARTS[kind]) == SLOPE, plan.overhang[:, None], length[:, 1:2]
    reach = {"hip": np.minimum(length[:, :1], depth) / 2, "gable": depth / 2, "shed": depth + overhang}[kind]
    sine, cosine = sin_cos(plan.pitch[:, None])
    if not (is_free := np.isnan(height := plan.height[:, None])).all():
        slant = np.sqrt(height * height + reach * reach)
        sine, cosine = np.where(is_free, sine, height / slant), np.where(is_free, cosine, reach / slant)

    grade, out = sine / cosine, overhang * is_slope
    width = length + 2 * out
    rise = np.where(is_slope, (reach + overhang) / cosine, (depth if kind == "shed" else reach) * grade)
    left, right = (reach + overhang,) * 2 if kind == "hip" else _LEANS[kind][:, None] * width
    points = np.zeros((count, 4, 4, 2))
    points[:, :, 1, 0], points[:, :, 2, 0], points[:, :, 3, 0] = width, width - right, left
    points[:, :, 2:, 1] = rise[..., None]
    is_kept = np.ones((count, 4, 4), bool)
    is_kept[:, :, 3] = width - right - left > 1e-9

    x, y = inward = _INWARD[:, side]
    begin = np.where(_BEGINS[:, side], high[..., None], low[..., None])
    origin = np.stack([begin[0] - out * (x + y), begin[1] - out * (y - x), -out * grade + 0.0], axis=-1)
    axes = axes_of(inward.reshape(2, -1), np.where(is_slope, sine, 1).ravel(), np.where(is_slope, cosine, 0).ravel())
    faces = np.arange(4 * count)
    rings = Rings(points[is_kept], 3 + is_kept[:, :, 3].ravel(), np.zeros(len(faces), bool), faces, len(faces))
    return RoofFaces(
        faces >> 2, np.tile(_PARTS[kind], count), origin.reshape(-1, 3), axes, rings, np.zeros(count, bool)
    )
