"""Where the ids of `interiors.buildings` lie in a city, and the warnings about those that lie nowhere."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.engine.choice import Choice, Target
from cityloom.engine.values import Lanes
from cityloom.sources.source import Source
from cityloom.spec.tables import Interiors

KEY = "interiors.buildings"
_HINT = "give the id of a building or of a node above one, as `cityloom nodes` prints it, or a source_id"


class ChosenBuildings:
    """A shard's start shapes are read once, and only if an id may point into them."""

    def __init__(self, interiors: Interiors, source: Source) -> None:
        self._ids, self._source, self._choice = interiors.chosen, source, Choice(interiors.chosen)
        told = [source.regions_with(name) for name in self._choice.by_name]
        #: None where the ids do not tell.
        self._regions = None if None in told else {region for regions in told for region in regions or ()}
        self._found: dict[int, list[Target]] = {}

    def ids_in(self, shard: int) -> list[str]:
        """Those that point into a shard's start shapes. No other can change it."""
        return sorted({target.id for target in self._targets(shard)})

    def starts(self, shard_of: Lanes) -> NDArray[np.bool_]:
        """Which of the source's units an id points into, given each one's shard."""
        is_chosen = np.zeros(len(shard_of), bool)
        if self._ids:
            by_shard, counts = np.argsort(shard_of, kind="stable"), np.bincount(shard_of)
            for shard, first in enumerate((np.cumsum(counts) - counts).tolist()):
                if starts := [target.start for target in self._targets(shard)]:
                    is_chosen[by_shard[first + self._source.units_of(shard, starts)]] = True
        return is_chosen

    def foreseen_warnings(self) -> list[Diagnostic]:
        """For the ids that point into no start shape. Whether a node exists is known only once its shard is built."""
        shards = range(self._source.shards if self._ids else 0)
        return self.warnings(target.id for shard in shards for target in self._targets(shard))

    def warnings(self, matched: Iterable[str]) -> list[Diagnostic]:
        """For all the other ids."""
        return _warnings(sorted(set(self._ids).difference(matched))) if self._ids else []

    def _targets(self, shard: int) -> list[Target]:
        if self._regions is not None and self._source.region(shard) not in self._regions:
            return []
        if shard not in self._found:
            starts = self._source.starts(shard)
            self._found[shard] = self._choice.targets(starts.ids, starts.attributes)
        return self._found[shard]


def _warnings(strays: list[str]) -> list[Diagnostic]:
    named, others = strays[: limits.MESSAGES], strays[limits.MESSAGES :]
    found = [Diagnostic("warning", f"{one!r} matches no building", key=KEY, hint=_HINT) for one in named]
    if others:
        found.append(Diagnostic("warning", f"and {len(others):,} more, from {others[0]!r} on, match none", key=KEY))
    return found
