"""Real ground, as a source gives it to the engine: square cells, each with its features and its surface."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, get_args

import numpy as np

from cityloom import rules
from cityloom.base import limits
from cityloom.engine.meter import Meter
from cityloom.engine.values import Lanes, Value
from cityloom.geometry.floors import Floors
from cityloom.geometry.primitives import GroundMesh

CELL = limits.CELL_METRES
COVERS: tuple[str, ...] = get_args(rules.Cover)
#: More than the tiers that a cell can have.
_LAYERS = 16
Triple = tuple[float, float, float]


class Patch(NamedTuple):
    """A mesh, and the box along the city's axes that it is stretched over."""

    mesh: GroundMesh
    corner: Triple
    size: Triple


class GroundFeature(NamedTuple):
    """A thing in a cell. Places are measured from the cell's corner."""

    #: Its key follows from this and its kind, so one that several cells share draws the same random values in each.
    name: str
    #: The middle of its base, and the direction of its x as the city's x and z.
    centre: Triple
    heading: tuple[float, float]
    size: Triple
    #: All features of a kind have the same ones.
    attributes: dict[str, Value]
    tags: dict[str, str]
    #: 0 on the ground, above it on a bridge, and below it in a tunnel.
    tier: int = 0
    #: A shapely polygon in x and z.
    outline: Any = None
    patch: Patch | None = None


class Cell(NamedTuple):
    features: dict[str, list[GroundFeature]]
    #: What can be stood on, with each triangle's tier as its layer, and its place in COVERS.
    floors: Floors
    covers: Lanes


class Ground(Protocol):
    """The cells among some start shapes."""

    @property
    def starts(self) -> Lanes:
        """The number of each one's start shape."""

    def cell(self, number: int, meter: Meter) -> Cell: ...


@dataclass
class GroundBook:
    """One derivation's cells, and which of its nodes are their features."""

    #: For each start shape, its cell or -1.
    cell_of: Lanes
    cells: list[Cell]
    floors: Floors
    covers: Lanes
    #: In the order of their nodes.
    features: list[GroundFeature] = field(default_factory=list)
    nodes: Lanes = field(default_factory=lambda: np.zeros(0, np.intp))
    tiers: Lanes = field(default_factory=lambda: np.zeros(0, np.intp))

    @classmethod
    def of(cls, ground: Ground, starts: int, meter: Meter) -> "GroundBook":
        cells, cell_of = [ground.cell(number, meter) for number in range(len(ground.starts))], np.full(starts, -1)
        cell_of[ground.starts] = np.arange(len(cells))
        corners = np.concatenate([cell.floors.corners for cell in cells])
        layers = np.concatenate([layer(number, cell.floors.layer) for number, cell in enumerate(cells)])
        return cls(cell_of, cells, Floors(corners, layers), np.concatenate([cell.covers for cell in cells]))

    def add(self, nodes: Lanes, features: list[GroundFeature]) -> None:
        self.features += features
        self.nodes, self.tiers = np.r_[self.nodes, nodes], np.r_[self.tiers, [one.tier for one in features]]

    def at(self, nodes: Lanes) -> Lanes:
        """Each node's feature, or -1."""
        if not len(self.nodes):
            return np.full(len(nodes), -1)
        places = np.searchsorted(self.nodes, nodes).clip(max=len(self.nodes) - 1)
        return np.where(self.nodes[places] == nodes, places, -1)

    def above(self, nodes: Lanes, parents: np.ndarray) -> Lanes:
        """The nearest feature at or above each node, or -1."""
        found, going = np.full(len(nodes), -1), np.arange(len(nodes))
        while len(going):
            found[going] = self.at(nodes)
            goes_on = (found[going] < 0) & (parents[nodes] >= 0)
            nodes, going = parents[nodes[goes_on]], going[goes_on]
        return found


def layer(cell: Lanes | int, tier: Lanes) -> Lanes:
    """Among the floors of a derivation."""
    return np.asarray(cell * _LAYERS + tier + _LAYERS // 2, np.intp)
