"""Asks Recast what can be walked to: the rooms, balconies and items of furnished buildings, and a town's entrances."""

import argparse
import json
import math
import random
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

import cityloom
from benchmarks.ground_checks import entrances
from benchmarks.homes import DENSITIES
from cityloom.exporters.result import Result
from cityloom.geometry.primitives import Floats
from cityloom.results.glb import read_glb
from tests.interiors.recast import Scenery, recast
from tests.interiors.tree import trees_of

Spec = dict[str, Any]

DIAMETERS = (0.4, 0.6, 0.9)
STYLES = ("mixed", "haussmann", "terrace", "timber", "mediterranean", "glass")
#: The side of each district's grid in tiles, so that the towers do not outnumber the rest in rooms.
_SIDES = {"suburb": 4, "town": 3, "centre": 2, "downtown": 1}
#: About how much floor a room takes, in square metres.
_ROOM = 18
_NOTHING = "from cityloom.rules import rule\n" + "".join(
    f'\n@rule("{goal}")\ndef nothing_{place}(s):\n    pass\n' for place, goal in enumerate(("Footprint", "Ground"))
)
_SCRIPT = Path(__file__).resolve().parent.parent / "tests" / "node" / "reach-places.mjs"


def unreached_entrances(result: Result) -> tuple[int, Floats]:
    """How many entrances there are, and those that no path reaches from the `Spawn` nearest to their middle."""
    places, corners = entrances(result), []
    for file in (file for shard in result.manifest.shards for file in shard.layer("collider")):
        glb = read_glb(result.read(file))
        corners += [
            part.positions[part.triangles] + node["translation"]
            for node in glb.nodes
            for part in glb.meshes[node["mesh"]]
        ]
    triangles, spawns = np.concatenate(corners), np.array([node["origin"] for node in result.nodes("Spawn")])
    start = spawns[np.linalg.norm(spawns - places.mean(axis=0), axis=1).argmin()]
    with tempfile.TemporaryDirectory() as folder:
        triangles.astype("=f4").tofile(path := Path(folder, "triangles"))
        bounds = [(triangles.min(axis=(0, 1)) - 1).tolist(), (triangles.max(axis=(0, 1)) + 3).tolist()]
        town = {"triangles": str(path), "bounds": bounds, "start": start.tolist(), "places": places.tolist()}
        run = subprocess.run(
            ["node", str(_SCRIPT)], input=json.dumps(town), stdout=subprocess.PIPE, text=True, check=True
        )
    return len(places), places[json.loads(run.stdout)]


