"""The pieces of rooms' walls, between their doorways and windows; and where each open door lies against one."""

from dataclasses import dataclass

import numpy as np

from cityloom.interiors import rects
from cityloom.interiors.columns import Array, ColumnTable, best
from cityloom.interiors.lines import Lines, into, left_of, owned_by
from cityloom.interiors.model import LEAF_FAR, LEAF_NEAR

#: What a piece is. A facade draws the inside of its own bays, and nothing stands in a gap.
PLAIN, LINTEL, GLAZED, GAP = range(4)


@dataclass
class Pieces(ColumnTable):
    """In order of edge and place."""

    edge: Array
    #: Shape (pieces, 2): where it begins and ends along its edge.
    span: Array
    kind: Array

    def lines(self, edges: Lines) -> Lines:
        begin, axis = edges.begin[self.edge], edges.axis[self.edge]
        return Lines(edges.owner[self.edge], *(begin + axis * self.span[:, end, None] for end in (0, 1)))


def pieces_of(edges: Lines, cuts: Pieces) -> Pieces:
    """The cuts, and the plain wall that they leave."""
    cuts.span = cuts.span.clip(0, edges.length[cuts.edge, None])
    # Sorted along each edge, the starts of the pieces between the cuts pair off with their ends.
    edge = np.append(np.arange(len(edges)), cuts.edge)
    starts, stops = np.append(np.zeros(len(edges)), cuts.span[:, 1]), np.append(edges.length, cuts.span[:, 0])
    by_start, by_stop = np.lexsort((starts, edge)), np.lexsort((stops, edge))
    plain = Pieces(edge[by_start], np.stack([starts[by_start], stops[by_stop]], axis=1), np.full(len(edge), PLAIN))
    pieces = Pieces.joined([plain, cuts])
    pieces = pieces.take(pieces.span[:, 1] - pieces.span[:, 0] > 1e-3)
    return pieces.take(np.lexsort((pieces.span[:, 0], pieces.edge)))


def leaves_of(faces: Lines, wells: Array, pieces: Pieces, edges: Lines) -> tuple[Array, Pieces]:
    """The doors that have a leaf, and the stretch of wall that each lies against.

    A leaf lies along the next wall if its door is in a corner, and else folds right back. `faces` are those in
    the rooms that the doors lead into, and then those on their other sides, where a leaf goes if it must. None
    lies in its room's well.
    """
    pieces = pieces.take(np.isin(pieces.kind, (PLAIN, GLAZED)))
    walls = pieces.lines(edges)
    door, piece = owned_by(walls.owner, faces.owner)
    width, axis, middle, length = faces.length[door], faces.axis[door], faces.at(0.5)[door], walls.length[piece]
    begin, end = (into(points[piece] - middle, axis) for points in (walls.begin, walls.end))
    hinges_at_end = abs(end).sum(axis=1) < abs(begin).sum(axis=1)
    near, far = np.where(hinges_at_end[:, None], (end, begin), (begin, end))
    gap = abs(near[:, 0]) - width / 2
    folds = (abs(near[:, 1]) < 1e-3) & (abs(far[:, 1]) < 1e-3) & (gap < 1e-3)
    is_facing = into(left_of(walls.axis[piece]), axis)[:, 0] * np.sign(near[:, 0]) < -0.97
    swings = is_facing & (abs(near[:, 1]) < 0.1) & (far[:, 1] > 0) & (gap > 0) & (gap < 0.45)
    hinge, way = np.where(
        hinges_at_end[:, None], (walls.end[piece], -walls.axis[piece]), (walls.begin[piece], walls.axis[piece])
    )
    tip = hinge + way * (width[:, None] + LEAF_NEAR)
    is_clear = ~rects.overlap(
        np.column_stack([np.minimum(hinge, tip) - 0.01, np.maximum(hinge, tip) + 0.01]), wells[walls.owner[piece]]
    )
    is_outside, door = np.divmod(door, max(1, len(faces) // 2))
    score = 2 * swings - 6 * is_outside - 3 * (pieces.kind[piece] == GLAZED) - np.round(10 * gap, 4)
    chosen = best((folds | swings) & is_clear & (length >= width + LEAF_NEAR + LEAF_FAR), door, score)
    # A piece that is too short for two leaves has the first.
    chosen = chosen[
        best(np.ones(len(chosen), bool), piece[chosen], -is_outside[chosen], 1 + (length >= 2 * width + 0.2)[chosen])
    ]
    leaves, width = pieces.take(piece[chosen]), width[chosen]
    low = np.where(hinges_at_end[chosen], leaves.span[:, 1] - LEAF_NEAR - width, leaves.span[:, 0] + LEAF_NEAR)
    leaves.span = np.stack([low, low + width], axis=1)
    return door[chosen], leaves
