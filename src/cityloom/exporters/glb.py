"""One plain, self-contained GLB of any size, in bounded memory.

Its JSON comes first and describes all that follows, so the nodes are gone through twice: once for the JSON, which
waits in temporary files, and once for the bytes.
"""

import hashlib
import json
import struct
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.encode.glb import gltf_asset
from cityloom.encode.materials import Json, extensions_of
from cityloom.encode.objects import LIGHTS
from cityloom.exporters import ExportFiles
from cityloom.exporters.scene import ExportScene, SceneNode, ScenePart
from cityloom.mesh.proxies.tags import TAG
from cityloom.results.glb import ATTRIBUTES
from cityloom.storage.streams import PIECE_BYTES

#: A GLB's header holds its length in 32 bits.
MOST_BYTES = 2**32 - 1
#: Three vertices of 32 bytes, and their indices.
_LEAST_FACE_BYTES = 102
#: A lightmap takes the second set of UVs, and a model's own second set moves up.
_ATTRIBUTES = ATTRIBUTES | {"third_uvs": "TEXCOORD_2"}
#: A city has few models, but no end of different things. So only the meshes of the last so many are remembered.
_MOST_THINGS = 50_000


def write(scenes: Iterable[ExportScene], stem: str) -> ExportFiles:
    written: set[str] = set()
    for scene in scenes:
        shared: set[str] = set()
        yield scene.file, _pieces(scene, shared)
        yield from ((path, [scene.texture(path)]) for path in sorted(shared - written))
        written |= shared


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        hint = "export an --area at a time, a lower --lod, --no-interiors, --each Tile, or OBJ, which has no limit"
        raise InputError(Diagnostic("error", "this would pass 4 GB, which is the most that a GLB can hold", hint=hint))


def _pieces(scene: ExportScene, shared: set[str]) -> Iterator[bytes]:
    """Every fault that can be foreseen is raised before the first. `shared` gets the textures that it leaves out."""
    _check_size(_LEAST_FACE_BYTES * scene.least_faces)
    with ExitStack() as stack:
        lists: dict[str, IO[bytes]] = {}

        def add(key: str, entry: object) -> None:
            if key not in lists:
                lists[key] = stack.enter_context(SpooledTemporaryFile(PIECE_BYTES))
            lists[key].write(b"," * bool(lists[key].tell()) + json.dumps(entry, separators=(",", ":")).encode())

        encoder = _Encoder(scene, add, shared)
        for node in scene.nodes():
            encoder.root(node)
            _check_size(encoder.length)
        head: Json = {"asset": gltf_asset(scene.credit), "scene": 0}
        head["buffers"] = [{"byteLength": encoder.length}]
        if encoder.extensions:
            head["extensionsUsed"] = sorted(encoder.extensions)
        text: list[bytes | IO[bytes]] = [json.dumps(head).encode()[:-1], b',"scenes":[{"nodes":[']
        text += [lists.pop("roots"), b"]}]"]
        for key, entries in lists.items():
            before, after = (f'"extensions":{{"{LIGHTS}":{{', b"}}") if key == "lights" else ("", b"")
            text += [f',{before}"{key}":['.encode(), entries, b"]" + after]
        size = sum(len(piece) if isinstance(piece, bytes) else piece.tell() for piece in text) + 1
        text.append(b"}" + b" " * (-size % 4))
        size += -size % 4
        _check_size(28 + size + encoder.length)
        yield struct.pack("<4sIII4s", b"glTF", 2, 28 + size + encoder.length, size, b"JSON")
        for piece in text:
            if isinstance(piece, bytes):
                yield piece
            else:
                piece.seek(0)
                yield from iter(partial(piece.read, PIECE_BYTES), b"")
    yield struct.pack("<I4s", encoder.length, b"BIN\0")
    encoder = _Encoder(scene, lambda key, entry: None, shared)
    for node in scene.nodes():
        if data := b"".join(encoder.root(node)):
            yield data


