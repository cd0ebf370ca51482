"""Exports random homes for MuJoCo, and tries there whether they stand still, open, and let a robot through."""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any

import mujoco
import numpy as np

import cityloom
from benchmarks.machine import scratch
from benchmarks.robot_checks import is_lifted, left_alone, obstacle, settled, texts
from benchmarks.robot_tours import FloorMap, tour, with_robot

#: In metres.
STILL = 0.02


class Trials:
    def __init__(self) -> None:
        self.tried, self.passed = Counter[str](), Counter[str]()
        self.figures: dict[str, list[float]] = {}
        self.failures: list[str] = []

    def note(self, what: str, failure: str | None) -> None:
        self.tried[what] += 1
        self.passed[what] += failure is None
        self.failures += [f"{what}: {failure}"] if failure else []

    def measure(self, figures: dict[str, float]) -> None:
        for name, value in figures.items():
            self.figures.setdefault(name, []).append(value)


def random_home(seed: int) -> dict[str, Any]:
    dice = random.Random(seed)
    size = [round(dice.uniform(8, 15), 1), dice.choice([3, 6]), round(dice.uniform(8, 12), 1)]
    return {"seed": seed, "object": {"goal": "House", "size": size}, "interiors": {"enabled": True}}


def try_home(spec: dict[str, Any], folder: Path, trials: Trials) -> None:
    cityloom.generate(spec | {"output": {"lods": False}}, folder / "result", 1)
    result, began = cityloom.open_result(folder / "result"), time.process_time()
    result.export(path := folder / "home.xml")
    exported = time.process_time()
    model = mujoco.MjModel.from_xml_path(str(path))
    trials.measure({"seconds to export": exported - began, "seconds to load": time.process_time() - exported})

    moved, steps = left_alone(model)
    furthest, is_free = max(moved, key=moved.__getitem__), model.jnt_type == mujoco.mjtJoint.mjJNT_FREE.value
    trials.note("homes that stand still", f"{furthest} {moved[furthest]:.3f} m" if moved[furthest] > STILL else None)
    trials.measure({"steps a second": steps, "furthest move in mm": 1000 * moved[furthest]})
    trials.measure({"loose things": int(is_free.sum()), "hinges and slides": int((~is_free).sum())})
    trials.measure({"geoms that collide": int(np.count_nonzero(model.geom_contype))})

    start, classes = settled(model), {body: json.loads(text)["class"] for body, text in texts(model)}
    for joint, body in enumerate(model.jnt_bodyid.tolist()):
        name = model.body(body).name
        if not is_free[joint]:
            stop = obstacle(model, start, joint)
            trials.note(f"opened: {classes[body]}", stop and f"{name} is stopped by {stop}")
        elif classes[body] == "cup":
            trials.note("lifted: cup", None if is_lifted(model, start, body) else name)

    (graph,) = result.portals()
    driven = tour(with_robot(path), FloorMap(result, graph["id"], folder), graph)
    for missed in [*driven.missed, *[None] * (driven.rooms - len(driven.missed))]:
        trials.note("rooms driven to", missed)
    trials.measure({"metres driven": driven.metres})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=20, help="(%(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="of the first home")
    options, trials = parser.parse_args(), Trials()
    for seed in range(options.seed, options.seed + options.homes):
        with scratch() as folder:
            try_home(random_home(seed), folder, trials)
        print(f"home {seed}", *trials.failures, sep="\n  ", flush=True)
        trials.failures.clear()
    print(f"\nMuJoCo {mujoco.__version__}")
    for what, count in sorted(trials.tried.items()):
        print(f"{what:<32}{trials.passed[what]:>6,} of {count:,}")
    print(f"\n{'':<32}{'least':>10}{'median':>10}{'most':>10}")
    for name, values in trials.figures.items():
        print(f"{name:<32}" + "".join(f"{pick(values):>10,.2f}" for pick in (min, median, max)))


if __name__ == "__main__":
    main()
