"""`sweep`: a cross-section run along a top edge."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.base import limits
from cityloom.engine import bases, prices, rotation, shapes
from cityloom.engine.builtins.outlines import pairs
from cityloom.engine.builtins.painting import Brush, Paint, add_patches, brush_of
from cityloom.engine.builtins.party import party_edges
from cityloom.engine.faults import require
from cityloom.engine.outlines.faces import edge_faces
from cityloom.engine.outlines.table import Fronts, each
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Lanes, Value, Vectors, choose, take
from cityloom.geometry import sweeps
from cityloom.geometry.angles import sin_cos
from cityloom.geometry.primitives import Floats
from cityloom.geometry.sweeps import Stretches

#: A mitre reaches at most so many times as far as the cross-section is wide. A sharper corner is left blunt.
_SHARPEST = 2.5
#: Turns the face on an edge of a wall's outline so that what was outward is up, and the wall's own z is out.
_ON_A_WALL = int(bases.find_turn(np.array([(-1.0, 0, 0), (0, 0, 1), (0, 1, 0)])))


class _Sections(NamedTuple):
    """The profiles that occur, which are seldom many, and which is each lane's."""

    profiles: Floats
    which: Lanes


@builtin
def sweep(site: Site, s: Shapes, profile: Value, material: Paint, party: Value) -> None:
    profiles = pairs(site, profile, 2, "a profile is two or more (out, up) pairs")
    is_near = np.abs(profiles).max(axis=(1, 2)) <= limits.METRES
    require(choose(s.real, is_near, True), f"a profile's points must be within {limits.METRES:,.0f} m")
    brush, sections, total = brush_of(site, material), _distinct(profiles), site.frame.size
    s = shapes.either(s.size.x == 0, shapes.quarter_turn(s, 1), s)
    is_upright = (s.outline > 0) & (s.outline_axis != 1)
    if plans := Fronts.along(s, 1, is_upright ^ True, total):
        _add(site, brush, sections, *_round_plans(site, plans, party))
    if walls := Fronts.along(s, 2, (s.size.z == 0) & (is_upright ^ True), total):
        _add(site, brush, sections, *_along_walls(site, walls))
    if gables := Fronts.along(s, s.outline_axis, is_upright, total):
        _add(site, brush, sections, *_over_outlines(site, gables))


def _distinct(profiles: Floats) -> _Sections:
    rows = np.ascontiguousarray(profiles).reshape(len(profiles), -1)
    _, firsts, which = np.unique(rows.view(f"V{rows[0].nbytes}")[:, 0], return_index=True, return_inverse=True)
    return _Sections(sweeps.outward_facing(profiles[firsts]), which)


def _round_plans(site: Site, plans: Fronts, party: Value) -> tuple[Shapes, Stretches]:
    walls, rings, owner = edge_faces(site.run.outlines, site.bases, site.run.walls, plans)
    is_party = party_edges(site, plans, rings, party)
    ends_there = np.column_stack([is_party[rings.preceding], is_party[rings.following]])
    angles = site.run.walls.column("corners", walls)
    # Beside a party wall it ends in that wall's plane, unless the two are nearly in line.
    sine, cosine = sin_cos(angles)
    flush = np.where(np.abs(cosine) <= 2 * np.abs(sine), cosine / sine, 0)
    mitres, is_blunt = _mitres(angles)
    reach = np.dstack([np.where(ends_there, flush, mitres), np.zeros_like(mitres)])
    return take((walls, Stretches(rings.lengths, reach, ends_there | is_blunt, owner)), np.flatnonzero(~is_party))


def _along_walls(site: Site, walls: Fronts) -> tuple[Shapes, Stretches]:
    s, count = walls.shapes, len(walls.lanes)
    mitres, _ = _mitres(np.column_stack([each(site.run.walls.corner(s, end), count) for end in (0, 1)]))
    reach = np.dstack([mitres, np.zeros_like(mitres)])
    return s, Stretches(each(s.size.x, count), reach, np.ones((count, 2), bool), walls.lanes)


