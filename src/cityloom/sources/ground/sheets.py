"""One tier of a cell as a triangulation, each of whose triangles has a label that gives its owner and its heights."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.engine.ground import CELL
from cityloom.geometry import coarsening
from cityloom.geometry.floors import Floors
from cityloom.geometry.indices import Rows
from cityloom.geometry.planar import Triangulation, noded, point_keys, snapped
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import all_near
from cityloom.sources.ground import field, layout
from cityloom.sources.ground.covers import KERB, LOW, PAVED
from cityloom.sources.ground.layout import NOTHING, Layers, Owner, Runs
from cityloom.sources.ground.network import LONGEST
from cityloom.sources.ground.relief import ACROSS, lattice
from cityloom.sources.ground.shares import RIM, CellShare

#: In metres: a deck's thickness and its parapet's height, and the earth over a tunnel.
DECK, _PARAPET, COVER = 0.7, 1.15, 0.5
#: A tunnel's height for vehicles and for people. Ground that is not this far above its floor is its mouth.
_HEADROOM, _LOW_HEADROOM, MOUTH = 4.6, 2.7, 2.0
_STREAM_DEPTH = 0.8
#: What a label's heights are measured from: nothing, the built ground, a stream's bed, or a tunnel's ceiling.
_ZERO, _BUILT, _BED, CEILING = range(4)
_LATTICE = lattice(0, ACROSS + 1)
_IS_INNER = ((_LATTICE > 0) & (_LATTICE < CELL)).all(axis=1)
_SQUARE, _RIMMED = shapely.box(0, 0, CELL, CELL), (-RIM, -RIM, CELL + RIM, CELL + RIM)
_NARROW = ("carriageway", "pavement", "path", "steps")


class Span(NamedTuple):
    """A tier of bridges or tunnels."""

    zone: BaseGeometry
    segments: field.Segments

    def floor(self, points: Floats) -> Floats:
        return field.span_heights(self.segments, points)

    def ceiling(self, points: Floats) -> Floats:
        raised = self.segments.copy()
        raised["heights"] += np.where(field.are_heavy(raised), _HEADROOM, _LOW_HEADROOM)[:, None]
        return field.span_heights(raised, points)


@dataclass(frozen=True)
class LabelTable:
    """Columns with an entry for each label, and for each of the sheet's points."""

    owners: list[Owner]
    owner: Rows
    #: Whether it is in the cell and not on its rim, and a bit for each span that it must keep clear of.
    is_inside: np.ndarray
    spans: Rows
    #: Its height is `lift` above row `base` of `bases`, whose shape is (4, points).
    base: Rows
    lift: Floats
    bases: Floats
    #: For some tiers, at each point: the least height over a tunnel, or the greatest under a bridge.
    limits: dict[int, Floats]
    #: Where kerbs have their height. Far levels do without them.
    has_kerb: np.ndarray

    def heights(self, labels: Rows, points: Rows) -> Floats:
        lift = self.lift[labels]
        found = self.bases[self.base[labels], points] + lift * ((lift != KERB) | self.has_kerb[points])
        for tier, limit in sorted(self.limits.items()):
            bound = np.maximum if tier < 0 else np.minimum
            found = np.where(self.spans[labels] & field.bit(tier), bound(found, limit[points]), found)
        return snapped(found)


