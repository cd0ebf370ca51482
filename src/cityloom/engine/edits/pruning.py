"""What edits leave to do to a finished tree: nodes to take out with all that is theirs, and roles to settle."""

from dataclasses import replace

import numpy as np

from cityloom.base.roles import BY_WORD, ROLE, role_of
from cityloom.engine import prices
from cityloom.engine.hierarchy import Mask
from cityloom.engine.meter import Meter
from cityloom.engine.tree import AttributeRun, NodeOutlines, ParseTree, Placements
from cityloom.engine.values import Cases, Lanes, take


def pruned(tree: ParseTree, removed: list[Lanes], renamed: list[Lanes], meter: Meter) -> ParseTree:
    """A model's node that was `renamed` has another goal, and loses its model."""
    if renamed:
        keeps_model = ~_among(tree, renamed)
        tree = replace(tree, placements=_placements(tree, keeps_model, np.arange(len(tree.nodes))))
    if not removed:
        return tree
    meter.charge(prices.ROW_PRUNED, len(tree.nodes) + len(tree.leaves))
    meter.step(0, len(tree.attributes) // 4)
    kept = ~tree.at_or_below(_among(tree, removed))
    # The entry past the last is that of -1, the roots' parent.
    rows = np.append(np.cumsum(kept) - 1, -1).astype(np.int32)
    nodes, leaves = tree.nodes.take(np.flatnonzero(kept)), tree.leaves.take(np.flatnonzero(kept[tree.leaves.node]))
    copies, outlined = tree.prototypes.copies.take(kept[tree.prototypes.copies.node]), kept[tree.outlines.nodes]
    outline_rows, axis, form = (column[outlined] for column in tree.outlines[:3])
    return replace(
        tree,
        nodes=replace(nodes, parent=rows[nodes.parent]),
        leaves=replace(leaves, node=rows[leaves.node]),
        placements=_placements(tree, kept, rows.astype(np.intp)),
        attributes=_runs(tree, kept, rows.astype(np.intp)),
        outlines=NodeOutlines(rows[outline_rows].astype(np.intp), axis, form, tree.outlines.forms),
        prototypes=tree.prototypes._replace(copies=copies._replace(node=rows[copies.node].astype(np.intp))),
    )


def recast(tree: ParseTree, meter: Meter) -> None:
    """Give every node the role that its name and its own attributes now say."""
    meter.charge(prices.NODE_SEARCHED, len(tree.nodes))
    tree.nodes.role[:] = np.array([role_of(name) for name in tree.names], np.uint8)[tree.nodes.name]
    for first, size, values in (run for run in tree.attributes if ROLE in run.values):
        declared = values[ROLE]
        codes, words = (declared.codes, declared.options) if type(declared) is Cases else (0, (declared,))
        meter.step(size, len(words))
        for code, word in enumerate(words):
            if isinstance(word, str) and word in BY_WORD:
                tree.nodes.role[first + np.flatnonzero(np.broadcast_to(codes, size) == code)] = BY_WORD[word]


def _among(tree: ParseTree, some: list[Lanes]) -> Mask:
    found = np.zeros(len(tree.nodes), bool)
    found[np.concatenate(some)] = True
    return found


def _placements(tree: ParseTree, kept: Mask, rows: Lanes) -> list[Placements]:
    return [
        Placements(model, rows[nodes[stays]], pivots[:, stays], scales[:, stays])
        for model, nodes, pivots, scales in tree.placements
        if (stays := kept[nodes]).any()
    ]


def _runs(tree: ParseTree, kept: Mask, rows: Lanes) -> list[AttributeRun]:
    runs = []
    for first, size, values in tree.attributes:
        if len(lanes := np.flatnonzero(kept[first : first + size])):
            left = values if len(lanes) == size else {name: take(value, lanes) for name, value in values.items()}
            runs.append(AttributeRun(int(rows[first + lanes[0]]), len(lanes), left))
    return runs
