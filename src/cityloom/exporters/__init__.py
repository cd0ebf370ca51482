"""A result, or a part of one, as files that engines open. Clients read this table, so it loads no exporter."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

#: Each one's name and pieces. One must be read to its end before the next is asked for.
ExportFiles = Iterator[tuple[str, Iterable[bytes]]]
#: A file beside the main one that has this in its first line may be replaced by a later export.
STAMP = b"cityloom export, format 1"


class ExportFormat(NamedTuple):
    #: In this package. It has `write(scenes, stem) -> ExportFiles`, where `stem` names what the scenes share.
    module: str
    media_type: str
    #: The endings of the files beside the main one, or in folders there. With any, the service sends a zip archive.
    beside: tuple[str, ...] = ()
    #: Reads a file's length from its first bytes, so that the service can announce it.
    length: Callable[[bytes], int] | None = None
    #: The coarsest hierarchy that it takes, whatever is asked for: "building" or "item". None allows combined meshes.
    by: str | None = None
    #: The extra that installs what its module imports, such as "usd" for `cityloom[usd]`.
    extra: str | None = None
    #: The most square metres of city, and the most triangles, that one scene may have.
    most_area: float | None = None
    most_triangles: int | None = None
    #: The hierarchy that it is given if none is asked for.
    usual_by: str | None = None
    #: Whether a mesh can have a lightmap's UVs beside its own.
    has_second_uvs: bool = False


#: By the ending of the main file.
FORMATS = {
    "glb": ExportFormat(
        "glb", "model/gltf-binary", has_second_uvs=True, length=lambda head: int.from_bytes(head[8:12], "little")
    ),
    "obj": ExportFormat("obj", "model/obj", beside=("mtl", "png", "jpg")),
    "usdc": ExportFormat(
        "usd",
        "application/octet-stream",
        beside=("usdc", "png", "jpg"),
        usual_by="item",
        extra="usd",
        has_second_uvs=True,
    ),
    "usdz": ExportFormat("usd", "model/vnd.usdz+zip", usual_by="item", extra="usd", has_second_uvs=True),
    "xml": ExportFormat(
        "mjcf", "application/xml", beside=("obj", "png"), by="item", most_area=100_000, most_triangles=500_000
    ),
}
