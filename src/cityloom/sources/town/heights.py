"""A town's land from its `[terrain]`: a grey picture, or real terrain, as a table of heights."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from cityloom.assets.files import Files, naming_the_key
from cityloom.assets.images import grey_levels
from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.geometry.primitives import Floats
from cityloom.sources.footprints.survey import heights_of_terrain
from cityloom.sources.town.land import Hills
from cityloom.sources.town.noise import SmoothField
from cityloom.spec.tables import Spec

#: The metres between the table's heights, unless it would then have more than so many each way.
_STEP, _MOST = 10.0, 1024
#: Beyond the town, the land goes on as it is at the edge for so many steps. That is further than anything looks.
_MARGIN = 40
#: How often a height is averaged with its neighbours. That takes out a picture's steps of grey.
_SMOOTHINGS = 4


def read_heights(spec: Spec, files: Files) -> bytes:
    np.save(packed := io.BytesIO(), _table(spec, files).astype("<f4"))
    return packed.getvalue()


def _table(spec: Spec, files: Files) -> Floats:
    """By z and x, from the town's north-west corner to its south-east."""
    assert spec.town
    assert spec.terrain
    size = np.array(spec.town.size)
    columns, rows = np.minimum(np.ceil(size / _STEP) + 1, _MOST).astype(int).tolist()
    if not spec.terrain.is_picture:
        points = np.stack(np.meshgrid(np.linspace(0, size[0], columns), np.linspace(-size[1], 0, rows)), axis=-1)
        return _smoothed(heights_of_terrain(spec, files, points.reshape(-1, 2)).reshape(rows, columns))
    (name,) = spec.terrain.paths
    with naming_the_key("terrain.path"), TemporaryDirectory(prefix="cityloom-") as scratch:
        grey = grey_levels(name, files.whole(name, limits.ASSET_BYTES, Path(scratch)))
    heights = _smoothed(np.asarray(grey.resize((columns, rows), Image.Resampling.BILINEAR), np.float64))
    if not np.isfinite(heights).all():
        hint = "save it as a grey PNG, or leave out terrain.relief if it is real terrain"
        raise InputError(Diagnostic("error", f"{name!r} has pixels that are no numbers", key="terrain.path", hint=hint))
    rise = float(np.ptp(heights))
    return np.asarray(
        (heights - heights.min()) * (spec.terrain.range / rise if rise > 1e-5 * np.abs(heights).max() else 0)
    )


def hills_from(packed: bytes, size: Floats) -> Hills:
    heights = np.load(io.BytesIO(packed))
    step = size / (np.array(heights.shape[::-1]) - 1)
    field = SmoothField(np.pad(heights, _MARGIN, "edge"), step, size * (0, -1) - _MARGIN * step)
    return Hills(field.at, float(heights.min()))


def _smoothed(heights: Floats) -> Floats:
    for _ in range(2 * _SMOOTHINGS):
        wider = np.pad(heights, ((1, 1), (0, 0)), "edge")
        heights = ((wider[:-2] + 2 * heights + wider[2:]) / 4).T
    return heights
