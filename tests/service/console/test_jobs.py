"""The form for a job, a job's page, the list of jobs, and schedules."""

import re
import time
import zipfile

from playwright.sync_api import expect

import cityloom
from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import BOXES, city, grammar
from tests.service.console.conftest import PASSWORD, log_in
from tests.service.console.pages import MARKUP, button, card, expect_error, expect_markup_as_text, field, link
from tests.service.faulty_worker import Fault
from tests.tools import ROOT

PLOTS = grammar("""
    @rule("Footprint")
    def plot(s):
        s.fill(RED)
""")
#: Whether the middle of each square of a map of 3 × 2 is opaque, from the north-west.
FILLED = """canvas => [0, 1].map(row => [-1, 0, 1].map(column => {
    const side = canvas.height / 2;
    const pixel = canvas.getContext("2d").getImageData(canvas.width / 2 + column * side, (row + 0.5) * side, 1, 1);
    return pixel.data[3] === 255;
}))"""


def add_grammar(page, name, source):
    with page.expect_file_chooser() as choosing:
        button(page, "Add grammar file…").click()
    choosing.value.set_files({"name": name, "mimeType": "text/plain", "buffer": source.encode()})


def refuse_the_first_estimate(page):
    """It is of the blank form's city, which a worker would derive from the library."""
    page.route("**/v1/estimates", lambda route: route.fulfill(status=429), times=1)


def spec_of(user, job):
    return user.http.get(f"/v1/jobs/{job}/spec").json()


def shown_job(page):
    page.wait_for_url(re.compile(r"#/jobs/\w+$"))
    return page.url.rpartition("/")[2]


