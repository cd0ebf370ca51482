"""Combining: few, compact meshes under the vertex limit, with every triangle once."""

from collections import Counter

import numpy as np
import pytest

from tests.pipeline.cities import FACADE, MOSAIC, city, generated, grammar, manifest_of, nodes_of
from tests.pipeline.gltf import exteriors, surfaces_of

UNLIMITED = 1_000_000
# A quad has 4 vertices and a box 24, so the limits below that split leaves.
LIMITS = [4, 7, 23, 24, 300, 5000, 65_534, 70_000]


def triangles_of(folder):
    """How often each triangle occurs, with its material, its winding and all its vertices' attributes."""
    counts = Counter()
    for surface in surfaces_of(folder):
        vertices = np.hstack([surface.positions, surface.normals, surface.uvs]) + 0.0
        counts.update((surface.material, triangle.tobytes()) for triangle in vertices[surface.indices])
    return counts


def meshes_touching(glb, node, margin):
    """How many meshes have a vertex within a margin of a node's footprint."""
    edges = np.array(node["axes"]) * np.array(node["size"])[:, None]
    centre, reach = node["origin"] + edges.sum(axis=0) / 2, abs(edges).sum(axis=0) / 2 + margin
    return sum((abs(positions - centre) <= reach)[:, ::2].all(axis=1).any() for positions in glb.mesh_positions)


@pytest.mark.parametrize("limit", LIMITS)
def test_no_triangle_is_lost_doubled_or_changed_by_the_vertex_limit(sheds, limit):
    folder = sheds(limit)
    whole = sheds(UNLIMITED, manifest_of(folder)["spec"]["grid"]["width"])
    assert len(exteriors(whole)[0, 0].meshes) == 1
    triangles = triangles_of(folder)
    assert triangles == triangles_of(whole)
    assert set(triangles.values()) == {1}
    assert len(triangles) == manifest_of(folder)["totals"]["triangles"]


def test_the_triangles_are_those_that_the_grammar_asks_for(sheds):
    asked = Counter(node["name"] for node in nodes_of(sheds(300)))
    quads, boxes = asked["Block"] + 2 * asked["Shed"] + 4 * asked["Storey"], 4 * asked["Storey"]
    assert triangles_of(sheds(300)).total() == 2 * quads + 12 * boxes


@pytest.mark.parametrize("limit", LIMITS)
def test_meshes_are_few_and_none_is_over_the_limit(sheds, limit):
    sizes = [len(positions) for positions in exteriors(sheds(limit))[0, 0].mesh_positions]
    assert max(sizes) <= limit < sum(sizes)
    assert len(sizes) <= 2 * -(-sum(sizes) // limit) + 1
    assert sum(sizes) == manifest_of(sheds(limit))["totals"]["vertices"]


def test_the_librarys_triangles_are_conserved_in_few_meshes_under_each_limit(tmp_path):
    found = []
    for limit in (300, 5000, 65_534):
        folder = generated(city(1, 1, vertex_limit=limit), tmp_path / str(limit))
        glb = exteriors(folder)[0, 0]
        sizes = [len(positions) for positions in glb.mesh_positions]
        assert max(sizes) <= limit
        shown = [node["mesh"] for node in glb.document["nodes"] if "mesh" in node]
        sizes = [size for size, mesh in zip(sizes, shown, strict=True) if shown.count(mesh) == 1]
        assert len(sizes) <= 2 * -(-sum(sizes) // limit) + 1
        found.append(triangles_of(folder))
    assert found[0] == found[1] == found[2]


def test_a_mesh_has_one_primitive_for_each_of_its_materials(sheds):
    for mesh in exteriors(sheds(5000))[0, 0].meshes:
        assert sorted(surface.material for surface in mesh) == ["blue", "green", "red"]


def test_every_vertex_is_used_where_leaves_are_split(sheds):
    for surface in surfaces_of(sheds(7)):
        assert np.unique(surface.indices).tolist() == list(range(len(surface.positions)))


@pytest.mark.parametrize(("limit", "widest"), [(65_535, np.uint16), (65_536, np.uint32), (UNLIMITED, np.uint32)])
def test_indices_have_32_bits_only_where_16_cannot_do(tmp_path, limit, widest):
    surfaces = surfaces_of(generated(city(1, 1, MOSAIC, vertex_limit=limit), tmp_path))
    for surface in surfaces:
        # glTF reserves the index 65,535.
        assert surface.indices.dtype == (np.uint16 if len(surface.positions) <= 65_535 else np.uint32)
        assert surface.indices.max() == len(surface.positions) - 1
    assert max(surface.indices.dtype for surface in surfaces) == widest


def test_a_subtree_that_fits_is_never_cut(sheds):
    # The tallest shed has 8 storeys of 112 vertices, and a tile of nine is well over the limit.
    folder = sheds(1000)
    glb = exteriors(folder)[0, 0]
    assert {meshes_touching(glb, shed, margin=0.5) for shed in nodes_of(folder, "Shed")} == {1}


def test_neighbouring_subtrees_share_a_mesh(tmp_path):
    # Each block has 4,000 vertices, so four fill a mesh.
    generated(city(4, 4, FACADE, vertex_limit=16_000), tmp_path)
    extents = [np.ptp(positions, axis=0).tolist() for positions in exteriors(tmp_path)[0, 0].mesh_positions]
    assert extents == [[60 + 24, 30, 60 + 16]] * 4


def test_the_leaves_of_one_heavy_node_are_grouped_by_place(tmp_path):
    source = grammar("""
        @rule("Block")
        def block(s):
            for row in s.repeat("z", 2):
                for cell in row.repeat("x", 2):
                    cell.fill(RED)
    """)
    generated(city(1, 1, source, tile_size=64, vertex_limit=4 * 64), tmp_path)
    # In the order that they were derived, 64 cells would span the tile's whole width.
    assert max(np.ptp(positions, axis=0).max() for positions in exteriors(tmp_path)[0, 0].mesh_positions) <= 32
