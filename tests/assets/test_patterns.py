import hashlib

import numpy as np
import pytest

from cityloom.assets.patterns import PATTERNS, pattern
from tests.assets.samples import opened


def channels(name, normal=False):
    return np.asarray(opened(pattern(name, normal)).convert("RGB")) / 255


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_is_light_and_knows_its_mean(name):
    image = channels(name)
    assert image.shape == (256, 256, 3)
    assert 0.8 < image.mean() < 0.9
    assert pattern(name).mean == pytest.approx(image.mean(axis=(0, 1)))


@pytest.mark.parametrize("name", PATTERNS)
@pytest.mark.parametrize("axis", [0, 1])
def test_a_pattern_changes_no_more_across_its_edge_than_within(name, axis):
    image = channels(name)[..., 0]
    steps = np.abs(image - np.roll(image, 1, axis)).mean(axis=1 - axis)
    assert steps[0] <= steps[1:].max()


@pytest.mark.parametrize("name", PATTERNS)
def test_a_normal_map_holds_unit_vectors_that_face_out(name):
    normals = channels(name, normal=True) * 2 - 1
    assert np.allclose(np.linalg.norm(normals, axis=2), 1, atol=0.01)
    assert normals.mean(axis=(0, 1)) == pytest.approx([0, 0, 1], abs=0.07)


def test_the_top_of_a_slab_leans_up_and_its_left_leans_left():
    normals = channels("paving", normal=True) * 2 - 1
    assert normals[1, 64, 1] > 0.3
    assert normals[64, 1, 0] < -0.3


def test_patterns_have_the_same_bytes_on_every_machine():
    data = b"".join(pattern(name, normal).data for name in PATTERNS for normal in (False, True))
    assert hashlib.sha256(data).hexdigest()[:16] == "90d879e24d472d56"
