"""What `report` adds up: for a shard exactly, and for the city rounded once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import LimitError
from cityloom.engine.sums import ExactSum
from cityloom.storage.manifest import PartialSum, ReportedSum, ShardRecord


def shard_reports(sums: Mapping[str, ExactSum]) -> dict[str, PartialSum] | None:
    return {name: PartialSum(parts=sums[name].parts(), count=sums[name].count) for name in sorted(sums)} or None


def city_reports(shards: Iterable[ShardRecord]) -> dict[str, ReportedSum]:
    sums, counts = defaultdict[str, Fraction](Fraction), Counter[str]()
    for shard in shards:
        for name, partial in (shard.reports or {}).items():
            sums[name] += sum(map(Fraction, partial.parts))
            counts[name] += partial.count
    if len(sums) > limits.REPORTS:
        problem = f"a city may report at most {limits.REPORTS} names, and this one reports {len(sums):,}"
        raise LimitError(Diagnostic("error", problem, hint="keep what differs from shape to shape in attributes"))
    return {name: ReportedSum(sum=float(sums[name]), count=counts[name]) for name in sorted(sums)}
