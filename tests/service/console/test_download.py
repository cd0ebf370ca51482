"""The dialog that exports a result, or the building that is chosen in the viewer."""

import pytest
from playwright.sync_api import expect

import cityloom
from cityloom.exporters import FORMATS
from cityloom.spec.parser import parse_spec
from tests.service.console.pages import button, field
from tests.service.console.test_furnishing import SPEC, VIEW


@pytest.fixture
def job(user, tmp_path):
    done = user.run(parse_spec(SPEC | {"interiors": {"enabled": True}}))
    user.client.download(done.id, tmp_path / "result")
    return done.id


def downloaded(page):
    with page.expect_download() as download:
        button(page.get_by_role("dialog"), "Download").click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def exported(folder, name, **options):
    cityloom.open_result(folder / "result").export(folder / name, **options)
    return name, (folder / name).read_bytes()


def offered(page):
    return field(page, "Format").locator("option").evaluate_all("all => all.map(one => one.value)")


def test_the_options_give_the_file_of_a_local_export(logged_in, job, tmp_path):
    page, asked = logged_in, []
    page.on("request", lambda request: asked.append(request.url) if "/export?" in request.url else None)
    page.goto(f"/#/jobs/{job}")
    button(page, "Download").click()
    expect(field(page, "Objects")).to_be_hidden()
    field(page, "Format").select_option("glb")
    assert offered(page) == ["archive", *FORMATS]
    field(page, "Leave out").fill("Chambr")
    button(page.get_by_role("dialog"), "Download").click()
    expect(page.get_by_role("dialog")).to_contain_text("did you mean 'Chamber'")

    field(page, "Leave out").fill(" Chamber, ")
    field(page, "Objects").select_option("building")
    field(page, "With lightmap UVs").check()
    field(page, "Level of detail").select_option("all")
    options = {"by": "building", "lods": True, "without": ["Chamber"], "lightmap_uvs": True}
    assert downloaded(page) == exported(tmp_path, f"city-{job[:8]}.glb", **options)
    assert len(asked) == 2, "a costly export is asked for once"

    button(page, "Download").click()
    field(page, "Format").select_option("usdz")
    expect(field(page, "Objects")).to_have_value("item")
    expect(field(page, "Colliders")).to_be_hidden()


def test_the_chosen_building_is_offered_in_the_formats_that_the_service_has(logged_in, user, job, tmp_path):
    page, cabin = logged_in, max(node.id for node in user.client.nodes(job, "Cabin"))
    chamber = max(node.id for node in user.client.nodes(job, "Chamber"))
    page.route("**/v1/export-formats", lambda route: route.fulfill(json={"formats": ["glb", "obj"]}))
    page.set_viewport_size({"width": 900, "height": 560})
    page.goto(f"/#/jobs/{job}/view?{VIEW}&node={chamber}")
    button(page, "Download this building").click()
    expect(field(page, "Objects")).to_have_value("item")
    assert offered(page) == ["glb", "obj"]
    name, data = downloaded(page)
    assert name.startswith("cabin-tile-1-0-")
    assert (name, data) == exported(tmp_path, name, node=cabin, by="item")
