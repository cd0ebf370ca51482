"""The scene's nodes as the things that become bodies, each with all its meshes and its convex pieces."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from cityloom.encode.proxies import SUFFIXES
from cityloom.exporters.mjcf.markup import within
from cityloom.exporters.scene import SceneNode
from cityloom.exporters.solids import convex_pieces
from cityloom.geometry.primitives import Floats

_MOST_REMEMBERED = 4096


@dataclass(eq=False)
class Rigid:
    node: SceneNode
    #: What it is fixed or jointed to. None for a root, and for a loose thing.
    parent: "Rigid | None"
    #: Its matrix in the scene.
    frame: Floats
    #: Its meshes and lights, each with its matrix in this thing's frame.
    contents: list[SceneNode] = field(default_factory=list)
    pieces: list[Floats] = field(default_factory=list)
    children: list["Rigid"] = field(default_factory=list)

    @property
    def is_loose(self) -> bool:
        return self.node.joint is None and self.node.body is not None and self.node.body.moves

    @property
    def drawn(self) -> list[SceneNode]:
        return [mesh for mesh in self.contents if mesh.parts and mesh.layer not in SUFFIXES]

    def upward(self) -> Iterator["Rigid"]:
        """It, and all that it hangs on."""
        yield self
        yield from self.parent.upward() if self.parent else ()

    def downward(self) -> Iterator["Rigid"]:
        yield self
        for child in self.children:
            yield from child.downward()


class RigidMaker:
    """It remembers the pieces of the meshes that it met last, as most things are copies."""

    def __init__(self) -> None:
        self._known = OrderedDict[tuple[object, ...], list[Floats]]()

    def things(self, root: SceneNode) -> list[Rigid]:
        """Each comes after its parent."""
        # A body cannot be scaled, so what is no thing goes into one that is.
        root = root if _is_thing(root) else SceneNode(root.name, [], np.eye(4, 3), children=[root])
        found = list(_things(root, None, root.matrix))
        for thing in found:
            thing.pieces = self._pieces(thing)
        return found

    def _pieces(self, thing: Rigid) -> list[Floats]:
        drawn, kind = thing.drawn, thing.node.kind
        key = kind, *((part.key, mesh.matrix.tobytes()) for mesh in drawn for part in mesh.parts)
        if key not in self._known:
            parts = [part for mesh in drawn for part in mesh.baked().parts]
            self._known[key] = convex_pieces(SceneNode("", parts, np.eye(4, 3), kind=kind))
            if len(self._known) > _MOST_REMEMBERED:
                self._known.popitem(last=False)
        self._known.move_to_end(key)
        return self._known[key]


def _is_thing(node: SceneNode) -> bool:
    return bool(node.kind or node.joint or node.body)


def _things(node: SceneNode, parent: Rigid | None, frame: Floats) -> Iterator[Rigid]:
    yield (thing := Rigid(node, parent, frame))
    if thing.is_loose:
        thing.parent = None
    elif parent:
        parent.children.append(thing)
    yield from _below(thing, node, np.eye(4, 3))


def _below(thing: Rigid, node: SceneNode, matrix: Floats) -> Iterator[Rigid]:
    if (node.parts or node.light) and not node.extras.get("cityloom_lod"):
        thing.contents.append(replace(node, matrix=matrix, children=[]))
    for child in node.children:
        placed = within(child.matrix, matrix)
        if _is_thing(child):
            yield from _things(replace(child, matrix=placed), thing, within(placed, thing.frame))
        else:
            yield from _below(thing, child, placed)
