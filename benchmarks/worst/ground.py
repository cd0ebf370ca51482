"""Real ground: cells that are hard to make, and the operations on them."""

import math
import random
from collections.abc import Callable, Iterator
from functools import partial
from textwrap import indent

from benchmarks.worst.case import MANY, Case, endlessly

_Way = tuple[list[tuple[float, float]], dict[str, object]]
_METRES_A_DEGREE = (74_600, 111_200)
_OPERATIONS = {
    "on_ground": "x = s.on_ground(lean=True)",
    "drape": "s.drape(PAINT)\ns.drape(PAINT, on='kerb')",
    "features": "s.features('road', 'End')\ns.features('park', 'End')",
}
_END = '@rule("End")\ndef end(s: Shape) -> None:\n    pass\n'


def _tangle(count: int, is_stacked: bool = False) -> Iterator[_Way]:
    """Roads that all cross each other."""
    chance = random.Random(5)
    for number in range(count):
        ends = [(chance.uniform(5, 115), chance.uniform(5, 115)) for _ in range(2)]
        span = {"bridge" if number % 2 else "tunnel": "yes", "layer": number % 5 * (1 if number % 2 else -1)}
        yield ends, {"highway": "residential", **(span if is_stacked else {})}


def _rings(count: int, corners: int, **tags: object) -> Iterator[_Way]:
    """Spiked areas that all overlap."""
    yield from _tangle(3)
    for number in range(count):
        turns = [(2 * math.pi * (corner % corners + number / count) / corners) for corner in range(corners + 1)]
        radii = [20 + number + 20 * (corner % 2) for corner in range(corners + 1)]
        yield [(60 + r * math.cos(turn), 60 + r * math.sin(turn)) for r, turn in zip(radii, turns, strict=True)], tags


_MAPS: dict[str, Callable[[], Iterator[_Way]]] = {
    "one road": partial(_tangle, 1),
    "tangle": partial(_tangle, 60),
    "stacks": partial(_tangle, 24, is_stacked=True),
    "parks": partial(_rings, 8, 200, leisure="park"),
    "ponds": partial(_rings, 8, 200, natural="water"),
}


def _extract(ways: Callable[[], Iterator[_Way]]) -> bytes:
    """A map of the cell to the north-east of 9° east, 48° north."""
    nodes: dict[tuple[float, float], int] = {}
    lines = []
    for number, (points, tags) in enumerate(ways(), 1):
        inside = [f'<nd ref="{nodes.setdefault(point, len(nodes) + 1)}"/>' for point in points]
        inside += [f'<tag k="{key}" v="{value}"/>' for key, value in tags.items()]
        lines.append(f'<way id="{number}">{"".join(inside)}</way>')
    places = [
        f'<node id="{number}" lon="{9 + x / _METRES_A_DEGREE[0]:.7f}" lat="{48 + y / _METRES_A_DEGREE[1]:.7f}"/>'
        for (x, y), number in nodes.items()
    ]
    return "\n".join(['<osm version="0.6">', *places, *lines, "</osm>"]).encode()


def _on(name: str, ways: str, body: str | None) -> Case:
    """With no `body`, the library draws the ground."""
    box = [9.00001, 48.00001, 9 + 119 / _METRES_A_DEGREE[0], 48 + 119 / _METRES_A_DEGREE[1]]
    settings = {"osm": {"path": "map.osm", "bbox": box}}
    top = f'{_END}@rule("Ground")\ndef ground(s: Shape) -> None:\n{indent(body, "    ")}' if body else ""
    return Case(name, "pass", top, settings, {"map.osm": partial(_extract, _MAPS[ways])}, is_endless=bool(body))


def cases() -> Iterator[Case]:
    for ways in _MAPS:
        yield _on(f"cell: {ways}", ways, None)
    for name, work in _OPERATIONS.items():
        for ways in ("one road", "tangle", "parks"):
            for lanes in (1, MANY if name == "on_ground" else 64):
                inside = indent(f"s = lot.rotate('y', lot.index)\n{endlessly(work)}", "    ")
                yield _on(
                    f"{name}: {ways}, {lanes} lanes", ways, f'for lot in s.repeat("x", rel(1 / {lanes})):\n{inside}'
                )
