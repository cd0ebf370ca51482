"""Compares the command's shortest runs with importing the three libraries that it cannot do without."""

import argparse
import os
import subprocess
import sys
import time

from benchmarks.machine import scratch, use_one_core

_CHAIR = ["generate", "--goal", "Chair", "--size", "0.5", "0.9", "0.5"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10, help="of each command; the best counts (%(default)s)")
    repeats = parser.parse_args().repeats
    if repeats < 1:
        parser.error("--repeats must be positive")
    use_one_core()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    commands = {
        "import numpy, pydantic, typer": ["-c", "import numpy, pydantic, typer"],
        "cityloom --help": ["-m", "cityloom", "--help"],
        "one chair": ["-m", "cityloom", *_CHAIR],
    }
    turns = [[_seconds(arguments) for arguments in commands.values()] for _ in range(repeats)]
    best = [min(seconds) for seconds in zip(*turns, strict=True)]
    for label, seconds in zip(commands, best, strict=True):
        print(f"{label:<32}{seconds:>7.2f} s{seconds / best[0]:>7.2f} ×")


def _seconds(arguments: list[str]) -> float:
    with scratch() as folder:
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, check=True)
        return time.perf_counter() - began


if __name__ == "__main__":
    main()
