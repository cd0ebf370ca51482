"""The library's buildings on outlines, measured on the files that are written."""

import itertools
import random

import numpy as np
import pytest
import shapely
from shapely import affinity, box

import cityloom
from tests.exporters.reading import triangles_of
from tests.interiors.tree import trees_of
from tests.interiors.walking import walk
from tests.pipeline.cities import generated, layer_files, manifest_of, nodes_of
from tests.pipeline.gltf import exteriors
from tests.sources.footprints.sites import buildings_in, from_above, site

OUTLINES = {
    "box": box(0, 0, 12, 8),
    "concave": box(0, 0, 16, 14) - box(9, 8, 17, 15),
    "courtyard": box(0, 0, 20, 18) - box(4, 4, 16, 14),
    "rim": box(0, 0, 20, 18) - box(1, 1, 19, 17),
    "parts": box(0, 0, 6, 7) | box(10, 3, 18, 9),
    "round": shapely.Point(8, 8).buffer(8, quad_segs=4),
    "wedge": shapely.Polygon([(0, 0), (20, 0), (20, 4)]),
    "tiny": box(0, 0, 1.2, 1.1),
    "thin": box(0, 0, 20, 0.3),
}
ROOFS = ["flat", "gabled", "hipped", "pyramidal", "dome", "skillion"]
USES = ["yes", "house", "apartments", "office", "retail", "school", "church", "warehouse", "shed", "roof"]
#: Balconies, eaves and buttresses stand out by at most this, measured square to their wall.
ORNAMENT = 0.92


def star(draw):
    count = draw.randint(4, 12)
    angles = [2 * np.pi * (corner + draw.uniform(0, 0.8)) / count for corner in range(count)]
    return shapely.Polygon([draw.uniform(2, 11) * np.array([np.cos(angle), np.sin(angle)]) for angle in angles])


