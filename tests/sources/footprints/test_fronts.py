"""A footprint's front is where the street would be."""

import numpy as np
import pytest
import shapely

from tests.sources.footprints.files import HOME, feature, in_degrees, read, write_geojson


def fronts(folder, outlines, turn=0, properties=None, **output):
    """The compass point that each faces, once the town has been turned back. Outlines are in metres east and north."""
    features = [
        feature(in_degrees(shapely.affinity.rotate(outline, turn, (0, 0))), name, **(properties or {}).get(name, {}))
        for name, outline in outlines.items()
    ]
    found = read(write_geojson(folder / "town.geojson", features), {"origin": [*HOME, 0]} | output)
    quarters = {
        one.attributes["source_id"]: round((np.degrees(np.arctan2(-one.heading[1], one.heading[0])) - turn) / 90) % 4
        for one in found.buildings
    }
    return {name: "SENW"[quarter] for name, quarter in quarters.items()}


def block():
    """Houses round a court. It lies across the city's axes, where the squares that streets are sought in meet."""
    houses = {}
    for place in range(-2, 2):
        low, high = 8 * place, 8 * place + 8
        houses[f"N{place}"], houses[f"S{place}"] = shapely.box(low, 16, high, 28), shapely.box(low, -28, high, -16)
        houses[f"E{place}"], houses[f"W{place}"] = shapely.box(16, low, 28, high), shapely.box(-28, low, -16, high)
    corners = {f"corner {x} {y}": shapely.box(x, y, x + 12, y + 12) for x in (-28, 16) for y in (-28, 16)}
    return houses | corners


@pytest.mark.parametrize("turn", [0, 37, 200])
def test_the_houses_of_a_block_turn_their_backs_on_its_court(tmp_path, turn):
    found = fronts(tmp_path, block(), turn)
    assert [name for name, front in found.items() if name[0] != front and not name.startswith("corner")] == []
    assert fronts(tmp_path, dict(reversed(block().items())), turn, region_size=20) == found


def test_detached_houses_face_each_other_across_their_street(tmp_path):
    houses = {
        f"{front}{x}": shapely.box(x, y, x + 8, y + 12) for front, y in (("N", 0), ("S", 26)) for x in range(0, 120, 12)
    }
    assert [name for name, front in fronts(tmp_path, houses).items() if name[0] != front] == []


def test_a_lone_building_faces_its_longest_side_and_a_canopy_does_not_close_a_street(tmp_path):
    house, before = shapely.box(0, 0, 20, 8), shapely.box(0, -12, 20, -2)
    assert fronts(tmp_path, {"house": house}) == {"house": "S"}
    assert fronts(tmp_path, {"house": house, "other": before})["house"] == "N"
    for kind in ({"wall": "no"}, {"min_height": 5, "height": 9}):
        assert fronts(tmp_path, {"house": house, "other": before}, properties={"other": kind})["house"] == "S"
