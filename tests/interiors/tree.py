"""Reads tree files as docs/tree-format.md describes them, with none of cityloom's code."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from tests.encode.trees import read_tree
from tests.pipeline.cities import layer_files


class Tree:
    """One shard's nodes, and the leaves of all its layers. A box is its lowest and highest corner in the city."""

    def __init__(self, path, onto=None):
        """`onto` are three axes, as rows, along which to measure instead of the city's."""
        self._turn = np.eye(3) if onto is None else onto.T
        self.file = read_tree(path)
        self.nodes = self.file["nodes"]
        self.axes = self.file["axes"] @ self._turn
        self._starts = self.file["starts"]["origin"].T
        self._run_firsts = [run["first"] for run in self.file["attributes"]]
        self.boxes = self._boxes(self.nodes, self.nodes["start"])
        self.origins = (self.nodes["origin"].T + self._starts[self.nodes["start"]]) @ self._turn
        self._ways = {}
        self._by_parent = np.argsort(self.nodes["parent"], kind="stable")
        self._child_firsts = np.searchsorted(self.nodes["parent"][self._by_parent], np.arange(len(self.boxes) + 1))

        layers = [self.file, *([self.file["interior"]] if "interior" in self.file else [])]
        tables = [layer["leaves"] for layer in layers]
        self._leaves = {name: np.concatenate([table[name] for table in tables], axis=-1) for name in tables[0]}
        self.leaf_nodes, self.leaf_materials = self._leaves["node"], self._leaves["material"]
        self.leaf_is_interior = np.arange(len(self.leaf_nodes)) >= len(tables[0]["node"])

    @cached_property
    def leaf_boxes(self):
        return self._boxes(self._leaves, self.nodes["start"][self.leaf_nodes])

    @cached_property
    def draws(self):
        """For each node, whether it has leaves of its own."""
        return np.bincount(self.leaf_nodes, minlength=len(self.boxes)) > 0

    def leaf_scopes(self, leaves):
        """The middles of some leaves, and the three edges of each as rows."""
        edges = self.axes[self._leaves["axes"][leaves]] * self._leaves["size"].T[leaves, :, None]
        return self.leaf_boxes[leaves].mean(axis=1), edges

    def leaf_is(self, *primitives):
        codes = [code for code, name in enumerate(self.file["primitives"]) if name in primitives]
        return np.isin(self._leaves["primitive"], codes)

    @cached_property
    def _forms(self):
        """For each upright node that has an outline, its polygons' rings in shares of its x and z."""
        table, forms = self.file["outlines"], defaultdict(list)
        rings = np.split(table["points"] * [1, -1] + [0, 1], np.cumsum(table["rings"]["size"], dtype=int))
        for form, is_hole, ring in zip(table["rings"]["form"].tolist(), table["rings"]["hole"], rings, strict=False):
            if is_hole:
                forms[form][-1].append(ring)
            else:
                forms[form].append([ring])
        is_upright = table["axis"] == 1
        pairs = zip(table["node"][is_upright].tolist(), table["form"][is_upright].tolist(), strict=True)
        return {row: forms[form] for row, form in pairs}

    def polygons(self, rows):
        """Some upright nodes as they are seen from above, in x and z."""
        rows = np.asarray(rows, int)
        corners = self.origins[rows][:, ::2]
        edges = (self.axes[self.nodes["axes"][rows]] * self.nodes["size"].T[rows, :, None])[:, ::2, ::2]
        found = shapely.polygons(corners[:, None] + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ edges)
        for place, row in enumerate(rows.tolist()):
            if row in self._forms:
                parts = ([corners[place] + ring @ edges[place] for ring in part] for part in self._forms[row])
                found[place] = shapely.union_all([shapely.Polygon(outer, holes) for outer, *holes in parts])
        return found

    def _boxes(self, table, starts):
        low = (table["origin"].T + self._starts[starts]) @ self._turn
        high = low.copy()
        for axis in range(3):
            edge = self.axes[table["axes"], axis] * table["size"][axis, :, None]
            low += edge.clip(max=0)
            high += edge.clip(min=0)
        return np.stack([low, high], axis=1)

    def is_named(self, *names):
        return np.isin(self.nodes["name"], [code for code, name in enumerate(self.file["names"]) if name in names])

    def named(self, *names):
        return [Node(self, int(row)) for row in np.flatnonzero(self.is_named(*names))]

    def children(self, row):
        return self._by_parent[self._child_firsts[row] : self._child_firsts[row + 1]].tolist()

    def below(self, row, names):
        if names not in self._ways:
            # Mark the way down to every such node, so that a search visits nothing else.
            is_named = self.is_named(*names)
            rows, ways = np.flatnonzero(is_named), defaultdict(set)
            while len(rows):
                parents = self.nodes["parent"][rows]
                for parent, child in zip(parents.tolist(), rows.tolist(), strict=True):
                    ways[parent].add(child)
                rows = np.unique(parents[parents >= 0])
            self._ways[names] = is_named, {parent: sorted(children) for parent, children in ways.items()}
        is_named, ways = self._ways[names]
        children = ways.get(row, ())
        return [found for child in children for found in ([child] if is_named[child] else self.below(child, names))]

    def owners(self, *names):
        """For each node, the row of the nearest node of these names at or above it; or -1."""
        is_owner, rows = self.is_named(*names), np.arange(len(self.boxes))
        while (climbing := (rows >= 0) & ~is_owner[rows]).any():
            rows[climbing] = self.nodes["parent"][rows[climbing]]
        return rows

    def leaves_by(self, *names):
        """The indices of the leaves at or below each node of these names, by its row."""
        owners = self.owners(*names)[self.leaf_nodes]
        order = np.argsort(owners, kind="stable")
        rows, firsts = np.unique(owners[order], return_index=True)
        return dict(zip(rows.tolist(), np.split(order, firsts[1:]), strict=True))

    def attribute(self, row, name):
        while row >= 0:
            run = self.file["attributes"][max(0, bisect_right(self._run_firsts, row) - 1)]
            if 0 <= row - run["first"] < run["count"] and name in run["values"]:
                return _value_at(run["values"][name], row - run["first"])
            row = int(self.nodes["parent"][row])
        return None


