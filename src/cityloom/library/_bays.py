"""The grid that every building is drawn on: whole bays in plan, and equal storeys in height."""

from cityloom.rules import Shape, ceil, clamp, floor, param, sqrt

STOREY = param("storey_height", 3.0, low=2.5, high=6)
LOWEST_STOREY = 2.5
#: The most storeys that can be asked for.
TALLEST = 200
NARROWEST_BAY = 2.6
WIDEST_BAY = 3.2
#: Keeps a length that is an exact number of bays or storeys from being rounded the wrong way.
SLACK = 1e-6


def bays_in(length: float) -> int:
    """How many bays a wall has."""
    return max(1, ceil(length / WIDEST_BAY - SLACK))


def bays_of(length: float, stretch: float) -> int:
    """The same, for bays that are stretched. Those come in odd numbers, so that a door can be in the middle."""
    count = bays_in(length / stretch)
    if stretch == 1 or count % 2:
        return count
    return count + 1 if length >= (count + 1) * NARROWEST_BAY else count - 1


def width_of(s: Shape) -> float:
    """The shorter side of a box; or about how wide the wings of an outline are."""
    if not s.has_outline:
        return min(s.size.x, s.size.z)
    # The shorter side of the rectangle that has its area and its perimeter.
    mean = sum([side.size.x for side in s.extrude(1).sides()]) / 4
    return min(s.size.x, s.size.z, mean - sqrt(max(0, mean * mean - s.area)))


def whole_bays(length: float) -> float:
    """The longest wall, up to `length`, that is a whole number of bays."""
    return min(length, max(1, floor(length / NARROWEST_BAY + SLACK)) * WIDEST_BAY)


def storeys_in(height: float) -> int:
    """How many storeys a wall has."""
    return max(1, min(round(height / STOREY), floor(height / LOWEST_STOREY + SLACK)))


def on_bays(s: Shape) -> Shape:
    """The shape narrowed to whole bays, with its front where it was. An outline stays as it is."""
    if s.has_outline:
        return s
    return s.resize(x=whole_bays(s.size.x)).strip("front", whole_bays(s.size.z))


def mass(plot: Shape, storeys: int) -> Shape:
    """A box of whole bays and storeys on a plot. A plot that is itself a box limits its height."""
    if plot.size.y > 0:
        storeys = min(storeys, max(1, floor(plot.size.y / STOREY + SLACK)))
    return on_bays(plot).extrude(storeys * STOREY)


def wanted_storeys(storeys: float, built_storeys: int, edited_storeys: int) -> int:
    """How many were asked for, or 0. A number that a rule above has already built does not count again."""
    return 0 if edited_storeys <= 0 and storeys == built_storeys else int(clamp(round(storeys), 0, TALLEST))


def with_storeys(body: Shape, storeys: int) -> Shape:
    """A solid as it is, if it has so many storeys, and else as high as they are."""
    return body if storeys_in(body.size.y) == storeys else body.resize(y=0).extrude(storeys * STOREY)
