"""A shard's share of the oblique picture.

A thumbnail's size follows its own shard's detail. So it costs a steady share of the shard's work, and does not
change when the city around it does.
"""

import json
import math
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.material import Material
from cityloom.assets.model import ModelPart
from cityloom.assets.png import cutout_png
from cityloom.encode.depths import Depths
from cityloom.encode.raster import Canvas
from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.tree import Numbering, Placements
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import Floats
from cityloom.mesh.models import painted_sketch, pay_for_colors, pay_for_sketch
from cityloom.mesh.scene import Scene
from cityloom.mesh.soundings import Sounder
from cityloom.mesh.vertices import STRIDE, Vertices

#: Seen from the south-south-east. The rows are the picture's right and down, and the way to the viewer.
VIEW = np.array([[0.866025, 0, -0.5], [0.3, -0.8, 0.519615], [0.4, 0.6, 0.69282]])
#: The PNG text that holds a thumbnail's left and top in the view, and its pixels to a metre.
PLACE = "cityloom-place"
WIDEST = 1600
_SUN = np.array([-0.35, 0.8, 0.487])
_PIXELS_PER_TRIANGLE = 0.4
_LEAST_PIXELS, _LEAST_PIXELS_WITH_MODELS, _MOST_PIXELS = 96**2, 400**2, 900**2
#: A shard of under so many metres is likely part of a small place, whose preview shows it large.
_SMALL, _LEAST_PIXELS_IF_SMALL = 120, 300**2
#: Real ground has much to show in few triangles: its pixels to a triangle, and its fewest.
_PIXELS_ON_GROUND, _LEAST_PIXELS_ON_GROUND = 1.2, 256**2
_MOST_MODEL_TRIANGLES = 1_000_000
#: The middle level is drawn, in a fraction of the time, if it strays by no more than this.
_MOST_ERROR_PIXELS = 4
_FACES_AT_ONCE = 8192
_SHADES = 256
_FACING_SUN = np.linspace(-1, 1, _SHADES)[:, None]
_LIGHT = 0.62 + 0.12 * _FACING_SUN + 0.4 * _FACING_SUN.clip(0)

#: The vertices of triangles or of quads, of shape (faces, 3 or 4, STRIDE), and their material's number or each one's.
Faces = tuple[Vertices, int | Lanes]


def draw_thumbnail(scene: Scene, stands_alone: bool, meter: Meter) -> bytes:
    """A PNG that is transparent around the shard, and says where it lies in the view."""
    origin = scene.combined.origin
    corners = project(scene.boxes - origin)
    low, extent = corners.min(axis=0), np.ptp(corners, axis=0) + 1e-6
    least = _MOST_PIXELS if stands_alone else _LEAST_PIXELS_WITH_MODELS if scene.tree.placements else _LEAST_PIXELS
    if extent[:2].max() < _SMALL:
        least = max(least, _LEAST_PIXELS_IF_SMALL)
    pixels = min(max(scene.drawn()[1] * _PIXELS_PER_TRIANGLE, least), _MOST_PIXELS)
    # Every level's ground has the same edge, and the coarsest is the cheapest to search.
    if ground := Sounder.of(scene.levels[-1].tree, meter):
        pixels = min(max(scene.drawn()[1] * _PIXELS_ON_GROUND, _LEAST_PIXELS_ON_GROUND, least), _MOST_PIXELS)
    scale = min(math.sqrt(pixels / (extent[0] * extent[1])), WIDEST / extent[:2].max())
    scales = np.array([scale, scale, 2**29 / extent[2]])
    width, height = (int(side * scale) + 2 for side in extent[:2])
    canvas, materials = Canvas(width, height, meter), Numbering[Material]()

    view, sun = (VIEW * scales[:, None]).astype(np.float32)[..., None, None], _SUN.astype(np.float32)
    shift = (low * scales - [0, 0, 2**20]).astype(np.float32)[:, None, None]
    drawn = scene if stands_alone else _simplest_within(scene, math.inf if ground else _MOST_ERROR_PIXELS / scale)
    for faces, material in faces_seen(drawn, materials, VIEW[2], meter):
        # No BLAS: the pixels that are drawn are paid for, so all machines must agree on them.
        x, y, z = np.ascontiguousarray(faces[..., :3].T)
        right, down, nearness = seen = view[:, 0] * x
        seen[1:] += view[1:, 1] * y  # what is upright stays so
        seen += view[:, 2] * z
        seen -= shift
        canvas.draw(
            right, down, nearness, material * _SHADES + (_facing(faces, sun).clip(-1, 1) * 127 + 128).astype(np.int64)
        )

    left, top = (VIEW[:2] * origin).sum(axis=1) + low[:2] - 0.5 / scale
    place = json.dumps([round(float(left), 6), round(float(top), 6), float(f"{scale:.9g}")])
    labels = canvas.labels + 1
    png = cutout_png(labels, _palette(materials.items), {PLACE: place})
    if not ground:
        return png
    meter.charge(prices.PIXEL_WRITTEN, 2 * labels.size)
    metres = (canvas.nearness - 2**20) / scales[2] + (low[2] + (VIEW[2] * origin).sum())
    return Depths(metres.astype(np.float32), ground.edges()).added_to(png, labels > 0, 1 / scale)


def _facing(faces: Vertices, way: Vertices) -> Vertices:
    """How much each face's first normal points one way."""
    return np.asarray(faces[:, 0, 3] * way[0] + faces[:, 0, 4] * way[1] + faces[:, 0, 5] * way[2])


