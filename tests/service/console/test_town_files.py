"""Choosing an OpenStreetMap extract and terrain."""

import hashlib
import json
import re

from playwright.sync_api import expect

from tests.service.console.pages import button, expect_error, field


def chosen(*names, text=""):
    return [{"name": name, "mimeType": "application/octet-stream", "buffer": (text + name).encode()} for name in names]


def hashed(*names, text=""):
    return {name: hashlib.sha256((text + name.rpartition("/")[2]).encode()).hexdigest() for name in names}


def test_terrain_files_are_added_replaced_and_ordered_and_go_only_with_a_real_place(logged_in):
    page = logged_in

    def spec():
        expect(page.locator(".spec-text pre")).to_contain_text("{")
        return json.loads(page.locator(".spec-text pre").text_content())

    page.route("**/v1/estimates", lambda route: route.fulfill(status=429, json={"detail": "not now"}))
    page.goto("/#/new")
    field(page, "OpenStreetMap").check()
    field(page, "File").set_input_files(chosen("town.zip"))
    field(page, "Bounding box").fill("[7.41, 43.72, 7.44, 43.75]")
    expect(page.get_by_text("Uploaded:")).to_contain_text("town.zip")

    held = []
    page.route("**/v1/uploads/missing", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/uploads/missing"):
        field(page, "Terrain").set_input_files(chosen("N43E007.hgt", "gone.tif"))
    button(page, "Generate").click()
    expect_error(field(page, "Terrain"), re.compile("still on its way"))
    field(page, "Terrain").set_input_files(chosen("town.zip", "N43E007.hgt", text="edited "))
    held[0].continue_()
    terrain = ["terrain-2/town.zip", "N43E007.hgt"]
    assert spec()["terrain"] == {"path": ["N43E007.hgt", "gone.tif", "terrain-2/town.zip"]}
    button(page, "Remove gone.tif").click()
    button(page, "Put first: terrain-2/town.zip").click()
    page.reload()
    assert spec() == {
        "osm": {"path": "town.zip", "bbox": [7.41, 43.72, 7.44, 43.75]},
        "terrain": {"path": terrain},
        "files": hashed("town.zip") | hashed(*terrain, text="edited "),
        "output": {"profile": "web"},
    }
    expect(page.get_by_text("Other keys")).to_have_count(0)

    field(page, "Grid").check()
    assert spec().keys() == {"grid", "output"}
    field(page, "Footprints").check()
    field(page, "File").set_input_files(chosen("town.geojson"))
    assert spec()["files"].keys() == {"town.geojson", *terrain}
    for name in terrain:
        button(page, f"Remove {name}").click()
    assert spec().keys() == {"footprints", "files", "output"}