@dataclass(frozen=True)
class GroundSheet:
    tier: int
    mesh: Triangulation
    #: Each triangle's.
    labels: Rows
    table: LabelTable
    #: The lattice's points that the land needs, and how far it would stray without each.
    free: Rows
    bends: Floats

    @classmethod
    def of(cls, share: CellShare, tier: int, spans: dict[int, Span], above: Floors | None) -> Self:
        """`above` is the ground, for a tunnel to stay under."""
        segments = field.of_tier(share.segments, tier)
        layers, rest = layout.on_a_span(share, tier, spans[tier].zone) if tier else layout.on_the_ground(share)
        others = {other: span for other, span in spans.items() if not tier or (other > tier and other * tier > 0)}
        heavy = segments[field.are_heavy(segments) & (segments["tier"] == tier)]
        is_level = not np.ptp(np.r_[segments["heights"].ravel(), [] if tier else share.land])
        outlines = [*(outline for _, outline in layers), *(span.zone for span in others.values())]
        points, edges = _linework(outlines, Runs.of(heavy).lines, is_level, with_lattice=not tier)
        inner = np.zeros(0, np.intp) if tier or is_level else np.searchsorted(point_keys(points), point_keys(_LATTICE))
        first = Triangulation.of(points, edges, inner)

        bases = np.zeros((4, len(points)))
        land = None if tier else share.land_at(points)
        bases[_BUILT] = spans[tier].floor(points) if land is None else field.built_heights(segments, points, land)
        bases[_BED] = bases[_BUILT] if land is None else np.minimum(bases[_BUILT], land)
        faces = first.faces(first.is_given)
        labels, table = _Labeller(first, first.largest(faces), tier, bases).label(layers, rest, others)
        labels = labels[faces]
        same_side = first.across(table.is_inside[labels]) == table.is_inside[labels, None]
        labels = coarsening.absorbed(first, labels, faces, coarsening.widths(first, faces) < 0.02, same_side)
        if above is not None:
            bases[CEILING] = np.minimum(
                spans[tier].ceiling(points), _lowest(above, first, table.owner[labels] > 0) - COVER / 2
            )

        free, bends = _needed(inner, first, labels, table)
        middles = (points[first.triangles[first.is_given]] + points[first.following[first.is_given]]) / 2
        is_centre_line = first.is_given.copy()
        on_one = all_near(middles, heavy["begin"], heavy["end"], 0.004).point
        is_centre_line[first.is_given] = np.bincount(on_one, minlength=len(middles)) > 0
        is_centre_line &= (table.owner[labels] > 0)[:, None]
        return cls(tier, *coarsening.remeshed(first, labels, is_centre_line, free[bends > 0.03]), table, free, bends)

    @property
    def corners(self) -> Floats:
        """Shape (triangles, 3, 3)."""
        plan, heights = (
            self.mesh.points[self.mesh.triangles],
            self.table.heights(self.labels[:, None], self.mesh.triangles),
        )
        return np.dstack([plan[..., 0], heights, plan[..., 1]])

    def coarsened(self, tolerance: float, keeps_kerbs: bool) -> Self:
        """All that touches the cell's edge stays as it is, so any level meets any level of its neighbours."""
        mesh, table, labels = self.mesh, self.table, self.labels
        is_locked = np.abs(mesh.points - CELL / 2).max(axis=1) >= CELL / 2
        beyond = mesh.across(labels)
        faces, at = mesh.faces(is_border := beyond != labels[:, None]), np.nonzero(is_border)
        corner = mesh.triangles[at]
        step = np.abs(table.heights(labels[at[0]], corner) - table.heights(beyond[at], corner))
        stays = np.zeros(faces.max() + 1, bool)
        stays[faces[at[0][(step > tolerance) | is_locked[corner] | (table.owner[beyond[at]] == 0)]]] = True
        is_slight = coarsening.widths(mesh, faces) < 0.75 * tolerance
        is_slight[faces[np.array([owner.kind == "plot" for owner in table.owners])[table.owner[labels]]]] = True
        labels = coarsening.absorbed(mesh, labels, faces, is_slight & ~stays, is_border)
        free = self.free[self.bends > tolerance]
        mesh, labels = coarsening.coarsened(mesh, labels, table.bases[_BUILT], is_locked, free, tolerance)
        return replace(
            self, mesh=mesh, labels=labels, table=table if keeps_kerbs else replace(table, has_kerb=is_locked)
        )

    def strays_from(self, full: "GroundSheet") -> float:
        """How far, across its slope, its built ground is from that of full detail at most."""
        mesh, built = self.mesh, self.table.bases[_BUILT]
        is_drawn = (full.table.owner[full.labels] > 0) & (full.table.base[full.labels] != _ZERO)
        lost = np.setdiff1d(full.mesh.triangles[is_drawn], mesh.triangles)
        if not len(lost) or not np.ptp(built[full.mesh.triangles[is_drawn]]):
            return 0.0
        own = mesh.triangles[self.table.owner[self.labels] > 0]
        floors = Floors(np.dstack([mesh.points[own, 0], built[own], mesh.points[own, 1]]), np.zeros(len(own), np.intp))
        under = floors.under(mesh.points[lost], np.zeros(len(lost), np.intp))
        lost, under = lost[under >= 0], under[under >= 0]
        return float(
            (np.abs(floors.heights(mesh.points[lost], under) - built[lost]) * floors.normals[under, 1]).max(initial=0)
        )


def _linework(
    outlines: list[BaseGeometry], lines: np.ndarray, is_level: bool, with_lattice: bool
) -> tuple[Floats, Rows]:
    lines = np.asarray(shapely.clip_by_rect(np.r_[shapely.boundary(np.array(outlines, object)), lines], *_RIMMED))
    if not is_level:
        lines = shapely.segmentize(lines, LONGEST)
    edge = shapely.segmentize(_SQUARE.exterior, CELL / ACROSS + 0.01) if with_lattice else _SQUARE.exterior
    return noded(np.r_[lines, [edge, shapely.box(*_RIMMED).exterior]], _LATTICE if with_lattice else _LATTICE[:0])


def _needed(lattice_points: Rows, mesh: Triangulation, labels: Rows, table: LabelTable) -> tuple[Rows, Floats]:
    """The lattice's points that lie in open land, and for each about how far the land would stray without it."""
    if not len(lattice_points):
        return lattice_points, np.zeros(0)
    heights = table.bases[_BUILT, lattice_points].reshape(ACROSS + 1, -1)
    bends = np.zeros_like(heights)
    for stride in (1, 3, 5):
        some = heights[::stride, ::stride]
        bend = np.maximum(np.abs(np.diff(some, 2, axis=0))[:, 1:-1], np.abs(np.diff(some, 2, axis=1))[1:-1])
        inner = bends[stride:-stride:stride, stride:-stride:stride]
        np.maximum(inner, bend * (1 if stride == 1 else 3), out=inner)
    is_open = np.array([owner.kind not in ("", *_NARROW) for owner in table.owners])[table.owner] & (
        table.base != _ZERO
    )
    is_wanted = np.ones(len(mesh.points), bool)
    is_wanted[mesh.triangles[~is_open[labels]]] = False
    kept = _IS_INNER & is_wanted[lattice_points]
    return lattice_points[kept], bends.ravel()[kept]


