"""Where the gables go. Edges that are nearly in line count as one stretch of wall."""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.graphs import components
from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings
from cityloom.geometry.roofs.plans import RoofPlan
from cityloom.geometry.skeleton.arrays import Pay, cross, dot, greatest, least_rows, left_of, marked, norm, pairs, unit

#: The cosine of 25 degrees. A smaller turn is no corner.
_STRAIGHT = 0.906
#: An outline is a box with jogs if it fills this much of its box, and no corner is further in than this much of its
#: width. One with no ends of wings needs to fill less.
_FULL, _JOG, _FULL_WITHOUT_ENDS = 0.8, 0.22, 0.6
#: The share of the perimeter that slopes need, whatever the party walls.
FEWEST_EAVES = 0.1
#: Shares of a stretch's length: that which makes all of it a party wall, and its chord's if it is to carry a gable.
_MUCH_SHARED, _UNBENT = 0.25, 0.97
_PAIR = 40


class StraightWalls(NamedTuple):
    """`of_edge` has an entry for each edge, and the others one for each stretch."""

    of_edge: Rows
    first: Rows
    last: Rows
    before: Rows
    after: Rows
    owner: Rows
    #: Shape (2, stretches): from its beginning to its end.
    chord: Floats


def stretches_of(outlines: Rings) -> StraightWalls:
    along, following, preceding = outlines.steps.T / outlines.lengths, outlines.following, outlines.preceding
    begins = dot(along[:, preceding], along) <= _STRAIGHT
    # A ring with no corner is one stretch.
    begins[outlines.firsts] |= ~marked(outlines.ring_of_point[begins], len(outlines.sizes))
    first, joined = begins.nonzero()[0], (~begins).nonzero()[0]
    label = components(len(begins), joined, preceding[joined])
    number = np.zeros_like(label)
    number[label[first]] = np.arange(len(first))
    of_edge, last = number[label], np.empty_like(first)
    last[of_edge[preceding[first]]] = preceding[first]
    chord = (outlines.points[following[last]] - outlines.points[first]).T
    before, after = of_edge[preceding[first]], of_edge[following[last]]
    return StraightWalls(of_edge, first, last, before, after, outlines.owner_of_point[first], chord)


def upright_party_walls(plan: RoofPlan, whole_only: bool) -> Mask:
    """The edges that party walls leave with no slope. With `whole_only`, just those between two outer corners."""
    outlines, party = plan.outlines, plan.party
    if not party.any():
        return party
    walls = stretches_of(outlines)
    # A straight wall that is much shared is one gable from end to end, not slopes and steps by turns.
    length, shared = (np.bincount(walls.of_edge, outlines.lengths * counts) for counts in (True, party))
    party = party | ((shared > _MUCH_SHARED * length) & (norm(walls.chord) > _UNBENT * length))[walls.of_edge]
    if whole_only:
        turns = cross(walls.chord, walls.chord[:, walls.after]) > 0
        party = (turns & turns[walls.before] & ~marked(walls.of_edge[~party], len(turns)))[walls.of_edge]
    # A piece with too few eaves slopes from its longest edge and from those that face the same way or the opposite.
    piece, along = ((~outlines.is_hole).cumsum() - 1)[outlines.ring_of_point], outlines.steps.T / outlines.lengths
    is_shut_in = np.bincount(piece, outlines.lengths * ~party) < FEWEST_EAVES * np.bincount(piece, outlines.lengths)
    longest = along[:, least_rows(piece, -outlines.lengths)[piece]]
    return np.asarray(party & ~(is_shut_in[piece] & (np.abs(dot(along, longest)) > 0.7)))


