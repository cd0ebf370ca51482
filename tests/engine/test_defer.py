"""`defer` hands a node on, and changes nothing but what its attributes and its shape change."""

from dataclasses import replace

import pytest

from tests.engine.support import batches_of, derive, diagnose, grammar

#: Draws everywhere that a rule can: in a `when`, among weights, and in a body.
BASE = grammar("""
    @rule("Start")
    def start(s):
        for lot in s.repeat("x", 1):
            lot.goal("Lot", paint="grey", storeys=lot.index)

    @rule("Lot", weight=2, when=lambda s: s.chance(0.7))
    def house(s, paint):
        s.extrude(s.uniform(3, 9)).mark("House", seen=paint)

    @rule("Lot")
    def shed(s):
        s.goal("Shed")

    @rule("Shed")
    def planks(s, paint, storeys):
        s.extrude(s.uniform(1, 2)).mark("Planks", seen=paint, storeys=storeys)
""")


def lot_rule(body, options=""):
    return grammar(f'@rule("Lot"{options})\ndef mine(s, paint):\n' + "".join(f"    {line}\n" for line in body))


def bare(derived):
    """In order, and without attributes."""
    return [replace(node, attributes={}) for node in derived.nodes]


def paints(derived):
    return [node.attributes["seen"] for node in derived.nodes if "seen" in node.attributes]


@pytest.fixture(scope="module")
def plain():
    return derive(BASE, tiles=6)


@pytest.mark.parametrize("deferring_first", [True, False])
def test_the_next_rule_is_drawn_and_draws_as_without_the_grammar(plain, deferring_first):
    pink = lot_rule(['s.defer(paint="pink")'])
    derived = derive(*([pink, BASE] if deferring_first else [BASE, pink]), tiles=6)
    unnamed = [replace(node, rule=node.rule and node.rule[4:]) for node in bare(derived)]
    assert unnamed == [replace(node, rule=node.rule and node.rule[4:]) for node in bare(plain)]
    assert {node.rule[5:] for node in derived.named("Lot")} == {"house", "shed"}
    assert set(paints(derived)) == {"pink"}
    assert [node.attributes for node in derived.named("Lot")[:2]] == [{"paint": "pink", "storeys": n} for n in (0, 1)]


def test_some_lanes_defer_from_a_helper_and_the_others_keep_their_attributes(plain):
    text = lot_rule(
        ["if s.index % 3 == 1:", '    tint(s, "pink")', "else:", "    s.defer()"], ", when=lambda s: s.index"
    )
    text += "def tint(s, paint):\n    s.defer(paint=paint, tinted=s.index)\n"
    derived = derive(BASE, text, tiles=6)
    assert bare(derived) == bare(plain)
    for lot in derived.named("Lot"):
        number = lot.attributes["storeys"]
        own = {"paint": "pink", "tinted": number} if number % 3 == 1 else {"paint": "grey"}
        assert lot.attributes == {"storeys": number, **own}
    assert paints(derived).count("pink") == 18
    with batches_of(7):
        assert derive(BASE, text, tiles=6).by_key() == derived.by_key()


def test_files_defer_in_their_order_and_each_sees_what_the_last_set(plain):
    first, second = (lot_rule([f's.defer(paint=paint + " {word}")']) for word in ("one", "two"))
    derived = derive(BASE, first, second, tiles=6)
    assert bare(derived) == bare(plain)
    assert set(paints(derived)) == set(derived.values("Lot", "paint")) == {"grey one two"}


def test_a_rules_own_children_neither_move_nor_meet_those_of_the_next(plain):
    adding = lot_rule(['s.mark("Flag")', 's.goal("Shed")', "s.defer()"])
    derived = derive(BASE, adding, adding, tiles=6)
    assert len(derived.by_key()) == len(derived.nodes) == len(plain.nodes) + 2 * 3 * 60
    assert plain.by_key().items() <= derived.by_key().items()


def test_a_draw_among_deferring_rules_tells_nothing_of_the_next_draw():
    base = BASE.replace(", weight=2, when=lambda s: s.chance(0.7)", "")
    text = lot_rule(['s.defer(paint="pink")']) + '@rule("Lot")\ndef blue(s):\n    s.defer(paint="blue")\n'
    lots = derive(base, text, tiles=6).named("Lot")
    assert len({(lot.rule, lot.attributes["paint"]) for lot in lots}) == 4


def test_a_changed_shape_is_the_nodes_and_the_next_rules(plain):
    derived = derive(BASE, lot_rule(["s.inset(0.25).defer()"]), tiles=6)
    assert [node.key for node in derived.nodes] == [node.key for node in plain.nodes]
    assert {(node.size[0], node.size[2]) for node in derived.nodes if len(node.path) > 1} == {(0.5, 9.5)}


def test_a_shape_that_is_cut_to_nothing_is_not_handed_on():
    derived = derive(BASE, lot_rule(["s.inset(2).defer()"]))
    assert derived.counts() == {"Lot": 10}
    assert {node.rule for node in derived.named("Lot")} == {"b.py:mine"}


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (["s.defer()", "if s.index == 3:", "    s.defer()"], 6),
        (['for part in s.repeat("z", 5):', "    part.defer()"], 5),
        (['for part in s.split("z", 5, 5):', "    part.defer()"], 5),
    ],
)
def test_a_node_cannot_go_twice(body, line):
    (found,) = diagnose(BASE, lot_rule(body))
    assert (found.severity, found.file, found.line) == ("error", "b.py", line)
    assert "this node has already been deferred" in found.message


def test_a_node_that_the_rest_refuse_is_told_of_as_without_the_grammar():
    picky = grammar('@rule("Start", when=lambda s: False)\ndef start(s):\n    pass\n')
    assert diagnose(picky, grammar('@rule("Start")\ndef mine(s):\n    s.defer()\n')) == diagnose(picky) != []


def test_the_librarys_fault_is_told_at_the_line_that_deferred():
    text = grammar('@rule("Building")\ndef mine(s, col):\n    s.defer(wall=col + 1)\n')
    error = next(found for found in diagnose(text, goal="Building") if found.severity == "error")
    assert (error.file, error.line) == ("a.py", 4)
    assert "the library cannot build this 'Building'" in error.message
    assert "wall=1 at a.py:4" in error.hint
