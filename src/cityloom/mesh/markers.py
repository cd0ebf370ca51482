"""Objects with no geometry: lights, and what a spec attaches to nodes."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cityloom.engine import keys, prices
from cityloom.engine.meter import Meter
from cityloom.engine.selection import selected
from cityloom.engine.tree import LIGHT, ParseTree, Triples
from cityloom.engine.values import Cases, Lanes, Value, take
from cityloom.spec.edits import Attachment

#: The name of an attachment that has neither `name` nor `node`.
_NAMELESS = "Attachment"


class Light(NamedTuple):
    color: str
    intensity: float
    range: float


class Markers(NamedTuple):
    """One at each of some nodes, along its axes. Places are in city coordinates."""

    name: str
    nodes: Lanes
    places: Triples
    extras: dict[str, Any]
    lights: list[Light] | None = None


def attachments(tree: ParseTree, wanted: Sequence[Attachment], meter: Meter) -> Iterator[Markers]:
    """Each at the centre of its node's base, plus its offset. A larger share keeps all that a smaller one has."""
    for attachment in wanted:
        name, rows = attachment.name or attachment.node or _NAMELESS, np.flatnonzero(selected(tree, attachment, meter))
        rows = rows[keys.unit(keys.mix(tree.nodes.key[rows], keys.salted(0, f"attach:{name}"))) < attachment.share]
        if len(rows):
            meter.add(objects=len(rows))
            meter.charge(prices.ATTACHMENT_BYTE, len(rows) * len(json.dumps(attachment.data)))
            nodes = tree.nodes.take(rows)
            along = nodes.corner + nodes.size * np.array([[0.5], [0], [0.5]]) + np.array(attachment.offset)[:, None]
            yield Markers(name, rows, tree.place(nodes, along) + tree.start_origins[:, nodes.start], attachment.data)


def _of_each(value: Value, count: int) -> list[Any]:
    if type(value) is Cases:
        return [value.options[code] for code in value.codes.tolist()]
    return value.tolist() if type(value) is np.ndarray else [value] * count


def lights(tree: ParseTree, meter: Meter) -> Iterator[Markers]:
    """A point light at the centre of every `Light` node."""
    is_light = tree.named(LIGHT)
    for first, count, values in tree.attributes:
        if values.keys() >= set(Light._fields) and len(lanes := np.flatnonzero(is_light[first : first + count])):
            meter.add(objects=len(lanes))
            nodes = tree.nodes.take(first + lanes)
            found = list(map(Light, *(_of_each(take(values[key], lanes), len(lanes)) for key in Light._fields)))
            yield Markers("Light", first + lanes, tree.centres(nodes, nodes.start), {}, found)
