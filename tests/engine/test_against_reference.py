"""The batched engine agrees with plain Python, run a shape at a time, on generated grammars.

For a longer run: CITYLOOM_TEST_EXAMPLES=500 pytest tests/engine/test_against_reference.py
"""

import os
from collections import defaultdict
from functools import cache
from itertools import chain

import pytest

from tests.engine.generator import generate
from tests.engine.reference import Reference, TooLargeError
from tests.engine.support import PLANTED_FAULTS, batches_of, derive, planted

EXAMPLES = int(os.environ.get("CITYLOOM_TEST_EXAMPLES", "16"))
CITY = {"tiles": 6, "tile_size": 10.0}


@cache
def example(number):
    """A grammar that is neither trivial nor slow, its seed, and what Python makes of it."""
    for seed in range(1000 * number, 1000 * (number + 1)):
        text = generate(seed)
        try:
            expected = Reference(text, seed=seed, most_work=2500, **CITY)
        except TooLargeError:
            continue
        if len(expected.nodes) >= 50:
            return text, seed, expected
    raise AssertionError("the generator makes no grammar of a useful size")


def comparable(value):
    """An attribute with its kinds spelt out, since True == 1 in Python, and with a material as its name."""
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if type(value) in (int, float):
        return "number", float(value)
    return "other", getattr(value, "name", value)


def describe(result):
    """For each node's key: the facts that must be equal, and the lengths that must be close."""
    leaves = defaultdict(list)
    for leaf in result.leaves:
        leaves[leaf.node.key].append(leaf)
    described = {}
    for node in result.nodes:
        own = sorted(leaves[node.key], key=leaf_order)
        attributes = {name: comparable(value) for name, value in node.attributes.items() if len(node.path) > 1}
        facts = node.tile, node.path, node.rule, node.axes, attributes, [leaf_order(leaf)[:3] for leaf in own]
        described[node.key] = facts, list(chain.from_iterable(part.origin + part.size for part in (node, *own)))
    assert len(described) == len(result.nodes), "two nodes share a key"
    return described


def leaf_order(leaf):
    lengths = [round(length * 0.937, 4) for length in leaf.origin + leaf.size]
    return leaf.primitive, comparable(leaf.material), leaf.axes, lengths


def compare(number):
    text, seed, expected = example(number)
    derived = derive(text, seed=seed, **CITY)
    found, wanted = describe(derived), describe(expected)
    assert found.keys() == wanted.keys(), text
    for key, (facts, lengths) in wanted.items():
        assert found[key][0] == facts, text
        assert max(abs(a - b) for a, b in zip(found[key][1], lengths, strict=True)) < 1e-6, text
    warned = sum(remark.count for remark in derived.diagnostics if "applies to a shape" in remark.message)
    assert warned == expected.unfulfilled, text


@pytest.mark.parametrize("number", range(EXAMPLES))
def test_the_engine_derives_what_python_does(number):
    compare(number)


@pytest.mark.parametrize("number", range(0, EXAMPLES, 4))
def test_the_engine_derives_what_python_does_in_tiny_batches(number):
    with batches_of((2, 3, 5)[number % 3]):
        compare(number)


@pytest.mark.parametrize("fault", PLANTED_FAULTS)
def test_the_comparison_finds_a_planted_fault(fault):
    def compare_all():
        for number in range(EXAMPLES):
            compare(number)

    with planted(fault), pytest.raises(AssertionError):
        compare_all()
