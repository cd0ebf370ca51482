"""The leaves of the pieces that a tree file keeps once for many copies."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cityloom.base import limits
from cityloom.base.errors import CityloomError
from cityloom.engine.hierarchy import Mask
from cityloom.geometry.indices import expand
from cityloom.results.scopes import Scopes


def copied_leaves(pieces: Mapping[str, Any], nodes: Scopes, wanted: Mask) -> Scopes:
    """Those of the wanted nodes. `nodes` are the scopes of all."""
    copies, leaves = pieces["copies"], pieces["leaves"]
    rows = np.flatnonzero(wanted[copies["node"]])
    first, past = (np.searchsorted(leaves["piece"], copies["piece"][rows], side) for side in ("left", "right"))
    if (past - first).sum() > limits.COPIED_LEAVES:
        raise CityloomError(f"these nodes have more than {limits.COPIED_LEAVES:,} leaves")
    copy, leaf = expand(past - first, first)
    node, scale = copies["node"][rows[copy]], copies["scale"][rows[copy]]
    outer, inner = nodes.basis[node].astype(np.intp), leaves["axes"][leaf].astype(np.intp)
    pairs, basis = np.unique(inner * len(nodes.axes) + outer, return_inverse=True)
    along = copies["shift"][:, rows[copy]] + leaves["origin"][:, leaf] * scale
    origins = nodes.origins[:, node] + sum(along[axis] * nodes.axes[:, axis].T[:, outer] for axis in range(3))
    axes = nodes.axes[pairs // len(nodes.axes)] @ nodes.axes[pairs % len(nodes.axes)]
    return Scopes(node, origins, leaves["size"][:, leaf] * scale, basis, axes)
