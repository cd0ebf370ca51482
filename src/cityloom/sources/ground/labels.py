"""A triangle's label gives its owner, and its height at any of its sheet's points.

That height follows from the label and the point alone, so two cells agree on it along their border.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import shapely

from cityloom.engine.ground import CELL
from cityloom.geometry.indices import Mask, Rows
from cityloom.geometry.planar import Triangulation, snapped
from cityloom.geometry.primitives import Floats
from cityloom.sources.ground import field
from cityloom.sources.ground.covers import KERB, LAID, LOW
from cityloom.sources.ground.layout import NOTHING, Layers, Owner
from cityloom.sources.ground.spans import COVER, DECK, MOUTH, PARAPET, Span

#: What a label's heights are measured from: nothing, the built ground, a stream's bed, or a tunnel's ceiling.
ZERO, BUILT, BED, CEILING = range(4)
_SPECIAL = {"": (BUILT, -DECK), "water": (BED, -0.8), "bridge": (BUILT, PARAPET), "tunnel": (CEILING, 0.0)}


class Limit(NamedTuple):
    """At each point: a span's floor, and the least height of the ground over it or the greatest under it."""

    floor: Floats
    ground: Floats


@dataclass(frozen=True)
class LabelTable:
    #: The first two are nothing, and what covers the rest.
    owners: list[Owner]
    #: For each label: its owner, whether it is in the cell and not on its rim, and a bit for each span that it is in.
    owner: Rows
    is_inside: Mask
    spans: Rows
    #: Its height is `lift` above row `base` of `bases`, whose shape is (4, points).
    base: Rows
    lift: Floats
    bases: Floats
    is_laid: Mask
    limits: dict[int, Limit]
    #: The points at which kerbs have their height. Far levels do without them.
    has_kerb: Mask

    @classmethod
    def of(
        cls, mesh: Triangulation, faces: Rows, layers: Layers, rest: Owner, bases: Floats, spans: list[Span]
    ) -> tuple[Rows, Self]:
        """Each triangle's label, and the table. The ground keeps clear of `spans`."""
        middles = mesh.points[mesh.triangles[mesh.largest(faces)]].mean(axis=1)
        owners, owner = _owners(middles, layers, rest)
        within, limits = np.zeros(len(owner), np.intp), {}
        for span in spans:
            is_within = shapely.contains_xy(span.zone, *middles.T) & (owner > 0)
            within |= field.bit(span.tier) * is_within
            limits[span.tier] = _limit(span, mesh.points, np.unique(mesh.triangles[is_within[faces]]))
        is_inside = np.abs(middles - CELL / 2).max(axis=1) < CELL / 2
        codes, labels = np.unique((owner * 256 + within) * 2 + is_inside, return_inverse=True)
        owner, has_kerb = codes // 512, np.ones(len(mesh.points), bool)
        base, lift = np.array(list(map(_measure, owners)))[owner].T
        is_laid = np.array([one.kind in LAID for one in owners])[owner]
        columns = owner, codes % 2 > 0, codes // 2 % 256, base.astype(np.intp), lift
        return labels[faces], cls(owners, *columns, bases, is_laid, limits, has_kerb)

    def are(self, *kinds: str) -> Mask:
        """Which labels' owners are of some kinds."""
        return np.asarray(np.array([one.kind in kinds for one in self.owners])[self.owner])

    def unbounded(self, labels: Rows, points: Rows) -> Floats:
        lift = self.lift[labels]
        return np.asarray(self.bases[self.base[labels], points] + lift * ((lift != KERB) | self.has_kerb[points]))

    def heights(self, labels: Rows, points: Rows) -> Floats:
        """The ground keeps below a deck, unless it bears a building, and above a tunnel, unless it is a way."""
        found = self.unbounded(labels, points)
        for tier, limit in sorted(self.limits.items()):
            bound = limit.ground[points]
            if tier < 0:
                crosses = (found - limit.floor[points] - MOUTH).clip(0, 1) * self.is_laid[labels]
                bounded = np.maximum(found, bound + crosses * (found - bound))
            else:
                bounded = np.where(self.are("plot")[labels], found, np.minimum(found, bound))
            found = np.where(self.spans[labels] & field.bit(tier), bounded, found)
        return snapped(found)


def _owners(middles: Floats, layers: Layers, rest: Owner) -> tuple[list[Owner], Rows]:
    numbers: dict[object, int] = {}
    owners = [NOTHING, rest]
    for owner, _ in layers:
        if owner.kind and numbers.setdefault(owner.identity, len(owners)) == len(owners):
            owners.append(owner)
    first, outlines = np.full(len(middles), len(layers)), np.array([outline for _, outline in layers], object)
    layer, face = shapely.STRtree(np.asarray(shapely.points(middles))).query(outlines, "intersects")
    np.minimum.at(first, face, layer)
    return owners, np.array([*(numbers.get(owner.identity, 0) for owner, _ in layers), 1])[first]


def _measure(owner: Owner) -> tuple[int, float]:
    if owner.level is not None:
        return ZERO, owner.level
    return _SPECIAL.get(owner.kind, (BUILT, KERB * (owner.kind not in LOW)))


def _limit(span: Span, points: Floats, rows: Rows) -> Limit:
    floor, ground = np.zeros((2, len(points)))
    floor[rows] = span.floor(points[rows])
    ground[rows] = floor[rows] - DECK - 0.2 if span.tier > 0 else span.ceiling(points[rows]) + COVER
    return Limit(floor, ground)
