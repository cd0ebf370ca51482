"""The viewer on ground that is not flat, and a result's credit."""

import numpy as np
import pytest
from playwright.sync_api import expect

from cityloom.sources.grid import GridSource
from cityloom.spec.sources import Grid
from tests.browser import watched_page
from tests.pipeline.cities import city, generated, grammar
from tests.service.console.pages import button, link
from tests.service.console.steering import Walker, camera, settle
from tests.service.console.viewing import viewing

#: (z, y) from the south to the north: a shore below 0, a slope, a bank too steep to stand on, and a plateau.
PROFILE = np.array([(0, -4), (-10, -4), (-50, 8), (-52, 38), (-60, 38)])
RULES = grammar("""
    HILL = model("hill.obj")

    @rule("Block")
    def block(s):
        s.move(y=-4).extrude(42).place(HILL, fit="stretch")
""")


def height_at(z):
    return np.interp(-z, -PROFILE[:, 0], PROFILE[:, 1])


@pytest.fixture
def hill(here, monkeypatch):
    corners = [f"v {x} {y} {z}" for z, y in PROFILE for x in (0, 60)]
    faces = [f"f {first} {first + 1} {first + 3} {first + 2}" for first in range(1, len(corners) - 1, 2)]
    (here / "hill.obj").write_text("\n".join(corners + faces))
    monkeypatch.setattr(Grid, "lays_ground", True)
    monkeypatch.setattr(GridSource, "credit", "© OpenStreetMap contributors, <b>ODbL</b>")
    return generated(city(1, 1, RULES, profile="web"), here / "out")


def test_orbiting_and_walking_keep_to_the_ground(browser, hill):
    with viewing(hill) as served, watched_page(browser, served.url, size=(320, 360), device_scale_factor=0.5) as page:
        page.clock.install(time=0)
        page.goto(served.url)
        expect(page.locator(".viewer-credit")).to_have_text("© OpenStreetMap contributors, <b>ODbL</b>")
        expect(link(page, "OpenStreetMap")).to_have_attribute("href", "https://www.openstreetmap.org/copyright")

        aims = []
        for key in ("Shift", "ArrowDown", "ArrowDown", "ArrowDown"):
            page.locator(".viewer canvas").press(key)
            settle(page)
            aims.append(camera(page)[1])
        _, y, z = np.transpose(aims)
        assert (y, y[0] - y[-1] > 3) == (pytest.approx(height_at(z), abs=0.1), True)

        address = page.url.partition("#")[0]
        page.goto(f"{address}#eye=30,2,-45&at=30,-1,-20")
        page.wait_for_function("document.querySelector('.viewer').dataset.at == '30,-1,-20'")
        assert camera(page)[0] == pytest.approx([30, height_at(-45) + 0.5, -45], abs=0.01)

        button(page, "Walk").click()
        expect(page.locator(".viewer")).to_have_attribute("data-mode", "walk")
        settle(page)
        walker = Walker(page)
        assert (walker.feet[1], -26 < walker.feet[2] < -20) == (
            pytest.approx(height_at(walker.feet[2]), abs=0.06),
            True,
        )
        # Down to the edge of the world, and up to the bank.
        for way, end in ((1, 0), (-1, -50)):
            walker.face((0, 0, way))
            walker.hold(["Shift", "w"], 9)
            assert walker.feet[1:] == pytest.approx([height_at(end), end], abs=0.3)
