"""Putting a result into the scene in place of the one before, and taking it out."""

from pathlib import Path

import bpy
from mathutils import Matrix, Vector

from ..core.backend import Result
from ..core.errors import PlainError
from .frames import world_of
from .materials import share_materials, tidy_materials
from .ownership import ATTACHMENT, PART, adopt, generated, record_result, remove, root_of

#: A city of real footprints can lie kilometres from its origin, where Blender's view would not show it.
_OUT_OF_SIGHT_METRES = 500
#: On a source that is shown as a wire: how it was shown before.
_SHOWN = "cityloom_shown"


def place(source: bpy.types.Object, blend: Path, result: Result, frame: Matrix) -> bpy.types.Object:
    """Returns the root. `frame` is relative to the source. Nothing is deleted until the new objects have loaded."""
    exported = _append(blend)
    parts = list(exported.values())
    is_hierarchy = any(part.parent for part in parts)
    share_materials({part.data for part in parts if part.type == "MESH"})
    root = root_of(source) or _new_root(source)
    remove(generated(root, PART) + generated(root, ATTACHMENT), source)
    _move(root, frame @ Matrix.Translation(-_far_offset(parts)))
    record_result(root, result)
    for number, (name, part) in enumerate(exported.items(), 1):
        # A name has at most 63 bytes, and Blender would cut the number off.
        part.name = f"{source.name[:12]} " + (name if is_hierarchy else f"{_label(part)[:16]} {number}")
    for data, name in {part.data: part.name for part in reversed(parts) if part.data}.items():
        data.name = name
    adopt(root, parts, PART)
    tidy_materials()
    return root


def clear(source: bpy.types.Object) -> None:
    if root := root_of(source):
        remove([root, *generated(root, PART), *generated(root, ATTACHMENT)], source)
        tidy_materials()
    show_as_before(source)


def show_as_before(source: bpy.types.Object) -> None:
    if shown := source.get(_SHOWN):
        source.display_type, source.hide_render = shown["display_type"], bool(shown["hide_render"])
        del source[_SHOWN]


def show_as_wire(source: bpy.types.Object) -> None:
    """A box would hide what is generated in it."""
    if _SHOWN not in source:
        source[_SHOWN] = {"display_type": source.display_type, "hide_render": source.hide_render}
        source.display_type, source.hide_render = "WIRE", True


def _append(blend: Path) -> dict[str, bpy.types.Object]:
    """By the names that they have in the file."""
    libraries = set(bpy.data.libraries)
    with bpy.data.libraries.load(str(blend)) as (stored, wanted):
        names = sorted(stored.objects)
        wanted.objects = list(names)
    bpy.data.batch_remove(set(bpy.data.libraries) - libraries)
    if not wanted.objects:
        raise PlainError("The result has nothing to draw.")
    return dict(zip(names, wanted.objects, strict=True))


def _new_root(source: bpy.types.Object) -> bpy.types.Object:
    root = bpy.data.objects.new(f"{source.name} result", None)
    root.parent = source
    source.users_collection[0].objects.link(root)
    return root


def _move(root: bpy.types.Object, frame: Matrix) -> None:
    """The parent's inverse holds the frame, since only that can undo a shear. The user's objects stay in place."""
    for child in root.children:
        child.matrix_parent_inverse = (
            frame.inverted() @ root.matrix_parent_inverse @ root.matrix_basis @ child.matrix_parent_inverse
        )
    root.matrix_parent_inverse, root.matrix_basis = frame, Matrix()


def _far_offset(parts: list[bpy.types.Object]) -> Vector:
    """Nothing for a result near its origin. For another, its middle, rounded so that small edits do not move it."""
    groups = {part.parent for part in parts}
    placed = [(part, world_of(part)) for part in parts if part.data or part not in groups]
    corners = [(matrix @ Vector(corner)).xy for part, matrix in placed for corner in part.bound_box]
    spans = [(min(values), max(values)) for values in zip(*corners, strict=True)]
    if all(low < _OUT_OF_SIGHT_METRES and high > -_OUT_OF_SIGHT_METRES for low, high in spans):
        return Vector()
    return Vector([*(round((low + high) / 2, -2) for low, high in spans), 0])


def _label(part: bpy.types.Object) -> str:
    """`city` for city_3, and `statue` for models/statue.glb.001."""
    return str(part.name.rpartition("/")[2].partition(".")[0].rstrip("0123456789_-"))
