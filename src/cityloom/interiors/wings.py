"""Gives each body the axes that most of its walls follow, and each wing that bends away from those its own."""

from dataclasses import dataclass

import numpy as np
import shapely

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.geometry.corners import inner_angles
from cityloom.geometry.indices import best_of_each
from cityloom.geometry.polygons import to_rings
from cityloom.interiors.columns import Array, ColumnTable, best
from cityloom.interiors.lines import Lines, into, out_of, owned_by, side_facing, unit
from cityloom.interiors.model import OUTWARD, PARTITION, Bodies
from cityloom.interiors.shells import PlanFloors

_MOST_WINGS = 12
#: In metres: a wing is at least so long, and at most so deep.
_SHORTEST, _DEEPEST = 8, 24
#: The sines of the angles within which walls are taken to run alike, and beyond which a wing is bent.
_ALIKE, _BENT = 0.05, 0.16
#: In degrees: a wall that ends at a sharper corner ends its wing.
_END = 130
#: In metres: how far a wing's end keeps from the entrance, whose hall must lie in one wing.
_DOOR_CLEAR = 1.8
_CORNERS = np.array([(0, 1), (2, 1), (2, 3), (0, 3)])


@dataclass
class PlanWings(ColumnTable):
    """In order of body. A body's first wing is all that its others leave."""

    body: Array
    axis: Array
    #: Along its own axes, the rectangle that a later wing takes of what those before it leave.
    claim: Array


@dataclass
class Sheets(ColumnTable):
    """One wing of one floor, in order of floor."""

    floor: Array
    wing: Array
    axis: Array
    #: Its clear space, along its own axes.
    polygon: Array


def wings_of(bodies: Bodies, entrances: Array, may_bend: bool, meter: Meter) -> PlanWings:
    main = PlanWings(np.arange(len(bodies)), np.tile([1.0, 0.0], (len(bodies), 1)), np.zeros((len(bodies), 4)))
    if not len(free := np.flatnonzero(~bodies.is_box & (bodies.grid[:, 0] == 0))):
        return main
    walls = Lines.around(to_rings(bodies.outline[free]))
    walls.owner = free[walls.owner]
    main.axis[free] = _commonest_axes(walls)
    if not may_bend:
        return main
    # Without their jogs, and with a curve's facets joined to chords.
    rings = to_rings(shapely.simplify(bodies.outline[free], 0.7))
    walls, is_end = Lines.around(rings), inner_angles(rings) < _END
    walls.owner = free[walls.owner]
    bent = _bent_wings(walls, np.stack([is_end, is_end[rings.following]], axis=1), main.axis, meter)
    for wing in bent:
        door, ends = into(entrances[wing.body], wing.axis), wing.claim[:, ::2]
        is_near = (abs(ends - door[:, :1]) < _DOOR_CLEAR) & (door[:, 1:] > wing.claim[:, 1:2])
        is_near &= door[:, 1:] < wing.claim[:, 3:]
        ends[is_near] = (door[:, :1] + np.copysign(_DOOR_CLEAR, ends - door[:, :1]))[is_near]
    wings = PlanWings.joined([main, *bent])
    return wings.take(np.argsort(wings.body, kind="stable"))


def _skew(axis: Array, other: Array) -> Array:
    return np.asarray(abs(into(axis, other)).min(axis=1))


def _commonest_axes(walls: Lines) -> Array:
    tried = best(np.ones(len(walls), bool), walls.owner, np.round(walls.length, 6), 8)
    one, other = owned_by(walls.owner, walls.owner[tried])
    skew = _skew(walls.axis[tried[one]], walls.axis[other])
    support = np.bincount(one, walls.length[other] * np.maximum(0, 1 - skew / (2 * _ALIKE)))
    axis = walls.axis[tried[best_of_each(walls.owner[tried], np.round(support, 6))]]
    return unit(into(axis, OUTWARD[side_facing(axis)]))


