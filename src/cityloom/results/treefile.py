"""Reads one shard's parse tree."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from cityloom.base import limits
from cityloom.base.mechanics import is_nodes_own
from cityloom.base.names import folded
from cityloom.base.roles import BY_WORD, ROLE, Role, role_of
from cityloom.encode.tree import FORMAT
from cityloom.engine.builtins.models import MODEL_NODE
from cityloom.engine.hierarchy import Hierarchy, Mask
from cityloom.engine.tree import node_id
from cityloom.geometry.indices import Rows
from cityloom.results.attributes import Attributes
from cityloom.results.columns import DamagedTreeError, unpack
from cityloom.results.outlines import Outline, StoredOutlines
from cityloom.results.pieces import copied_leaves
from cityloom.results.scopes import Scope, Scopes

#: Those of one GLB, by name.
Tables = Mapping[str, Any]
_MOST_TRIANGLES = 4 * limits.VERTICES


class Node(TypedDict):
    """A node in city coordinates, with the attributes in force at it."""

    id: str
    parent: str | None
    name: str
    role: str | None
    rule: str | None
    ontology: list[str]
    origin: list[float]
    axes: list[list[float]]
    size: list[float]
    attributes: dict[str, Any]
    #: Only where it does not fill its box.
    outline: NotRequired[Outline]


def triangle_owners(tables: Tables, draws: Rows | slice = slice(None)) -> Rows:
    """The node that made each triangle of some draws. A draw is a run of leaves that have equally many."""
    firsts, counts, each = (tables["draws"][name][draws].astype(np.intp) for name in ("first", "count", "triangles"))
    if (counts * np.maximum(each, 1.0)).sum() > _MOST_TRIANGLES:
        raise DamagedTreeError("it draws more triangles than a shard can have")
    place_in_draw = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    leaves = np.repeat(firsts, counts) + place_in_draw
    return np.repeat(tables["leaves"]["node"][leaves], np.repeat(each, counts))


def instance_owners(tables: Mapping[str, Any]) -> dict[int, Rows]:
    """For each glTF node that has instances, the node that made each."""
    if "instances" not in tables:
        return {}
    first, instances = tables["objects"]["first"] + len(tables["objects"]["node"]), tables["instances"]
    return dict(enumerate(np.split(instances["node"], np.cumsum(instances["count"], dtype=np.intp))[:-1], first))


class TreeFile(Hierarchy):
    """A tree file's columns, each of which is decompressed when it is first needed."""

    def __init__(self, data: bytes) -> None:
        #: `bytes` is the memory that it takes once every column has been read.
        self._file, self.bytes = unpack(data, FORMAT)
        self._nodes = self._file["nodes"]
        self.names = self._file["names"]
        if (self.parents >= np.arange(len(self))).any():  # a walk up the tree would never end
            raise DamagedTreeError("a node comes before its parent")
        self.attributes = Attributes(self._file["attributes"], len(self))

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def parents(self) -> NDArray[np.int32]:
        return np.asarray(self._nodes["parent"])

    @property
    def name_numbers(self) -> NDArray[np.int32]:
        return np.asarray(self._nodes["name"])

    @cached_property
    def roles(self) -> NDArray[np.uint8]:
        roles = np.array([role_of(name) for name in self.names], np.uint8)[self.name_numbers]
        for word, role in BY_WORD.items() if ROLE in self.attributes.names() else ():
            roles[self.declaring(word)] = role
        return np.asarray(roles)

    def declaring(self, word: str) -> Mask:
        """Which nodes were given a role by a grammar."""
        return self.attributes.compare(ROLE, word)[1] & (word in BY_WORD)

    def named_like(self, part: str) -> Mask:
        """Which nodes have some text in their name, in any letter case."""
        matches = np.array([folded(part) in folded(found) for found in self.names])
        return np.asarray(matches[self._nodes["name"]])

    def depth_first(self, wanted: Mask) -> list[int]:
        """The wanted nodes' rows, in the order that `nodes` gives them."""
        rows: list[int] = self.order[wanted[self.order]].tolist()
        return rows

    @cached_property
    def order(self) -> Rows:
        """Every row, depth first."""
        order = np.empty(len(self), np.intp)
        order[self.subtrees()[0]] = np.arange(len(self))
        return order

    def subtrees(self) -> tuple[Rows, Rows]:
        """Each node's place in depth-first order, and how many places it fills with all that is below it."""
        by_parent = np.argsort(self.parents, kind="stable")
        parents, levels = self.parents[by_parent], []
        in_level = parents < 0
        while len(rows := by_parent[in_level]):
            levels.append(rows)
            reached = np.zeros(len(self) + 1, bool)  # the last entry is that of -1, the roots' parent
            reached[rows] = True
            in_level = reached[parents]
        # A node comes straight after its parent and the whole subtrees of its elder siblings.
        sizes = np.ones(len(self) + 1, np.intp)
        for rows in reversed(levels):
            np.add.at(sizes, self.parents[rows], sizes[rows])
        places = np.full(len(self) + 1, -1)
        for rows in levels:
            above, earlier_in_level = self.parents[rows], np.cumsum(sizes[rows]) - sizes[rows]
            eldest_sibling = np.searchsorted(above, above)
            places[rows] = places[above] + 1 + earlier_in_level - earlier_in_level[eldest_sibling]
        return places[:-1], sizes[:-1]

    def find(self, wanted: str) -> int | None:
        """The row of the node with an id, if it is in this tree."""
        return next((row for row in self.candidates(wanted) if self.id(row) == wanted), None)

    def candidates(self, wanted: str) -> list[int]:
        """The few rows that may have an id: the roots, and those with the key that it ends in."""
        key = wanted.rpartition(":")[2]
        possible = self.parents < 0
        if re.fullmatch("[0-9a-f]{16}", key):
            possible |= self._nodes["key"] == np.uint64(int(key, 16))
        rows: list[int] = np.flatnonzero(possible).tolist()
        return rows

    def drawing(self) -> Mask:
        """Which nodes have leaves of their own."""
        draws = np.zeros(len(self), bool)
        for layer in self._layers():
            draws[layer["leaves"]["node"]] = True
            if "pieces" in layer:
                draws[layer["pieces"]["copies"]["node"]] = True
        return draws

    def leaves(self, wanted: Mask) -> Iterator[tuple[int, Scope]]:
        """The wanted nodes' own leaves, each with its node's row."""
        for found in self.leaf_scopes(wanted):
            columns = found.nodes, found.origins.T, found.axes[found.basis], found.sizes.T
            for row, origin, axes, size in zip(*(column.tolist() for column in columns), strict=True):
                yield row, Scope(origin=origin, axes=axes, size=size)

    def scopes(self, rows: Rows | slice = slice(None)) -> Scopes:
        """Those of nodes."""
        return self._scopes_in(self._nodes, np.arange(len(self), dtype=np.int32), rows)

    @property
    def ground(self) -> Tables | None:
        """The triangles of its real ground, if it has any."""
        found: Tables | None = self._file.get("ground")
        return found

    def drawing_ground(self) -> Mask:
        """Which nodes are surfaces of real ground."""
        draws = np.zeros(len(self), bool)
        draws[self.ground["node"] if self.ground else []] = True
        return draws

    def drawn_scopes(self, with_ground: bool = True) -> Iterator[Scopes]:
        """Those of the models, and of each layer's leaves."""
        yield self.scopes(np.flatnonzero(self.named(MODEL_NODE)))
        yield from self.leaf_scopes(np.ones(len(self), bool), with_ground)

    def leaf_scopes(self, wanted: Mask, with_ground: bool = True) -> Iterator[Scopes]:
        """Those of the wanted nodes' own leaves, a table at a time."""
        for layer in self._layers():
            is_given = wanted[owner := layer["leaves"]["node"]]
            if self.ground and not with_ground:
                is_given &= (np.array(self._file["primitives"]) != "ground")[layer["leaves"]["primitive"]]
            yield self._scopes_in(layer["leaves"], owner, np.flatnonzero(is_given))
            if "pieces" in layer:
                yield copied_leaves(layer["pieces"], self.scopes(), wanted)

    def _scopes_in(self, table: Mapping[str, Any], nodes: NDArray[np.int32], rows: Rows | slice) -> Scopes:
        """Those of some rows of a table of nodes or of leaves, whose origins are stored from their start shape's."""
        origins = table["origin"][:, rows] + self._file["starts"]["origin"][:, self._nodes["start"][nodes[rows]]]
        return Scopes(nodes[rows], origins, table["size"][:, rows], table["axes"][rows], self._file["axes"])

    def _layers(self) -> list[Mapping[str, Any]]:
        tables = (self._file, *(self._file[key] for key in self._file if key != "axes"))
        return [table for table in tables if isinstance(table, Mapping) and "draws" in table]

    def having(self, key: str, wanted: object) -> Mask:
        """At which nodes an attribute is in force with a value."""
        return self.inherited(*self.attributes.compare(key, wanted))

    def centres(self) -> NDArray[np.float64]:
        """Shape (3, nodes), in city coordinates."""
        halves = np.einsum("kn,nkj->jn", self._nodes["size"] / 2, self._file["axes"][self._nodes["axes"]])
        return np.asarray(np.round(self.scopes().origins + halves, 9))

    def tables(self, layer: str, lod: int = 0) -> Tables:
        """The `leaves`, `draws` and `objects` of one GLB. Below full detail, `leaves` has only `node`."""
        full: Tables = self._file if layer == "exterior" else self._file[layer]
        return full["levels"][lod - 1] if lod else full

    def owner(
        self, layer: str, node: int, primitive: int, triangle: int, lod: int = 0, instance: int | None = None
    ) -> int | None:
        """The node that made a triangle of a layer's GLB, if there is such a triangle."""
        tables = self.tables(layer, lod)
        objects, draws = tables["objects"], tables["draws"]
        if 0 <= node - objects["first"] < len(objects["node"]):
            return int(objects["node"][node - objects["first"]])
        if (copies := instance_owners(tables).get(node)) is not None:
            return int(copies[instance]) if instance is not None and 0 <= instance < len(copies) else None
        owners = triangle_owners(tables, np.flatnonzero((draws["mesh"] == node) & (draws["primitive"] == primitive)))
        return int(owners[triangle]) if 0 <= triangle < len(owners) else None

    def nodes(self, wanted: Mask) -> Iterator[Node]:
        """The wanted nodes, depth first."""
        children: dict[int, list[int]] = {}
        needed = np.flatnonzero(self.at_or_above(wanted))
        for row, parent in zip(needed.tolist(), self.parents[needed].tolist(), strict=True):
            children.setdefault(parent, []).append(row)
        origins, outlines = np.round(self.scopes().origins, 9) + 0.0, StoredOutlines(self._file.get("outlines"))
        stack: list[tuple[int, str | None, list[str], dict[str, Any]]] = [
            (row, None, [], {}) for row in children.get(-1, [])[::-1]
        ]
        while stack:
            row, parent_id, above, inherited = stack.pop()
            own_id, ontology = self.id(row), [*above, self.names[self._nodes["name"][row]]]
            attributes = inherited | self.attributes.of(row)
            passed = {name: value for name, value in attributes.items() if not is_nodes_own(name, value)}
            stack += [(child, own_id, ontology, passed) for child in children.get(row, [])[::-1]]
            if wanted[row]:
                rule, role = self._nodes["rule"][row], Role(self.roles[row])
                node = Node(
                    id=own_id,
                    parent=parent_id,
                    name=ontology[-1],
                    role=role.word if role else None,
                    rule=self._file["rules"][rule] if rule >= 0 else None,
                    ontology=list(ontology),
                    origin=origins[:, row].tolist(),
                    axes=self._file["axes"][self._nodes["axes"][row]].tolist(),
                    size=[round(side, 9) for side in self._nodes["size"][:, row].tolist()],
                    attributes=dict(sorted(attributes.items())),
                )
                if outline := outlines.of(row, node["origin"], node["axes"], node["size"]):
                    node["outline"] = outline
                yield node

    def id(self, row: int) -> str:
        start: str = self._file["starts"]["id"][self._nodes["start"][row]]
        return node_id(start, self.parents[row], int(self._nodes["key"][row]))
