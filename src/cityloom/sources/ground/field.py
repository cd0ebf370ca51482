"""The height of the built ground at any point: that of the way that is there, the land's, or a bank between them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths, near_segments
from cityloom.sources.ground.maps import Mode

#: A short, straight piece of a way. `tier` is 0 on the ground, and counts bridges upward and tunnels downward.
#: `joins` has a bit for each other tier that it meets on the level. At an end where it `goes_on`, another like it does.
SEGMENT = np.dtype(
    [
        *(("begin", "<f8", 2), ("end", "<f8", 2), ("heights", "<f8", 2), ("half", "<f8"), ("pavements", "<f8", 2)),
        *(("mode", "u1"), ("paving", "u1"), ("tier", "i1"), ("joins", "u1"), ("goes_on", "?", 2), ("forks", "?", 2)),
    ]
)
Segments = NDArray[Any]
TIERS = 3
#: In metres, beyond its edge: how far the bank of a road reaches, and that of a path.
ROAD_BANK, _PATH_BANK = 10.0, 3.0
#: A path bends the ground only this far from a road's edge.
_VERGE = 1.5
#: A segment's own grade runs on this far past its ends, so that neighbours on one slope agree.
_RUN_ON = 4.0


def bit(tier: Any) -> Any:
    return 1 << (tier + TIERS)


def of_tier(segments: Segments, tier: int) -> Segments:
    """Those that shape a tier. A bridge or a tunnel takes on the ways that it joins, so that it meets them."""
    return np.asarray(segments[(segments["tier"] == tier) | ((segments["joins"] & bit(tier) > 0) & (tier != 0))])


def are_heavy(segments: Segments) -> NDArray[np.bool_]:
    return np.asarray(segments["mode"] <= Mode.RAIL)


def reach(segments: Segments) -> Floats:
    """From the centre line to the back of the wider pavement."""
    return np.asarray(segments["half"] + np.maximum(*segments["pavements"].T))


def along(segments: Segments, rows: NDArray[np.intp], share: Floats) -> Floats:
    """The heights of some segments at a share of their lengths."""
    beyond = (_RUN_ON / lengths(segments["end"] - segments["begin"]).clip(2.0))[rows]
    first, last = segments["heights"][rows].T
    return np.asarray(first + (last - first) * share.clip(-beyond, 1 + beyond))


class Pull(NamedTuple):
    """The height that some ways want at each point, and how far it lies outside them: at most their banks' width."""

    height: Floats
    outside: Floats


def pull(segments: Segments, points: Floats, bank: float) -> Pull:
    """The weights fall off so fast that each way is level across, and has exactly its own height along its middle."""
    height, outside, edge = np.zeros(len(points)), np.full(len(points), bank), reach(segments)
    if not len(segments):
        return Pull(height, outside)
    for point, segment, distance, share in near_segments(points, segments["begin"], segments["end"], edge + bank):
        if len(point):
            beyond = (distance - edge[segment]).clip(0)
            nearness = np.square(np.square(np.square(segments["half"][segment] / (distance + 0.01))))
            weight = nearness * np.square(1.001 - beyond / bank)
            firsts = np.flatnonzero(np.diff(point, prepend=-1))
            wanted = np.add.reduceat(weight * along(segments, segment, share), firsts)
            height[point[firsts]] = wanted / np.add.reduceat(weight, firsts)
            outside[point[firsts]] = np.minimum.reduceat(beyond, firsts)
    return Pull(height, outside)


def built_heights(segments: Segments, points: Floats, land: Floats) -> Floats:
    """At a carriageway's level. `land` has the heights of the points before any way was built."""
    is_heavy = are_heavy(segments)
    roads, paths = pull(segments[is_heavy], points, ROAD_BANK), pull(segments[~is_heavy], points, _PATH_BANK)
    banked = land + _fading(roads.outside / ROAD_BANK) * (roads.height - land)
    share = _fading(paths.outside / _PATH_BANK) * (1 - _fading(roads.outside / _VERGE))
    return np.asarray(banked + share * (paths.height - banked))


def span_heights(segments: Segments, points: Floats) -> Floats:
    """The same for a bridge or a tunnel, which has no land."""
    is_heavy = are_heavy(segments)
    roads, paths = pull(segments[is_heavy], points, _PATH_BANK), pull(segments[~is_heavy], points, _PATH_BANK)
    to_paths = _fading(paths.outside / _PATH_BANK) * (1 - _fading(roads.outside / _VERGE))
    share = to_paths / (to_paths + _fading(roads.outside / _PATH_BANK) * (1 - to_paths)).clip(1e-12)
    return np.asarray(roads.height + share * (paths.height - roads.height))


def _fading(share: Floats) -> Floats:
    left = 1 - share.clip(0, 1)
    return np.asarray(left * left * (3 - 2 * left))
