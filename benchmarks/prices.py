"""The CPU time that an energy buys in the worst case of each operation, as a multiple of the default city's.

It exits with 1 if any is above 4, or if an operation has no case.
"""

import argparse
import gc
import math
import re
import statistics
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from unittest.mock import patch

from benchmarks.jobs import city_spec
from benchmarks.machine import scratch, use_one_core
from benchmarks.worst import CASES, without_a_case
from benchmarks.worst.case import Case
from cityloom.assets.files import Files
from cityloom.base.errors import LimitError, OverBudgetError
from cityloom.engine.meter import Meter
from cityloom.geometry.primitives import round_primitive
from cityloom.pipeline import Plan, build, plan, shards
from cityloom.pipeline.loader import loading_price
from cityloom.sources import kind_of
from cityloom.sources.source import Source
from cityloom.storage.location import open_store

MOST = 4.0
#: Work that is counted only once it is done may take as long as a budget of this much may.
_LEAST_BUDGET = 100
#: The pace of a busy machine drifts, so the city is measured again after this many cases.
_CASES_BETWEEN_CITIES = 40
_SURVEYS: dict[tuple[bytes, float], Source] = {}


@dataclass
class _Watched(Meter):
    """Finds the most seconds for an energy that any budget would have bought."""

    seconds: float = math.inf
    began: float = 0.0
    paid: int = 1
    worst: float = 0.0

    def check_budget(self) -> None:
        # A budget of what was paid at the last check would have stopped the shard no sooner than here.
        taken = time.process_time() - self.began
        self.worst = max(self.worst, taken / max(self.paid, _LEAST_BUDGET))
        if taken > self.seconds:
            raise OverBudgetError("the case has run for long enough")
        self.paid = self.energy
        Meter.check_budget(self)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the cases whose names match this")
    parser.add_argument("--seconds", type=float, default=0.4, help="the CPU time for each case that has no end")
    parser.add_argument("--above", type=float, default=2, help="print the cases above this ratio")
    options = parser.parse_args()
    use_one_core()
    city, paces, ratios = plan(city_spec(16)), list[float](), dict[str, float]()
    pace_of(city)
    measure(CASES["place: 1 lanes"], 0)  # which imports the readers of models
    for number, case in enumerate(case for case in CASES.values() if re.search(options.pattern, case.name)):
        if number % _CASES_BETWEEN_CITIES == 0:
            paces += [pace_of(city) for _ in range(1 if paces else 3)]
        usual = statistics.median(paces[-3:])
        ratio = measure(case, options.seconds) / usual
        if ratio > MOST:  # Another process can only have slowed it.
            ratio = min(ratio, measure(case, options.seconds) / usual)
        ratios[case.name] = ratio
        if ratio > options.above:
            print(f"{ratio:7.1f}  {case.name}", flush=True)
    worst = max(ratios, key=ratios.__getitem__)
    print(f"The default city takes {1000 * statistics.median(paces):.2f} ms for an energy.")
    print(f"The worst of {len(ratios)} cases takes {ratios[worst]:.1f} times as long: {worst}.")
    if missing := without_a_case():
        print(f"These have no case: {', '.join(missing)}.")
    sys.exit(1 if missing or ratios[worst] > MOST else 0)


def measure(case: Case, seconds: float) -> float:
    with scratch() as folder:
        spec = case.spec(folder)
        survey = None
        if mapped := spec.footprints or spec.osm:  # Reading takes a process of its own, and many cases have the same.
            key = (folder / mapped.path).read_bytes(), spec.output.region_size
            survey = _SURVEYS[key] = _SURVEYS.get(key) or kind_of(spec).survey(spec, Files(folder))
        round_primitive.cache_clear()  # Making them is part of what is paid for.
        gc.collect()
        began = time.process_time()
        job = plan(spec, Files(folder), source=survey)
        loading = time.process_time() - began if case.counts_loading else None
        return pace_of(job, seconds if case.is_endless else math.inf, loading)


def pace_of(job: Plan, seconds: float = math.inf, loading: float | None = None) -> float:
    """The CPU seconds for an energy of a job's first shard, under the worst budget. It is stopped after `seconds`.

    `loading` is the time that planning took. Without it, the price of loading is left out too.
    """
    meter = _Watched(seconds=seconds)
    meter.cost -= loading_price(job.engine).once if loading is None else 0
    with scratch() as folder, patch.object(shards, "Meter", lambda _: meter):
        store, meter.began = open_store(folder), time.process_time()
        with suppress(OverBudgetError, LimitError):
            build(job, 0, store)
            meter.paid = meter.energy
        return max(meter.worst, (time.process_time() - meter.began + (loading or 0)) / meter.paid)


if __name__ == "__main__":
    main()
