"""The meshes and textures beside the models. A name ends in a digest, so that models and exports can share a folder."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import Image

from cityloom.assets.images import encode_image
from cityloom.exporters import STAMP, ExportFiles
from cityloom.exporters.mjcf.markup import Z_UP
from cityloom.exporters.request import word
from cityloom.exporters.scene import SceneMaterial, ScenePart, SceneTexture
from cityloom.exporters.solids.skin import numbered
from cityloom.geometry.primitives import Floats

#: MuJoCo refuses a mesh with fewer.
_LEAST_VERTICES = 4


class SharedFiles:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._images: dict[str, str] = {}
        self._unwritten: list[tuple[str, list[bytes]]] = []

    def mesh(self, part: ScenePart, about: str) -> str:
        return self._named(f"meshes/{word(about).lower()}", "obj", _obj(part))

    def texture(self, path: str, about: str, read: Callable[[str], bytes]) -> str:
        if path not in self._images:
            png = encode_image(Image.open(io.BytesIO(read(path))).convert("RGB")).data
            self._images[path] = self._named(f"textures/{word(about).lower()}", "png", png)
        return self._images[path]

    def unwritten(self) -> ExportFiles:
        """Those that have been named since the last call."""
        files, self._unwritten = self._unwritten, []
        return iter(files)

    def _named(self, stem: str, ending: str, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()[:12]
        if digest not in self._names:
            self._names[digest] = f"{stem}-{digest}.{ending}"
            self._unwritten.append((self._names[digest], [data]))
        return self._names[digest]


def color_texture(material: SceneMaterial) -> SceneTexture | None:
    """The only kind that MuJoCo's own renderer draws."""
    return next((texture for texture in material.textures if texture.use == "color"), None)


def _obj(part: ScenePart) -> bytes:
    part = _with_backs(part) if part.material.double_sided else part
    columns = {"v": part.vertices["positions"] @ Z_UP}
    if texture := color_texture(part.material):
        columns["vt"] = _uvs(part, texture)
    if "normals" in part.vertices:
        columns["vn"] = part.vertices["normals"] @ Z_UP
    lines, corners = [f"# {STAMP.decode()}\n"], []
    for keyword, values in columns.items():
        rounded = np.rint(values * 10_000).astype(np.int64)
        _, firsts, places = np.unique(numbered(rounded), return_index=True, return_inverse=True)
        rows = rounded[np.resize(firsts, max(len(firsts), _LEAST_VERTICES if keyword == "v" else 0))] / 10_000
        lines.append(f"{keyword}{' %.9g' * rows.shape[1]}\n" * len(rows) % tuple(rows.ravel().tolist()))
        corners.append(places[part.triangles] + 1)
    corner = " " + "/".join("%d" if keyword in columns else "" for keyword in ("v", "vt", "vn")).rstrip("/")
    lines.append(f"f{corner * 3}\n" * len(part.triangles) % tuple(np.stack(corners, axis=2).ravel().tolist()))
    return "".join(lines).encode()


def _with_backs(part: ScenePart) -> ScenePart:
    """MuJoCo draws only the fronts of triangles."""
    vertices = {name: np.vstack([rows, -rows if name == "normals" else rows]) for name, rows in part.vertices.items()}
    backs = part.triangles[:, ::-1].astype(np.intp) + len(part.vertices["positions"])
    return replace(part, vertices=vertices, triangles=np.vstack([part.triangles, backs]))


def _uvs(part: ScenePart, texture: SceneTexture) -> Floats:
    """With the texture's transform applied, and v up."""
    (offset, rotation, scale), _, uv_set = texture.mapping
    uvs = part.vertices.get("second_uvs" if uv_set else "uvs", part.vertices["uvs"])
    turn = np.array([[np.cos(rotation), -np.sin(rotation)], [np.sin(rotation), np.cos(rotation)]])
    return np.asarray(((uvs * np.array(scale)) @ turn + offset) * [1, -1] + [0, 1])
