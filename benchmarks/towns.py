"""Invented towns: their faults, their cost beside the grid's, and the memory that planning a large one takes."""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import shapely

import cityloom
from benchmarks import ground_checks, places, town_checks
from benchmarks.jobs import city_spec, in_a_fresh_process, peak_bytes, run_job
from benchmarks.machine import scratch, use_one_core
from cityloom import pipeline
from cityloom.exporters.result import Result
from cityloom.sources.town.patterns import PATTERNS
from cityloom.spec.parser import parse_spec
from cityloom.storage.folder import FolderStore

#: Each job's time is the least of so many runs, which take turns.
_ROUNDS = 3


def varied_town(pattern: str, seed: int, size: tuple[int, int] = (480, 360)) -> dict[str, Any]:
    """Every second has a river, every third a coast, and three in four have hills."""
    coast = ("south", "west", "north", "east")[seed // 3 % 4] if seed % 3 == 2 else None
    table: dict[str, Any] = {
        "seed": seed,
        "town": {"size": size, "pattern": pattern, "river": seed % 2 > 0, "coast": coast},
    }
    return table | ({"terrain": {"relief": 8 * (seed % 4)}} if seed % 4 else {})


def faults_of(result: Result) -> list[str]:
    ground, streets = ground_checks.DrawnGround.of(result), list(result.streets())
    water = shapely.union_all(shapely.polygons(ground.corners[ground.names == "Water"][..., ::2]), grid_size=1e-3)
    lots, buildings = (
        ground_checks.Standing([dict(lot) for lot in result.nodes("Lot")]),
        ground_checks.Standing.of(result),
    )
    return list(town_checks.faults(lots.outlines, buildings.outlines, streets, water))


def find_faults(seeds: int) -> bool:
    """From the stored results alone. Each town is made twice, in regions of 120 m and as one."""
    is_sound = True
    for pattern in PATTERNS:
        totals, grade = dict[str, places.Finding](), 0.0
        for seed in range(seeds):
            with scratch() as folder:
                results = [_generated(varied_town(pattern, seed), side, folder / str(side)) for side in (120, 480)]
                one, other = (sorted(result.nodes(), key=lambda node: node["id"]) for result in results)
                faults = faults_of(results[0]) + ["another town at another region size"] * (one != other)
                grade = max(grade, town_checks.steepest(list(results[0].streets())))
                for found in places.findings(results[0], walks=False):
                    before = totals.get(found.what, found._replace(faults=0, among=0))
                    totals[found.what] = found._replace(
                        faults=found.faults + before.faults, among=found.among + before.among
                    )
            is_sound &= not faults
            print(*(f"{pattern} {seed}: {fault}\n" for fault in faults), sep="", end="", flush=True)
        print(f"{pattern}, {seeds} seeds: the steepest street has {grade:.1%}")
        for found in totals.values():
            is_sound &= not found.is_missed
            print(f"  {found.what:<48}{found.faults:>8,} of {found.among:<12,}{'missed' * found.is_missed}", flush=True)
    return is_sound


def _generated(table: dict[str, Any], region_size: float, folder: Path) -> Result:
    cityloom.generate(table | {"output": {"region_size": region_size, "lods": False}}, folder, 1)
    return cityloom.open_result(folder)


def measure_cost() -> None:
    specs = {"the grid": city_spec(144)}
    for pattern in PATTERNS:
        town = {"size": [960, 720], "pattern": pattern, "river": True}
        specs[pattern] = parse_spec({"seed": 7, "town": town, "terrain": {"relief": 30}})
    seconds, sizes = dict.fromkeys(specs, np.inf), {}
    for name, spec in [*specs.items()] * _ROUNDS:
        with scratch() as folder:
            job = run_job(spec, folder)
            sizes[name] = len(ground_checks.buildings_of(cityloom.open_result(folder))), job.totals.triangles
        seconds[name] = min(seconds[name], job.cpu_seconds)
    each = {name: 1000 * seconds[name] / sizes[name][0] for name in specs}
    print(f"{'':<12}{'buildings':>10}{'CPU s':>8}{'ms each':>9}{'ratio':>7}{'triangles each':>16}")
    for name, (count, triangles) in sizes.items():
        ratio = each[name] / each["the grid"]
        print(f"{name:<12}{count:>10,}{seconds[name]:>8.1f}{each[name]:>9.1f}{ratio:>7.2f}{triangles / count:>16,.0f}")


def measure_memory() -> None:
    print(f"{'':<12}{'km':>4}{'CPU s to plan':>15}{'peak MB':>9}{'with a shard':>14}")
    for pattern in PATTERNS:
        for side in (1200, 30_000):
            seconds, *peaks = in_a_fresh_process(_plan_and_build, varied_town(pattern, 5, (side, side)))
            print(f"{pattern:<12}{side / 1000:>4.3g}{seconds:>15.1f}{peaks[0] / 1e6:>9.0f}{peaks[1] / 1e6:>14.0f}")


def _plan_and_build(table: dict[str, Any]) -> tuple[float, int, int]:
    """The shard is the one in the middle."""
    began, plan = time.process_time(), pipeline.plan(parse_spec(table))
    assert plan.tasks
    seconds, planned = time.process_time() - began, peak_bytes()
    across = round(np.sqrt(plan.shards))
    with scratch() as folder:
        pipeline.build(plan, across // 2 * (across + 1), FolderStore(folder))
    return seconds, planned, peak_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["faults", "cost", "memory"])
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    if options.what == "faults":
        sys.exit(not find_faults(options.seeds))
    use_one_core()
    measure_cost() if options.what == "cost" else measure_memory()


if __name__ == "__main__":
    main()
