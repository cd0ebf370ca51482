"""Building one overview, the coarse tile of a branch of the quadtree, from its children's massings.

Its record and its receipt have the form of a shard's, so that it is paid for, reused and mended like one.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from cityloom.base.errors import MissingFileError
from cityloom.encode.landform import Landform
from cityloom.encode.massing import Massing
from cityloom.encode.overview import Overview, vertex_count
from cityloom.encode.profiles import Profile
from cityloom.engine.meter import Meter
from cityloom.pipeline.dependencies import fingerprint
from cityloom.pipeline.plans import Plan
from cityloom.pipeline.shards import build
from cityloom.pipeline.shared_files import shared_record, write_receipt
from cityloom.storage import receipts
from cityloom.storage.manifest import MASSING, OVERVIEW, FileRecord, ShardRecord, digest
from cityloom.storage.receipts import Consulted, Receipt
from cityloom.storage.store import Chunks, Pool

#: Gives the records of some tasks that are done, in order.
Lookup = Callable[[Sequence[int]], Iterable[ShardRecord]]
#: A pixel of the picture costs as much as this share of a vertex.
_PIXEL = 0.5
#: And as much more on real ground.
_LAND = 1.0
#: In pixels of its picture. It stands for the colours that were averaged, which no distance measures.
_LEAST_ERROR = 2


def build_task(plan: Plan, index: int, records: Lookup, store: Pool, budget: int | None = None) -> ShardRecord:
    """Build a shard or an overview, whichever has this index."""
    if index < plan.shards:
        return build(plan, index, store, budget)
    return build_overview(plan, index, records, store, budget)


def build_overview(plan: Plan, index: int, records: Lookup, store: Pool, budget: int | None = None) -> ShardRecord:
    """Write an overview's files, its receipt last. Nothing of it is written if it costs more than `budget`."""
    children = list(records(plan.children(index)))
    parts = [
        _read(store, file, partial(build_task, plan, child, records, store))
        for child, record in zip(plan.children(index), children, strict=True)
        for file in record.layer(MASSING)
    ]
    massing, region, files = Massing.join(parts) if parts else None, plan.region(index), []
    land = Landform.of(massing.land, massing.pixel) if massing and massing.land else None
    masses, pixels = (len(massing.masses), massing.picture.size // 4) if massing else (0, 0)
    meter = price(plan, masses, pixels, len(land.positions) if land else 0, budget)
    if massing:
        name = f"{OVERVIEW}_{plan.level(index)}_{region[0]}_{region[1]}"
        overview = Overview.of(
            massing, land, name, Profile.of(plan.spec, plan.source.credit), plan.spec.output.vertex_limit
        )
        error = max(massing.error, _LEAST_ERROR * massing.pixel, land.error if land else 0)
        about = {"triangles": overview.triangles, "error": round(error, 3), "bounds": overview.bounds}
        files = [
            _write(store, OVERVIEW, "glb", overview.glb).model_copy(update=about),
            _write(store, "texture", "png", [overview.texture.data]),
            _write(store, MASSING, "msgpack", [massing.to_bytes()]),
        ]
    record = ShardRecord(region=region, files=files, nodes=0, leaves=0, vertices=0, triangles=0, energy=0)
    receipt = Receipt(
        format=receipts.FORMAT,
        consulted=Consulted(goals=[], params=[], names=[]),
        digests=overview_digests(plan, children),
        shard=record,
        shared_bytes=[],
        remarks=[],
    )
    return write_receipt(store, family(plan, plan.level(index)), receipt).model_copy(update={"energy": meter.energy})


def price(plan: Plan, masses: int, pixels: int, land: int, budget: int | None = None) -> Meter:
    """`land` is the number of its landform's vertices, or 0."""
    meter = Meter(budget)
    vertices, output = vertex_count(masses, land), plan.spec.output
    packed = vertices if output.profile == "web" else 0
    meter.add(
        vertices=vertices + int((_PIXEL + _LAND * bool(land)) * pixels),
        packed=packed,
        runs=vertices // output.vertex_limit,
    )
    return meter


def family(plan: Plan, level: int) -> str:
    """Each level of the quadtree has its own receipts. Level 0 is the shards."""
    return fingerprint((plan.dependencies.family, level)) if level else plan.dependencies.family


def overview_digests(plan: Plan, children: Sequence[ShardRecord]) -> dict[str, str]:
    """All that an overview depends on, beside its family and its place."""
    profile = Profile.of(plan.spec)
    return {
        "its children": fingerprint([file.sha256 for child in children for file in child.layer(MASSING)]),
        "its profile": fingerprint(((profile.name, profile.step), plan.spec.output.vertex_limit)),
    } | plan.dependencies.credit


def _read(store: Pool, file: FileRecord, build_again: Callable[[], object]) -> Massing:
    """One that the store has lost or spoilt is first made again, at no charge."""
    with suppress(MissingFileError):
        if digest([data := store.read(file.path)]) == (file.bytes, file.sha256):
            return Massing.from_bytes(data)
    build_again()
    return Massing.from_bytes(store.read(file.path))


def _write(store: Pool, layer: str, suffix: str, chunks: Chunks) -> FileRecord:
    file = shared_record(layer, suffix, chunks, layer)
    store.write(file.path, chunks)
    return file
