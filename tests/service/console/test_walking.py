"""A walk by the keys, through the viewer's own controller."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cityloom
from cityloom.spec.parser import parse_spec
from tests.service.console.steering import RADIUS, Storey, Walker, point_in, settle, within

SIZE = {"width": 320, "height": 360}
BLOCK = {
    "seed": 3,
    "grid": {"width": 1, "length": 1, "big_share": 0},
    "params": {"house_storeys": 2, "house_stairs": "u"},
    "interiors": {"enabled": True, "area": [0, -30, 30, 0]},
    "output": {"profile": "web"},
}


def before_a_wall(room, storey):
    """The freest place in a room at which the nearest thing is a wall, and the direction of that wall."""
    across, _, front = np.array(room["axes"])
    places = []
    for cell in np.argwhere(storey.clearance > 2 * RADIUS):
        x, _, z = within(room, storey.point(cell))
        gaps = [x, room["size"][0] - x, z, room["size"][2] - z]
        if abs(min(gaps) - storey.clearance[tuple(cell)]) < 0.06:
            places.append((min(gaps), storey.point(cell), [-across, across, -front, front][np.argmin(gaps)]))
    return max(places, key=lambda place: place[0])


def test_a_walk_from_the_street_reaches_an_upstairs_room_and_is_stopped_by_its_wall(logged_in, user, tmp_path):
    page, job = logged_in, user.run(parse_spec(BLOCK))
    user.client.download(job.id, tmp_path / "block")
    result = cityloom.open_result(tmp_path / "block")
    plan = result.floorplan(tmp_path / "plan.png")
    ground, upstairs = (Storey(tmp_path, plan, level) for level in (0, 1))
    (house,) = result.nodes(id=plan["building"])
    assert "House" in house["ontology"]
    low, high = np.sort([point_in(house, 0, 0, 0), point_in(house, 1, 1, 1)], axis=0)
    area = [low[0] - 1, low[2] - 1, high[0] + 1, high[2] + 1]
    (entrance,) = result.nodes("Entrance", area=area)
    (stairs,) = result.nodes("Stairs", area=area, where={"level": 0})
    bedroom = next(result.nodes("Room", area=area, where={"level": 1, "room_type": "bedroom"}))
    door, outward = point_in(entrance, 0.5, 0, 0.5), np.array(entrance["axes"][2])
    gap, goal, towards_wall = before_a_wall(bedroom, upstairs)

    page.set_viewport_size(SIZE)
    page.clock.install(time=0)
    eye, at = (",".join(map(str, door + outward * metres + (0, rise, 0))) for metres, rise in ((14, 8), (8, 0)))
    page.goto(f"/#/jobs/{job.id}/view?eye={eye}&at={at}")
    page.get_by_role("button", name="Walk", exact=True).click()
    expect(page.locator(".viewer")).to_have_attribute("data-mode", "walk")
    settle(page)
    walker = Walker(page)
    start = walker.feet
    assert min(np.linalg.norm(point_in(spawn, 0.5, 0, 0.5) - start) for spawn in result.nodes("Spawn")) < 0.01

    # Along the pavement, up the garden path, and through the hall.
    hall, foot = door - 0.7 * outward, point_in(stairs, 0.25, 0, 1) + np.multiply(stairs["axes"][2], 0.4)
    walker.go(door + outward * ((start - door) @ outward), hall, *ground.way(hall, foot))
    assert walker.feet[1] == pytest.approx(stairs["origin"][1], abs=0.02)

    # Up on the left, across the half landing, and on up on the right.
    half_landing = 0.45 / stairs["size"][2]
    head = point_in(stairs, 0.75, 0, 1) + np.multiply(stairs["axes"][2], 0.4)
    walker.go(point_in(stairs, 0.25, 0, half_landing), point_in(stairs, 0.75, 0, half_landing))
    assert walker.feet[1] == pytest.approx(point_in(stairs, 0, 0.5, 0)[1], abs=0.02)
    walker.go(head, *upstairs.way(head, goal))
    x, y, z = within(bedroom, walker.feet)
    assert 0 < x < bedroom["size"][0]
    assert 0 < z < bedroom["size"][2]
    assert y == pytest.approx(0, abs=0.02)

    # Unstopped, this run would cover 10 m in two frames.
    walker.face(towards_wall)
    walker.hold(["Shift", "w"], 1.7)
    assert (walker.feet - goal) @ towards_wall == pytest.approx(gap - RADIUS, abs=0.02)
    assert within(bedroom, walker.feet)[1] == pytest.approx(0, abs=0.02)
