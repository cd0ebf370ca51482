"""The parse tree's panel, in `cityloom view` and in the console."""

import re
import tomllib
from contextlib import contextmanager

from playwright.sync_api import expect

import cityloom
from cityloom.spec.parser import parse_spec
from tests.browser import watched_page
from tests.pipeline.cities import city, generated, grammar
from tests.pipeline.gltf import Glb
from tests.service.console.pages import button, link
from tests.service.console.steering import search_for
from tests.service.console.viewing import viewing
from tests.sources.footprints.files import feature, lot, write_geojson

STREETS = grammar("""
    @rule("Block")
    def block(s, col, row):
        s.inset(20).extrude(10).goal("House", use="inn, with rooms" if col == 17 and row == 11 else "home")

    @rule("House")
    def house(s):
        s.fill(RED)
        s.face("front").inset(2).extrude(0.5).goal("Window", panes=2)

    @rule("Window")
    def window(s):
        s.goal("_Pane")

    @rule("_Pane")
    def pane(s):
        s.fill(BLUE)
""")
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
NAME = "<i>\"Sign\" \\ 'é'</i>"
SIGNS = grammar(f"""
    @rule("Plot")
    def plot(s):
        s.extrude(8).fill(RED)
        s.extrude(8).top().mark({NAME!r}, words=s.tag("name", ""))
""")


@contextmanager
def opened(browser, result, view):
    # Wide enough for the panel to start open, with few pixels to draw in software.
    screen = {"size": (900, 560), "device_scale_factor": 0.5}
    with viewing(result) as process, watched_page(browser, process.url, **screen) as page:
        page.goto(f"#{view}")
        expect(page.locator(".viewer")).to_have_attribute("aria-busy", "false")
        yield page


def expect_active(page, text):
    tree = page.get_by_role("tree")
    expect(tree).to_have_attribute("aria-busy", "false")
    expect(page.locator(f"#{tree.get_attribute('aria-activedescendant')}")).to_contain_text(text)


def test_a_user_browses_searches_and_clicks_in_a_city_of_many_pages(browser, tmp_path):
    # 216 roots in 24 shards: three pages of roots, and two of any search. The camera faces the last house's window.
    result = generated(city(18, 12, STREETS, region_size=180), tmp_path)
    with opened(browser, result, "eye=1050,6,-660&at=1050,5,-680") as page:
        rows, chosen = page.get_by_role("treeitem"), page.get_by_role("treeitem", selected=True)
        details, status = page.get_by_role("region", name="Chosen node"), page.locator(".tree-status")
        expect(rows).to_have_count(101)

        page.get_by_role("tree").focus()
        for key, text in [("ArrowDown", "tile_1_0"), ("ArrowRight", "tile_1_0"), ("ArrowRight", "House")]:
            page.keyboard.press(key)
            expect_active(page, text)
        page.keyboard.press("Enter")
        expect(chosen).to_have_attribute("aria-level", "2")
        expect(details).to_contain_text("rules.py:house")
        expect(details).to_contain_text("20 × 10 × 20 m")
        for key in ("ArrowLeft", "ArrowLeft"):
            page.keyboard.press(key)
        expect(page.get_by_role("treeitem", expanded=True)).to_have_count(0)

        # The last root is shown without those before it, and the window rather than its private part.
        page.locator(".viewer canvas").click()
        expect(chosen).to_contain_text("Window")
        expect(chosen).to_be_in_viewport()
        expect(rows).to_have_count(104)
        expect(details).to_contain_text("Attributes set herepanes2Inheriteduseinn, with rooms")
        details.get_by_role("button", name="House").click()
        (house,) = cityloom.open_result(result).nodes("House", where={"col": 17, "row": 11})
        expect(details).to_contain_text(house["id"])

        # Paging catches up with it.
        for count in (204, 218):
            page.get_by_role("treeitem", name="Show more").click()
            expect(rows).to_have_count(count)
        expect(page.get_by_role("treeitem", name="tile_17_11")).to_have_attribute("aria-posinset", "216")

        search_for(page, "indo")
        expect(status).to_contain_text("100 matches so far, at shard 12 of 24")
        search_for(page, "Palace")
        expect(status).to_contain_text("Nothing in the whole result matches")

        page.route(re.compile(r"nodes\?.*cursor="), lambda route: None, times=1)  # the second page never comes
        search_for(page, "House/Window, use=inn, with rooms")
        expect(status).to_contain_text("0 matches so far, at shard 17 of 24")
        status.get_by_role("button", name="Stop").click()
        status.get_by_role("button", name="Continue").click()
        expect(status).to_contain_text("1 match in the whole result")
        page.get_by_role("listbox", name="Matches").get_by_role("option").click()
        expect(details).to_contain_text("rules.py:window")
        page.keyboard.press("Escape")
        expect_active(page, "Window")

        search_for(page, "=" * 2_001)
        expect(status).to_contain_text("at most 2000 characters")
        assert "422" in page.faults.pop()


