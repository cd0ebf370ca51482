"""What a shape can ask about the footprint or the feature of the ground that it is part of."""

import numpy as np

from cityloom.base.measures import measure
from cityloom.base.names import look_up_tag
from cityloom.engine import prices, rotation
from cityloom.engine.faults import require
from cityloom.engine.operators import kind_of
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Flags, Lanes, Value, Vectors, from_each, merge, take
from cityloom.geometry.indices import expand
from cityloom.geometry.primitives import Floats
from cityloom.grammar.kinds import Kind

_FLAGS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)
#: In metres: how far a face may stand from a shared wall, and how much of it must be covered each way.
_NEAR, _LEAST_COVERED = 0.6, 0.2


def _start_of_each(site: Site) -> Lanes:
    return site.run.tree.nodes.columns.start[site.asking_nodes].astype(np.intp)


@builtin
def tag(site: Site, s: Shapes, name: str, default: Value) -> Value:
    kind = kind_of(default)
    require(kind in (Kind.TEXT, Kind.NUMBER, Kind.FLAG, Kind.NONE), f"a tag's default cannot be {kind}")
    if site.run.surroundings is None:
        return default
    owners, tags = _start_of_each(site), site.run.surroundings.tags
    if ground := site.run.ground:
        feature = ground.above(site.asking_nodes, site.run.tree.nodes.columns.parent)
        owners = np.where(feature >= 0, len(tags) + feature, owners)
    asked, which = np.unique(owners, return_inverse=True)
    tables = [
        ground.features[one - len(tags)].tags if ground and one >= len(tags) else tags[one] for one in asked.tolist()
    ]
    site.meter.step(site.frame.size, 8)
    site.meter.add(corners=4 * len(tables))
    site.meter.charge(prices.TAG_COMPARED, sum(map(len, tables)))
    texts = [look_up_tag(table, name) for table in tables]
    found = [text and _as(kind, text) for text in texts]
    has = np.array([value is not None for value in found])[which]
    own, missing = np.flatnonzero(has), np.flatnonzero(~has)
    if not len(own):
        return default
    stand_in = found[which[own[0]]]
    values = take(from_each([stand_in if value is None else value for value in found]), which[own])
    return merge(site.meter, len(has), [(own, values), *([(missing, take(default, missing))] if len(missing) else [])])


def _as(kind: Kind, text: str) -> Value:
    return measure(text) if kind is Kind.NUMBER else _FLAGS.get(text.casefold()) if kind is Kind.FLAG else text


@builtin
def is_shared(site: Site, s: Shapes) -> Flags:
    around, size = site.run.surroundings, site.frame.size
    if around is None or not len(around.shared):
        return False
    front = Vectors(s.corner.x, s.corner.y, s.corner.z + s.size.z)
    ends = (front, Vectors(front.x + s.size.x, front.y + s.size.y, front.z))
    near, far = (np.array([site.each(at) for at in rotation.in_start(site.bases, s.basis, end)]) for end in ends)
    asking = np.flatnonzero(site.each(s.real))
    return np.bincount(asking, shared_share(site, asking, near[:, asking], far[:, asking]), size) > 0


def stretches_of(site: Site, lanes: Lanes) -> tuple[Lanes, Floats]:
    """Each place in `lanes`, paired with every row of `Surroundings.shared` that its start shape has."""
    around, start = site.run.surroundings, _start_of_each(site)[lanes]
    if around is None:
        return lanes[:0], np.zeros((0, 6))
    site.meter.charge(prices.PAIR_OF_WALLS, int((counts := np.diff(around.firsts)[start]).sum()))
    place, row = expand(counts, around.firsts[start])
    return place, around.shared[row]


def shared_share(site: Site, lanes: Lanes, near: Floats, far: Floats) -> Floats:
    """The share of each upright face's length against which neighbours stand.

    `near` and `far`, of shape (3, faces), are opposite corners, from the start shapes of some lanes.
    """
    around, start = site.run.surroundings, _start_of_each(site)[lanes]
    if around is None or not len(asking := np.flatnonzero(np.diff(around.firsts)[start] > 0)):
        return np.zeros(len(lanes))
    found, stretch = around.near(start[asking], near[::2, asking], far[::2, asking], _NEAR, site.meter)
    face = asking[found]
    return np.asarray(np.bincount(face, _covered(near[:, face], far[:, face], around.shared[stretch]), len(lanes)))


def _covered(near: Floats, far: Floats, stretches: Floats) -> Floats:
    """The share of each face's length that lies against its stretch of wall."""
    x0, z0, x1, z1, bottom, top = stretches.T
    dx, dz = x1 - x0, z1 - z0
    length = np.sqrt(dx * dx + dz * dz)
    # The corners, measured along the stretch and aside from it.
    along = [((x - x0) * dx + (z - z0) * dz) / length for x, _, z in (near, far)]
    aside = [((x - x0) * dz - (z - z0) * dx) / length for x, _, z in (near, far)]
    begin, end = np.maximum(np.minimum(*along), 0), np.minimum(np.maximum(*along), length)
    slope = (aside[1] - aside[0]) / (along[1] - along[0])
    gap_at_middle = np.abs(aside[0] + slope * ((begin + end) / 2 - along[0]))
    covered = np.minimum(end - begin, np.minimum(far[1], top) - np.maximum(near[1], bottom))
    lies_against = (np.abs(slope) < 0.3) & (gap_at_middle <= _NEAR) & (covered > _LEAST_COVERED)
    return np.where(lies_against, (end - begin) / np.abs(along[1] - along[0]), 0)
