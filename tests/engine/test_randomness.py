"""Keyed randomness: what a draw depends on, and what it does not. Bounds are about four standard deviations."""

from collections import Counter

import numpy as np
import pytest

from tests.engine.support import batches_of, derive, grammar, start_rule

CITY = grammar("""
    @rule("Start")
    def start(s):
        for plot in s.repeat("x", s.uniform(2, 5)):
            if plot.chance(0.7):
                plot.goal("Plot", height=plot.randint(1, 9))

    @rule("Plot", weight=2, when=lambda s: s.chance(0.8))
    def house(s, height):
        s.extrude(height + s.uniform(0, 1)).mark("Home", style=s.choice(["old", "new"]))

    @rule("Plot")
    def garden(s):
        s.mark("Tree", age=s.uniform(0, 99))
""")


def city(*sources, tiles=12, **options):
    return derive(*sources or [CITY], tiles=tiles, **options).by_key()


def draws(expression, count=6000):
    return derive(
        start_rule(f'for _ in range({count // 100}):\n    s.mark("M", value={expression})'), tiles=100
    ).values("M")


@pytest.mark.parametrize("tiles_per_shard", [1, 5])
def test_a_city_does_not_depend_on_its_regions(tiles_per_shard):
    assert city(tiles_per_shard=tiles_per_shard) == city()


def test_a_city_does_not_depend_on_the_size_of_batches():
    with batches_of(3):
        in_small_batches = city()
    assert in_small_batches == city()


def test_a_tile_does_not_depend_on_how_many_others_there_are():
    def below_tiles(nodes):
        return {key: node for key, node in nodes.items() if len(node.path) > 1 and node.tile == "tile_1_0"}

    assert below_tiles(city(tiles=2)) == below_tiles(city()) != {}


def test_another_seed_gives_another_city():
    assert {node.size for node in city(seed=1).values()} != {node.size for node in city().values()}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "  # a comment\n\n"),
        ("def start(s):", 'def start(s):\n    """A docstring."""'),
        ("s.uniform(2, 5)", "s.uniform(\n2,\n5,\n)"),
        ("plot", "parcel"),
        ('@rule("Start")', '@rule("Unrelated")\ndef other(s):\n    s.mark("M", a=s.uniform(0, 1))\n@rule("Start")'),
        ("    for plot", "    half = max(1, s.inset(1).size.x / 2)\n    for plot"),
    ],
    ids=["comments", "a docstring", "layout", "a renamed variable", "an unrelated rule", "code that draws nothing"],
)
def test_an_edit_that_means_nothing_changes_nothing(old, new):
    assert old in CITY
    assert city(CITY.replace(old, new)) == city()


def test_an_edit_to_one_rule_leaves_the_others_nodes_alone():
    edited = city(CITY.replace('s.mark("Tree"', 's.mark("Shed", a=s.uniform(0, 1))\n    s.mark("Tree"'))
    kept = {key: node for key, node in city().items() if node.name != "Tree"}
    assert {key: node for key, node in edited.items() if node.name not in ("Tree", "Shed")} == kept


def test_every_call_turn_helper_and_node_draws_afresh():
    top = """
        def show(s, depth=0):
            s.mark("M", value=s.uniform(0, 1))
            if depth:
                show(s, depth - 1)

        @rule("Next")
        def after(s):
            show(s)
    """
    body = """
        show(s)
        show(s, 2)
        for value in [s.uniform(0, 1) for _ in range(2) for _ in range(2)] + [s.uniform(0, 1), s.uniform(0, 1)]:
            s.mark("M", value=value)
        for i in range(3):
            for j in (0, 1, 2):
                show(s)
                s.goal("Next")
        for bay in s.repeat("x", 5):
            show(s)
            s.goal("Next")
            s.goal("Next")
    """
    values = derive(start_rule(body, top), tiles=3).values("M")
    assert len(set(values)) == len(values) == 3 * (1 + 3 + 6 + 18 + 6)


def test_a_loop_draws_the_same_whether_its_turns_run_together_or_one_by_one():
    loop = 'for i in range(5):\n    s.mark("M", value=s.uniform(0, 1))\n'
    assert city(start_rule(loop)) == city(start_rule(loop + "    if i > 9:\n        break"))


def test_uniform_spreads_evenly_between_its_bounds():
    counts, _ = np.histogram(draws("s.uniform(-2, 4)"), bins=6, range=(-2, 4))
    assert counts.sum() == 6000
    assert counts == pytest.approx([1000] * 6, abs=120)


@pytest.mark.parametrize(
    ("expression", "shares"),
    [
        ("s.randint(-1, 2)", {-1: 0.25, 0: 0.25, 1: 0.25, 2: 0.25}),
        ("s.randint(3, 3)", {3: 1}),
        ("s.chance(0.3)", {True: 0.3, False: 0.7}),
        ("s.chance(0) or not s.chance(1)", {False: 1}),
        ("s.choice(['a', None, 2, 'a'])", {"a": 0.5, None: 0.25, 2: 0.25}),
        ("s.choice(range(4, 8, 2))", {4: 0.5, 6: 0.5}),
        ("s.choice(['a', 'b', 'c', 'd'], [0, 1, 3, 0])", {"b": 0.25, "c": 0.75}),
        ("s.chance(0.5) + s.chance(0.5)", {0: 0.25, 1: 0.5, 2: 0.25}),
    ],
)
def test_each_outcome_has_its_share(expression, shares):
    assert {value: count / 6000 for value, count in Counter(draws(expression)).items()} == pytest.approx(
        shares, abs=0.026
    )


def test_neighbouring_tiles_and_turns_are_uncorrelated():
    by_tile_and_turn = np.reshape(draws("s.uniform(0, 1)"), (100, 60))
    for values in (by_tile_and_turn, by_tile_and_turn.T):
        assert abs(np.corrcoef(values[:-1].ravel(), values[1:].ravel())[0, 1]) < 0.055


def test_the_choice_of_a_rule_does_not_bias_its_draws():
    rules = "".join(f'@rule("Start")\ndef way(s):\n    s.mark("{name}", value=s.uniform(0, 1))\n' for name in "AB")
    derived = derive(grammar(rules), tiles=1000)
    assert [np.mean(derived.values(name)) for name in "AB"] == pytest.approx([0.5, 0.5], abs=0.055)