def _lowest(ground: Floors, mesh: Triangulation, is_drawn: np.ndarray) -> Floats:
    """For each point of some triangles, the lowest ground over any of those that it is a corner of."""
    triangles = mesh.triangles[is_drawn]
    plan = mesh.points[triangles]
    middle = plan.mean(axis=1, keepdims=True)
    samples = np.concatenate([plan + 0.02 * (middle - plan), (plan + middle) / 2, middle], axis=1).reshape(-1, 2)
    under = ground.under(samples, np.zeros(len(samples), np.intp))
    heights = np.where(under >= 0, ground.heights(samples, under), np.inf).reshape(-1, 7)
    lowest = np.full(len(mesh.points), np.inf)
    np.minimum.at(lowest, triangles, np.minimum(heights[:, :3], heights[:, 3:].min(axis=1, keepdims=True) + COVER / 2))
    return lowest


class _Labeller:
    """Labels the faces of a triangulation, each by one of its triangles."""

    def __init__(self, mesh: Triangulation, triangles: Rows, tier: int, bases: Floats) -> None:
        self._points, self._tier, self._bases = mesh.points, tier, bases
        self._corners = mesh.triangles[triangles]
        self._middles = mesh.points[self._corners].mean(axis=1)

    def label(self, layers: Layers, rest: Owner, others: dict[int, Span]) -> tuple[Rows, LabelTable]:
        owners, owner = self._owners(layers, rest)
        base, lift = np.array([self._rule(one) for one in owners]).T
        base = base.astype(np.intp)
        height = self._bases[base[owner, None], self._corners].mean(axis=1) + lift[owner]
        is_fixed = np.array([one.kind in (*PAVED, "water") for one in owners])[owner]
        spans, limits = np.zeros(len(owner), np.intp), {}
        for tier, span in others.items():
            is_within = shapely.contains_xy(span.zone, *self._middles.T) & (owner > 0)
            floor = span.floor(self._points)
            above = height - floor[self._corners].mean(axis=1)
            if self._tier:  # of two spans that meet on the level, the upper draws the place
                owner[is_within & (np.abs(above) < MOUTH)] = 0
                continue
            # The ground keeps below a deck and above a tunnel, except that a way over a tunnel stays where it is.
            is_in_the_way = is_within & (above > -DECK - 0.5 if tier > 0 else above < MOUTH)
            owner[is_in_the_way & is_fixed & ((base[owner] == _BUILT) | (tier < 0))] = 1
            spans |= field.bit(tier) * (is_within & ((tier > 0) | is_in_the_way | ~is_fixed))
            limits[tier] = floor - DECK - 0.2 if tier > 0 else span.ceiling(self._points) + COVER
        is_inside = ((self._middles > 0) & (self._middles < CELL)).all(axis=1)
        codes, labels = np.unique((owner * 256 + spans) * 2 + is_inside, return_inverse=True)
        of_label, has_kerb = codes // 512, np.ones(len(self._points), bool)
        columns = of_label, codes % 2 > 0, codes // 2 % 256, base[of_label], lift[of_label]
        return labels, LabelTable(owners, *columns, self._bases, limits, has_kerb)

    def _owners(self, layers: Layers, rest: Owner) -> tuple[list[Owner], Rows]:
        """The first two are nothing, and what covers the rest."""
        numbers: dict[object, int] = {}
        owners = [NOTHING, rest]
        for owner, _ in layers:
            if owner.kind and numbers.setdefault(_identity(owner), len(owners)) == len(owners):
                owners.append(owner)
        first = np.full(len(self._middles), len(layers))
        outlines = np.array([outline for _, outline in layers], object)
        layer, face = shapely.STRtree(shapely.points(self._middles)).query(outlines, "intersects")
        np.minimum.at(first, face, layer)
        return owners, np.array([*(numbers.get(_identity(owner), 0) for owner, _ in layers), 1])[first]

    def _rule(self, owner: Owner) -> tuple[int, float]:
        if owner.level is not None:
            return _ZERO, owner.level
        special = {
            "": (_BUILT, -DECK),
            "water": (_BED, -_STREAM_DEPTH),
            "bridge": (_BUILT, _PARAPET),
            "tunnel": (CEILING, 0),
        }
        return special.get(owner.kind, (_BUILT, KERB * (owner.kind not in LOW)))


def _identity(owner: Owner) -> object:
    return *owner[:3], owner.area and owner.area.id
