"""Every operation, on every kind of shape, with sound and odd arguments."""

import re
from dataclasses import astuple

import numpy as np
import pytest

from cityloom import InputError
from cityloom.grammar.signatures import METHODS
from tests.engine.operations.support import BOX, INDOORS, NOTHING, drawn, fault, run

KINDS = [
    "s",
    BOX,
    f"{BOX}.face('right')",
    f"{BOX}.resize(x=0)",
    f"{BOX}.rotate('y', 10 * col).rotate('x', 20)",
    "s.l_shape(3, 4)",
    "s.u_shape(2).extrude(4).turn(col)",
    "s.courtyard(3).extrude(2).strip('left', 5)",
    "s.roof('hip')[0]",
    "s.roof('gable')[1].extrude(1)",
    "s.outline([(0, 0), (1, 0), (0.4, 0.3), (0.2, 1)]).extrude(3)",
    f"{BOX}.face('front').outline([(0, 0), (1, 0), (0.3, 1)]).extrude(1)",
    "s.ellipse().extrude(4).sides()[3]",
    f"{BOX}.arch().turn(col)",
    NOTHING,
]
#: Each # stands for a number. The first group gives a shape, the second several, and the third none.
GIVING_ONE = [
    "resize(x=#, y=rel(#))",
    "inset(# / 4)",
    "setback(front=# / 4, left=rel(-#), top=-#)",
    "strip('right', #)",
    "extrude(#)",
    "move(#, rel(#), -#)",
    "rotate('z', #, 'base')",
    "turn(#)",
    "align(s.rotate('y', 30), #, 0.5, 1)",
    "upright()",
    "top()",
    "face('bottom')",
    "face('back')",
    "face('left')",
    "box()",
    "inner_box()",
    "outside()",
    "on_ground(lean=# > 1)",
    "ellipse(3 * #)",
    "arch(#, # > 1, 4 * #)",
    "upright().resize(x=9, z=9).outline([(0, 0), (1, 0), (# / 4, 1)])",
    "upright().resize(x=9, z=9).l_shape(#)",
    "upright().resize(x=9, z=9).u_shape(#, rel(0.2))",
    "upright().resize(x=9, z=9).courtyard(1, #)",
]
GIVING_SEVERAL = [
    "sides()",
    "wings()",
    "split('x', #, flex(), rel(0.1))",
    "repeat('x', #, gap=# / 8)",
    "scatter(#, # / 4)",
    *(f"roof('{kind}', 10 * #, # / 4)" for kind in ("gable", "hip", "shed", "flat", "mansard", "pyramid")),
    "roof('gambrel', height=#, knee=# / 2, party=(0, 1, 0, #))",
    "roof('dome', overhang=0.2, thickness=# / 10)",
]
DRAWING = [
    "drape(STONE, lift=#)",
    *(f"draw('{kind}', STONE, 3 * #)" for kind in ("box", "quad", "cylinder", "cone", "sphere", "wedge")),
    "fill(STONE, 'fit', #, (#, 0))",
    "sweep([(0, -#), (# / 4, 0), (0, 0)], STONE, party=(0, #, 0, 0))",
    "text(f'No. {#}', STONE)",
    "body('thing', 1 + #, moves=# > 1); p.fill(STONE)",
    "note('here')",
    "warn('here')",
]
_SHOW = "q.fill(STONE); q.mark('Q', at=q.center, pitch=q.pitch, place=[q.index, q.count], n=q.noise(7), p=q.picked())"
_SHOW += "; q.mark('R', area=q.area, wall=[q.corner_left, q.corner_right, q.faces, q.roof_part])"
STATEMENTS = [
    *(f"q = p.{call}; {_SHOW}" for call in GIVING_ONE),
    *(f"for q in p.{call}: {_SHOW}" for call in GIVING_SEVERAL),
    f"for _, q in p.pattern('x', #, 1): {_SHOW}",
    *(f"p.{call}" for call in DRAWING),
]


def named(statement):
    return re.search(r"p\.(.*?\))(;|:|$)", statement)[1]


def on_every_kind(statement, number):
    """A body in which each tile has the next kind of shape."""
    return f"p = [{', '.join(KINDS)}][col % {len(KINDS)}]\n{statement.replace('#', number)}"