@dataclass(frozen=True)
class Node:
    """`node["level"]` is an attribute in force there, or None."""

    tree: Tree
    row: int

    def __getitem__(self, attribute):
        return self.tree.attribute(self.row, attribute)

    def __repr__(self):
        room = f" ({self['room_type']})" if self["room_type"] else ""
        return f"{self.name}{room} {self.id} {self.box.round(2).tolist()}"

    def _column(self, name):
        return self.tree.nodes[name][..., self.row]

    @property
    def name(self):
        return self.tree.file["names"][self._column("name")]

    @property
    def id(self):
        return f"{self.tree.file['starts']['id'][self._column('start')]}:{int(self._column('key')):016x}"

    @property
    def rule(self):
        return self.tree.file["rules"][self._column("rule")] if self._column("rule") >= 0 else None

    @property
    def box(self):
        return self.tree.boxes[self.row]

    @property
    def centre(self):
        return self.box.mean(axis=0)

    @property
    def polygon(self):
        return self.tree.polygons([self.row])[0]

    @property
    def size(self):
        return self._column("size")

    @property
    def axes(self):
        return self.tree.axes[self._column("axes")]

    @property
    def parent(self):
        return Node(self.tree, int(self._column("parent"))) if self._column("parent") >= 0 else None

    @property
    def children(self):
        return [Node(self.tree, row) for row in self.tree.children(self.row)]

    def above(self, *names):
        """The nearest ancestor of one of these names, or None."""
        node = self.parent
        while node and node.name not in names:
            node = node.parent
        return node

    def below(self, *names):
        """The descendants of these names, apart from those within another such."""
        return [Node(self.tree, row) for row in self.tree.below(self.row, names)]

    def before(self, depth, width=None, side=(2, 1)):
        """The box that lies against its front, or against the `side` that is given as an axis and a sign."""
        axis, sign = side
        outward, along = sign * self.axes[axis], self.axes[2 - axis]
        middle = self.centre + outward * self.size[axis] / 2
        half = along * (self.size[2 - axis] if width is None else width) / 2 + [0, self.size[1] / 2, 0]
        return np.sort([middle - half, middle + half + outward * depth], axis=0)

    def ahead(self, distance):
        """The point in x and z that lies some way before its middle, at any angle."""
        return (self.centre + distance * self.axes[2])[::2]


def polygons_of(nodes):
    return nodes[0].tree.polygons([node.row for node in nodes]) if nodes else np.empty(0, object)


def trees_of(folder):
    return (Tree(path) for path in layer_files(folder, "tree").values())


def _value_at(value, place):
    if "cases" in value:
        return _value_at(value["cases"][value["codes"][place]], place)
    if "items" in value:
        return [_value_at(item, place) for item in value["items"]]
    if "numbers" in value:
        return value["numbers"][place].item()
    return bool(value["flags"][place]) if "flags" in value else value["same"]