def odd_buildings(seed, stars):
    """Every outline under every roof, and some random ones, with random attributes, at random angles."""
    draw, uses, buildings = random.Random(seed), itertools.cycle(USES), {}
    outlines = [
        *itertools.product(OUTLINES.items(), ROOFS),
        *((("star", star(draw)), draw.choice(ROOFS)) for _ in range(stars)),
    ]
    for place, ((name, outline), roof) in enumerate(outlines):
        height = draw.choice([0.05, 0.4, 2.5, 2.7, 3.8, 4.4, 7, 11, 19])
        properties = {
            "building": next(uses),
            "height": height,
            "roof:shape": roof,
            "min_height": draw.choice([0, 0, 0, 0.3, 0.9]) * height,
            "roof:height": draw.choice([None, None, 0.01, 2, 50]),
            "building:levels": draw.choice([None, None, 0.45, 1, 1.5, 3, 90]),
        }
        turned = affinity.rotate(outline, draw.choice([0, draw.uniform(0, 360)]))
        moved = affinity.translate(turned, 40 * (place % 10) - 200, 40 * (place // 10) - 150)
        buildings[f"{name}-{roof}-{place}"] = moved, properties
    return buildings


def misfits(folder, buildings):
    """The buildings whose walls, top or base are not the data's, or which have a gap in their roofs."""
    built, found = dict(buildings_in(folder)), []
    assert built.keys() == buildings.keys()
    facades = {name: [] for name in buildings}
    for facade in nodes_of(folder, "Facade"):
        facades[facade["attributes"]["source_id"]].append(facade)
    assert sum(map(bool, facades.values())) > len(buildings) / 4
    for name, (outline, properties) in buildings.items():
        points, height, base = built[name].reshape(-1, 3), properties["height"], properties["min_height"]
        is_slab = properties["building"] == "roof"
        checks = {
            "covered": (outline - from_above(built[name])).area < 0.01 * outline.area,
            "top": points[:, 1].max() == pytest.approx(height, rel=0.002),
            "base": points[:, 1].min() > base - 0.001 and (is_slab or points[:, 1].min() < base + 0.001),
            "outline": shapely.contains_xy(
                outline.buffer(ORNAMENT, join_style="mitre", mitre_limit=4), points[:, 0], points[:, 2]
            ).all(),
        }
        for facade in facades[name]:
            ends = np.array(facade["origin"]) + np.outer([0, facade["size"][0]], facade["axes"][0])
            checks["walls"] = checks.get("walls", True) and outline.boundary.buffer(0.03).covers(
                shapely.LineString(ends[:, ::2])
            )
        found += [(name, check, properties) for check, holds in checks.items() if not holds]
    return found


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    folder, buildings = tmp_path_factory.mktemp("odd"), odd_buildings(1, 16)
    # Offices have the widest recesses, which must not break through a sharp corner or a thin building.
    for place, (name, outline) in enumerate((OUTLINES | {"blade": box(0, 0, 20, 0.1)}).items()):
        moved = affinity.translate(affinity.rotate(outline, 20), 40 * place - 200, 150)
        buildings[f"plain-{name}"] = moved, {"building": "office", "height": 7, "min_height": 0}
    spec = site(folder, buildings, lods=True, colliders=True, occluders=True)
    return generated(spec, folder / "result"), buildings


def test_every_building_has_the_walls_and_the_height_of_its_data(odd):
    assert misfits(*odd) == []


def test_a_result_with_negative_regions_is_sound(odd, validate_gltf):
    folder, _ = odd
    assert min(min(region) for region in layer_files(folder, "tree")) < 0
    assert not cityloom.open_result(folder).verify()
    assert validate_gltf(sorted(folder.rglob("*.glb"))) == []


@pytest.mark.parametrize("lod", [1, 2])
def test_a_coarser_level_keeps_every_roof(odd, lod):
    folder, buildings = odd
    built = dict(buildings_in(folder, lod))
    # What is under 2 m across may go as a sliver.
    wanted = {name: one for name, (one, tags) in buildings.items() if one.buffer(-1).area > 10 and tags["height"] > 3}
    bare = {name: (outline - from_above(built[name])).area / outline.area for name, outline in wanted.items()}
    assert {name: share for name, share in bare.items() if share > 0.01} == {}


def test_occluders_fill_much_of_a_plain_building_and_leave_none(odd):
    folder, buildings = odd
    hidden = from_above(triangles_of(*layer_files(folder, "occluder").values()))
    assert shapely.union_all([outline for outline, _ in buildings.values()]).contains(hidden)
    for name in ("concave", "courtyard", "round"):
        outline, _ = buildings[f"plain-{name}"]
        assert (hidden & outline).area > 0.4 * outline.area, name


def test_each_footprint_can_be_exported(odd, tmp_path):
    folder, buildings = odd
    cityloom.open_result(folder).export(tmp_path, each="Footprint", collider="mesh")
    assert len(list(tmp_path.glob("*.glb"))) == len(buildings)


#: A low house between two taller ones. The wall at x = 0 is also a border between regions.
TERRACE = {
    "west": (box(-12, 2, 0, 11), {"height": 15.6, "building": "apartments", "building:colour": "#ff0000"}),
    "low": (box(0, 2, 12, 11), {"height": 6, "building": "apartments", "roof:colour": "blue"}),
    "east": (box(12, 2, 24, 11), {"height": 15.6, "building": "apartments"}),
}


@pytest.fixture(scope="module")
def terrace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terrace")
    return generated(site(folder, TERRACE, region_size=20), folder / "result")


def test_nothing_reaches_over_a_party_wall(terrace):
    low = dict(buildings_in(terrace))["low"]
    assert (low[..., 0].min(), low[..., 0].max()) == pytest.approx((0, 12), abs=0.002)
    assert low[..., 2].min() < 1.9 < 11.1 < low[..., 2].max()


def test_a_shared_wall_has_openings_only_above_the_neighbour(terrace):
    assert len(layer_files(terrace, "tree")) > 1
    sills = {x: [] for x in (-12, 0, 12, 24)}
    for opening in nodes_of(terrace, "Window", "Shop front", "Entrance"):
        if abs(opening["axes"][2][0]) > 0.99:
            sills[round(opening["origin"][0])].append(opening["origin"][1])
    lowest = {x: min(heights) for x, heights in sills.items()}
    assert max(lowest[-12], lowest[24]) < 1
    assert 6 < lowest[0] < 7
    assert 6 < lowest[12] < 7


def test_colours_are_the_datas(terrace):
    materials = [material for glb in exteriors(terrace).values() for material in glb.document["materials"]]
    painted = {one["name"]: one["pbrMetallicRoughness"].get("baseColorFactor") for one in materials}
    assert (painted["painted wall"], painted["painted roof"]) == ([1, 0, 0, 1], [0, 0, 1, 1])


def test_the_region_size_and_properties_named_like_parameters_change_no_node(terrace, tmp_path):
    stray = {
        "wall": "x",
        "use": "office",
        "facade": "grid",
        "area": 1,
        "form": "dome",
        "spacing": 0,
        "layer": "interior",
    }
    buildings = {name: (outline, tags | stray) for name, (outline, tags) in TERRACE.items()}
    other = generated(site(tmp_path, buildings, region_size=240), tmp_path / "result")
    assert {node["id"]: node for node in nodes_of(other)} == {node["id"]: node for node in nodes_of(terrace)}


def test_any_outline_has_an_interior_at_any_angle(tmp_path):
    clipped = box(0, 0, 15, 11) - box(14, 10, 16, 12)
    buildings = {
        "straight": (affinity.translate(clipped, 5, 5), {"height": 6.6, "building": "apartments"}),
        "turned": (affinity.rotate(box(40, 10, 52, 19), 33), {"height": 8, "building": "house"}),
        "concave": (affinity.translate(OUTLINES["concave"], 70, 5), {"height": 4}),
        "court": (affinity.translate(OUTLINES["courtyard"], 100, 5), {"height": 4}),
    }
    folder = generated(site(tmp_path, buildings) | {"interiors": {"enabled": True}}, tmp_path / "result")
    assert manifest_of(folder)["diagnostics"] == []

    (tree,) = trees_of(folder)
    assert len(tree.named("Building")) == len(buildings)
    for building in tree.named("Building"):
        found = walk(building, 0.6)
        assert (found.rooms > 5, found.missed) == (True, [])
    result = cityloom.open_result(folder)
    graphs = list(result.portals())
    assert {graph["id"] for graph in graphs} == {f"footprint_{name}" for name in buildings}
    for graph in graphs:
        names = graph["id"], graph["id"].removeprefix("footprint_")
        by_id, by_source_id = (result.floorplan(tmp_path / "plan.png", name)["labels"] for name in names)
        assert by_id == by_source_id != []


def test_rooms_keep_clear_of_a_building_that_is_mapped_over_their_own(tmp_path):
    shed = affinity.rotate(box(22, 8, 34, 20), 20, origin=(0, 0))
    buildings = {
        "block": (affinity.rotate(box(5, 5, 30, 17), 20, origin=(0, 0)), {"height": 6.6, "building": "apartments"}),
        "shed": (shed, {"height": 3}),
    }
    spec = site(tmp_path, buildings) | {"interiors": {"enabled": True, "buildings": ["block"]}}
    (tree,) = trees_of(generated(spec, tmp_path / "result"))
    block, shed = sorted(tree.named("Building"), key=lambda building: building.id)
    assert block.polygon.intersection(shed.polygon).area > 50
    rooms = [room.polygon for room in block.below("Room") if room["level"] == 0]
    assert len(rooms) > 5
    assert not shapely.intersects(rooms, shed.polygon).any()
    assert walk(block, 0.6).missed == []


def highest_edge(triangles):
    """The lowest and the highest corner, in plan, of what reaches the top."""
    points = triangles.reshape(-1, 3)
    top = points[points[:, 1] > points[:, 1].max() - 0.01][:, ::2]
    return [*top.min(axis=0), *top.max(axis=0)]


def test_ridges_follow_the_tags(tmp_path):
    long, notched = box(0, 0, 16, 8), box(0, 0, 16, 8) - box(0, 0, 1, 1)
    roofs = [
        (long, "gabled", {}, [0, 4, 16, 4]),
        (long, "gabled", {"roof:orientation": "along"}, [0, 4, 16, 4]),
        (long, "gabled", {"roof:orientation": "across"}, [8, 0, 8, 8]),
        (notched, "gabled", {"roof:orientation": "across"}, [8, 0, 8, 8]),
        (box(0, 0, 8, 16), "gabled", {"roof:orientation": "across"}, [0, 8, 8, 8]),
        (long, "gabled", {"roof:direction": 85}, [8, 0, 8, 8]),
        (long, "skillion", {"roof:direction": "N"}, [0, 8, 16, 8]),
        (long, "skillion", {"roof:direction": "S"}, [0, 0, 16, 0]),
        (long, "skillion", {"roof:direction": "E"}, [0, 0, 0, 8]),
        (notched, "skillion", {"roof:direction": "W"}, [16, 0, 16, 8]),
    ]
    buildings = {
        str(row): (affinity.translate(outline, 30 * row), {"height": 9, "roof:height": 3, "roof:shape": form} | tags)
        for row, (outline, form, tags, _) in enumerate(roofs)
    }
    built = dict(buildings_in(generated(site(tmp_path, buildings), tmp_path / "result")))
    for row, (outline, *_, ridge) in enumerate(roofs):
        found = np.clip(highest_edge(built[str(row)] - (30 * row, 0, 0)), 0, 2 * outline.bounds[2:])  # less the eaves
        assert found == pytest.approx(ridge, abs=0.02), row


def test_each_level_has_a_row_of_windows_and_what_is_no_house_has_none(tmp_path):
    tags = {
        "attic": {"building": "house", "building:levels": 2, "roof:levels": 1},
        "gabled": {"building": "house", "building:levels": 2, "roof:shape": "gabled"},
        "plain": {"building": "house", "building:levels": 2},
        "tank": {"building": "yes", "man_made": "water_tower", "height": 28},
        "carport": {"building": "carport", "height": 3},
    }
    buildings = {name: (box(20 * x, 0, 20 * x + 14, 9), own) for x, (name, own) in enumerate(tags.items())}
    folder = generated(site(tmp_path, buildings), tmp_path / "result")
    rows = {name: set() for name in tags}
    for opening in nodes_of(folder, "Window", "Shop front", "Entrance"):
        rows[opening["attributes"]["source_id"]].add(opening["origin"][1] // 2.5)
    assert {name: len(found) for name, found in rows.items()} == {
        "attic": 2,
        "gabled": 2,
        "plain": 2,
        "tank": 0,
        "carport": 0,
    }
    assert dict(buildings_in(folder))["attic"][..., 1].max() == pytest.approx(9)


def test_parts_make_one_building_with_one_entrance_and_one_material(tmp_path):
    buildings = {
        "whole": (box(0, 0, 40, 14), {"building": "yes", "height": 30}),
        **{f"part {x}": (box(x, 0, x + 10, 14), {"building:part": "yes", "height": 6 + x}) for x in (0, 10, 20, 30)},
    }
    folder = generated(site(tmp_path, buildings), tmp_path / "result")
    windows = [node["attributes"] for node in nodes_of(folder, "Window")]
    assert (len({one["source_id"] for one in windows}), len({one["wall"] for one in windows})) == (4, 1)
    assert len(nodes_of(folder, "Entrance")) == 1