def ends_well(body):
    try:
        return np.isfinite(drawn(body).corners).all()
    except InputError as error:
        return all(found.line for found in error.diagnostics)


def test_these_tests_cover_every_operation_on_shapes():
    elsewhere = {"defer", "features", "report", "goal", "place", "tag", "uniform", "randint", "chance", "choice"}
    assert set(METHODS) - INDOORS == set(re.findall(r"\.(\w+)\(", "".join(STATEMENTS))) | elsewhere


@pytest.mark.parametrize("statement", STATEMENTS, ids=named)
def test_a_shape_comes_out_the_same_alone_and_in_a_mixed_batch(statement):
    def outcome(tiles_per_shard):
        derived = run(on_every_kind(statement, "(1 + col % 3)"), tiles=len(KINDS), tiles_per_shard=tiles_per_shard)
        leaves = sorted(
            (leaf.node.key, leaf.primitive, leaf.origin, leaf.axes, leaf.size, leaf.patch) for leaf in derived.leaves
        )
        remarks = sorted(astuple(found)[:4] for found in derived.diagnostics for _ in range(found.count))
        return derived.by_key(), leaves, remarks

    together = outcome(len(KINDS))
    assert together[1] or together[2]
    assert together == outcome(1)


@pytest.mark.parametrize("statement", STATEMENTS, ids=named)
def test_a_shape_that_is_nothing_makes_nothing_and_says_nothing_whatever_it_is_given(statement):
    derived = run(f"p = {NOTHING}\n{statement.replace('#', '(-123456.7 - col)')}", tiles=2)
    assert (derived.counts(), derived.leaves, derived.diagnostics) == ({}, [], [])


@pytest.mark.parametrize("statement", [statement for statement in STATEMENTS if "#" in statement], ids=named)
def test_odd_numbers_end_in_a_diagnostic_or_in_finite_geometry(statement):
    for number in ("0", "(-1)", "1e-300", "1e-7", "0.5", "99999", "1e300"):
        for kind in KINDS[1], KINDS[6], KINDS[8]:
            assert ends_well(f"p = {kind}\n{statement.replace('#', number)}"), (kind, number)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("s.move(x=flex())", "flex() only has a meaning in split()"),
        ("s.move(x=rel(1e5))", "1e+06 m is past the limit of 100,000 m"),
        ("s.strip('front', -1)", "a size cannot be negative, and this is -1"),
        ("s.strip('north', 1)", "strip() needs 'front' or"),
        ("s.turn(0.5)", "a number of quarters must be a whole number, not 0.5"),
        ("s.align(s, x=500)", "0 for the low end and 1 for the high end, not 500"),
        ("s.align(3)", "align() needs a shape for 'other'"),
        ("s.repeat('x', 1, gap=-1)", "a size cannot be negative"),
        ("s.pattern('x')", "must be above zero"),
        ("s.scatter(-1, 1)", "a count cannot be negative"),
        ("s.scatter(1.5, 1)", "a count must be a whole number"),
        ("s.roof('gable', 90)", "from 1 to 85 degrees, not 90"),
        ("s.roof('onion')", "not 'onion'"),
        ("s.draw('cylinder', STONE, 2)", "segments must be from 3 to 128, not 2"),
        ("s.noise(0)", "a scale of at least 0.001 m"),
        ("tan(270)", "270 degrees has no tangent"),
        ("asin(2)", "from -1 to 1, not 2"),
        ("acos(-2)", "from -1 to 1, not -2"),
        ("sqrt(-4)", "-4 has no square root"),
        ("log(0)", "0 has no logarithm"),
        ("exp(1000)", "not a finite number"),
        ("lerp(-1e308, 1e308, 2)", "not a finite number"),
        ("material('a', color='red')", "'red' is not a colour"),
        ("material('a', opacity=2)", "opacity must be from 0 to 1, not 2"),
        ("material('a', texture='brik')", "there is no texture 'brik'"),
        ("material('a', texture='a.png')", "an image must be read at the top"),
        ("material('a', texture_size=0)", "texture_size must be from 0.001"),
        ("model('a.glb')", "a model must be read at the top"),
        ("s.mark('Light', range=0)", "range must be above zero"),
        ("s.mark('Light', color=3)", "a light's color must be a string"),
    ],
)
def test_a_bad_argument_is_named(expression, message):
    assert message in fault(f"result = {expression}")
