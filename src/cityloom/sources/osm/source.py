"""A real town: footprints that stand on the ground of their own map."""

from pathlib import Path

from cityloom.sources.footprints.source import FootprintSource
from cityloom.sources.source import Inputs
from cityloom.spec.tables import Spec


class OsmSource(FootprintSource):
    credit = "© OpenStreetMap contributors, ODbL"

    @classmethod
    def inputs(cls, spec: Spec, folder: Path) -> Inputs:
        """An extract has no side files."""
        return super(FootprintSource, cls).inputs(spec, folder)
