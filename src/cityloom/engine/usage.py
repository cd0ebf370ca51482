"""What a derivation really consulted, so that a later run can tell whether it would come out the same."""

import ast
from collections import Counter
from dataclasses import dataclass, field

from cityloom.assets.material import Texture
from cityloom.assets.model import Model
from cityloom.diagnostics import Diagnostic
from cityloom.grammar.program import Goal


@dataclass
class Usage:
    """That of a shard, or of one statement at the top of a file."""

    goals: set[Goal] = field(default_factory=set)
    params: set[str] = field(default_factory=set)
    #: Models and images, by the name under which the grammar read them.
    files: dict[str, Model | Texture] = field(default_factory=dict)
    #: [x_min, z_min, x_max, z_max] around the centres of the buildings that could have had an interior.
    buildings: tuple[float, float, float, float] | None = None
    #: Whether anything was sized for the walking agent.
    agent: bool = False
    #: For each call that raised warnings or notes, how many shapes raised each.
    remarks: dict[ast.Call, Counter[Diagnostic]] = field(default_factory=dict)

    def add_buildings(self, x_min: float, z_min: float, x_max: float, z_max: float) -> None:
        west, north, east, south = self.buildings or (x_min, z_min, x_max, z_max)
        self.buildings = min(west, x_min), min(north, z_min), max(east, x_max), max(south, z_max)