def wing_ends(plan: RoofPlan, walls: StraightWalls, is_upright: Mask, pay: Pay) -> Mask:
    """For each stretch, whether it gets a gable."""
    outlines, owner, before, after = plan.outlines, walls.owner, walls.before, walls.after
    along, length, ridge = unit(walls.chord), norm(walls.chord), plan.ridge[owner]
    ring = outlines.ring_of_point[walls.first]
    piece = ((~outlines.is_hole).cumsum() - 1)[ring]
    has_hole = marked(piece[outlines.is_hole[ring]], len(outlines.sizes))[piece]
    turn = cross(along, along[:, after])
    is_square = (turn > 0.5) & (cross(outlines.steps[walls.last].T, outlines.steps[walls.first[after]].T) > 0)
    is_straight = length > _UNBENT * np.bincount(walls.of_edge, outlines.lengths)
    is_party = np.bincount(walls.of_edge, outlines.lengths * is_upright) > length / 2
    is_quad = (np.bincount(ring)[ring] == 4) & (np.bincount(ring, turn > 0)[ring] == 4) & ~has_hole

    # The shorter of two neighbours is the end. A party wall is one already, and a tie leaves the ridge along x.
    across = np.abs(np.where(ridge == 1, along[1], along[0]))
    cost = np.where(ridge < 0, np.where(is_party, -2, 1) * length * (1 + 1e-9 * across), across + 1e-9 * length)
    pair_cost = cost + cost[after[after]]
    is_quad_end = pair_cost < pair_cost[after]

    width = (2 * outlines.areas / np.bincount(outlines.owner_of_point, outlines.lengths, outlines.count))[owner]
    is_end = is_square & is_square[before] & is_straight & (dot(along[:, before], along[:, after]) < -0.75)
    is_end &= (length > width / 4) & (length < 3 * width) & ((ridge < 0) | (across < 0.71)) & ~is_quad
    is_end &= ~has_hole | (turn[after] < 0) | (turn[before[before]] < 0)
    is_end[is_end] = _is_clear_behind(outlines, walls, is_end.nonzero()[0], pay)
    cost = np.where(is_end | (is_party & (ridge < 0)), cost, np.inf)
    is_end &= (cost < cost[before]) & (cost <= cost[after])
    return np.where(is_quad, is_quad_end, is_end)


def _is_clear_behind(outlines: Rings, walls: StraightWalls, rows: Rows, pay: Pay) -> Mask:
    """A wall with a corner close behind its middle is the side of a wing, not its end."""
    is_clear = np.ones(len(rows), bool)
    pay(int(outlines.corner_counts[walls.owner[rows]].sum()) * _PAIR)
    for one, point in pairs(walls.owner[rows], outlines.owner_of_point):
        chord, offset = walls.chord[:, rows[one]], (outlines.points[point] - outlines.points[walls.first[rows[one]]]).T
        x, y = np.array([dot(chord, offset), cross(chord, offset)]) / dot(chord, chord)
        is_clear[one[(np.abs(x - 0.5) < 0.35) & (y > 0.13) & (y < 0.7)]] = False
    return is_clear


def single_ridges(plan: RoofPlan, walls: StraightWalls, is_end: Mask) -> tuple[Floats, Mask]:
    """The direction across one straight ridge over each outline, and whether that suits it better than wings."""
    outlines, count = plan.outlines, plan.outlines.count
    owner, points = outlines.owner_of_point, outlines.points.T
    along = unit(outlines.steps[least_rows(owner, -outlines.lengths)].T)
    along = np.where(np.abs(along[0]) >= np.abs(along[1]), along, left_of(along))
    along = along * np.sign(along[0])
    x, y = dot(along[:, owner], points), cross(along[:, owner], points)
    gaps = np.array([greatest(owner, side, count)[owner] - side for side in (x, -x, y, -y)])
    width, depth = greatest(owner, gaps[0], count), greatest(owner, gaps[2], count)
    fill = outlines.areas / (width * depth)
    is_box = (fill > _FULL) & (greatest(owner, gaps.min(axis=0), count) < _JOG * np.minimum(width, depth))
    is_box &= np.bincount(walls.owner, minlength=count) != 4
    is_box |= (fill > _FULL_WITHOUT_ENDS) & ~marked(walls.owner[is_end], count)

    steps = outlines.steps.T * plan.party
    shared_x, shared_y = (np.bincount(owner, np.abs(part(along[:, owner], steps)), count) for part in (dot, cross))
    is_deep = np.where(np.maximum(shared_x, shared_y) > 0, shared_x > shared_y, depth > width)
    runs_back = np.where(plan.ridge < 0, is_deep, plan.ridge == 1)
    has_party_eaves = np.where(runs_back, shared_y / depth, shared_x / width) > 0.3
    is_single = np.bincount(outlines.owner, minlength=count) == 1
    return np.where(runs_back, -along, left_of(along)), is_box & is_single & ~has_party_eaves
