"""Compares the profiles on one core: bytes, CPU time, energy, and how far the web profile moves vertices."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.jobs import run_job
from benchmarks.machine import scratch, use_one_core
from cityloom import open_result
from cityloom.assets import meshopt
from cityloom.encode import quantization
from cityloom.encode.glb import encode_glb
from cityloom.encode.profiles import Profile
from cityloom.engine.meter import Meter
from cityloom.mesh.assembly import assemble
from cityloom.mesh.scene import Scene
from cityloom.pipeline import plan
from cityloom.results.glb import read_glb
from cityloom.spec.files import load_spec
from cityloom.spec.tables import Spec
from cityloom.storage.manifest import FileRecord

_DEMO = Path(__file__).resolve().parent.parent / "examples" / "city.toml"
_ROW = "{:<44}{:>14}{:>14}{:>8}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", nargs="?", type=Path, default=_DEMO, help="one that names no model (the demo)")
    spec = load_spec(parser.parse_args().spec)
    use_one_core()
    print(_ROW.format("Whole job", "portable", "web", "ratio"))
    _compare_jobs(spec)
    print(_ROW.format("The first shard's exterior, in bytes", "portable", "other", "ratio"))
    job, meter = plan(spec), Meter()
    tree, _ = job.engine.derive(job.goal, job.source.starts(0), spec.seed, meter)
    scene = assemble(tree, job.source.origin(0), spec, meter)["exterior"]
    for label, size in _alternatives(scene):
        _print(label, len(_file(scene, Profile("portable"))), size)


def _compare_jobs(spec: Spec) -> None:
    with scratch() as folder:
        folders = [folder / "portable", folder / "web"]
        outputs = (spec.output.model_copy(update={"profile": out.name}) for out in folders)
        plain, web = map(run_job, (spec.model_copy(update={"output": output}) for output in outputs), folders)
        sizes, furthest = [Counter[int](), Counter[int]()], 0.0
        for files in zip(*map(_glbs, folders), strict=True):
            for by_level, file in zip(sizes, files, strict=True):
                by_level[file.lod or 0] += file.bytes
            one, other = (_positions(out / file.path) for out, file in zip(folders, files, strict=True))
            furthest = max(furthest, np.linalg.norm(one - other, axis=1).max(initial=0))
    for level in sorted(sizes[0]):
        _print(f"bytes of level {level}", sizes[0][level], sizes[1][level])
    _print("CPU milliseconds", round(1000 * plain.cpu_seconds), round(1000 * web.cpu_seconds))
    _print("energy", plain.totals.energy, web.totals.energy)
    print(f"  No vertex moved more than {1000 * furthest:.2f} mm.")


def _glbs(folder: Path) -> list[FileRecord]:
    return [file for shard in open_result(folder).manifest.shards for file in shard.files if file.lod is not None]


def _positions(path: Path) -> np.ndarray:
    glb = read_glb(path.read_bytes())
    shown = ((node, part) for node in glb.nodes if "mesh" in node for part in glb.meshes[node["mesh"]])
    return np.concatenate([np.zeros((0, 3)), *(part.positions + np.array(node["translation"]) for node, part in shown)])


def _alternatives(scene: Scene) -> Iterator[tuple[str, int]]:
    """Only the last rows are whole files. The others leave out the JSON and the ids."""
    combined, step = scene.combined, Profile("web").step
    yield "16-bit positions and 8-bit normals", 12 * len(combined.vertices) + 6 * scene.drawn()[1]
    yield "an instance for each leaf", 40 * len(combined.order)
    columns = [quantization.on_lattice(column.T, step)[0] for column in combined.scopes]
    # As a stand-in for its rotation, each instance has the number of its orientation.
    columns.append(scene.tree.leaves.basis[combined.order].astype(np.uint32)[None])
    yield "instances and meshopt", sum(len(meshopt.encode(words)) for words in columns)
    for each in (step, 4 * step):
        yield f"meshopt, with a step of {1000 * each:.0f} mm", len(_file(scene, Profile("web", each)))


def _file(scene: Scene, profile: Profile) -> bytes:
    return b"".join(encode_glb(scene, "shard", profile))


def _print(label: str, portable: int, other: int) -> None:
    print(_ROW.format(f"  {label}", f"{portable:,}", f"{other:,}", f"{other / portable:.3f}"))


if __name__ == "__main__":
    main()
