"""Compiles single files, and those of the library when they are first needed."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path

from cityloom import library
from cityloom.base.names import folded
from cityloom.grammar.checker import check
from cityloom.grammar.declarations import declare
from cityloom.grammar.precompiled import precompiled
from cityloom.grammar.program import Module, Rule
from cityloom.grammar.text import GrammarFile
from cityloom.spec.tables import Grammar


def compile_file(source: GrammarFile, params: Mapping[str, object], importable: Mapping[str, Module]) -> Module:
    tree = source.parse()
    if tree is None:
        return Module(source)
    module = declare(source, tree, importable)
    check(module, params)
    return module


def compile_grammar(grammar: Grammar, params: Mapping[str, object]) -> Module:
    return compile_file(GrammarFile(grammar.name, grammar.source), params, {})


def library_modules(goals: Iterable[str] | None, params: Mapping[str, object]) -> list[Module]:
    """The bundled files that some goals can lead to, or all of them, each after those that it imports from."""
    text_params = _text_params(params)
    needed: dict[Module, None] = {}

    def need(module: Module) -> None:
        if module not in needed:
            needed[module] = None
            for other in module.imports:
                need(other)
            for name in {request.name for rule in module.rules for request in rule.requests}:
                need_goal(name)

    def need_goal(goal: str) -> None:
        for name in _files_by_goal().get(folded(goal), ()):
            need(_module(name, text_params))

    for goal in _files_by_goal() if goals is None else goals:
        need_goal(goal)
    return sorted(needed, key=lambda module: (_depth(module), module.source.name))


def library_rules(goal: str, params: Mapping[str, object]) -> list[Rule]:
    """The library's rules for one goal. Only the files that hold them are compiled."""
    names = dict.fromkeys(_files_by_goal().get(folded(goal), ()))
    modules = (_module(name, _text_params(params)) for name in names)
    return [rule for module in modules for rule in module.rules if folded(rule.goal) == folded(goal)]


def library_goals() -> list[str]:
    return [goal for text in library_texts().values() for goal in public_goals(text)]


def public_goals(text: str) -> list[str]:
    """The goals of a bundled file, without compiling it."""
    return re.findall(r'^@rule\(\s*"([^_][^"]*)"', text, re.MULTILINE)


def _text_params(params: Mapping[str, object]) -> frozenset[tuple[str, object]]:
    """Only these can change what a file compiles to."""
    texts = ((name, value) for name, value in params.items() if isinstance(value, str))
    return frozenset(item for item in texts if any(f'"{item[0]}"' in text for text in library_texts().values()))


def _depth(module: Module) -> int:
    return 1 + max(map(_depth, module.imports), default=0)


@cache
def library_paths() -> dict[str, Path]:
    """Each bundled file by the name that users know it by, which leaves out its folder."""
    return {path.stem: path for path in sorted(Path(library.__file__).parent.rglob("*.py")) if path.stem != "__init__"}


@cache
def library_texts() -> dict[str, str]:
    return {name: path.read_text("utf-8") for name, path in library_paths().items()}


@cache
def _files_by_goal() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for name, text in library_texts().items():
        for goal in public_goals(text):
            index.setdefault(folded(goal), []).append(name)
    return index


def _module(name: str, text_params: frozenset[tuple[str, object]]) -> Module:
    return (None if text_params else _precompiled().get(name)) or _compiled(name, text_params)


@cache
def _precompiled() -> dict[str, Module]:
    return precompiled(library_texts(), lambda name: _compiled(name, frozenset()))


@lru_cache(maxsize=256)
def _compiled(name: str, text_params: frozenset[tuple[str, object]]) -> Module:
    """Only files whose names begin with `_` can be imported from."""
    imported = re.findall(r"^from cityloom\.library\.(_\w+)", library_texts()[name], re.MULTILINE)
    importable = {f"cityloom.library.{other}": _compiled(other, text_params) for other in imported}
    source = GrammarFile(f"library/{name}.py", library_texts()[name], is_bundled=True)
    return compile_file(source, dict(text_params), importable)
