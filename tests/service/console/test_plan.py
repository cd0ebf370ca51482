"""Drawing zones and streets on the plan of a new job, and choosing a zoning picture."""

import io
import json
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import watched_page
from tests.service.console.conftest import log_in
from tests.service.console.pages import MARKUP, button, card, expect_error, expect_markup_as_text, field, link
from tests.service.console.test_jobs import shown_job, spec_of


def new_job(page, address="/#/new"):
    """The form, with no estimates to keep the worker busy."""
    page.route("**/v1/estimates", lambda route: None)
    page.goto(address)
    return page


def drafted(page):
    expect(page.locator(".spec-text pre")).to_contain_text("{")
    return json.loads(page.locator(".spec-text pre").text_content())


def zones(page):
    return drafted(page).get("zoning", {}).get("zones", [])


def on_screen(page, place, size=(240, 180)):
    """Where a place is, judging by the outline that is drawn for a city of this size."""
    field(page, "Plan").scroll_into_view_if_needed()
    box = page.locator(".plan .land").evaluate("land => land.getBoundingClientRect()")
    return box["left"] + place[0] / size[0] * box["width"], box["bottom"] + place[1] / size[1] * box["height"]


def click(page, *places, **city):
    for place in places:
        page.mouse.click(*on_screen(page, place, **city))


def drag(page, start, end, **city):
    page.mouse.move(*on_screen(page, start, **city))
    page.mouse.down()
    page.mouse.move(*on_screen(page, end, **city), steps=3)
    page.mouse.up()


def near(points, metres=1.5):
    return pytest.approx(np.array(points), abs=metres)


def test_a_zone_is_drawn_reshaped_and_deleted_with_the_mouse_and_each_step_can_be_undone(logged_in):
    page = new_job(logged_in)
    button(page, "Polygon").click()
    click(page, (20, -20), (100, -20), (200, -100))
    page.keyboard.press("Backspace")
    click(page, (60, -120), (20, -20))
    field(page, "District").select_option("Another…")
    field(page, "District, in your own word").fill(MARKUP)
    field(page, "Style").select_option("timber")
    field(page, "Height, m").fill("7,5")
    (drawn,) = zones(page)
    assert drawn["points"] == near([(20, -20), (100, -20), (60, -120)])
    assert drawn["set"] == {"district": MARKUP, "style": "timber", "height": 7.5}
    expect_markup_as_text(field(page, "Plan"))

    drag(page, (60, -120), (60, -160))  # a corner
    drag(page, (60, -20), (60, -5))  # the middle of a side
    drag(page, (60, -70), (160, -70))  # the whole
    assert zones(page)[0]["points"] == near([(120, -20), (160, -5), (200, -20), (160, -160)], 3)
    click(page, (160, -5))
    page.keyboard.press("Delete")
    assert zones(page)[0]["points"] == near([(120, -20), (200, -20), (160, -160)], 3)
    page.keyboard.press("Delete")
    assert drafted(page).keys() == {"grid", "output"}
    for _ in range(6):
        page.keyboard.press("Control+z")
    button(page, "Redo").click()
    page.reload()
    assert zones(page) == [drawn]
    expect(page.get_by_text("Other keys")).to_have_count(0)
    field(page, "Object").check()
    assert drafted(page).keys() == {"object", "output"}


def test_the_keys_draw_a_rectangle_and_move_its_corner(logged_in):
    page = new_job(logged_in)
    button(page, "Rectangle").press("Enter")
    for key in ("Enter", "Shift+ArrowRight", "Shift+ArrowUp", "Enter"):
        page.keyboard.press(key)
    (west, south), _, (east, north), _ = before = zones(page)[0]["points"]
    assert (west, south) == (120, -90)
    assert east - west == pytest.approx(south - north, abs=1)
    assert east > west

    for key in ("Enter", "ArrowLeft", "Escape", "ArrowRight", "Enter", "Shift+ArrowUp", "Enter"):
        page.keyboard.press(key)
    assert zones(page)[0]["points"] == near([*before[:2], (east, north - (south - north)), before[3]])


def test_fingers_draw_and_pinch(browser, service, user):
    with watched_page(browser, service.url, size=(390, 760), has_touch=True, is_mobile=True) as page:
        log_in(page, user)
        screen = page.context.new_cdp_session(new_job(page))

        def swipe(*fingers):
            ways = [np.linspace(on_screen(page, start), on_screen(page, end), 5) for start, end in fingers]
            for step, places in enumerate(zip(*ways, strict=True)):
                points = [{"x": x, "y": y} for x, y in places]
                kind = "touchMove" if step else "touchStart"
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        button(page, "Rectangle").tap()
        swipe([(60, -30), (120, -150)])
        expect(field(page, "District")).to_have_count(1)
        (drawn,) = zones(page)
        assert drawn["points"] == near([(60, -30), (120, -30), (120, -150), (60, -150)])

        width = page.locator(".plan .land").bounding_box()["width"]
        swipe([(100, -90), (80, -90)], [(140, -90), (160, -90)])
        assert page.locator(".plan .land").bounding_box()["width"] == pytest.approx(2 * width, rel=0.05)
        assert zones(page) == [drawn]
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_pictures_colours_are_offered_and_a_drawn_zone_lies_on_top_of_it(logged_in, user):
    page, picture, file = new_job(logged_in), Image.new("RGB", (90, 30), "#ff0000"), io.BytesIO()
    picture.paste("#00ff00", (60, 0, 90, 30))
    picture.putpixel((59, 5), (128, 128, 0))
    picture.save(file, "PNG")
    field(page, "Width").fill("3")
    field(page, "Length").fill("1")
    field(page, "Tile size").fill("30")
    field(page, "Zoning file").set_input_files({"name": "zones é.png", "mimeType": "", "buffer": file.getvalue()})
    expect(field(page, "Colour")).to_have_count(2)
    field(page, "District").first.select_option("suburb")
    field(page, "District").last.select_option("park")
    field(page, "Colour").last.fill("FF0000")
    expect_error(field(page, "Colour").first, re.compile("given twice"))
    field(page, "Colour").last.fill("00FF00")
    page.reload()
    expect(page.locator(".plan image")).to_be_visible()

    button(page, "Rectangle").click()
    drag(page, (2, -2), (28, -28), size=(90, 30))
    card(page, "Zoning").get_by_role("group", name="Zone 1").get_by_label("District", exact=True).select_option("town")
    button(page, "Generate").click()
    job = user.client.wait(shown_job(page))
    assert spec_of(user, job.id)["zoning"]["colors"] == {"#ff0000": "suburb", "#00ff00": "park"}
    districts = {
        node.id.partition(":")[0]: node.attributes["district"] for node in user.client.nodes(job.id, "Pavement")
    }
    assert districts == {"tile_0_0": "town", "tile_1_0": "suburb", "tile_2_0": "park"}

    page.goto(f"/#/new?from={job.id}")
    button(page, "Remove the zoning file").click()
    assert (drafted(page)["zoning"].keys(), drafted(page).get("files")) == ({"zones"}, None)


def test_the_footprints_of_the_last_result_are_there_to_draw_over(page, town):
    log_in(page, town.owner)
    new_job(page, town.view)
    link(page, "Draw zones").click()
    outlines = page.locator(".plan .outlines")
    expect(outlines).to_be_in_viewport()
    covers = "(path, [x, y]) => path.isPointInFill(new DOMPoint(x, y))"
    places = {(5, -4): True, (36, -5): True, (20, -5): False, (36, 5): False}
    assert {place: outlines.evaluate(covers, place) for place in places} == places
