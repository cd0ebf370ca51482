"""Which pairs of bodies do not collide. A door or a drawer fits so closely that it would rub and jam."""

import numpy as np

from cityloom.exporters.mjcf.things import Rigid

#: In metres: a part touches what is this near to its box.
_TOUCHING = 0.003


def excluded(things: list[Rigid]) -> list[tuple[Rigid, Rigid]]:
    """Each jointed part with all that it hangs on, and with what it touches as it is drawn, but for loose things."""
    solid = [thing for thing in things if thing.pieces]
    points = [np.concatenate(thing.pieces) @ thing.frame[:3] + thing.frame[3] for thing in solid]
    bounds = np.array([(some.min(axis=0) - _TOUCHING, some.max(axis=0) + _TOUCHING) for some in points])
    numbers, pairs = {thing: number for number, thing in enumerate(solid)}, set[tuple[int, int]]()
    for number, part in enumerate(solid):
        if not any(above.node.joint for above in part.upward()):
            continue
        others, (low, high), own = set(part.upward()), bounds[number], np.concatenate(part.pieces)
        for near in np.flatnonzero(((bounds[:, 0] <= high) & (bounds[:, 1] >= low)).all(axis=1)):
            *_, base = (other := solid[near]).upward()
            if not base.is_loose or base in part.upward():
                seen = (points[near] - part.frame[3]) @ part.frame[:3].T
                firsts = np.cumsum([0, *map(len, other.pieces[:-1])])
                meets = np.minimum.reduceat(seen, firsts) < own.max(axis=0) + _TOUCHING
                meets &= np.maximum.reduceat(seen, firsts) > own.min(axis=0) - _TOUCHING
                others.update([other] if meets.all(axis=1).any() else [])
        found = (numbers[other] for other in others if other.pieces and other is not part)
        pairs.update((min(number, other), max(number, other)) for other in found)
    return [(solid[one], solid[other]) for one, other in sorted(pairs)]
