"""Times a town of invented footprints against one ten times as large, and weighs each kind of process."""

import argparse
import json
import math
import random
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.jobs import in_a_fresh_process, peak_bytes, peak_bytes_of_children, run_job
from benchmarks.machine import scratch, use_one_core
from cityloom import pipeline
from cityloom.assets.files import Files
from cityloom.spec.parser import parse_spec
from cityloom.spec.tables import Spec
from cityloom.storage.location import open_store

_PLAIN = """
from cityloom.rules import material, rule
WALL = material("wall", color="#c8b8a0")

@rule("Prism")
def prism(s, height=0.0):
    s.extrude(height if height > 0 else s.uniform(3, 9)).fill(WALL)
"""
#: A block is 80 by 60 m, with a terrace of eight along one side and four detached houses along the other.
_BLOCK, _TERRACED, _DETACHED = (80, 60), 8, 4
_METRES_A_DEGREE = (74_600, 111_200)
#: How many shards the weighed worker builds, from all over the town.
_SAMPLE = 20
_ROW = "{:>11}{:>9}{:>10}{:>10}{:>11}{:>12}{:>11}{:>14}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20_000, help="of footprints in the smaller town (%(default)s)")
    parser.add_argument("--library", action="store_true", help="grow the library's buildings, not plain prisms")
    arguments, seconds = parser.parse_args(), []
    use_one_core()
    print(_ROW.format("footprints", "shards", "job s", "plan s", "reader MB", "planner MB", "worker MB", "generate MB"))
    for count in (arguments.count, 10 * arguments.count):
        with scratch() as folder:
            spec = _town(count, arguments.library, folder)
            planning, reader, planner = in_a_fresh_process(_plan, spec, folder)
            worker = in_a_fresh_process(_build, folder)
            job = run_job(spec, folder / "result")
        seconds.append(job.seconds)
        peaks = (round(peak / 1e6) for peak in (reader, planner, worker, job.peak_bytes))
        print(_ROW.format(f"{count:,}", job.totals.shards, f"{job.seconds:.1f}", f"{planning:.1f}", *peaks), flush=True)
    print(f"Ten times the footprints take {seconds[1] / seconds[0]:.1f} times as long, on one core.")


def _town(count: int, library: bool, folder: Path) -> Spec:
    with (path := folder / "town.geojson").open("w") as file:
        file.write('{"type": "FeatureCollection", "features": [')
        file.writelines("," * (place > 0) + json.dumps(one) + "\n" for place, one in enumerate(_features(count)))
        file.write("]}")
    if library:
        return parse_spec({"footprints": {"path": str(path)}})
    grammar = {"name": "plain.py", "source": _PLAIN}
    return parse_spec({"footprints": {"path": str(path), "goal": "Prism"}, "grammars": [grammar]})


def _features(count: int) -> Iterator[dict[str, object]]:
    chance, across = random.Random(8), math.ceil(math.sqrt(count / (_TERRACED + _DETACHED)))
    for number in range(count):
        block, place = divmod(number, _TERRACED + _DETACHED)
        x, y, depth = block % across * _BLOCK[0], block // across * _BLOCK[1], chance.uniform(9, 13)
        tags = {"roof:shape": chance.choice(["gabled", "hipped", "flat"]), "addr:housenumber": str(place + 1)}
        if place < _TERRACED:
            x, corners = x + 8 * place, [(0, 0), (8, 0), (8, depth), (0, depth)]
            tags |= {"building": "terrace", "height": f"{chance.uniform(8, 15):.1f} m"}
        else:
            x, y = x + 17 * (place - _TERRACED), y + 30
            corners = [(0, 0), (12, 0), (12, 6), (7, 6), (7, depth), (0, depth)]
            tags |= {"building": "detached", "building:levels": chance.choice(["1", "2", ""])}
        ring = [_degrees(x + east, y + north) for east, north in [*corners, corners[0]]]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        yield {"type": "Feature", "id": f"way/{number}", "properties": tags, "geometry": geometry}


def _degrees(x: float, y: float) -> tuple[float, float]:
    return round(9 + x / _METRES_A_DEGREE[0], 7), round(48 + y / _METRES_A_DEGREE[1], 7)


def _plan(spec: Spec, folder: Path) -> tuple[float, int, int]:
    """As a service's planner does. Returns its seconds, and the peaks of the reader and of itself."""
    began = time.perf_counter()
    plan = pipeline.plan(spec, Files(folder))
    assert plan.source.findings is not None
    pipeline.estimate(plan)
    shutil.copytree(plan.source.findings.shares.location, folder / "survey")
    (folder / "plan").write_bytes(plan.to_bytes())
    return time.perf_counter() - began, peak_bytes_of_children(), peak_bytes()


def _build(folder: Path) -> int:
    plan = pipeline.Plan.from_bytes((folder / "plan").read_bytes(), Files(folder), open_store(folder / "survey"))
    for shard in range(0, plan.shards, -(-plan.shards // _SAMPLE)):
        pipeline.build(plan, shard, open_store(folder / "sample"))
    return peak_bytes()


if __name__ == "__main__":
    main()