class _Encoder:
    """Hands each entry of the JSON's lists to `add`. Materials, images, lights and models are written once."""

    def __init__(self, scene: ExportScene, add: Callable[[str, object], None], shared: set[str]) -> None:
        self._scene, self._add, self._shared = scene, add, shared
        self._things = OrderedDict[Hashable, int]()
        self.length, self.counts = 0, Counter[str]()
        self.extensions: set[str] = set()
        self._known: dict[tuple[str, Hashable], int] = {}
        self._chunks: list[bytes | memoryview] = []

    def root(self, node: SceneNode) -> list[bytes | memoryview]:
        """What a node that has no parent adds to the binary chunk."""
        self._chunks = []
        self._new("roots", self._node(node))
        return self._chunks

    def _node(self, node: SceneNode) -> int:
        entry: Json = {"name": node.name} | ({"extras": node.extras} if node.extras else {})
        if not np.array_equal(node.matrix[:3], np.eye(3)):
            entry["matrix"] = np.column_stack([node.matrix, [0, 0, 0, 1]]).ravel().tolist()
        elif node.matrix[3].any():
            entry["translation"] = node.matrix[3].tolist()
        if node.light:
            self.extensions.add(LIGHTS)
            entry["extensions"] = {LIGHTS: {"light": self._once("lights", json.dumps(node.light), lambda: node.light)}}
        if node.parts:
            entry["mesh"] = self._mesh_number(node)
        if node.children:
            entry["children"] = [self._node(child) for child in node.children]
        return self._new("nodes", entry)

    def _mesh_number(self, node: SceneNode) -> int:
        if (shared := node.shared_mesh) is None:
            return self._new("meshes", self._mesh(node))
        if node.owner is not None:
            return self._once("meshes", shared, partial(self._mesh, node))
        if (key := hashlib.sha256(repr(shared).encode()).digest()) not in self._things:
            self._things[key] = self._new("meshes", self._mesh(node))
            if len(self._things) > _MOST_THINGS:
                self._things.popitem(last=False)
        self._things.move_to_end(key)
        return self._things[key]

    def _mesh(self, node: SceneNode) -> Json:
        return {"name": node.name, "primitives": [self._primitive(part) for part in node.parts]}

    def _primitive(self, part: ScenePart) -> Json:
        attributes = {}
        for name, values in part.vertices.items():
            about: Json = {"componentType": 5126, "type": f"VEC{values.shape[1]}"}
            if name == "positions":
                about |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
            attributes[_ATTRIBUTES[name]] = self._accessor(np.ascontiguousarray(values, "<f4"), 34962, about)
        kind, code = ("<u2", 5123) if len(part.vertices["positions"]) < 2**16 else ("<u4", 5125)
        indices = self._accessor(part.triangles.astype(kind).ravel(), 34963, {"componentType": code, "type": "SCALAR"})
        material = self._once("materials", part.material.stored, partial(self._material, part.material.stored))
        extras = {"extras": {TAG: part.occlusion}} if part.occlusion else {}
        return {"attributes": attributes, "indices": indices, "material": material} | extras

    def _material(self, text: str) -> Json:
        material: Json = json.loads(text, object_hook=self._slot)
        self.extensions |= extensions_of(material)
        return material

    def _slot(self, table: Json) -> Json:
        if "index" in table:
            path, sampler = table["index"], table.pop("sampler")
            texture = {
                "source": self._once("images", path, partial(self._embed, path)),
                "sampler": self._once("samplers", json.dumps(sampler), lambda: sampler),
            }
            table["index"] = self._once("textures", json.dumps(texture), lambda: texture)
        return table

    def _embed(self, path: str) -> Json:
        folder, _, file = path.partition("/")
        named = {"name": file.rpartition(".")[0]} if folder == "textures" else {}
        if self._scene.shares_textures:
            self._shared.add(path)
            return {"uri": path, **named}
        kind = "image/png" if path.endswith(".png") else "image/jpeg"
        return {"bufferView": self._view(self._scene.texture(path)), "mimeType": kind, **named}

    def _accessor(self, array: NDArray[Any], target: int, about: Json) -> int:
        view = self._view(array.data.cast("B"), target=target)
        return self._new("accessors", {"bufferView": view, "count": len(array), **about})

    def _view(self, data: bytes | memoryview, **about: int) -> int:
        number = self._new("bufferViews", {"buffer": 0, "byteOffset": self.length, "byteLength": len(data), **about})
        self._chunks += [data, bytes(-len(data) % 4)]
        self.length += len(data) + -len(data) % 4
        return number

    def _once(self, key: str, identity: Hashable, make: Callable[[], object]) -> int:
        if (key, identity) not in self._known:
            self._known[key, identity] = self._new(key, make())
        return self._known[key, identity]

    def _new(self, key: str, entry: object) -> int:
        self._add(key, entry)
        self.counts[key] += 1
        return self.counts[key] - 1
