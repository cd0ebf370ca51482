"""Runs the benchmarks on one core and prints a table. Files go to a temporary folder (TMPDIR), and are deleted."""

import argparse

from benchmarks import baselines, jobs
from benchmarks.jobs import Job
from benchmarks.machine import run_in_scratch, scratch, use_one_core
from cityloom.spec import Spec

# trimesh's cost for each box is steady, and a million would take it minutes.
_TRIMESH_SHARE = 200
_ROW = "{:<34}{:>12}{:>10}{:>14}{:>12}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leaves", type=int, default=1_000_000, help="of the facade benchmark (%(default)s)")
    parser.add_argument("--city-tiles", type=int, default=640, help="of the default city (%(default)s)")
    parser.add_argument("--repeats", type=int, default=3, help="of the facade's timings; the best counts (%(default)s)")
    options = parser.parse_args()
    if min(options.leaves, options.city_tiles, options.repeats) < 1:
        parser.error("sizes and repeats must be positive")
    if options.leaves % (10 * jobs.LEAVES_PER_FACADE) or options.city_tiles % 10:
        parser.error("--leaves must be a multiple of 10000 and --city-tiles of 10, so that a tenth is whole tiles")
    use_one_core()

    tiles = options.leaves // jobs.LEAVES_PER_FACADE
    facade = _compare_speeds(jobs.facade_spec(tiles), options.repeats)
    print()
    print(_ROW.format("Each in a fresh process", "triangles", "peak MB", "triangles/s", "ms/energy"))
    _compare_sizes("facade", tiles, run_in_scratch(jobs.facade_spec(tiles // 10)), facade)
    tiles = options.city_tiles
    tenth, whole = (run_in_scratch(jobs.city_spec(count, lods=False)) for count in (tiles // 10, tiles))
    _compare_sizes("default city", tiles, tenth, whole)


def _compare_speeds(spec: Spec, repeats: int) -> Job:
    """Print the facade's timings, and return its fastest job. They take turns, so a busy spell slows all alike."""
    runs, floors, derivations, start_ups, by_trimesh = [], [], [], [], []
    for _ in range(repeats):
        with scratch() as folder:
            runs.append(jobs.run_job(spec, folder / "result"))
            floors.append(baselines.time_floor(folder / "result", folder / "floor"))
            boxes = runs[-1].totals.leaves // _TRIMESH_SHARE
            by_trimesh.append(baselines.time_trimesh(boxes, folder / "boxes.glb"))
        derivations.append(jobs.time_derivation(spec))
        start_ups.append(jobs.time_start_up())

    job = min(runs, key=lambda run: run.seconds)
    leaves, trimesh_rate = job.totals.leaves, boxes / min(by_trimesh)
    print(_ROW.format("Facade benchmark, one core", "leaves", "seconds", "leaves/s", "× trimesh"))
    for label, count, seconds in (
        ("trimesh, box by box", boxes, min(by_trimesh)),
        ("whole job, with start-up", leaves, job.seconds + min(start_ups)),
        ("whole job", leaves, job.seconds),
        ("floor: hash and write", leaves, min(floors)),
        ("derivation alone", *min(derivations)),
    ):
        rate = count / seconds
        print(_ROW.format(f"  {label}", f"{count:,}", f"{seconds:.3f}", f"{rate:,.0f}", f"{rate / trimesh_rate:,.0f}"))
    print(f"  The job writes {job.totals.bytes / 1e6:,.1f} MB in {job.seconds / min(floors):.1f} × the floor's time.")
    print(f"  Start-up, which is Python and imports, takes {min(start_ups):.2f} s.")
    return job


def _compare_sizes(name: str, tiles: int, tenth: Job, whole: Job) -> None:
    for count, job in ((tiles // 10, tenth), (tiles, whole)):
        triangles, cpu_per_energy = job.totals.triangles, 1000 * job.cpu_seconds / job.totals.energy
        figures = f"{job.peak_bytes / 1e6:.0f}", f"{triangles / job.seconds:,.0f}", f"{cpu_per_energy:.2f}"
        print(_ROW.format(f"  {name}, {count:,} tiles", f"{triangles:,}", *figures))
    print(f"  Ten times the {name} takes {whole.peak_bytes / tenth.peak_bytes:.2f} × the memory.")


if __name__ == "__main__":
    main()
