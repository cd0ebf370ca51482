"""Puts a slab behind flat faces. Those in one plane are merged first, and cut into few convex parts."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from cityloom.exporters.solids.boxes import box_points
from cityloom.exporters.solids.hulls import MOST_POINTS
from cityloom.exporters.solids.skin import NEAR, THINNEST, Skin, alike, numbered
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats

#: In metres: a slab's depth if nothing is drawn behind it, which is less than half of an inner wall.
_DEEPEST = 0.05
#: In metres: a face this near to one behind it is paint, and a building's face that is this narrow is trim.
_PAINT, _TRIM = 0.012, 0.025


def slabs(skin: Skin, rows: Rows, is_thing: bool) -> list[Floats]:
    """A thing's slabs stay within its bounds, so that they reach into nothing that it stands on or against."""
    pieces, trim, bounds = list[Floats](), list[Floats](), (skin.lows.min(axis=0), skin.highs.max(axis=0))
    for plane in _planes(skin, rows):
        axes = skin.axes_of(plane)
        corners = skin.corners[plane] @ axes.T
        level = corners[..., 2].mean()
        for outline in _convex_parts(corners[..., :2]):
            face = np.column_stack([outline, np.full(len(outline), level)])
            deepest = _within(face @ axes, -axes[2], *bounds) if is_thing else _DEEPEST
            if (depth := _depth(skin, face, axes, deepest)) is not None:
                is_trim = not is_thing and np.ptp(outline, axis=0).min() < _TRIM
                (trim if is_trim else pieces).append(_slab(face, axes, max(depth, THINNEST)))
    if pieces or len(rows) < len(skin.corners):
        return pieces
    axes = skin.axes_of(rows)
    along = skin.corners.reshape(-1, 3) @ axes.T
    return trim or [box_points(axes, np.minimum(along.min(axis=0), along.max(axis=0) - THINNEST), along.max(axis=0))]


def _planes(skin: Skin, rows: Rows) -> Iterator[Rows]:
    """The triangles of each plane."""
    rows = rows[np.argsort(-skin.areas[rows], kind="stable")]
    for places in alike(numbered(np.rint(skin.normals[rows] * 41).astype(np.intp))):
        left = rows[places]
        while len(left):
            heights = (skin.corners[left] - skin.corners[left[0], 0]) @ skin.normals[left[0]]
            is_in = np.abs(heights).max(axis=1) <= NEAR
            yield left[is_in]
            left = left[~is_in]


def _convex_parts(triangles: Floats) -> Iterator[Floats]:
    """Outlines that cover some triangles of shape (triangles, 3, 2)."""
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    if len(triangles) == 2:
        # Most planes are one rectangle, whose halves have all four of its corners.
        is_low, is_high = triangles - low < NEAR, high - triangles < NEAR
        if (is_low ^ is_high).all() and (is_high.sum(axis=(0, 1)) == 3).all():
            yield np.array([low, [high[0], low[1]], high, [low[0], high[1]]])
            return
    # Growing and shrinking closes the cracks that rounding leaves between faces.
    merged = shapely.union_all(shapely.polygons(triangles), grid_size=NEAR / 10).buffer(NEAR, join_style="mitre")
    for polygon in shapely.get_parts(merged.buffer(-NEAR, join_style="mitre").simplify(NEAR)):
        if not polygon.is_empty:
            rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygon)]
            is_convex = polygon.convex_hull.area - polygon.area < NEAR**2 and len(rings[0]) <= MOST_POINTS // 2
            yield from [rings[0][:-1]] if is_convex else _trapezoids(rings)


def _trapezoids(rings: list[Floats]) -> Iterator[Floats]:
    """Cuts a polygon across x at every corner, and joins the strips that lie between the same two sides."""
    starts, ends = np.concatenate([ring[:-1] for ring in rings]), np.concatenate([ring[1:] for ring in rings])
    lefts, rights = np.minimum(starts[:, 0], ends[:, 0]), np.maximum(starts[:, 0], ends[:, 0])
    slopes = (ends[:, 1] - starts[:, 1]) / np.where(rights > lefts, ends[:, 0] - starts[:, 0], 1)
    spans, growing = list[tuple[int, int, list[float]]](), dict[tuple[int, int], list[float]]()
    for left, right in pairwise(np.unique(starts[:, 0]).tolist()):
        if right - left > NEAR:
            sides = np.flatnonzero((lefts <= left) & (rights >= right))
            heights = starts[sides, 1] + slopes[sides] * ((left + right) / 2 - starts[sides, 0])
            # The same two sides meet again beyond a window, so only the last strip's spans may grow.
            before, growing = growing, {}
            for below, above in sides[np.argsort(heights)].reshape(-1, 2).tolist():
                if (below, above) not in before:
                    spans.append((below, above, before.setdefault((below, above), [left, right])))
                growing[below, above] = before[below, above]
                growing[below, above][1] = right
    for below, above, (left, right) in spans:
        sides, xs = np.array([below, below, above, above]), np.array([left, right, right, left])
        yield np.column_stack([xs, starts[sides, 1] + slopes[sides] * (xs - starts[sides, 0])])


def _within(points: Floats, direction: Floats, low: Floats, high: Floats) -> float:
    """How far some points can move and stay within bounds."""
    room = np.where(direction > 0, high - points.max(axis=0), points.min(axis=0) - low)
    return float(np.min((room + 1e-6) / np.maximum(np.abs(direction), 1e-9), initial=_DEEPEST))


def _depth(skin: Skin, face: Floats, axes: Floats, deepest: float) -> float | None:
    """How far a slab can go before it comes out of a face that looks the other way. None for paint or a sliver."""
    outline = shapely.polygons(face[:, :2]).buffer(-1.5 * NEAR, join_style="mitre")  # type: ignore[union-attr]
    if outline.is_empty:
        return None
    near = skin.near(np.vstack([face + np.array([0, 0, NEAR]), face - [0, 0, max(deepest, _PAINT)]]) @ axes)
    corners, facing = skin.corners[near] @ axes.T, skin.normals[near] @ axes[2]
    depths = face[0, 2] - corners[..., 2]
    is_under = (facing > 0.999) & (depths.min(axis=1) > 2 * NEAR) & (depths.max(axis=1) <= _PAINT)
    if is_under.any():
        under = shapely.union_all(shapely.polygons(corners[is_under, :, :2]), grid_size=NEAR / 10)
        if outline.difference(under).area < 0.01 * outline.area:
            return None
    opposed = np.flatnonzero((facing < -0.05) & (depths.max(axis=1) > -NEAR) & (depths.min(axis=1) < deepest))
    if not len(opposed):
        return deepest
    overlaps = shapely.intersection(shapely.polygons(corners[opposed, :, :2]), outline)
    points, which = shapely.get_coordinates(overlaps, return_index=True)
    rows = opposed[which]
    tilts = (skin.normals[near[rows]] @ axes[:2].T) / facing[rows, None]
    reached = depths[rows, 0] + ((points - corners[rows, 0, :2]) * tilts).sum(axis=1)
    return float(reached[reached > -NEAR].min(initial=deepest))


def _slab(face: Floats, axes: Floats, depth: float) -> Floats:
    low, high = face.min(axis=0), face.max(axis=0)
    is_at_a_corner = (np.minimum(face - low, high - face) < 2 * NEAR).all()
    if is_at_a_corner and shapely.area(shapely.polygons(face[:, :2])) > 0.75 * (high - low)[:2].prod():
        return box_points(axes, low - [0, 0, depth], high)
    return np.asarray(np.vstack([face, face - [0, 0, depth]]) @ axes)
