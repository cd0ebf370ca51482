"""Asking for the chosen building's interior, in the console and in `cityloom view`."""

import re
import tomllib
from urllib.parse import parse_qs

from playwright.sync_api import expect

import cityloom
from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import city, generated, grammar, nodes_of
from tests.service.console.pages import button
from tests.service.console.test_tree import opened

FURNISH = "Furnish this building"
CABINS = grammar("""
    @rule("Block")
    def block(s):
        s.inset(5).extrude(3).goal("Cabin", role="building")

    @rule("Cabin")
    def cabin(s):
        body = s.plan("house", columns=3, rows=3, storeys=1, entrance=1)
        body.top().fill(RED)
        body.rooms("Chamber")

    @rule("Chamber")
    def chamber(s):
        s.goal("_Boards", role="room")

    @rule("_Boards")
    def boards(s):
        s.resize(y=0.1).fill(BLUE)
""")
SPEC = city(2, 1, CABINS, tile_size=20, region_size=20)
VIEW = "eye=20,40,30&at=20,0,-10"


def settled(page):
    expect(page.locator(".viewer")).to_have_attribute("aria-busy", "false")


def test_a_chosen_building_is_furnished_by_a_job_that_reuses_the_rest(logged_in, user, tmp_path):
    # The area has no effect while interiors are off, and must not get any.
    page, first = logged_in, user.run(parse_spec(SPEC | {"interiors": {"area": [0, -20, 40, 0]}}))
    _, cabin = sorted(node.id for node in user.client.nodes(first.id, "Cabin"))
    page.set_viewport_size({"width": 900, "height": 560})
    page.goto(f"/#/jobs/{first.id}/view?{VIEW}&node={cabin}")
    button(page, FURNISH).click()
    expect(page.get_by_role("dialog")).to_contain_text("1 reused for free")
    button(page, "Generate").click()
    expect(page).to_have_url(re.compile(f"/jobs/(?!{first.id})[^/]+/view"), timeout=30_000)

    second, _, query = page.url.partition("/jobs/")[2].partition("/view?")
    assert parse_qs(query) == parse_qs(f"{VIEW}&node={cabin}&cut=0")
    assert user.client.job(second).shards.reused == 1
    assert {node.id.partition(":")[0] for node in user.client.nodes(second, "Chamber")} == {"tile_1_0"}
    local = cityloom.generate(
        SPEC | {"interiors": {"enabled": True, "buildings": [cabin]}}, tmp_path / "own", workers=1
    )
    served = user.client.download(second, tmp_path / "served")
    assert [shard.files for shard in served.shards] == [shard.files for shard in local.shards]
    expect(page.get_by_role("region", name="Chosen node")).to_contain_text(cabin)
    settled(page)
    expect(button(page, FURNISH)).to_have_count(0)


def test_without_a_service_the_lines_to_paste_keep_what_was_chosen(browser, tmp_path):
    out = generated(SPEC | {"interiors": {"enabled": True, "buildings": ["tile_0_0"]}}, tmp_path)
    _, cabin = sorted(node["id"] for node in nodes_of(out, "Cabin"))
    with opened(browser, out, f"{VIEW}&node={cabin}") as page:
        button(page, FURNISH).click()
        pasted = tomllib.loads(page.get_by_role("region", name="TOML").inner_text())
    assert pasted["interiors"]["buildings"] == ["tile_0_0", cabin]
    assert cityloom.generate(SPEC | pasted, out, workers=1).rebuilt == {"[interiors] changed": 1}
    assert {node["id"].partition(":")[0] for node in nodes_of(out, "Chamber")} == {"tile_0_0", "tile_1_0"}
