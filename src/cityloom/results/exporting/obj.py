"""Wavefront OBJ, with its materials as MTL."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.results.exporting.request import word
from cityloom.results.exporting.things import Thing

#: An MTL file that begins so may be replaced.
HEADER = b"# cityloom export, format 1\n"
_ROWS_AT_ONCE = 16_384


class Library:
    """The materials of the OBJ files that share one MTL file, and the textures that those use."""

    def __init__(self, name: str) -> None:
        self.name = name
        #: Each one's name beside the MTL file, by its path in the result.
        self.textures: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()
        self._lines: list[str] = []

    def __getitem__(self, material: str) -> str:
        if material not in self._names:
            table = json.loads(material)
            name = word(table["name"])
            name = self._names[material] = f"{name}.{len(self._names)}" if name in self._taken else name
            self._taken.add(name)
            self._lines += ["", f"newmtl {name}", *self._statements(table)]
        return self._names[material]

    def text(self) -> bytes:
        return HEADER + "".join(f"{line}\n" for line in self._lines).encode()

    def _statements(self, material: dict[str, Any]) -> Iterator[str]:
        pbr = material["pbrMetallicRoughness"]
        *color, opacity = pbr["baseColorFactor"]
        roughness = pbr.get("roughnessFactor", 1)
        yield "Kd {:g} {:g} {:g}".format(*color)
        yield "Ke {:g} {:g} {:g}".format(*material.get("emissiveFactor", (0, 0, 0)))
        yield from ("Ks 0.5 0.5 0.5", f"Ns {1000 * (1 - roughness) ** 2:g}", f"d {opacity:g}", "illum 2")
        yield from (f"Pr {roughness:g}", f"Pm {pbr['metallicFactor']:g}")
        slots = pbr.get("baseColorTexture"), material.get("emissiveTexture"), material.get("normalTexture")
        for statement, slot in zip(("map_Kd", "map_Ke", "map_Bump"), slots, strict=True):
            if slot:
                self.textures[slot["index"]] = "textures/" + slot["index"].rpartition("/")[2]
                yield f"{statement} {self.textures[slot['index']]}"


def write_obj(things: Iterable[Thing], library: Library) -> Iterator[bytes]:
    """An object for each mesh. OBJ has no place for attachments and lights."""
    head, counts = HEADER + f"mtllib {library.name}\n".encode(), np.ones(3, np.int64)
    for thing in (thing for thing in things if thing.parts):
        yield head + f"o {thing.name}\n".encode()
        head = b""
        for part, turned in zip(thing.parts, thing.baked().parts, strict=True):
            columns: list[tuple[str, NDArray[Any]]] = [("v %.4f %.4f %.4f\n", thing.points(part))]
            if "NORMAL" in part.attributes:
                uvs = part.attributes["TEXCOORD_0"] * [1, -1] + [0, 1]  # its v points up
                columns += [("vt %.4f %.4f\n", uvs), ("vn %.4f %.4f %.4f\n", turned.attributes["NORMAL"])]
            corners = []
            for kind, (line, values) in enumerate(columns):
                # Flat faces share a few normals. Positions stay apart, or importers would drop coincident faces.
                distinct, places = _distinct(values) if kind else (values, np.arange(len(values)))
                yield from _lines(line, distinct)
                corners.append(places[part.triangles] + counts[kind])
                counts[kind] += len(distinct)
            yield f"usemtl {library[part.material]}\n".encode()
            corner = " " + "/".join(["%d"] * len(columns))
            yield from _lines(f"f{corner * 3}\n", np.stack(corners, axis=2).reshape(len(part.triangles), -1))


def _distinct(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    rounded = np.round(values, 4) + 0.0
    order, places = np.lexsort(rounded.T), np.empty(len(values), np.intp)
    is_new = np.append(True, np.diff(rounded[order], axis=0).any(axis=1))
    places[order] = np.cumsum(is_new) - 1
    return rounded[order[is_new]], places


def _lines(line: str, rows: NDArray[Any]) -> Iterator[bytes]:
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[first : first + _ROWS_AT_ONCE]
        yield (line * len(some) % tuple(some.ravel().tolist())).encode()
