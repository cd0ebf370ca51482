"""A spec's `bbox`: west, south, east and north in degrees. Across the date line, west is more than east."""

from collections.abc import Sequence

from cityloom.sources.footprints.errors import FootprintError

_ORDER = "bbox is [west, south, east, north], in degrees of longitude and latitude"


def missed(bbox: Sequence[float], data_bounds: Sequence[float]) -> FootprintError:
    """For a box with nothing in it. The bounds are in the box's own order."""
    west, south, east, north = bbox
    where = f"its data lies in {_written([round(float(one), 4) for one in data_bounds])}"
    if _meet(bbox, data_bounds):
        return FootprintError(f"has nothing in bbox {_written(bbox)}, though {where}", "widen or move it", key="bbox")
    problem, swapped = f"has nothing in bbox {_written(bbox)}", [south, west, north, east]
    if -90 <= west < east <= 90 and _meet(swapped, data_bounds):
        problem += ", which seems to have its latitudes first"
        return FootprintError(f"{problem}: {where}", f"write bbox = {_written(swapped)}", key="bbox")
    return FootprintError(f"{problem}: {where}", _ORDER, key="bbox")


def _width(box: Sequence[float]) -> float:
    return box[2] - box[0] + (360 if box[2] < box[0] else 0)


def _meet(one: Sequence[float], other: Sequence[float]) -> bool:
    in_longitude = (other[0] - one[0]) % 360 <= _width(one) or (one[0] - other[0]) % 360 <= _width(other)
    return in_longitude and one[1] <= other[3] and other[1] <= one[3]


def _written(box: Sequence[float]) -> str:
    return "[" + ", ".join(f"{one + 0.0:.10g}" for one in box) + "]"
