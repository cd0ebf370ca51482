"""Building one shard: derive, combine, encode, store."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cityloom.engine.derive import Starts, explaining_faults
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.usage import Usage
from cityloom.export.features import Buildings
from cityloom.export.glb import encode_glb
from cityloom.export.massing import Massing
from cityloom.export.materials import texture_path
from cityloom.export.profiles import Profile
from cityloom.export.proxies import encode_proxies
from cityloom.export.thumbnail import draw_thumbnail
from cityloom.export.tree import encode_tree
from cityloom.mesh.layers import EXTERIOR, INTERIOR
from cityloom.mesh.proxies.tags import tag
from cityloom.mesh.scene import Scene, assemble
from cityloom.pipeline.dependencies import dependencies
from cityloom.pipeline.planning import Plan
from cityloom.storage import receipts
from cityloom.storage.manifest import MASSING, Bounds, ShardRecord, write_shard_file
from cityloom.storage.receipts import Receipt
from cityloom.storage.store import Store, Writer


def build(plan: Plan, index: int, store: Store, budget: int | None = None) -> ShardRecord:
    """Write a shard's files, its receipt last.

    Nothing is written if it costs more than `budget`, or if its grammar fails.
    """
    _keep_freed_memory()
    return make_shard(plan, index, plan.layout.starts(index), store, Meter(budget), partial(write_once, store))


def write_once(store: Store, path: str, data: bytes) -> None:
    if store.size(path) != len(data) or store.read(path) != data:
        store.write(path, [data])


def make_shard(
    plan: Plan, index: int, starts: Starts, store: Writer, meter: Meter, share: Callable[[str, bytes], None]
) -> ShardRecord:
    """Write the files of some start shapes. `share` takes those that other shards may need too."""
    region, usage = plan.region(index), Usage()
    tree, diagnostics = plan.engine.derive(plan.goal, starts, plan.spec.seed, meter, usage)
    with explaining_faults(meter):
        scenes = assemble(tree, plan.layout.origin(index), plan.spec, meter)
        proxies = list(encode_proxies(tree, plan.layout.origin(index), region, plan.spec.output, meter))
    tags = tag if plan.spec.output.occluders else None
    profile, buildings = Profile.of(plan.spec), Buildings(tree)
    files = []
    with explaining_faults(meter):
        if profile.is_web:
            meter.add(packed=meter.vertices)
            buildings.charge(meter)
        drawn = [level for level in scenes[EXTERIOR].levels if level.has_geometry]
        massing = Massing.of(drawn[-1], meter) if plan.has_overviews and drawn else None
    for layer, scene in scenes.items():
        for number, level in enumerate(scene.levels if scene.has_geometry or scene.markers else ()):
            glb = encode_glb(level, f"{layer}_{region[0]}_{region[1]}", profile, tags, buildings=buildings)
            about = {
                "lod": number,
                "triangles": level.drawn()[1],
                "error": round(level.error, 3),
                "bounds": _bounds([level], profile),
            }
            files.append(write_shard_file(store, region, layer, "glb", glb).model_copy(update=about))
    for layer, chunks, count in proxies:
        files.append(write_shard_file(store, region, layer, "glb", chunks).model_copy(update={"triangles": count}))
    seen = [scene for scene in scenes.values() if scene.has_geometry]
    if seen:
        thumbnail = draw_thumbnail(seen[0], stands_alone=plan.shards == 1)
        files.append(write_shard_file(store, region, "thumbnail", "png", [thumbnail]))
    if massing:
        files.append(write_shard_file(store, region, MASSING, "msgpack", [massing.to_bytes()]))
    files.append(write_shard_file(store, region, "tree", "msgpack", encode_tree(scenes)))
    vertices, triangles = np.sum([scene.drawn() for scene in scenes.values()], axis=0).tolist()
    levels = [level for scene in seen for level in scene.levels]
    textures = _textures(levels)
    for path, data in textures.items():
        share(path, data)
    record = ShardRecord(
        region=region,
        files=files,
        shared=sorted(textures),
        bounds=_bounds(levels, profile),
        area=_area(tree),
        nodes=meter.nodes,
        leaves=meter.leaves,
        vertices=vertices,
        triangles=triangles,
        energy=0,
    )
    needs = dependencies(plan)
    consulted = needs.consulted(usage, tree.names, INTERIOR in scenes)
    receipt = Receipt(
        format=receipts.FORMAT,
        consulted=consulted,
        digests=needs.digests(index, consulted),
        shard=record,
        shared_bytes=[len(textures[path]) for path in record.shared],
        remarks=needs.remarks(usage),
    ).to_bytes()
    own = receipts.record(needs.family, region, receipt)
    store.write(own.path, [receipt])
    return record.model_copy(update={"files": [*files, own], "energy": meter.energy, "diagnostics": diagnostics})


def _keep_freed_memory() -> None:
    """Free one large, untouched block. glibc then keeps smaller ones, and spares each shard its page faults."""
    np.empty(30_000_000, np.uint8)


def _textures(scenes: list[Scene]) -> dict[str, bytes]:
    materials = {material for scene in scenes for material in scene.materials}
    return {texture_path(texture): texture.data for material in materials for texture in material.textures}


def _bounds(scenes: list[Scene], profile: Profile) -> Bounds | None:
    corners = np.array([profile.outward(scene.bounds) for scene in scenes if scene.has_geometry])
    return (
        (tuple(corners[:, 0].min(axis=0).tolist()), tuple(corners[:, 1].max(axis=0).tolist())) if len(corners) else None
    )


def _area(tree: ParseTree) -> tuple[float, float, float, float]:
    x, _, z = tree.centres(tree.nodes, tree.nodes.start)
    return float(x.min()), float(z.min()), float(x.max()), float(z.max())
