"""Which buildings the spec asks an interior for."""

import numpy as np

from cityloom.engine import keys
from cityloom.engine.choice import Choice, Target
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Derivation, Site
from cityloom.interiors.columns import Array

_BELOW, _ROOT = keys.salted(0, "below a start shape"), keys.salted(0, "a start shape")
_STEPS_A_LEVEL = 16


def wants_interior(site: Site, s: Shapes) -> Array:
    """The shapes for which the spec asks for an interior."""
    settings, real = site.run.interiors, site.each(s.real)
    x, _, z = site.in_city(s.basis, s.middle)
    if real.any():
        centres = [site.each(along)[real] for along in (x, z)]
        site.run.usage.add_buildings(*(float(pick(along)) for pick in (np.min, np.max) for along in centres))
    wanted: Array = real & settings.enabled & settings.is_everywhere
    if settings.enabled and settings.area:
        x_min, z_min, x_max, z_max = settings.area
        wanted |= real & (x_min <= x) & (x <= x_max) & (z_min <= z) & (z <= z_max)
    if settings.chosen:
        wanted[real] |= _ChosenNodes.of(site.run).at_or_above(site, site.asking_nodes[real])
    return wanted


class _ChosenNodes:
    """The nodes of one shard that `interiors.buildings` may name, each as a hash of its start shape and its key."""

    def __init__(self, targets: list[Target]) -> None:
        self._ids = np.array([target.id for target in targets], object)
        starts = np.array([target.start for target in targets], np.intp)
        node_keys = np.array([target.key or 0 for target in targets], np.uint64)
        self._hashes = _hashes(starts, node_keys, np.array([target.key is None for target in targets], bool))

    @classmethod
    def of(cls, run: Derivation) -> "_ChosenNodes":
        if cls not in run.kept:
            tree, choice = run.tree, Choice(run.interiors.chosen)
            columns, targets = tree.nodes.columns, choice.targets(tree.start_ids, {})
            for first, size, attributes in tree.attributes:
                if columns.parent[first] >= 0:
                    break  # the roots come first
                starts = columns.start[first : first + size].tolist()
                found = choice.targets([""] * size, attributes)
                targets += [target._replace(start=starts[target.start]) for target in found]
            run.kept[cls] = cls(targets)
        kept = run.kept[cls]
        assert isinstance(kept, cls)
        return kept

    def at_or_above(self, site: Site, nodes: Array) -> Array:
        """Which nodes are chosen, or lie below one that is. The ids that choose any are noted."""
        columns, chosen, lanes = site.run.tree.nodes.columns, np.zeros(len(nodes), bool), np.arange(len(nodes))
        # A shard that no id points into pays nothing, so its energy does not depend on the list.
        while len(lanes) and len(self._hashes):
            site.meter.step(len(lanes) + len(self._hashes), _STEPS_A_LEVEL)
            parents = columns.parent[nodes]
            hashes = _hashes(columns.start[nodes], columns.key[nodes], parents < 0)
            chosen[lanes] |= np.isin(hashes, self._hashes)
            site.run.usage.chosen.update(self._ids[np.isin(self._hashes, hashes)])
            nodes, lanes = parents[parents >= 0], lanes[parents >= 0]
        return chosen


def _hashes(starts: Array, node_keys: keys.Keys, is_root: Array) -> keys.Keys:
    numbers = starts.astype(np.uint64)
    return np.where(is_root, keys.mix(numbers, _ROOT), keys.mix(numbers, _BELOW) + node_keys)
