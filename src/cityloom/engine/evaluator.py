"""Prepares expressions: each node of a syntax tree becomes a closure that evaluates it on a frame.

What depends only on the text is worked out here, once. That includes the steps that a piece of code takes whatever
its values are, which it pays for in one go as it begins.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from cityloom.base import limits
from cityloom.engine import comprehensions, operators
from cityloom.engine.activation import Activation, Code, Condition, Target
from cityloom.engine.calls import FIELDS, call_builtin, helper_arguments, read_property
from cityloom.engine.comprehensions import Clause
from cityloom.engine.faults import Fault, require
from cityloom.engine.frame import Frame
from cityloom.engine.operators import as_list, listed, new_list
from cityloom.engine.values import Cases, DictValue, Flags, Unset, Value, by_case, columns, copied, is_set, width
from cityloom.grammar import flow
from cityloom.grammar.declarations import look_up
from cityloom.grammar.program import Constant, Function, Module
from cityloom.grammar.signatures import METHODS, Builtin

_Result = TypeVar("_Result", bound=Value)
#: The values that take a step more for every four columns.
_WIDE = frozenset({tuple, DictValue, Cases})
_FEW_ITEMS = 8


class Evaluator:
    """Prepares the expressions of a function that has these `variables` or, given None, of a file's top level."""

    def __init__(self, module: Module, variables: flow.Names | None) -> None:
        self._module, self._variables = module, variables or frozenset()
        #: The names that a frame may hold.
        self._in_frames = set(module.names if variables is None else variables)
        #: The steps of the piece of code that is being prepared.
        self.steps = 0

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Count the steps of a piece that may not run, or may run on other lanes."""
        outer, self.steps = self.steps, 0
        yield
        self.steps = outer

    def paying(
        self, prepare: Callable[[Any], Callable[[Activation, Frame], _Result]], node: ast.expr
    ) -> Callable[[Activation, Frame], _Result]:
        """Such a piece, which pays for its own steps."""
        with self.apart():
            code, steps = prepare(node), self.steps

        def pay_and_run(at: Activation, frame: Frame) -> _Result:
            at.meter.step(frame.size, steps)
            return code(at, frame)

        return pay_and_run

    def value(self, node: ast.expr) -> Code:
        self.steps += 1
        if (literal := _literal(node)) is not Unset:
            return lambda at, frame: literal
        if type(node) is ast.Name:
            return self._name(node)
        return self._guarded(node, _PREPARE[type(node)](self, node))

    @staticmethod
    def _guarded(node: ast.expr, code: Code) -> Code:
        """Pay for a wide result, and give a fault its place."""

        def evaluate(at: Activation, frame: Frame) -> Value:
            try:
                result = code(at, frame)
                if type(result) in _WIDE:
                    at.meter.step(frame.size, width(result) // 4)
            except Fault as fault:
                at.locate(fault, node, frame)
                raise
            return result

        return evaluate

    def truth(self, node: ast.expr) -> Condition:
        """Whether a condition holds. Its parts' values are not needed, so they may be of any mix of kinds."""
        code = self._boolean(node, self.truth) if isinstance(node, ast.BoolOp) else self.value(node)
        return lambda at, frame: operators.truth(at.meter, code(at, frame))

    def target(self, node: ast.expr) -> Target:
        if isinstance(node, ast.Name):
            name = node.id
            self._in_frames.add(name)
            return lambda at, frame, value: frame.set(name, value)
        assert isinstance(node, ast.Tuple | ast.List)
        parts = [self.target(part) for part in node.elts]

        def unpack(at: Activation, frame: Frame, value: Value) -> None:
            for part, item in zip(parts, operators.unpacked(at.meter, value, len(parts)), strict=True):
                part(at, frame, item)

        return unpack

    def _name(self, node: ast.Name) -> Code:
        name, may_be_in_frame = node.id, node.id in self._in_frames
        meaning = None if name in self._variables else self._module.names.get(name)
        constant = meaning if isinstance(meaning, Constant) else None

        def find(at: Activation, frame: Frame) -> Value:
            value = frame.get(name) if may_be_in_frame else Unset
            if value is Unset and constant:
                value = at.run.constants.get(constant, Unset)
            if value is Unset or type(value) is Cases:
                require(is_set(value), f"{name!r} is used before it is given a value")
            return value

        guarded = self._guarded(node, find)

        def read(at: Activation, frame: Frame) -> Value:
            """Half of all expressions are names of single values that are at hand."""
            if may_be_in_frame:
                value = frame.variables.get(name, Unset)
            else:
                value = at.run.constants.get(constant, Unset) if constant else Unset
            return guarded(at, frame) if value is Unset or type(value) in _WIDE else value

        return read

    def _attribute(self, node: ast.Attribute) -> Code:
        owner, (holder, field) = self.value(node.value), FIELDS.get(node.attr, (None, ""))

        def read_one(at: Activation, frame: Frame, value: Value) -> Value:
            return read_property(at.site(node, frame), value, node.attr)

        def read(at: Activation, frame: Frame) -> Value:
            value = owner(at, frame)
            return getattr(value, field) if type(value) is holder else at.for_each_case(read_one, value, frame)

        return read

    def _subscript(self, node: ast.Subscript) -> Code:
        items = self.value(node.value)
        if isinstance(cut := node.slice, ast.Slice):
            ends = [self.value(end or ast.Constant(None)) for end in (cut.lower, cut.upper, cut.step)]
            return lambda at, frame: operators.sliced(at.meter, items(at, frame), [end(at, frame) for end in ends])
        index = self.value(node.slice)
        return lambda at, frame: operators.subscript(at.meter, items(at, frame), index(at, frame))

    def _items(self, nodes: Sequence[ast.expr]) -> Code:
        """A list of values with the starred ones spread out: cases of lists if those differ in length."""
        stars = [isinstance(node, ast.Starred) for node in nodes]
        codes = [self.value(node.value if isinstance(node, ast.Starred) else node) for node in nodes]

        def few(at: Activation, frame: Frame) -> Value:
            items: tuple[Value, ...] = ()
            for code in codes:
                items += (code(at, frame),)
            return items

        def many(at: Activation, frame: Frame) -> Value:
            items: Value = ()
            held = 0
            for code, is_starred in zip(codes, stars, strict=True):
                more = listed(at.meter, code(at, frame)) if is_starred else (code(at, frame),)
                if len(codes) > _FEW_ITEMS or is_starred:
                    held += columns(more) * frame.size
                    require(held <= limits.VALUES, "these values are too much to hold at once")
                items = by_case(at.meter, tuple.__add__, items, more)
                if is_starred:
                    items = by_case(at.meter, new_list, items)
            return items

        return many if len(codes) > _FEW_ITEMS or any(stars) else few

    def _list(self, node: ast.List | ast.Tuple) -> Code:
        items = self._items(node.elts)
        return lambda at, frame: by_case(at.meter, new_list, items(at, frame))

    def _dict(self, node: ast.Dict) -> Code:
        keys, values = [self.value(key) for key in node.keys if key], self._items(node.values)

        def make(at: Activation, frame: Frame) -> Value:
            names = [key(at, frame) for key in keys]
            entries = dict(zip(names, new_list(as_list(values(at, frame))), strict=True))
            return DictValue.of(tuple(entries), tuple(entries.values()))

        return make

    def _clauses(self, node: comprehensions.Comprehension) -> tuple[list[Clause], Code]:
        clauses = []
        for clause in node.generators:
            items, target = self.paying(self.value, clause.iter), self.target(clause.target)
            clauses.append(Clause(items, target, [self.paying(self.truth, test) for test in clause.ifs]))
        return clauses, self.paying(self.value, node.elt)

    def _comprehension(self, node: comprehensions.Comprehension) -> Code:
        return partial(comprehensions.collected, *self._clauses(node))

    def _joined(self, node: ast.JoinedStr) -> Code:
        parts = [self.value(part) for part in node.values]

        def join(at: Activation, frame: Frame) -> Value:
            text: Value = ""
            for part in parts:
                text = operators.arithmetic(at.meter, ast.Add, text, part(at, frame))
            return text

        return join

    def _formatted(self, node: ast.FormattedValue) -> Code:
        value, form = self.value(node.value), self.value(node.format_spec or ast.Constant(""))
        return lambda at, frame: operators.as_text(at.meter, value(at, frame), form(at, frame))

    def _conditional(self, node: ast.IfExp) -> Code:
        test = self.truth(node.test)
        then, otherwise = self.paying(self.value, node.body), self.paying(self.value, node.orelse)
        return lambda at, frame: at.either(test(at, frame), then, otherwise, frame)

    def _boolean(self, node: ast.BoolOp, prepare: Callable[[ast.expr], Code] | None = None) -> Code:
        prepare, is_and = prepare or self.value, isinstance(node.op, ast.And)
        parts = [prepare(node.values[0]), *(self.paying(prepare, part) for part in node.values[1:])]
        return lambda at, frame: at.short_circuit(parts, is_and, frame)

    def _binary(self, node: ast.BinOp) -> Code:
        left, op, right = self.value(node.left), type(node.op), self.value(node.right)
        return lambda at, frame: operators.arithmetic(at.meter, op, left(at, frame), right(at, frame))

    def _unary(self, node: ast.UnaryOp) -> Code:
        if isinstance(node.op, ast.Not):
            test = self.truth(node.operand)
            return lambda at, frame: operators.negate(test(at, frame))
        operand = self.value(node.operand)
        if isinstance(node.op, ast.USub):
            return lambda at, frame: -operators.numbers(at.meter, operand(at, frame))
        return lambda at, frame: operators.numbers(at.meter, operand(at, frame))

    def _comparison(self, node: ast.Compare) -> Code:
        left = self.value(node.left)
        if len(node.ops) == 1:
            op, right = type(node.ops[0]), self.value(node.comparators[0])
            return lambda at, frame: operators.compare(at.meter, op, left(at, frame), right(at, frame))
        sides = [self.paying(self.value, side) for side in node.comparators]
        links = [partial(_link, type(op), side) for op, side in zip(node.ops, sides, strict=True)]

        def chain(at: Activation, frame: Frame) -> Value:
            first, inner = left(at, frame), frame.nested(sees_variables=True)
            inner.set("<", first)
            return at.short_circuit(links, True, inner)

        return chain

    def _call(self, node: ast.Call) -> Code:
        module = self._module
        if isinstance(node.func, ast.Attribute):
            callee: object = METHODS[node.func.attr]
            positional = self._items([node.func.value, *node.args])
        else:
            assert isinstance(node.func, ast.Name)
            callee = look_up(module, node.func.id)
            if isinstance(callee, Builtin) and (found := comprehensions.fold_in(node, callee.name, module)):
                positional = partial(comprehensions.folded, found[0], *self._clauses(found[1]))
            else:
                positional = self._items(node.args)
        names = [keyword.arg or "" for keyword in node.keywords]
        keywords, site = self._items([keyword.value for keyword in node.keywords]), module.sites.get(node, "")

        def call(at: Activation, frame: Frame) -> Value:
            items, values = positional(at, frame), as_list(keywords(at, frame)) if names else ()
            if type(items) is tuple:
                return call_with(at, frame, items, values)
            return at.for_each_case(partial(call_on_some, frame, values), items, frame)

        def call_on_some(whole: Frame, values: tuple[Value, ...], at: Activation, part: Frame, items: Value) -> Value:
            return call_with(at, part, as_list(items), copied(at.meter, values, part.lanes_in(whole)))

        def call_with(at: Activation, frame: Frame, items: tuple[Value, ...], values: tuple[Value, ...]) -> Value:
            if type(callee) is Builtin:
                return call_builtin(at.site(node, frame), callee, names, items + values)
            assert isinstance(callee, Function)
            return at.call_helper(callee, helper_arguments(module, node, callee, names, items + values), frame, site)

        return call


