"""A scene's largest things as upright boxes: each roof drawn down to the ground, and each solid or model in its own."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.model import LoadedModel
from cityloom.assets.swatches import triangle_colors
from cityloom.base.roles import Role
from cityloom.engine import prices
from cityloom.engine.meter import Meter
from cityloom.engine.tree import ParseTree
from cityloom.engine.values import Lanes
from cityloom.geometry.primitives import Floats
from cityloom.mesh.lands import centres
from cityloom.mesh.levels.ground import are_ground
from cityloom.mesh.models import pay_for_colors
from cityloom.mesh.scene import Scene
from cityloom.mesh.soundings import Sounder

#: `along` is a unit (x, z), and `low` and `high` are measured along it, up, and across it, in city coordinates.
#: `bulk` is how many metres go missing with the mass. `owner` is its building.
MASS = np.dtype(
    [
        *(("along", "<f8", 2), ("low", "<f8", 3), ("high", "<f8", 3), ("bulk", "<f4"), ("owner", "<i4")),
        *(("roof", "u1", 3), ("wall", "u1", 3)),
    ]
)
Masses = NDArray[Any]
#: How many a shard or an overview keeps.
MOST_MASSES = 1200
#: The least upward part of a roof's normal.
_ROOF = 0.3
#: Roofs at one height make one box if they cover this much of it.
_FILLED = 0.7
#: A bridge's boxes are this many metres thick, and at most so many pixels long.
_DECK, _SPAN = 1.5, 4


def find_masses(scene: Scene, ground: float | Sounder, least: float, meter: Meter) -> tuple[Masses, float]:
    """As `largest` gives them. Their owners are nodes. `ground` is real ground, or the height of a flat city's."""
    masses = np.concatenate([_of_leaves(scene.tree, ground, least), *_of_models(scene, meter)])
    if isinstance(ground, Sounder):
        masses = masses[masses["bulk"] > least]
        # What is in a tunnel or under a bridge, such as a pier, is hidden; and the back of a building may be buried.
        masses["bulk"] = np.minimum(masses["bulk"], masses["high"][:, 1] - _bases(scene.tree, masses, ground))
    masses, missing = largest(masses, least)
    masses["bulk"] = np.minimum(masses["bulk"], _standing_out(masses))
    return largest(masses, least)[0], missing


def decks(area: Floats, land: Floats, top: Floats, colors: NDArray[np.uint8], least: float) -> Masses:
    """Boxes over the pixels in which a bridge stands clear of the land, each along a row. They have no owner yet."""
    row, column = np.nonzero(top - land > least)
    heights, half = top[row, column], np.ptp(area, axis=0) / land.shape[::-1] / 2
    is_first = (np.diff(row * (land.shape[1] + 1) + column, prepend=-2) > 1) | (column % _SPAN == 0)
    is_first[1:] |= np.abs(np.diff(heights)) > _DECK
    group, places = is_first.cumsum() - 1, centres(area, land.shape)[row * land.shape[1] + column]
    count = np.bincount(group)
    masses, middle = np.zeros(len(count), MASS), np.bincount(group, heights) / count
    masses["along"], masses["low"][:, 1], masses["high"][:, 1] = (1, 0), middle - _DECK, middle
    masses["low"][:, ::2], masses["high"][:, ::2] = places[is_first] - half, places[count.cumsum() - 1] + half
    masses["bulk"] = _bulk(np.bincount(group, heights - land[row, column]) / count, np.array(4.0 * least))
    masses["roof"] = masses["wall"] = _mean(colors[row, column], np.ones(len(row)), group)
    return masses


def middles(masses: Masses) -> Floats:
    """The x and z of each."""
    return np.column_stack(corner(masses, *((masses["low"] + masses["high"]) / 2).T[::2]))


def largest(masses: Masses, least: float, missing: float = 0) -> tuple[Masses, float]:
    """Those with the most bulk, in their order, and the most that is missing now, which is at least `least`."""
    ranked = np.argsort(-masses["bulk"], kind="stable")
    count = min(MOST_MASSES, int((masses["bulk"] > least).sum()))
    return masses[np.sort(ranked[:count])], float(masses["bulk"][ranked[count:]].max(initial=max(least, missing)))


