"""The oblique picture of a city: each shard draws a thumbnail, and `finish` lays them side by side.

A thumbnail's size follows its own shard's detail. So it costs a steady share of the shard's work, and does not
change when the city around it does.
"""

import io
import json
import math
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from PIL import Image, PngImagePlugin

from cityloom.engine.primitives import Floats
from cityloom.engine.tree import Numbering
from cityloom.engine.values import Lanes
from cityloom.export.color import srgb
from cityloom.export.raster import Canvas
from cityloom.mesh.combine import Combined
from cityloom.mesh.models import sketch
from cityloom.mesh.scene import Scene
from cityloom.mesh.vertices import STRIDE, Vertices
from cityloom.rules import Material

# Seen from the south-south-east. The rows are the picture's right and down, and the way to the viewer.
_VIEW = np.array([[0.866025, 0, -0.5], [0.3, -0.8, 0.519615], [0.4, 0.6, 0.69282]])
_SUN = np.array([-0.35, 0.8, 0.487])
_BACKGROUND = (226, 232, 238)
_PLACE = "cityloom-place"
_PIXELS_PER_TRIANGLE = 0.75
_LEAST_PIXELS, _LEAST_PIXELS_WITH_MODELS, _MOST_PIXELS = 96**2, 400**2, 900**2
_MOST_MODEL_TRIANGLES = 1_000_000
_WIDEST_CANVAS, _WIDEST_PREVIEW = 2000, 1600
_VERTICES_AT_ONCE = 32_768


def draw_thumbnail(scene: Scene, stands_alone: bool) -> bytes:
    """A PNG that is transparent around the shard, and says where it lies in the view."""
    origin = scene.combined.origin
    corners = _project(scene.boxes - origin)
    low, extent = corners.min(axis=0), np.ptp(corners, axis=0) + 1e-6
    wanted = max(
        scene.drawn(0)[1] * _PIXELS_PER_TRIANGLE, _LEAST_PIXELS_WITH_MODELS if scene.tree.placements else _LEAST_PIXELS
    )
    pixels = _MOST_PIXELS if stands_alone else min(wanted, _MOST_PIXELS)
    scale = min(math.sqrt(pixels / (extent[0] * extent[1])), _WIDEST_PREVIEW / extent[:2].max())
    scales = np.array([scale, scale, 2**29 / extent[2]])
    canvas, materials = Canvas(*(int(side * scale) + 2 for side in extent[:2])), Numbering[Material]()

    # One product gives each vertex its place in the picture and its share of the sun.
    transform = np.zeros((4, STRIDE), np.float32)
    transform[:3, :3], transform[3, 3:6] = _VIEW * scales[:, None], _SUN
    shift = np.append(low * scales - [0, 0, 2**20], 0).astype(np.float32)[:, None]
    for vertices, indices, material in chain(_combined(scene.combined, materials), _copies(scene, materials)):
        x, y, nearness, sun = transform @ vertices.T - shift
        shade = (sun[indices[0]].clip(-1, 1) * 127 + 128).astype(np.int64)
        canvas.draw(x[indices], y[indices], nearness[indices], material << 8 | shade)

    sun = np.linspace(-1, 1, 256)
    light = 0.6 + 0.12 * sun + 0.38 * sun.clip(0)
    palette = np.zeros((len(materials.items) * 256 + 1, 4), np.uint8)  # label -1 reads the last row
    colors = np.array([_mean_color(material) for material in materials.items]).reshape(-1, 3)
    palette[:-1, :3], palette[:-1, 3] = ((colors[:, None] * light[:, None]).clip(0, 1) * 255).reshape(-1, 3), 255
    picture = palette.view(np.uint32)[:, 0][canvas.labels]
    left, top = (_VIEW[:2] * origin).sum(axis=1) + low[:2] - 0.5 / scale
    notes = PngImagePlugin.PngInfo()
    notes.add_text(_PLACE, json.dumps([round(float(left), 6), round(float(top), 6), float(f"{scale:.9g}")]))
    return _png(Image.frombuffer("RGBA", picture.shape[::-1], picture.tobytes()), notes)


