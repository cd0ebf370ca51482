"""Checks a file's constants and functions without running them, and finds the goals that each rule can ask for.

A helper is checked once for each set of argument types that it is called with, so a goal's name is followed
through calls. What the checker cannot know has the kind ANY, and the engine checks it when it runs.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from cityloom.base import limits
from cityloom.grammar import flow, kinds
from cityloom.grammar.expressions import ExpressionChecker, Variables
from cityloom.grammar.kinds import Kind, Type
from cityloom.grammar.program import Constant, Function, GoalRequest, Module
from cityloom.grammar.signatures import TYPES

_MOST_STEPS = 200_000


class _TooInvolvedError(Exception):
    """Checking would take too long."""


@dataclass(eq=False)
class _Use:
    """A function with one set of argument types."""

    returns: Type = kinds.ANY
    requests: list[GoalRequest] = field(default_factory=list)
    callees: list["_Use"] = field(default_factory=list)


def check(module: Module, params: Mapping[str, object]) -> None:
    """Report a file's faults to its source, and fill in its constants' types and its rules' requests."""
    checker = _FileChecker(params)
    try:
        checker.check(module)
    except (_TooInvolvedError, RecursionError):
        module.source.report(checker.place, "this grammar is too involved to check", "call fewer helpers from helpers")


class _FileChecker:
    def __init__(self, params: Mapping[str, object]) -> None:
        self.params = params
        self.place: ast.AST = ast.Pass()
        self.steps = 0
        self._uses: dict[tuple[Function, tuple[Type, ...]], _Use] = {}
        self._depth = 0

    def check(self, module: Module) -> None:
        top = _BodyChecker(self, module, None, _Use())
        for self.place in module.assignments:
            top.block([self.place])
            for name in flow.assigned(self.place):
                if isinstance(constant := module.names[name], Constant):
                    constant.type = top.variables[name]
        for rule in module.rules:
            self.place = rule.decorator
            if rule.weight:
                top.expect(rule.weight, kinds.NUMERIC, "a rule's weight must be a number")
            for setting in filter(None, (rule.variants, rule.drawn_at)):
                top.infer(setting)
            uses = [self._use_as_rule(function) for function in (rule.function, rule.when) if function]
            rule.requests = [found._replace(name=rule.goal) if found.defers else found for found in _requests(uses)]
        used = {function for function, _ in self._uses}
        for function in module.functions:
            self.place = function.node
            for default in (*function.node.args.defaults, *function.node.args.kw_defaults):
                if default:
                    top.infer(default)
            if function not in used:
                self.use(function, _declared_types(function), unused=True)

    def use(self, function: Function, arguments: Variables, unused: bool = False) -> _Use:
        if self._depth >= limits.CALL_DEPTH:
            arguments = dict.fromkeys(arguments, kinds.ANY)  # a recursion that keeps making new types ends here
        key = (function, tuple(arguments.values()))
        if key not in self._uses:
            self._uses[key] = use = _Use()
            body = _BodyChecker(self, function.module, function, use, unused)
            body.variables.update(arguments)
            self._depth += 1
            falls_through = body.block(function.body)
            self._depth -= 1
            use.returns = kinds.join(*body.returned, *([kinds.NONE] if falls_through or not body.returned else []))
        return self._uses[key]

    def _use_as_rule(self, function: Function) -> _Use:
        return self.use(function, _declared_types(function) | {next(iter(function.signature.parameters)): kinds.SHAPE})


def _declared_types(function: Function) -> Variables:
    return {
        name: TYPES.get(getattr(parameter.annotation, "id", ""), kinds.ANY)
        for name, parameter in function.signature.parameters.items()
    }


def _requests(uses: list[_Use]) -> list[GoalRequest]:
    seen = set(uses)
    for use in uses:  # grows as callees are found
        fresh = [callee for callee in dict.fromkeys(use.callees) if callee not in seen]
        seen.update(fresh)
        uses.extend(fresh)
    return list(dict.fromkeys(request for use in uses for request in use.requests))


