"""Where each building is entered, how high it stands there, and the way from its door to its street."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.geometry.indices import Rows, best_of_each
from cityloom.geometry.polygons import Polygons, edges_of, lines_through
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.footprints.streets import street_scores
from cityloom.sources.ground import field
from cityloom.sources.ground.maps import PAVINGS, Mode
from cityloom.sources.ground.network import Network
from cityloom.sources.ground.relief import Relief

#: In metres. Facades come in bays of up to this width, so a door stands in the middle of one.
_BAY, _NARROWEST_WALL = 3.2, 1.9
#: The level ground before a door, and the path from there: its half width, its greatest length and its steepest.
_LANDING, _HALF_PATH, _LONGEST_PATH, _GRADE = 1.3, 0.7, 50.0, 0.35
#: As metres of detour: for a wall with no room for a door, and for a building in the way to the street.
_UNFIT, _BLOCKED = 1000.0, 60.0


class Entrances(NamedTuple):
    """One for each building: the outline that has it, its x and z, and the way that it faces."""

    outline: Rows
    places: Floats
    outward: Floats
    #: The landings and the paths.
    access: field.Segments
    #: Whether other buildings stand between it and every street near it.
    is_shut_in: NDArray[np.bool_]


def find_doors(outlines: Polygons, building: Rows, obstacles: Polygons, network: Network, relief: Relief) -> Entrances:
    """`building` numbers the outlines that share a door."""
    owner, begin, end = edges_of(outlines)
    length = lengths(end - begin)
    bays, direction = np.ceil(length / _BAY - 1e-6).clip(1), (end - begin) / length[:, None]
    places = begin + (end - begin) * (((bays - 1) // 2 + 0.5) / bays)[:, None]
    outward, tree = direction[:, ::-1] * (-1, 1), shapely.STRtree(obstacles)
    before = places + _LANDING / 2 * outward
    cost = _UNFIT * (length < _NARROWEST_WALL) - 0.3 * length.clip(max=15)
    cost[tree.query(shapely.points(before), "within")[0]] += 2 * _UNFIT
    street, goal, detour = _nearest_streets(network, before, outward, tree)
    cost += np.where(street >= 0, detour, 4 * _BLOCKED)
    far = np.flatnonzero(street < 0)
    if len(far) and len(obstacles):
        cost[far] -= 30 * street_scores(obstacles, places[far], outward[far])
    best = best_of_each(building[owner], -np.round(cost, 2))
    is_led = (street[best] >= 0) & (detour[best] < _BLOCKED) & (cost[best] < _UNFIT / 2)
    access = _access(network, relief, places[best], outward[best], np.where(is_led, street[best], -1), goal[best])
    return Entrances(owner[best], places[best], outward[best], access, (street[best] >= 0) & ~is_led)


def _nearest_streets(
    network: Network, points: Floats, outward: Floats, obstacles: shapely.STRtree
) -> tuple[Rows, Floats, Floats]:
    """For each point: the segment that suits it best, or -1; the place on that; and how far it is, all considered."""
    segments, penalty = network.segments, network.design("detour").astype(float)
    street, goal, detour = np.full(len(points), -1), points.copy(), np.full(len(points), np.inf)
    asking, usable = shapely.points(points), (segments["tier"] == 0) & np.isfinite(penalty)
    for extra in np.unique(penalty[usable]):
        rows = np.flatnonzero(usable & (penalty == extra))
        lines = shapely.STRtree(lines_through(network.points[network.ends[rows]]))
        point, line = lines.query_nearest(asking, _LONGEST_PATH)
        first = best_of_each(point, -line.astype(float))
        point, row = point[first], rows[line[first]]
        step = segments["end"][row] - segments["begin"][row]
        share = (((points[point] - segments["begin"][row]) * step).sum(axis=1) / network.lengths[row] ** 2).clip(0, 1)
        there = segments["begin"][row] + step * share[:, None]
        away = lengths(there - points[point]).clip(1e-6)
        facing = ((there - points[point]) * outward[point]).sum(axis=1) / away
        cost = away - field.reach(segments)[row] + extra + 8 * (1 - facing)
        hopeful = np.flatnonzero(cost < detour[point])
        ways = shapely.linestrings(np.stack([points[point[hopeful]], there[hopeful]], axis=1))
        cost[hopeful[obstacles.query(ways, "intersects")[0]]] += _BLOCKED
        better = np.flatnonzero(cost < detour[point])
        street[point[better]], goal[point[better]], detour[point[better]] = row[better], there[better], cost[better]
    return street, goal, detour


def _access(
    network: Network, relief: Relief, doors: Floats, outward: Floats, street: Rows, goal: Floats
) -> field.Segments:
    on_ground, led = network.segments[network.segments["tier"] == 0], np.flatnonzero(street >= 0)
    level = field.built_heights(on_ground, doors, relief.at(doors))
    begin, edge = doors[led] + _LANDING / 2 * outward[led], field.reach(network.segments)[street[led]]
    away = lengths(goal[led] - begin).clip(1e-6)
    end = goal[led] + (begin - goal[led]) * (np.minimum(edge - 0.3, away) / away)[:, None]
    at_street, length = field.built_heights(on_ground, end, relief.at(end)), lengths(end - begin)
    climb = _GRADE * (length - _LANDING).clip(0)
    level[led] = level[led].clip(at_street - climb, at_street + climb)
    beside = _LANDING * outward[:, ::-1] * (1, -1)
    landings = _segments(doors - beside, doors + beside, level, level, _LANDING)
    paths = _segments(begin, end, level[led], at_street, _HALF_PATH)
    return np.concatenate([landings, paths[length > 0.5]])


def _segments(begin: Floats, end: Floats, first: Floats, last: Floats, half: float) -> NDArray[np.void]:
    made = np.zeros(len(begin), field.SEGMENT)
    made["begin"], made["end"], made["heights"] = begin, end, np.rint(np.column_stack([first, last]) * 256) / 256
    made["half"], made["mode"], made["paving"] = half, Mode.ACCESS, PAVINGS.index("paving")
    return made
