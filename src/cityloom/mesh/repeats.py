"""Floors that repeat. A window is too light to be a glTF node, but all of a floor's window frames are not.

A *row* is what the copies on one floor draw in one material. Rows that are the same but for their places can show one
mesh. Each is still a mesh to the parse tree's file, so its triangles lead to its own leaves.
"""

from typing import NamedTuple

import numpy as np

from cityloom.base import limits
from cityloom.engine import keys
from cityloom.engine.keys import Keys
from cityloom.engine.tree import Triples
from cityloom.engine.values import Lanes
from cityloom.geometry.indices import gather

#: Each row is a draw call, which a lighter one is not worth.
_LEAST_VERTICES = 200
_LEAST_SPARED = 2000
#: Sharing must not bring a shard near its limits.
_MOST_ROWS = limits.MESHES // 20
#: Places that agree to a step of this, in metres, are the same.
_STEP = 1e-5


class Repeats(NamedTuple):
    """Rows that share meshes. The first of each kind come first, and the rest repeat those."""

    #: The row of each of a tree's last leaves, or -1.
    row: Lanes
    #: For each row after those first ones: the one that it repeats, and how far it lies from that.
    original: Lanes
    shifts: Triples


NO_REPEATS = Repeats(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros((3, 0)))


def find_repeats(row_code: Lanes, looks: Keys, places: Triples, vertices: Lanes, most: int, limit: int) -> Repeats:
    """The `most` kinds of row that spare the most, from each leaf's row, hash of all but its place, place and size."""
    order = np.argsort(row_code, kind="stable")
    starts = np.flatnonzero(np.diff(row_code[order], prepend=-1))
    row = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(order)))
    anchors = gather(places, order[starts])
    steps = np.rint((gather(places, order) - gather(anchors, row)) / _STEP + 0.318)  # off the round numbers
    # Rows must also have their leaves in the same order.
    hashes = looks[order]
    for column in (*steps.astype(np.int64), np.arange(len(order)) - starts[row]):
        hashes = keys.mix(hashes + column.view(np.uint64), 1)
    _, first, kind, counts = np.unique(
        np.add.reduceat(hashes, starts), return_index=True, return_inverse=True, return_counts=True
    )
    sizes = np.add.reduceat(vertices[order], starts)[first]
    spared = (counts - 1) * sizes * ((sizes >= _LEAST_VERTICES) & (sizes <= limit))
    chosen = np.lexsort((first, -spared))[:most]
    chosen = chosen[(spared[chosen] >= _LEAST_SPARED) & (counts[chosen].cumsum() <= _MOST_ROWS)]

    number = np.full(len(starts), -1)
    number[first[chosen]] = np.arange(len(chosen))
    original = number[first[kind]]
    later = np.flatnonzero((original >= 0) & (number < 0))
    number[later] = len(chosen) + np.arange(len(later))
    of_leaf = np.empty_like(order)
    of_leaf[order] = number[row]
    return Repeats(of_leaf, original[later], anchors[:, later] - anchors[:, first[kind[later]]])
