"""Prepares statements. Each then returns the frame of the lanes that go on to the next, or None if none does."""

import ast
from collections.abc import Callable
from functools import partial

import numpy as np

from cityloom.engine import operators
from cityloom.engine.activation import Activation, Code, Condition, Target
from cityloom.engine.evaluator import Evaluator
from cityloom.engine.faults import Fault
from cityloom.engine.frame import Frame
from cityloom.engine.loops import Block, Loop
from cityloom.engine.values import every
from cityloom.grammar.flow import Flow, Names


def block(body: list[ast.stmt], evaluator: Evaluator, flow: Flow) -> Block:
    prepared = []
    for statement in body:
        with evaluator.apart():
            prepared.append((statement, _statement(statement, evaluator, flow), max(1, evaluator.steps)))

    def run(at: Activation, frame: Frame) -> Frame | None:
        for statement, code, steps in prepared:
            try:
                at.meter.step(frame.size, steps)
                rest = code(at, frame)
            except Fault as fault:
                at.locate(fault, statement, frame)
                raise
            if rest is None:
                return None
            frame = rest
        return frame

    return run


def _statement(statement: ast.stmt, evaluator: Evaluator, flow: Flow) -> Block:
    inner: Callable[[list[ast.stmt]], Block] = partial(block, evaluator=evaluator, flow=flow)
    match statement:
        case ast.Expr(value):
            return _assignment(evaluator.value(value), [])
        case ast.Assign(targets, value):
            return _assignment(evaluator.value(value), [evaluator.target(target) for target in targets])
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            return _assignment(evaluator.value(value), [evaluator.target(target)])
        case ast.AugAssign(target, op, value):
            result = ast.copy_location(ast.BinOp(target, op, value), statement)
            return _assignment(evaluator.value(result), [evaluator.target(target)])
        case ast.If(test, then, otherwise):
            return _branch(evaluator.truth(test), inner(then), inner(otherwise), flow.outliving[statement])
        case ast.For(target, items, body):
            return Loop(statement, flow, evaluator.value(items), evaluator.target(target), inner(body)).run
        case ast.Return(value):
            returned = evaluator.value(value or ast.Constant(None))
            return lambda at, frame: at.returned.append((frame, returned(at, frame)))
        case ast.Assert(test, message):
            message = message or ast.Constant("this assertion does not hold")
            return _assertion(evaluator.truth(test), evaluator.paying(evaluator.value, message))
        case ast.Continue():
            return lambda at, frame: at.loops[-1].continued.append(frame)
        case ast.Break():
            return lambda at, frame: at.loops[-1].broken.append(frame)
    return lambda at, frame: frame


def _assignment(code: Code, targets: list[Target]) -> Block:
    def run(at: Activation, frame: Frame) -> Frame:
        value = code(at, frame)
        for target in targets:
            target(at, frame, value)
        return frame

    return run


def _branch(test: Condition, then: Block, otherwise: Block, outliving: Names) -> Block:
    def run(at: Activation, frame: Frame) -> Frame | None:
        ends = []
        for holds, lanes in at.divide(test(at, frame), frame):
            body = then if holds else otherwise
            if lanes is None:
                return body(at, frame)
            if end := body(at, frame.select(lanes)):
                ends.append(end)
        return frame.join(ends, outliving)

    return run


def _assertion(test: Condition, message: Code) -> Block:
    def run(at: Activation, frame: Frame) -> Frame:
        if every(holds := test(at, frame)):
            return frame
        lane = int(np.argmin(holds))
        text = operators.as_text(at.meter, message(at, frame.select(np.array([lane]))))
        raise Fault(str(text), lane=lane)

    return run