def _literal(node: ast.expr) -> Value:
    """The value of a constant, which may be negative, or else Unset. The checker has refused bytes and the like."""
    if type(node) is ast.Constant:
        return float(node.value) if type(node.value) is int else node.value  # type: ignore[return-value]
    if type(node) is ast.UnaryOp and type(node.op) is ast.USub and type(number := _literal(node.operand)) is float:
        return -number
    return Unset


def _link(op: type[ast.cmpop], side: Code, at: Activation, frame: Frame) -> Flags:
    """In a chain, each side is evaluated once, and only while the chain holds. "<" cannot be a variable's name."""
    left, right = frame.get("<"), side(at, frame)
    frame.set("<", right)
    return operators.compare(at.meter, op, left, right)


_PREPARE: dict[type[ast.expr], Callable[[Evaluator, Any], Code]] = {
    ast.Attribute: Evaluator._attribute,
    ast.Subscript: Evaluator._subscript,
    ast.List: Evaluator._list,
    ast.Tuple: Evaluator._list,
    ast.Dict: Evaluator._dict,
    ast.ListComp: Evaluator._comprehension,
    ast.GeneratorExp: Evaluator._comprehension,
    ast.JoinedStr: Evaluator._joined,
    ast.FormattedValue: Evaluator._formatted,
    ast.IfExp: Evaluator._conditional,
    ast.BoolOp: Evaluator._boolean,
    ast.BinOp: Evaluator._binary,
    ast.UnaryOp: Evaluator._unary,
    ast.Compare: Evaluator._comparison,
    ast.Call: Evaluator._call,
}
