"""The outer walls of each storey. Storeys that have the same walls and neighbours are one *floor*, planned once."""

from dataclasses import dataclass

import numpy as np
import shapely

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.outlines.overlays import moved
from cityloom.geometry.corners import inner_angles
from cityloom.geometry.indices import best_of_each, expand
from cityloom.geometry.polygons import to_rings
from cityloom.geometry.proximity import lengths
from cityloom.interiors.columns import Array, ColumnTable, best, numbered
from cityloom.interiors.lines import Lines, into, left_of, owned_by, side_facing
from cityloom.interiors.model import FRONT, HAIR, PIER, SIDE_EDGE, Bodies, Standards

#: A shorter wall has no windows, unless it is a facet of a curve: one that turns by at most so many degrees.
_SHORTEST_WALL, _SHORTEST_FACET, _FACET_TURN = 1.9, 0.9, 46
#: In metres. A wall that looks at its own building from nearer than this is in a court.
_VIEW = 30
#: Walls are tested for neighbours in pieces of this length.
_PIECE = 0.8


@dataclass
class PlanFloors(ColumnTable):
    """In order of body and level."""

    body: Array
    #: Its lowest storey, and how many it stands for.
    level: Array
    repeats: Array
    #: The polygon within its outer walls.
    inside: Array


@dataclass
class OuterWalls(Lines):
    """Their outer faces, by floor."""

    #: The side of the body that it faces most, or -1 in a court. The entrance's wall is a front.
    side: Array
    may_open: Array


@dataclass
class Glazing(Lines):
    """The stretches of outer wall that may have openings, by floor."""

    wall: Array


@dataclass
class FrontDoors(ColumnTable):
    """One for each body: its wall on the ground floor, its middle, and the axis that has the inside on its left."""

    wall: Array
    point: Array
    axis: Array


@dataclass
class Shells:
    floors: PlanFloors
    walls: OuterWalls
    glazing: Glazing
    entrances: FrontDoors
    #: Each body's ground floor.
    ground: Array


