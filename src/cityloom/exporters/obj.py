"""Wavefront OBJ, with an MTL file. What MTL cannot say goes behind "#:", where only cityloom's own reader looks."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.images import has_alpha
from cityloom.assets.mapping import CLAMP, Mapping
from cityloom.exporters import STAMP, ExportFiles
from cityloom.exporters.request import word
from cityloom.exporters.scene import ExportScene, SceneMaterial, SceneTexture, flattened

#: It also tells cityloom's reader that the colours are linear.
_HEADER = b"# %s\n" % STAMP
_ROWS_AT_ONCE = 16_384
#: For each use of a texture, its statement and its name in a grammar's material.
_MAPS = {
    "color": ("map_Kd", "texture"),
    "emission": ("map_Ke", "emissive_texture"),
    "normal": ("map_Bump", "normal_texture"),
    "metallic_roughness": ("#: map_metallic_roughness", "metallic_roughness_texture"),
    "occlusion": ("#: map_occlusion", "occlusion_texture"),
}


def write(scenes: Iterable[ExportScene], stem: str) -> ExportFiles:
    """The scenes share one MTL file and its textures."""
    names: dict[SceneMaterial, str] = {}
    taken: set[str] = set()

    def name_of(material: SceneMaterial) -> str:
        if material not in names:
            name = word(material.name)
            names[material] = f"{name}.{len(names)}" if name in taken else name
            taken.add(names[material])
        return names[material]

    for scene in scenes:
        yield scene.file, _geometry(scene, f"{stem}.mtl", name_of)
    blocks = ("\n".join(["", f"newmtl {name}", *_statements(one, scene.texture), ""]) for one, name in names.items())
    yield f"{stem}.mtl", [_HEADER, "".join(blocks).encode()]
    images = {_file(texture): texture.path for one in names for texture in _textures(one)}
    yield from ((file, [scene.texture(path)]) for file, path in images.items())


def _geometry(scene: ExportScene, library: str, name_of: Callable[[SceneMaterial], str]) -> Iterator[bytes]:
    """An object for each mesh, and a group, which Unity splits by. OBJ has no place for attachments and lights."""
    credit = "".join(f"# {line}\n" for line in (scene.credit or "").splitlines())
    head, next_numbers = _HEADER + f"{credit}mtllib {library}\n".encode(), np.ones(3, np.int64)
    for node in flattened(scene.nodes()):
        yield head + f"o {node.name}\ng {node.name}\n".encode()
        head = b""
        for part, turned in zip(node.parts, node.baked().parts, strict=True):
            columns: list[tuple[str, NDArray[Any]]] = [("v %.4f %.4f %.4f\n", node.points(part))]
            if "normals" in part.vertices:
                uvs = part.vertices["uvs"] * [1, -1] + [0, 1]  # its v points up
                columns += [("vt %.4f %.4f\n", uvs), ("vn %.4f %.4f %.4f\n", turned.vertices["normals"])]
            corners = []
            for kind, (line, values) in enumerate(columns):
                # Flat faces share a few normals. Positions stay apart, or importers would drop coincident faces.
                distinct, places = _distinct(values) if kind else (values, np.arange(len(values)))
                yield from _lines(line, distinct)
                corners.append(places[part.triangles] + next_numbers[kind])
                next_numbers[kind] += len(distinct)
            yield f"usemtl {name_of(part.material)}\n".encode()
            corner = " " + "/".join(["%d"] * len(columns))
            yield from _lines(f"f{corner * 3}\n", np.stack(corners, axis=2).reshape(len(part.triangles), -1))


def _distinct(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The rows that differ as they are printed, and each row's place among those."""
    rounded = np.round(values, 4) + 0.0
    order, places = np.lexsort(rounded.T), np.empty(len(values), np.intp)
    is_new = np.append(True, np.diff(rounded[order], axis=0).any(axis=1))
    places[order] = np.cumsum(is_new) - 1
    return rounded[order[is_new]], places


def _lines(line: str, rows: NDArray[Any]) -> Iterator[bytes]:
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[first : first + _ROWS_AT_ONCE]
        yield (line * len(some) % tuple(some.ravel().tolist())).encode()


def _statements(material: SceneMaterial, read: Callable[[str], bytes]) -> Iterator[str]:
    yield from ("Kd {:g} {:g} {:g}".format(*material.color), "Ke {:g} {:g} {:g}".format(*material.emission))
    yield from ("Ks 0.5 0.5 0.5", f"Ns {1000 * (1 - material.roughness) ** 2:g}", f"d {material.opacity:g}", "illum 2")
    yield from (f"Pr {material.roughness:g}", f"Pm {material.metallic:g}")
    if material.alpha_mode == "MASK":
        yield f"#: alpha_cutoff {material.alpha_cutoff:g}"
    yield from (f"#: {flag} 1" for flag in ("double_sided", "unlit") if getattr(material, flag))
    for texture in _textures(material):
        (statement, field), file = _MAPS[texture.use], " ".join([*_options(texture), _file(texture)])
        yield f"{statement} {file}"
        # Importers take an image with no alpha for a mask in shades of grey.
        if texture.use == "color" and material.alpha_mode != "OPAQUE" and has_alpha(read(texture.path)):
            yield f"map_d {file}"
        if texture.use == "occlusion" and texture.strength != 1:
            yield f"#: occlusion_strength {texture.strength:g}"
        if texture.mapping != Mapping():
            (offset, rotation, scale), sampler, _ = texture.mapping
            yield f"#: mapping_of_{field} " + " ".join(map(str, (*offset, rotation, *scale, *sampler)))


def _textures(material: SceneMaterial) -> Iterator[SceneTexture]:
    """OBJ has one set of UVs."""
    return (texture for texture in material.textures if not texture.mapping.uv_set)


def _file(texture: SceneTexture) -> str:
    return "textures/" + texture.path.rpartition("/")[2]


def _options(texture: SceneTexture) -> Iterator[str]:
    """As much of a mapping as MTL can say."""
    ((u, v), _, (across, down)), sampler, _ = texture.mapping
    if (u, v, across, down) != (0, 0, 1, 1):
        yield f"-s {across:g} {down:g} 1 -o {u:g} {1 - down - v:g} 0"
    if sampler.wrap_s == sampler.wrap_t == CLAMP:
        yield "-clamp on"
    if texture.use == "normal" and texture.strength != 1:
        yield f"-bm {texture.strength:g}"
