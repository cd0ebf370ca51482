"""What every step of one attempt works from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cityloom.engine.meter import Meter
from cityloom.interiors.briefs import Briefs
from cityloom.interiors.cells import PlanCells
from cityloom.interiors.columns import Array, numbered
from cityloom.interiors.model import Bodies, Standards
from cityloom.interiors.shells import PlanFloors, Shells


@dataclass
class Drawing:
    bodies: Bodies
    shells: Shells
    cells: PlanCells
    briefs: Briefs
    rules: Standards
    meter: Meter

    @property
    def floors(self) -> PlanFloors:
        return self.shells.floors

    @cached_property
    def body(self) -> Array:
        """Each cell's."""
        return np.asarray(self.floors.body[self.cells.floor])

    @cached_property
    def level(self) -> Array:
        """Each cell's."""
        return np.asarray(self.floors.level[self.cells.floor])

    @cached_property
    def keys(self) -> Array:
        """Each floor's."""
        return numbered(self.bodies.key[self.floors.body], self.floors.level)

    @cached_property
    def suits(self) -> Array:
        """Shape (floors, briefs): the spaces that belong on each floor."""
        each = self.bodies.take(self.floors.body)
        return np.asarray(
            self.briefs.suits(self.floors.level, each.storeys) & (each.shop[:, None] | ~self.briefs.street)
        )

    def by_body(self, floor: Array, values: Array) -> Array:
        """The sum of some floors' values."""
        return np.bincount(self.floors.body[floor], values, len(self.bodies))
