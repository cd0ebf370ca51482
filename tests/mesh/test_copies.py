"""Copies of prototypes in the written files: in either profile, as instances or written out, and at every level."""

import numpy as np
import pytest
import trimesh

import cityloom
from cityloom import InputError
from cityloom.results.glb import read_glb, rotation_axes
from tests.pipeline.cities import city, generated, grammar, layer_files, manifest_of, nodes_of

PARK = grammar("""
    BRICK = material("brick", texture="brick", texture_size=0.5)

    @rule("Block")
    def block(s):
        for row in s.repeat("z", 6):
            for lot in row.repeat("x", 6):
                lot.inset(lot.uniform(0.5, 1.5)).rotate("y", lot.uniform(0, 360)).goal("Statue", role="building")
        s.resize(x=2, z=2).move(y=9).extrude(1).goal("Plinth")
        s.resize(x=2, z=2).move(y=12).extrude(1).rotate("z", 20).goal("Plinth")

    @rule("Statue", variants=2, drawn_at=(4, 6, 4))
    def statue(s):
        s.resize(y=1).goal("Plinth")
        s.l_shape(1).resize(y=2).move(y=1).fill(BRICK)
        s.strip("top", s.uniform(2, 3)).draw("sphere", RED, 12)

    @rule("Plinth", variants=1)
    def plinth(s):
        s.fill(BRICK)
""")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    def make(name, **output):
        return generated(city(2, 1, PARK, lods=True, **output), tmp_path_factory.mktemp(name))

    return {"portable": make("portable"), "web": make("web", profile="web"), "apart": make("apart", region_size=60)}


def placed(glb):
    """Each primitive at each of its places: its node's number, its instance, its positions and itself."""
    for number, node in enumerate(glb.nodes):
        turn = rotation_axes(np.array(node.get("rotation", (0.0, 0, 0, 1)))) * np.array(node.get("scale", [1]))[:, None]
        places = [(None, turn, node["translation"])]
        if found := glb.instances.get(number):
            rows = enumerate(zip(found.axes, found.scales, found.places, strict=True))
            places = [(row, axes * scale[0], place + node["translation"]) for row, (axes, scale, place) in rows]
        for instance, axes, place in places:
            yield from ((number, instance, one.positions @ axes + place, one) for one in glb.meshes[node["mesh"]])


def triangles(folder, lod=0):
    """A row for each: its centre, and for a textured one that of its UVs."""
    rows = []
    for path in layer_files(folder, "exterior", lod).values():
        glb = read_glb(path.read_bytes())
        for *_, positions, one in placed(glb):
            is_textured = glb.document["materials"][one.material]["name"] == "brick"
            rows.append(np.hstack([positions, one.uvs * is_textured])[one.triangles].mean(axis=1))
    return np.concatenate(rows)


def furthest(ones, others):
    from scipy.spatial import KDTree

    assert len(ones) == len(others)
    return max(KDTree(ones).query(others)[0].max(), KDTree(others).query(ones)[0].max())


@pytest.mark.parametrize("lod", [0, 1, 2])
def test_the_triangles_and_their_uvs_are_the_same_in_either_profile_and_at_any_region_size(results, lod):
    expected = triangles(results["portable"], lod)
    assert furthest(expected, triangles(results["apart"], lod)) < 1e-4
    assert furthest(expected, triangles(results["web"], lod)) < 2e-3
    assert lod or len(expected) == manifest_of(results["web"])["totals"]["triangles"]


def test_repeated_pieces_are_stored_once_and_only_the_web_profile_needs_an_extension(results):
    portable, web = (
        read_glb(layer_files(results[name], "exterior")[0, 0].read_bytes()) for name in ("portable", "web")
    )
    assert (portable.document.get("extensionsUsed"), portable.instances) == (None, {})
    assert sum(node["name"] == "Statue" for node in portable.nodes) == 200
    assert sorted(len(found.places) for found in web.instances.values())[-1] == 200
    stored = sum(len(one.triangles) for mesh in web.meshes for one in mesh)
    assert stored < manifest_of(results["web"])["totals"]["triangles"] / 5


