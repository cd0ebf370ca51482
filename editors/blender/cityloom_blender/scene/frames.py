"""An object's box or faces as the shapes that cityloom starts from, and the frame in which the result then stands.

A frame takes the result's metres, with z up and its front toward −y, to the world. It only turns, moves and converts
units, so a result is never stretched or mirrored.
"""

import math
from itertools import product

import bpy
from mathutils import Matrix, Vector

from ..core.errors import PlainError
from ..core.outlines import Outline

#: A face attribute: 0, or the lasting id of a face that gets a building.
LOTS = "cityloom_lot"
_FLAT_METRES = 0.001
_LEVEL = math.tan(math.radians(0.5))
_UP = Vector((0, 0, 1))


def metres_per_unit(scene: bpy.types.Scene) -> float:
    return 1.0 if scene.unit_settings.system == "NONE" else float(scene.unit_settings.scale_length)


def box_of(source: bpy.types.Object, metres: float) -> tuple[list[float], Matrix]:
    """The box's size along cityloom's axes, and a frame in the middle of its base."""
    if source.type == "EMPTY":
        corners = [Vector(signs) * source.empty_display_size for signs in product((-1, 1), repeat=3)]
    else:
        corners = [Vector(corner) for corner in source.bound_box]
    axes = _axes(source)
    # Far from the world's origin, a position has too few digits left for a size.
    offsets = [source.matrix_world.to_3x3() @ corner for corner in corners]
    if _extent(offsets, axes)[1].z * metres < _FLAT_METRES and abs(axes.col[2].z) < 0.1:
        axes = _as_wall(axes)
    low, extent = _extent(offsets, axes)
    width, depth, height = (0.0 if side * metres < _FLAT_METRES else round(side * metres, 4) for side in extent)
    if [width, depth, height].count(0.0) > 1:
        raise PlainError(f"{source.name} has no box to generate in. Choose a cube, a plane or an empty.")
    base = low + Vector((extent.x / 2, extent.y / 2, 0))
    return [width, height, depth], _frame(source.matrix_world.translation + axes @ base, axes, metres)


def pivot_of(source: bpy.types.Object, metres: float) -> Matrix:
    return _frame(source.matrix_world.translation, _axes(source), metres)


def outlines_of(source: bpy.types.Object, metres: float) -> tuple[list[Outline], Matrix]:
    """Those of the marked faces, in a level frame among them."""
    marks = source.data.attributes[LOTS].data if source.type == "MESH" and LOTS in source.data.attributes else []
    faces = [face for face in source.data.polygons if marks[face.index].value] if marks else []
    if not faces:
        raise PlainError("No faces are chosen. Select some in Edit Mode, and press Generate there.")
    _require_level(source, faces, metres)
    axes = _axes(source)
    axes = axes if axes.col[2].z > 1 - 1e-6 else Matrix.Identity(3)
    to_axes = axes.transposed() @ source.matrix_world.to_3x3()
    rings = [[to_axes @ source.data.vertices[index].co for index in face.vertices] for face in faces]
    low, extent = _extent([corner for ring in rings for corner in ring], Matrix.Identity(3))
    middle = low + Vector((extent.x / 2, extent.y / 2, 0))
    outlines = []
    for face, ring in zip(faces, rings, strict=True):
        corners = [(corner - middle) * metres for corner in ring]
        elevation = round(min(corner.z for corner in corners), 3)
        outlines.append(Outline(marks[face.index].value, [tuple(one.xy) for one in corners], elevation))
    return outlines, _frame(source.matrix_world.translation + axes @ middle, axes, metres)


def mark_selected_faces(source: bpy.types.Object, metres: float) -> None:
    """A face that stays marked keeps its id, and so its building's look."""
    mesh = source.data
    _require_level(source, [face for face in mesh.polygons if face.select], metres)
    selected = [face.select for face in mesh.polygons]
    marks = (mesh.attributes.get(LOTS) or mesh.attributes.new(LOTS, "INT", "FACE")).data
    unused, taken = max((mark.value for mark in marks), default=0) + 1, {0}
    for mark, is_selected in zip(marks, selected, strict=True):
        if not is_selected:
            mark.value = 0
        elif mark.value in taken:
            mark.value, unused = unused, unused + 1
        taken.add(mark.value)


def from_city(point: list[float]) -> Vector:
    """cityloom has y up, as glTF does."""
    return Vector((point[0], -point[2], point[1]))


def to_city(point: Vector) -> list[float]:
    return [point.x, point.z, -point.y]


def _require_level(source: bpy.types.Object, faces: list[bpy.types.MeshPolygon], metres: float) -> None:
    to_metres = source.matrix_world.to_3x3() * metres
    for face in faces:
        _, size = _extent([to_metres @ source.data.vertices[index].co for index in face.vertices], Matrix.Identity(3))
        if size.z > max(_FLAT_METRES, size.xy.length * _LEVEL):
            raise PlainError(f"Face {face.index} of {source.name} is not level, and a building needs level ground.")


def _axes(source: bpy.types.Object) -> Matrix:
    """The object's own, made square and right-handed. Its front stays, and so does its top unless that is mirrored."""
    linear = source.matrix_world.to_3x3()
    if min(column.length for column in linear.col) < 1e-9:
        raise PlainError(f"{source.name} is scaled to nothing along an axis. Apply its scale first.")
    up = linear.col[2].normalized()
    if linear.is_negative and up.z < 0:
        up.negate()
    right = linear.col[1].cross(up).normalized()
    return Matrix((right, up.cross(right), up)).transposed()


def _as_wall(axes: Matrix) -> Matrix:
    """A plane that was stood up faces along its normal, and its top is the edge that is highest."""
    up = max((sign * axes.col[index] for index in (0, 1) for sign in (1, -1)), key=_UP.dot)
    back = -axes.col[2]
    return Matrix((back.cross(up), back, up)).transposed()


def _extent(points: list[Vector], axes: Matrix) -> tuple[Vector, Vector]:
    """The lowest corner and the size of the points' box, along the axes."""
    inverse = axes.transposed()
    along = list(zip(*(inverse @ point for point in points), strict=True))
    low = Vector([min(values) for values in along])
    return low, Vector([max(values) for values in along]) - low


def _frame(origin: Vector, axes: Matrix, metres: float) -> Matrix:
    return Matrix.Translation(origin) @ axes.to_4x4() @ Matrix.Scale(1 / metres, 4)


def world_of(thing: bpy.types.Object) -> Matrix:
    """Blender does not keep `matrix_world` up to date in a collection that no view layer shows."""
    above = world_of(thing.parent) @ thing.matrix_parent_inverse if thing.parent else Matrix()
    return above @ thing.matrix_basis