def corner(masses: Masses, along: Floats, across: Floats) -> tuple[Floats, Floats]:
    """The x and z of a point in each mass's own measures."""
    cos, sin = masses["along"].T
    return along * cos - across * sin, along * sin + across * cos


def _bases(tree: ParseTree, masses: Masses, ground: Sounder) -> Floats:
    """The height on which each stands. A building may reach into the next shard, where it keeps its own level."""
    land, top = ground.heights(middles(masses))
    start = tree.nodes.start[masses["owner"]]
    own = np.where(ground.is_cell[start], masses["low"][:, 1], tree.start_origins[1, start])
    found = np.where(tree.playing(Role.BUILDING)[masses["owner"]], land, top)
    return np.where(np.isnan(found), own, found)


def _of_leaves(tree: ParseTree, ground: float | Sounder, least: float) -> Masses:
    leaves = tree.leaves.take(np.flatnonzero(~are_ground(tree)))
    is_flat = np.array([not np.ptp(found.positions[:, 2]) for found in tree.primitives], bool)[leaves.primitive]
    edges = tree.axes[leaves.basis] * leaves.size.T[..., None]
    edges[is_flat, 2] = 0
    masses = _around(tree.centres(leaves, tree.nodes.start[leaves.node]).T, tree.axes[leaves.basis], edges)
    masses["owner"] = tree.buildings[leaves.node]
    masses["roof"] = masses["wall"] = _bytes([found.mean_color for found in tree.materials])[leaves.material]

    upward, owner = tree.axes[leaves.basis, 2, 1], np.unique(masses["owner"], return_inverse=True)[1]
    is_roof, bases = is_flat & (upward > _ROOF), np.zeros(len(masses))
    bases[is_roof] = _bases(tree, masses[is_roof], ground) if isinstance(ground, Sounder) else ground
    is_roof &= masses["high"][:, 1] > bases + least
    is_wall = is_flat & (np.abs(upward) <= _ROOF)
    wall_area = leaves.size[0] * leaves.size[1] * is_wall
    has_walls = is_roof & (np.bincount(owner, wall_area)[owner] > 0)
    masses["wall"][has_walls] = _mean(masses["wall"], wall_area, owner)[owner[has_walls]]
    stands_free = is_wall & (np.bincount(owner, is_roof)[owner] == 0)
    return np.concatenate([_drawn_down(masses[is_roof], bases[is_roof]), masses[~is_flat | stands_free]])


def _around(centres: Floats, axes: Floats, edges: Floats) -> Masses:
    """Around boxes that may lean. `axes` and `edges` have shape (boxes, 3, 3), with a vector in each row."""
    x, z = np.where(np.abs(axes[:, 0, 1, None]) < 0.7, axes[:, 0], axes[:, 2]).T[::2]
    # Of the four directions along a box's sides, the one between east and south, so that neighbours agree.
    x, z = np.round(np.abs(np.where(x * z < 0, (z, x), (x, z))) / np.sqrt(x * x + z * z), 9)
    x, z = np.where(x < 1e-6, [[1.0], [0.0]], (x, z))
    frames = np.array([(x, 0 * x, z), (0 * x, 0 * x + 1, 0 * x), (-z, 0 * x, x)]).transpose(2, 0, 1)
    middle = (frames * centres[:, None]).sum(axis=-1)
    reach = np.abs((frames[:, :, None] * edges[:, None]).sum(axis=-1)).sum(axis=-1) / 2
    masses = np.zeros(len(centres), MASS)
    masses["along"], masses["low"], masses["high"] = np.column_stack([x, z]), middle - reach, middle + reach
    masses["bulk"] = _bulk(2 * reach[:, 1], 2 * reach[:, ::2].max(axis=1))
    return masses