class _BodyChecker(ExpressionChecker):
    """Checks statements in order, keeping each variable's type."""

    def __init__(
        self, file: _FileChecker, module: Module, function: Function | None, use: _Use, unused: bool = False
    ) -> None:
        super().__init__(module, function, file.params)
        self.returned: list[Type] = []
        self._file, self._use, self._unused = file, use, unused
        #: For each enclosing loop, the variables at each of its `break`s and `continue`s.
        self._jumps: list[list[Variables]] = []

    def infer(self, node: ast.expr) -> Type:
        self._spend(1)
        return super().infer(node)

    def _spend(self, steps: int) -> None:
        self._file.steps += steps
        if self._file.steps > _MOST_STEPS:
            raise _TooInvolvedError

    def call_helper(self, function: Function, arguments: Variables) -> Type:
        defaults = _BodyChecker(self._file, function.module, None, _Use())
        defaults.all_constants_ready = True
        given = {
            name: arguments[name] if name in arguments else defaults.infer(parameter.default)
            for name, parameter in function.signature.parameters.items()
        }
        use = self._file.use(function, given, self._unused)
        self._use.callees.append(use)
        return use.returns

    def request(self, call: ast.Call, name: Type) -> None:
        if name.texts is not None:
            self._use.requests += [GoalRequest(text, self.module, call) for text in sorted(name.texts)]
        elif name.kind in (Kind.ANY, Kind.TEXT) and not self._unused and not self.module.source.has_errors:
            hint = 'choose among names in quotes, as in s.goal("Oak" if kind == "oak" else "Pine")'
            self.report(call, "a goal's name must be known before the grammar runs", hint)

    def block(self, body: list[ast.stmt]) -> bool:
        """Check statements, and say whether control can reach their end."""
        self._spend(len(self.variables) // 4)  # branches and loops copy them
        reachable = True
        for statement in body:
            reachable = self._statement(statement) and reachable
        return reachable

    def _statement(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Assign(targets, value):
                assigned = self.infer(value)
                for target in targets:
                    self.assign(target, assigned)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self.assign(target, self.infer(value))
            case ast.AugAssign(target, op, value):
                self.assign(target, self.arithmetic(statement, op, self.infer(target), self.infer(value)))
            case ast.Expr(value):
                if (found := self.infer(value)).kind is Kind.SERIES and found.item.kind is Kind.SHAPE:
                    hint = "loop over them with 'for', and draw each or ask for a goal on it"
                    self.module.source.report(value, "these shapes are never used", hint, "warning")
                elif found.kind is Kind.SHAPE:
                    hint = "operations return a new shape and never change their own"
                    self.module.source.report(value, "this shape is never used", hint, "warning")
            case ast.Assert(test, message):
                for part in filter(None, (test, message)):
                    self.infer(part)
            case ast.If():
                return self._branch(statement)
            case ast.For():
                self._loop(statement)
            case ast.Return(value):
                self.returned.append(self.infer(value) if value else kinds.NONE)
                return False
            case ast.Break() | ast.Continue():
                if self._jumps:
                    self._jumps[-1].append(dict(self.variables))
                else:
                    self.report(statement, f"{type(statement).__name__.lower()!r} is outside any loop")
                return False
            case ast.FunctionDef() | ast.ImportFrom():
                self.report(statement, "functions and imports must stand at the top of the grammar")
        return True

    def _branch(self, statement: ast.If) -> bool:
        self.infer(statement.test)
        before, ends = self.variables, []
        for body in (statement.body, statement.orelse):
            self.variables = dict(before)
            if self.block(body):
                ends.append(self.variables)
        self.variables = _join_variables(ends or [self.variables])
        return bool(ends)

    def _loop(self, loop: ast.For) -> None:
        assert self.function is not None
        items = self.iterate(loop.iter)
        outliving, leaving = self.function.flow.outliving[loop], self.function.flow.exits.get(loop)
        if items.children and outliving:
            hint = "work it out from the child's .index and .count, or loop over range(...)"
            self.report(loop, f"{min(outliving)!r} cannot be carried out of a turn of a loop over shapes", hint)
        if items.children and leaving:
            hint = "test the child's .index with 'if', or use 'continue'"
            self.report(leaving, f"{type(leaving).__name__.lower()!r} cannot end a loop over shapes", hint)
        before = dict(self.variables)
        self.variables.update(dict.fromkeys(outliving, kinds.ANY))
        self.assign(loop.target, items.item)
        self._jumps.append([])
        self.block(loop.body)
        self.variables = _join_variables([before, self.variables, *self._jumps.pop()])


def _join_variables(ends: list[Variables]) -> Variables:
    names = {name: None for variables in ends for name in variables}
    return {name: kinds.join(*(variables[name] for variables in ends if name in variables)) for name in names}
