"""The viewer among GPU instances: it cuts, picks, meets, counts and frees them. Textures are shared too."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import cityloom
from benchmarks.viewer import Stop, tour
from benchmarks.viewer_street import PROBE, read_load
from tests.browser import watched_page
from tests.service.console.steering import RADIUS, Walker, colour_at, settle
from tests.service.console.viewing import viewing
from tests.viewers import totems
from tests.viewers.instances import instances_in

SIZE = (400, 300)
#: So large that a walker on one tile needs no detail of the others.
TILE = 1000
X, Z = TILE / 2, -TILE / 2
#: Of a lawn's tufts, each of which has a matrix of 16 floats.
TUFTS, MATRIX_BYTES = 64 * 64, 64
#: Of the patio's paving, with its mipmaps.
TEXTURE_BYTES = 256 * 256 * 4 * 4 // 3


def generate(folder, goal, width, **output):
    spec = {
        "grammars": [str(Path(totems.__file__))],
        "grid": {"width": width, "length": 1, "tile_size": TILE, "goal": goal},
        "output": {"region_size": TILE, "profile": "web", **output},
    }
    cityloom.generate(spec, folder, workers=1)
    return folder


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    result = generate(tmp_path_factory.mktemp("totems") / "out", "Plot", 1)
    assert instances_in(result) == {"Totem": 4}
    with viewing(result) as view:
        yield view.url


def test_a_click_through_a_cut_chooses_the_instance_of_that_floor_and_building(browser, url):
    with watched_page(browser, url, size=SIZE) as page:
        page.goto(f"#eye={X + 6},20,{Z + 0.5}&at={X + 6},0,{Z}")
        assert colour_at(page) == "blue"
        page.get_by_label("Cut away").select_option("0")
        assert colour_at(page) == "red"
        page.mouse.click(SIZE[0] // 2, SIZE[1] // 2)
        expect(page.get_by_role("treeitem", selected=True)).to_contain_text("Totem")
        chosen = page.get_by_role("region", name="Chosen node")
        expect(chosen).to_contain_text(re.compile(r"level\s*0"))
        expect(chosen).to_contain_text(re.compile(r"side\s*6"))


def test_an_instance_knows_its_building_where_the_tree_finds_nothing_at_the_point(browser, url):
    with watched_page(browser, url, size=SIZE) as page:
        page.route(re.compile(r"/nodes\?(.*&)?at="), lambda route: route.fulfill(json={"items": [], "next": None}))
        page.goto(f"#eye={X + 6},5,{Z + 9}&at={X + 6},5,{Z}")
        assert colour_at(page) == "red"
        page.mouse.click(SIZE[0] // 2, SIZE[1] // 2)
        expect(page.get_by_role("treeitem", selected=True)).to_contain_text("Building")
        expect(page.get_by_role("region", name="Chosen node")).to_contain_text(re.compile(r"side\s*6"))


def test_a_walker_is_stopped_by_an_instance_as_it_is_turned_and_scaled(browser, url):
    with watched_page(browser, url, size=(240, 160)) as page:
        page.clock.install(time=0)
        page.goto(f"#eye={X},1.6,{Z + 1}&at={X + 6},1.6,{Z + 1}&mode=walk")
        settle(page)
        walker = Walker(page)
        walker.hold(["Shift", "w"], 1.7)
        assert walker.feet == pytest.approx([X + 6 - 0.75 - RADIUS, 0.1, Z + 1], abs=0.01)


def test_instances_count_towards_the_budget_and_leave_the_card_with_their_tile(browser, tmp_path):
    result, one_lawn = generate(tmp_path / "out", "Lawn", 3), TUFTS * MATRIX_BYTES
    assert instances_in(result) == {"Tuft": 3 * TUFTS}
    stops = [Stop("", f"eye={x},1.6,{Z + 8}&at={x},1.6,{Z}&mode=walk") for x in (X, X + 2 * TILE)]
    with viewing(result) as view, watched_page(browser, view.url, size=(240, 160)) as page:
        page.add_init_script(path=PROBE)
        for reading in tour(page, view.url, stops, 1.6 * one_lawn / 1e6):
            load = read_load(page)
            assert one_lawn < reading.tiles < 1.6 * one_lawn
            assert one_lawn < load.buffer_bytes < 1.6 * one_lawn
            assert load.calls < 20 < TUFTS < load.triangles


def test_tiles_share_a_texture_and_a_level_look_shows_it_over_the_plain(browser, tmp_path):
    result = generate(tmp_path / "out", "Patio", 2, lods=False)
    stops = [Stop("", f"eye={x},1.8,{Z + 15}&at={x},1.8,{Z}&mode=walk") for x in (X, X + TILE)]
    with viewing(result) as view, watched_page(browser, view.url, size=SIZE) as page:
        page.add_init_script(path=PROBE)
        *_, last = tour(page, view.url, stops, 100)
        assert last.tiles > 2 * TEXTURE_BYTES
        assert TEXTURE_BYTES <= read_load(page).texture_bytes < 1.1 * TEXTURE_BYTES
        assert colour_at(page, down=0.68) == "red"
