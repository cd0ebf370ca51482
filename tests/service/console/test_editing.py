"""Changing a building in the viewer, in the console and in `cityloom view`."""

import re
import tomllib

import numpy as np
from playwright.sync_api import expect

import cityloom
from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import generated, nodes_of
from tests.service.console.pages import MARKUP, button, card, expect_error, expect_markup_as_text, field
from tests.service.console.steering import camera, colour_at, settle
from tests.service.console.test_jobs import spec_of
from tests.service.console.test_plan import drafted, new_job
from tests.service.console.test_tree import opened

CHANGE = "Change this building"
HOUSES = {
    "grid": {"width": 2, "length": 1, "tile_size": 12, "goal": "House"},
    "output": {"region_size": 12, "profile": "web", "lods": False},
}
#: Straight down on the second house.
VIEW = "eye=17,30,-4.9&at=17,0,-5"
STALE = {"node": "House", "where": {"district": MARKUP}, "remove": True}


def click_the_middle(page):
    settle(page)
    page.locator(".viewer canvas").click()


def generate(page, user):
    """Press the dialog's button, and give the job whose viewer follows."""
    left = page.url.partition("?")[0]
    button(page, "Generate").click()
    expect(page).to_have_url(re.compile(f"^(?!{re.escape(left)}).*/view"))
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".viewer[data-eye]")).to_have_attribute("aria-busy", "false")
    return user.client.job(page.url.partition("/jobs/")[2].partition("/")[0])


def test_a_clicked_building_is_changed_amended_removed_and_brought_back(logged_in, user):
    page, first = logged_in, user.run(parse_spec(HOUSES | {"edit": [STALE]}))
    page.set_viewport_size({"width": 900, "height": 640})
    page.goto(f"/#/jobs/{first.id}/view?{VIEW}")
    click_the_middle(page)
    view = camera(page)
    assert colour_at(page) != "green"

    button(page, CHANGE).click()
    expect(button(page, "Generate")).to_be_disabled()
    field(page, "Roof colour").fill("green")
    expect_error(field(page, "Roof colour"), re.compile("must be a colour"))
    field(page, "Roof colour").fill("00FF00")
    painted = generate(page, user)
    edit = {"id": "tile_1_0", "set": {"roof_color": "#00ff00"}}
    assert (spec_of(user, painted.id)["edit"], painted.shards.reused) == ([STALE, edit], 1)
    assert colour_at(page) == "green"
    assert np.allclose(camera(page), view)

    button(page, CHANGE).click()
    field(page, "Storeys").fill("4")
    raised = generate(page, user)
    edit["set"]["storeys"] = 4
    assert spec_of(user, raised.id)["edit"] == [STALE, edit]
    floors = [node for node in user.client.nodes(raised.id, "Floor") if node.id.startswith("tile_1_0")]
    assert len(floors) == 4

    button(page, CHANGE).click()
    field(page, "Remove it").check()
    removed = generate(page, user)
    assert {node.id.partition(":")[0] for node in user.client.nodes(removed.id, "Floor")} == {"tile_0_0"}

    button(page, "Edits").click()
    listed = page.get_by_role("list", name="Edits").get_by_role("listitem")
    stale, own = listed.first, listed.last
    expect_markup_as_text(stale)
    expect(stale).to_contain_text(re.compile("Every House with district = .*Matches no"))
    expect(own).to_have_text(re.compile("^Removed.*tile_1_0Undo$"))
    button(page, "Undo edit 2").click()
    undone = generate(page, user)
    assert (spec_of(user, undone.id)["edit"], undone.shards.reused) == ([STALE], 2)
    expect(card(page, "Chosen node")).to_contain_text("tile_1_0")
    assert colour_at(page) != "green"

    new_job(page, f"/#/new?from={raised.id}")
    expect(card(page, "Edits")).to_contain_text(re.compile("Matches no.*Roof #00ff00, 4 storeys"))
    button(page, "Undo edit 1").click()
    expect(card(page, "Edits")).not_to_contain_text("Matches no")
    assert drafted(page)["edit"] == [edit]


def test_a_change_that_is_made_while_another_is_built_keeps_both(logged_in, user):
    page, first = logged_in, user.run(parse_spec(HOUSES))
    page.set_viewport_size({"width": 900, "height": 640})
    page.goto(f"/#/jobs/{first.id}/view?{VIEW}&node=tile_0_0")
    button(page, CHANGE).click()
    field(page, "Storeys").fill("1")
    page.route("**/v1/jobs/*", lambda route: None, times=1)  # The page never hears that this job has ended.
    with page.expect_request("**/v1/jobs/*"):
        button(page, "Generate").click()
    button(page, "Close").click()

    click_the_middle(page)
    expect(card(page, "Chosen node")).to_contain_text("tile_1_0")
    button(page, CHANGE).click()
    field(page, "Goal").select_option("Lawn")
    both = [{"id": "tile_0_0", "set": {"storeys": 1}}, {"id": "tile_1_0", "goal": "Lawn"}]
    assert spec_of(user, generate(page, user).id)["edit"] == both

    button(page, "Change this lot").click()
    field(page, "Goal").select_option("As it is")
    assert spec_of(user, generate(page, user).id)["edit"] == both[:1]


def test_without_a_service_edits_and_attachments_by_id_are_lines_to_paste(browser, tmp_path):
    out = generated(HOUSES | {"edit": [{"id": "tile_0_0", "set": {"storeys": 1}}]}, tmp_path)

    def lines():
        return tomllib.loads(page.get_by_role("region", name="TOML").inner_text())

    with opened(browser, out, f"{VIEW}&node=tile_0_0") as page:
        button(page, CHANGE).click()
        field(page, "Storeys").fill("3")
        field(page, "Wall colour: pick").fill("#0000ff")
        expect(page.get_by_role("dialog")).to_contain_text("in place of the spec's [[edit]] number 1")
        pasted = lines()
        button(page, "Close").click()
        button(page, "Attach…").click()
        field(page, "At").select_option("This one alone")
        pasted |= lines()
        button(page, "Close").click()
        button(page, "Edits").click()
        button(page, "Undo edit 1").click()
        expect(page.get_by_role("dialog")).to_contain_text("Delete the spec's [[edit]] number 1")
    edit = {"id": "tile_0_0", "set": {"storeys": 3, "wall_color": "#0000ff"}}
    assert pasted == {"edit": [edit], "attach": [{"id": "tile_0_0"}]}
    assert cityloom.generate(HOUSES | pasted, out, workers=1).totals.reused == 1
    assert sum(node["id"].startswith("tile_0_0") for node in nodes_of(out, "Floor")) == 3
