"""Times cityloom itself: its start-up, a whole job in a fresh process, and derivation alone."""

import math
import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cityloom import generate
from cityloom.engine.meter import Meter
from cityloom.pipeline import plan
from cityloom.spec.files import resolve_spec
from cityloom.spec.tables import Spec
from cityloom.storage.manifest import Totals

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
LEAVES_PER_FACADE = 1000
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Job:
    """One run of `generate`, from the spec to the manifest."""

    totals: Totals
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def facade_spec(tiles: int, lods: bool = False, **output: float) -> Spec:
    grid = _squarest(tiles) | {"goal": "Block"}
    return resolve_spec({"grammars": ["facade.py"], "grid": grid, "output": {"lods": lods, **output}}, EXAMPLES)


def city_spec(tiles: int, lods: bool = True) -> Spec:
    return resolve_spec({"seed": 7, "grid": _squarest(tiles), "output": {"lods": lods}}, EXAMPLES)


def time_start_up() -> float:
    """Seconds to start Python and import what `generate` needs."""
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", "from cityloom import generate"], check=True)
    return time.perf_counter() - began


def run_job(spec: Spec, folder: Path, workers: int = 1) -> Job:
    """Generate in a fresh process, so that no cache is warm and the peak memory is this job's own."""
    return in_a_fresh_process(_generate, spec, folder, workers)


def in_a_fresh_process(work: Callable[..., _Result], *arguments: object) -> _Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def time_derivation(spec: Spec) -> tuple[int, float]:
    """The leaves of every shard's parse tree, and the seconds that deriving them takes."""
    job, leaves = plan(spec), 0
    began = time.perf_counter()
    for shard in range(job.shards):
        tree, _ = job.engine.derive(job.goal, job.source.starts(shard), spec.seed, Meter())
        leaves += len(tree.leaves)
    return leaves, time.perf_counter() - began


def _squarest(tiles: int) -> dict[str, int | str]:
    length = max(side for side in range(1, math.isqrt(tiles) + 1) if tiles % side == 0)
    return {"width": tiles // length, "length": length}


def _generate(spec: Spec, folder: Path, workers: int) -> Job:
    began, cpu_began = time.perf_counter(), time.process_time()
    totals = generate(spec, folder, workers).totals
    return Job(totals, time.perf_counter() - began, time.process_time() - cpu_began, peak_bytes())


def peak_bytes() -> int:
    if sys.platform == "linux":
        # There ru_maxrss starts from the parent's peak, even after an exec.
        return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # macOS counts in bytes


def peak_bytes_of_children() -> int:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1024 if sys.platform == "linux" else 1)
