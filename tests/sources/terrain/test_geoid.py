"""The geoid, against EGM96's own grid of 15 minutes."""

import numpy as np
import pytest

from cityloom.sources.terrain.geoid import undulation


@pytest.mark.parametrize(
    ("degrees", "metres"),
    [((25, 60.25), 17.83), ((-3, 51.5), 51.1), ((-71, 42.25), -28.72), ((179.75, -17), 52.03), ((80, 5), -105.99)],
)
def test_known_places(degrees, metres):
    assert undulation(np.array([degrees], float)) == pytest.approx([metres], abs=0.2)


@pytest.mark.parametrize("longitude", [0, 180, -180])
def test_it_has_no_step_at_greenwich_the_date_line_or_the_poles(longitude):
    latitudes = np.linspace(-90, 90, 37)
    west, east = (undulation(np.column_stack([np.full(37, longitude + way), latitudes])) for way in (-1e-14, 1e-6))
    assert west == pytest.approx(east, abs=0.002)
    assert (west[0], west[-1]) == pytest.approx((-29.53, 13.61), abs=0.01)
