"""Picking and exporting real ground."""

import numpy as np
import pytest

from tests.exporters.reading import meshes_of, triangles_of
from tests.hillside.town import TUNNEL, VIADUCT, heights_of, stored_triangles
from tests.pipeline.cities import layer_files, manifest_of


def name_at(result, x, y, z):
    return next((node["name"] for node in reversed(list(result.nodes(at=(x, y, z))))), None)


def test_a_point_on_the_ground_finds_the_surface_that_has_it(result, town):
    path = layer_files(town, "exterior")[2, 0]
    triangles = stored_triangles(path)
    places = {"Carriageway": (300, -41), "Footway": (300, -45.2), "Pitch": (275, -76), "Terrain": (300, -20)}
    found = {name: heights_of(triangles, [place])[0] for name, place in places.items()}
    assert {name: name_at(result, x, found[name], z) for name, (x, z) in places.items()} == {
        name: name for name in places
    }
    assert name_at(result, 300, found["Terrain"] + 0.5, -20) == "Terrain"
    assert name_at(result, 300, found["Terrain"] + 6, -20) is None


def test_a_point_under_a_bridge_or_in_a_tunnel_finds_what_is_there(result, town):
    below = stored_triangles(layer_files(town, "exterior")[1, 0])
    (deck,) = heights_of(below, [VIADUCT])
    assert [name_at(result, VIADUCT[0], deck - down, VIADUCT[1] - 1) for down in (0, 0.7)] == ["Carriageway", "Bridge"]
    hill = stored_triangles(layer_files(town, "exterior")[2, 1])
    (top,) = heights_of(hill, [TUNNEL])
    (floor,) = heights_of(hill[hill[..., 1].max(axis=1) < top - 4], [TUNNEL])
    assert name_at(result, TUNNEL[0], floor, TUNNEL[1]) == "Carriageway"


@pytest.mark.parametrize(("file", "lod"), [("area.glb", 0), ("area.obj", 2)])
def test_an_area_has_all_its_ground_and_no_more(result, town, tmp_path, file, lod):
    area = [225, -140, 255, -105]
    result.export(tmp_path / file, area=area, lod=lod)
    cut = triangles_of(tmp_path / file)
    assert [*cut.min(axis=(0, 1))[::2], *cut.max(axis=(0, 1))[::2]] == pytest.approx(area, abs=1e-3)
    assert np.cross(cut[:, 1] - cut[:, 0], cut[:, 2] - cut[:, 0])[:, 1].sum() / 2 == pytest.approx(30 * 35, rel=1e-4)
    whole = np.concatenate([stored_triangles(path) for path in layer_files(town, "exterior", lod).values()])
    middles = cut.mean(axis=1)
    assert heights_of(whole, middles[:, ::2]) == pytest.approx(middles[:, 1], abs=0.01)


def test_unreals_hulls_do_not_fill_the_valley(result, tmp_path):
    result.export(tmp_path / "a.glb", area=[165, -110, 195, -90], collider="mesh", naming="unreal")
    hulls = [mesh for name, mesh in meshes_of(tmp_path / "a.glb") if name.startswith("UCX_")]
    assert len(hulls) > 2
    assert all(hull.convex_hull.volume <= 0.051 * hull.area / 2 for hull in hulls)


def test_its_files_and_exports_are_valid(result, town, tmp_path, validate_gltf):
    result.export(tmp_path / "a.glb", area=[250, -95, 335, -35], collider="mesh", occluders=True)
    files = [*manifest_of(town)["files"], *manifest_of(town)["shards"][2]["files"]]
    assert (
        validate_gltf([tmp_path / "a.glb", *(town / one["path"] for one in files if one["path"].endswith(".glb"))])
        == []
    )
    assert result.verify() == []
