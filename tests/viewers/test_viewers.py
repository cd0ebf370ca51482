"""The pages of examples/viewers show a result as it was made, and fetch only what the view needs."""

import json
from pathlib import Path

import numpy as np
import pytest

import cityloom
from tests.browser import chromium, serve, watched_page
from tests.viewers.browser import View, Viewer, lay_out_pages
from tests.viewers.instances import instances_in

SIZE = (320, 240)
#: Far from the equator and from Greenwich, where a wrong frame could pass for the right one.
ORIGIN = [151.2, -33.9, 40.0]
#: Between them these have every pair of a viewer, a profile, and an origin or none.
CASES = {
    "three-portable-on-earth": ("three", {"origin": ORIGIN}),
    "three-web": ("three", {"profile": "web"}),
    "cesium-portable": ("cesium", {}),
    "cesium-web-on-earth": ("cesium", {"profile": "web", "origin": ORIGIN}),
}
#: Half the height of the view, a metre from the eye: three.js sees 50° from top to bottom, and CesiumJS 60° across.
HALF_HEIGHT = {"three": np.tan(np.radians(25)), "cesium": np.tan(np.radians(30)) * SIZE[1] / SIZE[0]}

AFAR = View(eye=(120, 500, 600), at=(120, 40, -90))
ABOVE = View(eye=(120, 250, 200), at=(120, 65, -90))
STREET = View(eye=(91, 1.7, -123), at=(91, 2.5, -130))
#: Each tower of landmarks.py: the x and z of its centre, its height, and its walls' colour.
TOWERS = {"north": (90, -150, 120, "red"), "east": (210, -90, 75, "green"), "south-west": (30, -30, 48, "blue")}
GROUND, SKY = (210, 0, -30), (90, 160, -150)
COLOURS = {"r": "red", "g": "green", "b": "blue", "rg": "yellow", "rb": "magenta", "gb": "cyan"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def site(folder):
    lay_out_pages(folder)
    with serve(folder) as url:
        yield url


@pytest.fixture(scope="module")
def running():
    with chromium() as running:
        yield running


@pytest.fixture
def browser(running, site):
    with watched_page(running, site, size=SIZE) as page:
        yield Viewer(page)


def generate(destination, output):
    spec = {
        "grammars": [str(Path(__file__).with_name("landmarks.py"))],
        "grid": {"width": 4, "length": 3, "goal": "Plot"},
        "output": {"region_size": 60, **output},
    }
    cityloom.generate(spec, destination, workers=1)


def pixel(viewer, view, point):
    """Where a camera with y up and the right-handed axes of the city sees a point."""
    forward = np.subtract(view.at, view.eye)
    right = np.cross(forward, (0, 1, 0))
    axes = np.array([right, np.cross(right, forward), forward])
    x, y, depth = axes @ np.subtract(point, view.eye) / np.linalg.norm(axes, axis=1)
    scale = SIZE[1] / 2 / HALF_HEIGHT[viewer] / depth
    assert abs(x * scale) < SIZE[0] / 2, f"{point} is out of sight"
    assert abs(y * scale) < SIZE[1] / 2, f"{point} is out of sight"
    return int(SIZE[0] / 2 + x * scale), int(SIZE[1] / 2 - y * scale)


def colours(browser, viewer, view, points):
    """The colour at each point, named by its strong channels, which the light does not change."""
    picture, found = browser.screenshot(), {}
    for point in points:
        rgb = picture.getpixel(pixel(viewer, view, point))
        strong = "".join(name for name, value in zip("rgb", rgb, strict=True) if value > 0.6 * max(rgb))
        found[point] = "sky" if rgb == (0xDD, 0xE6, 0xEE) else COLOURS.get(strong, "grey" if strong else "black")
    return found


def fetched(browser, result):
    """The region, layer and level of each shard file that the page has asked for."""
    return {
        (tuple(shard["region"]), file["layer"], file.get("lod"))
        for shard in json.loads((result / "manifest.json").read_text())["shards"]
        for file in shard["files"]
        if any(request.endswith(file["path"]) for request in browser.requests)
    }


def landmarks():
    """The colours of the ground, the sky, and each tower's roof and the foot and head of its south wall."""
    known = {GROUND: "grey", SKY: "sky"}
    for x, z, height, colour in TOWERS.values():
        known |= {(x, 12, z + 20): colour, (x, height - 12, z + 20): colour, (x, height, z): "yellow"}
    return known


def building(result, quarter):
    (node,) = cityloom.open_result(result).nodes("Building", where={"quarter": quarter})
    return {key: node[key] for key in ("id", "name", "attributes")}


@pytest.mark.parametrize("case", CASES)
def test_a_city_is_the_right_way_up_and_round_from_afar_and_from_the_street(browser, folder, case):
    result, (viewer, output) = folder / case, CASES[case]
    generate(result, output)
    has_features = output.get("profile") == "web"

    browser.open(viewer, f"{case}/tileset.json", AFAR)
    expected = landmarks()
    assert colours(browser, viewer, AFAR, expected) == expected
    assert {(layer, lod) for _, layer, lod in fetched(browser, result)} <= {("exterior", 2)}
    if has_features:
        for quarter, (x, z, height, _) in TOWERS.items():
            assert browser.pick(pixel(viewer, AFAR, (x, height, z)))["id"] == building(result, quarter)["id"]
        assert browser.pick(pixel(viewer, AFAR, SKY)) is None

    browser.look(ABOVE)
    assert colours(browser, viewer, ABOVE, expected) == expected
    assert "interior" not in {layer for _, layer, _ in fetched(browser, result)}

    browser.look(STREET)
    expected = {(91, 3, -130): "red", (90, 1.7, -129.9): "magenta", (93, 1, -128.5): "cyan", (90, 0, -129): "grey"}
    assert colours(browser, viewer, STREET, expected) == expected
    files = fetched(browser, result)
    assert ((1, 2), "exterior", 0) in files
    assert [region for region, layer, _ in files if layer == "interior"] == [(1, 2)]
    if has_features:
        for point in [(91, 3, -130), (93, 1, -128.5)]:
            assert browser.pick(pixel(viewer, STREET, point)) == building(result, "north")

    if viewer == "cesium" and "origin" in output:
        # The eye is 91 m east and 123 m north of the origin, where a degree is 92.5 and 110.9 km.
        place = browser.page.evaluate("widget.camera.positionCartographic")
        longitude, latitude = np.degrees([place["longitude"], place["latitude"]]) - ORIGIN[:2]
        offset = [longitude * 92_500, latitude * 110_900, place["height"] - ORIGIN[2]]
        assert offset == pytest.approx([91, 123, 1.7], abs=0.2)


@pytest.mark.parametrize("viewer", HALF_HEIGHT)
def test_a_click_on_an_instance_picks_its_own_building(browser, folder, viewer):
    result, view = folder / f"totems-{viewer}", View(eye=(30, 2, -8), at=(30, 3, -30))
    spec = {
        "grammars": [str(Path(__file__).with_name("totems.py"))],
        "grid": {"width": 1, "length": 1, "goal": "Plot"},
        "output": {"profile": "web", "lods": False},
    }
    cityloom.generate(spec, result, workers=1)
    assert instances_in(result) == {"Totem": 4}
    browser.open(viewer, f"{result.name}/tileset.json", view)
    for side in (-6, 6):
        (node,) = cityloom.open_result(result).nodes("Building", where={"side": side})
        points = [(30 + side, height, -28.5) for height in (1, 5)]
        assert set(colours(browser, viewer, view, points).values()) == {"red"}
        assert [browser.pick(pixel(viewer, view, point))["id"] for point in points] == [node["id"]] * 2


def test_a_page_that_logs_an_error_or_asks_another_server_fails(running, site, tmp_path):
    with serve(tmp_path) as other:
        for tileset, fault in (("missing.json", "404"), (f"{other}/tileset.json", f"asked for {other}")):
            with pytest.raises(AssertionError, match=fault), watched_page(running, site, size=SIZE) as page:
                Viewer(page).open("three", tileset, AFAR)