def _over_outlines(site: Site, gables: Fronts) -> tuple[Shapes, Stretches]:
    """Along the edges that face upward, as on a gable or an arch. It ends upright."""
    fronts = gables._replace(shapes=shapes.far_face(gables.shapes, 2))
    faces, rings, owner = edge_faces(site.run.outlines, site.bases, site.run.walls, fronts)
    dx, dy = rings.steps.T
    is_upper = dx < -1e-6 * rings.lengths
    goes_on = np.column_stack([is_upper[rings.following], is_upper[rings.preceding]])
    mitres, is_blunt = _mitres(site.run.walls.column("corners", faces)[:, ::-1])
    upright = np.where(np.abs(dy) <= 2 * np.abs(dx), dy / dx, 0)[:, None] * [-1, 1]
    reach = np.dstack([np.zeros_like(mitres), np.where(goes_on, mitres, upright)])
    stretches = Stretches(rings.lengths, reach, ~goes_on | is_blunt, owner)
    return take((shapes.reorient(faces, _ON_A_WALL), stretches), np.flatnonzero(is_upper))


def _mitres(angles: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    sine, cosine = sin_cos(angles)
    mitres = np.where(np.abs(sine) > 1e-9, (1 + cosine) / sine, np.where(cosine < 0, 0, np.inf * (180 - angles)))
    return mitres.clip(-_SHARPEST, _SHARPEST), np.abs(mitres) > _SHARPEST


def _add(site: Site, brush: Brush, sections: _Sections, walls: Shapes, stretches: Stretches) -> None:
    """The stretches run along the tops of the walls. Each comes with its lane in place of its profile."""
    owner, profiles = stretches.profile, sections.profiles
    stretches = stretches._replace(profile=sections.which[owner])
    count, points = len(stretches.length), profiles.shape[1]
    site.meter.charge(prices.STRIP, count * points)
    site.meter.add(values=4 * count * points)
    strips = sweeps.strips(stretches, profiles)
    bends = np.broadcast_to(site.run.walls.bends(walls), (count, 5))[strips.stretch] * [1, 1, 0, 0, 1]
    bends[:, :2] *= strips.axes[:, 2, 2:]
    _add_facets(site, brush, walls, owner, strips, bends)
    if stretches.is_closed.any():
        site.meter.charge(prices.RING_TRIANGULATED, len(profiles))
        site.meter.charge(prices.EARS_COMPARED, len(profiles) * points * points)
        caps = sweeps.caps(stretches, profiles)
        _add_facets(site, brush, walls, owner, caps, np.zeros((len(caps.stretch), 5)))


def _add_facets(site: Site, brush: Brush, walls: Shapes, owner: Lanes, facets: sweeps.Facets, bends: Floats) -> None:
    s, axes = take(Shapes(walls.corner, walls.size, walls.basis), facets.stretch), facets.axes
    origin = s.corner.x, s.corner.y + s.size.y, s.corner.z
    points = Vectors(*(facets.corners[..., axis].T + origin[axis] for axis in range(3)))
    x, y, z = (np.asarray(along) for along in rotation.along(axes, points))
    flat = np.stack([x.T, y.T], axis=2)
    low, size = flat.min(axis=1), np.ptp(flat, axis=1)
    kept = np.flatnonzero((size > shapes.TINY).all(axis=1))
    faces = Shapes(
        Vectors(low[:, 0], low[:, 1], z[0]), Vectors(size[:, 0], size[:, 1], 0.0), site.bases.within(s.basis, axes)
    )
    corners = _repeat_last((flat[kept] - low[kept, None]) / size[kept, None])
    add_patches(site, take(brush, owner[facets.stretch[kept]]), take(faces, kept), corners, bends[kept])


def _repeat_last(corners: Floats) -> Floats:
    """Quadrangles' corners, in the order in which one that is a triangle has its last corner twice."""
    is_repeated: NDArray[np.bool_] = np.abs(corners - np.roll(corners, -1, axis=1)).max(axis=2) < shapes.TINY
    is_triangle = np.asarray(is_repeated.any(axis=1))
    order = np.where(is_triangle[:, None], (is_repeated.argmax(axis=1)[:, None] + [2, 3, 0, 0]) % 4, np.arange(4))
    return np.take_along_axis(corners, order[..., None], axis=1)