def shells_of(bodies: Bodies, standards: Standards, every_storey: bool, meter: Meter) -> Shells:
    body, level = expand(bodies.storeys)
    tier = (bodies.setbacks[body] <= level[:, None]).sum(axis=1)
    forward = bodies.jetty[body] * np.minimum(level, 2)
    is_new = (level == 0) | (np.diff(tier, prepend=0) != 0) | (np.diff(forward, prepend=0) != 0)
    outlines = _outlines(bodies.take(body[is_new]), tier[is_new], forward[is_new], meter)
    shell = np.cumsum(is_new) - 1
    meter.charge(prices.LINES_PAIRED, int((shapely.get_num_coordinates(outlines) ** 2).sum()) // 4)
    of_shells = _walls(outlines, bodies.blank[body[is_new]])

    storey, piece, pieces = _covered(bodies, standards, of_shells, body, level, shell)
    pattern = np.zeros(len(body), np.uint64)
    np.add.at(pattern, storey, numbered(np.zeros(len(piece), np.uint64), piece))
    is_new |= (level == 1) | (pattern != np.roll(pattern, 1)) | every_storey
    first = np.flatnonzero(is_new)
    inside = moved(meter, outlines, np.full(len(outlines), -standards.wall))
    floors = PlanFloors(body[first], level[first], np.diff(first, append=len(body)), inside[shell[first]])
    _keep_out_neighbours(floors, *standards.neighbours(bodies.lane[floors.body]), standards.wall, meter)

    floor, wall = owned_by(of_shells.owner, shell[first])
    walls, ground = of_shells.take(wall), np.flatnonzero(floors.level == 0)
    walls.owner = floor
    entrances = _entrances(bodies, walls, ground, standards)
    walls.side[entrances.wall], walls.may_open[entrances.wall] = FRONT, True
    covered = (np.cumsum(is_new) - 1)[storey[is_new[storey]]] * len(pieces) + piece[is_new[storey]]
    return Shells(floors, walls, _glazing(walls, wall, pieces, covered), entrances, ground)


def _keep_out_neighbours(
    floors: PlanFloors, floor: Array, ends: Array, levels: Array, wall: float, meter: Meter
) -> None:
    """Where buildings overlap, a floor ends at the other's walls, and keeps its largest piece."""
    is_level = (levels[:, 0] < (floors.level + floors.repeats)[floor] - 0.1) & (
        levels[:, 1] > floors.level[floor] + 0.1
    )
    (rows,) = np.nonzero(is_level & shapely.contains_xy(floors.inside[floor], ends.mean(axis=1)))
    if len(rows):
        cut, owner = np.unique(floor[rows], return_inverse=True)
        walls = shapely.multilinestrings(np.asarray(shapely.linestrings(ends[rows])), indices=owner)
        corners = shapely.get_num_coordinates(floors.inside[cut]) + 4 * np.bincount(owner)
        meter.charge(prices.LINES_PAIRED, int((corners**2).sum()))
        thick = shapely.buffer(walls, 2 * wall, cap_style="square", join_style="mitre")
        floors.inside[cut] = largest(shapely.difference(floors.inside[cut], thick))


def largest(shapes: Array) -> Array:
    """The largest polygon of each."""
    if len(several := np.flatnonzero(shapely.get_num_geometries(shapes) > 1)):
        parts, owner = shapely.get_parts(shapes[several], return_index=True)
        shapes[several] = parts[best_of_each(owner, np.round(shapely.area(parts), 6))]
    return shapes


def _outlines(bodies: Bodies, tier: Array, forward: Array, meter: Meter) -> Array:
    size = bodies.bounds[:, 2:] - bodies.bounds[:, :2]
    bay = size / np.where(bodies.grid > 0, bodies.grid, np.ceil(size / bodies.bay[:, None] - HAIR))
    boxes = bodies.bounds + np.concatenate([bay, -bay], axis=1) * tier[:, None]
    boxes[:, SIDE_EDGE[FRONT]] += forward
    outlines = np.where(bodies.is_box, shapely.box(*boxes.T), bodies.outline)
    if len(stepped := np.flatnonzero(~bodies.is_box & (tier > 0))):
        outlines[stepped] = moved(meter, outlines[stepped], -(bodies.bay * tier)[stepped])
    return outlines


def _walls(outlines: Array, blank: Array) -> OuterWalls:
    rings = to_rings(outlines)
    lines, is_gentle = Lines.around(rings), abs(inner_angles(rings) - 180) <= _FACET_TURN
    side, every = side_facing(-left_of(lines.axis)), np.arange(len(lines))
    limit = np.concatenate(rings.bounds, axis=1)[lines.owner, SIDE_EDGE[side]]
    is_blank = blank[lines.owner, side] & (abs(lines.at(0.5)[every, 1 - side % 2] - limit) < 0.01)
    shortest = np.where(is_gentle & is_gentle[rings.following], _SHORTEST_FACET, _SHORTEST_WALL)
    if len(wall := np.flatnonzero(~rings.is_convex[lines.owner])):
        views = lines.at(0.5)[wall, None] - left_of(lines.axis[wall])[:, None] * np.array([[0.01], [_VIEW]])
        side[wall[shapely.intersects(outlines[lines.owner[wall]], shapely.linestrings(views))]] = -1
    return OuterWalls(lines.owner, lines.begin, lines.end, side, ~is_blank & (lines.length >= shortest))


def _covered(
    bodies: Bodies, standards: Standards, walls: OuterWalls, body: Array, level: Array, shell: Array
) -> tuple[Array, Array, Lines]:
    """Pairs of a storey and a piece of wall against which a neighbour stands; and the pieces, by wall."""
    own = body[np.searchsorted(shell, walls.owner)]
    is_touched = standards.is_covered(bodies.lane[own], walls.begin, walls.end, 0 * own, bodies.storeys[own])
    pieces, _ = Lines(np.arange(len(walls)), walls.begin, walls.end).take(is_touched).divided(_PIECE)
    storey, piece = owned_by(walls.owner[pieces.owner], shell)
    lanes, ends = bodies.lane[body[storey]], (pieces.begin[piece], pieces.end[piece])
    is_covered = standards.is_covered(lanes, *ends, level[storey], level[storey] + 1)
    return storey[is_covered], piece[is_covered], pieces


def _entrances(bodies: Bodies, walls: OuterWalls, ground: Array, standards: Standards) -> FrontDoors:
    """One that is too near a corner to be walked through slides along its wall, unless it must keep to a grid."""
    body, wall = owned_by(walls.owner, ground)
    some = walls.take(wall)
    share = (into(bodies.door[body] - some.begin, some.axis)[:, 0] / some.length).clip(0, 1)
    nearest = best(body >= 0, body, -np.round(lengths(some.at(share) - bodies.door[body]), 6))
    some, is_free = some.take(nearest), bodies.grid[:, 0] == 0
    margin = np.minimum(0.5, (standards.entrance_width / 2 + max(standards.wall, PIER) + 0.06) / some.length) * is_free
    return FrontDoors(wall[nearest], some.at(share[nearest].clip(margin, 1 - margin)), some.axis)


def _glazing(walls: OuterWalls, original: Array, pieces: Lines, covered: Array) -> Glazing:
    """Whole walls that no neighbour touches, and the runs of free pieces of the others."""
    wall, piece = owned_by(pieces.owner, original)
    whole = np.flatnonzero(walls.may_open & (np.bincount(wall, minlength=len(walls)) == 0))
    is_free = walls.may_open[wall] & ~np.isin(walls.owner[wall] * len(pieces) + piece, covered)
    wall, piece = wall[is_free], piece[is_free]
    begins = (np.diff(wall, prepend=-1) != 0) | (np.diff(piece, prepend=-2) != 1)
    runs = Glazing(wall[begins], pieces.begin[piece[begins]], pieces.end[piece[np.roll(begins, -1)]], wall[begins])
    both = Glazing.joined([Glazing(whole, walls.begin[whole], walls.end[whole], whole), runs])
    both.owner = walls.owner[both.wall]
    return both.take(np.argsort(both.wall, kind="stable"))
