"""Expressions and statements mean what they mean in Python, on every shape of a batch."""

import pytest

from cityloom.base.errors import OverBudgetError
from tests.engine.support import derive, start_rule


def by_tile(body, top="", tiles=4):
    marks = derive(start_rule(body, top), tiles=tiles).named("M")
    return [node.attributes["value"] for node in sorted(marks, key=lambda node: node.tile)]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(col - 2) / 4", [-0.5, -0.25, 0, 0.25]),
        ("(col - 3) // 2", [-2, -1, -1, 0]),
        ("[(col - 2) % 3, col % -2]", [[1, 0], [2, -1], [0, 0], [1, -1]]),
        ("-(2**col) + 2**-1", [-0.5, -1.5, -3.5, -7.5]),
        ("(col > 0) + (col > 1)", [0, 1, 2, 2]),
        ("round(col + 0.5)", [0, 2, 2, 4]),
        ("round([2.675, 0.125, 0.375, 1.005][col], 2)", [2.67, 0.12, 0.38, 1.0]),
        ("int(col - 1.5)", [-1, 0, 0, 1]),
        ("[abs(col - 2), min(col, 2, 9), max([1, col])]", [[2, 0, 1], [1, 1, 1], [0, 2, 2], [1, 2, 3]]),
        ("0 < col < 3", [False, True, True, False]),
        ("col in (1, 3)", [False, True, False, True]),
        ("col or 'none'", ["none", 1, 2, 3]),
        ("col % 2 and [col]", [0, [1], 0, [3]]),
        ("not ['', 'a', [], None][col]", [True, False, True, True]),
        ("None if col == 1 else col > 2", [False, None, False, True]),
        ("'abc'[col - 1] * col", ["", "a", "bb", "ccc"]),
        ("f'{col:02d}: {col / 4:.2f}'", ["00: 0.00", "01: 0.25", "02: 0.50", "03: 0.75"]),
        ("{'even': 1, 'odd': col}['odd' if col % 2 else 'even']", [1, 1, 1, 3]),
        ("{0: {'a': 1, 'b': 'x'}, 1: {'a': 2, 'b': 'y'}}[col % 2]['b']", ["x", "y", "x", "y"]),
        ("[{'a': 1}, {'a': col}, {'b': 0, 'a': 5}, {'a': 7}][col]['a']", [1, 1, 5, 7]),
        ("'abca'[col] in ('a', 'c')", [True, False, True, True]),
        ("{'a': 1, 'b': 2, 'c': 1}['abca'[col]]", [1, 2, 1, 1]),
        ("[5, 6, 7][col:]", [[5, 6, 7], [6, 7], [7], []]),
        ("[i * j for i in range(col) if i for j in (1, 10)]", [[], [], [1, 10], [1, 10, 2, 20]]),
        ("sum(i for i in range(col, 0, -1))", [0, 1, 3, 6]),
        ("[all(i < 2 for i in range(col)), any(range(col))]", [[1, 0], [1, 0], [1, 1], [0, 1]]),
        ("len(s.repeat('x', col + 1))", [10, 5, 3, 3]),
    ],
)
def test_an_expression_has_pythons_value_on_each_shape(expression, expected):
    assert by_tile(f's.mark("M", value={expression})') == expected


@pytest.mark.parametrize(
    "body",
    [
        "value = 0\nif col:\n    value = 6 / col",
        "value = 6 / col if col else 0",
        "value = col and 6 / col",
        "value = 6 / col if 0 < col <= 6 / col * 9 else 0",
        "value = sum([6 / n for n in [col] if n])",
        "value = 0\nfor _ in range(min(col, 1)):\n    value = 6 / col",
        'if not col:\n    s.mark("M", value=0)\n    return\nvalue = 6 / col',
        "value = 0\nif col:\n    value = s.extrude(col - 1).size.x * 0 + [6, 3, 2][-4 + col]",
    ],
)
def test_a_shape_that_is_masked_out_raises_no_fault(body):
    assert by_tile(body + '\ns.mark("M", value=value)') == [0, 6, 3, 2]


def test_a_loop_over_a_range_carries_values_and_ends_early_for_each_shape_alone():
    body = """
        total = 0
        for i in range(10):
            if i == 1:
                continue
            if i > col + 1:
                break
            total += i
        s.mark("M", value=[total, i])
    """
    assert by_tile(body) == [[0, 2], [2, 3], [5, 4], [9, 5]]


def test_a_helper_recurs_to_a_different_depth_for_each_shape():
    top = "def factorial(n, least=1):\n    if n <= least:\n        return 1\n    return n * factorial(n=n - 1)"
    assert by_tile('s.mark("M", value=factorial(col))', top, tiles=6) == [1, 1, 2, 6, 24, 120]


def test_a_helper_that_reaches_its_end_returns_none():
    assert by_tile('s.mark("M", value=odd(col))', "def odd(n):\n    if n % 2:\n        return n") == [None, 1, None, 3]


def test_helpers_and_comprehensions_do_not_touch_their_callers_variables():
    body = 'i = col\nothers = [change(i) for i in range(3)]\ns.mark("M", value=i)'
    assert by_tile(body, "def change(col):\n    i = 9\n    return i") == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ('reversed(s.repeat("x", 5)) if col else reversed(s.extrude(1).sides())', [4, 2]),
        ('enumerate(s.repeat("x", 5)) if col else enumerate(range(3))', [3, 2]),
        ("zip(range(9), [1, 2]) if col else zip(range(9), [1, 2, 3])", [3, 2]),
    ],
)
def test_shapes_of_one_batch_may_loop_over_different_sorts_of_sequence(items, expected):
    marks = derive(start_rule(f'for item in {items}:\n    s.mark("M")'), tiles=2).named("M")
    assert [sum(node.tile == f"tile_{col}_0" for node in marks) for col in range(2)] == expected


def test_thousands_of_shapes_may_each_have_a_string_of_their_own():
    body = 'for plot in s.repeat("x", 10 / 3000):\n    plot.mark("M", value=f"No. {plot.index}")'
    assert derive(start_rule(body)).values("M") == [f"No. {index}" for index in range(3000)]


def test_reading_a_dict_costs_little_unless_it_differs_by_shape():
    def read(entry):
        body = f'table = {{"a": [{entry}] * 900, "b": 1}}\nfor _ in [0] * 300:\n    x = table["b"]\ns.mark("M")'
        return derive(start_rule(body), tiles=2, budget=100).named("M")

    assert len(read("1")) == 2
    with pytest.raises(OverBudgetError):
        read("col")
