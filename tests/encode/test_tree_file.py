"""The tree file, read as docs/tree-format.md describes it and with none of cityloom's code."""

import numpy as np
import pytest

from tests.encode.trees import read_tree
from tests.pipeline.cities import SHEDS, city, generated, grammar, layer_files, manifest_of, nodes_of
from tests.pipeline.gltf import exteriors

ATTRIBUTES = grammar("""
    @rule("Block")
    def block(s, col=0):
        s.goal("Part", fixed=1.5, label="a", nothing=None, paint=RED, twice=2 * col, odd=col % 2 == 1)

    @rule("Part")
    def part(s, col=0):
        s.mark("Pin", label="b" if col == 1 else "c", pair=(col, "d"), paint=BLUE if col == 2 else GREEN)
""")


def entry(values, place):
    match values:
        case {"same": same}:
            return same
        case {"numbers": numbers}:
            return numbers[place]
        case {"flags": flags}:
            return bool(flags[place])
        case {"items": items}:
            return [entry(item, place) for item in items]
    return entry(values["cases"][values["codes"][place]], place)


def decoded_nodes(tree):
    """Each node's id, parent, name, origin and attributes in force, from the columns."""
    columns, own = tree["nodes"], {}
    for run in tree["attributes"]:
        for place in range(run["count"]):
            own[run["first"] + place] = {name: entry(values, place) for name, values in run["values"].items()}
    nodes = []
    for row, (parent, start) in enumerate(zip(columns["parent"], columns["start"], strict=True)):
        assert parent < row
        above = nodes[parent] if parent >= 0 else {"id": None, "attributes": {}}
        nodes.append(
            {
                "id": tree["starts"]["id"][start] + (f":{columns['key'][row]:016x}" if parent >= 0 else ""),
                "parent": above["id"],
                "name": tree["names"][columns["name"][row]],
                "origin": pytest.approx((tree["starts"]["origin"][:, start] + columns["origin"][:, row]).tolist()),
                "attributes": above["attributes"] | own.get(row, {}),
            }
        )
    return nodes


def leaf_of_each_triangle(tree):
    """By mesh and primitive."""
    owners = {}
    columns = (tree["draws"][name].tolist() for name in ("mesh", "primitive", "first", "count", "triangles"))
    for mesh, primitive, first, count, triangles in zip(*columns, strict=True):
        owners.setdefault((mesh, primitive), []).extend(np.repeat(np.arange(first, first + count), triangles))
    return owners


def in_leaf_scopes(tree, leaves, corners):
    """Triangles' corners, measured along the axes of their leaves from those leaves' origins."""
    starts = tree["nodes"]["start"][tree["leaves"]["node"][leaves]]
    origins = (tree["starts"]["origin"][:, starts] + tree["leaves"]["origin"][:, leaves]).T
    return np.einsum("tck,tak->tca", corners - origins[:, None], tree["axes"][tree["leaves"]["axes"][leaves]])


@pytest.mark.parametrize("source", [SHEDS, ATTRIBUTES], ids=["sheds", "attributes"])
def test_the_documented_format_gives_the_nodes_that_cityloom_prints(tmp_path, source):
    generated(city(5, 1, source, region_size=180), tmp_path)
    decoded = [node for path in layer_files(tmp_path, "tree").values() for node in decoded_nodes(read_tree(path))]
    printed = {node["id"]: {key: node[key] for key in decoded[0]} for node in nodes_of(tmp_path)}
    assert printed == {node["id"]: node for node in decoded}


def test_attributes_of_every_kind_pass_down_and_the_nearest_wins(tmp_path):
    pins = [pin["attributes"] for pin in nodes_of(generated(city(3, 1, ATTRIBUTES), tmp_path), "Pin")]
    names = ("fixed", "nothing", "twice", "odd", "label", "pair", "paint")
    assert [[pin[name] for name in names] for pin in pins] == [
        [1.5, None, 0, False, "c", [0, "d"], "green"],
        [1.5, None, 2, True, "b", [1, "d"], "green"],
        [1.5, None, 4, False, "c", [2, "d"], "blue"],
    ]


@pytest.mark.parametrize("limit", [4, 7, 23, 300, 65_534])
def test_draws_give_each_triangle_the_leaf_that_made_it(sheds, limit):
    folder = sheds(limit)
    tree, glb = read_tree(layer_files(folder, "tree")[0, 0]), exteriors(folder)[0, 0]
    owners, leaves = leaf_of_each_triangle(tree), tree["leaves"]
    assert list(owners) == [(mesh, place) for mesh, found in enumerate(glb.meshes) for place in range(len(found))]
    for surface, owner in zip(glb.surfaces, owners.values(), strict=True):
        assert len(owner) == len(surface.indices)
        assert {tree["materials"][number]["name"] for number in leaves["material"][owner]} == {surface.material}
        # Every vertex of a box or a quad is a corner of its scope.
        along, sizes = in_leaf_scopes(tree, owner, surface.corners), leaves["size"].T[owner, None]
        assert np.minimum(abs(along), abs(along - sizes)).max() < 1e-3
    expected = [{"quad": 2, "box": 12}[tree["primitives"][number]] for number in leaves["primitive"]]
    assert np.bincount(np.concatenate(list(owners.values()))).tolist() == expected


def test_a_leaf_belongs_to_the_node_whose_rule_drew_it(sheds):
    tree = read_tree(layer_files(sheds(300), "tree")[0, 0])
    counts = np.bincount(tree["leaves"]["node"]).tolist()
    names = [tree["names"][number] for number in tree["nodes"]["name"]]
    assert set(zip(names, counts, strict=True)) == {("Block", 1), ("Shed", 2), ("Storey", 8)}


def test_the_librarys_draws_cover_its_triangles_and_its_leaves(library_city):
    trees = {region: read_tree(path) for region, path in layer_files(library_city, "tree").items()}
    for region, glb in exteriors(library_city).items():
        owners = list(leaf_of_each_triangle(trees[region]).values())
        combined = [surface for mesh in glb.meshes[: trees[region]["objects"]["first"]] for surface in mesh]
        assert [len(owner) for owner in owners] == [len(surface.indices) for surface in combined]
        assert len(np.unique(np.concatenate(owners))) == len(trees[region]["leaves"]["node"])
    pieces = [tree["pieces"] for tree in trees.values()]
    copied = sum(np.bincount(some["leaves"]["piece"])[some["copies"]["piece"]].sum() for some in pieces)
    own = sum(len(tree["leaves"]["node"]) for tree in trees.values())
    assert 0 < copied == manifest_of(library_city)["totals"]["leaves"] - own


def test_the_documented_format_gives_the_librarys_nodes_from_compressed_columns(library_city):
    paths = layer_files(library_city, "tree").values()
    decoded = {node["id"]: node for path in paths for node in decoded_nodes(read_tree(path))}
    keys = ("id", "parent", "name", "origin", "attributes")
    assert {node["id"]: {key: node[key] for key in keys} for node in nodes_of(library_city)} == decoded


def test_the_librarys_trees_take_at_most_5_bytes_a_leaf_and_14_a_node(library_city):
    totals = manifest_of(library_city)["totals"]
    size = sum(path.stat().st_size for path in layer_files(library_city, "tree").values())
    assert size < 5 * totals["leaves"] + 14 * totals["nodes"]