@pytest.mark.parametrize("profile", ["portable", "web"])
def test_a_copy_is_traced_and_picked_as_its_own_node(results, profile):
    result, path = cityloom.open_result(results[profile]), layer_files(results[profile], "exterior")[0, 0]
    name = path.relative_to(results[profile]).as_posix()
    assert not list(result.verify())
    copies = [found for found in placed(read_glb(path.read_bytes())) if len(found[2]) < 200]
    assert len(copies) >= 200
    for number, instance, positions, _ in copies[::37]:
        node = result.trace(name, number, instance=instance)["node"]
        offsets = (positions - node["origin"]) @ np.transpose(node["axes"])
        assert ((offsets > -1e-3) & (offsets < np.add(node["size"], 1e-3)))[:, ::2].all()
        assert list(result.nodes(at=positions[len(positions) // 2].tolist()))[-1]["id"] == node["id"]


def test_tracing_an_instanced_node_needs_an_instance(results):
    path = layer_files(results["web"], "exterior")[0, 0]
    number = min(read_glb(path.read_bytes()).instances)
    with pytest.raises(InputError, match="give an instance from 0 to"):
        cityloom.open_result(results["web"]).trace(path.relative_to(results["web"]).as_posix(), number)


@pytest.mark.parametrize("profile", ["portable", "web"])
def test_an_export_has_every_copy_and_one_node_has_only_its_own(results, profile, tmp_path):
    result = cityloom.open_result(results[profile])
    result.export(tmp_path / "all.glb")
    whole = trimesh.load(tmp_path / "all.glb").to_mesh()
    assert furthest(whole.triangles_center, triangles(results["portable"])[:, :3]) < 2e-3
    result.export(tmp_path / "one.glb", node=nodes_of(results[profile], "Statue")[7]["id"])
    assert len(trimesh.load(tmp_path / "one.glb").to_mesh().faces) == (len(whole.faces) - 4 * 12) / 200


def test_many_materials_are_packed_by_material_into_few_primitives(tmp_path):
    source = grammar("""
        @rule("Block")
        def block(s):
            for row in s.repeat("z", 1):
                row.goal("Row")

        @rule("Row")
        def row(s):
            for cell in s.repeat("x", 1):
                cell.fill(material(f"m{cell.index % 12}"))
    """)
    folder = generated(city(1, 1, source, vertex_limit=1000), tmp_path)
    meshes = read_glb(layer_files(folder, "exterior")[0, 0].read_bytes()).meshes
    assert max(sum(len(one.positions) for one in mesh) for mesh in meshes) <= 1000
    assert sum(map(len, meshes)) <= 12 + len(meshes) <= 12 + 2 * 15


TOWER = grammar("""
    BRICK = material("brick", texture="brick", texture_size=0.5)

    @rule("Block")
    def block(s):
        for storey in s.resize(x=30, z=20).extrude(36).repeat("y", 3):
            storey.goal("Storey", role="floor", is_odd=storey.index == 4)

    @rule("Storey")
    def storey(s, is_odd=False):
        for side in s.sides():
            for bay in side.repeat("x", 2):
                bay.resize(x=1.5, y=1.5).move(y=0.01 if is_odd and bay.index == 3 else 0).goal("Shutter")

    @rule("Shutter", variants=1)
    def shutter(s):
        s.extrude(0.1).fill(BRICK)
""")


def test_floors_that_repeat_share_a_mesh_and_keep_their_own_nodes(tmp_path):
    portable, web = (generated(city(1, 1, TOWER, profile=name), tmp_path / name) for name in ("portable", "web"))
    assert furthest(triangles(portable), triangles(web)) < 2e-3
    result, path = cityloom.open_result(portable), layer_files(portable, "exterior")[0, 0]
    assert not result.verify()
    glb = read_glb(path.read_bytes())
    assert [node["mesh"] for node in glb.nodes] == [0] + [1] * 11
    for number, _, positions, one in placed(glb):
        node = result.trace(path.relative_to(portable).as_posix(), number, triangle=30 * number)["node"]
        offsets = (positions[one.triangles[30 * number]] - node["origin"]) @ np.transpose(node["axes"])
        assert ((offsets > -1e-3) & (offsets < np.add(node["size"], 0.101))).all()
    storey = nodes_of(portable, "Storey")[7]
    result.export(tmp_path / "one.glb", node=storey["id"])
    one = trimesh.load(tmp_path / "one.glb").to_mesh()
    assert len(one.faces) == 50 * 12
    assert one.extents == pytest.approx([30.2, 1.5, 20.2], abs=1e-3)


@pytest.mark.parametrize(("thickness", "depth", "sides"), [(0, 0.2, 0), (0, 0.38, 2), (0.5, 0.2, 2)])
def test_only_a_flat_prototypes_shallow_recess_loses_its_sides(tmp_path, thickness, depth, sides):
    source = grammar(f"""
        @rule("Block")
        def block(s):
            s.resize(x=9, z=9).extrude(9).face("front").resize(z={thickness}).goal("Niche", role="building")

        @rule("Niche", variants=1)
        def niche(s):
            s.face("front").fill(RED)
            recess = s.face("front").move(z={-depth - thickness}).extrude({depth})
            recess.face("left").move(z=1).fill(BLUE)
            recess.face("right").move(z=1).fill(BLUE)
    """)
    assert len(triangles(generated(city(1, 1, source, lods=True), tmp_path), 1)) == 2 + 2 * sides


def test_instances_of_a_textured_piece_cost_no_more_to_draw_than_leaves(tmp_path):
    def energy(name, source):
        return manifest_of(generated(city(1, 1, source, profile="web"), tmp_path / name))["totals"]["energy"]

    assert energy("shared", TOWER) < 1.5 * energy("apart", TOWER.replace(", variants=1", ""))
