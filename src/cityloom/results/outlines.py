"""The outlines of a tree file's nodes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cityloom.engine import bases
from cityloom.engine.shapes import UPRIGHT_TURNS

#: Polygons, each of rings with the outer first, each of points in city coordinates.
Outline = list[list[list[list[float]]]]


class StoredOutlines:
    def __init__(self, table: Mapping[str, Any] | None) -> None:
        self._table = table or {}
        self._places = {node: place for place, node in enumerate(table["node"].tolist())} if table else {}
        self._ends = np.cumsum(table["rings"]["size"] if table else [], dtype=np.intp)

    def of(self, row: int, origin: list[float], axes: list[list[float]], size: list[float]) -> Outline:
        """That of a node with this scope, at the low end of the axis that it runs along; empty if it has none."""
        if (place := self._places.get(row)) is None:
            return []
        rings, form = self._table["rings"], int(self._table["form"][place])
        right, up, _ = bases.TURNS[UPRIGHT_TURNS[self._table["axis"][place]]]
        edges = np.array(axes) * np.array(size)[:, None]
        corner = origin + np.maximum(-right - up, 0) @ edges
        polygons: Outline = []
        for ring in range(*np.searchsorted(rings["form"], [form, form + 1])):
            shares = self._table["points"][self._ends[ring] - rings["size"][ring] : self._ends[ring]]
            if not rings["hole"][ring]:
                polygons.append([])
            polygons[-1].append((np.round(corner + shares @ np.array([right, up]) @ edges, 9) + 0.0).tolist())
        return polygons
