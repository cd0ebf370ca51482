"""What `report` adds up: for a shard exactly, and for the city rounded once."""

import math
from collections.abc import Iterable, Mapping

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import LimitError
from cityloom.engine.sums import ExactSum
from cityloom.storage.manifest import PartialSum, ReportedSum, ShardRecord


def shard_reports(sums: Mapping[str, ExactSum]) -> dict[str, PartialSum] | None:
    return {name: PartialSum(parts=sums[name].parts(), count=sums[name].count) for name in sorted(sums)} or None


def city_reports(shards: Iterable[ShardRecord]) -> dict[str, ReportedSum]:
    by_name: dict[str, list[PartialSum]] = {}
    for shard in shards:
        for name, partial in (shard.reports or {}).items():
            by_name.setdefault(name, []).append(partial)
    if len(by_name) > limits.REPORTS:
        problem = f"a city may report at most {limits.REPORTS} names, and this one reports {len(by_name):,}"
        raise LimitError(Diagnostic("error", problem, hint="keep what differs from shape to shape in attributes"))
    return {
        name: ReportedSum(
            sum=math.fsum(part for one in some for part in one.parts), count=sum(one.count for one in some)
        )
        for name, some in sorted(by_name.items())
    }