def draw_preview(bounds: Floats, thumbnails: Iterable[bytes]) -> bytes:
    """The whole city, from its shards' bounds, of shape (shards, 2, 3), and their thumbnails from far to near."""
    if not len(bounds):
        return _png(Image.new("RGB", (320, 200), _BACKGROUND))
    corners = _project(bounds)[:, :2]
    margin = 0.02 * np.ptp(corners, axis=0).max()
    low, extent = corners.min(axis=0) - margin, np.ptp(corners, axis=0) + 2 * margin
    canvas = None
    for data in thumbnails:
        thumbnail = Image.open(io.BytesIO(data), formats=["PNG"])
        *place, own_scale = json.loads(thumbnail.info[_PLACE])
        if canvas is None:
            scale = min(max(own_scale, 800 / extent.max()), _WIDEST_CANVAS / extent.max())
            canvas = Image.new("RGB", tuple(np.ceil(extent * scale).astype(int).tolist()), _BACKGROUND)
        corner = (place - low) * scale
        size = np.maximum(1, np.rint(np.array(thumbnail.size) * scale / own_scale)).astype(int)
        resized = thumbnail.resize((int(size[0]), int(size[1])), Image.Resampling.BILINEAR)
        # Half-covered edges count as covered, or the background would show along every seam.
        mask = resized.getchannel("A").point([0] * 8 + [255] * 248)
        canvas.paste(resized, (round(corner[0]), round(corner[1])), mask)
    assert canvas is not None
    canvas.thumbnail((_WIDEST_PREVIEW, _WIDEST_PREVIEW), Image.Resampling.BILINEAR)
    return _png(canvas)


def far_to_near(region: tuple[int, int]) -> tuple[int, int]:
    """A sort key under which no region is hidden by one that comes before it."""
    return -region[1], region[0]


def _project(boxes: Floats) -> Floats:
    """In the view, the least and greatest coordinates of each of some boxes, as rows."""
    ends = boxes[:, :, None, :] * _VIEW
    return np.concatenate([ends.min(axis=1).sum(axis=-1), ends.max(axis=1).sum(axis=-1)])


def _mean_color(material: Material) -> Floats:
    painted = np.multiply(srgb(material.color), material.texture.mean if material.texture else 1)
    return np.asarray(np.maximum(painted, 0 if material.emissive_texture else srgb(material.emissive)))


def _copies(scene: Scene, materials: Numbering[Material]) -> Iterator[tuple[Vertices, Lanes, Lanes]]:
    """Like `_combined`, for models. The more copies there are, the rougher each is drawn."""
    copies = sum(len(placed.nodes) for placed in scene.tree.placements)
    for placed in scene.tree.placements:
        cells = 2 ** max(1, int(math.log2(_MOST_MODEL_TRIANGLES / 8 / copies) / 2))
        transforms, pivots = scene.transforms(placed), placed.pivots.T - scene.combined.origin
        turns = transforms / np.linalg.norm(transforms, axis=2, keepdims=True)
        for part in sketch(placed.model, cells):
            triangles = (
                np.concatenate([part.triangles, part.triangles[:, ::-1]])
                if part.material.double_sided
                else part.triangles
            )
            step = max(1, _VERTICES_AT_ONCE // len(part.vertices))
            for some in (slice(first, first + step) for first in range(0, len(pivots), step)):
                vertices = np.zeros((len(pivots[some]), *part.vertices.shape), np.float32)
                vertices[..., :3] = part.vertices[:, :3] @ transforms[some] + pivots[some, None]
                vertices[..., 3:6] = part.vertices[:, 3:6] @ turns[some]
                indices = (triangles.T[:, None] + len(part.vertices) * np.arange(len(vertices))[:, None]).reshape(3, -1)
                yield vertices.reshape(-1, STRIDE), indices, np.full(indices.shape[1], materials[part.material])


def _combined(combined: Combined, numbers: Numbering[Material]) -> Iterator[tuple[Vertices, Lanes, Lanes]]:
    """Neighbouring surfaces together: their vertices, their triangles as (3, n), and each triangle's material."""
    first = end = 0
    triangles: list[Lanes] = []
    materials: list[Lanes] = []
    for surface in combined.surfaces:
        triangles.append(surface.triangles().T + (end - first))
        materials.append(np.full(triangles[-1].shape[1], numbers[surface.material]))
        end += len(surface.vertices)
        if end - first >= _VERTICES_AT_ONCE or end == len(combined.vertices):
            indices, material = np.concatenate(triangles, axis=1), np.concatenate(materials)
            yield combined.vertices[first:end], np.ascontiguousarray(indices), material
            first, triangles, materials = end, [], []


def _png(image: Image.Image, notes: PngImagePlugin.PngInfo | None = None) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1, pnginfo=notes)
    return file.getvalue()
