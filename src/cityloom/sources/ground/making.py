"""Makes a cell from its share. This is a worker's part of the ground."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from cityloom.engine import prices
from cityloom.engine.ground import COVERS, Cell, GroundFeature
from cityloom.engine.meter import Meter
from cityloom.geometry.floors import Floors
from cityloom.geometry.indices import Rows
from cityloom.sources.ground import features, field, levels
from cityloom.sources.ground.basements import basements
from cityloom.sources.ground.layout import Owner
from cityloom.sources.ground.patches import Welded, patch_of
from cityloom.sources.ground.shares import CellShare
from cityloom.sources.ground.sheets import GroundSheet
from cityloom.sources.ground.spans import Span
from cityloom.sources.ground.surfaces import WALLS, Soup, soup_of

#: For each lower level: how far in metres its lines may stray from the last, and whether it has kerbs.
_LEVELS = ((0.4, True), (1.6, False))


@dataclass(frozen=True)
class Cells:
    """Some shares, as they are stored."""

    packed: list[list[Any]]
    starts: Rows
    has_levels: bool

    def cell(self, number: int, meter: Meter) -> Cell:
        share = CellShare.unpacked(self.packed[number])
        tiers = sorted({0, *share.segments["tier"].tolist()}, key=abs)
        meter.charge(prices.CORNER_LAID, share.corners, len(tiers))
        spans = {tier: Span(tier, field.of_tier(share.segments, tier)) for tier in tiers[1:]}
        made: list[_Tier] = []
        for tier in tiers:
            sheet = GroundSheet.of(share, tier, spans, made[0].roof if tier < 0 else None)
            meter.charge(prices.TRIANGLE_LAID, len(sheet.labels) * (1 + self.has_levels))
            made.append(_Tier(sheet, spans))
        floors = Floors(
            np.concatenate([one.floors for one in made]), np.repeat(tiers, [len(one.floors) for one in made])
        )
        covers, found = np.concatenate([one.covers for one in made]), defaultdict(list)
        surfaces = (named for one in made for named in one.features(share, self.has_levels))
        finders = (features.spots, features.piers, basements) if len(covers) else ()
        standing = (named for find in finders for named in find(share, floors, covers))
        for kind, feature in chain(surfaces, features.pieces(share), standing):
            found[kind].append(feature)
        return Cell(found, floors, covers)


class _Tier:
    """A sheet at full detail. Its owners that differ only in their level are one feature, as all plots are."""

    def __init__(self, sheet: GroundSheet, spans: dict[int, Span]) -> None:
        self._sheet, self._spans, self._soup = sheet, spans, soup_of(sheet, spans)
        owners, numbers = [*sheet.table.owners, *WALLS], dict[object, int]()
        self._owners: list[Owner] = []
        #: For each owner, its feature or -1.
        self._feature = np.full(len(owners), -1)
        for number in np.unique(self._soup.owner).tolist():
            owner = owners[number]
            self._feature[number] = numbers.setdefault(
                (owner.kind, owner.paving, owner.area and owner.area.id), len(numbers)
            )
            self._owners += [owner] * (len(numbers) > len(self._owners))
        a, b, c = self._soup.corners[..., ::2].transpose(1, 0, 2)
        faces_up = ((c - a) * (b - a)[:, ::-1]) @ (1, -1) > 0
        self.floors = self._soup.corners[faces_up]
        self.covers: Rows = np.array([COVERS.index(one.kind or "terrain") for one in owners])[
            self._soup.owner[faces_up]
        ]

    @property
    def roof(self) -> Floors:
        """With its rim."""
        corners = self._sheet.corners[self._sheet.table.owner[self._sheet.labels] > 0]
        return Floors(corners, np.zeros(len(corners), np.intp))

    def features(self, share: CellShare, has_levels: bool) -> list[tuple[str, GroundFeature]]:
        if not self._owners:
            return []
        full = sheet = self._sheet
        meshes = [self._welded(self._soup, 0.0)]
        for tolerance, keeps_kerbs in _LEVELS[: 1 if full.tier else None] if has_levels else ():
            sheet = levels.coarsened(sheet, tolerance, keeps_kerbs)
            error = max(meshes[-1].error + tolerance, levels.straying(sheet, full))
            meshes.append(self._welded(soup_of(sheet, self._spans), error))
        meshes += meshes[-1:] * (has_levels and len(meshes) == 2)  # a span is too narrow to be made simpler again
        return [
            (owner.kind, features.surface(share, full.tier, owner, patch_of(number, meshes)))
            for number, owner in enumerate(self._owners)
        ]

    def _welded(self, soup: Soup, error: float) -> Welded:
        """What full detail has no feature for goes to the surface that it belongs with."""
        feature = np.where(self._feature[soup.owner] >= 0, self._feature[soup.owner], self._feature[soup.of])
        feature[feature < 0] = max(0, self._feature[-len(WALLS)])
        return Welded.of(soup.corners, feature, soup.is_smooth, len(self._owners), error)
