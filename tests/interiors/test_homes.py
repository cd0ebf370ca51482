"""The homes of a city are like real ones, and depend on nothing but their own buildings."""

from statistics import median

import pytest

from benchmarks import homes
from tests.interiors.buildings import KINDS, OUTLINES, UNFURNISHED, sampler
from tests.pipeline.cities import generated, nodes_of

TOWN = {"seed": 3, "grid": {"width": 2, "length": 2}}


@pytest.fixture(scope="module")
def town():
    districts = enumerate((-1, -0.1, 0.3))
    return homes.survey([TOWN | {"seed": seed, "params": {"density": one}} for seed, one in districts], workers=1)


@pytest.mark.parametrize("kind", ["houses", "flats"])
def test_the_median_rooms_are_within_the_bands_of_real_homes(kind, town):
    rooms = [room for home in town.homes[kind].values() for room in home]
    assert len(town.homes[kind]) >= 15
    for name, (low, high) in homes.BANDS.items():
        assert low <= median(area for other, area in rooms if other == name) <= high, name
    assert min(area for name, area in rooms if name == "bedroom") >= 6.5
    assert sum(area for name, area in rooms if name in homes.WAYS) < 0.18 * sum(area for _, area in rooms)


def test_every_home_has_a_living_room_and_no_bedroom_is_dark_or_behind_another_room(town):
    assert all("living" in dict(home) for kind in town.homes.values() for home in kind.values())
    assert (len(town.faults), +town.faults) == (3, {})


def test_the_survey_finds_rooms_that_are_dark_misplaced_or_outside(monkeypatch):
    spoilt = """
@rule("Space")
def spoilt(s, room_type=""):
    s.move(x=3 * (room_type == "kitchen")).goal("Room", room_type="bedroom" if room_type == "bathroom" else room_type)
"""
    monkeypatch.setattr(homes, "BARE", homes.BARE + spoilt)
    assert len(+homes.survey([TOWN | {"params": {"density": -1}}], workers=1).faults) == 3


def test_a_plan_is_the_same_whatever_else_is_in_its_shard(tmp_path):
    def plans_at(size):
        spec = sampler(2, kinds=KINDS + OUTLINES, rules=UNFURNISHED, output={"region_size": size, "profile": "web"})
        return {node["id"]: node for node in nodes_of(generated(spec, tmp_path / str(size)), "Room", "Door", "Window")}

    assert plans_at(720) == plans_at(108)
