"""The rasteriser, and the PNG files that thumbnails are."""

import io

import numpy as np
import pytest
from PIL import Image

from cityloom.assets.png import cutout_png
from cityloom.encode.raster import Canvas
from cityloom.engine.meter import Meter
from tests.pipeline.cities import layer_files

RANDOM = np.random.default_rng(5)
COLORS = RANDOM.integers(0, 256, (3000, 3), np.uint8)


def opened(data):
    with Image.open(io.BytesIO(data)) as image:
        return np.asarray(image.convert("RGBA")).astype(int)


@pytest.mark.parametrize(
    "indices",
    [np.tri(600, dtype=np.int64) * 7, np.zeros((300, 300), np.int64), RANDOM.integers(1, 256, (2, 70_000))],
    ids=["runs of every length", "nothing", "no run"],
)
def test_a_cutout_of_few_colours_is_exact(indices):
    data = cutout_png(indices, COLORS, {})
    picture, is_drawn = opened(data), indices > 0
    assert np.array_equal(picture[..., 3], 255 * is_drawn)
    assert np.array_equal(picture[is_drawn, :3], COLORS[indices[is_drawn] - 1])
    assert len(data) < is_drawn.sum() + 40 * len(indices) + 1000


def test_of_many_colours_the_commonest_stays_and_the_rest_are_near():
    indices = np.append(np.arange(1, 3001), [1234] * 1000).reshape(40, 100)
    errors = abs(opened(cutout_png(indices, COLORS, {}))[..., :3] - COLORS[indices - 1])
    assert not errors[indices == 1234].any()
    assert errors.max() < 43


def test_a_thumbnail_takes_about_a_byte_for_each_pixel_that_is_drawn(library_city):
    for path in layer_files(library_city, "thumbnail").values():
        assert path.stat().st_size < 1.25 * (opened(path.read_bytes())[..., 3] > 0).sum() + 2000


def test_each_pixel_shows_the_nearest_triangle_that_covers_it():
    random = np.random.default_rng(1)
    x, y, nearness = (random.uniform(-20, 220, (3, 3, 60)) * [[[1]], [[1]], [[1e6]]]).astype(np.float32)
    nearness += 2**28
    canvas = Canvas(200, 200, Meter())
    canvas.draw(x, y, nearness, np.arange(60))

    pixels = np.stack([*np.meshgrid(np.arange(200), np.arange(200)), np.ones((200, 200))], axis=-1)
    corners = np.stack([x, y, np.ones_like(x)]).T.astype(float)
    shares = np.einsum("rck,fkp->rcfp", pixels, np.linalg.inv(corners))
    covers = (shares >= 0).all(axis=-1) & (np.linalg.det(corners) < 0)
    expected = np.where(covers.any(axis=-1), np.where(covers, (shares * nearness.T).sum(-1), 0).argmax(-1), -1)
    assert len(np.unique(expected)) > 15
    assert (canvas.labels != expected).sum() < 20  # centres that lie on an edge
