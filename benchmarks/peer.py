"""Times the peer, ShapeML, on the facade benchmark, through its own command `ShapeMaker`."""

import subprocess
import time
from pathlib import Path

from benchmarks.jobs import LEAVES_PER_FACADE

_GRAMMAR = Path(__file__).with_name("facade.shp")


def time_peer(command: Path, tiles: int, folder: Path) -> tuple[float, float]:
    """Seconds to derive some tiles, and to derive them and write an OBJ file. Its start-up is taken off both.

    It can merge the file's vertices or not, and the faster way counts.
    """

    def timed(*options: str | Path) -> float:
        began = time.perf_counter()
        subprocess.run([command, "--no-gui", "--parameter", f"tiles={tiles}", *options, _GRAMMAR], check=True)
        return time.perf_counter() - began

    start_up, derivation = timed("--only-parser"), timed()
    export = min(timed("--export-obj", "--export-dir", folder, *way) for way in ([], ["--export-dont-merge-vertices"]))
    triangles = (folder / "facade.obj").read_bytes().count(b"\nf ")
    if triangles != 2 * LEAVES_PER_FACADE * tiles:
        raise SystemExit(f"{command} wrote {triangles:,} triangles for {tiles:,} tiles, which is other work")
    return derivation - start_up, export - start_up
