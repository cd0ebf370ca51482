"""Small pictures and files of zones, and what they give to places."""

from pathlib import Path

import numpy as np
from PIL import Image

from cityloom.assets.files import Files
from cityloom.sources.zoning.zones import Zones
from cityloom.spec.parser import parse_spec

INKS = {"r": (255, 0, 0, 255), "g": (0, 255, 0, 255), "b": (0, 0, 255, 255), "o": (128, 128, 0, 255), ".": (0, 0, 0, 0)}
COLORS = {"#ff0000": "downtown", "#00ff00": "park", "#0000ff": "suburb"}
BOUNDS = (0, -100, 100, 0)


def painted(*rows, scale=1):
    """A letter for each square of `scale` pixels, the north first."""
    pixels = np.array([[INKS[letter] for letter in row] for row in rows], np.uint8)
    return Image.fromarray(pixels.repeat(scale, axis=0).repeat(scale, axis=1))


def square(west, north, side, **attributes):
    points = [[west, north], [west + side, north], [west + side, north + side], [west, north + side]]
    return {"points": points, "set": attributes}


def zones_of(place=None, params=(), **zoning):
    """Its file is sought in the current folder."""
    spec = parse_spec({"grid": {"width": 1, "length": 1}, "zoning": zoning, "params": dict(params)})
    return Zones.read(spec, Files(Path()), BOUNDS, place)


def at(zones, *points):
    """What is set at each point."""
    columns = zones.at(np.array(points, float))
    return [{name: one[row] for name, one in columns.items() if one[row] is not None} for row in range(len(points))]


def districts(zones, columns, rows):
    """The first letter of the district in the middle of each of so many squares, row by row from the north."""
    z, x = (np.mgrid[:rows, :columns] + 0.5).reshape(2, -1)
    found = zones.at(np.column_stack([x * 100 / columns, z * 100 / rows - 100]))["district"]
    return ["".join((one or ".")[0] for one in row) for row in found.reshape(rows, columns)]
