"""Searching the parse tree and zooming to what is found, in the console, on the library's buildings."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.service.console.conftest import log_in
from tests.service.console.pages import button
from tests.service.console.steering import camera, search_for, settle


@pytest.fixture
def page(page, town):
    log_in(page, town.owner)
    page.set_viewport_size({"width": 900, "height": 560})
    return page


def test_a_search_finds_room_types_and_ids_in_any_letter_case(page, town):
    def nodes(*names, **filters):
        return list(town.owner.client.nodes(town.id, names, **filters))

    page.goto(town.view)
    lamp, bedrooms = nodes("Lamp")[0], nodes("Room", where={"room_type": "bedroom"})
    assert bedrooms
    for text, names in {
        "BedRoom": ["Space", "Room"] * len(bedrooms),
        "space/ROOM, Room_Type=BEDROOM": ["Room"] * len(bedrooms),
        "mill": ["Footprint"],
        "WAY/81": ["Footprint"],
        "Footprint_way/mill-7": ["Footprint"],
        lamp.id.upper(): ["Lamp"],
        lamp.id[-16:]: ["Lamp"],
    }.items():
        search_for(page, text)
        expect(page.locator(".tree-status")).to_contain_text(re.compile(r"\d match(es)? in the whole result"))
        assert page.locator("[role=option] .tree-name").all_inner_texts() == names, text


def test_zoom_to_puts_a_node_in_plain_sight(page, town):
    chosen, nodes = page.get_by_role("region", name="Chosen node"), list(town.owner.client.nodes(town.id))

    def first(name, **wanted):
        return next(node for node in nodes if node.name == name and wanted.items() <= node.attributes.items())

    def choose(node):
        search_for(page, node.id)
        page.get_by_role("listbox", name="Matches").get_by_role("option").click()
        expect(chosen.locator(".tree-id")).to_have_text(node.id)

    def zoom_to(node, cut):
        choose(node)
        button(page, "Zoom to").click()
        settle(page)
        expect(page.get_by_label("Cut away")).to_have_value(cut)
        # What is drawn in the middle of the picture is the node's own.
        page.locator(".viewer canvas").press("Enter")
        settle(page)
        hit = chosen.locator(".tree-id").inner_text()
        path = town.owner.http.get(f"/v1/jobs/{town.id}/nodes", params={"path_to": hit}).json()["items"]
        assert node.id in [step["id"] for step in path], (node.name, path[-1]["ontology"])

    page.goto(town.view)
    settle(page)
    # A footprint's scope is flat, but the whole building is in the picture.
    flats = first("Footprint", source_id="way/81")
    zoom_to(flats, cut="")
    eye, at = camera(page)
    top = max(node.origin[1] + node.size[1] for node in nodes if node.id.startswith(flats.id))
    assert top - 1 < 2 * at[1] < top + 3  # a roof's scope is flat too, and what stands on it is higher
    assert np.linalg.norm(eye - at) * np.tan(np.radians(25)) > top / 2

    zoom_to(first("Space", room_type="kitchen"), cut="0")
    zoom_to(first("Space", room_type="bedroom", level=1), cut="1")
    zoom_to(first("Lamp", room_type="toilet", level=0), cut="")
    # The address can bring back a view from below.
    eye, at = camera(page)
    assert eye[1] < at[1]
    expect(page).to_have_url(re.compile(f"eye={page.locator('.viewer').get_attribute('data-eye')}&"))
    page.reload()
    settle(page)
    assert camera(page) == pytest.approx(np.array([eye, at]), abs=0.01)
