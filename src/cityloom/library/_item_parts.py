"""How items are cut from their boxes. Places are in percent of the box, so an item fits a box of any size."""

from collections.abc import Iterable

from cityloom.library._faces import two_sided, walls
from cityloom.library._indoor_palette import SKIN
from cityloom.library._parts import is_flat
from cityloom.rules import Material, Shape, param, rel

CLUTTER = param("clutter", 0.4, low=0, high=1)
ALL = (0, 100)
#: Repeating a size of zero would be a fault.
TINY = 0.00001


def at(s: Shape, x: tuple[float, float] = ALL, y: tuple[float, float] = ALL, z: tuple[float, float] = ALL) -> Shape:
    """A part of a box, from and to so many percent along each axis: from the left, the base and the back."""
    return s.setback(
        left=rel(x[0] / 100) if x[0] else 0,
        right=rel(1 - x[1] / 100) if x[1] != 100 else 0,
        bottom=rel(y[0] / 100) if y[0] else 0,
        top=rel(1 - y[1] / 100) if y[1] != 100 else 0,
        back=rel(z[0] / 100) if z[0] else 0,
        front=rel(1 - z[1] / 100) if z[1] != 100 else 0,
    )


def gap_between(length: float, count: float, percent: float) -> float:
    return max(0, length * (1 - count * percent / 100) / (count - 1))


def columns(s: Shape, count: float, percent: float) -> Iterable[Shape]:
    """Two or more parts side by side, each so many percent wide. The outer ones are flush with the ends."""
    return s.repeat("x", max(TINY, s.size.x * percent / 100), gap=gap_between(s.size.x, count, percent))


def tiers(s: Shape, count: float, percent: float) -> Iterable[Shape]:
    """Like `columns`, one above another."""
    return s.repeat("y", max(TINY, s.size.y * percent / 100), gap=gap_between(s.size.y, count, percent))


def ranks(s: Shape, count: float, percent: float) -> Iterable[Shape]:
    """Like `columns`, one before another."""
    return s.repeat("z", max(TINY, s.size.z * percent / 100), gap=gap_between(s.size.z, count, percent))


def legs(space: Shape, thickness: float, finish: Material) -> None:
    """A leg in each corner of the space under something."""
    thickness = max(TINY, min(thickness, space.size.x / 4, space.size.z / 4))
    for row in space.repeat("z", thickness, gap=max(0, space.size.z - 2 * thickness)):
        for leg in row.repeat("x", thickness, gap=max(0, space.size.x - 2 * thickness)):
            walls(leg, finish)


def drum(s: Shape, finish: Material, segments: int = 8) -> None:
    s.draw("cylinder", finish, segments=segments)


def funnel(s: Shape, finish: Material, segments: int = 8) -> None:
    """A cone on its tip."""
    s.rotate("z", 180).draw("cone", finish, segments=segments)


def wheel(s: Shape, finish: Material, segments: int = 8) -> None:
    """A cylinder whose axle runs along x."""
    drum(s.resize(x=s.size.y, y=s.size.x).move(y=(s.size.y - s.size.x) / 2).rotate("z", 90), finish, segments)


def on_edge(s: Shape) -> Shape:
    """The same box with its top where its front was, and its back uppermost. Only a plan can be made a ring."""
    return s.resize(y=s.size.z, z=s.size.y).move(y=(s.size.y - s.size.z) / 2).rotate("x", 90)


def label(body: Shape, x: tuple[float, float], y: tuple[float, float]) -> Shape:
    """A face just before a part of a box's front."""
    return at(body, x, y).face("front").move(z=SKIN)


def patch(body: Shape, x: tuple[float, float], z: tuple[float, float]) -> Shape:
    """A face just above a part of a box's top."""
    return at(body, x, ALL, z).top().move(y=SKIN)


def cutout(s: Shape, points: tuple[tuple[float, float], ...], finish: Material) -> None:
    """A polygon on a box's front, from 0 to 1 across and up, that runs right through to its back."""
    if is_flat(s):
        return
    s.face("back").turn(2).outline(points).extrude(s.size.z).fill(finish)


def bars(s: Shape, pitch: float, finish: Material) -> None:
    """Upright slats along a box's front, too thin to need sides."""
    for slat in s.face("front").repeat("x", pitch / 4, gap=0.75 * pitch):
        two_sided(slat, finish)


def lay(
    under: Shape, things: str, x: tuple[float, float] = (4, 96), z: tuple[float, float] = (6, 94), room: float = 0.3
) -> None:
    """Ask for small things on a part of a box's top, which must be drawn, and free to the height `room`."""
    if CLUTTER > 0:
        at(under, x, ALL, z).top().extrude(room).goal("Clutter", things=things, collision="none")
