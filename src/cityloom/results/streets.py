"""A result's network of streets, from its files or from its spec. docs/street-network.md describes it."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.geometry.globe import Origin
from cityloom.geometry.projection import on_the_globe
from cityloom.results.treefile import TreeFile
from cityloom.sources.source import Street

FORMAT = 1
#: A tenth of a millimetre on the ground, and a millimetre of height.
_DEGREE_DIGITS, _HEIGHT_DIGITS = 9, 3


def read_streets(data: bytes, path: str) -> list[Street]:
    """Those in one of the files that a manifest lists as its `streets`."""
    stored = json.loads(data)
    if stored["format"] > FORMAT:
        problem = f"has format {stored['format']}, and this version reads up to {FORMAT}: upgrade cityloom"
        raise InputError(Diagnostic("error", problem, path))
    streets: list[Street] = stored["streets"]
    return streets


def has_streets(tree: TreeFile) -> bool:
    """Whether a shard was built as its spec implies. A user's own rule for `Tile` may lay no streets."""
    return bool(tree.named("Street").any())


def reaches(street: Street, area: Sequence[float] | None) -> bool:
    """Whether some of its centre line lies in [x_min, z_min, x_max, z_max]."""
    return area is None or any(_crosses(start[::2], end[::2], area) for start, end in pairwise(street["points"]))


def _crosses(start: Sequence[float], end: Sequence[float], area: Sequence[float]) -> bool:
    """Each axis leaves an interval of the segment, and something must be left of both."""
    first, last = 0.0, 1.0
    for here, there, low, high in zip(start, end, area[:2], area[2:], strict=True):
        if max(here, there) < low or min(here, there) > high:
            return False
        if here != there:
            enters, leaves = sorted((side - here) / (there - here) for side in (low, high))
            first, last = max(first, enters), min(last, leaves)
    return first <= last


def as_feature(street: Street, origin: Origin) -> dict[str, Any]:
    """As GeoJSON, where heights are above the ellipsoid."""
    places = on_the_globe(np.array(street["points"], float), origin)
    line = np.column_stack([places[:, :2].round(_DEGREE_DIGITS), places[:, 2].round(_HEIGHT_DIGITS)]) + 0.0
    return {
        "type": "Feature",
        "id": street["id"],
        "properties": {key: value for key, value in street.items() if key != "points"},
        "geometry": {"type": "LineString", "coordinates": line.tolist()},
    }