def _simplest_within(scene: Scene, error: float) -> Scene:
    return next(level for level in reversed(scene.levels[:2]) if level.error <= error and level.has_geometry)


def faces_seen(
    scene: Scene, materials: Numbering[Material], to_viewer: Floats, meter: Meter
) -> Iterator[tuple[Vertices, Lanes]]:
    """A scene's faces in batches, with each one's material. Most of those that look away are left out."""
    return _batched(
        chain(_combined(scene, materials, to_viewer.astype(np.float32), meter), _copies(scene, materials, meter))
    )


def project(boxes: Floats) -> Floats:
    """In the view, the least and greatest coordinates of each of some boxes, as rows."""
    ends = boxes[:, :, None, :] * VIEW
    return np.concatenate([ends.min(axis=1).sum(axis=-1), ends.max(axis=1).sum(axis=-1)])


def _palette(materials: list[Material]) -> NDArray[np.uint8]:
    """Each shade of each material."""
    colors = np.array([material.mean_color for material in materials]).reshape(-1, 1, 3)
    return np.asarray((colors * _LIGHT).clip(0, 1) * 255, np.uint8).reshape(-1, 3)


def _combined(scene: Scene, materials: Numbering[Material], to_viewer: Vertices, meter: Meter) -> Iterator[Faces]:
    surfaces = [(surface, materials[surface.material]) for surface in scene.combined.surfaces]
    runs, rest = [(run, number) for surface, number in surfaces for run in surface.runs], scene.combined.vertices
    # Neighbouring runs of quads are taken together, since most are short.
    for is_quads, group in groupby(runs, lambda pair: pair[0].is_quads):
        if is_quads:
            counts, numbers = zip(*((run.size * run.copies // 4, number) for run, number in group), strict=True)
            quads, rest = rest[: 4 * sum(counts)].reshape(-1, 4, STRIDE), rest[4 * sum(counts) :]
            seen = np.flatnonzero(_facing(quads, to_viewer) > 0)
            yield quads.take(seen, axis=0, mode="clip"), np.array(numbers).repeat(counts)[seen]
            continue
        for (triangles, size, copies, _), material in group:
            meter.charge(prices.TRIANGLE_DRAWN, copies * len(triangles))
            vertices, rest = rest[: size * copies], rest[size * copies :]
            yield vertices.reshape(copies, size, STRIDE).take(triangles, axis=1).reshape(-1, 3, STRIDE), material


def _sketches(scene: Scene, meter: Meter) -> Iterator[tuple[Placements, Sequence[ModelPart]]]:
    """The more copies of models there are, the rougher each is drawn. Pieces are drawn as their leaves would be."""
    copies = sum(len(placed.nodes) for placed in scene.tree.placements)
    cells = 2 ** max(1, int(math.log2(_MOST_MODEL_TRIANGLES / 8 / max(1, copies)) / 2))
    for placed in scene.tree.placements:
        if meter.charge_for_miss(prices.PLACEMENT_SET, len(placed.model.parts), painted_sketch, placed.model, cells):
            pay_for_sketch(meter, placed.model, cells)
            pay_for_colors(meter, placed.model, cells**2 // 4)
        yield placed, painted_sketch(placed.model, cells)
    yield from ((placed, placed.model.parts) for placed in scene.instances.placed)


def _copies(scene: Scene, materials: Numbering[Material], meter: Meter) -> Iterator[Faces]:
    for placed, parts in _sketches(scene, meter):
        transforms, pivots = scene.transforms(placed), placed.pivots.T - scene.combined.origin
        turns = transforms / np.linalg.norm(transforms, axis=2, keepdims=True)
        for part in parts:
            sides = 1 + part.material.double_sided
            meter.charge(prices.COPY_DRAWN, sides * len(part.triangles) * len(pivots))
            both_sides = [part.triangles, part.triangles[:, ::-1]]
            corners = part.vertices[np.concatenate(both_sides[:sides]).ravel()]
            step = max(1, 3 * _FACES_AT_ONCE // len(corners))
            for some in (slice(first, first + step) for first in range(0, len(pivots), step)):
                faces = np.zeros((len(pivots[some]), *corners.shape), np.float32)
                faces[..., :3] = corners[:, :3] @ transforms[some] + pivots[some, None]
                faces[..., 3:6] = corners[:, 3:6] @ turns[some]
                yield faces.reshape(-1, 3, STRIDE), materials[part.material]


def _batched(groups: Iterator[Faces]) -> Iterator[tuple[Vertices, Lanes]]:
    """Faces of one kind together, some thousands at a time, with each one's material."""
    waiting: dict[int, list[tuple[Vertices, Lanes]]] = {3: [], 4: []}
    sizes = dict.fromkeys(waiting, 0)

    def flush(corners: int) -> tuple[Vertices, Lanes]:
        faces, materials = zip(*waiting[corners], strict=True)
        waiting[corners], sizes[corners] = [], 0
        return faces[0] if len(faces) == 1 else np.concatenate(faces), np.concatenate(materials)

    for faces, material in groups:
        corners, each = faces.shape[1], np.full(len(faces), material)
        for first in range(0, len(faces), _FACES_AT_ONCE):
            waiting[corners].append((faces[first : first + _FACES_AT_ONCE], each[first : first + _FACES_AT_ONCE]))
            sizes[corners] += len(waiting[corners][-1][0])
            if sizes[corners] >= _FACES_AT_ONCE:
                yield flush(corners)
    yield from (flush(corners) for corners in waiting if waiting[corners])
