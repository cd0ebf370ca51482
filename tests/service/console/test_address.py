"""The viewer's address, its touch controls, and files that come late: in the console, on two towers."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from cityloom.spec.parser import parse_spec
from tests.browser import watched_page
from tests.pipeline.cities import city, grammar
from tests.service.console.conftest import PASSWORD, log_in
from tests.service.console.pages import button
from tests.service.console.steering import camera, colour_at, settle

#: Blue roofs, on three storeys that are 3 m high in the west and 6 m in the east. Only floor 1 is red.
TOWERS = grammar("""
    BRICK = material("brick", texture="brick")

    @rule("Block")
    def block(s):
        s.fill(BRICK)
        for side, storey in ((-15, 3), (15, 6)):
            s.resize(x=20, z=20).move(x=side, y=0.1).extrude(3 * storey).goal("Building", storey=storey)

    @rule("Building")
    def tower(s, storey=3):
        s.top().fill(BLUE)
        for one in s.repeat("y", storey):
            one.goal("Floor", level=one.index)

    @rule("Floor")
    def floor(s, level=0):
        s.resize(y=0).fill(RED if level == 1 else GREEN)
""")
OVER_WEST, OVER_EAST = (f"eye={x},60,-29&at={x},0,-30" for x in (15, 45))
SMALL = {"width": 660, "height": 420}


@pytest.fixture(scope="module")
def towers(service):
    owner = service.user(password=PASSWORD)
    job = owner.run(parse_spec(city(1, 1, TOWERS, profile="web")))
    return SimpleNamespace(owner=owner, id=job.id, view=f"/#/jobs/{job.id}/view")


@pytest.fixture
def page(page, towers):
    log_in(page, towers.owner)
    page.set_viewport_size(SMALL)
    return page


def reopen_from_the_copied_link(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Copy link").click()
    expect(page.get_by_text("The link is copied")).to_be_visible()
    link, before = page.evaluate("navigator.clipboard.readText()"), camera(page)
    page.goto("/#/schedules")
    expect(page.locator(".viewer")).to_have_count(0)
    page.goto(link)
    settle(page)
    assert camera(page) == pytest.approx(before, abs=0.01)


def test_a_copied_link_brings_back_the_view_its_cut_and_its_node(page, towers):
    # Everything is cut by the west tower's floor 1, which is below the east tower's.
    page.goto(f"{towers.view}?{OVER_WEST}&cut=1")
    assert colour_at(page) == "red"
    while camera(page)[1][0] < 40:
        page.locator(".viewer canvas").press("ArrowRight")
    assert colour_at(page) == "green"
    reopen_from_the_copied_link(page)
    assert colour_at(page) == "green"

    # Now the east tower alone is cut, by its own floor 1.
    page.locator(".viewer canvas").press("Enter")
    chosen = page.get_by_role("region", name="Chosen node")
    chosen.get_by_role("button", name="Building", exact=True).click()
    (east,) = towers.owner.client.nodes(towers.id, "Building", where={"storey": 6})
    reopen_from_the_copied_link(page)
    expect(chosen).to_contain_text(east.id)
    expect(page.get_by_label("Cut away")).to_have_value("1")
    expect(page.locator("optgroup")).to_have_attribute("label", "The chosen building")
    assert colour_at(page) == "red"

    # The address says what is shown, and not what was asked for.
    page.goto(f"{towers.view}?{OVER_EAST}&node={east.id}&cut=9")
    expect(page).to_have_url(re.compile(r"&cut=2$"))
    page.goto(f"{towers.view}?{OVER_EAST}&node=tile_9_9")
    expect(page.get_by_text("This result has no node tile_9_9")).to_be_visible()
    expect(page).not_to_have_url(re.compile("node="))


def test_the_address_follows_while_a_tile_is_on_its_way_and_is_shown_where_there_is_no_clipboard(page, towers):
    page.add_init_script("delete Navigator.prototype.clipboard")  # as on a page without TLS
    held = []
    page.route("**/*.glb", lambda route: held.append(route))
    with page.expect_request("**/*.glb"):
        page.goto(f"{towers.view}?eye=30,50,20&at=30,0,-30")
    page.locator(".viewer canvas").press("+")
    expect(page).to_have_url(re.compile("eye=30,40,10&"))
    expect(page.locator(".viewer")).to_have_attribute("aria-busy", "true")
    button(page, "Copy link").click()
    expect(page.get_by_label("Link to this view")).to_have_value(page.url)
    held[0].continue_()


@pytest.mark.parametrize("ending", [".glb", ".png"])
def test_the_viewer_says_that_the_bucket_fails_and_goes_on_by_itself(page, towers, s3_server, ending):
    # Playwright's own routes do not see the request that a redirect leads to.
    tools = page.context.new_cdp_session(page)
    fail = {"responseCode": 500, "responseHeaders": [{"name": "Access-Control-Allow-Origin", "value": "*"}], "body": ""}
    tools.on(
        "Fetch.requestPaused", lambda sent: tools.send("Fetch.fulfillRequest", fail | {"requestId": sent["requestId"]})
    )
    tools.send("Fetch.enable", {"patterns": [{"urlPattern": f"{s3_server.url}/*{ending}*"}]})
    page.goto(f"{towers.view}?{OVER_WEST}")
    status = page.locator(".viewer-status")
    expect(status).to_contain_text(re.compile("A tile could not be loaded.*500.*The viewer keeps trying"))
    tools.send("Fetch.disable")
    expect(status).not_to_contain_text("could not")
    assert colour_at(page) == "blue"
    page.faults[:] = [fault for fault in page.faults if not re.search("500|load (texture|tile)", fault)]


class Fingers:
    """Touches the screen at stated times, so that a busy machine does not slow a double tap."""

    def __init__(self, page):
        self._tools, self._time = page.context.new_cdp_session(page), page.evaluate("Date.now()") / 1000

    def send(self, kind, *points, after=0.03):
        self._time += after
        touches = [{"id": number, "x": x, "y": y} for number, (x, y) in enumerate(points)]
        self._tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches, "timestamp": self._time})

    def tap(self, point, after=1):
        self.send("touchStart", point, after=after)
        self.send("touchEnd")

    def drag(self, starts, ends):
        self.send("touchStart", *starts, after=1)
        for points in np.linspace(starts, ends, 4)[1:].tolist():
            self.send("touchMove", *points)
        self.send("touchEnd", after=0.5)


def test_all_that_the_help_says_on_a_touch_screen_works_by_touch(browser, service, towers, s3_server):
    phone = {"size": (360, 640), "has_touch": True, "is_mobile": True, "device_scale_factor": 0.5}
    with watched_page(browser, service.url, [s3_server.url], **phone) as page:
        log_in(page, towers.owner)
        page.goto(f"{towers.view}?eye=15,50,0&at=15,9,-34")
        settle(page)
        viewer, fingers = page.locator(".viewer"), Fingers(page)

        def after(gesture, *arguments, changed="data-eye"):
            before = viewer.get_attribute(changed)
            gesture(*arguments)
            expect(viewer).not_to_have_attribute(changed, before)
            settle(page)
            return camera(page)

        def expect_help(words):
            button(page, "Help").tap()
            expect(page.locator(".viewer-help")).to_contain_text(words)
            expect(viewer).not_to_contain_text(re.compile("click|scroll|arrows|mouse|W A S D", re.IGNORECASE))
            button(page, "Help").tap()

        expect_help("Double-tap")
        # The first tap chooses, which opens the tree under the second.
        fingers.tap((180, 450))
        expect(page.get_by_role("treeitem", selected=True)).to_contain_text("Building")
        eye, at = after(fingers.tap, (180, 450), 0.1)
        assert (at[1], at[2] > -33) == (pytest.approx(9.1, abs=0.05), True)
        expect(page.get_by_role("treeitem", selected=True)).to_contain_text("Building")
        button(page, "Tree").tap()

        turned = after(fingers.drag, [(150, 400)], [(210, 400)])
        assert turned[1] == pytest.approx(at, abs=0.01)
        moved = after(fingers.drag, [(100, 400), (200, 400)], [(100, 460), (200, 460)], changed="data-at")
        closer = after(fingers.drag, [(150, 400), (210, 400)], [(100, 400), (260, 400)])
        assert np.linalg.norm(closer[0] - closer[1]) < 0.6 * np.linalg.norm(moved[0] - moved[1])
        expect(page.get_by_role("tree")).to_be_hidden()

        button(page, "Walk").tap()
        expect(viewer).to_have_attribute("data-mode", "walk")
        settle(page)
        expect_help("Hold ▲")
        fingers.tap((180, 560))
        expect(page.get_by_role("tree")).to_be_visible()
        button(page, "Tree").tap()
        # One thumb walks while the other looks.
        box, (eye, at) = button(page, "Walk forward").bounding_box(), camera(page)
        thumb, standing = (box["x"] + 20, box["y"] + 20), viewer.get_attribute("data-eye")
        fingers.send("touchStart", thumb, after=1)
        expect(viewer).not_to_have_attribute("data-eye", standing)
        fingers.send("touchStart", thumb, (100, 400))
        for x in (140, 180, 220):
            fingers.send("touchMove", thumb, (x, 400))
        fingers.send("touchEnd")
        settle(page)
        assert np.subtract(*camera(page)) @ (eye - at) < 95
