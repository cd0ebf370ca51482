"""Runs the benchmarks on one core and prints a table. Files go to a temporary folder (TMPDIR), and are deleted."""

import argparse
from collections import defaultdict
from pathlib import Path

from benchmarks import baselines, jobs
from benchmarks.jobs import Job
from benchmarks.machine import run_in_scratch, scratch, use_one_core
from benchmarks.peer import time_peer

# The cost of a leaf is steady in trimesh and in the peer, and a million would take them minutes.
_TRIMESH_SHARE, _PEER_SHARE = 200, 10
_LARGER_REGION = 480
_ROW = "{:<34}{:>12}{:>10}{:>14}{:>12}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leaves", type=int, default=1_000_000, help="of the facade benchmark (%(default)s)")
    parser.add_argument("--city-tiles", type=int, default=640, help="of the default city (%(default)s)")
    parser.add_argument("--repeats", type=int, default=3, help="of the facade's timings; the best counts (%(default)s)")
    parser.add_argument("--peer", type=Path, help="the path of ShapeML's ShapeMaker, to compare with")
    options = parser.parse_args()
    if min(options.leaves, options.city_tiles, options.repeats) < 1:
        parser.error("sizes and repeats must be positive")
    if options.leaves % (10 * jobs.LEAVES_PER_FACADE) or options.city_tiles % 10:
        parser.error("--leaves must be a multiple of 10000 and --city-tiles of 10, so that a tenth is whole tiles")
    use_one_core()

    tiles = options.leaves // jobs.LEAVES_PER_FACADE
    facade = _compare_speeds(tiles, options.repeats, options.peer)
    print()
    print(_ROW.format("Each in a fresh process", "triangles", "peak MB", "triangles/s", "ms/energy"))
    _compare_sizes("facade", tiles, run_in_scratch(jobs.facade_spec(tiles // 10)), facade)
    tiles = options.city_tiles
    tenth, whole = (run_in_scratch(jobs.city_spec(count, lods=False)) for count in (tiles // 10, tiles))
    _compare_sizes("default city", tiles, tenth, whole)
    share = whole.totals.triangles / whole.seconds / (facade.totals.triangles / facade.seconds)
    print(f"  The default city runs at {share:.2f} × the facade's triangles a second.")


def _compare_speeds(tiles: int, repeats: int, peer: Path | None) -> Job:
    """Print the facade's timings, and return its fastest job. They take turns, so a busy spell slows all alike."""
    spec, larger = jobs.facade_spec(tiles), jobs.facade_spec(tiles, region_size=_LARGER_REGION)
    runs, start_ups = [], []
    timings: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for _ in range(repeats):
        with scratch() as folder:
            runs.append(job := jobs.run_job(spec, folder / "result"))
            leaves, boxes = job.totals.leaves, job.totals.leaves // _TRIMESH_SHARE
            timings["whole job"].append((leaves, job.seconds))
            timings["floor: hash and write"].append((leaves, baselines.time_floor(folder / "result", folder / "floor")))
            timings["derivation alone"].append(jobs.time_derivation(spec))
            timings[f"whole job, {_LARGER_REGION} m regions"].append((leaves, run_in_scratch(larger).seconds))
            timings[f"derivation, {_LARGER_REGION} m regions"].append(jobs.time_derivation(larger))
            timings["trimesh, box by box"].append((boxes, baselines.time_trimesh(boxes, folder / "boxes.glb")))
            if peer:
                times = time_peer(peer, tiles // _PEER_SHARE, folder)
                for label, seconds in zip(("peer, derivation", "peer, to OBJ"), times, strict=True):
                    timings[label].append((leaves // _PEER_SHARE, seconds))
        start_ups.append(jobs.time_start_up())

    job, best = min(runs, key=lambda run: run.seconds), {label: min(found) for label, found in timings.items()}
    rates = {label: count / seconds for label, (count, seconds) in best.items()}
    print(_ROW.format("Facade benchmark, one core", "leaves", "seconds", "leaves/s", "× peer" if peer else ""))
    for label, (count, seconds) in best.items():
        rival = rates.get("peer, derivation" if "derivation" in label else "peer, to OBJ")
        ratio = f"{rates[label] / rival:,.1f}" if rival else ""
        print(_ROW.format(f"  {label}", f"{count:,}", f"{seconds:.3f}", f"{rates[label]:,.0f}", ratio))
    floors = rates["floor: hash and write"] / rates["whole job"]
    print(f"  The job writes {job.totals.bytes / 1e6:,.1f} MB in {floors:.1f} × the floor's time.")
    print(f"  Start-up, which is Python and imports, takes {min(start_ups):.2f} s more.")
    return job


def _compare_sizes(name: str, tiles: int, tenth: Job, whole: Job) -> None:
    for count, job in ((tiles // 10, tenth), (tiles, whole)):
        triangles, cpu_per_energy = job.totals.triangles, 1000 * job.cpu_seconds / job.totals.energy
        figures = f"{job.peak_bytes / 1e6:.0f}", f"{triangles / job.seconds:,.0f}", f"{cpu_per_energy:.2f}"
        print(_ROW.format(f"  {name}, {count:,} tiles", f"{triangles:,}", *figures))
    print(f"  Ten times the {name} takes {whole.peak_bytes / tenth.peak_bytes:.2f} × the memory.")


if __name__ == "__main__":
    main()
