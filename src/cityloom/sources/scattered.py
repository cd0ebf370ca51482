"""Start shapes that stand anywhere, in the regions that have any."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from cityloom.base.errors import InputError
from cityloom.engine.derivation import Starts
from cityloom.engine.values import Lanes
from cityloom.geometry.quadtree import Region
from cityloom.sources.source import Source

_Feature = TypeVar("_Feature")
#: In metres. Within this of the middle, buildings can always be made out.
_NEAR = 500.0
#: The outskirts are shown as far as this many times the town's radius.
_OUTSKIRTS = 3


class Scattered(Source, Generic[_Feature]):
    """Each start shape is made from a *feature*, and a region's features are its *share*."""

    def __init__(self, counts: Mapping[Region, int], region_size: float) -> None:
        """`counts` has the size of each share."""
        if not counts:
            raise InputError("the source has nothing to build")
        self._counts, self._side = counts, region_size
        self._regions = sorted(counts, key=lambda region: region[::-1])
        self._sizes = np.array([counts[region] for region in self._regions])
        self.shards = len(counts)

    @abstractmethod
    def _share(self, shard: int) -> list[_Feature]: ...

    @abstractmethod
    def _starts(self, features: list[_Feature], /) -> Starts: ...

    def region(self, shard: int) -> Region:
        return self._regions[shard]

    def origin(self, shard: int) -> tuple[float, float, float]:
        column, row = self.region(shard)
        return column * self._side, 0.0, 0.0 - row * self._side

    def starts(self, shard: int) -> Starts:
        return self._starts(self._share(shard))

    def numbered(self, numbers: Lanes) -> Starts:
        ends = np.cumsum(self._sizes)
        shards, chosen = np.searchsorted(ends, numbers, side="right"), []
        for shard in np.unique(shards).tolist():
            share = self._share(shard)
            chosen += [share[number - ends[shard]] for number in numbers[shards == shard].tolist()]
        return self._starts(chosen)

    def shard_of_each(self) -> Lanes:
        return np.repeat(np.arange(self.shards), self._sizes)

    def reaching(self, area: Sequence[float]) -> NDArray[np.bool_]:
        west, south = np.array(self._regions).T * [[self._side], [-self._side]]
        across = (west < area[2]) & (west + self._side > area[0])
        return np.repeat(across & (south - self._side < area[3]) & (south > area[1]), self._sizes)

    def bounds(self) -> tuple[float, float, float, float]:
        columns, rows = np.array(self._regions).T * self._side
        return columns.min(), -rows.max() - self._side, columns.max() + self._side, -rows.min()

    def in_preview(self, regions: NDArray[np.int64], bounds: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Those around the busiest place. A frame around a town and a far stray would show neither."""
        if not len(regions):
            return np.zeros(0, bool)
        centres = bounds.mean(axis=1)[:, ::2]
        counts = np.array([self._counts[column, row] for column, row in regions.tolist()])
        square = np.unique(centres // (4 * _NEAR), axis=0, return_inverse=True)[1].ravel()
        is_busiest = square == np.bincount(square, counts).argmax()
        middle = np.average(centres[is_busiest], axis=0, weights=counts[is_busiest])
        distances = np.maximum(np.abs(centres - middle).max(axis=1), _NEAR)
        # The town ends where going eight times as far would not even double its start shapes.
        outward = np.argsort(distances, kind="stable")
        radius = distances[outward[np.argmax(counts[outward].cumsum() / np.cbrt(distances[outward]))]]
        return np.asarray(distances <= _OUTSKIRTS * radius)
