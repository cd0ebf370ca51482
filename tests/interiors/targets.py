"""What an agent must get to on a floor, and which of those it misses, given where its centre can be."""

from dataclasses import dataclass, field

import numpy as np
import shapely

from tests.interiors.buildings import GROUPS, is_hung, items_of
from tests.interiors.tree import Node, polygons_of

#: Quarter turns from an item's front.
FRONT, ANY_SIDE = (0,), (0, 1, 2, 3)
_SEATS, _TABLES, _RUGS = ("chair", "stool"), ("table", "desk", "island", "lab bench"), ("rug", "mat")
#: These stand on the floor, but are only parts of an item.
_PARTS = ("Cubicle wall", "Drawer", "Clutter")


@dataclass
class Walk:
    """How many rooms, balconies and items were looked for, and the nodes that were not reached."""

    rooms: int = 0
    balconies: int = 0
    items: int = 0
    missed: list = field(default_factory=list)

    def look_over(self, floor, places, radius, reach):
        """`places` are geometries in x and z. The agent's rim may stop `reach` from an item."""
        rooms, balconies = floor.below("Room"), floor.below("Balcony")
        spaces = polygons_of(rooms + balconies)
        shapely.prepare(spaces)
        # Only places within a room count there, for nothing is reached through a wall.
        space, place = shapely.STRtree(places).query(spaces, "intersects")
        within = places[place]
        juts = ~shapely.covers(spaces[space], within)
        within[juts] = shapely.intersection(within[juts], spaces[space[juts]])
        # The whole agent is in a room, and on a balcony its rim is clear of the door.
        is_entered = np.zeros(len(spaces), bool)
        is_entered[space[shapely.intersects(shapely.buffer(spaces, -radius, quad_segs=2)[space], within)]] = True
        self.missed += [node for node, is_in in zip(rooms + balconies, is_entered, strict=True) if not is_in]

        ways = [(number, *way) for number, room in enumerate(rooms) for way in _ways_in(room, spaces[number])]
        owners, items, faced, turns = np.array(ways, int).reshape(-1, 4).T
        way, part = shapely.STRtree(within).query(_zones(floor.tree, faced, turns, radius, reach), "intersects")
        reached = items[way[owners[way] == space[part]]]
        self.missed += [Node(floor.tree, row) for row in np.setdiff1d(items, reached).tolist()]
        self.rooms += len(rooms)
        self.balconies += len(balconies)
        self.items += len(np.unique(items))


def _is_a(node, kinds):
    return f" {node.name.lower()}".endswith(tuple(f" {kind}" for kind in kinds))


def _ways_in(room, polygon):
    """For each way to use an item: its row, the row of the node to stand at, and that node's side."""
    items = items_of(room)
    standing, hung = ([item for item in items if is_hung(item, room) == is_up] for is_up in (False, True))
    if hung and standing:
        # What lies on an item or hangs over it is used from that item's front.
        lower = polygons_of([item for item in standing if not _is_a(item, _RUGS)])
        is_over = shapely.intersects(shapely.buffer(polygons_of(hung), -0.002)[:, None], lower).any(axis=1)
        hung = [item for item, is_above in zip(hung, is_over, strict=True) if not is_above]
    for item in hung + room.below("Lift"):
        yield item.row, item.row, 0
    yield from _ways_to(standing, room, polygon, is_group=False)


def _ways_to(items, room, polygon, is_group):
    seats = [item for item in items if _is_a(item, _SEATS)]
    has_table = any(_is_a(item, _TABLES) for item in items)
    for item in items:
        is_table = _is_a(item, _TABLES)
        is_free = is_table and not shapely.dwithin(polygon.boundary, item.polygon, 0.1)
        is_all_round = is_free or _is_a(item, _RUGS) or (item in seats and (is_group or has_table))
        yield from ((item.row, item.row, turn) for turn in (ANY_SIDE if is_all_round else FRONT))
        if is_table and is_group:  # its own chairs stand before it
            yield from ((item.row, seat.row, turn) for seat in seats for turn in ANY_SIDE)
        if item.name in GROUPS or not item.tree.draws[item.row]:
            parts = [part for part in item.children if not is_hung(part, room)]
            parts = [part for part in parts if part.name not in _PARTS and not part.name.startswith("_")]
            yield from _ways_to(parts, room, polygon, is_group=True)


def _zones(tree, rows, turns, radius, reach):
    """The floor before a side of each node. No point of it is further from that side than the radius and the reach."""
    axes, sizes = tree.axes[tree.nodes["axes"][rows]][:, ::2, ::2], tree.nodes["size"].T[rows][:, ::2]
    every, is_aside = np.arange(len(rows)), turns % 2
    along, outward = axes[every, is_aside], axes[every, 1 - is_aside] * np.where(turns < 2, 1, -1)[:, None]
    middle = tree.boxes[rows].mean(axis=1)[:, ::2] + outward * sizes[every, 1 - is_aside, None] / 2
    # In a corner the wall holds the agent off the middle of a narrow item.
    half, far = sizes[every, is_aside] / 2, np.full(len(rows), radius + reach)
    wide = np.maximum(half, radius)
    near = np.sqrt(far**2 - (wide - half) ** 2)
    across, out = (
        np.array([-wide, wide, wide, half, -half, -wide]).T,
        np.array([0 * far, 0 * far, near, far, far, near]).T,
    )
    return shapely.polygons(middle[:, None] + across[..., None] * along[:, None] + out[..., None] * outward[:, None])
