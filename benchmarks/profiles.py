"""Compares the profiles on one core: bytes, CPU time and energy."""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.jobs import run_job
from benchmarks.machine import scratch, use_one_core
from cityloom import open_result
from cityloom.spec.files import load_spec
from cityloom.spec.tables import Spec
from cityloom.storage.manifest import FileRecord

_DEMO = Path(__file__).resolve().parent.parent / "examples" / "city.toml"
_ROW = "{:<44}{:>14}{:>14}{:>8}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", nargs="?", type=Path, default=_DEMO, help="one that names no model (the demo)")
    spec = load_spec(parser.parse_args().spec)
    use_one_core()
    print(_ROW.format("Whole job", "portable", "web", "ratio"))
    _compare_jobs(spec)


def _compare_jobs(spec: Spec) -> None:
    with scratch() as folder:
        folders = [folder / "portable", folder / "web"]
        outputs = (spec.output.model_copy(update={"profile": out.name}) for out in folders)
        plain, web = map(run_job, (spec.model_copy(update={"output": output}) for output in outputs), folders)
        sizes = [Counter[int](), Counter[int]()]
        for files in zip(*map(_glbs, folders), strict=True):
            for by_level, file in zip(sizes, files, strict=True):
                by_level[file.lod or 0] += file.bytes
    for level in sorted(sizes[0]):
        _print(f"bytes of level {level}", sizes[0][level], sizes[1][level])
    _print("CPU milliseconds", round(1000 * plain.cpu_seconds), round(1000 * web.cpu_seconds))
    _print("energy", plain.totals.energy, web.totals.energy)


def _glbs(folder: Path) -> list[FileRecord]:
    return [file for shard in open_result(folder).manifest.shards for file in shard.files if file.lod is not None]


def _print(label: str, portable: int, other: int) -> None:
    print(_ROW.format(f"  {label}", f"{portable:,}", f"{other:,}", f"{other / portable:.3f}"))


if __name__ == "__main__":
    main()