def districts(seed: int) -> Iterator[Spec]:
    """Small grids without end. Each 24 in a row have every district in every style."""
    for turn in count():
        district = list(_SIDES)[turn % len(_SIDES)]
        yield {
            "seed": seed + turn,
            "grid": {"width": _SIDES[district], "length": _SIDES[district]},
            "params": {"density": DENSITIES[district], "style": STYLES[(turn + turn // 12) % len(STYLES)]},
        }


def _source(place: Path) -> Spec:
    return {"osm" if ".osm" in place.name else "footprints": {"path": str(place)}}


def floor_areas(place: Path) -> dict[str, float]:
    """About how much floor each footprint has, by its id."""
    with tempfile.TemporaryDirectory() as folder:
        bare = {"grammars": [{"name": "nothing.py", "source": _NOTHING}], "output": {"lods": False}}
        cityloom.generate(_source(place) | bare, folder, 1)
        found = {node["id"]: node["attributes"] for node in cityloom.open_result(folder).nodes(["Footprint"])}
    return {name: known["area"] * max(1, (known.get("height") or 15) / 3.2) for name, known in found.items()}


def samples(place: Path, areas: dict[str, float], rooms: int, seed: int) -> Iterator[Spec]:
    """The place again and again, each time with other buildings chosen at random, until there are none left."""
    chosen, floor = list[str](), 0.0
    for name in random.Random(seed).sample(sorted(areas), len(areas)):
        chosen.append(name)
        floor += areas[name]
        if floor >= 1.1 * _ROOM * rooms:
            yield _source(place) | {"seed": seed, "interiors": {"buildings": chosen}}
            chosen, floor = [], 0.0
    if chosen:
        yield _source(place) | {"seed": seed, "interiors": {"buildings": chosen}}


def walk_through(spec: Spec, rooms: float = math.inf) -> tuple[Counter[str], list[str]]:
    """Generate a spec, and walk its buildings until there have been so many rooms. Returns a tally, and the misses."""
    tally, lines = Counter[str](), list[str]()
    with tempfile.TemporaryDirectory() as name:
        folder, began = Path(name), time.perf_counter()
        cityloom.generate(spec, folder, 1)
        tally["ms generating"] = round(1000 * (time.perf_counter() - began))
        for tree in trees_of(folder):
            scenery = Scenery(folder)
            for building in (building for building in tree.named("Building") if building.below("Room")):
                if tally["rooms"] >= rooms:
                    return tally, lines
                found = recast(scenery, building, spec["interiors"]["agent_diameter"], adds_ground="footprints" in spec)
                tally.update(buildings=1, rooms=found.rooms, balconies=found.balconies, items=found.items)
                tally.update(
                    f"missed {node.name}" if node.name in ("Room", "Balcony") else "missed item"
                    for node in found.missed
                )
                if found.missed:
                    alone = {"buildings": [building.id.partition(":")[0]]} if "buildings" in spec["interiors"] else {}
                    lines.append(f"  {building.id} of {json.dumps(spec | {'interiors': spec['interiors'] | alone})}")
                    lines += [f"    not reached on level {node['level']}: {node}" for node in found.missed]
    return tally, lines


def survey(
    pool: ProcessPoolExecutor, workers: int, sources: dict[tuple[float, str], Iterator[Spec]], rooms: int
) -> dict[tuple[float, str], Counter[str]]:
    """Walk through the specs of each diameter and source, until it has given so many rooms."""
    tallies = {key: Counter[str]() for key in sources}
    running: dict[Future[tuple[Counter[str], list[str]]], tuple[float, str]] = {}
    while True:
        for key in (key for key in sources if key not in running.values() and tallies[key]["rooms"] < rooms):
            if len(running) < workers and (spec := next(sources[key], None)):
                interiors = spec.get("interiors", {}) | {"enabled": True, "agent_diameter": key[0]}
                spec |= {"interiors": interiors, "output": {"lods": False}}
                running[pool.submit(walk_through, spec, rooms - tallies[key]["rooms"])] = key
        if not running:
            return tallies
        for done in wait(running, return_when=FIRST_COMPLETED).done:
            tally, lines = done.result()
            tallies[running.pop(done)].update(tally)
            print("".join(f"{line}\n" for line in lines), end="", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Counts the rooms, balconies and items that Recast does not reach.")
    parser.add_argument("places", nargs="*", type=Path, help="footprint files or OpenStreetMap extracts")
    parser.add_argument("--rooms", type=int, default=20_000, help="for each diameter, at least (%(default)s)")
    parser.add_argument("--diameter", type=float, action="append", help=f"of the agent (each of {DIAMETERS})")
    parser.add_argument("--seed", type=int, default=0, help="of the grids, and of the choice of buildings")
    parser.add_argument("--workers", type=int, default=2, help="(%(default)s)")
    options = parser.parse_args()
    places, share = [place.resolve() for place in options.places], -(-options.rooms // (1 + len(options.places)))
    began, sources = time.perf_counter(), dict[tuple[float, str], Iterator[Spec]]()
    with ProcessPoolExecutor(options.workers) as pool:
        areas = dict(zip(places, pool.map(floor_areas, places), strict=True))
        for diameter in options.diameter or DIAMETERS:
            seed = 1000 * options.seed + round(1000 * diameter)
            sources |= {(diameter, place.name): samples(place, areas[place], share, seed) for place in places}
            sources[diameter, "the grid"] = districts(seed)
        tallies = survey(pool, options.workers, sources, share)

    columns = ("buildings", "rooms", "missed Room", "balconies", "missed Balcony", "items", "missed item")
    print(f"{'agent':<7}{'source':<24}" + "".join(f"{name.split()[0]:>10}" for name in columns))
    for (diameter, source), tally in tallies.items():
        print(f"{diameter:<7}{source:<24}" + "".join(f"{tally[name]:>10,}" for name in columns))
    total = sum(tallies.values(), Counter[str]())
    seconds, generating = time.perf_counter() - began, total["ms generating"] / 1000
    print(f"{total['rooms']:,} rooms in {seconds:.0f} s; generating took the workers {generating:.0f} s")
    raise SystemExit(any(name.startswith("missed") for name in total))


if __name__ == "__main__":
    main()
