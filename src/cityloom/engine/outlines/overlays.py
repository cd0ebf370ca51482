"""The operations on outlines that GEOS does, paid for by how crowded their edges are.

GEOS compares every two edges whose boxes overlap, and every ring with every other. So long spikes that lie side by
side cost it the square of their number, where a circle of as many corners costs next to nothing.
"""

from collections.abc import Callable

import numpy as np
import shapely
from numpy.typing import NDArray

from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.values import Lanes
from cityloom.geometry.indices import expand
from cityloom.geometry.offsets import SHARPEST, swept
from cityloom.geometry.polygons import Polygons, near_pairs, ring_counts, to_polygons, to_rings
from cityloom.geometry.primitives import Floats
from cityloom.geometry.rings import Rings

#: With more pairs of near edges than this for each corner, sweeping is the quicker way.
_CROWDED = 32


def intersection(meter: Meter, ones: Rings, others: Rings) -> Rings:
    return _overlaid(meter, shapely.intersection, ones, others)


def difference(meter: Meter, ones: Rings, others: Rings) -> Rings:
    return _overlaid(meter, shapely.difference, ones, others)


def _overlaid(meter: Meter, operation: Callable[[Polygons, Polygons], Polygons], ones: Rings, others: Rings) -> Rings:
    both = to_polygons(ones), to_polygons(others)
    _pay_to_overlay(meter, *both)
    return to_rings(operation(*both))


def rim(meter: Meter, rings: Rings, width: Floats) -> Rings:
    """What lies within a width of the edges."""
    polygons = to_polygons(rings)
    inner = moved(meter, polygons, -width)
    _pay_to_overlay(meter, polygons, inner)
    return to_rings(shapely.difference(polygons, inner))


def untangled(meter: Meter, rings: Rings) -> Rings:
    """Without the loops that crossing edges have turned inside out."""
    polygons = to_polygons(rings)
    meter.charge(prices.EDGES_CROSSED, int(near_pairs(polygons).sum()))
    _pay_for(meter, polygons, prices.EDGES_COMPARED)
    return to_rings(shapely.buffer(polygons, 0))


def checked(meter: Meter, corners: Floats) -> tuple[Rings, NDArray[np.bool_]]:
    """The outlines through corners of shape (outlines, corners, 2) in either order, and whether each is sound."""
    polygons = np.asarray(shapely.polygons(corners))
    _pay_for(meter, polygons, prices.EDGES_COMPARED)
    return to_rings(polygons), np.asarray(shapely.is_valid(polygons))


def offset(meter: Meter, rings: Rings, outward: Floats) -> Rings:
    return to_rings(moved(meter, to_polygons(rings), outward))


def _pay_for(meter: Meter, polygons: Polygons, of_a_pair: prices.Price) -> None:
    """For one operation on each polygon, or on each collection of them."""
    meter.charge(prices.POLYGON_OPERATION, len(polygons))
    meter.charge(of_a_pair, int(near_pairs(polygons).sum()))
    meter.charge(prices.RINGS_COMPARED, int((ring_counts(polygons) ** 2).sum()))


def moved(meter: Meter, polygons: Polygons, outward: Floats) -> Polygons:
    """Move every edge. GEOS untangles them afterwards at every crossing, of which a star has the square of its spikes.

    So where edges are crowded, the ground that each sweeps is united with its neighbour's, and those in pairs again.
    Each round drops the crossings that it has covered, and the work follows the number of corners.
    """
    crossings = near_pairs(polygons, np.abs(outward)) * (outward != 0)
    is_crowded = crossings > _CROWDED * shapely.get_num_coordinates(polygons)
    meter.charge(prices.EDGES_CROSSED, int(crossings[~is_crowded].sum()))
    _pay_for(meter, polygons[~is_crowded], prices.EDGES_COMPARED)
    moved = np.empty(len(polygons), object)
    moved[~is_crowded] = shapely.buffer(
        polygons[~is_crowded], outward[~is_crowded], join_style="mitre", mitre_limit=SHARPEST
    )
    for combine, is_its_way in ((shapely.union, outward > 0), (shapely.difference, outward < 0)):
        if len(rows := np.flatnonzero(is_crowded & is_its_way)):
            meter.charge(prices.EDGE_SWEPT, int(shapely.get_num_coordinates(polygons[rows]).sum()))
            bands = _united(meter, *swept(polygons[rows], outward[rows]))
            _pay_to_overlay(meter, polygons[rows], bands)
            moved[rows] = combine(polygons[rows], bands)
    return moved


def _pay_to_overlay(meter: Meter, ones: Polygons, others: Polygons) -> None:
    both = np.asarray(shapely.geometrycollections(np.column_stack([ones, others])))
    meter.charge(prices.CORNER_OVERLAID, int(shapely.get_num_coordinates(both).sum()))
    _pay_for(meter, both, prices.EDGES_OVERLAID)


def _united(meter: Meter, pieces: Polygons, owner: Lanes) -> Polygons:
    """The union of each owner's pieces."""
    while (counts := np.bincount(owner)).max() > 1:
        _, place = expand(counts)
        seconds = np.flatnonzero(place % 2)
        _pay_to_overlay(meter, pieces[seconds - 1], pieces[seconds])
        pieces[seconds - 1] = shapely.union(pieces[seconds - 1], pieces[seconds])
        pieces, owner = pieces[place % 2 == 0], owner[place % 2 == 0]
    return pieces
