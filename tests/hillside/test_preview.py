"""The picture of a town on a hill."""

import io

import numpy as np
from PIL import Image

from cityloom.encode.preview import draw_preview
from tests.encode.test_preview import RED, pixels_of


def picture_of(result, shards):
    bounds = np.array([shard.bounds for shard in shards])
    thumbnails = [result.read(shard.layer("thumbnail")[0]) for shard in shards]
    return np.asarray(Image.open(io.BytesIO(draw_preview(bounds, 0, thumbnails, True)))).astype(int)


def test_what_is_seen_does_not_depend_on_the_order_of_the_shards(result):
    shards = list(result.manifest.shards)
    forward, backward = picture_of(result, shards), picture_of(result, shards[::-1])
    walls = len(pixels_of(forward, RED))
    assert walls > 5000
    assert abs(len(pixels_of(backward, RED)) - walls) < 0.02 * walls
    assert (np.abs(forward - backward).max(axis=2) > 40).mean() < 0.002


def test_it_is_a_large_block_with_earth_at_its_sides_and_no_hole(town):
    picture = np.asarray(Image.open(town / "preview.png")).astype(int)
    assert picture.shape[1] > 1200
    is_town = (picture != picture[0, 0]).any(axis=2)
    columns = np.flatnonzero(is_town.any(axis=0))[20:-20]
    lowest = len(picture) - 1 - is_town[::-1, columns].argmax(axis=0)
    red, green, blue = picture[lowest - 5, columns].T
    assert ((red > green) & (green > blue)).all()
    gaps = lowest + 1 - is_town[:, columns].argmax(axis=0) - is_town[:, columns].sum(axis=0)
    assert (gaps > 0).mean() < 0.02
