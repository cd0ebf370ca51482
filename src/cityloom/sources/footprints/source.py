"""Real buildings, from a file of their outlines."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import shapely

from cityloom.assets.files import Files
from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.engine.derivation import Starts
from cityloom.engine.shapes import Shapes
from cityloom.engine.surroundings import Surroundings
from cityloom.engine.values import Vectors, from_each
from cityloom.geometry.globe import Origin
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.formats.sides import file_in, known_suffix, side_files_on_disk
from cityloom.sources.footprints.index import Index
from cityloom.sources.footprints.shares import Building
from cityloom.sources.footprints.survey import SKIPPED, Survey, take_survey
from cityloom.sources.scattered import Scattered
from cityloom.sources.source import AddFile, Findings, Inputs, local_path
from cityloom.spec.references import is_file_name
from cityloom.spec.suffixes import plain_path
from cityloom.spec.tables import Spec
from cityloom.storage.manifest import FootprintSummary


class FootprintSource(Scattered[Building]):
    def __init__(self, survey: Survey, region_size: float) -> None:
        self._survey, self._index = survey, survey.index
        super().__init__({share.region: share.buildings for share in self._index.shares}, region_size)
        self.place, self.diagnostics = self._index.origin, self._index.remarks
        self.findings = Findings(self._index.model_dump(), survey.files)

    @classmethod
    def inputs(cls, spec: Spec, folder: Path) -> Inputs:
        """The file, its side files, and the terrain."""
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
        return Inputs({"path": name}, paths).with_terrain(spec, folder)

    @classmethod
    def survey(cls, spec: Spec, files: Files, earlier_place: Origin | None = None) -> Self:
        """They keep `earlier_place`, unless the spec has an origin of its own or they have moved to another town."""
        return cls(take_survey(spec, files, earlier_place), spec.output.region_size)

    @classmethod
    def recall(cls, spec: Spec, files: Files, findings: Findings | None) -> Self:
        if findings is None:
            return cls.survey(spec, files)
        return cls(Survey(Index(**findings.index), findings.shares), spec.output.region_size)

    def _share(self, shard: int) -> list[Building]:
        return self._survey.buildings(self._index.shares[shard])

    def _starts(self, buildings: list[Building]) -> Starts:
        cosine, sine = np.array([one.heading for one in buildings]).T
        width, depth = np.array([one.size for one in buildings]).T
        axes = np.zeros((len(buildings), 3, 3))
        axes[:, 0, 0] = axes[:, 2, 2] = cosine
        axes[:, 0, 2], axes[:, 2, 0], axes[:, 1, 1] = sine, -sine, 1
        shared = np.array([row for one in buildings for row in one.shared]).reshape(-1, 6)
        owner = np.repeat(np.arange(len(buildings)), [len(one.shared) for one in buildings])
        for x in (0, 2):  # from each building's own axes to the city's
            along, across = shared[:, x].copy(), shared[:, x + 1].copy()
            shared[:, x] = along * cosine[owner] - across * sine[owner]
            shared[:, x + 1] = along * sine[owner] + across * cosine[owner]
        return Starts(
            ids=[one.id for one in buildings],
            origins=np.array([one.origin for one in buildings]).T,
            shapes=Shapes(Vectors(-width / 2, 0.0, -depth / 2), Vectors(width, 0.0, depth)),
            attributes={
                name: from_each([one.attributes[name] for one in buildings]) for name in buildings[0].attributes
            },
            axes=axes + 0.0,
            outlines=shapely.from_wkb([one.outline for one in buildings]),
            surroundings=Surroundings(
                [one.tags for one in buildings], shared, np.searchsorted(owner, np.arange(len(buildings) + 1))
            ),
        )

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
        return {"footprints": summary}


def _any_reaches(buildings: list[Building], area: Sequence[float]) -> bool:
    """Each building counts as the square about its rectangle, whichever way that is turned."""
    centres = np.array([one.origin for one in buildings])[:, ::2]
    reach = np.linalg.norm([one.size for one in buildings], axis=1, keepdims=True) / 2
    return bool(((centres + reach >= area[:2]) & (centres - reach <= area[2:])).all(axis=1).any())
