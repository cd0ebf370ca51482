"""The parse tree, as columns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.model import LoadedModel
from cityloom.base import limits
from cityloom.engine.bases import Axes, Bases
from cityloom.engine.growing import GrowingArray
from cityloom.engine.hierarchy import Hierarchy
from cityloom.engine.keys import Keys
from cityloom.engine.meter import Meter
from cityloom.engine.outlines.table import Fronts, Outlines
from cityloom.engine.patches import Patches, plain_patches
from cityloom.engine.shapes import Shapes
from cityloom.engine.values import Column, Lanes, Value
from cityloom.geometry.indices import gather
from cityloom.geometry.primitives import Primitive
from cityloom.geometry.rings import Rings
from cityloom.rules import Material

Indices = NDArray[np.int32]
#: Shape (3, n): a row for each axis.
Triples = NDArray[np.float64]
#: The name, in lower case, of the nodes that are lights.
LIGHT = "light"
_Item = TypeVar("_Item", bound=Hashable)


@dataclass
class _Columns:
    """Scopes. A corner is measured along the scope's own axes, from the origin of the start shape above it."""

    corner: Triples
    size: Triples
    basis: Indices
    _TYPES: ClassVar[dict[str, type]] = {"corner": np.float64, "size": np.float64, "key": np.uint64, "role": np.uint8}

    def __len__(self) -> int:
        return len(self.basis)

    @classmethod
    def empty(cls, rows: int) -> Self:
        shapes = {field.name: (3, rows) if field.name in ("corner", "size") else (rows,) for field in fields(cls)}
        return cls(**{name: np.empty(shape, cls._TYPES.get(name, np.int32)) for name, shape in shapes.items()})

    @classmethod
    def join(cls, some: Sequence[Self]) -> Self:
        return cls(**{name: np.concatenate([vars(one)[name] for one in some], axis=-1) for name in vars(some[0])})

    def take(self, rows: NDArray[np.integer] | slice) -> Self:
        if isinstance(rows, slice):
            return type(self)(**{name: column[..., rows] for name, column in vars(self).items()})
        rows, taken = rows.astype(np.intp, copy=False), {}
        for name, column in vars(self).items():
            if column.ndim == 1:
                taken[name] = gather(column, rows)
            else:  # a row at a time: given a strided array, np.take would first copy the whole of it
                taken[name] = np.empty((3, len(rows)))
                for axis in range(3):
                    column[axis].take(rows, out=taken[name][axis], mode="clip")
        return type(self)(**taken)


@dataclass
class Nodes(_Columns):
    """A parent comes before its children. `parent` is -1 for a start shape, and `rule` where no rule ran."""

    parent: Indices
    start: Indices
    depth: Indices
    name: Indices
    rule: Indices
    key: Keys
    role: NDArray[np.uint8]


@dataclass
class Leaves(_Columns):
    """Each is a primitive stretched over a scope."""

    node: Indices
    primitive: Indices
    material: Indices
    patch: Indices


class Copies(NamedTuple):
    """Each is a prototype's leaves, drawn by a node and along its axes."""

    node: Lanes
    prototype: Lanes
    #: Shape (3, copies): where the prototype's origin lies, measured as the node's corner is.
    origin: Triples
    scale: NDArray[np.float64]

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Copies":
        return Copies(self.node[rows], self.prototype[rows], self.origin[:, rows], self.scale[rows])


class Prototypes(NamedTuple):
    """What rules with `variants` have drawn. A leaf's `node` is its prototype's number."""

    count: int  # type: ignore[assignment]
    leaves: Leaves
    copies: Copies


class AttributeRun(NamedTuple):
    """The attributes that were set on `size` nodes in a row."""

    first: int
    size: int
    values: dict[str, Value]


class NodeOutlines(NamedTuple):
    """The outlines of some nodes, each across one of its axes. `forms` are in the unit square, seen from its tip."""

    nodes: Lanes
    axis: Lanes
    form: Lanes
    forms: Rings


class Placements(NamedTuple):
    """Copies of a model, one at each of some nodes and along its axes. Pivots are in city coordinates."""

    model: LoadedModel
    nodes: Lanes
    pivots: Triples
    scales: Triples


