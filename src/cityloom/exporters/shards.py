"""Reads a result's shards as nodes of a scene, with the node of the parse tree that each triangle belongs to."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import repeat

import numpy as np

from cityloom.assets.mapping import SAMPLER_CODES, Mapping, Transform, sampler_of, transform_of
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import CityloomError, InputError
from cityloom.base.names import folded
from cityloom.base.roles import BY_WORD
from cityloom.encode.materials import EMISSIVE_STRENGTH, TRANSFORM, UNLIT, Json
from cityloom.encode.objects import LIGHTS
from cityloom.encode.proxies import COLLIDER, OCCLUDER, PIECES_KEY
from cityloom.engine.builtins.models import MODEL_NODE
from cityloom.engine.hierarchy import Mask
from cityloom.exporters import FORMATS
from cityloom.exporters.instances import as_copies, written_out
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.scene import SceneMaterial, SceneNode, ScenePart, SceneTexture
from cityloom.exporters.textures import TextureNames
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats
from cityloom.mesh.layers import EXTERIOR, INTERIOR
from cityloom.mesh.proxies.tags import TAG
from cityloom.results.glb import ATTRIBUTES, read_glb, rotation_axes
from cityloom.results.result import StoredResult
from cityloom.results.treefile import Tables, TreeFile, instance_owners, triangle_owners
from cityloom.spec.published import settings_of
from cityloom.storage.manifest import FileRecord, ShardRecord

#: Those that `without` knows.
ROLES = {word: role for word, role in BY_WORD.items() if role}
#: Four vertices of 32 bytes, and their indices.
_QUAD_BYTES = 140
_USES = {
    "baseColorTexture": "color",
    "emissiveTexture": "emission",
    "normalTexture": "normal",
    "metallicRoughnessTexture": "metallic_roughness",
    "occlusionTexture": "occlusion",
}


class ShardReader:
    """Raises InputError at once if the result lacks what the request asks for."""

    def __init__(self, result: StoredResult, request: ExportRequest) -> None:
        self.result, self.request, manifest = result, request, result.manifest
        spec, start = settings_of(manifest.spec), request.node and request.node.partition(":")[0]
        self.output, self.has_objects = spec.output, spec.object is not None
        self._textures = None
        if request.hierarchy or request.each is not None:
            self._textures = TextureNames(keeps_digest=request.each is None and bool(FORMATS[request.format].beside))
        #: Those that may hold something that is asked for.
        self.shards = result.shards_in(request.area, start, or_geometry=spec.has_ground)
        self._proxies = [COLLIDER] * (request.collider == "mesh") + [OCCLUDER] * request.occluders
        for layer in self._proxies:
            if not getattr(self.output, f"{layer}s"):
                hint = f"generate it with `{layer}s = true` under [output]"
                raise InputError(Diagnostic("error", f"the result has no {layer}s", hint=hint))
        last = max((shard.last_level for shard in manifest.shards.summaries()), default=0)
        if request.lod > last:
            raise InputError(f"the result has no level {request.lod}: its last is {last}")

    def least_faces(self) -> int:
        """The leaves of the shards that are exported whole, less those that share a mesh."""
        whole = (shard for shard in self.shards if self.request.interiors or not shard.layer(INTERIOR))
        if (area := self.request.area) is not None:
            whole = (shard for shard in whole if shard.area and _holds(tuple(area), shard.area))
        is_unknown = self.request.lod or self.request.without or self.request.hierarchy
        return 0 if is_unknown else sum(map(self._own_faces, whole))

    def _own_faces(self, shard: ShardRecord) -> int:
        if self.output.profile != "portable":  # its instances are written out
            return shard.leaves
        files = [file for layer in (EXTERIOR, INTERIOR) for file in shard.layer(layer) if not file.lod]
        return min(shard.leaves, sum(file.bytes for file in files) // _QUAD_BYTES)

    def nodes(self, shard: ShardRecord, tree: TreeFile) -> Iterator[SceneNode]:
        """What is drawn, and then its colliders and occluders. A shard with fewer levels gives its last."""
        return self._kept(self._nodes(shard, tree), tree)

    def lower_levels(self, shard: ShardRecord, tree: TreeFile) -> list[Iterator[SceneNode]]:
        """What each of them draws, if they are asked for."""
        files = [file for file in shard.layer(EXTERIOR) if file.lod and self.request.lods]
        return [self._kept(self._drawn(file, tree), tree) for file in files]

    def _kept(self, nodes: Iterator[SceneNode], tree: TreeFile) -> Iterator[SceneNode]:
        if not (names := self.request.without):
            return nodes
        left_out = tree.playing(*(ROLES[word] for word in map(folded, names) if word in ROLES))
        return owned_by(nodes, ~tree.at_or_below(left_out | np.any([tree.named(name) for name in names], axis=0)))

    def _drawn(self, file: FileRecord, tree: TreeFile) -> Iterator[SceneNode]:
        assert file.layer
        layer, rename = file.layer, self._textures.of if self._textures else lambda path, material, use: path
        copied = tree.named(MODEL_NODE) if self.request.hierarchy else None
        tables = tree.tables(layer, file.lod or 0)
        yield from _drawn(self.result.read(file), layer, tables, self.output.vertex_limit, rename, copied)

    def _nodes(self, shard: ShardRecord, tree: TreeFile) -> Iterator[SceneNode]:
        # The lower levels have no openings, so nothing inside them could be seen.
        lod, with_interiors = self.request.lod, self.request.interiors and not self.request.lod
        for layer in (EXTERIOR, INTERIOR) if with_interiors else (EXTERIOR,):
            for file in [file for file in shard.layer(layer) if (file.lod or 0) <= lod][-1:]:
                yield from self._drawn(file, tree)
        for layer in self._proxies:
            # Unreal takes each piece's hull, which would fill the ground's valleys.
            loose = tree.drawing_ground() if self.request.naming == "unreal" and layer == COLLIDER else None
            for file in shard.layer(layer):
                nodes = _proxies(self.result.read(file), layer, loose)
                yield from nodes if with_interiors else owned_by(nodes, ~tree.having("layer", INTERIOR))

    def texture(self, path: str) -> bytes:
        path = self._textures.stored[path] if self._textures else path
        if (file := self.result.manifest.files.find(path)) is None:
            raise CityloomError(f"{self.result.store.location} is damaged: its manifest does not list {path}")
        return self.result.read(file)


def owned_by(nodes: Iterator[SceneNode], wanted: Mask) -> Iterator[SceneNode]:
    """What belongs to some rows of the parse tree."""
    for node in nodes:
        if node.owner is not None:
            yield from [node] if wanted[node.owner] else ()
        elif parts := [part.take(wanted[part.owners]) for part in node.parts if wanted[part.owners].any()]:
            yield replace(node, parts=parts)


def plain_material(name: str) -> SceneMaterial:
    return _material(
        {"name": name, "pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.7, 0.3, 1], "metallicFactor": 0}}
    )


def _holds(outer: tuple[float, ...], inner: tuple[float, ...]) -> bool:
    return all(outer[low] <= inner[low] and inner[low + 2] <= outer[low + 2] for low in (0, 1))


def _drawn(
    data: bytes, layer: str, tables: Tables, vertex_limit: int, rename: Callable[..., str], copied: Mask | None
) -> Iterator[SceneNode]:
    """An exterior or an interior: its meshes of leaves, its `objects`, each of one owner, and its instances.

    Instances are written out, unless their owners are `copied`.
    """
    glb, objects = read_glb(data), tables["objects"]
    materials = [
        _material(_with_paths(found, glb.document, partial(rename, material=found["name"])))
        for found in glb.document.get("materials", ())
    ]
    owners_left, meshes = triangle_owners(tables), dict[int | None, list[ScenePart]]({None: []})
    single, of_instances = dict(enumerate(objects["node"].tolist(), objects["first"])), instance_owners(tables)
    for number, node in enumerate(glb.nodes):
        owner = single.get(number)
        mesh, extras = node.get("mesh"), node.get("extras", {})
        # An export may leave some primitives out, and assimp aborts on a list in a node's extras. So each has its own.
        tags = extras.pop(f"{TAG}_of_primitives", None) if mesh is not None else None
        if mesh not in meshes or number < objects["first"]:  # floors may share a mesh, but not its owners
            parts = meshes[mesh] = []
            for one, tag in zip(glb.meshes[node["mesh"]], tags or repeat(None), strict=False):
                owners: Rows = np.broadcast_to(-1, count := len(one.triangles))
                if number < objects["first"]:
                    owners, owners_left = owners_left[:count], owners_left[count:]
                vertices = {name: values for name in ATTRIBUTES if (values := getattr(one, name)) is not None}
                parts.append(ScenePart(materials[one.material], vertices, one.triangles, owners, occlusion=tag))
        if number in of_instances and copied is not None and copied[of_instances[number]].all():
            model = SceneNode(node["name"], meshes[mesh], _matrix(node), layer, extras)
            yield from as_copies(model, glb.instances[number], of_instances[number])
            continue
        if number in of_instances:
            for part in meshes[mesh]:
                for some in written_out(part, glb.instances[number], of_instances[number], vertex_limit):
                    yield SceneNode(node["name"], [some], _matrix(node), layer, dict(extras))
            continue
        light = node.get("extensions", {}).get(LIGHTS)
        light = light and glb.document["extensions"][LIGHTS]["lights"][light["light"]]
        yield SceneNode(node["name"], meshes[mesh], _matrix(node), layer, extras, light, owner)


def _proxies(data: bytes, layer: str, loose: Mask | None) -> Iterator[SceneNode]:
    """Each triangle of the `loose` nodes is a piece by itself."""
    glb, material = read_glb(data), plain_material(layer)
    for node, (primitive,) in zip(glb.nodes, glb.meshes, strict=True):
        owners, counts = np.array(node["extras"].pop(PIECES_KEY)).T
        pieces = np.repeat(np.arange(len(owners)), counts)
        owners = owners[pieces]
        if loose is not None:
            pieces = pieces + loose[owners].cumsum()
        part = ScenePart(material, {"positions": primitive.positions}, primitive.triangles, owners, pieces)
        yield SceneNode(node["name"], [part], _matrix(node), layer, node["extras"])


def _with_paths(table: Json, document: Json, rename: Callable[..., str], slot: str = "") -> Json:
    found = {
        key: _with_paths(value, document, rename, key) if isinstance(value, dict) else value
        for key, value in table.items()
    }
    if "index" in found:
        texture = document["textures"][found["index"]]
        path = document["images"][texture["source"]]["uri"].replace("../", "shards/")
        found["index"] = rename(path, use=_USES[slot])
        found["sampler"] = document["samplers"][texture["sampler"]]
    return found


def _material(table: Json) -> SceneMaterial:
    found = table | table["pbrMetallicRoughness"] | table.get("extensions", {})
    brightness = found.get(EMISSIVE_STRENGTH, {}).get("emissiveStrength", 1)
    return SceneMaterial(
        name=found["name"],
        color=tuple(found["baseColorFactor"][:3]),
        opacity=found["baseColorFactor"][3],
        metallic=found["metallicFactor"],
        roughness=found.get("roughnessFactor", 1),
        emission=tuple(brightness * channel for channel in found.get("emissiveFactor", (0, 0, 0))),
        alpha_mode=found.get("alphaMode", "OPAQUE"),
        alpha_cutoff=found.get("alphaCutoff", 0.5),
        double_sided=found.get("doubleSided", False),
        unlit=UNLIT in found,
        textures=tuple(_texture(use, found[key]) for key, use in _USES.items() if key in found),
        stored=json.dumps(table),
    )


def _texture(use: str, slot: Json) -> SceneTexture:
    moved = slot.get("extensions", {}).get(TRANSFORM)
    transform = transform_of([*moved["offset"], moved["rotation"], *moved["scale"]]) if moved else Transform()
    sampler = sampler_of([slot["sampler"].get(key, 0) for key in SAMPLER_CODES])
    strength = slot.get("scale" if use == "normal" else "strength", 1)
    return SceneTexture(use, slot["index"], Mapping(transform, sampler, slot.get("texCoord", 0)), strength)


def _matrix(node: Json) -> Floats:
    turned_axes = rotation_axes(np.array(node.get("rotation", (0.0, 0.0, 0.0, 1.0))))
    scale = np.array(node.get("scale", (1, 1, 1)))
    return np.vstack([turned_axes * scale[:, None], node.get("translation", (0, 0, 0))])
