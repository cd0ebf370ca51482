"""Loading a program into an engine: which files that reads, and what it costs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cityloom.assets.files import Files
from cityloom.assets.images import pixel_count
from cityloom.assets.material import Texture
from cityloom.assets.model import LoadedModel
from cityloom.base import limits
from cityloom.base.errors import InputError
from cityloom.engine import prices
from cityloom.engine.derivation import Engine
from cityloom.engine.values import Value
from cityloom.grammar.compiler import Compiler, self_contained, with_imports
from cityloom.grammar.imports import file_name, imports_beside
from cityloom.grammar.kit import in_the_spec
from cityloom.grammar.program import Module, Program
from cityloom.interiors.operations import OPERATIONS
from cityloom.spec.edits import Edit
from cityloom.spec.tables import Grammar, Interiors

#: A service refuses a job that loads for longer than this pays for.
_MOST = limits.PLANNING_SECONDS * 1_000_000_000 // 3


def load_engine(
    program: Program,
    params: Mapping[str, Value],
    files: Files,
    interiors: Interiors | None = None,
    edits: Sequence[Edit] = (),
) -> Engine:
    """An engine with every operation of the language."""
    return Engine(program, params, files, interiors or Interiors(), OPERATIONS, edits)


def files_read_by(
    grammars: list[Grammar], params: Mapping[str, str | float], folder: Path, with_imported: bool = True
) -> dict[str, dict[str, str]]:
    """For each grammar that reads any, the SHA-256 of its files by name. Only its top level can read one.

    `with_imported` adds the grammars that it imports, and their files. A grammar's faults are left for the service to
    report, unless it has tried to open a file: there, the reason could only be that the file was not sent.
    """
    texts = Files(folder)
    graph = imports_beside(grammars, texts)
    compiler = Compiler(graph, params, is_partial=True)
    tables: dict[str, dict[str, str]] = {}
    for grammar in grammars:
        models = _assets_read_by(with_imports([compiler.module(grammar.name)]), params, folder)
        table, above = models.get(grammar.name, {}), file_name(grammar.name, "")
        for name in graph.below(grammar.name) if with_imported else ():
            read = texts.digests.get(name, {}) | models.get(name, {})
            table = table | {file_name(name, file).removeprefix(above): sha256 for file, sha256 in read.items()}
        tables |= {grammar.name: table} if table else {}
    return tables


def _assets_read_by(
    modules: list[Module], params: Mapping[str, str | float], folder: Path
) -> dict[str, dict[str, str]]:
    if any(module.source.has_errors for module in modules):
        return {}
    files = Files(folder)
    try:
        load_engine(Program(self_contained(modules), {}), params, files)
    except InputError as error:
        if files.opened:
            raise InputError(*map(in_the_spec, error.diagnostics)) from None
    return files.digests


def loading_price(engine: Engine) -> prices.Price:
    """A job's first shard pays it. The library is left out, since a process compiles that once for all jobs."""
    assets = {asset for _, usage in engine.read_by.values() for asset in usage.files.values()}
    models = [asset for asset in assets if isinstance(asset, LoadedModel)]
    textures = {asset for asset in assets if isinstance(asset, Texture)}
    textures |= {texture for model in models for part in model.parts for texture in part.material.textures}
    sources = [module.source for module in engine.program.modules if not module.source.is_bundled]
    work = [
        *((prices.GRAMMAR_BYTE, len(source.text)) for source in sources),
        *((prices.FILE_BYTE, read.size) for read in engine.reads),
        *((prices.FILE_WORD, read.words) for read in engine.reads),
        *((prices.TRIANGLE_LOADED, model.triangle_count + model.vertex_count) for model in models),
        *((prices.MODEL_PART, len(model.parts)) for model in models),
        *((prices.PIXEL_LOADED, pixel_count(texture)) for texture in textures),
    ]
    return prices.Price(
        min(_MOST, engine.cost_of_constants + sum(price.once + price.each * count for price, count in work))
    )
