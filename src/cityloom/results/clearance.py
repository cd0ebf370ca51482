"""How far boxes can turn or slide before they meet others. Each is tried at even steps along its way."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.primitives import Floats
from cityloom.results.scopes import Scopes

_STEPS = 36
#: In metres. Boxes that overlap by less only touch.
_TOUCH = 0.003
#: Neighbours are sought within layers of this height, so that the storeys of a tower are not each other's.
_LAYER = 3.0
_MOVERS_AT_ONCE, _PAIRS_AT_ONCE = 2048, 32_768


class Cuboids(NamedTuple):
    """Shapes (n, 3), (n, 3, 3) with an axis in each row, and (n, 3)."""

    centres: Floats
    axes: Floats
    halves: Floats

    @classmethod
    def of(cls, *some: Scopes) -> "Cuboids":
        axes = np.concatenate([scopes.axes[scopes.basis] for scopes in some])
        halves = np.concatenate([scopes.sizes.T for scopes in some]) / 2
        origins = np.concatenate([scopes.origins.T for scopes in some])
        return cls(origins + np.einsum("ni,nij->nj", halves, axes), axes, halves)

    def take(self, rows: Rows) -> "Cuboids":
        return Cuboids(*(column[rows] for column in self))

    def reach(self, ways: Floats) -> Floats:
        """How far each extends from its centre along each of its own row of directions, of shape (n, k, 3)."""
        return np.asarray((abs(ways @ self.axes.swapaxes(1, 2)) * self.halves[:, None]).sum(axis=2))


class Motions(NamedTuple):
    """Each turns by `turn` radians about the axis through its anchor, and moves by `travel` metres along it."""

    anchors: Floats
    axes: Floats
    turn: Floats
    travel: Floats

    def posed(self, boxes: Cuboids, rows: Rows, share: Floats) -> Cuboids:
        """Some of the boxes, each at a share of its way."""
        anchors, axis, turn, travel = (column[rows] for column in self)
        centres, axes, halves = boxes.take(rows)
        arms, about = np.concatenate([(centres - anchors)[:, None], axes], axis=1), axis[:, None]
        along, angle = about * (arms * about).sum(axis=2, keepdims=True), (turn * share)[:, None, None]
        arms = along + (arms - along) * np.cos(angle) + np.cross(about, arms) * np.sin(angle)
        return Cuboids(anchors + arms[:, 0] + axis * (travel * share)[:, None], arms[:, 1:], halves)


def free_shares(movers: Cuboids, motions: Motions, obstacles: Cuboids, own: Rows, owners: Rows) -> Floats:
    """The share of its way that each mover can go. It passes what it starts in, and what its `own` owner has."""
    shares, moving = np.ones(len(own)), np.flatnonzero((motions.turn != 0) | (motions.travel != 0))
    if not len(moving) or not len(owners):
        return shares
    movers = movers._replace(halves=np.maximum(movers.halves - _TOUCH, 0))
    spread = 4 * np.ptp(np.append(obstacles.centres[:, 0], movers.centres[:, 0])) + 100
    obstacle_of, plans = _plans(obstacles, spread)
    index = shapely.STRtree(plans)
    for rows in np.split(moving, range(_MOVERS_AT_ONCE, len(moving), _MOVERS_AT_ONCE)):
        swept = _swept(movers, motions, rows)
        place_of, plans = _plans(swept, spread)
        asked, found = index.query(plans)
        place, other = np.divmod(np.unique(place_of[asked] * len(owners) + obstacle_of[found]), len(owners))
        is_near = own[rows[place]] != owners[other]
        is_near[is_near] = _meet(swept.take(place[is_near]), obstacles.take(other[is_near]))
        mover, other = rows[place[is_near]], other[is_near]
        is_apart = ~_meet(movers.take(mover), obstacles.take(other))
        mover, other = mover[is_apart], other[is_apart]
        for step in range(_STEPS):
            is_free = shares[mover] == 1
            mover, other = mover[is_free], other[is_free]
            there = motions.posed(movers, mover, np.full(len(mover), (step + 1) / _STEPS))
            shares[mover[_meet(there, obstacles.take(other))]] = step / _STEPS
    return shares


def _swept(movers: Cuboids, motions: Motions, rows: Rows) -> Cuboids:
    """For some movers, the box along its own axes around all its steps."""
    centres, axes, halves = movers.take(rows)
    low, high = -halves, halves
    for step in range(_STEPS):
        there = motions.posed(movers, rows, np.full(len(rows), (step + 1) / _STEPS))
        middle, reach = np.einsum("nij,nj->ni", axes, there.centres - centres), there.reach(axes)
        low, high = np.minimum(low, middle - reach), np.maximum(high, middle + reach)
    return Cuboids(centres + np.einsum("ni,nij->nj", (low + high) / 2, axes), axes, (high - low) / 2)


def _plans(boxes: Cuboids, spread: float) -> tuple[Rows, NDArray[np.object_]]:
    """A rectangle for each box in each layer that it reaches, with the layers side by side, `spread` apart."""
    reach = boxes.reach(np.eye(3)[None])
    low, high = boxes.centres - reach, boxes.centres + reach
    first, last = (np.floor(corner[:, 1] / _LAYER).clip(-1000, 1000).astype(np.intp) for corner in (low, high))
    row, layer = expand(last - first + 1, first)
    return row, shapely.box(low[row, 0] + layer * spread, low[row, 2], high[row, 0] + layer * spread, high[row, 2])


def _meet(ones: Cuboids, others: Cuboids) -> NDArray[np.bool_]:
    """Whether each pair overlaps: two boxes are apart only along an axis of one, or across an axis of each."""
    meets = np.zeros(len(ones.centres), bool)
    for rows in np.split(np.arange(len(meets)), range(_PAIRS_AT_ONCE, len(meets), _PAIRS_AT_ONCE)):
        one, other = ones.take(rows), others.take(rows)
        across = np.cross(one.axes[:, :, None], other.axes[:, None]).reshape(-1, 9, 3)
        ways = np.concatenate([one.axes, other.axes, across], axis=1)
        distances = abs(np.einsum("nkj,nj->nk", ways, other.centres - one.centres))
        meets[rows] = (distances <= one.reach(ways) + other.reach(ways) + 1e-9).all(axis=1)
    return meets
