"""Times a city's first run, an unchanged one and some edits, all into one folder, each in a fresh process."""

import argparse
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.machine import scratch, use_one_core
from cityloom import generate
from cityloom.storage.manifest import Manifest

_BOOKCASE = """
from cityloom.rules import material, rule
OAK = material("oak", color="#b08850")

@rule("Bookcase")
def bookcase(s):
    s.fill(OAK)
"""
_ROW = "{:<26}{:>9}{:>9}{:>9}{:>9}  {}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=24, help="of the city, in tiles (%(default)s)")
    side = parser.parse_args().side
    use_one_core()
    city = {"seed": 29, "grid": {"width": side, "length": side}}
    furnished = city | {"interiors": {"enabled": True, "area": [0, -60, 300, 0]}}
    edited = furnished | {"grammars": [{"name": "mine.py", "source": _BOOKCASE}]}
    runs = {
        "first run": city,
        "unchanged": city,
        "five tiles furnished": furnished,
        "another Bookcase": edited,
        "a comment": edited | {"grammars": [{"name": "mine.py", "source": "# Plain.\n" + _BOOKCASE}]},
        "four tiles wider": edited | {"grid": {"width": side + 4, "length": side}},
    }
    print(_ROW.format("One core", "seconds", "× first", "reused", "energy", "built"))
    first = None
    with scratch() as folder:
        for name, spec in runs.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                seconds, manifest = pool.submit(_timed, spec, folder).result()
            first, totals = first or seconds, manifest.totals
            reasons = "; ".join(f"{reason}: {count}" for reason, count in manifest.rebuilt.items())
            print(_ROW.format(name, f"{seconds:.2f}", f"{seconds / first:.3f}", totals.reused, totals.energy, reasons))


def _timed(spec: dict[str, Any], folder: Path) -> tuple[float, Manifest]:
    began = time.perf_counter()
    manifest = generate(spec, folder, workers=1)
    return time.perf_counter() - began, manifest


if __name__ == "__main__":
    main()
