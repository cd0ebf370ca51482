"""The type of each expression, and the faults that types show."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import product
from typing import Any

from cityloom.base.diagnostics import did_you_mean
from cityloom.grammar import kinds
from cityloom.grammar.declarations import look_up
from cityloom.grammar.kinds import ANY, Kind, Type, container, join, text_type
from cityloom.grammar.program import Constant, Function, Module
from cityloom.grammar.signatures import IMPORTABLE, METHODS, PROPERTIES, PYTHON, BindError, Builtin, bind

Variables = dict[str, Type]
_JOINABLE = frozenset({Kind.TEXT, Kind.LIST})


class ExpressionChecker(ABC):
    """Infers types in one function or, where `function` is None, at the top of a file."""

    def __init__(self, module: Module, function: Function | None, params: Mapping[str, object]) -> None:
        self.module, self.function, self.params = module, function, params
        self.report = module.source.report
        self.variables: Variables = {}
        self.all_constants_ready = function is not None

    @abstractmethod
    def call_helper(self, function: Function, arguments: Variables) -> Type:
        """What a helper returns for these arguments."""

    @abstractmethod
    def request(self, call: ast.Call, name: Type) -> None:
        """Note that this call asks for a goal."""

    def infer(self, node: ast.expr) -> Type:
        match node:
            case ast.Constant(value):
                return constant_type(value)
            case ast.Name():
                return self._name(node)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Call():
                return self._call(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Tuple(items) | ast.List(items):
                types, exact = self._spread(items)
                return container(Kind.LIST, *(types if exact else [join(*types)]), exact=exact)
            case ast.Dict(keys, values):
                if not all(isinstance(getattr(key, "operand", key), ast.Constant) for key in keys):
                    self.report(node, "a dict's keys must be written out as strings or numbers")
                return container(Kind.DICT, *map(self.infer, values))
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node)
            case ast.JoinedStr(parts):
                return _concatenation([self.infer(part) for part in parts])
            case ast.FormattedValue(value, _, form):
                return join(self.infer(value), self.infer(form), ANY) if form else self.infer(value)
            case ast.IfExp(test, then, otherwise):
                self.infer(test)
                return join(self.infer(then), self.infer(otherwise))
            case ast.BoolOp(_, values):
                return join(*map(self.infer, values))
            case ast.BinOp(left, op, right):
                return self.arithmetic(node, op, self.infer(left), self.infer(right))
            case ast.UnaryOp(ast.Not(), operand):
                self.infer(operand)
                return kinds.FLAG
            case ast.UnaryOp(_, operand):
                self.expect(operand, kinds.NUMERIC, "a sign needs a number")
                return kinds.NUMBER
            case ast.Compare():
                return self._comparison(node)
            case ast.Lambda():
                self.report(node, "a lambda may only be a rule's 'when'", "define a helper with 'def'")
            case _:
                self.report(node, "this cannot stand here")
        return ANY

    def expect(self, node: ast.expr, wanted: frozenset[Kind], message: str) -> Type:
        found = self.infer(node)
        if found.could_be(wanted):
            return found
        self.report(node, f"{message}, not {found.kind}")
        return ANY

    def iterate(self, node: ast.expr) -> Type:
        return self.expect(node, kinds.SEQUENCES, "a list, a range or a shape's children is needed here")

    def assign(self, target: ast.expr, value: Type) -> None:
        if isinstance(target, ast.Name):
            self.variables[target.id] = value
            return
        assert isinstance(target, ast.Tuple | ast.List)
        fits = value.exact and len(value.items) == len(target.elts)
        if not value.could_be(kinds.SEQUENCES):
            self.report(target, f"{value.kind} cannot be unpacked")
        elif value.exact and not fits:
            self.report(target, f"{len(value.items)} values cannot be unpacked into {len(target.elts)} names")
        for place, part in enumerate(target.elts):
            self.assign(part, value.items[place] if fits else value.item)

    def arithmetic(self, node: ast.AST, op: ast.operator, left: Type, right: Type) -> Type:
        pair = {left.kind, right.kind}
        if pair <= kinds.NUMERIC:
            return kinds.NUMBER
        if isinstance(op, ast.Add) and len(pair - {Kind.ANY}) == 1 and pair & _JOINABLE:
            if Kind.TEXT in pair:
                return _concatenation([left, right])
            if left.exact and right.exact:
                return container(Kind.LIST, *left.items, *right.items, exact=True)
            return container(Kind.LIST, join(left.item, right.item))
        for repeated, times in ((left, right), (right, left)) if isinstance(op, ast.Mult) else ():
            if repeated.kind in _JOINABLE and times.could_be(kinds.NUMERIC):
                return kinds.TEXT if repeated.kind is Kind.TEXT else container(Kind.LIST, repeated.item)
        if not (left.could_be(kinds.NUMERIC) and right.could_be(kinds.NUMERIC)):
            self.report(node, f"this operator does not work on {left.kind} and {right.kind}")
        return ANY

    def _is_variable(self, name: str) -> bool:
        return name in self.variables or (self.function is not None and name in self.function.flow.variables)

    def _is_refused(self, node: ast.expr) -> bool:
        """Whether this names what a refused statement would have defined, so that one error is enough."""
        return isinstance(node, ast.Name) and node.id in self.module.source.refused_names

    def _name(self, node: ast.Name) -> Type:
        if self._is_refused(node):
            return ANY
        if node.id in self.variables:
            return self.variables[node.id]
        meaning = look_up(self.module, node.id)
        is_ready = self.all_constants_ready or node.id in self.module.imported_names
        if self._is_variable(node.id) or (isinstance(meaning, Constant) and not is_ready):
            self.report(node, f"{node.id!r} is used before it is given a value")
        elif isinstance(meaning, Constant):
            return meaning.type
        elif meaning is not None:
            self.report(node, f"the function {node.id!r} can only be called", f"write {node.id}(...)")
        else:
            self._unknown(node)
        return ANY

    def _unknown(self, node: ast.Name) -> None:
        hint = "import it from cityloom.rules" if node.id in IMPORTABLE else ""
        hint = hint or did_you_mean(node.id, [*self.variables, *self.module.names, *PYTHON])
        self.report(node, f"unknown name {node.id!r}", hint)

    def _attribute(self, node: ast.Attribute) -> Type:
        owner, name = self.infer(node.value), node.attr
        for kind, properties in PROPERTIES.items():
            if owner.kind in (kind, Kind.ANY) and name in properties:
                return properties[name]
        if self._is_refused(node.value):
            return ANY
        hint = f"call it: .{name}(...)" if name in METHODS else did_you_mean(name, PROPERTIES.get(owner.kind, ()))
        hint = f"did you mean '.size.{name}'?" if owner.kind is Kind.SHAPE and name in ("x", "y", "z") else hint
        self.report(node, f"{owner.kind} has no attribute {name!r}", hint)
        return ANY

    def _subscript(self, node: ast.Subscript) -> Type:
        owner = self.expect(
            node.value, kinds.SEQUENCES | {Kind.DICT, Kind.TEXT}, "only lists, dicts and strings have items"
        )
        match node.slice:
            case ast.Slice(lower, upper, step):
                for bound in filter(None, (lower, upper, step)):
                    self.expect(bound, kinds.NUMERIC | {Kind.NONE}, "a slice needs numbers")
                return container(Kind.LIST, owner.item) if owner.kind in kinds.SEQUENCES else ANY
            case ast.Constant(int(place)) if owner.exact:
                if place < len(owner.items):
                    return owner.items[place]
                self.report(node.slice, f"index {place} is past the end of {len(owner.items)} items")
            case _:
                self.infer(node.slice)
        return owner.item

    def _spread(self, nodes: list[ast.expr]) -> tuple[list[Type], bool]:
        """The types of some items with the starred ones spread out, and whether their number is known."""
        types: list[Type] = []
        exact = True
        for node in nodes:
            if isinstance(node, ast.Starred):
                items = self.iterate(node.value)
                types += items.items if items.exact else [items.item]
                exact = exact and items.exact
            else:
                types.append(self.infer(node))
        return types, exact

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Type:
        outer, self.variables = self.variables, dict(self.variables)
        for clause in node.generators:
            self.assign(clause.target, self.iterate(clause.iter).item)
            for condition in clause.ifs:
                self.infer(condition)
        item = self.infer(node.elt)
        self.variables = outer
        return container(Kind.LIST, item)

    def _comparison(self, node: ast.Compare) -> Type:
        sides = [self.infer(side) for side in (node.left, *node.comparators)]
        for op, left, right in zip(node.ops, sides, sides[1:], strict=False):
            if isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE) and not any(
                left.could_be(both) and right.could_be(both) for both in (kinds.NUMERIC, frozenset({Kind.TEXT}))
            ):
                self.report(node, f"{left.kind} and {right.kind} cannot be put in order")
            elif isinstance(op, ast.Is | ast.IsNot) and right.kind not in (Kind.NONE, Kind.FLAG):
                self.report(node, "'is' only tests for None, True and False", "use '=='")
            elif isinstance(node.left, ast.Attribute) and left is sides[0] and left.texts:
                for word in sorted((right.texts or right.item.texts or frozenset()) - left.texts):
                    hint = f"it is one of {', '.join(map(repr, sorted(left.texts)))}"
                    self.module.source.report(node, f"{node.left.attr} is never {word!r}", hint, "warning")
        return kinds.FLAG

    def _call(self, node: ast.Call) -> Type:
        callee = self._callee(node.func)
        positional, exact = self._spread(node.args)
        named = {keyword.arg or "": self.infer(keyword.value) for keyword in node.keywords}
        if len(named) < len(node.keywords):
            self.report(node, "a keyword argument is given twice")
        if callee is None:
            return ANY
        if not exact and isinstance(callee, Function):
            return self.call_helper(callee, dict.fromkeys(callee.signature.parameters, ANY))
        try:
            bound = bind(callee.name, callee.signature, positional, named)
        except BindError as error:
            if exact:
                self.report(node, *error.args)
            return ANY
        if isinstance(callee, Function):
            return self.call_helper(callee, bound)
        for name, accepts, given in callee.arguments(bound):
            wrong = sorted((given.texts or frozenset()) - set(accepts.words)) if accepts.words else []
            if wrong or not given.could_be(accepts.kinds):
                self.report(node, accepts.refusal(callee.name, name, repr(wrong[0]) if wrong else given.kind))
        return self._builtin_result(node, callee, bound, exact)

    def _callee(self, node: ast.expr) -> Builtin | Function | None:
        if self._is_refused(node.value if isinstance(node, ast.Attribute) else node):
            return None
        if isinstance(node, ast.Attribute):
            owner = self.infer(node.value)
            if owner.kind not in (Kind.SHAPE, Kind.ANY):
                hints = {Kind.LIST: "lists cannot be changed, but can be joined with '+'"}
                hint = "loop over it with 'for'" if owner.item.kind is Kind.SHAPE else hints.get(owner.kind, "")
                self.report(node, f"{owner.kind} has no method {node.attr!r}", hint)
            elif node.attr in METHODS:
                return METHODS[node.attr]
            else:
                hint = (
                    "leave out the brackets"
                    if node.attr in PROPERTIES[Kind.SHAPE]
                    else did_you_mean(node.attr, METHODS)
                )
                self.report(node, f"a shape has no method {node.attr!r}", hint)
            return None
        if isinstance(node, ast.Name) and not self._is_variable(node.id):
            meaning = look_up(self.module, node.id)
            if meaning is None:
                self._unknown(node)
                return None
            if not isinstance(meaning, Constant):
                return meaning
        self.report(node, "only functions and a shape's methods can be called")
        return None

    def _builtin_result(self, node: ast.Call, callee: Builtin, bound: dict[str, Any], exact: bool) -> Type:
        """What a built-in returns, where its declaration cannot say."""
        match callee.name:
            case "goal":
                self.request(node, bound["name"])
            case "defer":
                self.request(node, constant_type(""))  # only the rule knows its goal
            case "features":
                self.request(node, bound["goal"])
            case "rooms" | "doorway":
                for name in bound.values():
                    self.request(node, name)
            case "rule":
                self.report(node, "rule() is a decorator", 'write @rule("Goal") above a function')
            case "param":
                return self._param(node, bound["name"], bound["default"])
            case "tag":
                return Type(bound["default"].kind) if bound["default"].kind is not Kind.NONE else kinds.ANY
            case "choice":
                return join(bound["options"].item)
            case "split":
                return container(Kind.LIST, *[kinds.SHAPE] * len(bound.get("sizes", ())), exact=exact)
            case "pattern":
                group = container(Kind.LIST, *[kinds.SHAPE] * len(bound.get("sizes", ())), exact=exact)
                return container(Kind.SERIES, group, children=True)
            case "mark":
                self.module.marks.append(bound["name"].texts)
            case "range":
                return container(Kind.SERIES, kinds.NUMBER)
            case "list" | "tuple":
                return container(Kind.LIST, *bound["items"].items, exact=bound["items"].exact)
            case "reversed":
                return container(Kind.SERIES, bound["items"].item, children=bound["items"].children)
            case "enumerate" | "zip":
                parts = bound.get("items", ()) if callee.name == "zip" else (kinds.VECTOR, bound["items"])
                row = container(Kind.LIST, *(part.item for part in parts), exact=exact)
                return container(Kind.SERIES, row, children=any(part.children for part in parts))
        return callee.returns

    def _param(self, node: ast.Call, name: Type, default: Type) -> Type:
        if name.texts is None or len(name.texts) != 1:
            self.report(node, "a param's name must be a string in quotes")
            return default
        if not default.could_be(kinds.NUMERIC | {Kind.TEXT}):
            self.report(node, f"a param's default must be a number, a string, True or False, not {default.kind}")
        (key,) = name.texts
        self.module.params.setdefault(key, node)
        given = self.params.get(key)
        return constant_type(given) if isinstance(given, str) and default.kind is Kind.TEXT else default


def constant_type(value: object) -> Type:
    if isinstance(value, str):
        return text_type(frozenset({value}))
    return kinds.NONE if value is None else kinds.FLAG if isinstance(value, bool) else kinds.NUMBER


def _concatenation(parts: list[Type]) -> Type:
    whole = text_type(frozenset({""}))
    for part in parts:
        if whole.texts is None or part.texts is None or len(whole.texts) * len(part.texts) > kinds.MOST_DETAIL:
            return kinds.TEXT
        whole = text_type(frozenset(map("".join, product(whole.texts, part.texts))))
    return whole
