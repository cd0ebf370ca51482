"""What picking a building gives: its node's id, name and attributes, as a table of EXT_structural_metadata."""

import json
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.encode.materials import Json
from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Cases, Lanes, Named, Value, width
from cityloom.mesh.scene import Scene

MESH_FEATURES, METADATA = "EXT_mesh_features", "EXT_structural_metadata"
INSTANCE_FEATURES = "EXT_instance_features"
#: Describing a node takes as long as compressing so many vertices, and one more for each character.
_NODE_AS_VERTICES = 50


class Feature(NamedTuple):
    id: str
    name: str
    #: One JSON object, since attributes have any names, and one of them may differ in type from node to node.
    attributes: str


class PickTable(NamedTuple):
    """`ids` has a row of the table for every vertex of some meshes, in order."""

    table: Sequence[Feature]
    ids: NDArray[np.integer[Any]]


class Buildings:
    """A shard's features, for all its layers and levels. They are worked out when first asked for."""

    def __init__(self, tree: ParseTree) -> None:
        self._tree = tree

    def charge(self, meter: Meter) -> None:
        """Make the table now. Inherited attributes are repeated in every row, so its text counts as stored values."""
        self._table = describe(self._tree, self._rows, meter)

    @cached_property
    def _rows(self) -> Lanes:
        return np.flatnonzero(self._tree.buildings == np.arange(len(self._tree.nodes)))

    @cached_property
    def _table(self) -> list[Feature]:
        return describe(self._tree, self._rows)

    @cached_property
    def of_node(self) -> NDArray[np.uint32]:
        """Each node's row of the table."""
        numbers = np.zeros(len(self._tree.nodes), np.uint32)
        numbers[self._rows] = np.arange(len(self._rows))
        return numbers[self._tree.buildings]

    def features(self, scene: Scene) -> PickTable:
        """Those of a scene's combined meshes."""
        stretches = scene.combined.stretches
        sizes = [len(found.primitive.positions) for found in stretches]
        each = np.repeat(np.array(sizes, np.intp), [found.end - found.first for found in stretches])
        return PickTable(self._table, np.repeat(self.of_node[scene.tree.leaves.node[scene.combined.order]], each))


def describe(tree: ParseTree, rows: Lanes, meter: Meter | None = None) -> list[Feature]:
    """Some nodes, each with all the attributes that are in force at it."""
    firsts = [run.first for run in tree.attributes]
    in_force: dict[int, Json] = {-1: {}}
    features = []
    for node, node_id in zip(rows.tolist(), tree.node_ids(rows), strict=True):
        chain = [node]
        while chain[-1] not in in_force:
            chain.append(int(tree.nodes.parent[chain[-1]]))
        attributes = in_force[chain.pop()]
        for row in reversed(chain):
            if place := bisect_right(firsts, row):
                first, count, values = tree.attributes[place - 1]
                if row < first + count:
                    if meter:
                        meter.charge(prices.ATTRIBUTE_DESCRIBED, width(tuple(values.values())) + len(attributes) // 32)
                    attributes = attributes | {name: _entry(value, row - first) for name, value in values.items()}
            in_force[row] = attributes
        text = json.dumps(attributes, separators=(",", ":"))
        if meter:
            meter.add(values=len(text) // 2, packed=_NODE_AS_VERTICES + len(text))
        features.append(Feature(node_id, tree.names[tree.nodes.name[node]], text))
    return features


def _entry(value: Value, lane: int) -> Any:
    if isinstance(value, Cases):
        return _entry(value.options[value.codes[lane]], lane)
    if isinstance(value, tuple):
        return [_entry(item, lane) for item in value]
    plain = value[lane].item() if isinstance(value, np.ndarray) else value
    if isinstance(plain, float) and plain.is_integer() and abs(plain) <= 2**53:
        return int(plain)
    return plain.name if isinstance(plain, Named) else plain


def encode_table(table: Sequence[Feature], add_view: Callable[[NDArray[Any]], int]) -> Json:
    """The extension's part of a document."""
    columns = {}
    for name, texts in zip(Feature._fields, zip(*table, strict=True), strict=True):
        encoded = [text.encode() for text in texts]
        columns[name] = {
            "values": add_view(np.frombuffer(b"".join(encoded), np.uint8)),
            "stringOffsets": add_view(np.cumsum([0, *map(len, encoded)], dtype=np.uint32)),
        }
    properties = {name: {"type": "STRING", "required": True} for name in columns}
    return {
        "schema": {"id": "cityloom", "classes": {"node": {"properties": properties}}},
        "propertyTables": [{"class": "node", "count": len(table), "properties": columns}],
    }
