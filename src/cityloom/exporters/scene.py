"""The scene that every exporter writes: a tree of nodes with transforms, meshes, materials, lights and extras.

It is in metres and right-handed, with y up. A triangle's corners run anticlockwise as seen from its front.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.mapping import Mapping
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats


class SceneTexture(NamedTuple):
    #: "color", "emission", "normal", "metallic_roughness" or "occlusion".
    use: str
    #: Of a PNG or a JPEG, which `ExportScene.texture` reads. Its last part is a safe and unique file name.
    path: str
    mapping: Mapping
    strength: float


class SceneMaterial(NamedTuple):
    """A metallic-roughness material. Colours are linear, and each multiplies its texture."""

    name: str
    color: tuple[float, ...]
    opacity: float
    metallic: float
    roughness: float
    emission: tuple[float, ...]
    #: "OPAQUE", "BLEND", or "MASK" at `alpha_cutoff`.
    alpha_mode: str
    alpha_cutoff: float
    double_sided: bool
    unlit: bool
    textures: tuple[SceneTexture, ...]
    #: All of this in the result's own JSON, but with each texture's path as its `index`, and its `sampler`.
    stored: str


@dataclass(frozen=True, eq=False)
class ScenePart:
    """A mesh's triangles of one material."""

    material: SceneMaterial
    #: A row a vertex: "positions"; if it is drawn, "normals" and "uvs" (v down); perhaps "tangents",
    #: "second_uvs" and "third_uvs".
    vertices: dict[str, NDArray[np.float32]]
    triangles: NDArray[Any]
    #: Each triangle's row in the parse tree (-1 in a model), and for a collider or an occluder its piece's number.
    owners: Rows
    pieces: Rows | None = None
    #: Its tag, in a result that has occluders.
    occlusion: str | None = None

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for equal parts, in whichever shard they are."""
        arrays = b"".join(array.tobytes() for array in (self.triangles, *self.vertices.values()))
        return self.material.stored, self.occlusion, hashlib.sha256(arrays).digest()

    def take(self, rows: NDArray[Any]) -> "ScenePart":
        """Some triangles, with only their vertices."""
        if len(triangles := self.triangles[rows]) == len(self.triangles):
            return self
        used, renumbered = np.unique(triangles, return_inverse=True)
        vertices = {name: values[used] for name, values in self.vertices.items()}
        pieces = None if self.pieces is None else self.pieces[rows]
        return ScenePart(self.material, vertices, renumbered.reshape(-1, 3), self.owners[rows], pieces, self.occlusion)


class SceneJoint(NamedTuple):
    """How a node moves against its parent. It is at 0 as it is drawn. All is in the node's own coordinates."""

    #: "hinge", which turns anticlockwise about its axis by radians, or "slide", which moves along it by metres.
    kind: str
    #: A point on its axis, and that one's unit direction.
    anchor: tuple[float, float, float]
    axis: tuple[float, float, float]
    low: float
    high: float


class SceneBody(NamedTuple):
    """What a simulator must know of a thing."""

    #: Its class, such as "chair" or "door".
    label: str
    #: In kilograms, without the children that have bodies of their own.
    mass: float
    #: Whether it lies loose. One that does not is fixed to its parent, or hangs on its joint.
    moves: bool


@dataclass
class SceneNode:
    """`parts` are its mesh. One with none is a parent, an attachment or a light."""

    name: str
    parts: list[ScenePart]
    #: Shape (4, 3): a point (x, y, z, 1) times this is in its parent's coordinates.
    matrix: Floats
    #: "exterior", "interior", "collider" or "occluder"; empty for a parent.
    layer: str = ""
    extras: dict[str, Any] = field(default_factory=dict)
    #: A point light's linear `color`, `intensity` and `range`.
    light: dict[str, Any] | None = None
    #: For a copy of a model, an attachment or a light, which is never divided: its row in the parse tree.
    owner: int | None = None
    children: list["SceneNode"] = field(default_factory=list)
    #: In a hierarchy, what it stands for: "shard", "building", "floor", "room", "item", a moving "part" or "ground".
    #: With a kind, its matrix is rigid. With none, it is a mesh, a collider or a mark of its parent, and may be scaled.
    kind: str = ""
    joint: SceneJoint | None = None
    body: SceneBody | None = None
    #: In a hierarchy, whether other nodes may have its very parts. Their `owners` are then those of the first.
    is_shared: bool = False
    #: In a hierarchy, its ways in from the street: matrices at the middles of their sills, with z outward.
    entrances: list[Floats] = field(default_factory=list)

    @property
    def shared_mesh(self) -> tuple[object, ...] | None:
        """Equal for the copies of a model or a thing, whose mesh need be written only once. None for other nodes."""
        return tuple(part.key for part in self.parts) if self.owner is not None or self.is_shared else None

    def points(self, part: ScenePart) -> Floats:
        """A part's positions, with the matrix applied."""
        return np.asarray(part.vertices["positions"] @ self.matrix[:3] + self.matrix[3])

    def baked(self) -> "SceneNode":
        """A node that has no children, with its matrix applied to its vertices."""
        parts, turn = [], self.matrix[:3]
        for part in self.parts:
            moved = {"positions": self.points(part)}
            for name, matrix in (("normals", np.linalg.inv(turn).T), ("tangents", turn)):
                if name in part.vertices:
                    directions, signs = part.vertices[name][:, :3] @ matrix, part.vertices[name][:, 3:]
                    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-30)
                    moved[name] = np.hstack([directions, signs])
            rounded = {name: values.astype(np.float32) for name, values in moved.items()}
            parts.append(replace(part, vertices=part.vertices | rounded))
        return replace(self, parts=parts, matrix=np.eye(4, 3))


class ExportScene(NamedTuple):
    """What goes into one file."""

    file: str
    #: The nodes that have no parent. Each call reads them anew, a shard at a time, so keep none of them.
    nodes: Callable[[], Iterable[SceneNode]]
    texture: Callable[[str], bytes]
    #: It has at least so many faces with vertices of their own, which is known before any shard is read.
    least_faces: int = 0
    #: Whom the file must credit.
    credit: str | None = None
    #: Whether it is one of many files, which should keep their textures beside them, each once.
    shares_textures: bool = False


def flattened(nodes: Iterable[SceneNode]) -> Iterator[SceneNode]:
    """For formats with no hierarchy: every node that has a mesh, with its matrix in the scene's coordinates."""
    for node in nodes:
        if node.parts:
            yield replace(node, children=[])
        for child in flattened(node.children):
            yield replace(child, matrix=np.column_stack([child.matrix, [0, 0, 0, 1]]) @ node.matrix)
