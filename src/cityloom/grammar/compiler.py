"""Compiles a job's grammars, each once and after those that it imports from."""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import replace

from cityloom.base import limits
from cityloom.grammar import flow
from cityloom.grammar.files import compile_file
from cityloom.grammar.imports import ImportGraph, NoSuchGrammarError, origins
from cityloom.grammar.program import Constant, Function, Module
from cityloom.grammar.signatures import Builtin
from cityloom.grammar.text import GrammarFile


class Compiler:
    """With `is_partial`, an import that is not found is no error: a repository may have that grammar."""

    def __init__(self, graph: ImportGraph, params: Mapping[str, object], is_partial: bool = False) -> None:
        self._graph, self._params, self._is_partial = graph, params, is_partial
        self._modules: dict[str, Module] = {}
        #: The longest chain of imports below each.
        self._depths: dict[str, int] = {}
        self._under_way: list[str] = []

    def module(self, name: str) -> Module:
        if name not in self._modules:
            source = GrammarFile(name, self._graph.texts[name])
            self._under_way.append(name)
            found = {origin: self._imported(source, origin) for origin in origins(source.text)}
            self._under_way.pop()
            importable = {origin: module for origin, module in found.items() if module}
            self._depths[name] = max((self._depths[one.source.name] + 1 for one in importable.values()), default=0)
            self._modules[name] = compile_file(source, self._params, importable)
        return self._modules[name]

    def _imported(self, source: GrammarFile, origin: str) -> Module | None:
        """None if it cannot be had. The source is then told why, for when its import is declared."""
        target = self._graph.targets.get((source.name, origin))
        if not isinstance(target, str):
            if target:
                is_excused = self._is_partial and isinstance(target, NoSuchGrammarError)
                source.unimportable[origin] = None if is_excused else target.args
        elif target in self._under_way:
            circle = " imports ".join([*self._under_way[self._under_way.index(target) :], target])
            source.unimportable[origin] = circle, "move what they share to a file that imports neither"
        elif (module := self.module(target)) and self._depths[target] >= limits.IMPORT_DEPTH:
            source.unimportable[origin] = (f"imports may lead at most {limits.IMPORT_DEPTH} files deep",)
        else:
            return module
        return None


def with_imports(modules: Iterable[Module]) -> list[Module]:
    """Some files and all that they import from, each after those whose constants it needs."""
    ordered: dict[Module, None] = {}

    def add(module: Module) -> None:
        if module not in ordered:
            for other in module.imports:
                add(other)
            ordered[module] = None

    for module in modules:
        add(module)
    return list(ordered)


def self_contained(modules: list[Module]) -> list[Module]:
    """Copies of partly compiled files, with no rules, and only the constants that need no import which is missing."""
    lacking: set[Builtin | Function | Constant] = set()

    def lacks(module: Module, node: ast.AST) -> bool:
        names = {found.id for found in ast.walk(node) if isinstance(found, ast.Name)}
        meanings = (found for found in map(module.names.get, names) if isinstance(found, Function | Constant))
        return not (names.isdisjoint(module.source.refused_names) and lacking.isdisjoint(meanings))

    for module in modules:
        count = -1
        while count < len(lacking):
            count = len(lacking)
            lacking.update(function for function in module.functions if lacks(module, function.node))
            spoilt = [statement for statement in module.assignments if lacks(module, statement)]
            lacking.update(module.names[name] for statement in spoilt for name in flow.assigned(statement))
    return [
        replace(module, rules=[], assignments=[found for found in module.assignments if not lacks(module, found)])
        for module in modules
    ]
