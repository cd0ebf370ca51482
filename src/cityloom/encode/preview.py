"""The oblique picture of a whole city, laid out from its shards' thumbnails."""

import io
import json
from collections.abc import Iterable

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from cityloom.encode.depths import Depths
from cityloom.encode.diorama import Diorama
from cityloom.encode.thumbnail import PLACE, WIDEST, project
from cityloom.geometry.primitives import Floats

_BACKGROUND = (226, 232, 238)
_NARROWEST = 800
#: A town on real ground is drawn at so many pixels to a metre, but at least this wide, on a block this share as thick.
_GROUND_SCALE, _NARROWEST_GROUND, _BLOCK = 2.0, 1300, 0.015
_SAMPLES = 4
_PIXELS_PER_TRIANGLE = 0.4


def draw_preview(bounds: Floats, triangles: int, thumbnails: Iterable[bytes], has_ground: bool = False) -> bytes:
    """A PNG, from the shards' bounds, of shape (shards, 2, 3), and their thumbnails from far to near."""
    if not len(bounds):
        return _png(Image.new("RGB", (320, 200), _BACKGROUND))
    base = float(bounds[..., 1].min() - _BLOCK * np.ptp(bounds, axis=(0, 1)).max())
    if has_ground:
        bounds = np.stack([bounds[:, 0] * (1, 0, 1) + (0, base, 0), bounds[:, 1]], axis=1)
    corners, nearness = project(bounds)[:, :2], project(bounds)[:, 2]
    margin = 0.02 * np.ptp(corners, axis=0).max()
    low, extent = corners.min(axis=0) - margin, np.ptp(corners, axis=0) + 2 * margin
    detailed = np.sqrt(triangles * _PIXELS_PER_TRIANGLE / extent.prod())  # about as fine as the thumbnails are
    wanted, narrowest = (_GROUND_SCALE, _NARROWEST_GROUND) if has_ground else (detailed, _NARROWEST)
    scale = np.clip(wanted, narrowest / extent.max(), WIDEST / extent.max())
    canvas = Image.new("RGB", tuple(np.ceil(extent * scale).astype(int).tolist()), _BACKGROUND)
    seen = np.column_stack([(low, low + extent), (nearness.min() - margin, nearness.max() + margin)])
    diorama = Diorama(canvas.size, seen, scale, base) if has_ground else None
    for data in thumbnails:
        thumbnail = PngImageFile(io.BytesIO(data))
        *place, own_scale = json.loads(thumbnail.info[PLACE])
        left, top = np.rint((place - low) * scale).astype(int).tolist()
        width, height = np.maximum(1, np.rint(np.array(thumbnail.size) * scale / own_scale)).astype(int).tolist()
        # A tiny shard's thumbnail has far more pixels than are needed to find its colours here.
        sampled = min(thumbnail.width, _SAMPLES * width), min(thumbnail.height, _SAMPLES * height)
        resized = thumbnail.resize(sampled).convert("RGBA").resize((width, height), Image.Resampling.BILINEAR)
        # Half-covered edges count as covered, or the background would show along every seam.
        mask = np.asarray(resized)[..., 3] >= 8
        if diorama and (depths := Depths.of(thumbnail)):
            mask = diorama.uncovered(depths, np.asarray(thumbnail) > 0, mask, left, top)
        canvas.paste(resized, (left, top), Image.fromarray(mask))
    return _png(diorama.finished(canvas, _BACKGROUND) if diorama else canvas)


def far_to_near(region: tuple[int, int]) -> tuple[int, int]:
    """A sort key under which no region is hidden by one that comes before it."""
    return -region[1], region[0]


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    file.name = "preview.png"  # given a format instead, Pillow imports the readers of five
    image.save(file, compress_level=1)
    return file.getvalue()
