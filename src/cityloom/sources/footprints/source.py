"""Real buildings, from a file of their outlines."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from cityloom.assets.files import Files
from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.engine.derivation import Starts
from cityloom.geometry.globe import Origin
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.formats.sides import file_in, known_suffix, side_files_on_disk
from cityloom.sources.footprints.index import Index
from cityloom.sources.footprints.shares import Building, PackedCell
from cityloom.sources.footprints.survey import SKIPPED, STREETS, Survey, take_survey
from cityloom.sources.placed import starts_of
from cityloom.sources.scattered import Scattered
from cityloom.sources.source import AddFile, Findings, Inputs, local_path
from cityloom.spec.references import is_file_name
from cityloom.spec.suffixes import plain_path
from cityloom.spec.tables import Spec
from cityloom.storage.manifest import FootprintSummary


class FootprintSource(Scattered[Building | PackedCell]):
    """On terrain, a region's buildings are followed by its cells of ground."""

    def __init__(self, survey: Survey, spec: Spec) -> None:
        self._survey, self._index, self._has_levels = survey, survey.index, spec.output.lods
        super().__init__(
            {share.region: share.buildings + share.cells for share in self._index.shares}, spec.region_size
        )
        self.place, self.diagnostics = self._index.origin, self._index.remarks
        self.zone_samples = self._index.zone_samples
        self.findings = Findings(self._index.model_dump(), survey.files)

    @classmethod
    def inputs(cls, spec: Spec, folder: Path) -> Inputs:
        """The file, its side files, and those of the other tables."""
        path = local_path(folder, spec.subject.paths["path"])
        try:
            path /= file_in(path)
        except FootprintError as error:
            raise InputError(Diagnostic("error", error.message, str(path), hint=error.hint)) from None
        name = path.name if is_file_name(path.name) else "footprints" + known_suffix(path.name)
        sides = {role: path.parent / side for role, side in side_files_on_disk(path).items()}
        if sides and path.is_dir():
            paths = {f"{name}/{role}": table for role, table in sides.items()}
        else:
            paths = {name: path} | {plain_path(name).stem + role: side for role, side in sides.items()}
        if len(paths) > limits.FILES:
            problem = f"has more than the limit of {limits.FILES:,} files"
            raise InputError(Diagnostic("error", problem, str(path), hint="zip it"))
        return Inputs({"path": name}, paths).with_others(spec, folder)

    @classmethod
    def survey(cls, spec: Spec, files: Files, earlier_place: Origin | None = None) -> Self:
        """They keep `earlier_place`, unless the spec has an origin of its own or they have moved to another town."""
        return cls(take_survey(spec, files, earlier_place), spec)

    @classmethod
    def recall(cls, spec: Spec, files: Files, findings: Findings | None) -> Self:
        if findings is None:
            return cls.survey(spec, files)
        return cls(Survey(Index(**findings.index), findings.shares), spec)

    def _share(self, shard: int) -> list[Building | PackedCell]:
        return self._survey.contents(self._index.shares[shard])

    def _starts(self, features: list[Building | PackedCell]) -> Starts:
        return starts_of(features, self._has_levels)

    def identity(self, shard: int) -> object:
        return self._index.shares[shard].digest

    def meets(self, area: Sequence[float]) -> bool:
        """Most of a region may be empty, so its buildings are read."""
        near = np.unique(self.shard_of_each()[self.reaching(area)]).tolist()
        return any(_any_reaches(self._share(shard), area) for shard in near)

    def fewer(self, count: int) -> str:
        return f"{count:,} buildings"

    def manifest_part(self, add_file: AddFile) -> dict[str, Any]:
        index = self._index
        summary = FootprintSummary(
            built=index.built,
            skipped=sum(index.skipped.values()),
            skipped_file=add_file("skipped", self._survey.files.read(SKIPPED)),
            without_height=index.without_height,
            regions=len(index.shares),
            crs=index.crs,
            origin=index.origin,
        )
        streets = [add_file("streets", self._survey.files.read(STREETS.format(n))) for n in range(index.street_files)]
        return {"footprints": summary, "streets": streets or None}


def _any_reaches(features: list[Building | PackedCell], area: Sequence[float]) -> bool:
    """Each building counts as the square about its rectangle, whichever way that is turned."""
    if not (buildings := [one for one in features if isinstance(one, Building)]):
        return False
    centres = np.array([one.origin for one in buildings])[:, ::2]
    reach = np.linalg.norm([one.size for one in buildings], axis=1, keepdims=True) / 2
    return bool(((centres + reach >= area[:2]) & (centres - reach <= area[2:])).all(axis=1).any())
