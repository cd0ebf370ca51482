"""Walks a disc through a building, among the leaves that were drawn.

Each storey is a grid of places for the disc's centre. A place is free if there is floor under it and no leaf, taken as
its whole box, comes within the radius between the ankles and the head. Every approximation makes the disc larger or
the gaps narrower, so what is reached here can be reached.
"""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from scipy import ndimage

from tests.interiors.buildings import CHAIRS, GROUPS, floors_of, grown, is_hung, items_of
from tests.library.geometry import NEAR, entering

CELL = 0.05
ANKLE, HEAD = 0.06, 1.8
HIGHEST_RISER = 0.2
#: How far from an item's face the disc's rim may stop.
REACH = 0.2
#: Rectangles with their corners at these angles cover the disc between them.
_ANGLES = np.linspace(0, np.pi / 2, 7)
_STREET = 1.5


@dataclass
class Walk:
    """How many rooms and items were looked for, and the nodes that were not reached."""

    rooms: int = 0
    items: int = 0
    missed: list = field(default_factory=list)


class Storey:
    def __init__(self, area, height, leaves, radius, outdoors=None):
        """`outdoors` is the building's box, outside which the ground is taken for granted."""
        self._corner = area[0, ::2]
        self._shape = np.ceil((area[1, ::2] - self._corner) / CELL).astype(int) + 1
        low, high = leaves[:, 0, 1] - height, leaves[:, 1, 1] - height
        floor = self._covered(leaves[np.abs(high) <= ANKLE], [(NEAR, NEAR)])
        if outdoors is not None:
            floor |= ~self._covered(outdoors[None], [(0, 0)])
        disc = radius * np.column_stack([np.cos(_ANGLES[:-1]), np.sin(_ANGLES[1:])])
        blocked = self._covered(leaves[(high > ANKLE) & (low < HEAD)], disc)
        self._islands, _ = ndimage.label(floor & ~blocked)
        self._reached = np.zeros(self._shape, bool)

    def _cells(self, boxes, margin):
        first = np.ceil((boxes[..., 0, ::2] - margin - self._corner) / CELL)
        end = np.floor((boxes[..., 1, ::2] + margin - self._corner) / CELL) + 1
        return first.clip(0, self._shape).astype(int), end.clip(0, self._shape).astype(int)

    def _covered(self, boxes, margins):
        # Each rectangle marks its four corners, and running sums fill it in.
        marks = np.zeros(self._shape + 1, np.int32)
        first, end = self._cells(boxes[:, None], np.array(margins))
        for x, z, sign in ((first, first, 1), (end, end, 1), (first, end, -1), (end, first, -1)):
            np.add.at(marks, (x[..., 0], z[..., 1]), np.int32(sign))
        return marks.cumsum(0, np.int32).cumsum(1, np.int32)[:-1, :-1] > 0

    def _window(self, box):
        return tuple(map(slice, *self._cells(box, 0)))

    def enter(self, box):
        """Start from a free place in a box. From one only, so that the box cannot bridge two islands."""
        islands = self._islands[self._window(box)]
        if islands.any():
            self._reached = self._islands == np.bincount(islands[islands > 0]).argmax()

    def reaches(self, box, room):
        """Whether the centre gets into a box without leaving a room, for nothing is reached through a wall."""
        shared = np.array([np.maximum(box[0], room.box[0]), np.minimum(box[1], room.box[1])])
        return bool(self._reached[self._window(shared)].any())


def walk(building, diameter, planted=()):
    """Look for every room and item from before the entrance. `planted` are the boxes of more obstacles."""
    tree, radius, result = building.tree, diameter / 2, Walk()
    area = grown(building.box, _STREET, 1)
    nearby = np.flatnonzero(entering(tree.leaf_boxes, area))
    leaves = np.concatenate([tree.leaf_boxes[nearby], np.reshape(planted, (-1, 2, 3))])
    (entrance,) = building.below("Entrance")
    arrival = entrance.before(_STREET / 2, 2 * CELL)
    for floor in floors_of(building):
        rooms, wells = floor.below("Room"), floor.below("Stairs")
        is_ground = floor["level"] == 0
        is_level = (leaves[:, 1, 1] >= floor.box[0, 1] - ANKLE) & (leaves[:, 0, 1] <= floor.box[1, 1])
        storey = Storey(area, rooms[0].box[0, 1], leaves[is_level], radius, building.box if is_ground else None)
        if arrival is not None:
            storey.enter(arrival)
        for room in rooms:
            wanted = list(_approaches(room, radius))
            result.rooms += 1
            result.items += len(wanted)
            for node, boxes in [(room, [grown(room.box, -radius)]), *wanted]:
                if not any(storey.reaches(box, room) for box in boxes):
                    result.missed.append(node)
        arrival = None
        for well in wells:
            treads = treads_of(well, nearby)
            is_at_the_foot = len(treads) and storey.reaches(_beside(treads[0], well, radius), well.parent)
            if is_at_the_foot and _can_climb(treads, well, leaves, diameter):
                arrival = _beside(treads[-1], well, radius)
    return result


def treads_of(well, among=None):
    """The boxes of a stair's steps and half landing, from the lowest. `among` narrows the search to some leaves."""
    among = np.arange(len(well.tree.leaf_nodes)) if among is None else among
    boxes = well.tree.leaf_boxes[among[well.tree.leaf_nodes[among] == well.row]]
    sizes = boxes[:, 1] - boxes[:, 0]
    treads = boxes[(sizes[:, ::2].min(axis=1) > 0.15) & (sizes[:, 1] > NEAR)]
    return treads[np.argsort(treads[:, 1, 1])]


def _can_climb(treads, well, leaves, diameter):
    tops = np.concatenate([well.box[:1, 1], treads[:, 1, 1], well.box[1:, 1]])
    across, along = np.abs(well.axes[0]), np.abs(well.axes[2])
    sizes = treads[:, 1] - treads[:, 0]
    landing = np.argmax(sizes @ across)
    joins = np.array([np.minimum(one[1], other[1]) - np.maximum(one[0], other[0]) for one, other in pairwise(treads)])
    leaves = leaves[entering(leaves, grown(well.box, 0, HEAD))]
    headroom = treads.copy()
    headroom[:, :, 1] = treads[:, 1:, 1] + [0, HEAD]
    return (
        np.diff(tops).max() <= HIGHEST_RISER
        and (joins @ along >= -NEAR).all()
        and (joins @ across >= diameter).all()
        and sizes[landing] @ along >= diameter
        and not any(entering(leaves, space).any() for space in headroom)
    )


def _beside(tread, well, radius):
    """Where the centre stands on the landing, in line with a flight's last tread."""
    across = np.abs(well.axes[0]) > 0.5
    return np.where(across, tread, well.before(radius + REACH))


def _approaches(room, radius):
    """Each item with the boxes, any of which the centre must enter."""

    def before(item, side=(2, 1)):
        # In a corner the wall holds the disc off the middle of a narrow item.
        return item.before(radius + REACH, max(item.size[2 - side[0]], 2 * radius), side)

    items = items_of(room)
    standing = np.reshape([grown(item.box, 0, HEAD) for item in items if not is_hung(item, room)], (-1, 2, 3))
    for item in items + room.below("Lift"):
        if is_hung(item, room) and entering(standing, item.box).any():
            continue  # it is used from the front of the item below
        yield item, [before(item)]
        for part in item.children if item.name in GROUPS else ():
            if part.name in CHAIRS:
                yield part, [before(part, side) for side in ((2, -1), (0, -1), (0, 1))]
            elif part.name == "Toilet":
                yield part, [before(part)]