@dataclass
class ParseTree(Hierarchy):
    """One shard's derivation. The columns of nodes and leaves index the lists and `axes`."""

    start_ids: list[str]
    #: Shape (3, starts), in city coordinates.
    start_origins: Triples
    nodes: Nodes
    leaves: Leaves
    placements: list[Placements]
    attributes: list[AttributeRun]
    axes: Axes
    names: list[str]
    rules: list[str]
    primitives: list[Primitive]
    materials: list[Material]
    patches: Patches
    outlines: NodeOutlines
    prototypes: Prototypes

    @property
    def leaf_count(self) -> int:
        """With those of every copy, and one for each model."""
        count, leaves, copies = self.prototypes
        copied = np.bincount(leaves.node, minlength=count)[copies.prototype].sum()
        return len(self.leaves) + int(copied) + sum(len(placed.nodes) for placed in self.placements)

    @cached_property
    def axis_columns(self) -> NDArray[np.float64]:
        """`axes` with shape (9, bases), to take columns from."""
        return np.ascontiguousarray(self.axes.reshape(-1, 9).T)

    @property
    def parents(self) -> Indices:
        return self.nodes.parent

    @property
    def name_numbers(self) -> Indices:
        return self.nodes.name

    @property
    def roles(self) -> NDArray[np.uint8]:
        return self.nodes.role

    def node_ids(self, rows: Lanes) -> list[str]:
        columns = (column[rows].tolist() for column in (self.nodes.start, self.nodes.parent, self.nodes.key))
        return [node_id(self.start_ids[start], parent, key) for start, parent, key in zip(*columns, strict=True)]

    def place(self, scopes: Nodes | Leaves, along: Triples) -> Triples:
        """Points measured along the scopes' own axes, as x, y and z from their start shapes' origins."""
        axes = gather(self.axis_columns, scopes.basis)
        return np.asarray(along[0] * axes[0:3] + along[1] * axes[3:6] + along[2] * axes[6:9])

    def centres(self, scopes: Nodes | Leaves, start: Indices) -> Triples:
        """The scopes' centres in city coordinates, given their start shapes."""
        return self.place(scopes, scopes.corner + scopes.size / 2) + gather(self.start_origins, start)


def node_id(start_id: str, parent: int, key: int) -> str:
    return start_id if parent < 0 else f"{start_id}:{key:016x}"


