"""The two grammars that define the language run as they stand."""

from collections import Counter, defaultdict
from pathlib import Path

import pytest

from tests.engine.support import derive

FACADE, TOWER = ((Path(__file__).parent / "samples" / f"{name}.grammar").read_text() for name in ("facade", "tower"))


def test_the_facade_is_a_thousand_quads_a_tile_that_cover_its_walls():
    leaves = derive(FACADE, goal="Block", tiles=2, tile_size=60).leaves
    kinds = Counter((leaf.primitive, leaf.material.name) for leaf in leaves)
    assert kinds == {("quad", "brick"): 1600, ("quad", "glass"): 400}
    assert sum(leaf.size[0] * leaf.size[1] for leaf in leaves) == pytest.approx(2 * 80 * 30)


def test_the_facades_windows_sit_on_their_sills_in_storeys_that_a_param_sets():
    leaves = derive(FACADE, goal="Block", tile_size=60, params={"storey_height": 4}).leaves
    windows = {(leaf.origin[1], leaf.size) for leaf in leaves if leaf.material.name == "glass"}
    assert windows == {(4 * storey + 1, (2, 1.5, 0)) for storey in range(10)}


def test_a_towers_tiers_stand_on_one_another_and_step_in():
    derived = derive(TOWER, goal="Tower", tiles=200, tile_size=20)
    towers = defaultdict(list)
    for leaf in derived.leaves:
        towers[leaf.node.tile].append(leaf)
    for tiers in towers.values():
        base = 0
        for level, tier in enumerate(sorted(tiers, key=lambda leaf: leaf.origin[1])):
            assert (*tier.origin, tier.size[0]) == pytest.approx((1.5 * level, base, 1.5 * level, 20 - 3 * level))
            base += tier.size[1]
    assert {len(tiers) for tiers in towers.values()} == {1, 2, 3, 4}
    assert derived.counts()["Spawn"] + sum(node.rule == "a.py:plain" for node in derived.nodes) == 200


def test_a_narrow_tower_is_always_plain():
    assert {leaf.size for leaf in derive(TOWER, goal="Tower", tiles=20, tile_size=9).leaves} == {(9, 5, 9)}
