"""Puts every kind of roof on random outlines and on those of GeoJSON files, times it, and checks each one."""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.roof_checks import faults
from benchmarks.roof_samples import polygons_in, random_polygons, varied_plan
from cityloom.geometry.roofs import KINDS, roof_faces

_AT_ONCE = 2_000
_MOST_SIMPLER = 0.001
_FAULTS = ("open", "crossing", "pitch")
_ROW = "{:<24}{:<9}{:>9}{:>6}{:>10}{:>7}{:>9}{:>11}{:>11}"


def measure(name: str, polygons: list[Any], kind: str) -> bool:
    """Prints a row, and says whether all is well."""
    counts: Counter[str] = Counter()
    paid: list[int] = []
    seconds, total = 0.0, len(polygons)
    for first in range(0, total, _AT_ONCE):
        plan = varied_plan(polygons[first : first + _AT_ONCE], seed=first)
        began = time.process_time()
        faces = roof_faces(kind, plan, paid.append)
        seconds += time.process_time() - began
        found = faults(kind, plan, faces) | {"simpler": faces.is_simpler}
        counts.update({fault: int(rows.sum()) for fault, rows in found.items()})
        for fault in _FAULTS:
            for row in found[fault].nonzero()[0]:
                print(f"{name}: the {kind} over outline {first + row} is faulty: {fault}", file=sys.stderr)
    costs = f"{seconds * 1e6 / total:.0f}", f"{sum(paid) / 1e3 / total:.0f}"
    share = counts["simpler"] / total
    print(_ROW.format(name, kind, total, *(counts[fault] for fault in _FAULTS), f"{share:.3%}", *costs), flush=True)
    return share < _MOST_SIMPLER and not any(counts[fault] for fault in _FAULTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="GeoJSON, in longitude and latitude")
    parser.add_argument("--count", type=int, default=100_000, help="how many random outlines")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kind", action="append", choices=KINDS, help="only this kind; may be repeated")
    arguments = parser.parse_args()
    sets = {path.name: polygons_in(path) for path in arguments.files}
    sets["random"] = random_polygons(arguments.count, arguments.seed)
    print(_ROW.format("outlines", "kind", "roofs", *_FAULTS, "simpler", "µs a roof", "µs paid"))
    kinds = arguments.kind or KINDS
    passed = [measure(name, polygons, kind) for name, polygons in sets.items() if polygons for kind in kinds]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
