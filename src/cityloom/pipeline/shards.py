"""Building one shard: derive, combine, encode, store."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from cityloom.base.garbage import collector_paused
from cityloom.encode.features import Buildings
from cityloom.encode.glb import encode_glb, pay_to_write
from cityloom.encode.massing import Massing
from cityloom.encode.materials import texture_path
from cityloom.encode.profiles import Profile
from cityloom.encode.proxies import Proxies, encode_proxies
from cityloom.encode.thumbnail import draw_thumbnail
from cityloom.encode.tree import encode_tree
from cityloom.engine import prices
from cityloom.engine.alterations import Box
from cityloom.engine.derivation import Starts, explaining_faults
from cityloom.engine.meter import Meter
from cityloom.engine.selection import selected
from cityloom.engine.tree import ParseTree
from cityloom.engine.usage import Usage
from cityloom.geometry.quadtree import Region
from cityloom.mesh.assembly import assemble
from cityloom.mesh.layers import EXTERIOR, INTERIOR
from cityloom.mesh.proxies.tags import tag
from cityloom.mesh.scene import Scene
from cityloom.pipeline.loader import loading_price
from cityloom.pipeline.plans import Plan
from cityloom.pipeline.reports import shard_reports
from cityloom.pipeline.shared_files import write_once, write_receipt
from cityloom.storage import receipts
from cityloom.storage.manifest import MASSING, Bounds, FileRecord, ShardRecord, write_shard_file
from cityloom.storage.receipts import Receipt
from cityloom.storage.store import Pool, Writer


@dataclass
class _Contents:
    """All of a shard that the meter counts, so that writing it can no longer pass a limit or the budget."""

    scenes: dict[str, Scene]
    proxies: list[Proxies]
    buildings: Buildings
    massing: Massing | None
    thumbnail: bytes | None

    @property
    def seen(self) -> list[Scene]:
        return [scene for scene in self.scenes.values() if scene.has_geometry]


def build(plan: Plan, index: int, store: Pool, budget: int | None = None) -> ShardRecord:
    """Write a shard's files, its receipt last.

    Nothing is written if it costs more than `budget`, or if its grammar fails.
    """
    _keep_freed_memory()
    share = partial(write_once, store, plan.sound_files)
    meter = Meter(budget)
    if index == 0:
        meter.charge(loading_price(plan.engine))
    return make_shard(plan, index, plan.source.starts(index), store, meter, share)


@collector_paused()
def make_shard(
    plan: Plan, index: int, starts: Starts, store: Writer, meter: Meter, share: Callable[[str, bytes], None]
) -> ShardRecord:
    """Write the files of some start shapes. `share` takes those that other shards may need too."""
    region, usage = plan.region(index), Usage()
    with plan.names.in_errors():
        tree, diagnostics = plan.engine.derive(plan.goal, starts, plan.spec.seed, meter, usage)
        with explaining_faults(meter):
            for goal in usage.goals:
                meter.charge(prices.CODE_DIGESTED, plan.dependencies.code_size(goal))
            contents = _contents(plan, index, tree, meter)
            attached = {one.digest for one in plan.spec.attach if selected(tree, one, meter).any()}
    files = list(_write_files(plan, region, contents, store))
    levels = [level for scene in contents.seen for level in scene.levels]
    textures = _textures(levels)
    for path, data in textures.items():
        share(path, data)
    vertices, triangles = np.sum([scene.drawn() for scene in contents.scenes.values()], axis=0).tolist()
    record = ShardRecord(
        region=region,
        files=files,
        shared=sorted(textures),
        bounds=_bounds(levels, Profile.of(plan.spec)),
        area=_area(tree),
        nodes=len(tree.nodes),
        leaves=tree.leaf_count,
        vertices=vertices,
        triangles=triangles,
        energy=0,
        reports=shard_reports(usage.reports),
        chosen=sorted(usage.chosen) or None,
        matched=sorted(usage.edits | attached) or None,
    )
    needs = plan.dependencies
    consulted = needs.consulted(usage, starts, tree.names, record.area, INTERIOR in contents.scenes)
    receipt = Receipt(
        format=receipts.FORMAT,
        consulted=consulted,
        digests=needs.digests(index, consulted, record),
        shard=record,
        shared_bytes=[len(textures[path]) for path in record.shared],
        remarks=needs.remarks(usage),
    )
    of_this_run = {"energy": meter.energy, "diagnostics": diagnostics}
    return write_receipt(store, needs.family, receipt).model_copy(update=of_this_run)


def _contents(plan: Plan, index: int, tree: ParseTree, meter: Meter) -> _Contents:
    origin, buildings = plan.source.origin(index), Buildings(tree)
    scenes = assemble(tree, origin, plan.spec, meter)
    proxies = list(encode_proxies(tree, origin, plan.region(index), plan.spec.output, meter, plan.source.credit))
    if Profile.of(plan.spec).is_web:
        meter.add(packed=meter.vertices)
        buildings.charge(meter)
    drawn = [level for level in scenes[EXTERIOR].levels if level.has_geometry]
    massing = Massing.of(drawn[-1], meter) if plan.has_overviews and drawn else None
    for scene in scenes.values():
        for level in scene.levels:
            pay_to_write(level, plan.spec.output, meter)
    seen = next((scene for scene in scenes.values() if scene.has_geometry), None)
    thumbnail = draw_thumbnail(seen, plan.shards == 1, meter) if seen else None
    return _Contents(scenes, proxies, buildings, massing, thumbnail)


def _write_files(plan: Plan, region: Region, contents: _Contents, store: Writer) -> Iterator[FileRecord]:
    write, profile = partial(write_shard_file, store, region), Profile.of(plan.spec, plan.source.credit)
    tags = tag if plan.spec.output.occluders else None
    for layer, scene in contents.scenes.items():
        for number, level in enumerate(scene.levels if scene.has_geometry or scene.markers else ()):
            glb = encode_glb(level, f"{layer}_{region[0]}_{region[1]}", profile, tags, contents.buildings)
            about = {
                "lod": number,
                "triangles": level.drawn()[1],
                "error": round(level.error, 3),
                "bounds": _bounds([level], profile),
            }
            yield write(layer, "glb", glb).model_copy(update=about)
    for layer, chunks, count in contents.proxies:
        yield write(layer, "glb", chunks).model_copy(update={"triangles": count})
    if contents.thumbnail:
        yield write("thumbnail", "png", [contents.thumbnail])
    if contents.massing:
        yield write(MASSING, "msgpack", [contents.massing.to_bytes()])
    yield write("tree", "msgpack", encode_tree(contents.scenes))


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


def _area(tree: ParseTree) -> Box | None:
    """None if edits have removed every node."""
    x, _, z = tree.centres(tree.nodes, tree.nodes.start)
    return (float(x.min()), float(z.min()), float(x.max()), float(z.max())) if len(x) else None
