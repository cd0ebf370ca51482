"""A scene's layers: one if it is small, and otherwise a root with a payload for each shard."""

import hashlib
from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pxr import Sdf, Tf

from cityloom.base.errors import StoreError
from cityloom.exporters import STAMP, ExportFiles
from cityloom.exporters.scene import ExportScene, SceneNode
from cityloom.exporters.usd.geometry import GeometryWriter
from cityloom.exporters.usd.materials import MaterialLibrary
from cityloom.exporters.usd.physics import write_scene
from cityloom.exporters.usd.prims import RESERVED, PrimWriter, descendants
from cityloom.exporters.usd.specs import TYPES, PrimNames, apply, attribute, define, vectors, writable
from cityloom.storage.streams import PIECE_BYTES

#: Several shards share a layer up to so many triangles.
MOST_IN_ONE_LAYER = 250_000


def layer_files(scene: ExportScene, library: MaterialLibrary) -> ExportFiles:
    """The root layer comes last."""
    roots, first, triangles = iter(scene.nodes()), deque[SceneNode](), 0
    while (triangles <= MOST_IN_ONE_LAYER or len(first) < 2) and (root := next(roots, None)) is not None:
        first.append(root)
        triangles += sum(len(part.triangles) for node in descendants(root) for part in node.parts)
    layer, names = _new_layer("World", scene.credit), PrimNames(RESERVED)
    world = define(layer.pseudoRoot, "World", "Xform")
    world.kind = "assembly"
    # Beside the default prim, so that a stage which refers to this one keeps its own.
    write_scene(layer.pseudoRoot)
    if triangles <= MOST_IN_ONE_LAYER or len(first) < 2:
        writer = PrimWriter(GeometryWriter(world.path, library, "./", descendants(*first)))
        for root in first:
            writer.root(world, names.new(root.name), root)
        writer.finish(layer)
    else:
        folder = f"{scene.file.removesuffix('.usdc')}_shards"
        while (root := first.popleft() if first else next(roots, None)) is not None:
            yield from _payload(define(world, names.new(root.name), "Xform"), root, folder, scene.credit, library)
    with TemporaryDirectory() as temporary:
        yield scene.file, _pieces(_saved(layer, temporary))


def _payload(
    prim: Sdf.PrimSpec, root: SceneNode, folder: str, credit: str | None, library: MaterialLibrary
) -> ExportFiles:
    """A shard's layer opens alone too. Its name ends in its hash, so it never replaces a file that differs."""
    layer = _new_layer(prim.name, credit)
    path = Sdf.Path.absoluteRootPath.AppendChild(prim.name)
    writer = PrimWriter(GeometryWriter(path, library, "../", descendants(root)))
    bounds = writer.root(layer.pseudoRoot, prim.name, root)
    writer.finish(layer)
    # What shows while the payload is not loaded: its kind, its place and its box.
    inner = layer.GetPrimAtPath(path)
    if inner.kind:
        prim.kind = inner.kind
    for step in inner.attributes:
        if step.name.startswith("xformOp"):
            attribute(prim, step.name, step.typeName, step.default, uniform=step.name == "xformOpOrder")
    if np.isfinite(bounds).all():
        apply(prim, "GeomModelAPI")
        attribute(prim, "extentsHint", TYPES.Float3Array, vectors(bounds))
    with TemporaryDirectory() as temporary:
        with (saved := _saved(layer, temporary)).open("rb") as file:
            name = (
                f"{folder}/{prim.name.lower().strip('_')}-{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}.usdc"
            )
        prim.payloadList.Prepend(Sdf.Payload(f"./{name}"))
        yield name, _pieces(saved)


def _new_layer(default_prim: str, credit: str | None) -> Sdf.Layer:
    layer = Sdf.Layer.CreateAnonymous(".usdc")
    layer.defaultPrim = default_prim
    for key, value in (("upAxis", "Z"), ("metersPerUnit", 1.0), ("kilogramsPerUnit", 1.0)):
        layer.pseudoRoot.SetInfo(key, value)
    layer.customLayerData = {"creator": STAMP.decode()} | ({"copyright": writable(credit)} if credit else {})
    return layer


def _saved(layer: Sdf.Layer, folder: str) -> Path:
    """USD writes its binary format only to a file."""
    path = Path(folder, "layer.usdc")
    try:
        layer.Export(str(path))
    except Tf.ErrorException as error:
        raise StoreError(f"cannot write a temporary file in {path.parent.parent}: is the disk full?") from error
    return path


def _pieces(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, PIECE_BYTES), b"")
