"""Streets in pieces of about a car's length, on which rules lay out markings, lamps and parked cars."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.indices import Rows, expand
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import all_near, lengths
from cityloom.sources.ground import field
from cityloom.sources.ground.maps import Mode, Spot
from cityloom.sources.ground.network import Network

#: `place` counts along its way. `way` is a row of the network's ways, and in a share of the share's own.
PIECE = np.dtype(
    [
        *(("begin", "<f8", 2), ("end", "<f8", 2), ("height", "<f8"), ("half", "<f8"), ("pavements", "<f8", 2)),
        *(("way", "<i4"), ("place", "<i4"), ("tier", "i1"), ("at_junction", "?"), ("has_lamps", "?"), ("crosses", "?")),
    ]
)
Pieces = NDArray[Any]
_LENGTH, _CROSSING = 6.0, 3.0
#: A mapped lamp this near shows that the street's lamps are mapped.
_LAMP = 25.0


def cut(network: Network, spots: list[Spot]) -> Pieces:
    """Those of every stretch, and one more for each crossing."""
    counts = np.rint(network.stretch_lengths / _LENGTH).astype(np.intp).clip(1)
    stretch, place = expand(counts)
    each = (network.stretch_lengths / counts)[stretch]
    (begin, _), (middle, segment), (end, _) = (_at(network, stretch, (place + part) * each) for part in (0, 0.5, 1))
    pieces = _pieces(network, segment, begin, end)
    pieces["place"] = np.arange(len(pieces)) - np.searchsorted(pieces["way"], pieces["way"])
    pieces["at_junction"] = _at_junctions(network, pieces, middle, segment)
    crossings = _crossings(network, _places(spots, "crossing"))
    pieces["at_junction"][all_near(middle, crossings["begin"], crossings["end"], _LENGTH / 2 + 0.5).point] = True
    lamps = _places(spots, "lamp")
    pieces["has_lamps"][all_near(middle, lamps, lamps, _LAMP).point] = True
    return np.concatenate([pieces[lengths(end - begin) > 0.2], crossings])


def _places(spots: list[Spot], kind: str) -> Floats:
    return np.array([(spot.x, spot.z) for spot in spots if spot.kind == kind], np.float64).reshape(-1, 2)


def _at(network: Network, stretch: Rows, metres: Floats) -> tuple[Floats, Rows]:
    """The points so far along some stretches, and their segments."""
    apart, segments = 1 << 32, network.segments
    marks = network.stretch * apart + np.rint(network.travelled * 1000).astype(np.int64)
    row = np.searchsorted(marks, stretch * apart + np.rint(metres * 1000).astype(np.int64), "right") - 1
    share = ((metres - network.travelled[row]) / network.lengths[row]).clip(0, 1)
    return segments["begin"][row] + (segments["end"][row] - segments["begin"][row]) * share[:, None], row


def _pieces(network: Network, segment: Rows, begin: Floats, end: Floats) -> Pieces:
    pieces, of = np.zeros(len(segment), PIECE), network.segments[segment]
    pieces["begin"], pieces["end"], pieces["height"], pieces["way"] = (
        begin,
        end,
        of["heights"].mean(axis=1),
        network.way[segment],
    )
    for name in ("half", "pavements", "tier"):
        pieces[name] = of[name]
    return pieces


def _at_junctions(network: Network, pieces: Pieces, middles: Floats, segment: Rows) -> NDArray[np.bool_]:
    """Whether each reaches into another road on its level, which does more than carry its own on."""
    rows = np.flatnonzero(field.are_heavy(network.segments))
    roads = network.segments[rows]
    piece, road, distance, share = all_near(middles, roads["begin"], roads["end"], roads["half"] + _LENGTH / 2 + 1)
    own, other = (pieces["end"] - pieces["begin"])[piece], (roads["end"] - roads["begin"])[road]
    is_parallel = np.abs((own * other).sum(axis=1)) > 0.9 * lengths(own) * lengths(other)
    overlaps = (share > 0) & (share < 1) & (distance < roads["half"][road] + pieces["half"][piece] - 1)
    meets = np.where(is_parallel, overlaps, True) & (network.way[rows[road]] != network.way[segment[piece]])
    meets &= np.abs(field.along(roads, road, share) - pieces["height"][piece]) < 2
    return np.bincount(piece[meets], minlength=len(pieces)) > 0


def _crossings(network: Network, places: Floats) -> Pieces:
    rows = np.flatnonzero(network.segments["mode"] == Mode.ROAD)
    roads = network.segments[rows]
    spot, road, _, _ = all_near(places, roads["begin"], roads["end"], 0.05)
    spot, first = np.unique(spot, return_index=True)
    row = rows[road[first]]
    step = (roads["end"] - roads["begin"])[road[first]] * (_CROSSING / 2 / network.lengths[row])[:, None]
    pieces = _pieces(network, row, places[spot] - step, places[spot] + step)
    pieces["crosses"] = True
    return pieces
