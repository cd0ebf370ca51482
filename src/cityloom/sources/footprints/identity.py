"""Each building's id, from which its look follows. None depends on a feature's place in the file."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from urllib.parse import quote

import numpy as np
import shapely

from cityloom.sources.footprints.properties import Tags
from cityloom.sources.footprints.shares import Polygons, digest

PREFIX = "footprint_"
_LONGEST = 100


def outline_hashes(in_degrees: Polygons) -> list[str]:
    """To about a centimetre, however it is wound or begun, and wherever the origin is."""
    rounded = shapely.normalize(shapely.transform(in_degrees, lambda points: np.round(points, 7) + 0.0))
    return [digest(data or b"") for data in shapely.to_wkb(rounded, byte_order=1).tolist()]


def content_hash(binary: bytes | None, tags: Tags) -> str:
    """For a feature that has no outline."""
    return digest((binary or b"") + repr(tags).encode())


def start_ids(
    source_ids: Sequence[str], outlines: Sequence[str], tags: Sequence[Tags], prefix: str = PREFIX
) -> list[str | None]:
    """Features that share an id are told apart by their outlines, and then by their properties. A copy gets None."""
    ids = [prefix + (quote(one, "/") if len(one) <= _LONGEST else digest(one.encode())) for one in source_ids]

    def properties(row: int) -> str:
        return digest(repr(tags[row]).encode())

    differences: tuple[Callable[[int], str], ...] = (outlines.__getitem__, properties)
    for difference in differences:
        for rows in _sharing(ids):
            if len(set(map(difference, rows))) > 1:
                for row in rows:
                    ids[row] += f"+{difference(row)}"
    copies = {row for rows in _sharing(ids) for row in rows[1:]}
    return [None if row in copies else one for row, one in enumerate(ids)]


def _sharing(ids: Sequence[str]) -> list[list[int]]:
    rows = defaultdict(list)
    for row, one in enumerate(ids):
        rows[one].append(row)
    return [some for some in rows.values() if len(some) > 1]
