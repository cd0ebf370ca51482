"""Which variables outlive a branch or a loop's turn, found by liveness analysis over a function's statements.

The engine merges only those after an `if`, and runs a loop's turns all at once when none does.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

Names = frozenset[str]


@dataclass
class Flow:
    """The facts for one function."""

    variables: Names = frozenset()
    #: For an `if` or a loop: what it assigns that is read afterwards, or on a later turn.
    outliving: dict[ast.If | ast.For, Names] = field(default_factory=dict)
    #: For a loop: the `break` or `return` that can end it early.
    exits: dict[ast.For, ast.stmt] = field(default_factory=dict)
    #: The loops that place furniture, which must be done one turn after another.
    furnishing: set[ast.For] = field(default_factory=set)


class _Jumps(NamedTuple):
    """What is live where `break` and `continue` lead."""

    after_loop: Names = frozenset()
    next_turn: Names = frozenset()


def analyse(parameters: Iterable[str], body: list[ast.stmt]) -> Flow:
    flow = Flow(frozenset(parameters).union(*map(assigned, body)))
    _live_before(body, frozenset(), _Jumps(), flow)
    return flow


def assigned(node: ast.AST) -> Names:
    """The variables that a statement or a target assigns."""
    if isinstance(node, ast.Name):
        return frozenset({node.id} if isinstance(node.ctx, ast.Store) else ())
    if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
        return frozenset()
    return frozenset().union(*map(assigned, ast.iter_child_nodes(node)))


def _read(node: ast.AST) -> Names:
    if isinstance(node, ast.Name):
        return frozenset({node.id} if isinstance(node.ctx, ast.Load) else ())
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        names = _read(node.elt)
        for clause in reversed(node.generators):
            names = names.union(*map(_read, clause.ifs)) - assigned(clause.target) | _read(clause.iter)
        return names
    if isinstance(node, ast.AnnAssign):
        return _read(node.value) if node.value else frozenset()
    return frozenset().union(*map(_read, ast.iter_child_nodes(node)))


def _live_before(body: list[ast.stmt], live: Names, jumps: _Jumps, flow: Flow | None) -> Names:
    """The variables whose values on entering `body` may be read. Facts are recorded unless `flow` is None."""
    for statement in reversed(body):
        match statement:
            case ast.If(test, then, otherwise):
                if flow:
                    flow.outliving[statement] = assigned(statement) & live
                live = _live_before(then, live, jumps, flow) | _live_before(otherwise, live, jumps, flow) | _read(test)
            case ast.For():
                live = _live_before_loop(statement, live, flow)
            case ast.Return():
                live = _read(statement)
            case ast.Break():
                live = jumps.after_loop
            case ast.Continue():
                live = jumps.next_turn
            case ast.AugAssign():
                live = live | assigned(statement) | _read(statement)
            case ast.AnnAssign(value=None):
                pass
            case _:
                live = live - assigned(statement) | _read(statement)
    return live


def _live_before_loop(loop: ast.For, after: Names, flow: Flow | None) -> Names:
    # What one turn reads before it assigns is all that another turn can add, so no fixed point is needed.
    between_turns = after | (_live_before(loop.body, frozenset(), _Jumps(), None) - assigned(loop.target))
    if flow:
        _live_before(loop.body, between_turns, _Jumps(after, between_turns), flow)
        flow.outliving[loop] = assigned(loop) & between_turns
        if leaving := _find_exit(loop.body, (ast.Break, ast.Return)):
            flow.exits[loop] = leaving
        inside = (node for statement in loop.body for node in ast.walk(statement))
        if any(isinstance(node, ast.Attribute) and node.attr in ("put", "rows") for node in inside):
            flow.furnishing.add(loop)
    return between_turns | _read(loop.iter)


def _find_exit(body: list[ast.stmt], exits: tuple[type[ast.stmt], ...]) -> ast.stmt | None:
    for statement in body:
        found = statement if isinstance(statement, exits) else None
        if isinstance(statement, ast.If):
            found = _find_exit(statement.body + statement.orelse, exits)
        elif isinstance(statement, ast.For):
            found = _find_exit(statement.body, (ast.Return,))
        if found:
            return found
    return None
