"""`roof`: the faces that `geometry.roofs` works out, as shapes."""

from functools import partial

import numpy as np

from cityloom.base import limits
from cityloom.engine import prices, shapes
from cityloom.engine.builtins.faces import top
from cityloom.engine.builtins.party import party_edges
from cityloom.engine.builtins.scopes import inset, length
from cityloom.engine.builtins.series import as_parent, listed
from cityloom.engine.faults import require
from cityloom.engine.outlines.faces import facing_of, from_plane
from cityloom.engine.outlines.table import Fronts, each, put
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Column, Lanes, Series, Value, cases, choose, take
from cityloom.engine.walls import COURTYARD, as_walls
from cityloom.geometry.indices import best_of_each, expand
from cityloom.geometry.rings import Rings
from cityloom.geometry.roofs import PARTS, RoofFaces, RoofPlan, roof_faces

_RIDGES = {None: -1, "x": 0, "z": 1}
_SIMPLER = "an outline is too intricate for its roof, and gets a simpler one"


@builtin
def roof(
    site: Site,
    s: Shapes,
    kind: str,
    pitch: Column,
    overhang: Column,
    ridge: str | None,
    height: Column | None,
    party: Value,
    thickness: Column,
    steep: Column,
    knee: Column,
) -> Series:
    site.meter.step(site.frame.size, 128)
    lid, overhang, thickness = as_parent(site, top(site, s)), length(s, overhang), length(s, thickness)
    plans = Fronts.along(lid, 1, True, site.frame.size)
    if kind == "flat" or not plans:
        count = choose(lid.real, 1.0, 0.0)
        deck = inset(site, lid, -overhang)
        deck = deck._replace(wall=int(site.run.walls.add(np.zeros(1, np.intp), roof_part=PARTS.index("slope"))[0]))
        return Series(count, (shapes.extrude(deck, thickness), count, 0.0), partial(shapes.repeated, 1))
    for name, angle in (("pitch", pitch), ("steep", steep)):
        angle = choose(lid.real, angle, 45.0)
        require((angle >= 1) & (angle <= 85), f"a roof's {name} must be from 1 to 85 degrees, not {{:g}}", angle)
    if height is not None:
        is_high_enough = choose(lid.real, length(s, height) > thickness + shapes.TINY, True)
        require(is_high_enough, "a roof's height must be above its thickness, and this is {:g}", height)
    rings = site.run.outlines.in_metres(plans)
    measures = {"pitch": pitch, "overhang": overhang, "thickness": thickness, "steep": steep, "knee": length(s, knee)}
    plan = RoofPlan(
        rings,
        height=plans.of(np.nan if height is None else height),
        ridge=plans.of(_RIDGES[ridge]),
        party=party_edges(site, plans, rings, party),
        **{name: plans.of(measure) for name, measure in measures.items()},
    )
    found = roof_faces(kind, plan, partial(site.meter.charge, prices.NANOSECOND))
    site.remark("note", _SIMPLER, put(False, site.frame.size, plans.lanes, found.is_simpler))
    faces = _as_shapes(site, plans, rings, found)
    return site.siblings(listed(site, faces, plans.lanes[found.owner]))


def _as_shapes(site: Site, plans: Fronts, rings: Rings, found: RoofFaces) -> Shapes:
    site.meter.charge(prices.ROOF_FACE, len(found.owner))
    lids, origin = take(plans.shapes, found.owner), found.origin.copy()
    origin[:, 2] = origin[:, 2] + lids.corner.z
    planes = from_plane(site.bases, lids, origin, found.axes)
    in_plane = found.outlines.mapped(np.ones((len(origin), 2)), np.column_stack(planes.corner[:2]))
    faces = site.run.outlines.assign(planes, in_plane, tighten=True)
    facing = np.where(_over_courtyards(site, rings, found), COURTYARD, facing_of(found.axes[:, 0, 1::-1] * (1, -1)))
    facing = each(site.run.walls.facing_within(lids, facing), len(origin))
    return as_walls(faces, site.run.walls.add(facing, roof_part=found.part))


def _over_courtyards(site: Site, rings: Rings, found: RoofFaces) -> Lanes:
    """Whether the nearest edge that runs each face's way is a courtyard's."""
    has_holes = np.bincount(rings.owner, rings.is_hole, rings.count) > 0
    is_over = np.zeros(len(found.owner), np.intp)
    if len(asking := np.flatnonzero(has_holes[found.owner])):
        counts, owner = rings.corner_counts, found.owner[asking]
        site.meter.charge(prices.CORNER_USED, int(counts[owner].sum()))
        require(counts[owner].sum() <= limits.CORNERS, "this roof has too many faces round its courtyards")
        which, edge = expand(counts[owner], (counts.cumsum() - counts)[owner])
        face, (low, high) = asking[which], found.outlines.bounds
        middle = found.origin + (((low + high) / 2)[:, :, None] * found.axes[:, :2]).sum(axis=1)
        along, offset = rings.steps[edge] / rings.lengths[edge, None], middle[face, :2] - rings.points[edge]
        offset -= along * (offset * along).sum(axis=1).clip(0, rings.lengths[edge])[:, None]
        score = 1e3 * (along * found.axes[face, 0, :2]).sum(axis=1) - np.sqrt((offset * offset).sum(axis=1))
        is_over[asking] = rings.is_hole[rings.ring_of_point[edge[best_of_each(which, np.round(score, 6))]]]
    return is_over


@builtin
def roof_part(site: Site, s: Shapes) -> Value:
    return cases(site.each(site.run.walls.column("roof_part", s)) + 1, ("", *PARTS))
