"""Wavefront OBJ files.

trimesh reads tidy files well, but misreads tabs, relative indices and faces of mixed forms, and loses vertex colours
that only some vertices have. So it is given a tidied copy, in which each batch of like faces has its own material.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from cityloom.assets.assembly import Floats, Piece
from cityloom.assets.mtl import Finish, read_mtl
from cityloom.assets.polygons import triangulate
from cityloom.assets.source import Source, decode_text
from cityloom.assets.tints import to_linear

#: The statements that matter. A backslash carries one on to the next line.
_STATEMENT = re.compile(r"^[ \t]*(v[tn]?|f|usemtl|mtllib)(?!\S)(.*(?:(?<=\\)\n.*)*)", re.MULTILINE)
_NO_COLOR = "-1 -1 -1"
#: The forms of a face's corners, by whether they have UVs and normals.
_FORMS = {
    (True, True): re.compile(r"(?: [1-9]\d*/[1-9]\d*/[1-9]\d*){3,}"),
    (False, True): re.compile(r"(?: [1-9]\d*//[1-9]\d*){3,}"),
    (True, False): re.compile(r"(?: [1-9]\d*/[1-9]\d*){3,}"),
    (False, False): re.compile(r"(?: [1-9]\d*){3,}"),
}


class _Batch(NamedTuple):
    material: str
    corners: int
    has_uvs: bool
    has_normals: bool


@dataclass
class _Statements:
    """A file's statements, without their keywords."""

    positions: list[str] = field(default_factory=list)
    uvs: list[str] = field(default_factory=list)
    normals: list[str] = field(default_factory=list)
    #: By the index of their position.
    colors: dict[int, str] = field(default_factory=dict)
    faces: dict[_Batch, list[str]] = field(default_factory=lambda: defaultdict(list))
    libraries: list[str] = field(default_factory=list)


def read_obj(source: Source, data: bytes) -> Iterator[Piece]:
    statements = _scan(source, decode_text(data))
    if not statements.faces:
        return
    finishes = read_mtl(source, statements.libraries, {batch.material for batch in statements.faces})
    meshes = _load(source, statements)
    # Colours run to 1 in most files, and to 255 in some.
    full = 255 if any(np.max(mesh.get("vertex_colors", 0)) > 2 for mesh in meshes) else 1
    for batch, mesh in zip(statements.faces, meshes, strict=True):
        uvs, normals, colors = mesh["visual"].uv, mesh.get("vertex_normals"), mesh.get("vertex_colors")
        if (batch.has_uvs and uvs is None) or (batch.has_normals and normals is None):
            raise source.damaged("a face names a UV or a normal that the file does not have")
        finish = finishes.get(batch.material) or Finish(source.plain_material(colors is not None, batch.material))
        # trimesh orders vertices by an unstable sort, which differs between processors. Order them by first use.
        _, first_use = np.unique(mesh["faces"], return_index=True)
        order = np.argsort(first_use)
        yield Piece(
            finish.material,
            mesh["vertices"][order],
            np.argsort(order)[triangulate(mesh["vertices"], mesh["faces"])],
            None if normals is None else normals[order],
            None if uvs is None else _gltf_uvs(np.asarray(uvs)[order], finish),
            None if colors is None else _rgba(colors[order] / full),
        )


def _rgba(srgb: Floats) -> Floats:
    """A vertex that has no colour among others that do is light grey."""
    return np.column_stack([to_linear(np.where((srgb < 0).all(axis=1, keepdims=True), 0.8, srgb)), np.ones(len(srgb))])


def _gltf_uvs(uvs: Floats, finish: Finish) -> Floats:
    u, v = (uvs * finish.scale + finish.offset).T
    return np.column_stack([u, 1 - v])


def _scan(source: Source, text: str) -> _Statements:
    found = _Statements()
    material = ""
    triangles = 0
    for match in _STATEMENT.finditer(text):
        keyword, rest = match[1], match[2].replace("\\\n", " ")
        words = rest.partition("#")[0].split()
        if keyword == "f":
            corners, form = _face(words, found)
            if form is None:
                raise source.damaged(f"{match[0]!r} is not a face")
            found.faces[_Batch(material, len(words), *form)].append(corners)
            triangles += len(words) - 2
            source.check_size(0, triangles)
        elif keyword == "usemtl":
            material = " ".join(rest.split())
        elif keyword == "mtllib":
            # A space may lie within a name, or between two.
            found.libraries += filter(None, re.split(r'(?i)(?<=\.mtl)"?\s+"?', rest.strip().strip('"')))
        elif len(words) < (1 if keyword == "vt" else 3):
            raise source.damaged(f"{match[0]!r} has too few numbers")
        elif keyword == "v":
            if len(words) >= 6:
                found.colors[len(found.positions)] = " ".join(words[3:6])
            found.positions.append(" ".join(words[:3]))
            source.check_size(len(found.positions), 0)
        elif keyword == "vt":
            found.uvs.append(" ".join([*words, "0"][:2]))
        else:
            found.normals.append(" ".join(words[:3]))
    source.check_size(sum(3 * (b.corners - 2) * len(f) for b, f in found.faces.items() if not b.has_normals), 0)
    return found


def _face(words: list[str], found: _Statements) -> tuple[str, tuple[bool, bool] | None]:
    """A face's corners, counted from the start of the file, and their form if they share one."""
    corners = " " + " ".join(words)
    if "-" in corners or "/ " in corners + " ":
        counts = (len(found.positions), len(found.uvs), len(found.normals))
        corners = "".join(" " + _absolute(word.rstrip("/").split("/"), counts) for word in words)
    for form, pattern in _FORMS.items():
        if pattern.fullmatch(corners):
            return corners, form
    return corners, None


def _absolute(indices: list[str], counts: tuple[int, int, int]) -> str:
    pairs = zip(indices, counts, strict=False)
    return "/".join(str(count + 1 + int(index)) if index.startswith("-") else index for index, count in pairs)


def _load(source: Source, found: _Statements) -> list[dict[str, Any]]:
    """trimesh's arrays for each batch, with a vertex for each distinct corner."""
    from trimesh.exchange.obj import load_obj

    lines = ["mtllib batches"]
    for index, position in enumerate(found.positions):
        lines.append(f"v {position} {found.colors.get(index, _NO_COLOR)}" if found.colors else f"v {position}")
    lines += [f"vt {uv}" for uv in found.uvs] + [f"vn {normal}" for normal in found.normals]
    for index, faces in enumerate(found.faces.values()):
        lines += [f"usemtl {index}", "f" + "\nf".join(faces)]
    library: Any = {"batches": "".join(f"newmtl {index}\n" for index in range(len(found.faces)))}
    try:
        loaded = load_obj(io.StringIO("\n".join(lines)), resolver=library)
        meshes = {int(mesh["visual"].material.name): mesh for mesh in loaded["geometry"].values()}
        return [meshes[index] for index in range(len(found.faces))]
    except (IndexError, KeyError):
        raise source.damaged("a face names a vertex that the file does not have") from None
    except ValueError:
        raise source.damaged("a vertex holds something that is not a number") from None
