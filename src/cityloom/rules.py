"""The names that grammar files import.

cityloom interprets a grammar and never runs it as Python. These declarations let editors and type checkers
understand one, and cityloom checks each call against them. Lengths are metres and angles are degrees.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeVar

__all__ = ["Axis", "Material", "Shape", "Size", "Vector", "flex", "material", "param", "rule"]

Axis = Literal["x", "y", "z"]
Face = Literal["front", "right", "back", "left", "top", "bottom"]
_Item = TypeVar("_Item")
_Param = TypeVar("_Param", bool, int, float, str)
_Rule = TypeVar("_Rule", bound=Callable[..., None])


class Vector(NamedTuple):
    """Three numbers, one for each axis."""

    x: float
    y: float
    z: float


class Size(NamedTuple):
    """A size in a `split` that is not a plain length. `flex` makes one."""

    weight: float


@dataclass(frozen=True)
class Material:
    """A surface. `material` makes one. Two are the same only if their names and definitions are."""

    name: str
    color: str
    metallic: float
    roughness: float
    opacity: float


class Shape(Protocol):
    """A box with its own axes. Its origin is its lowest corner, and its front is its +z.

    It is flat when exactly one size is zero. Operations return new shapes and never change their own. A shape
    that is cut down to nothing derives nothing.
    """

    @property
    def size(self) -> Vector:
        """The size along each of the shape's own axes."""

    @property
    def index(self) -> int:
        """The place, from 0, among the siblings of the `repeat` or `sides` that last made this shape."""

    @property
    def count(self) -> int:
        """How many such siblings there are."""

    def goal(self, name: str, /, **attributes: object) -> None:
        """Ask for a goal on this shape. Attributes pass down the tree, to rules that have them as parameters."""

    def mark(self, name: str, /, **attributes: object) -> None:
        """Make a named node with no geometry: a spawn point, a light, a trigger."""

    def fill(self, material: Material) -> None:
        """Draw this shape: a box, or where it is flat one face, seen from its outer side."""

    def resize(self, x: float | None = None, y: float | None = None, z: float | None = None) -> "Shape":
        """A new size about the same centre; in y, from the same base."""

    def inset(self, d: float) -> "Shape":
        """Move every edge of a flat shape, or every side of a solid, inward by `d`; outward if `d` is negative."""

    def extrude(self, d: float) -> "Shape":
        """Grow a flat shape along its normal. A solid's base is extruded."""

    def move(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        """Shift the shape along its own axes."""

    def turn(self, quarters: int) -> "Shape":
        """The same box, facing another way: after one quarter its front is what was its right side."""

    def sides(self) -> Sequence["Shape"]:
        """The front, right, back and left faces. On each, x runs along the wall, y up and z outward."""

    def top(self) -> "Shape":
        """The upper face, which lies like a lot."""

    def face(self, name: Face) -> "Shape":
        """One face: a side as `sides` gives it, the top, or the bottom, which lies like a lot upside down."""

    def split(self, axis: Axis, *sizes: float | Size) -> Sequence["Shape"]:
        """One child for each size: metres, or `flex()` for a share of the rest. What does not fit is cut short."""

    def repeat(self, axis: Axis, size: float) -> Sequence["Shape"]:
        """As many equal children as come nearest to `size`, and at least one."""

    def uniform(self, a: float, b: float) -> float:
        """A random number from `a` to `b`."""

    def randint(self, a: int, b: int) -> int:
        """A random whole number from `a` to `b`, both included."""

    def chance(self, p: float) -> bool:
        """True with probability `p`."""

    def choice(self, options: Sequence[_Item], weights: Sequence[float] | None = None) -> _Item:
        """One of the options at random: all equally likely, unless each is given a weight."""


def rule(goal: str, weight: float = 1, when: Callable[..., object] | None = None) -> Callable[[_Rule], _Rule]:
    """Declare one way to fulfil a goal. `when` takes the shape and, by name, attributes."""
    return lambda function: function


def param(name: str, default: _Param) -> _Param:
    """A value that a spec's `[params]` can set."""
    return default


def flex(weight: float = 1) -> Size:
    """In a `split`, a share of what the other sizes leave."""
    return Size(weight)


def material(
    name: str, color: str = "#cccccc", metallic: float = 0, roughness: float = 0.8, opacity: float = 1
) -> Material:
    """A named PBR material. `color` is sRGB, as "#rrggbb" or "#rgb"; the numbers run from 0 to 1."""
    return Material(name, color, metallic, roughness, opacity)
