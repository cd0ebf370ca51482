"""Derives a grammar's text in memory, and gives back plain nodes and leaves.

Of these tests, only this file knows the engine's internals.
"""

import importlib
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from textwrap import dedent, indent
from unittest import mock

import numpy as np

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.engine.meter import Meter
from cityloom.engine.values import Cases
from cityloom.mesh.copies import prototypes_of, written_out
from cityloom.pipeline.plans import plan
from cityloom.spec.parser import parse_spec

IMPORTS = "from cityloom.rules import Material, Shape, flex, material, param, rule\n"
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


@dataclass(frozen=True)
class Node:
    """`origin` is measured from the tile's lowest corner. `attributes` holds only those set on this node."""

    tile: str
    key: int
    path: tuple[str, ...]
    rule: str | None
    origin: tuple
    axes: tuple
    size: tuple
    attributes: dict

    @property
    def name(self):
        return self.path[-1]


@dataclass(frozen=True)
class Leaf:
    node: Node
    primitive: str
    material: object
    origin: tuple
    axes: tuple
    size: tuple
    #: What makes it differ from its primitive, if anything does.
    patch: bytes = b""


@dataclass
class Derived:
    nodes: list[Node]
    leaves: list[Leaf]
    diagnostics: list[Diagnostic]
    prototypes: int = 0

    def named(self, name):
        return [node for node in self.nodes if node.name == name]

    def values(self, name, attribute="value"):
        return [node.attributes[attribute] for node in self.named(name)]

    def counts(self):
        """How many nodes below the start shapes have each name."""
        return Counter(node.name for node in self.nodes if len(node.path) > 1)

    def by_key(self):
        """The nodes in a form that does not depend on the order in which they were made."""
        return {node.key: node for node in self.nodes}


def grammar(text):
    """Indented text as a file. Its line 1 holds the imports, and the text's first line is line 2."""
    return IMPORTS + dedent(text).lstrip("\n")


def start_rule(body, top=""):
    """A file whose rule for "Start" has this body. The shape is `s`, and `col` is its tile's column."""
    head = f'{IMPORTS}STONE = material("stone")\n{dedent(top)}\n@rule("Start")\ndef start(s, col):\n'
    return head + indent(dedent(body).lstrip("\n"), "    ") + "\n"


def derive(*sources, **options):
    """Derive a row of square tiles. The files are named a.py, b.py and so on."""
    planned, trees, diagnostics = _run(sources, **options)
    derived = Derived([], [], [*planned.diagnostics, *diagnostics])
    for tree in trees:
        nodes = _nodes(tree)
        derived.nodes += nodes
        derived.leaves += _leaves(written_out(tree, prototypes_of(tree), tree.prototypes.copies, Meter())[0], nodes)
        derived.prototypes += tree.prototypes.count
    return derived


def diagnose(*sources, **options):
    """All that is said about some grammars, whether or not they compile and run."""
    try:
        planned, _, diagnostics = _run(sources, **options)
    except InputError as error:
        return error.diagnostics
    return [*planned.diagnostics, *diagnostics]


@contextmanager
def batches_of(lanes):
    """Make the engine cut its work into batches this small."""
    holders = [
        module
        for name, module in sys.modules.items()
        if name.startswith("cityloom.engine") and hasattr(module, "BATCH")
    ]
    assert holders, "the engine's batch size has moved"
    with ExitStack() as stack:
        for module in holders:
            stack.enter_context(mock.patch.object(module, "BATCH", lanes))
        yield


#: Slips that a batched engine could make: what each replaces, and a function from that to its faulty version.
PLANTED_FAULTS = {
    "turns share a key": (
        "frame:Frame.expand",
        lambda expand: lambda frame, lanes, turn, salt: expand(frame, lanes, turn * 0, salt),
    ),
    "a join forgets a variable": (
        "frame:Frame.join",
        lambda join: lambda frame, parts, names: join(frame, parts, sorted(names)[:-1]),
    ),
    "a lane takes its neighbour's attributes": (
        "queue:merge",
        lambda merge: (
            lambda meter, size, parts: merge(meter, size, [(size - 1 - lanes[::-1], value) for lanes, value in parts])
        ),
    ),
    "sides run the other way": (
        "shapes:quarter_turn",
        lambda turn: lambda shapes, quarters: turn(shapes, (4 - quarters) % 4),
    ),
}


def planted(fault):
    """A context in which the engine has one of the PLANTED_FAULTS."""
    target, spoil = PLANTED_FAULTS[fault]
    module, path = target.split(":")
    owner = importlib.import_module(f"cityloom.engine.{module}")
    *classes, name = path.split(".")
    for part in classes:
        owner = getattr(owner, part)
    return mock.patch.object(owner, name, spoil(getattr(owner, name)))


def _run(sources, *, goal="Start", tiles=1, tile_size=10.0, tiles_per_shard=None, seed=0, params=None, budget=None):
    spec = {
        "seed": seed,
        "grammars": [{"name": f"{chr(ord('a') + place)}.py", "source": text} for place, text in enumerate(sources)],
        "grid": {"width": tiles, "length": 1, "tile_size": tile_size, "goal": goal},
        "params": params or {},
        "output": {"region_size": min(10_000, tile_size * (tiles_per_shard or tiles))},
    }
    planned = plan(parse_spec(spec))
    trees, diagnostics = [], []
    for shard in range(planned.shards):
        tree, remarks = planned.engine.derive(planned.goal, planned.source.starts(shard), seed, Meter(budget))
        trees.append(tree)
        diagnostics += remarks
    return planned, trees, diagnostics


def _scopes(tree, rows):
    """Each row's origin, axes and size, with rounding error removed so that tests can use ==."""
    columns = tree.place(rows, rows.corner).T, tree.axes[rows.basis], rows.size.T
    origins, axes, sizes = ((np.round(column, 9) + 0.0).tolist() for column in columns)
    return zip(map(tuple, origins), (tuple(map(tuple, three)) for three in axes), map(tuple, sizes), strict=True)


def _nodes(tree):
    attributes = {
        run.first + lane: {name: _in_lane(value, lane) for name, value in run.values.items()}
        for run in tree.attributes
        for lane in range(run.size)
    }
    columns = (getattr(tree.nodes, name).tolist() for name in ("parent", "start", "name", "rule", "key"))
    nodes = []
    for parent, start, name, rule, key, scope in zip(*columns, _scopes(tree, tree.nodes), strict=True):
        path = (*(nodes[parent].path if parent >= 0 else ()), tree.names[name])
        label = tree.rules[rule] if rule >= 0 else None
        nodes.append(Node(tree.start_ids[start], key, path, label, *scope, attributes.get(len(nodes), {})))
    return nodes


def _leaves(tree, nodes):
    columns = (getattr(tree.leaves, name).tolist() for name in ("node", "primitive", "material", "patch"))
    patches = [b"", *(b"".join((field + 0.0).tobytes() for field in patch) for patch in tree.patches[1:])]
    return [
        Leaf(nodes[node], tree.primitives[primitive].name, tree.materials[material], *scope, patches[patch])
        for node, primitive, material, patch, scope in zip(*columns, _scopes(tree, tree.leaves), strict=True)
    ]


def _in_lane(value, lane):
    if isinstance(value, Cases):
        return _in_lane(value.options[value.codes[lane]], lane)
    if isinstance(value, np.ndarray):
        return value[lane].item()
    return [_in_lane(item, lane) for item in value] if isinstance(value, tuple) else value
