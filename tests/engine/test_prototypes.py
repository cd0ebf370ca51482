"""Rules with `variants`, beside the same rules without."""

import numpy as np
import pytest

from tests.engine.support import batches_of, derive, diagnose

HEAD = """from cityloom.rules import *
RED, BLUE = material("red", color="#f00"), material("blue", color="#00f")

@rule("Start")
def start(s):
    for row in s.repeat("z", 2.5):
        for lot in row.repeat("x", 2.5):
            box = lot.inset(0.25).extrude(1 + lot.index % 2).rotate("y", 20 * row.index)
            box.goal("Thing", paint=RED if row.index else BLUE, unread=lot.uniform(0, 1))

@rule("Knob")
def knob(s, unread=0):
    s.mark("Seen", value=unread, own=s.uniform(0, 1))
    s.fill(RED)

"""
THING = """
def thing(s, paint):
    s.l_shape(0.5).fill(paint)
    s.top().rotate("x", 30).draw("cylinder", BLUE)
    s.report("things", s.size.y)
    s.note("a thing")
    for side in s.sides():
        side.inset(0.2).extrude(0.1).goal("Knob", facing=side.index)
"""
RANDOM = (
    "\ndef thing(s, paint):\n    s.resize(y=s.uniform(1, 2)).fill(paint)\n    s.mark('Look', value=s.uniform(0, 1))"
)


def grammar(settings, body=THING):
    return f'{HEAD}@rule("Thing"{settings}){body}'


def boxes(things):
    return np.array([(*thing.origin, *np.ravel(thing.axes), *thing.size) for thing in things])


def test_copies_have_the_nodes_ids_leaves_and_messages_that_they_would_have_had():
    shared, plain = (derive(grammar(settings), tiles=2) for settings in (", variants=1", ""))
    keys = sorted(plain.by_key())
    assert sorted(shared.by_key()) == keys
    nodes = [[derived.by_key()[key] for key in keys] for derived in (shared, plain)]
    assert boxes(nodes[0]) == pytest.approx(boxes(nodes[1]))
    assert [(node.path, node.attributes) for node in nodes[0]] == [(node.path, node.attributes) for node in nodes[1]]
    leaves = [sorted(derived.leaves, key=lambda leaf: leaf.node.key) for derived in (shared, plain)]
    assert boxes(leaves[0]) == pytest.approx(boxes(leaves[1]), abs=1e-9)
    assert [(found.message, found.count) for found in shared.diagnostics] == [("a thing", 32)]


def test_a_rule_runs_once_for_each_size_variant_and_attribute_that_it_reads():
    assert derive(grammar(", variants=1"), tiles=4, tiles_per_shard=4).prototypes == 2 * 2
    looks = derive(grammar(", variants=3", RANDOM), tiles=8, tiles_per_shard=8)
    assert (looks.prototypes, len(set(looks.values("Look")))) == (3 * 2 * 2, 3 * 2)


def test_copies_are_the_same_in_any_shard_and_batch():
    def outcome(tiles_per_shard):
        derived = derive(grammar(", variants=3", RANDOM), tiles=4, tiles_per_shard=tiles_per_shard)
        return derived.by_key(), sorted((leaf.node.key, leaf.origin, leaf.size) for leaf in derived.leaves)

    with batches_of(5):
        in_small_batches = outcome(4)
    assert outcome(4) == outcome(1) == in_small_batches


def test_a_copy_that_is_drawn_at_one_size_is_scaled_evenly_into_its_box():
    body = "\ndef thing(s):\n    s.fill(RED)\n    s.top().mark('Top')"
    derived = derive(grammar(", variants=1, drawn_at=(4, 4, 2)", body))
    assert derived.prototypes == 1
    assert {tuple(np.round(leaf.size, 9)) for leaf in derived.leaves} == {(1, 1, 0.5), (2, 2, 1)}
    first = next(leaf for leaf in derived.leaves if leaf.node.size[1] == 1 and leaf.node.axes[0] == (1, 0, 0))
    assert np.subtract(first.origin, first.node.origin) == pytest.approx((0.5, 0, 0.75))
    assert {tuple(np.round(top.size, 9)) for top in derived.named("Top")} == {(1, 0, 0.5), (2, 0, 1)}


@pytest.mark.parametrize(
    ("settings", "statement", "message"),
    [
        ("variants=0", "pass", "from 1 to"),
        ("variants=1.5", "pass", "whole number"),
        ("variants='a'", "pass", "number"),
        ("drawn_at=(1, 1, 1)", "pass", "for a rule with variants"),
        ("variants=1, drawn_at=(1, 0, 0)", "pass", "a shape's size"),
        ("variants=1, drawn_at=(1, -1, 1)", "pass", "a shape's size"),
        ("variants=1", "s.mark('M', at=s.center)", "cannot use 'center'"),
        ("variants=1", "s.mark('M', at=s.noise(3))", "cannot use 'noise'"),
        ("variants=1", "s.mark('Light', range=1 - s.size.y)", "range must be above zero"),
    ],
)
def test_a_mistake_is_named_at_its_line(settings, statement, message):
    source = grammar(f", {settings}", f"\ndef thing(s):\n    {statement}")
    (error,) = [found for found in diagnose(source) if found.severity == "error"]
    assert message in error.message
    assert error.line == len(source.splitlines()) - 2 * (statement == "pass")


def test_a_prototype_can_ask_for_a_goal_whose_rule_has_variants_too():
    body = "\ndef thing(s):\n    s.goal('Inner')\n@rule('Inner', variants=1)\ndef inner(s):\n    s.top().mark('Top')"
    assert len(derive(grammar(", variants=1", body)).named("Top")) == 16


def test_each_copy_picks_among_its_own_parts():
    body = "\ndef thing(s):\n    for side in s.sides():\n        side.goal('Side')\n"
    body += "@rule('Side')\ndef side(s):\n    if s.picked():\n        s.mark('Picked', value=s.index)"
    derived = derive(grammar(", variants=1", body))
    assert (len(derived.values("Picked")), derived.diagnostics) == (16, [])
    assert len(set(derived.values("Picked"))) > 2
