"""The scene's numbers, frames and names as MJCF has them. There z is up, and y is the scene's −z."""

from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import ArrayLike

from cityloom.geometry.primitives import Floats

#: A point of the scene, times this, is MuJoCo's.
Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def numbers(values: ArrayLike, places: int = 6) -> str:
    return " ".join(f"{value:.12g}" for value in (np.round(np.asarray(values), places) + 0.0).ravel().tolist())


def add(parent: Element, tag: str, style: str = "", **attributes: str) -> Element:
    """`style` is the name of its class of defaults."""
    return SubElement(parent, tag, attributes | ({"class": f"cityloom_{style}"} if style else {}))


def within(matrix: Floats, parent: Floats) -> Floats:
    """A node's matrix, and then its parent's."""
    return np.vstack([matrix[:3] @ parent[:3], matrix[3] @ parent[:3] + parent[3]])


def pose(place: Floats, axes: Floats | None = None) -> dict[str, str]:
    """The attributes for a point of the scene and right-handed unit axes there, of which the second is up."""
    found = {"pos": numbers(place @ Z_UP)} if np.abs(place).max() > 5e-7 else {}
    if axes is not None and np.abs(axes - np.eye(3)).max() > 1e-7:
        # Unlike angles, these do not depend on the `compiler` of a model that includes this one.
        found["xyaxes"] = numbers(np.array([axes[0], -axes[2]]) @ Z_UP, 7)
    return found


class UniqueNames:
    """Those of one kind of element. A name that is taken gets a number."""

    def __init__(self, *taken: str) -> None:
        self._counts = dict.fromkeys(taken, 1)

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self._counts:
            self._counts[wanted] += 1
            name = f"{wanted}_{self._counts[wanted]}"
        self._counts[name] = 1
        return name
