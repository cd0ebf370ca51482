"""Sorts what a shard holds by the things that it belongs to."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from cityloom.exporters.hierarchy.fragments import divided, relative
from cityloom.exporters.hierarchy.things import Things
from cityloom.exporters.scene import SceneNode, ScenePart
from cityloom.geometry.indices import Rows
from cityloom.geometry.primitives import Floats


@dataclass
class Belongings:
    """What one thing has at one level of detail, in its own frame."""

    #: By layer.
    fragments: defaultdict[str, list[ScenePart]] = field(default_factory=lambda: defaultdict(list))
    #: Copies of models, attachments and lights, which stay nodes.
    objects: list[SceneNode] = field(default_factory=list)


def owners_of(nodes: Iterable[SceneNode]) -> Rows:
    """The rows of the parse tree that anything belongs to."""
    found = [np.zeros(0, np.intp)]
    for node in nodes:
        found += [np.unique(part.owners) for part in node.parts] if node.owner is None else [np.array([node.owner])]
    return np.unique(np.concatenate(found))


def sorted_out(nodes: Iterable[SceneNode], things: Things, slots: Rows, frames: Floats) -> dict[int, Belongings]:
    """`slots` has a place in `frames` for each row of the parse tree. The answer is by those places."""
    found = defaultdict[int, Belongings](Belongings)
    for node in nodes:
        if node.owner is not None and (things.are_models[node.owner] or not node.parts):
            slot = int(slots[node.owner])
            found[slot].objects.append(replace(node, matrix=relative(node.matrix, frames[slot])))
            continue
        for part in node.parts:
            if node.owner is not None:  # a copy of a piece, which joins the rest of its thing
                part = replace(part, owners=np.full(len(part.triangles), node.owner))
            for slot, fragment in divided(part, node.matrix, slots[part.owners], frames):
                found[slot].fragments[node.layer].append(fragment)
    return found