def test_a_grid_from_the_form_to_its_download(logged_in, user, service, tmp_path):
    page = logged_in
    refuse_the_first_estimate(page)
    page.clock.install()
    page.goto("/#/jobs")
    link(page, "Start your first job").click()
    field(page, "Width").fill("wide")
    field(page, "Length").fill("2")
    field(page, "Goal").fill("Block")
    add_grammar(page, "boxes.py", BOXES + '    s.report("<b>lots</b>", 250.25)\n')
    field(page, "Seed").fill(str(Fault.HELD.value))
    page.get_by_text("More settings").click()
    field(page, "Region size").fill("60")
    button(page, "Generate").click()
    expect_error(field(page, "Width"), re.compile("must be a whole number"))
    expect(field(page, "Width")).to_be_focused()

    # However one types, estimates leave half of the 60 submissions a minute: after ten, there is one in 3 s.
    page.clock.pause_at(time.time() + 3_600)
    estimates = []
    page.on("request", lambda request: request.url.endswith("/v1/estimates") and estimates.append(request))
    for width in range(20):
        field(page, "Width").fill(f"{width} wide")
        page.clock.run_for(750)
    assert 0 < len(estimates) <= 10 + 20 * 750 / 3_000
    page.clock.resume()
    field(page, "Width").fill("3")
    field(page, "Most energy").fill("900,000")
    page.reload()
    expect(card(page, "Estimate")).to_contain_text(re.compile(r"\d+ energy\s*Shards\s*6"))

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    try:
        page.route("**/v1/jobs", lose_the_answer, times=1)
        button(page, "Generate").click()
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        page.faults.clear()
        button(page, "Generate").click()
        job = shown_job(page)
        assert [listed.id for listed in user.client.jobs()] == [job]

        one_done = page.get_by_role("img", name="Map of the shards: 1 of 6 done")
        assert one_done.evaluate(FILLED) == [[False, False, False], [True, False, False]]
        button(page, "Cancel").click()
        button(page, "Cancel the job").click()
        expect(page.get_by_text("Cancelled", exact=True)).to_be_visible()
    finally:
        service.gate.touch()
    button(page, "Retry").click()
    button(page, "Retry the job").click()
    assert page.get_by_role("img", name="6 of 6 done").evaluate(FILLED) == [[True] * 3] * 2
    expect(link(page, "Open the viewer")).to_be_visible()
    expect(card(page, "Reports").get_by_role("cell")).to_have_text(["<b>lots</b>", "1,501.5", "6"])
    charged = user.client.job(job).energy.charged
    expect(card(page, "Energy")).to_contain_text(f"{charged} charged")
    expect(page.get_by_role("meter", name="Energy")).to_have_attribute("aria-valuenow", str(1_000_000 - charged))

    button(page, "Download").click()
    with page.expect_download() as download:
        button(page.get_by_role("dialog"), "Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert len(archive.namelist()) == len(set(archive.namelist()))
        archive.extractall(tmp_path)
    result = cityloom.open_result(tmp_path)
    assert (result.verify(), result.manifest.totals.shards) == ([], 6)
    assert result.manifest.spec["output"]["profile"] == "web"
    assert spec_of(user, job)["max_energy"] == 900_000

    link(page, "Jobs").click()
    listed = page.get_by_role("link", name="Block · 3 × 2 tiles")
    expect(listed.locator("img")).not_to_have_js_property("naturalWidth", 0)
    field(page, "State").select_option("Failed")
    link(page, "Show all jobs").click()
    listed.click()
    button(page, "Delete").click()
    button(page, "Delete the job").click()
    expect(page.get_by_text("No jobs yet")).to_be_visible()


def test_a_failed_job_is_edited_and_scheduled_and_its_markup_stays_text(logged_in, user):
    page = logged_in
    spec = {
        "seed": 2**63 + 1,
        "grammars": [{"name": f"{MARKUP}.py", "source": grammar(f'LABEL = param("label", "")\n"{MARKUP}" +')}],
        "restrict": [],
        "object": {"goal": "Block", "size": [30, 0, 30], "center_on_pivot": False},
        "attach": [{"node": "Block", "data": {"prefab": "Lamp"}, "offset": [0, 1, 0]}],
        "params": {"label": "12"},
        "interiors": {"combine": "room"},
    }
    failed = user.run(parse_spec(spec))
    page.goto(f"/#/jobs/{failed.id}")
    expect_markup_as_text(card(page, "Diagnostics"))

    link(page, "Edit as new").click()
    expect_markup_as_text(card(page, "Estimate"))
    button(page, "Remove grammar 1").click()
    mended = BOXES + 'LABEL = param("label", "")\n'
    add_grammar(page, "boxes.py", mended)
    field(page, "Data").fill("{prefab")
    expect_error(field(page, "Data"), re.compile("must be JSON"))
    field(page, "Data").fill('{"prefab": "Lamp"}')
    button(page, "Generate").click()
    assert spec_of(user, shown_job(page)) == spec | {"grammars": [{"name": "boxes.py", "source": mended}]}

    link(page, "Schedule").click()
    field(card(page, "Schedule"), "Name").fill(MARKUP)
    field(page, "When").fill("at dawn")
    button(page, "Create schedule").click()
    expect(field(page, "When")).to_have_attribute("aria-invalid", "true")
    field(page, "When").fill("@yearly")
    link(page, "Schedules").click()
    link(page, "Create your first schedule").click()
    button(page, "Create schedule").click()
    expect(card(page, "Latest result")).to_contain_text("No result yet")
    expect_markup_as_text(page.get_by_role("heading", level=1))
    button(page, "Run now").click()
    expect(link(card(page, "Latest result"), "Run 1")).to_be_visible()
    expect(card(page, "History")).to_contain_text(re.compile(f"Succeeded{spec['seed']}"))

    link(page, "Schedules").click()
    expect_markup_as_text(page.get_by_role("table"))
    button(page, "Pause").press("Enter")
    expect(button(page, "Resume")).to_be_focused()
    assert [schedule.paused for schedule in user.client.schedules()] == [True]


def test_footprints_are_uploaded_and_a_job_says_why_it_waits(page, service):
    user = service.user(capacity=100, password=PASSWORD)
    log_in(page, user)
    village = (ROOT / "examples" / "village.geojson").read_bytes()

    refuse_the_first_estimate(page)
    page.goto("/#/new")
    field(page, "Footprints").check()
    expect_error(field(page, "File"), re.compile("choose a file"))
    add_grammar(page, "plots.py", PLOTS)
    field(page, "The library").uncheck()

    # The upload outlasts a look at another kind.
    held = []
    page.route("**/v1/uploads/missing", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/uploads/missing"):
        field(page, "File").set_input_files({"name": f"{MARKUP}.geojson", "mimeType": "text/plain", "buffer": village})
    field(page, "Grid").check()
    field(page, "Footprints").check()
    expect_error(field(page, "File"), re.compile("still on its way"))
    held[0].continue_()
    expect(card(page, "Estimate")).to_contain_text(re.compile(r"\d+ energy"))
    expect_markup_as_text(page.get_by_text("Uploaded:"))
    button(page, "Generate").click()
    expect(link(page, "Open the viewer")).to_be_visible()
    expect_markup_as_text(page.get_by_role("heading", level=1))
    assert "row-1" in [node.attributes["source_id"] for node in user.client.nodes(shown_job(page), "Footprint")]

    costly = user.client.submit(parse_spec(city(40, 40, BOXES)))
    page.goto(f"/#/jobs/{costly.id}")
    expect(page.get_by_text("does not cover the next shard, and does not refill")).to_be_visible()
