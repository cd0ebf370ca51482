"""USD at full size: the validators on a furnished house and on a town, and an export's memory at ten times the area.

Exits with 1 if a validator reports anything, or the larger export takes more than 1.25 times the memory.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_ROOT = Path(__file__).parents[1]
_MOST_MEMORY = 1.25
_HOUSE = {"object": {"goal": "House", "size": [12.8, 6, 9.6]}, "interiors": {"enabled": True}}
#: Enough shards of one tile each that the smaller export has payloads too, and ten times as many.
_WIDTH, _LENGTH, _TILE = 10, 8, 60
_GRID = {"grid": {"width": _WIDTH, "length": _LENGTH, "big_share": 0}, "output": {"region_size": _TILE, "lods": False}}
_VALIDATE = """
import sys
from tests.exporters.usd.stages import findings, opened, prims
print(f"  {len(prims(opened(sys.argv[1]))):,} prims, and the validators report", (found := findings(sys.argv[1]))[:10])
sys.exit(bool(found))
"""


def main() -> None:
    is_met = True
    with tempfile.TemporaryDirectory(prefix="cityloom-benchmark-") as scratch:
        folder = Path(scratch)
        for name, spec in (("house", _HOUSE), ("grid", _GRID)):
            (folder / f"{name}.json").write_text(json.dumps(spec))
        for name, path in (("house", folder / "house.json"), ("town", _ROOT / "examples" / "town.toml")):
            _run(folder, "generate", str(path), "-o", name)
            _export(folder, name, f"{name}.usdc")
            is_met &= not subprocess.call([sys.executable, "-c", _VALIDATE, folder / "out" / f"{name}.usdc"], cwd=_ROOT)
        _run(folder, "generate", "grid.json", "-o", "grid")
        for ending in ("usdc", "usdz"):
            tenth = _export(folder, "grid", f"tenth.{ending}", "--area", "0", str(-_LENGTH * _TILE), str(_TILE), "0")
            is_met &= _export(folder, "grid", f"whole.{ending}") <= _MOST_MEMORY * tenth
    sys.exit(0 if is_met else 1)


def _export(folder: Path, result: str, file: str, *options: str) -> float:
    """Returns its peak megabytes."""
    said, megabytes, seconds = _run(folder, "export", result, "-o", f"out/{file}", *options)
    print(f"{said}; {megabytes:.0f} MB of memory, {seconds:.1f} s of CPU", flush=True)
    return megabytes


def _run(folder: Path, *words: str) -> tuple[str, float, float]:
    """Its last line, its peak megabytes and its CPU seconds. A child's peak starts from that of this small process."""
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen([sys.executable, "-m", "cityloom", *words], cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        lines = output.read().splitlines()
    if child.returncode:
        sys.exit("\n".join(lines))
    return lines[-1], usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