def _bent_wings(walls: Lines, is_end: Array, main: Array, meter: Meter) -> list[PlanWings]:
    """Each is the rectangle between a long, bent wall and a wall across from it that runs alike.

    It goes on past a corner that `is_end`, so that it takes all of a slanted end.
    """
    (rows,) = np.nonzero((walls.length >= _SHORTEST) & (_skew(walls.axis, main[walls.owner]) > _BENT))
    bent = walls.take(rows)
    one, other = owned_by(walls.owner, bent.owner)
    meter.charge(prices.LINES_PAIRED, len(one))
    axis, middle = bent.axis[one], bent.at(0.5)[one]
    begin, end = (into(points[other] - middle, axis) for points in (walls.begin, walls.end))
    is_across = (begin[:, 0] > 0) & (end[:, 0] <= 0)
    one, begin, end = one[is_across], begin[is_across], end[is_across]
    depth = begin[:, 1] + (end - begin)[:, 1] * begin[:, 0] / (begin - end)[:, 0]
    nearest = best(depth > 0.01, one, -depth)
    is_wing = (depth <= _DEEPEST) & (depth >= 4) & (abs(unit(end - begin)[:, 1]) < 0.26)
    nearest = nearest[is_wing[nearest]]
    bent, depth = bent.take(one[nearest]), depth[nearest]

    corner = into(bent.begin, bent.axis)
    before, after = (is_end[rows[one[nearest]]] * depth[:, None]).T
    claims = np.tile(corner, 2) + np.stack([-before, np.full(len(bent), -1), bent.length + after, depth + 2], axis=1)
    found, is_left = list[PlanWings](), np.ones(len(bent), bool)
    while is_left.any() and len(found) < _MOST_WINGS:
        longest = best(is_left, bent.owner, np.round(bent.length, 6))
        found.append(PlanWings(bent.owner[longest], bent.axis[longest], claims[longest]))
        wing, wall = owned_by(bent.owner, found[-1].body)
        point = into(bent.at(0.5)[wall], found[-1].axis[wing])
        is_left[wall[((point >= claims[longest[wing], :2]) & (point <= claims[longest[wing], 2:])).all(axis=1)]] = False
    return found


def seams_of(wings: PlanWings) -> Lines:
    """The sides of the later wings' claims, by body."""
    later = wings.take(np.diff(wings.body, prepend=-1) == 0)
    corners = _corners(later, 0)
    return Lines(later.body.repeat(4), corners.reshape(-1, 2), np.roll(corners, -1, axis=1).reshape(-1, 2))


def _corners(wings: PlanWings, grown: float) -> Array:
    return out_of((wings.claim + grown * np.array([-1, -1, 1, 1]))[:, _CORNERS], wings.axis[:, None])


def sheets_of(floors: PlanFloors, wings: PlanWings, meter: Meter) -> Sheets:
    floor, wing = owned_by(wings.body, floors.body)
    place = wing - np.searchsorted(wings.body, wings.body[wing])
    polygons, rest = floors.inside[floor], floors.inside.copy()
    for turn in range(1, place.max(initial=0) + 1):
        sheet = np.flatnonzero(place == turn)
        meter.charge(prices.ROOM_CORNER, 2 * int(shapely.get_num_coordinates(rest[floor[sheet]]).sum()))
        within, around = (shapely.polygons(_corners(wings.take(wing[sheet]), by * PARTITION / 2)) for by in (-1, 1))
        polygons[sheet] = shapely.intersection(rest[floor[sheet]], within)
        rest[floor[sheet]] = shapely.difference(rest[floor[sheet]], around)
    polygons[place == 0] = rest
    if len(turned := np.flatnonzero(wings.axis[wing, 0] != 1)):
        points, sheet = shapely.get_coordinates(polygons[turned], return_index=True)
        polygons[turned] = shapely.set_coordinates(polygons[turned], into(points, wings.axis[wing[turned[sheet]]]))
    shapely.prepare(polygons)
    return Sheets(floor, wing, wings.axis[wing], polygons)
