"""Results by building and by item."""

import bpy
import numpy as np
from artist import add_box, bounds, contents, generate, module, near, orphans, parts, vertices
from mathutils import Vector

ROW = """from cityloom.rules import Shape, material, rule

GREY = material("grey", color="#808080")


@rule("Row")
def row(s: Shape) -> None:
    for lot in s.repeat("x", 3):
        lot.resize(x=2).goal("Hut", role="building", flavour="cherry")


@rule("Hut")
def hut(s: Shape) -> None:
    s.resize(y=3).fill(GREY)
"""


def row_of_huts():
    box = add_box(ROW, "Row")
    box.cityloom.by = "BUILDING"
    generate(box)
    return box


def huts(box):
    found = [one for one in box.children_recursive if one.get("flavour") == "cherry"]
    return sorted(found, key=lambda hut: hut.matrix_world.translation.x)


def test_buildings_stand_at_their_pivots_with_their_attributes(both_ways):
    box = row_of_huts()
    places = np.array([hut.matrix_world.translation for hut in huts(box)])
    assert places == near([[-3, 0, 0], [0, 0, 0], [3, 0, 0]])
    assert len({hut["cityloom_node"] for hut in huts(box)}) == 3
    assert all(hut.name.startswith("Box Hut") for hut in huts(box))
    assert {module("scene.ownership").source_of(part) for part in parts(box)} == {box}
    _, point = module("scene.picking").pick_along(bpy.context, Vector((3, 0, 20)), Vector((0, 0, -1)))
    assert np.array(point)[:2] == near([3, 0])

    names = contents()
    generate(box)
    assert (contents(), orphans()) == (names, [])
    bpy.ops.cityloom.clear()
    assert list(bpy.data.objects) == [box]


def test_what_the_user_did_deep_in_the_hierarchy_is_kept():
    box = row_of_huts()
    renamed, moved, host = huts(box)
    lamp = bpy.data.objects.new("Lamp", None)
    bpy.context.collection.objects.link(lamp)
    renamed.name, moved.parent, lamp.parent, lamp.location = "My hut", host, host, (0, 0, 5)
    bpy.context.view_layer.update()
    kept = {one: np.array(one.matrix_world) for top in (renamed, moved, lamp) for one in (top, *top.children_recursive)}
    box.cityloom.by = "COMBINED"
    generate(box)
    assert huts(box) == [renamed, moved]
    for one, place in kept.items():
        assert np.array(one.matrix_world) == near(place)


def test_a_furnished_house_by_item_shares_meshes_and_can_leave_things_out():
    box = add_box()
    box.cityloom.interiors = True
    generate(box)
    combined = vertices(box)
    box.cityloom.by, box.cityloom.lightmap_uvs = "ITEM", True
    generate(box)
    assert (len(vertices(box)), bounds(vertices(box))) == (len(combined), near(bounds(combined)))
    assert len({part.data for part in parts(box)}) < len(parts(box))
    assert {len(part.data.uv_layers) for part in parts(box)} == {2}
    assert any("Bed" in part.name for part in parts(box))
    box.cityloom.without = "Bed, Roof"
    generate(box)
    assert not any("Bed_" in part.name for part in parts(box))
    assert bounds(vertices(box))[1, 2] < bounds(combined)[1, 2] - 1
