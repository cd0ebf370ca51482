"""Sets what a furnished room costs beside what it cost in an earlier commit. It needs the repository's history.

A room's cost is what interiors add to a job of one whole shard, over its rooms. Each job runs in a fresh process on
one core, and the two versions take turns.
"""

import argparse

from benchmarks.homes import DENSITIES
from benchmarks.jobs import EXAMPLES
from benchmarks.machine import scratch, use_one_core
from benchmarks.released import RELEASE, install_release, measure

_ROW = "{:<10}{:<10}{:>14}{:>16}{:>7}{:>16}{:>7}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default=RELEASE, help="(%(default)s)")
    parser.add_argument("--repeats", type=int, default=3, help="the best turn counts (%(default)s)")
    options = parser.parse_args()
    use_one_core()
    print(_ROW.format("District", "profile", "rooms", "ms a room", "ratio", "KB a room", "ratio"))
    with scratch() as folder:
        versions = install_release(folder, options.commit), None
        for district, density in DENSITIES.items():
            for profile in ("web", "portable"):
                bare = {
                    "seed": 7,
                    "grid": {"width": 4, "length": 4},
                    "params": {"density": density},
                    "output": {"profile": profile},
                }
                jobs = [(spec, path) for path in versions for spec in (bare, bare | {"interiors": {"enabled": True}})]
                turns = [[measure(spec, EXAMPLES, path) for spec, path in jobs] for _ in range(options.repeats)]
                best = list(map(min, zip(*turns, strict=True)))
                cells = [f"{best[1].rooms:,} → {best[3].rooms:,}"]
                for figure in ([1000 * one.seconds for one in best], [1000 * one.megabytes for one in best]):
                    then, now = ((figure[place] - figure[place - 1]) / best[place].rooms for place in (1, 3))
                    cells += f"{then:.2f} → {now:.2f}", f"{now / then:.2f}"
                print(_ROW.format(district, profile, *cells), flush=True)


if __name__ == "__main__":
    main()
