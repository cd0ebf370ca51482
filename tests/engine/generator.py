"""Writes random grammars that are valid, and that mean the same to Python as to cityloom.

Each value has one of a few sorts, so that it is only used where it fits. Numbers that are kept or passed on are
reduced modulo a small number, because Python's integers grow exactly and the engine's do not.
"""

import random
import re
from dataclasses import dataclass, replace

from tests.engine.support import IMPORTS

SORTS = ("number", "flag", "text", "mixed", "numbers", "shape", "paint")
GOALS = ("Start", "Upper", "Lower")
ATTRIBUTES = {"level": "number", "lit": "flag", "style": "text", "extra": "mixed", "widths": "numbers", "wall": "paint"}
CONSTANTS = 'STONE = material("stone")\nWOOD = material("wood")\nTABLE = {"a": 1, "b": 2.5, "ab": 0}\nSTEP = 3 / 2\n'

# In a form, <sort> stands for an expression of that sort.
SIMPLE_FORMS = {
    "number": ["0", "1", "2", "3", "0.5", "2.25", "-1", "STEP"],
    "flag": ["True", "False"],
    "text": ["'a'", "'b'", "''", "'ab'"],
    "mixed": ["None", "'a'", "0", "2", "True", "[1, 'b']"],
    "numbers": ["[]", "[1]", "[2, 0.5]", "[3, 1, 2]"],
    "shape": ["s"],
    "paint": ["STONE", "WOOD"],
}
VARYING_FORMS = {
    "number": ["s.randint(0, 3)", "s.uniform(0, 4)", "<shape>.index", "<shape>.count"],
    "flag": ["s.chance(0.5)", "s.chance(0.8)", "s.chance(0.2)"],
    "text": ["s.choice(['a', 'b', ''])"],
    "mixed": ["s.choice([None, 'a', 0, 1.5, False, [2]])"],
    "numbers": ["list(range(s.randint(0, 3)))"],
    "shape": ["s"],
    "paint": ["s.choice([STONE, WOOD])"],
}
FORMS = {
    "number": [
        *("(<number> + <number>)", "(<number> - <number>)", "(<number> * <number>)", "(<flag> + <number>)"),
        *("(<number> / 4)", "(<number> // 2)", "(<number> % -3)", "(<number> % 5) ** 2", "(-<number>)"),
        *("abs(<number>)", "round(<number>)", "round(<number>, 1)", "int(<number>)", "min(<number>, <number>)"),
        *("max([<number>, *<numbers>])", "sum(<numbers>)", "len(<numbers>)", "len(<text>)"),
        *("(<numbers> + [<number>])[-1]", "[<number>, <number>, 7][<whole> - 1]", "TABLE[s.choice(['a', 'ab'])]"),
        *("<shape>.uniform(<number>, 5)", "s.randint(0, <whole>)", "s.choice([<number>, 4], [<whole>, 0.5])"),
        # Rounded off the grid of likely sizes: the two geometries may differ in the last bit.
        "round(<shape>.size.<axis> * 0.937, 2)",
    ],
    "flag": [
        *("(<number> < <number>)", "(<number> == <number>)", "(<number> <= <number> < <number>)", "(not <mixed>)"),
        *("(<text> == <text>)", "(<text> < <text>)", "(<mixed> != <mixed>)", "(<numbers> == <numbers>)"),
        *("([<mixed>][0] is None)", "(<number> in <numbers>)", "(<text> not in TABLE)", "bool(<numbers>)"),
        *("any([<flag>, <mixed>])", "all([<flag>, <number>])", "s.chance(<number> % 1)"),
    ],
    "text": ["(<text> + <text>)[:3]", "f'{s.randint(0, 2)}a'", "str(<flag>)", "('ab' * <whole>)", "'abc'[<whole>]"],
    "mixed": ["<number>", "<flag>", "<text>", "<numbers>", "<paint>", "[<mixed>, <text>]", "s.choice([<mixed>, 1])"],
    "numbers": ["[<number>, <number>]", "(<numbers> + <numbers>)[:4]", "<numbers>[<whole>:]", "<numbers>[::-1]"],
    "shape": [
        *("<shape>.extrude(<length>)", "<shape>.resize(<axis>=<length>)", "<shape>.inset(<number> % 2 - 0.37)"),
        *("s.resize(y=<length>)", "<shape>.top()", "<shape>.turn(<whole> - 1)", "<shape>.move(<axis>=<number> % 3)"),
        "<shape>.resize(y=3).face(s.choice(['front', 'right', 'back', 'left', 'top', 'bottom']))",
        *("<shape>.split(<cut>, <length>, flex())[<whole> - 1]", "<shape>.resize(y=2).sides()[<whole>]"),
    ],
    "paint": ["[STONE, WOOD, STONE][<whole>]", "material(<text> + 'm')"],
}
PIECES = {
    "whole": ["int(<number> % 3 * 0.99)", "s.randint(0, 2)", "1"],
    "length": ["(<number> % 6)", "s.uniform(1, 6)", "2.5"],
    "axis": ["x", "y", "z"],
    "cut": ["'x'", "'x'", "'z'", "s.choice(['x', 'y', 'z'])"],
    "children": ["<shape>.repeat(<cut>, 3.317 + <whole>)", "<shape>.extrude(<length>).sides()"],
    "range": ["range(<whole> + 1)", "range(<whole>, 4, 2)", "range(3, <whole>, -1)", "reversed(range(<whole>))"],
}
# What a loop may run over, and the sorts of its targets. A loop over shapes carries nothing and never ends early.
SHAPE_LOOPS = [
    *[("<children>", ["shape"])] * 3,
    ("reversed(<children>)", ["shape"]),
    ("enumerate(<children>)", ["number", "shape"]),
    ("zip(<children>, [<mixed>, <mixed>, 0])", ["shape", "mixed"]),
]
OTHER_LOOPS = [
    *[("<range>", ["number"])] * 3,
    ("<numbers>", ["number"]),
    ("[<mixed>, <mixed>]", ["mixed"]),
    ("list(<children>)", ["shape"]),
    ("<shape>.split(<cut>, flex(), <length>, flex(2))", ["shape"]),
    ("enumerate(<numbers>, 1)", ["number", "number"]),
    ("zip(<range>, <numbers>)", ["number", "number"]),
]


