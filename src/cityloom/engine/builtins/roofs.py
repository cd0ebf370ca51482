"""`roof`: the faces that `geometry.roofs` works out, as shapes."""

from functools import partial

import numpy as np

from cityloom.base import limits
from cityloom.engine import prices, shapes
from cityloom.engine.bases import UNDOING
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
from cityloom.geometry.corners import bends, inner_angles
from cityloom.geometry.indices import best_of_each, expand
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings
from cityloom.geometry.roofs import PARTS, RoofFaces, RoofPlan, roof_faces
from cityloom.geometry.roofs.plans import SLOPE
from cityloom.geometry.shading import leans

_RIDGES = {None: -1, "x": 0, "z": 1}
_SIMPLER = "an outline is too intricate for its roof, and gets a simpler one"

#: On an outline of more, no face is told that it looks into a courtyard.
_MOST_CORNERS_COMPARED = 1000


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
    has_no_top = s.real & ((s.size.x == 0) | (s.size.z == 0))
    site.remark("warning", "a wall has no top to put a roof on", has_no_top, "roof the solid, or extrude the wall")
    lid, thickness = as_parent(site, shapes.far_face(s, 1)), length(s, thickness)
    overhang = choose(lid.real, overhang, 0.0)
    require(overhang >= 0, "a roof's overhang cannot be negative, and this is {:g}", overhang, hint="inset the shape")
    for name, angle in (("pitch", pitch), ("steep", steep)) if kind != "flat" else ():
        angle = choose(lid.real, angle, 45.0)
        require((angle >= 1) & (angle <= 85), f"a roof's {name} must be from 1 to 85 degrees, not {{:g}}", angle)
    if height is not None and kind != "flat":
        is_high_enough = choose(lid.real, length(s, height) > thickness + shapes.TINY, True)
        require(is_high_enough, "a roof's height must be above its thickness, and this is {:g}", height)
    plans = Fronts.along(lid, 1, True, site.frame.size)
    rings = site.run.outlines.in_metres(plans)
    measures = {"pitch": pitch, "overhang": length(s, overhang), "thickness": thickness, "steep": steep}
    plan = RoofPlan(
        rings,
        height=plans.of(np.nan if height is None else height),
        knee=plans.of(length(s, knee)),
        ridge=plans.of(_RIDGES[ridge]),
        party=party_edges(site, plans, rings, party),
        **{name: plans.of(measure) for name, measure in measures.items()},
    )
    if kind == "flat":
        return _flat(site, lid, plans, plan)
    return site.siblings(listed(site, *_faces(site, kind, plans, plan)))


def _flat(site: Site, lid: Shapes, plans: Fronts, plan: RoofPlan) -> Series:
    """The top, grown by its overhang. With a thickness or a party wall, it is a shed roof that does not rise."""
    deck = inset(site, lid, -put(0.0, site.frame.size, plans.lanes, plan.overhang))
    deck = deck._replace(wall=int(site.run.walls.add(np.zeros(1, np.intp), roof_part=SLOPE)[0]))
    count = choose(lid.real, 1.0, 0.0)
    plain = Series(count, (deck, count, 0.0), partial(shapes.repeated, 1))
    has_party = np.bincount(plan.outlines.owner_of_point, plan.party, plan.outlines.count) > 0
    is_built = (plan.thickness > shapes.TINY) | (has_party & (plan.overhang > 0))
    if not len(rows := np.flatnonzero(is_built)):
        return plain
    level = plan.take(rows)._replace(pitch=np.zeros(len(rows)), height=np.full(len(rows), np.nan), ridge=0 * rows)
    faces, owner = _faces(site, "shed", plans.only(is_built), level)
    is_deck = site.run.walls.column("roof_part", faces) == SLOPE
    return site.siblings(listed(site, shapes.reorient(faces, is_deck * UNDOING[shapes.UPRIGHT_TURNS[1]]), owner, plain))


def _faces(site: Site, kind: str, plans: Fronts, plan: RoofPlan) -> tuple[Shapes, Lanes]:
    """The faces as shapes, and the lane of each."""
    found = roof_faces(kind, plan, partial(site.meter.charge, prices.NANOSECOND))
    site.remark("note", _SIMPLER, put(False, site.frame.size, plans.lanes, found.is_simpler))
    site.meter.charge(prices.ROOF_FACE, len(found.owner))
    lids, origin = take(plans.shapes, found.owner), found.origin.copy()
    origin[:, 2] = origin[:, 2] + lids.corner.z
    planes = from_plane(site.bases, lids, origin, found.axes)
    in_plane = found.outlines.mapped(np.ones((len(origin), 2)), np.column_stack(planes.corner[:2]))
    faces = site.run.outlines.assign(planes, in_plane, tighten=True)
    facing = facing_of(found.axes[:, 0, 1::-1] * (1, -1))
    facing = np.where(_over_courtyards(site, plan.outlines, found), COURTYARD, facing)
    facing, heights = each(site.run.walls.facing_within(lids, facing), len(origin)), in_plane.bounds
    bends = _bends(site, kind, plan.outlines, found)
    rows = site.run.walls.add(facing, 180, bends, found.part, np.column_stack([end[:, 1] for end in heights]))
    return as_walls(faces, rows), plans.lanes[found.owner]


def _bends(site: Site, kind: str, rings: Rings, found: RoofFaces) -> Floats:
    """A dome is shaded as a curve, and so is any roof on a curved outline."""
    is_curved, leaning = np.full(rings.count, kind == "dome"), np.zeros((len(found.owner), 5))
    if len(rings.points) > 4 * rings.count:
        is_curved |= np.bincount(rings.owner_of_point, bends(rings, inner_angles(rings)) != 0, rings.count) > 0
    if len(rows := np.flatnonzero(is_curved[found.owner])):
        some = found.take(rows)
        site.meter.charge(prices.CORNER_SHADED, len(some.outlines.points) + int((rings.corner_counts**2).sum()) // 16)
        leaning[rows, :4] = leans(some.outlines, some.origin, some.axes, some.owner * len(PARTS) + some.part)
    return leaning


def _over_courtyards(site: Site, rings: Rings, found: RoofFaces) -> Lanes:
    """Whether the nearest edge that runs each face's way is a courtyard's."""
    has_holes = np.bincount(rings.owner, rings.is_hole, rings.count) > 0
    has_holes &= rings.corner_counts <= _MOST_CORNERS_COMPARED
    is_over = np.zeros(len(found.owner), np.intp)
    if len(asking := np.flatnonzero(has_holes[found.owner])):
        counts, owner = rings.corner_counts, found.owner[asking]
        site.meter.charge(prices.CORNER_USED, int(counts[owner].sum()))
        require(counts[owner].sum() <= limits.CORNERS, "these roofs have too many faces round their courtyards")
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
