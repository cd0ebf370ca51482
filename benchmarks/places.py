"""Checks the ground of real places from their results alone. It exits with 1 if one misses a bound."""

import argparse
import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import cityloom
from benchmarks import ground_checks as checks
from benchmarks.walking import unreached_entrances
from cityloom.exporters.result import Result


class Finding(NamedTuple):
    what: str
    faults: int
    among: int
    #: The share that may be faults. With None, it is only shown.
    most: float | None = None

    @property
    def is_missed(self) -> bool:
        return self.most is not None and self.faults > self.most * self.among


def findings(result: Result, walks: bool) -> Iterator[Finding]:
    ground, streets, buildings = checks.DrawnGround.of(result), list(result.streets()), checks.Standing.of(result)
    roads = [one for one in streets if one["lanes"]]
    samples = checks.Samples.along(roads)
    yield _share("centre-line samples over 5 cm from the road", checks.off_the_road(ground, samples) > 0.05, 0.005)
    yield _share("cross-slopes of 6% or more", checks.cross_slopes(ground, samples) >= 0.06, 0.1)
    in_the_way = buildings.on_carriageways(ground) & ~buildings.sent_through(streets)
    yield _share("buildings on a carriageway", in_the_way, 0.005)
    yield _share("crossings under bridges with less than 4 m", checks.clearances(ground, streets)[1] < 4, 0.05)
    yield _share("buildings that float", buildings.floating(ground), 0)
    yield _share("doorsteps over 0.3 m", ~(np.abs(checks.doorsteps(ground, checks.entrances(result))) <= 0.3))
    rays, gaps = checks.border_faults(ground)
    yield Finding("rays along borders that find a gap or a step", len(gaps), rays, 0)
    yield Finding("triangles that flicker", len(checks.flickering(ground)), len(ground.corners), 0)
    yield Finding("roads with something in the way", len(checks.obstacles(ground, roads)), len(roads))
    if walks:
        entrances, unreached = unreached_entrances(result)
        yield Finding("entrances that Recast does not reach", len(unreached), entrances, 0.05)


def _share(what: str, is_fault: np.ndarray, most: float | None = None) -> Finding:
    return Finding(what, int(is_fault.sum()), len(is_fault), most)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", help="folders")
    parser.add_argument("--walk", action="store_true", help="also bake the colliders with Recast, for up to 2 km²")
    options, is_missed = parser.parse_args(), False
    for folder in options.results:
        print(folder)
        for one in findings(cityloom.open_result(folder), options.walk):
            is_missed |= one.is_missed
            print(f"  {one.what:<48}{one.faults:>8,} of {one.among:<12,}{'missed' * one.is_missed}", flush=True)
    sys.exit(is_missed)


if __name__ == "__main__":
    main()
