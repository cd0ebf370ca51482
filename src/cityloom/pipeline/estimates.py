"""What a job is likely to take, from building a sample of its start shapes under a small fixed budget."""

import math
import time
from collections.abc import Container, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from cityloom.base.errors import LimitError, OverBudgetError
from cityloom.encode.landform import MOST_STEPS
from cityloom.encode.massing import MOST_PIXELS, SHARD_PIXELS, Massing
from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.values import Lanes
from cityloom.mesh.masses import MOST_MASSES
from cityloom.pipeline.loader import loading_price
from cityloom.pipeline.overviews import price
from cityloom.pipeline.plans import Plan
from cityloom.pipeline.shards import make_shard
from cityloom.storage.manifest import MASSING, ShardRecord
from cityloom.storage.store import Chunks

#: For each kind of start shape: the first sample's size, how many more are enough, and the energy for them all.
PROBE, _ENOUGH, BUDGET = 4, 48, 4000
#: More shapes take more of a grammar's branches, so the cost of interpreting it grows, slowly, with their number.
_GROWTH = 0.25
#: A typical preview.
_PREVIEW_BYTES = 100_000
#: What each takes in an overview's files together.
_MASS_BYTES, _PIXEL_BYTES = {"portable": 820, "web": 240}, 5
#: The same for a vertex of real ground, and what that adds to a pixel.
_LAND_BYTES, _HEIGHT_BYTES = {"portable": 44, "web": 14}, 2


@dataclass(frozen=True)
class Forecast:
    """Each shard's and each overview's energy, with no margin. `seconds` are those of one core of this machine."""

    by_shard: list[int]
    by_overview: list[int]
    #: How many of the shards need no building.
    reused: int
    bytes: int
    seconds: float

    @property
    def shards(self) -> int:
        return len(self.by_shard)

    @property
    def energy(self) -> int:
        return sum(self.by_shard) + sum(self.by_overview)


@dataclass(frozen=True)
class _Trial:
    """Some start shapes built as one shard. `overhead` is the part of its energy that does not follow their number."""

    starts: int
    energy: int
    overhead: int
    bytes: int
    #: The sizes of the files that it shares with other shards.
    shared: dict[str, int]
    seconds: float
    masses: int = 0


class _Discard:
    """Keeps nothing but the number of masses that the shard hands up."""

    masses = 0

    def write(self, path: str, chunks: Chunks) -> None:
        if f"/{MASSING}-" in path:
            self.masses = len(Massing.from_bytes(b"".join(chunks)).masses)


def estimate(
    plan: Plan, reused: Mapping[int, ShardRecord] = MappingProxyType({}), budget: int = BUDGET, most: int | None = None
) -> Forecast:
    """`reused` tasks take only their bytes. A fault in the sample is raised, since the job would meet it too.

    The sample of each kind of start shape costs up to `budget`, and has at `most` so many.
    """
    shard_of = plan.source.shard_of_each()
    area = plan.spec.interiors.area if plan.spec.interiors.enabled else None
    furnished = np.zeros(len(shard_of), bool) if area is None else plan.source.reaching(area)
    chosen = plan.chosen.starts(shard_of)
    due = ~np.isin(shard_of, list(reused))
    overhead, energy, trials = np.zeros(plan.shards), np.zeros(plan.shards), []
    size = float(sum(record.stored_bytes for record in reused.values()))
    # A furnished building costs many bare ones, and an id may choose a part of a tile, so the kinds are sampled apart.
    kinds = furnished, chosen & ~furnished, ~chosen & ~furnished
    for cells in filter(len, (np.flatnonzero(due & kind) for kind in kinds)):
        counts = np.bincount(shard_of[cells], minlength=plan.shards)
        tried = _sample(plan, cells, int(counts.max()), budget, most)
        largest, sampled = max(tried, key=lambda trial: trial.starts), sum(trial.starts for trial in tried)
        overhead = np.maximum(overhead, largest.overhead * np.minimum(1, counts / largest.starts) ** _GROWTH)
        energy += counts * sum(trial.energy - trial.overhead for trial in tried) / sampled
        size += len(cells) * sum(trial.bytes for trial in tried) / sampled
        trials += tried
    size += _PREVIEW_BYTES + sum({path: each for trial in trials for path, each in trial.shared.items()}.values())
    energy[0] += 0 if 0 in reused else loading_price(plan.engine).once / prices.UNIT
    by_shard = np.ceil(overhead + energy).astype(np.int64).tolist()
    pace = sum(trial.seconds for trial in trials) / max(1, sum(trial.energy for trial in trials))
    density = sum(trial.masses for trial in trials) / max(1, sum(trial.starts for trial in trials))
    by_overview, more = _overviews(plan, (np.bincount(shard_of) * density).tolist(), reused)
    kept, seconds = sum(index < plan.shards for index in reused), (sum(by_shard) + sum(by_overview)) * pace
    return Forecast(by_shard, by_overview, kept, round(size) + more, seconds)


