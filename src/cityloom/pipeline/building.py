"""Building one shard: derive, combine, encode, store."""

from cityloom.engine.derive import explaining_faults
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.export.glb import encode_glb
from cityloom.export.preview import draw_thumbnail
from cityloom.export.tree import encode_tree
from cityloom.mesh.combine import combine
from cityloom.pipeline.planning import Plan
from cityloom.storage.manifest import ShardRecord, write_shard_file
from cityloom.storage.store import Store


def build(plan: Plan, index: int, store: Store, budget: int | None = None) -> ShardRecord:
    """Write a shard's files. Nothing is written if it costs more than `budget`, or if its grammar fails."""
    region, meter = plan.region(index), Meter(budget)
    tree, diagnostics = plan.engine.derive(plan.goal, plan.layout.starts(index), plan.spec.seed, meter)
    with explaining_faults(meter):
        combined = combine(tree, plan.layout.origin(index), plan.spec.output.vertex_limit, meter)
    triangles = sum(surface.triangle_count for surface in combined.surfaces)
    files = []
    if triangles:
        glb = encode_glb(combined, tree.materials, f"exterior_{region[0]}_{region[1]}")
        exterior = write_shard_file(store, region, "exterior", "glb", glb)
        thumbnail = draw_thumbnail(combined, tree.materials, stands_alone=plan.shards == 1)
        files.append(exterior.model_copy(update={"lod": 0, "triangles": triangles}))
        files.append(write_shard_file(store, region, "thumbnail", "png", [thumbnail]))
    files.append(write_shard_file(store, region, "tree", "msgpack", [encode_tree(tree, combined)]))
    return ShardRecord(
        region=region,
        files=files,
        bounds=combined.bounds.tolist() if triangles else None,
        area=_area(tree),
        nodes=meter.nodes,
        leaves=meter.leaves,
        vertices=len(combined.vertices),
        triangles=triangles,
        energy=meter.energy,
        diagnostics=diagnostics,
    )


def _area(tree: ParseTree) -> tuple[float, float, float, float]:
    x, _, z = tree.centres(tree.nodes, tree.nodes.start)
    return float(x.min()), float(z.min()), float(x.max()), float(z.max())
