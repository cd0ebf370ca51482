"""An invented town, from the form to an edit of one of its lots."""

import numpy as np
from playwright.sync_api import expect

from tests.service.console.pages import button, card, field, link
from tests.service.console.test_editing import CHANGE, generate
from tests.service.console.test_jobs import shown_job, spec_of
from tests.service.console.test_plan import click, drag, near, new_job

SIZE = (240, 240)


def test_a_town_gets_the_street_and_the_zone_that_are_drawn_and_a_goal_goes_to_a_lot(logged_in, user):
    page = new_job(logged_in)
    field(page, "Town").check()
    field(page, "Size to the east").fill("24")
    field(page, "Size to the north").fill("240")
    button(page, "Generate").click()
    expect(page.locator(".field-error:not(:empty)")).to_contain_text("240")
    field(page, "Size to the east").fill("240")
    field(page, "Pattern").select_option("Suburban")
    field(page, "Relief").fill("5")
    button(page, "Street").click()
    click(page, (0, -100), (240, -130), size=SIZE)
    button(page, "Finish").click()
    field(page, "Street name").fill("Mill Lane")
    button(page, "Rectangle").click()
    drag(page, (-5, 5), (245, -245), size=SIZE)
    field(page, "District").select_option("suburb")
    page.get_by_text("More settings").click()
    field(page, "Levels of detail").uncheck()
    button(page, "Generate").click()

    job = user.client.wait(shown_job(page))
    assert job.state == "succeeded", job.diagnostics
    sent = spec_of(user, job.id)
    assert sent["town"].pop("streets")[0]["points"] == near([(0, -100), (240, -130)])
    assert (sent["town"], sent["terrain"]) == ({"size": [240, 240], "pattern": "suburban"}, {"relief": 5})
    assert "Mill Lane" in {street.name for street in user.client.streets(job.id)}
    assert {lot.attributes["district"] for lot in user.client.nodes(job.id, "Lot")} == {"suburb"}

    house = next(iter(user.client.nodes(job.id, "Building")))
    x, y, z = np.array(house.origin).round()
    page.set_viewport_size({"width": 900, "height": 640})
    page.goto(f"/#/jobs/{job.id}/view?eye={x},{y + 25},{z + 1}&at={x},{y},{z}&node={house.id}")
    button(page, CHANGE).click()
    field(page, "Goal").select_option("Park")
    expect(field(page, "Change").locator(":checked")).to_have_text("The whole lot")
    edited = generate(page, user)
    assert spec_of(user, edited.id)["edit"] == [{"id": house.id.partition(":")[0], "goal": "Park"}]
    expect(card(page, "Chosen node").get_by_role("heading", level=2)).to_have_text("Park")

    link(page, "New job").click()
    expect(card(page, "Edits")).to_contain_text("Replaced by Park")
    on_mill_lane = "paths => paths.some(path => path.isPointInStroke(new DOMPoint(120, -115)))"
    expect(page.get_by_text("The plan is that of")).to_be_visible()
    assert page.locator(".plan .streets").evaluate_all(on_mill_lane)