def _drawn_down(roofs: Masses, ground: Floats) -> Masses:
    """A box under each roof, or under the slopes of one together."""
    top = (roofs["low"][:, 1] + roofs["high"][:, 1]) / 2
    keys = np.column_stack([roofs["owner"], np.rint(top * 2), np.rint(roofs["along"] * 1000)])
    _, firsts, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    roofs["low"][:, 1], roofs["high"][:, 1], group = ground, top, group.ravel()
    joined = roofs[firsts]
    np.minimum.at(joined["low"], group, roofs["low"])
    np.maximum.at(joined["high"], group, roofs["high"])
    joined["roof"] = _mean(roofs["roof"], _area(roofs), group)
    is_filled = np.bincount(group, _area(roofs)) >= _FILLED * _area(joined)
    masses = np.concatenate([joined[is_filled], roofs[~is_filled[group]]])
    size = masses["high"] - masses["low"]
    masses["bulk"] = _bulk(size[:, 1], size[:, ::2].min(axis=1))
    return masses


def _of_models(scene: Scene, meter: Meter) -> list[Masses]:
    found = []
    for placed in scene.placed:
        if meter.charge_for_miss(prices.TRIANGLE_MEASURED, placed.model.triangle_count, _body, placed.model):
            pay_for_colors(meter, placed.model)
        (low, high), roof, wall = _body(placed.model)
        transforms = scene.transforms(placed)
        centres = placed.pivots.T + (transforms * ((low + high) / 2)[:, None]).sum(axis=1)
        axes = scene.tree.axes[scene.tree.nodes.basis[placed.nodes]]
        masses = _around(centres, axes, transforms * (high - low)[:, None])
        masses["owner"], masses["roof"], masses["wall"] = scene.tree.buildings[placed.nodes], roof, wall
        found.append(masses)
    return found


@lru_cache(maxsize=64)
def _body(model: LoadedModel) -> tuple[Floats, NDArray[np.uint8], NDArray[np.uint8]]:
    """A model's box up to the mean height of its roofs, so that a mast does not count; their colour; its walls'."""
    corners = np.concatenate([part.vertices[part.triangles, :3] for part in model.parts]).astype(np.float64)
    colors = _bytes(np.concatenate([triangle_colors(part)[:, :3] for part in model.parts]))
    x, y, z = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).T
    from_above, from_aside, all_one = y.clip(0) + 1e-12, np.abs(x) + np.abs(z) + 1e-12, np.zeros(len(y), np.intp)
    box = model.bounds.copy()
    box[1, 1] = (corners[:, :, 1].mean(axis=1) * from_above).sum() / from_above.sum()
    return box, _mean(colors, from_above, all_one)[0], _mean(colors, from_aside, all_one)[0]


def _standing_out(masses: Masses) -> Floats:
    """How far each rises above the larger ones in which its centre stands."""
    low, high = masses["low"], masses["high"]
    x, z = middles(masses).T[..., None]
    (cos, sin), rank = masses["along"].T, np.argsort(np.argsort(_area(masses), kind="stable"))
    along, across = x * cos + z * sin, z * cos - x * sin
    within = (low[:, 0] < along) & (along < high[:, 0]) & (low[:, 2] < across) & (across < high[:, 2])
    within &= (rank > rank[:, None]) & (low[:, 1] < high[:, 1, None])
    return np.asarray(high[:, 1] - np.where(within, high[:, 1], -np.inf).max(axis=1, initial=-np.inf))


def _bulk(height: Floats, width: Floats) -> Floats:
    """A thing's height, but less for a thin one."""
    return np.asarray(np.minimum(height, np.sqrt((height * width).clip(0))))


def _area(masses: Masses) -> Floats:
    return np.asarray((masses["high"] - masses["low"])[:, ::2].prod(axis=1))


def _mean(colors: NDArray[np.uint8], weights: Floats, group: Lanes) -> NDArray[np.uint8]:
    sums = np.column_stack([np.bincount(group, channel * weights) for channel in colors.T])
    return np.asarray(np.rint(sums / np.maximum(np.bincount(group, weights), 1e-30)[:, None]), np.uint8)


def _bytes(colors: list[list[float]] | Floats) -> NDArray[np.uint8]:
    return np.asarray(np.rint(np.reshape(colors, (-1, 3)).clip(0, 1) * 255), np.uint8)
