"""The form sends what it shows, and shows what the service says of it."""

import hashlib
import re

from playwright.sync_api import expect

from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import BOXES, city
from tests.service.console.conftest import PASSWORD, log_in
from tests.service.console.pages import button, card, expect_error, field
from tests.service.console.test_jobs import PLOTS, add_grammar, refuse_the_first_estimate, shown_job, spec_of


def table_of(*rows):
    """A CSV file with a square for each row, in a Windows code page."""
    lines = ["id;use;ground;outline"]
    for place, row in enumerate(rows):
        west, east = 9 + place / 1000, 9.0002 + place / 1000
        lines.append(f"{row};POLYGON(({west} 48, {east} 48, {east} 48.0002, {west} 48.0002, {west} 48))")
    return "\n".join(lines).encode("cp1252")


def test_a_file_that_is_chosen_again_is_read_again_with_every_key_of_footprints(logged_in, user, tmp_path):
    page, town = logged_in, tmp_path / "town.csv"
    refuse_the_first_estimate(page)
    page.goto("/#/new")
    field(page, "Footprints").check()
    add_grammar(page, "plots.py", "an early version")
    add_grammar(page, "plots.py", PLOTS)
    expect(field(page, "Grammar file")).to_have_count(1)
    field(page, "The library").uncheck()

    for rows in (["old;café;10"], ["a;café;10", "b;Bar, small;10", "c;007;high", "d;shed;10"]):
        town.write_bytes(table_of(*rows))
        field(page, "File").set_input_files(town)
        expect(page.locator(".spec-text")).to_contain_text(hashlib.sha256(town.read_bytes()).hexdigest())
    field(page, "Encoding").fill("cp1252")
    field(page, "Elevation column").fill("ground")
    field(page, "Elevation unit").select_option("Feet")
    field(page, "Height unit").select_option("Metres")
    button(page, "Add filter").click()
    field(page, "Column").fill("use")
    expect_error(field(page, "Values"), re.compile("give a value"))
    field(page, "Values").fill('café, "Bar, small", 007')
    expect(card(page, "Estimate")).to_contain_text(re.compile(r"an elevation cannot be used.*\(at c\)"))

    button(page, "Generate").click()
    job = user.client.wait(shown_job(page)).id
    assert sorted(node.attributes["source_id"] for node in user.client.nodes(job, "Footprint")) == ["a", "b", "c"]
    sent = spec_of(user, job)["footprints"]
    assert (sent["elevation_unit"], sent["height_unit"]) == ("ft", "m")
    page.goto(f"/#/new?from={job}")
    expect(field(page, "Values")).to_have_value('café, "Bar, small", 007')


def test_all_that_is_sent_is_in_sight_and_the_estimate_says_what_would_be_refused(page, service):
    user = service.user(password=PASSWORD, quota_bytes=20_000)
    log_in(page, user)
    interiors = {"enabled": True, "area": [0, 10, 50, 60], "buildings": [], "combine": "room"}
    spec = city(2, 1, BOXES) | {"max_energy": 7, "interiors": interiors, "output": {"vertex_limit": 5000}}
    page.goto(f"/#/new?from={user.client.submit(parse_spec(spec)).id}")

    expect(field(page, "Most energy")).to_be_visible()
    page.get_by_text("More settings").click()
    expect(page.get_by_text("More settings")).to_contain_text("Most energy, Interiors only within")
    page.reload()
    expect(field(page, "Most energy")).to_be_visible()
    estimate = card(page, "Estimate")
    expect(estimate.get_by_role("alert")).to_contain_text(re.compile("would be refused.*quota leaves 20"))
    expect(estimate).to_contain_text(re.compile(r"\d+ energy.*no building gets an interior"))

    expect(field(page, "interiors.combine")).to_have_value('"room"')
    button(page, "Remove interiors.combine").click()
    expect(field(page, "Interiors only for")).to_have_value("[]")
    field(page, "Interiors only for").fill("tile_0_0\n\n Mill, north wing \n")
    field(page, "output.vertex_limit").fill("6000")
    field(page, "Most energy").fill("")
    button(page, "Generate").click()
    sent = spec_of(user, shown_job(page))
    assert (sent["output"], sent.get("max_energy")) == ({"vertex_limit": 6000}, None)
    assert sent["interiors"] == {
        "enabled": True,
        "area": [0, 10, 50, 60],
        "buildings": ["tile_0_0", "Mill, north wing"],
    }
