"""What covers each place of one tier of a cell, as outlines of which the first that holds a point counts."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cityloom.geometry.polygons import Polygons
from cityloom.sources.ground import field
from cityloom.sources.ground.covers import AREAS
from cityloom.sources.ground.field import Segments
from cityloom.sources.ground.maps import PAVINGS, Area, Mode
from cityloom.sources.ground.shares import CellShare, Plots

#: In metres: the radius of a kerb at a junction, and how far from one that is applied.
_CORNER, _JUNCTION = 3.0, 9.0
#: Half of the narrowest median, and the thickness of a parapet or a tunnel's wall.
_SLIVER, _WALL = 0.4, 0.35
#: The areas that lie over the paths to doors.
_OVER_ACCESS = list(AREAS).index("square") + 1


class Owner(NamedTuple):
    """What covers some ground. One with no `kind` is not drawn, and one with a `level` does not follow the land."""

    kind: str
    paving: str = ""
    level: float | None = None
    area: Area | None = None

    @property
    def identity(self) -> object:
        return self.kind, self.paving, self.level, self.area and self.area.id


NOTHING = Owner("")
Ends = Literal["round", "flat"]
Layers = list[tuple[Owner, BaseGeometry]]


class Runs(NamedTuple):
    """Lines, each made of segments that are alike, and the first of those."""

    lines: Polygons
    first: Segments

    @classmethod
    def of(cls, segments: Segments) -> "Runs":
        if not len(segments):
            return cls(np.zeros(0, object), segments)
        ends = np.ones(len(segments), bool)
        ends[:-1] = (segments["end"][:-1] != segments["begin"][1:]).any(axis=1)
        for name in ("half", "pavements", "mode", "paving", "tier"):
            ends[:-1] |= (
                (segments[name][:-1] != segments[name][1:])
                .reshape(len(segments) - 1, segments[name][0].size)
                .any(axis=1)
            )
        offered = np.column_stack([np.ones(len(ends), bool), ends]).ravel()
        run = (ends.cumsum() - ends).repeat(2)[offered]
        points = np.stack([segments["begin"], segments["end"]], axis=1).reshape(-1, 2)[offered]
        lines = shapely.simplify(shapely.linestrings(points, indices=run), 0.002, preserve_topology=False)
        return cls(np.asarray(lines), segments[np.append(True, ends[:-1])])

    def only(self, wanted: np.ndarray) -> "Runs":
        return Runs(self.lines[wanted], self.first[wanted])

    def of_mode(self, *modes: Mode) -> "Runs":
        return self.only(np.isin(self.first["mode"], modes))

    def bands(self, margin: float = 0.0, quad_segs: int = 3, ends: Ends = "round") -> Polygons:
        return np.asarray(shapely.buffer(self.lines, self.first["half"] + margin, quad_segs=quad_segs, cap_style=ends))

    def with_pavements(self, margin: float = 0.0, ends: Ends = "round") -> Polygons:
        (left, right), lines = self.first["pavements"].T, self.lines.copy()
        lopsided = left != right
        lines[lopsided] = shapely.offset_curve(lines[lopsided], ((right - left) / 2)[lopsided], quad_segs=3)
        return np.asarray(
            shapely.buffer(lines, self.first["half"] + (left + right) / 2 + margin, quad_segs=3, cap_style=ends)
        )


def on_the_ground(share: CellShare) -> tuple[Layers, Owner]:
    """The layers, and what covers the rest."""
    segments, plots = field.of_tier(share.segments, 0), share.plots
    runs, ranks = Runs.of(segments), {kind: rank for rank, kind in enumerate(AREAS)}
    areas = sorted(share.areas, key=lambda area: ranks[area.kind])
    mapped = [(Owner(AREAS[area.kind], area.paving, area.level, area), area.outline) for area in areas]
    over, last = (sum(ranks[area.kind] < rank for area in areas) for rank in (_OVER_ACCESS, ranks["yard"]))
    aprons = shapely.buffer(
        plots.outlines[plots.aprons > 0], plots.aprons[plots.aprons > 0], join_style="mitre", mitre_limit=1.5
    )
    layers = [
        *_beyond(share),
        *_plots(plots.take(~plots.are_crossed)),
        *_tracks(runs, segments),
        *_plots(plots.take(plots.are_crossed)),
        *_footways(runs),
        *mapped[:over],
        *((Owner("path", "paving"), band) for band in runs.of_mode(Mode.ACCESS).bands(ends="flat")),
        *mapped[over:last],
        *((Owner("yard", "paving"), apron) for apron in aprons),
        *mapped[last:],
    ]
    return layers, Owner("terrain")


def on_a_span(share: CellShare, tier: int, zone: BaseGeometry, taken: list[BaseGeometry]) -> tuple[Layers, Owner]:
    """What is left of its zone is its parapet or its wall, which so opens wherever another way joins it."""
    runs = Runs.of(segments := field.of_tier(share.segments, tier))
    outside = shapely.difference(shapely.buffer(shapely.envelope(zone), 1000, join_style="mitre"), zone)
    return [
        *((NOTHING, one) for one in (outside, *taken)),
        *_beyond(share),
        *_tracks(runs, segments),
        *_footways(runs),
    ], Owner("bridge" if tier > 0 else "tunnel")


def zone_of(own: Segments) -> BaseGeometry:
    """All that some segments of bridges or tunnels take up."""
    bands = Runs.of(own).with_pavements(_WALL, "flat")
    # Where two runs meet at an angle, their square ends leave a wedge.
    ends = np.stack([own["begin"], own["end"]], axis=1)
    is_inner = np.zeros((len(own), 2), bool)
    is_inner[1:, 0] = is_inner[:-1, 1] = (ends[1:, 0] == ends[:-1, 1]).all(axis=1) & (np.diff(field.reach(own)) == 0)
    row, end = np.nonzero(own["goes_on"] & ~is_inner)
    joints = shapely.buffer(
        shapely.points(ends[row, end]), (own["half"] + own["pavements"].min(axis=1))[row] + _WALL, quad_segs=3
    )
    shapely.prepare(zone := _closed(shapely.union_all([*bands, *joints]), _SLIVER))
    return zone


def _plots(plots: Plots) -> Layers:
    rows = zip(plots.surfaces, plots.levels.tolist(), plots.outlines, strict=True)
    return [(Owner("plot", surface, level), outline) for surface, level, outline in rows]


def _beyond(share: CellShare) -> Layers:
    return [] if share.outside is None else [(NOTHING, share.outside)]


def _tracks(runs: Runs, segments: Segments) -> Iterator[tuple[Owner, BaseGeometry]]:
    roads = runs.of_mode(Mode.ROAD)
    if len(roads.lines):
        whole = _carriageway(roads, segments)
        paving = roads.first["paving"]
        usual = int(paving.min())
        for other in np.unique(paving)[1:].tolist():
            own = shapely.union_all(roads.only(paving == other).bands(0.01))
            own = shapely.difference(own, shapely.union_all(roads.only(paving < other).bands()))
            yield Owner("carriageway", PAVINGS[other]), shapely.intersection(own, whole)
        yield Owner("carriageway", PAVINGS[usual]), whole
    if len(rails := runs.of_mode(Mode.RAIL).bands()):
        yield Owner("railway"), shapely.union_all(rails)


def _carriageway(roads: Runs, segments: Segments) -> BaseGeometry:
    """Growing it and shrinking it again drops slivers. By more, that rounds the kerbs, but would fill the medians."""
    grown, (row, end) = shapely.union_all(roads.bands(_SLIVER)), np.nonzero(segments["forks"])
    if len(row):
        places = np.where(end[:, None], segments["end"][row], segments["begin"][row])
        junctions = shapely.buffer(shapely.points(places), segments["half"][row] + _JUNCTION, quad_segs=2)
        rounded = shapely.buffer(shapely.buffer(grown, _CORNER, quad_segs=3), -_CORNER, quad_segs=4)
        grown = shapely.union(grown, shapely.intersection(rounded, shapely.union_all(junctions)))
    return shapely.buffer(grown, -_SLIVER, quad_segs=2)


def _footways(runs: Runs) -> Iterator[tuple[Owner, BaseGeometry]]:
    paths = runs.of_mode(Mode.PATH, Mode.TRAM)
    bands = paths.bands(quad_segs=2)
    owners = [Owner("path", PAVINGS[paving]) for paving in paths.first["paving"].tolist()]
    is_for_cycles = paths.first["paving"] == PAVINGS.index("cycleway")
    yield from ((owners[row], bands[row]) for row in np.flatnonzero(is_for_cycles))
    if len(pavements := runs.only(runs.first["pavements"].sum(axis=1) > 0).with_pavements()):
        yield Owner("pavement", "paving"), shapely.union_all(pavements)
    yield from ((Owner("steps", "paving"), band) for band in runs.of_mode(Mode.STEPS).bands(quad_segs=2))
    order = np.argsort(paths.first["paving"], kind="stable")
    yield from ((owners[row], bands[row]) for row in order[~is_for_cycles[order]])


def _closed(outline: BaseGeometry, radius: float) -> BaseGeometry:
    """Without gaps of less than twice the radius."""
    return shapely.buffer(shapely.buffer(outline, radius, join_style="mitre"), -radius, join_style="mitre")