def _overviews(plan: Plan, in_shards: list[float], reused: Container[int]) -> tuple[list[int], int]:
    """Each overview's energy and all their bytes, from the masses that each shard is likely to have."""
    masses, pixels = list(in_shards), [SHARD_PIXELS**2] * plan.shards
    energy, size = [], 0
    for index in plan.tasks[plan.shards :]:
        children = plan.children(index)
        masses.append(min(MOST_MASSES, sum(masses[child] for child in children)))
        pixels.append(min(MOST_PIXELS**2, sum(pixels[child] for child in children)))
        land = min(MOST_STEPS**2, pixels[-1] // 4) * plan.spec.has_ground
        energy.append(0 if index in reused else price(plan, round(masses[-1]), pixels[-1], land).energy)
        if index not in reused:
            size += round(masses[-1] * _MASS_BYTES[plan.spec.output.profile] + pixels[-1] * _PIXEL_BYTES)
            size += land * _LAND_BYTES[plan.spec.output.profile] + bool(land) * pixels[-1] * _HEIGHT_BYTES
    return energy, size


def _sample(plan: Plan, cells: Lanes, shard_size: int, budget: int, most: int | None) -> list[_Trial]:
    """Build a few cells, and then as many more as the budget allows, in batches no larger than a shard."""
    # The golden ratio spreads any run of these over the whole layout, and keeps them from lining up in columns.
    order = np.argsort(np.arange(1, len(cells) + 1) * (math.sqrt(5) - 1) / 2 % 1)
    waiting = cells[order[: most or PROBE + max(_ENOUGH, shard_size)]]
    trials: list[_Trial] = []
    count, left = min(PROBE, shard_size), budget
    while count > 0 and len(waiting):
        began = time.process_time()
        try:
            trials.append(_try(plan, waiting[:count], left))
        except (OverBudgetError, LimitError) as error:
            if trials:
                break
            if count > 1:
                count = 1
                continue
            if isinstance(error, LimitError):
                raise
            return [_Trial(1, budget, 0, 0, {}, time.process_time() - began)]
        last = trials[-1]
        waiting, left = waiting[count:], left - last.energy
        each = max(1, last.energy - last.overhead) / last.starts
        count = min(shard_size, int((left - 2 * last.overhead) / (1.25 * each)))
    # Each file has a part of fixed size, which would weigh too much in so small a batch.
    return trials[1:] if sum(trial.starts for trial in trials[1:]) >= _ENOUGH else trials


def _try(plan: Plan, cells: Lanes, budget: int) -> _Trial:
    meter, began = Meter(budget), time.process_time()
    shared: dict[str, int] = {}
    starts = plan.source.numbered(np.sort(cells))
    files = _Discard()
    record = make_shard(plan, 0, starts, files, meter, lambda path, data: shared.update({path: len(data)}))
    size = record.stored_bytes
    if plan.shards == 1:  # its picture is large, however few the cells
        shared["thumbnail"] = sum(file.bytes for file in record.layer("thumbnail"))
        size -= shared["thumbnail"]
    overhead = meter.overhead + prices.PART * SHARD_PIXELS**2 * plan.has_overviews // prices.UNIT
    return _Trial(len(cells), meter.energy, overhead, size, shared, time.process_time() - began, files.masses)
