"""What a finished tree no longer shows: its nodes as they were before `defer` or an edit changed them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from cityloom.base.names import folded
from cityloom.engine.tree import TreeBuilder
from cityloom.engine.values import Lanes

Box = tuple[float, float, float, float]


@dataclass
class Alterations:
    """Enough to tell that another edit could not have selected any of them."""

    #: The nodes' names, folded, and [x_min, z_min, x_max, z_max] around their centres.
    names: set[str] = field(default_factory=set)
    area: Box | None = None
    #: The attributes that were set on them.
    attributes: set[str] = field(default_factory=set)

    def add(self, tree: TreeBuilder, nodes: Lanes, attributes: Iterable[str] = ()) -> None:
        """Note some nodes as they now are."""
        self.names.update(folded(tree.names.items[name]) for name in np.unique(tree.nodes.columns.name[nodes]))
        self.attributes.update(attributes)
        x, _, z = tree.centres(nodes)
        self.area = around(self.area, (float(x.min()), float(z.min()), float(x.max()), float(z.max())))


def around(one: Box | None, other: Box | None) -> Box | None:
    if one is None or other is None:
        return one or other
    return min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])
