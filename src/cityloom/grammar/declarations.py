"""A file's top level: its imports, constants, helpers and rules."""

import ast
import inspect
from collections import Counter
from collections.abc import Mapping

from cityloom import rules
from cityloom.base.diagnostics import did_you_mean
from cityloom.grammar import flow, kinds
from cityloom.grammar.program import Constant, Function, Module, Rule
from cityloom.grammar.signatures import IMPORTABLE, PYTHON, BindError, Builtin, bind
from cityloom.grammar.text import ANNOTATION_ORIGINS, GrammarFile, is_docstring


def declare(source: GrammarFile, tree: ast.Module, importable: Mapping[str, Module]) -> Module:
    """Collect what a file defines. It may import from `cityloom.rules` and from `importable`."""
    module = Module(source)
    for statement in tree.body:
        match statement:
            case ast.ImportFrom():
                _import(module, statement, importable)
            case ast.FunctionDef():
                _define(module, statement.name, statement, _function(module, statement))
            case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                module.assignments.append(statement)
                for name in sorted(flow.assigned(statement)):
                    _define(module, name, statement, Constant(name, kinds.ANY))
            case _ if not (is_docstring(statement) or isinstance(statement, ast.Pass)):
                source.report(statement, "only imports, constants and functions may stand at the top of a grammar")
    for function in list(module.functions):
        assert isinstance(function.node, ast.FunctionDef)
        for decorator in function.node.decorator_list:
            _rule(module, function, decorator)
    for function in module.functions:
        _number_sites(module, function)
    return module


def look_up(module: Module, name: str) -> Builtin | Function | Constant | None:
    """What a name that is not a variable means in a file."""
    return module.names.get(name) or PYTHON.get(name)


def _define(module: Module, name: str, place: ast.AST, meaning: Builtin | Function | Constant) -> None:
    # As in Python, rules may share a function name: it is their goals that are asked for.
    is_rule = isinstance(place, ast.FunctionDef) and place.decorator_list
    if module.names.setdefault(name, meaning) is not meaning and not is_rule:
        module.source.report(place, f"{name!r} is defined twice", "give one of them another name")


def _import(module: Module, statement: ast.ImportFrom, importable: Mapping[str, Module]) -> None:
    origin = "." * statement.level + (statement.module or "")
    offered: Mapping[str, Builtin | Function | Constant | None]
    other = None
    if origin in ANNOTATION_ORIGINS:
        return
    if origin == "cityloom.rules":
        offered = {name: IMPORTABLE.get(name) for name in rules.__all__}  # the types are only for annotations
    elif origin in importable:
        other = importable[origin].source
        offered = importable[origin].names
        module.imports.setdefault(importable[origin], statement)
    else:
        _refuse(module.source, statement, origin)
        return
    for alias in statement.names:
        for name in [name for name in offered if name[0] != "_"] if alias.name == "*" else (alias.name,):
            if meaning := offered.get(name):
                _define(module, alias.asname or name, alias, meaning)
                module.imported_names.add(alias.asname or name)
            elif other and name not in offered and (other.hides_rules or name in other.refused_names):
                module.source.refused_names.add(alias.asname or name)  # the other file has been told
            elif name not in offered:
                module.source.report(alias, f"{origin} has no {name!r}", did_you_mean(name, offered))
                module.source.refused_names.update([alias.asname or name] if other else ())


def _refuse(source: GrammarFile, statement: ast.ImportFrom, origin: str) -> None:
    source.refused_names.update(alias.asname or alias.name for alias in statement.names)
    if told := source.unimportable.get(origin, ("only cityloom.rules and other grammars can be imported",)):
        source.report(statement, f"a grammar cannot import from {origin!r}: {told[0]}", "".join(told[1:]))


def _function(module: Module, node: ast.FunctionDef | ast.Lambda) -> Function:
    given = node.args
    positional = [(found, inspect.Parameter.POSITIONAL_ONLY) for found in given.posonlyargs]
    places = [*positional, *((found, inspect.Parameter.POSITIONAL_OR_KEYWORD) for found in given.args)]
    defaults = [*[None] * (len(places) - len(given.defaults)), *given.defaults, *given.kw_defaults]
    all_places = [*places, *((found, inspect.Parameter.KEYWORD_ONLY) for found in given.kwonlyargs)]
    try:
        signature = inspect.Signature(
            [
                inspect.Parameter(
                    found.arg, how, default=default or inspect.Parameter.empty, annotation=found.annotation
                )
                for (found, how), default in zip(all_places, defaults, strict=True)
            ]
        )
    except ValueError as error:
        module.source.report(node, str(error))
        signature = inspect.Signature()
    if isinstance(node, ast.Lambda):
        name, body = "when", list[ast.stmt]([ast.copy_location(ast.Return(node.body), node.body)])
    else:
        name, body = node.name, [statement for statement in node.body if not is_docstring(statement)]
    function = Function(name, module, node, body, signature, flow.analyse(signature.parameters, body))
    module.functions.append(function)
    return function


def _rule(module: Module, function: Function, decorator: ast.expr) -> None:
    report = module.source.report
    match decorator:
        case ast.Call(func=ast.Name(name)) if module.names.get(name) is IMPORTABLE["rule"]:
            named = {keyword.arg or "": keyword.value for keyword in decorator.keywords}
        case _:
            return report(decorator, 'the only decorator is @rule("Goal")', "import it from cityloom.rules")
    try:
        arguments = bind("rule", IMPORTABLE["rule"].signature, decorator.args, named)
    except BindError as error:
        return report(decorator, *error.args)
    goal = _text(module, arguments["goal"])
    if not goal or not goal.strip():
        return report(arguments["goal"], "a rule's goal must be a name in quotes")
    when = _when(module, arguments.get("when"))
    for taker in (function, when):
        if taker and not (taker.signature.parameters and (taker.node.args.posonlyargs or taker.node.args.args)):
            return report(taker.node, f"{taker.name}() must take the shape as its first parameter")
    weight, variants, drawn_at = map(arguments.get, ("weight", "variants", "drawn_at"))
    module.rules.append(Rule(goal, function, decorator, weight, when, variants, drawn_at))
    return None


def _text(module: Module, node: ast.expr) -> str | None:
    """The string that a literal, or a constant assigned a literal, holds."""
    if isinstance(node, ast.Name):
        name = node.id
        node = next((found.value for found in module.assignments if name in flow.assigned(found) and found.value), node)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _when(module: Module, node: ast.expr | None) -> Function | None:
    match node:
        case None | ast.Constant(None):
            return None
        case ast.Lambda():
            return _function(module, node)
        case ast.Name(name) if isinstance(helper := module.names.get(name), Function):
            return helper
    module.source.report(node, "'when' must be a lambda or a function's name", "write when=lambda s: ...")
    return None


def _number_sites(module: Module, function: Function) -> None:
    """Number the calls of each method, and of helpers, apart: a new call then moves few random values."""
    calls = [node for statement in function.body for node in ast.walk(statement) if isinstance(node, ast.Call)]
    seen: Counter[str] = Counter()
    for call in sorted(calls, key=lambda call: (call.end_lineno, call.end_col_offset)):
        if isinstance(call.func, ast.Attribute):
            callee = call.func.attr
        elif isinstance(call.func, ast.Name) and isinstance(module.names.get(call.func.id), Function):
            callee = "helper"
        else:
            continue
        module.sites[call] = f"{callee}:{seen[callee]}"
        seen[callee] += 1
