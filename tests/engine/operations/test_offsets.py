"""Crowded outlines are offset by sweeping their edges, which must give what GEOS's own buffer does."""

import numpy as np
import pytest
import shapely

from benchmarks.worst import files
from benchmarks.worst.operations import OUTLINES
from cityloom.engine.meter import Meter
from cityloom.engine.outlines import overlays
from cityloom.geometry.polygons import near_pairs

DISTANCES = np.array([-2, -0.25, 0, 0.7, 5])


@pytest.mark.parametrize("form", OUTLINES)
def test_sweeping_gives_the_mitred_buffer(form, monkeypatch):
    monkeypatch.setattr(overlays, "_CROWDED", 0)
    outlines = np.full(len(DISTANCES), shapely.affinity.rotate(OUTLINES[form](120), 17))
    swept = overlays.moved(Meter(), outlines, DISTANCES)
    buffered = shapely.buffer(outlines, DISTANCES, join_style="mitre", mitre_limit=4)
    assert shapely.is_valid(swept).all()
    assert shapely.area(shapely.symmetric_difference(swept, buffered)) == pytest.approx(0, abs=1e-6)
    # A crack between two pieces would have no area, but walls would stand on it.
    assert shapely.length(swept) == pytest.approx(shapely.length(buffered))


def test_a_stars_offset_is_the_same_in_any_batch():
    star, others = files.star(400), [files.comb(200), shapely.box(0, 0, 9, 9)]
    (alone,) = overlays.moved(Meter(), np.array([star]), np.array([0.7]))
    together = overlays.moved(Meter(), np.array([*others, star]), np.array([3, 1, 0.7]))
    assert together[-1].equals_exact(alone, 0)


@pytest.mark.parametrize("form", ["star", "circle", "comb", "spiral"])
@pytest.mark.parametrize("reach", [0, 0.7])
def test_near_pairs_are_never_undercounted(form, reach):
    outline = OUTLINES[form](200)
    points = shapely.get_coordinates(outline)
    low, high = np.minimum(points[:-1], points[1:]) - reach, np.maximum(points[:-1], points[1:]) + reach
    overlaps = ((low[:, None] <= high) & (low <= high[:, None])).all(axis=2)
    true = np.triu(overlaps, 1).sum()
    assert true <= near_pairs(np.array([outline]), reach)[0] <= 4 * true