def test_a_footprints_markup_shows_as_text_and_an_attachment_to_it_can_be_pasted(browser, tmp_path):
    write_geojson(tmp_path / "plots.geojson", [feature(lot(0), id=MARKUP, name=MARKUP)])
    (tmp_path / "signs.py").write_text(SIGNS)
    spec = tmp_path / "town.toml"
    spec.write_text('grammars = ["signs.py"]\n[footprints]\npath = "plots.geojson"\ngoal = "Plot"\n')
    result = generated(spec, tmp_path / "out")
    with opened(browser, result, "") as page:
        details, root = page.get_by_role("region", name="Chosen node"), page.get_by_role("treeitem").first
        expect(root).to_contain_text(MARKUP)
        root.click()
        page.keyboard.press("ArrowRight")
        page.get_by_role("treeitem", name=NAME).click()
        expect(details.get_by_text(MARKUP, exact=True)).to_have_count(2)  # `words` and `source_id`
        expect(details.get_by_text(MARKUP, exact=True).first).to_be_visible()
        search_for(page, f"words={MARKUP}")
        expect(page.get_by_role("listbox", name="Matches")).to_have_text(NAME + MARKUP)

        details.get_by_role("button", name="Attach").click()
        form = page.get_by_role("dialog", name=f"Attach to {NAME}")
        for text, fault in [
            ("{", "not JSON"),
            ("[]", "in braces"),
            ('{"a": null}', "no null"),
            ('{"a": 1e30}', "large"),
        ]:
            form.get_by_label("Data").fill(text)
            expect(form).to_contain_text(fault)
        form.get_by_label("Data").fill(r'{"a.b": ["\u007f\n\"\\ 🏠", 1e-9, true], "": {"c": {}}}')
        form.get_by_label("Name").fill("Neon")
        form.get_by_label("Up, m").fill("2,5")
        form.get_by_label("Share").fill("101")
        expect(form).to_contain_text("from 0 to 100")
        form.get_by_label("Share").fill("99.9")
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        form.get_by_role("button", name="Copy").click()
        expect(form).to_contain_text("Copied")
        copied = page.evaluate("navigator.clipboard.readText()")
        expect(page.locator("img[src=x], b, i")).to_have_count(0)

    data = {"a.b": ['\x7f\n"\\ 🏠', 1e-9, True], "": {"c": {}}}
    entry = {"node": NAME, "name": "Neon", "data": data, "offset": [0, 2.5, 0], "share": 0.999}
    assert tomllib.loads(copied) == {"attach": [entry]}
    spec.write_text(spec.read_text() + copied)
    regenerated = cityloom.open_result(generated(spec, result))
    (sign,) = regenerated.nodes(NAME)
    nodes = Glb(result / regenerated.manifest.shards[0].layer("exterior")[0].path).document["nodes"]
    (neon,) = [node for node in nodes if node["name"] == "Neon"]
    assert (neon["extras"], neon["translation"][1]) == (data | {"cityloom_node": sign["id"]}, 10.5)


def test_an_attachment_made_in_the_console_is_in_the_next_job(logged_in, user, tmp_path):
    page, first = logged_in, user.run(parse_spec(city(1, 1, STREETS)))
    page.set_viewport_size({"width": 640, "height": 560})
    page.goto(f"/#/jobs/{first.id}/view")
    expect(page.locator(".viewer")).to_have_attribute("aria-busy", "false")
    button(page, "Tree").click()  # in a narrow window the panel starts closed
    search_for(page, "window")
    page.get_by_role("listbox", name="Matches").get_by_role("option").click()
    button(page, "Attach…").click()
    page.get_by_label("Data").fill('{"prefab": null}')
    button(page, "Add to the spec").click()
    link(page, "Open the draft").click()
    button(page, "Generate").click()
    expect(page.get_by_text("Succeeded")).to_be_visible()

    manifest = user.client.download(page.url.rpartition("/")[2], tmp_path)
    (window,) = user.client.nodes(first.id, "Window")
    marker = Glb(tmp_path / manifest.shards[0].layer("exterior")[0].path).document["nodes"][-1]
    assert (marker["name"], marker["extras"]) == ("Window", {"prefab": None, "cityloom_node": window.id})
