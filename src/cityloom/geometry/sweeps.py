"""A cross-section run along straight stretches, each in its own axes: x along it from 0, y up and z out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings
from cityloom.geometry.tiling import tiles

_ROUNDING = 1e-9


class Stretches(NamedTuple):
    length: Floats
    #: Shape (stretches, 2, 2): at each end, left first, how far a point reaches past it for each metre out and up.
    reach: Floats
    #: Shape (stretches, 2): whether each end is closed.
    is_closed: NDArray[np.bool_]
    #: Which cross-section each has.
    profile: Rows


class Facets(NamedTuple):
    """Flat faces of four corners, of which the last two may be one."""

    stretch: Rows
    #: Shapes (facets, 3, 3) and (facets, 4, 3): each one's axes, and its corners along those of its stretch.
    axes: Floats
    corners: Floats


def outward_facing(profiles: Floats) -> Floats:
    """Cross-sections of shape (profiles, points, 2), each in the order that has its solid on the left."""
    return np.asarray(np.where((_sections(profiles).areas < 0)[:, None, None], profiles[:, ::-1], profiles))


def strips(stretches: Stretches, profiles: Floats) -> Facets:
    """A face for each stretch and each step of its cross-section. One that encloses nothing is seen from both sides."""
    steps = np.stack([profiles[:, :-1], profiles[:, 1:]], axis=2)
    steps = np.concatenate([steps, steps[:, :, ::-1]], axis=1)
    lengths = np.sqrt(((steps[:, :, 1] - steps[:, :, 0]) ** 2).sum(axis=2))
    lengths[np.abs(_sections(profiles).areas) > _ROUNDING, steps.shape[1] // 2 :] = 0
    stretch, step = np.nonzero((lengths > _ROUNDING)[stretches.profile])
    ends, length = steps[stretches.profile[stretch], step], lengths[stretches.profile[stretch], step]
    left, right = (_along(stretches, stretch, end, ends) for end in (0, 1))
    # Between two inner corners, a short stretch closes up before its far side.
    middle = (left + right) / 2
    x = np.column_stack([np.minimum(left, middle), np.maximum(right, middle)])[:, [0, 2, 3, 1]]
    (out, up), axes = ((ends[:, 1] - ends[:, 0]) / length[:, None]).T, np.zeros((len(step), 3, 3))
    axes[:, 0, 0], axes[:, 1, 1], axes[:, 1, 2], axes[:, 2, 1], axes[:, 2, 2] = 1, up, out, -out, up
    return Facets(stretch, axes, np.dstack([x, ends[:, [0, 0, 1, 1], ::-1]]))


def caps(stretches: Stretches, profiles: Floats) -> Facets:
    """The cross-section at each closed end."""
    sections = _sections(profiles).cleaned()
    owner, points, _ = tiles(sections)
    stretch, end = np.nonzero(stretches.is_closed)
    first, past = (np.searchsorted(owner, stretches.profile[stretch], side) for side in ("left", "right"))
    cap, tile = expand(past - first, first)
    stretch, end, points = stretch[cap], end[cap], points[tile]
    points = np.where(end[:, None, None], points[:, ::-1], points)  # the right end is seen from the other side
    corners = np.dstack([_along(stretches, stretch, end, points), points[..., ::-1]])
    (per_out, per_up), way = stretches.reach[stretch, end].T, 2.0 * end - 1
    normal, across = np.column_stack([way, -per_up, -per_out]), np.column_stack([-per_out, 0 * way, -way])
    normal, across = (one / np.sqrt((one * one).sum(axis=1, keepdims=True)) for one in (normal, across))
    return Facets(stretch, np.stack([across, np.cross(normal, across), normal], axis=1), corners)


def _along(stretches: Stretches, stretch: Rows, end: Rows | int, points: Floats) -> Floats:
    """The x of points of a cross-section, of shape (stretches, points, 2), at one end."""
    past = (points * stretches.reach[stretch, end, None]).sum(axis=2)
    return np.asarray(np.where(np.reshape(end, (-1, 1)), stretches.length[stretch, None] + past, -past))


def _sections(profiles: Floats) -> Rings:
    """Each as a ring. One that has an end on the wall is closed along the wall, and any other directly."""
    ends = profiles[:, [-1, 0]].copy()
    is_open = (np.abs(ends[:, 0] - ends[:, 1]) > _ROUNDING).any(axis=1)
    ends[is_open & (np.abs(ends[..., 0]) <= _ROUNDING).any(axis=1), :, 0] = 0
    return Rings.of(np.concatenate([profiles, ends], axis=1))
