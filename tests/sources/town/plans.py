"""Invented towns as they are planned, with nothing built."""

from functools import cached_property

import numpy as np
import shapely

from benchmarks import town_checks
from cityloom.assets.files import Files
from cityloom.sources.ground import cells
from cityloom.sources.lots.cutting import Lots
from cityloom.sources.town import regions
from cityloom.sources.town.source import TownSource
from cityloom.spec.parser import parse_spec


class PlannedTown:
    def __init__(self, table, folder=None):
        self.source = TownSource.survey(parse_spec(table), Files(folder))
        self.layout = self.source.layout
        self.quarters, self.water = self.layout.quarters(self.layout.frame), self.layout.land.shores.water

    @cached_property
    def streets(self):
        return list(regions.streets_from(self.layout, cells.between(*np.reshape(self.layout.frame.bounds, (2, 2)))))

    @cached_property
    def lots(self):
        return Lots.joined([quarter.lots.built for quarter in self.quarters])

    def areas(self, kind):
        return shapely.union_all([area.outline for one in self.quarters for area in one.areas if area.kind == kind])

    def faults(self):
        return list(town_checks.faults(self.lots.outlines, self.lots.outlines, self.streets, self.water))

    def remarks(self):
        return {found.key: found.message for found in self.source.diagnostics}


def town(size=(600, 480), seed=1, terrain=None, **keys):
    return {"seed": seed, "town": {"size": size, **keys}} | ({"terrain": terrain} if terrain else {})
