"""All of USD's validators, on a furnished house and on the example town. Exits with 1 if they report anything."""

import sys
import time

import cityloom
from benchmarks.machine import scratch
from tests.exporters.usd.stages import findings, opened, prims
from tests.tools import ROOT

_HOUSE = """object = { goal = "House", size = [12.8, 6, 9.6] }
interiors = { enabled = true }
output = { lights = true }
"""
_ROW = "{:<12}{:>7}{:>8}{:>8}{:>10}{:>8}{:>10}"


def main() -> None:
    faults = []
    print(_ROW.format("", "files", "MB", "CPU s", "prims", "joints", "findings"))
    with scratch() as folder:
        (folder / "house.toml").write_text(_HOUSE)
        for spec, file in ((folder / "house.toml", "house.usdz"), (ROOT / "examples" / "town.toml", "town.usdc")):
            cityloom.generate(spec, folder / spec.stem, workers=1)
            began = time.process_time()
            files = cityloom.open_result(folder / spec.stem).export(folder / file)
            cost = f"{sum(one.stat().st_size for one in files) / 1e6:.1f}", f"{time.process_time() - began:.1f}"
            stage = opened(files[-1])
            schemas = [prim.GetTypeName() for prim in prims(stage)]
            joints = schemas.count("PhysicsRevoluteJoint") + schemas.count("PhysicsPrismaticJoint")
            faults += (found := findings(files[-1]))
            print(_ROW.format(file, len(files), *cost, f"{len(schemas):,}", f"{joints:,}", len(found)), flush=True)
    sys.exit("\n".join(faults[:20]) or 0)


if __name__ == "__main__":
    main()
