"""The check of the one grammar that an editor shows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cityloom.assets.files import Files
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.grammar.compiler import Compiler, with_imports
from cityloom.grammar.imports import ImportGraph
from cityloom.grammar.linker import compile_program
from cityloom.grammar.program import Module, Program
from cityloom.grammar.reach import Reach
from cityloom.pipeline.loader import load_engine
from cityloom.spec.tables import Grammar


def check_grammar(
    grammar: Grammar, files: Files, imports: ImportGraph, elsewhere: Iterable[str], others: Sequence[Grammar] = ()
) -> tuple[Program | None, list[Diagnostic]]:
    """Compile a grammar beside `others` and the library, work out its constants, and read its models and images.

    The folded goals in `elsewhere` need no rule. Gives the program, if nothing in it has an error, and the
    diagnostics of this grammar alone. An error in a file that it imports is told at that import.
    """
    program: Program | None = None
    try:
        program, diagnostics = compile_program([grammar], {}, others, reach=Reach([], list(elsewhere)), imports=imports)
    except InputError as error:
        diagnostics = error.diagnostics
    compiled = (found for found in (program.modules if program else ()) if found.source.name == grammar.name)
    module = next(compiled, None) or Compiler(imports, {}).module(grammar.name)
    own = [found for found in diagnostics if found.file == grammar.name] + _at_imports(module, diagnostics)
    if any(found.severity == "error" for found in own):
        return None, own
    try:
        load_engine(Program(with_imports([module]), {}), {}, files)
    except InputError as error:
        moved = _at_imports(module, error.diagnostics)
        return None, (moved or [replace(found, file=grammar.name) for found in error.diagnostics]) + own
    return program, own


def _at_imports(module: Module, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """For each of a file's imports, the first error in the files that it leads to."""
    told = []
    for other, statement in module.imports.items():
        names = {one.source.name for one in with_imports([other])}
        if first := next((found for found in diagnostics if found.file in names and found.severity == "error"), None):
            told.append(module.source.describe(statement, f"in {first.position}: {first.message}", first.hint))
    return told