@dataclass(frozen=True)
class Scope:
    """What may be written at some place in a function."""

    #: Pairs of a name and its sort, both.
    readable: tuple = ()
    writable: tuple = ()
    jumps: tuple = ()
    returns: str | None = None
    goals: tuple = ()
    helpers: tuple = ()


class Generator:
    def __init__(self, seed):
        self.random, self.names = random.Random(seed), 0

    def grammar(self):
        lines, helpers = [IMPORTS + CONSTANTS], ()
        for sort in self.random.sample(SORTS, 2):
            lines += self.helper(name := self.name("helper"), sort, helpers)
            helpers += ((name, sort),)
        for place, goal in enumerate(GOALS):
            for _ in range(self.random.choice([1, 1, 2, 3])):
                lines += self.rule(goal, Scope(jumps=("return",), goals=GOALS[place + 1 :], helpers=helpers))
        return "\n".join(lines) + "\n"

    def name(self, stem):
        self.names += 1
        return f"{stem}_{self.names}"

    def helper(self, name, sort, helpers):
        given = (("amount", "number"),)
        scope = Scope(given, given, ("return",), sort, helpers=helpers)
        body = self.block(scope, 1)
        if self.random.random() < 0.5:
            deeper = self.fill(f"{name}(<shape>, <number> % 7, depth - 1)", scope, 1)
            body += ["if depth > 0 and s.chance(0.7):", f"    return {deeper}"]
        return [f"def {name}(s, amount, depth=2):", *indented([*body, f"return {self.kept(sort, scope)}"])]

    def rule(self, goal, scope):
        parameters, given = self.parameters()
        options = f", weight={self.random.choice([1, 1, 3, 0.5])}"
        if self.random.random() < 0.3:
            when_parameters, when_given = self.parameters()
            test = self.fill("<flag> or <mixed>", Scope(when_given), 2)
            options += f", when=lambda s{when_parameters}: {test}"
        scope = replace(scope, readable=given, writable=given)
        body = [self.ask(scope), *self.block(scope, 3)]
        if self.random.random() < 0.3:
            again = self.fill(f"<shape>.goal({goal!r}, fuel=fuel - 1, level=<number> % 7)", scope, 1)
            body[:0] = ["if fuel > 0 and s.chance(0.7):", f"    {again}"]
        return [f"@rule({goal!r}{options})", f"def {self.name('rule')}(s{parameters}, fuel=2):", *indented(body)]

    def parameters(self):
        given = self.random.sample(sorted(ATTRIBUTES.items()), 3)
        text = "".join(f", {name}={self.random.choice(SIMPLE_FORMS[sort])}" for name, sort in given)
        return f", col{text}", (("col", "number"), *given)

    def block(self, scope, depth):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            if self.random.random() < 0.35:
                variable = (self.name("value"), sort := self.random.choice(SORTS))
                lines.append(f"{variable[0]} = {self.kept(sort, scope)}")
                scope = replace(scope, readable=(*scope.readable, variable), writable=(*scope.writable, variable))
            lines += self.statement(scope, depth)
        # Put what the block did to its variables in the tree, where it will be compared.
        shown = [
            f"{name}={name}" for name, sort in scope.writable[-4:] if sort != "shape" and self.random.random() < 0.6
        ]
        return [*lines, f"s.mark({', '.join([repr('State'), *shown])})"]

    def statement(self, scope, depth):
        kinds = [self.emit, *[self.change] * 2 * bool(scope.writable), *[self.jump] * bool(scope.jumps)]
        kinds += [self.branch, self.branch, self.shape_loop, self.other_loop, self.other_loop] * bool(depth)
        return self.random.choice(kinds)(scope, depth - 1)

    def emit(self, scope, _):
        forms = ["<shape>.fill(<paint>)", "<shape>.mark(<text> + 'M', value=<mixed>)"]
        return [self.fill(self.random.choice(forms), scope, 2) if self.random.random() < 0.6 else self.ask(scope)]

    def ask(self, scope):
        if not scope.goals:
            return self.fill("<shape>.fill(<paint>)", scope, 2)
        names = f"{self.random.choice(scope.goals)!r} if <flag> else {scope.goals[0]!r}"
        given = self.random.sample(sorted(ATTRIBUTES.items()), self.random.randint(0, 3))
        attributes = "".join(f", {name}={self.kept(sort, scope)}" for name, sort in given)
        return self.fill(f"<shape>.goal({names}", scope, 1) + f"{attributes})"

    def change(self, scope, _):
        name, sort = self.random.choice(scope.writable)
        if sort == "number" and self.random.random() < 0.5:
            return [self.fill(f"{name} += <number> % 3", scope, 1)]
        return [f"{name} = {self.kept(sort, scope)}"]

    def jump(self, scope, _):
        jump = self.random.choice(scope.jumps)
        if jump == "return" and scope.returns:
            jump += f" {self.kept(scope.returns, scope)}"
        before = self.change(scope, 0) if scope.writable else []
        return [self.fill("if <flag> and s.chance(0.6):", scope, 1), *indented([*before, jump])]

    def branch(self, scope, depth):
        heads = self.random.choice(
            [["if <mixed>:"], ["if <flag>:", "else:"], ["if <flag>:", "elif <number>:", "else:"]]
        )
        return [line for head in heads for line in (self.fill(head, scope, 2), *indented(self.block(scope, depth)))]

    def shape_loop(self, scope, depth):
        return self.loop(SHAPE_LOOPS, replace(scope, writable=(), jumps=("continue",)), depth)

    def other_loop(self, scope, depth):
        return self.loop(OTHER_LOOPS, replace(scope, jumps=(*scope.jumps, "continue", "break")), depth)

    def loop(self, loops, scope, depth):
        head, inside = self.loop_head(loops, scope, 1)
        return [f"{head}:", *indented(self.block(inside, depth))]

    def loop_head(self, loops, scope, depth):
        form, sorts = self.random.choice(loops)
        if self.random.random() < 0.2:
            other = self.random.choice([other for other, other_sorts in loops if other_sorts == sorts])
            form = f"({form} if <flag> else {other})"
        targets = tuple((self.name("item"), sort) for sort in sorts)
        head = f"for {', '.join(name for name, _ in targets)} in {self.fill(form, scope, depth)}"
        return head, replace(scope, readable=(*scope.readable, *targets))

    def kept(self, sort, scope):
        expression = self.expression(sort, scope, 2)
        return f"{expression} % 11" if sort == "number" else expression

    def fill(self, form, scope, depth):
        """A form with an expression for each <sort> in it."""
        return re.sub(r"<([a-z]+)>", lambda found: self.expression(found[1], scope, depth), form)

    def expression(self, sort, scope, depth):
        if sort in PIECES:
            return self.fill(self.random.choice(PIECES[sort]), scope, depth)
        roll = self.random.random()
        if depth <= 0 or roll < 0.2:
            variables = [name for name, found in scope.readable if found == sort]
            forms = self.random.choice([variables[-3:], variables, VARYING_FORMS[sort], SIMPLE_FORMS[sort]])
            return self.fill(self.random.choice(forms or VARYING_FORMS[sort]), scope, 0)
        if sort == "numbers" and roll < 0.6:
            return self.comprehension(scope, depth - 1)
        general = [f"(<{sort}> if <flag> else <{sort}>)", f"(<{sort}> and <{sort}>)", f"(<{sort}> or <{sort}>)"]
        general += [f"{name}(<shape>, <number> % 7)" for name, returns in scope.helpers if returns == sort] * 3
        return self.fill(self.random.choice(general if roll > 0.7 else FORMS[sort]), scope, depth - 1)

    def comprehension(self, scope, depth):
        clauses = []
        for _ in range(self.random.choice([1, 1, 2])):
            head, scope = self.loop_head(SHAPE_LOOPS + OTHER_LOOPS, scope, 0)
            clauses += [head, *([self.fill("if <flag>", scope, depth)] * self.random.randint(0, 1))]
        return f"[{self.expression('number', scope, depth)} {' '.join(clauses)}][:4]"


def indented(lines):
    return [f"    {line}" for line in lines]


def generate(seed):
    return Generator(seed).grammar()
