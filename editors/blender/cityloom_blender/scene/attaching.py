"""An instance of a collection at every node of a name or an ontology path."""

from collections.abc import Mapping

import bpy
from mathutils import Matrix, Vector

from ..core.errors import Diagnostic, PlainError
from ..core.order import Table
from .frames import from_city, world_of
from .ownership import ATTACHMENT, adopt, generated, remove, root_of


def attachments_of(source: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    """Those of its settings that are filled in."""
    wanted = [one for one in source.cityloom.attachments if one.path.strip() and one.collection]
    for one in wanted:
        if {source, root_of(source)} & set(one.collection.all_objects):
            raise PlainError(f"{one.collection.name} holds {source.name} itself, so it cannot be attached to it.")
    return wanted


def attach(root: bpy.types.Object, matches: Mapping[str, list[Table]], metres: float) -> list[Diagnostic]:
    """Replace the root's attachments. Returns warnings."""
    wanted, source = attachments_of(root.parent), root.parent
    remove(generated(root, ATTACHMENT), source)
    made: list[bpy.types.Object] = []
    warnings = []
    for one in wanted:
        if not (nodes := matches.get(one.path.strip())):
            problem = "was not searched for; press Attach" if nodes is None else "matches no node"
            warnings.append(Diagnostic("warning", f"{one.path!r} {problem}"))
            continue
        box = _box_of(one.collection) if one.fit else None
        for node in nodes:
            # Blender keeps objects sorted, and is quickest to add one that comes last.
            name = f"{source.name[:12]} on {node['name'][:16]} {len(made) + 1:05}"
            made.append(instance := bpy.data.objects.new(name, None))
            instance.instance_type, instance.instance_collection = "COLLECTION", one.collection
            instance.empty_display_size = 0.1 / metres
            instance.matrix_basis = _base_of(node) @ _sized(node, box, metres)
            instance["cityloom_node"] = node["id"]
    adopt(root, made, ATTACHMENT)
    return warnings


def corners_of(node: Table) -> list[Vector]:
    """Of its box, below the root. The bits of a corner's index say along which axes it is far."""
    sides = [from_city(axis) * length for axis, length in zip(node["axes"], node["size"], strict=True)]
    origin = from_city(node["origin"])
    return [sum((side for bit, side in enumerate(sides) if index >> bit & 1), origin) for index in range(8)]


def _base_of(node: Table) -> Matrix:
    """A frame in the middle of the node's base, with z up and the node's front toward −y."""
    right, up, front = map(from_city, node["axes"])
    corners = corners_of(node)
    return Matrix.Translation((corners[0] + corners[0b101]) / 2) @ Matrix((right, -front, up)).transposed().to_4x4()


def _sized(node: Table, box: tuple[Vector, Vector] | None, metres: float) -> Matrix:
    """The collection at its own size, or with its box stretched over the node's along each side that both have."""
    if box is None:
        return Matrix.Scale(metres, 4)
    (low, size), (width, height, depth) = box, node["size"]
    pairs = zip((width, depth, height), size, strict=True)
    scales = [wanted / own if min(wanted, own) > 1e-6 else metres for wanted, own in pairs]
    return Matrix.Diagonal([*scales, 1]) @ Matrix.Translation(-low - Vector((size.x / 2, size.y / 2, 0)))


def _box_of(collection: bpy.types.Collection) -> tuple[Vector, Vector] | None:
    """The lowest corner and the size of its geometry, as an instance shows it."""
    drawn = [one for one in collection.all_objects if one.type in ("MESH", "CURVE", "SURFACE", "FONT", "META")]
    corners = [world_of(one) @ Vector(corner) - collection.instance_offset for one in drawn for corner in one.bound_box]
    if not corners:
        return None
    low, high = (Vector([pick(values) for values in zip(*corners, strict=True)]) for pick in (min, max))
    return low, high - low
