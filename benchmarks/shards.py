"""How memory and time follow the number of shards: each command in a fresh process, on two cities of tiny shards.

Exits with 1 if a command takes more than 1.5 times the memory, or its time grows 1.1 times as much as the shards do.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

_MOST_MEMORY, _MOST_TIME_A_SHARD = 1.5, 1.1
_GRAMMAR = """from cityloom.rules import material, rule
WALL = material("wall", color="#c08060")

@rule("Block")
def block(s):
    s.report("blocks")
    s.inset(20).extrude(s.uniform(5, 30)).fill(WALL)
"""
#: The API's own route, with its caches cold. It is given a folder, which spares Redis and the workers.
_EXPORT = """
import sys, anyio
import cityloom.service.api.app
from cityloom.exporters.request import ExportRequest
from cityloom.service.api.exports import serve_export
from cityloom.service.api.results import Caches, ServedResult
from cityloom.storage.location import open_store

async def send(message):
    sys.stdout.buffer.write(message.get("body", b""))

async def export(store):
    result = ServedResult(Caches(), "account", store, store)
    answer = await serve_export(result, ExportRequest(node="tile_1_0"), "tile")
    await answer({"type": "http"}, anyio.sleep_forever, send)

anyio.run(export, open_store("city"))
"""
_GENERATE = ["-m", "cityloom", "generate", "spec.json", "-o", "city", "--workers", "1", "--json"]
_NODES = ["-m", "cityloom", "nodes", "city"]
_COMMANDS = {
    "generate": _GENERATE,
    "unchanged rerun": _GENERATE,
    "nodes of a tile": [*_NODES, "--id", "tile_1_0"],
    "nodes of an area": [*_NODES, "--area", "0", "-60", "120", "0"],
    "all nodes": _NODES,
    "verify": ["-m", "cityloom", "verify", "city"],
    "API's export of a tile": ["-c", _EXPORT],
}
_ROW = "{:<24}{:>10}{:>10}{:>8}{:>12}{:>12}{:>8}"


class _Cost(NamedTuple):
    megabytes: float
    cpu_seconds: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("few", type=int, nargs="?", default=2_000, help="shards of the smaller city (%(default)s)")
    parser.add_argument("many", type=int, nargs="?", default=20_000, help="shards of the larger city (%(default)s)")
    parser.add_argument("--lods", action="store_true", help="with levels and overviews, which take longer")
    given = parser.parse_args()
    if not 2 <= given.few < given.many:
        parser.error("the smaller city needs at least 2 shards, and the larger one more")
    small, large, is_met = _measure(given.few, given.lods), _measure(given.many, given.lods), True
    print(_ROW.format("", "peak MB", "", "", "CPU s", "", ""))
    print(_ROW.format("shards", *[f"{given.few:,}", f"{given.many:,}", "ratio"] * 2))
    for name in _COMMANDS:
        (less, shorter), (more, longer) = small[name], large[name]
        memory = f"{less:.0f}", f"{more:.0f}", f"{more / less:.2f}"
        print(_ROW.format(name, *memory, f"{shorter:.1f}", f"{longer:.1f}", f"{longer / shorter:.1f}"))
        is_met &= more / less <= _MOST_MEMORY and longer / shorter <= _MOST_TIME_A_SHARD * given.many / given.few
    sys.exit(0 if is_met else 1)


def _measure(shards: int, lods: bool) -> dict[str, _Cost]:
    length = max(side for side in range(1, math.isqrt(shards) + 1) if shards % side == 0)
    grid = {"width": shards // length, "length": length, "goal": "Block"}
    spec, costs = {"grammars": ["block.py"], "grid": grid, "output": {"region_size": 60, "lods": lods}}, {}
    with tempfile.TemporaryDirectory(prefix="cityloom-benchmark-") as scratch:
        folder = Path(scratch)
        (folder / "block.py").write_text(_GRAMMAR)
        (folder / "spec.json").write_text(json.dumps(spec))
        for name, arguments in _COMMANDS.items():
            costs[name] = _run(name, arguments, folder)
            print(
                f"{name}, {shards:,} shards: {costs[name].megabytes:.0f} MB, {costs[name].cpu_seconds:.1f} s",
                file=sys.stderr,
            )
            if arguments is _GENERATE:
                totals = json.loads((folder / "output").read_bytes())["totals"]
                if (totals["shards"], totals["reused"]) != (shards, 0 if name == "generate" else shards):
                    sys.exit(f"{name} of {shards:,} shards gave {totals}")
    return costs


def _run(name: str, arguments: list[str], folder: Path) -> _Cost:
    """A child's peak starts from its parent's, so this process does not import cityloom."""
    with (folder / "output").open("wb") as output:
        child = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode or not (folder / "output").stat().st_size:
        sys.exit(f"{name} failed, or printed nothing")
    return _Cost(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, usage.ru_utime + usage.ru_stime)


if __name__ == "__main__":
    main()
