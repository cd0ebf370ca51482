"""Sets this checkout beside the first release, job by job, on one core. It needs the repository's history.

Each job runs in a fresh process, and the two versions take turns. Its CPU time is given without start-up, which is
Python and its imports, and with it. Compiling is always counted.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.jobs import EXAMPLES
from benchmarks.machine import scratch, use_one_core

RELEASE = "3cfbccd"
#: It uses only what both versions document.
_JOB = """
import json, sys, time
from cityloom import generate, open_result
began = time.process_time()
totals = generate(json.loads(sys.argv[1]), sys.argv[2], workers=1).totals
print(time.process_time() - began, time.process_time(), totals.triangles)
if json.loads(sys.argv[1]).get("interiors"):
    print(sum(1 for _ in open_result(sys.argv[2]).nodes("Room")))
"""
_ROW = "{:<26}{:<9}{:>9}{:>15}{:>14}{:>10}{:>16}"


class Measured(NamedTuple):
    seconds: float
    with_start_up: float
    triangles: int
    megabytes: float
    rooms: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help="the names of the jobs to run; by default all")
    parser.add_argument("--footprints", type=Path, nargs="*", default=[], help="files that each make another job")
    parser.add_argument("--repeats", type=int, default=3, help="the best turn counts (%(default)s)")
    options = parser.parse_args()
    use_one_core()
    with scratch() as folder:
        released = install_release(folder)
        print(_ROW.format("Job", "version", "CPU s", "with start-up", "triangles", "MB", "µs a triangle"))
        for name, spec, home in _jobs(options.footprints):
            if name in (options.jobs or [name]):
                turns = [[measure(spec, home, path) for path in (released, None)] for _ in range(options.repeats)]
                _print(name, *map(min, zip(*turns, strict=True)))


def _jobs(footprints: list[Path]) -> Iterator[tuple[str, dict[str, Any], Path]]:
    """Each with the folder that its files are in."""
    facade = {"width": 40, "length": 25, "goal": "Block"}
    yield "facade", {"grammars": ["facade.py"], "grid": facade, "output": {"lods": False}}, EXAMPLES
    for profile in ("web", "portable"):
        yield profile, {"seed": 7, "grid": {"width": 16, "length": 16}, "output": {"profile": profile}}, EXAMPLES
    furnished = {"grid": {"width": 4, "length": 4}, "interiors": {"enabled": True}, "output": {"profile": "web"}}
    yield "furnished", {"seed": 7, **furnished}, EXAMPLES
    for file in footprints:
        yield file.stem, {"footprints": {"path": file.name}}, file.resolve().parent


def install_release(folder: Path, commit: str = RELEASE) -> Path:
    """Returns the folder to import it from. It runs on this environment's dependencies."""
    archive, target = folder / "release.tar", folder / "release"
    subprocess.run(["git", "archive", "--prefix=release/", "-o", archive, commit], cwd=EXAMPLES.parent, check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "--target"]
    subprocess.run([*install, target, archive], check=True, capture_output=True)
    return target


def measure(spec: dict[str, Any], home: Path, import_from: Path | None) -> Measured:
    environment = os.environ | ({"PYTHONPATH": str(import_from)} if import_from else {})
    with scratch() as folder:
        command = [sys.executable, "-c", _JOB, json.dumps(spec), str(folder / "result")]
        seconds, whole, triangles, *rooms = subprocess.check_output(
            command, cwd=home, env=environment, text=True
        ).split()
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    return Measured(float(seconds), float(whole), int(triangles), size / 1e6, sum(map(int, rooms)))


def _print(name: str, then: Measured, now: Measured) -> None:
    rows = [(*one[:4], 1e6 * one.seconds / one.triangles) for one in (then, now)]
    for label, (seconds, whole, triangles, megabytes, each) in zip((RELEASE, "this"), rows, strict=True):
        print(
            _ROW.format(
                name, label, f"{seconds:.2f}", f"{whole:.2f}", f"{triangles:,}", f"{megabytes:,.1f}", f"{each:.2f}"
            )
        )
    print(_ROW.format("", "ratio", *(f"{new / old:.2f}" for old, new in zip(*rows, strict=True))), flush=True)


if __name__ == "__main__":
    main()
