"""The one `Building`, on outlines that are a grammar's or the data's."""

import numpy as np
import pytest
import shapely
from shapely import box

from tests.library.geometry import triangles_of
from tests.pipeline.cities import generated, grammar, manifest_of, nodes_of
from tests.pipeline.gltf import surfaces_of
from tests.sources.footprints.sites import buildings_in, site

ELL = [(0, 0), (0.5, 0), (0.5, 0.5), (1, 0.5), (1, 1), (0, 1)]


def on_a_lot(folder, call, size=(24, 0, 24)):
    source = grammar(f"""
        @rule("Plot")
        def plot(lot):
            {call}
    """)
    spec = {"object": {"goal": "Plot", "size": size}, "grammars": [{"name": "a.py", "source": source}]}
    return generated(spec | {"output": {"lods": False}}, folder)


@pytest.mark.parametrize("goal", ["Building", "House"])
def test_an_ell_has_six_walls_on_each_storey_and_its_entrance_on_the_street(tmp_path, goal):
    on_a_lot(tmp_path, f"lot.outline({ELL}).extrude(9).goal({goal!r})")
    assert [floor["size"] for floor in nodes_of(tmp_path, "Floor")] == [pytest.approx([24, 3, 24])] * 3
    assert sorted(round(wall["size"][0]) for wall in nodes_of(tmp_path, "Facade")) == [12] * 12 + [24] * 6
    (entrance,) = nodes_of(tmp_path, "Entrance")
    assert (entrance["axes"][2], entrance["origin"][2]) == (pytest.approx([0, 0, 1]), pytest.approx(12))
    assert manifest_of(tmp_path)["diagnostics"] == []


@pytest.mark.parametrize("segments", [12, 24, 96])
def test_a_round_tower_has_one_entrance_and_windows_all_round(tmp_path, segments):
    on_a_lot(tmp_path, f"lot.ellipse({segments}).extrude(9).goal('Building')", (8, 0, 8))
    outward = np.array([window["axes"][2] for window in nodes_of(tmp_path, "Window")])
    assert len(set(np.degrees(np.arctan2(outward[:, 0], outward[:, 2])) // 90 % 4)) == 4
    assert [entrance["size"][:2] for entrance in nodes_of(tmp_path, "Entrance")] == [pytest.approx([1.3, 2.15])]


def test_a_hipped_roof_follows_a_courtyard(tmp_path):
    ring = box(0, 0, 30, 30) - box(6, 6, 24, 24)
    tags = {"building": "apartments", "height": 12, "roof:height": 3, "roof:shape": "hipped"}
    folder = generated(site(tmp_path, {"ring": (ring, tags)}), tmp_path / "result")
    points = dict(buildings_in(folder))["ring"].reshape(-1, 3)
    ridge = points[points[:, 1] > 11.99]
    assert ridge[:, 1] == pytest.approx(12)
    assert shapely.distance(box(3, 3, 27, 27).boundary, shapely.points(ridge[:, ::2])).max() < 0.01
    walls = [wall for wall in nodes_of(folder, "Facade") if wall["attributes"]["level"] == 2]
    assert sorted(round(wall["size"][0]) for wall in walls) == [18] * 4 + [30] * 4
    assert [wall["origin"][1] + wall["size"][1] for wall in walls] == pytest.approx([9] * 8)


@pytest.mark.parametrize(
    ("goal", "style"), [("Footprint", "mixed"), ("Building", "timber"), ("Building", "glass"), ("House", "terrace")]
)
def test_recolouring_changes_no_nodes_id_or_box(tmp_path, goal, style):
    def built(name, grammars):
        spec = {"object": {"goal": goal, "size": [14, 0, 12], "count": 4}, "params": {"style": style}}
        folder = generated(spec | {"grammars": grammars, "output": {"lods": False}}, tmp_path / name)
        boxes = {node["id"]: (node["origin"], node["size"], node["axes"]) for node in nodes_of(folder)}
        return boxes, {surface.material for surface in surfaces_of(folder)}, len(triangles_of(folder))

    source = grammar(f"""
        @rule("{goal}")
        def repaint(s):
            s.defer(wall_color="#dcb0a4")
    """)
    before, after = built("before", []), built("after", [{"name": "pink.py", "source": source}])
    assert len(before[0]) > 100
    assert (after[0], after[2]) == (before[0], before[2])
    assert "painted wall" in after[1] - before[1]
