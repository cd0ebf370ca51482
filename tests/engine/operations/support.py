"""Runs a rule's body on a tile 10 m square, and gives back the shapes that it marks or the triangles that it draws.

Places are measured from the tile's lowest corner: x and z run from 0 to 10, and the front is at z = 10.
"""

from dataclasses import dataclass

import numpy as np

from cityloom.engine.meter import Meter
from cityloom.mesh.combiner import Packing, combine
from cityloom.mesh.layers import layers
from cityloom.pipeline.plans import plan
from cityloom.spec.parser import parse_spec
from tests.engine.support import derive, diagnose, start_rule

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
WEST, DOWN, NORTH = (-1, 0, 0), (0, -1, 0), (0, 0, -1)
#: A solid 4 wide, 3 high and 2 deep, whose lowest corner is at (3, 0, 4).
BOX = "s.resize(x=4, z=2).extrude(3)"
NOTHING = "s.inset(6)"
#: The names that only interiors use, which have tests and a page of their own.
INDOORS = {"plan", "rooms", "walls", "doorway", "put", "rows", "near_window", "has_interior", "lane"}
INDOORS |= {"bays", "stairwell", "space", "programme"}


def source(body, others=""):
    return start_rule(body, f"from cityloom.rules import *\n{others}")


def run(body, others="", **options):
    """`others` are more rules."""
    return derive(source(body, others), **options)


def shapes(expression):
    """The nodes that marking each of some shapes makes."""
    return run(f"for part in {expression}:\n    part.mark('Part', index=part.index, count=part.count)").named("Part")


def shape(expression):
    (node,) = shapes(f"[{expression}]")
    return node


def boxes(expression):
    """The lowest and highest corner of each of some shapes, along the city's axes."""
    return [extent(node) for node in shapes(expression)]


def box(expression):
    return extent(shape(expression))


def extent(node):
    edges = np.array(node.axes) * np.array(node.size)[:, None]
    corners = (node.origin + limit(edges, 0).sum(axis=0) for limit in (np.minimum, np.maximum))
    return tuple(tuple((np.round(corner, 6) + 0.0).tolist()) for corner in corners)


def value(expression):
    (found,) = run(f"s.mark('Value', value={expression})").values("Value")
    return found


def fault(body):
    """The one error that a rule's body ends in."""
    (error,) = [found for found in diagnose(source(body)) if found.severity == "error"]
    assert (error.file, error.line > 0) == ("a.py", True)
    return error.message


@dataclass
class Drawn:
    """Shape (triangles, 3, 8): the position, normal and UV at each corner."""

    corners: np.ndarray

    @property
    def positions(self):
        return self.corners[..., :3]

    @property
    def area_vectors(self):
        a, b, c = self.positions.swapaxes(0, 1)
        return np.cross(b - a, c - a) / 2

    @property
    def area(self):
        return np.linalg.norm(self.area_vectors, axis=1).sum()

    @property
    def volume(self):
        return (self.area_vectors * self.positions[:, 0]).sum() / 3

    @property
    def bounds(self):
        return np.array([self.positions.min(axis=(0, 1)), self.positions.max(axis=(0, 1))])

    @property
    def is_closed(self):
        """Whether the surface as a whole faces no way and has no moment, as one with a gap or an overlap would."""
        moments = self.area_vectors.T @ self.positions.mean(axis=1)
        scale = 1e-4 * self.area
        return abs(self.area_vectors.sum(axis=0)).max() < scale and abs(moments - self.volume * np.eye(3)).max() < scale

    def heights_over(self, x, z):
        """The height of each triangle that lies above or below a point of the plan."""
        a, b, c = (corner[:, ::2] - (x, z) for corner in self.positions.swapaxes(0, 1))
        weights = np.stack([p[:, 0] * q[:, 1] - p[:, 1] * q[:, 0] for p, q in ((b, c), (c, a), (a, b))], 1)
        inside = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
        return np.sort((weights * self.positions[..., 1])[inside].sum(axis=1) / weights[inside].sum(axis=1))


def drawn(body):
    spec = {
        "grammars": [{"name": "a.py", "source": source(body)}],
        "grid": {"width": 1, "length": 1, "tile_size": 10, "goal": "Start"},
        "restrict": [],
    }
    planned, meter = plan(parse_spec(spec)), Meter()
    tree, _ = planned.engine.derive(planned.goal, planned.source.starts(0), 0, meter)
    (exterior,) = layers(tree, "floor")
    surfaces = combine(exterior, (0.0, 0.0, -10.0), Packing(65_534), meter).surfaces
    corners = [surface.vertices[surface.triangles()] for surface in surfaces]
    return Drawn(np.concatenate([np.zeros((0, 3, 8)), *corners]))


def filled(expression):
    """What filling each of some shapes draws."""
    return drawn(f"for part in {expression}:\n    part.fill(STONE)")