class Numbering(Generic[_Item]):
    """Numbers things in the order that they are first seen."""

    def __init__(self) -> None:
        self.items: list[_Item] = []
        self._numbers: dict[_Item, int] = {}

    def __getitem__(self, item: _Item) -> int:
        number = self._numbers.setdefault(item, len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number


_Rows = TypeVar("_Rows", Nodes, Leaves)


class Growing(Generic[_Rows]):
    """Columns with room at their ends, which costs nothing until it is touched. The meter keeps them to `limit`."""

    def __init__(self, kind: type[_Rows], limit: int) -> None:
        self._limit = limit
        self.columns: _Rows = kind.empty(min(32_768, limit))
        self.length = 0

    def append(self, rows: int, scopes: Shapes, **values: Column) -> int:
        """Add rows, and return the first one's number."""
        first, self.length = self.length, self.length + rows
        if self.length > len(self.columns):
            old, self.columns = self.columns, self.columns.empty(min(4 * self.length, self._limit))
            for name, column in vars(self.columns).items():
                column[..., :first] = getattr(old, name)[..., :first]
        new, values["basis"] = slice(first, self.length), scopes.basis
        for axis in range(3):
            self.columns.corner[axis, new], self.columns.size[axis, new] = scopes.corner[axis], scopes.size[axis]
        for name, column in vars(self.columns).items():
            if column.ndim == 1:
                column[new] = values[name]
        return first


class TreeBuilder:
    """A parse tree while it grows."""

    def __init__(self, meter: Meter, start_ids: list[str], start_origins: Triples) -> None:
        self.start_ids, self.start_origins = start_ids, start_origins
        self.nodes, self.leaves = Growing(Nodes, limits.NODES), Growing(Leaves, limits.LEAVES)
        self.placements: list[Placements] = []
        self.prototype_leaves, self._prototypes = Growing(Leaves, limits.LEAVES), 0
        self._copies = [Copies(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros((3, 0)), np.zeros(0))]
        self.attributes: list[AttributeRun] = []
        #: What `defer` and edits have set on nodes that already existed, in order.
        self.overlays: list[tuple[Lanes, dict[str, Value]]] = []
        #: What `body` has set on them, which yields to all else.
        self.underlays: list[tuple[Lanes, dict[str, Value]]] = []
        self.bases, self.outlines, self.patches = Bases(meter), Outlines(meter), GrowingArray(plain_patches(1))
        #: For each node that has an outline: the node, the outline's axis, its number and its lie across that.
        #: A node's last row holds, and the number 0 takes its outline away.
        self._outlined = GrowingArray(np.zeros((0, 4), np.intp))
        self.names, self.rules = Numbering[str](), Numbering[str]()
        self.primitives, self.materials = Numbering[Primitive](), Numbering[Material]()

    def add_nodes(self, count: int, s: Shapes, **columns: Column) -> int:
        """Returns the first one's number."""
        first = self.nodes.append(count, s, **columns)
        if s.has_outline:
            self._add_outlines(np.arange(first, first + count), s)
        return first

    def reshape_nodes(self, nodes: Lanes, s: Shapes) -> None:
        """Give some nodes other boxes and outlines."""
        columns = self.nodes.columns
        columns.basis[nodes] = s.basis
        for axis in range(3):
            columns.corner[axis, nodes], columns.size[axis, nodes] = s.corner[axis], s.size[axis]
        self._outlined.add(np.column_stack([nodes, np.zeros((len(nodes), 3), np.intp)]))
        if s.has_outline:
            self._add_outlines(nodes, s)

    def centres(self, rows: Lanes) -> Triples:
        """Those of some nodes, in city coordinates, exactly as the finished tree will give them."""
        nodes = self.nodes.columns.take(rows)
        along, axes = nodes.corner + nodes.size / 2, self.bases.axes(nodes.basis).reshape(-1, 9).T
        from_start = along[0] * axes[0:3] + along[1] * axes[3:6] + along[2] * axes[6:9]
        return np.asarray(from_start + self.start_origins[:, nodes.start])

    def _add_outlines(self, nodes: Lanes, s: Shapes) -> None:
        if fronts := Fronts.outlined(s, len(nodes)):
            rows = nodes[fronts.lanes], fronts.of(s.outline_axis), fronts.shapes.outline, fronts.shapes.lie
            self._outlined.add(np.column_stack(np.broadcast_arrays(*rows)))

    def add_copies(self, copies: Copies, stand_ins: Lanes, first_leaf: int) -> None:
        """The prototypes' leaves from `first_leaf` on were drawn in the names of some nodes, one for each prototype."""
        drawn_by, order = (
            self.prototype_leaves.columns.node[first_leaf : self.prototype_leaves.length],
            stand_ins.argsort(),
        )
        drawn_by[:] = self._prototypes + order[np.searchsorted(stand_ins[order], drawn_by)]
        self._copies.append(copies._replace(prototype=copies.prototype + self._prototypes))
        self._prototypes += len(stand_ins)

    def finish(self) -> ParseTree:
        nodes = self.nodes.columns.take(slice(self.nodes.length))
        leaves = self.leaves.columns.take(slice(self.leaves.length))
        shared = self.prototype_leaves.columns.take(slice(self.prototype_leaves.length))
        copies = Copies(*(np.concatenate(column, axis=-1) for column in zip(*self._copies, strict=True)))
        axes = self.bases.compact(nodes.basis, leaves.basis, shared.basis)
        tables = self.names.items, self.rules.items, self.primitives.items, self.materials.items
        newest_first = self._outlined.rows[::-1]
        outlined = newest_first[np.unique(newest_first[:, 0], return_index=True)[1]]
        outlined = outlined[outlined[:, 2] > 0]
        kinds, form = np.unique(outlined[:, 2:], axis=0, return_inverse=True)
        outlines = NodeOutlines(outlined[:, 0], outlined[:, 1], form.ravel(), self.outlines.in_unit_square(*kinds.T))
        return ParseTree(
            self.start_ids,
            self.start_origins,
            nodes,
            leaves,
            self.placements,
            self.attributes,
            axes,
            *tables,
            self.patches.rows,
            outlines,
            Prototypes(self._prototypes, shared, copies),
        )
