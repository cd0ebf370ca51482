"""What is asked of a roof, and what comes back."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cityloom.geometry.indices import Mask, Rows, expand
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings

KINDS = ("hip", "gable", "shed", "mansard", "gambrel", "pyramid", "dome")
PARTS = ("slope", "wall", "fascia", "soffit")
SLOPE, WALL, FASCIA, SOFFIT = range(4)


class RoofPlan(NamedTuple):
    """Each column has an entry for each outline, but for `party`. Lengths are metres and angles are degrees."""

    #: x is to the right and y toward the back. Heights are z, from 0.
    outlines: Rings
    #: From 1 to 85. It is that of a mansard's upper slope, of a pyramid's steepest face and of a dome's eaves.
    pitch: Floats
    #: Measured on the level.
    overhang: Floats
    #: NaN, or the height of the highest point, thickness included, which then overrules the pitch.
    height: Floats
    #: 0, or the upright thickness of the covering.
    thickness: Floats
    #: For a mansard or gambrel: the lower slope's pitch, and the height at which it breaks.
    steep: Floats
    knee: Floats
    #: -1 for free, 0 for along x and 1 for along y.
    ridge: Rows
    #: For each edge: it carries an upright wall, with no slope and no overhang.
    party: Mask

    def take(self, rows: Rows) -> "RoofPlan":
        counts = self.outlines.corner_counts
        edges = expand(counts[rows], (counts.cumsum() - counts)[rows])[1]
        pitch, overhang, height, thickness, steep, knee = (column[rows] for column in self[1:7])
        return RoofPlan(
            self.outlines.take(rows),
            pitch,
            overhang,
            height,
            thickness,
            steep,
            knee,
            self.ridge[rows],
            self.party[edges],
        )


class RoofFaces(NamedTuple):
    """An entry for each face, in order of owner, but for `is_simpler`."""

    owner: Rows
    #: An index into PARTS.
    part: Rows
    #: Shape (faces, 3): the lower left corner of the face's box.
    origin: Floats
    #: Shape (faces, 3, 3). The rows are x (level, from left to right as seen from outside), y (up) and z (outward).
    axes: Floats
    #: Each face in its own x and y, from its origin.
    outlines: Rings
    #: For each outline: it got a simpler roof than was asked for.
    is_simpler: Mask

    def take(self, rows: Rows) -> "RoofFaces":
        owner, part, origin, axes = self.owner[rows], self.part[rows], self.origin[rows], self.axes[rows]
        return RoofFaces(owner, part, origin, axes, self.outlines.take(rows), self.is_simpler)


def gathered(some: Sequence[tuple[Rows, RoofFaces]], count: int) -> RoofFaces:
    """The faces of `count` outlines, from those of some rows at a time."""
    is_simpler, none = np.zeros(count, bool), np.zeros(0, np.intp)
    if not some:
        return RoofFaces(none, none, np.zeros((0, 3)), np.zeros((0, 3, 3)), Rings.of(np.zeros((0, 3, 2))), is_simpler)
    for rows, faces in some:
        is_simpler[rows] |= faces.is_simpler
    owner = np.concatenate([rows[faces.owner] for rows, faces in some])
    part, origin, axes = (
        np.concatenate([getattr(one, name) for _, one in some]) for name in ("part", "origin", "axes")
    )
    joined = RoofFaces(owner, part, origin, axes, Rings.join([faces.outlines for _, faces in some]), is_simpler)
    return joined if len(some) == 1 else joined.take(owner.argsort(kind="stable"))


def axes_of(uphill: Floats, sine: Floats | float, cosine: Floats | float) -> Floats:
    """Shape (faces, 3, 3), for faces that rise toward `uphill`, of shape (2, faces). A wall's is its inward normal."""
    x, y = uphill
    axes = np.zeros((len(x), 3, 3))
    axes[:, 0, 0], axes[:, 0, 1] = y, -x
    axes[:, 1, 0], axes[:, 1, 1], axes[:, 1, 2] = x * cosine, y * cosine, sine
    axes[:, 2, 0], axes[:, 2, 1], axes[:, 2, 2] = -x * sine, -y * sine, cosine
    return axes + 0.0
