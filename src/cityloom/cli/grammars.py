"""`check`, `goals` and `lsp`: what grammars say, without generating anything."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.cli.report import AsJson, print_diagnostics, printable

if TYPE_CHECKING:
    from cityloom.engine.derivation import Engine

app = typer.Typer()


@app.command()
def check(
    grammars: Annotated[list[Path], typer.Argument(help="Grammar files, which are checked together.")],
    as_json: AsJson = False,
) -> None:
    """Show the diagnostics of grammars, without generating anything."""
    try:
        _, diagnostics = _load(grammars)
    except InputError as error:
        diagnostics = error.diagnostics
    errors = sum(found.severity == "error" for found in diagnostics)
    if as_json:
        print(json.dumps({"diagnostics": [asdict(found) for found in diagnostics]}))
    else:
        print_diagnostics(diagnostics)
        print(f"{errors or 'No'} error{'' if errors == 1 else 's'}")
    raise typer.Exit(2 if errors else 0)


@app.command()
def goals(
    grammars: Annotated[list[Path] | None, typer.Argument(help="Grammar files to list beside the library.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the goals that can be asked for or overridden, and the params that a spec can set."""
    from cityloom.grammar.summary import list_goals, list_params

    engine, _ = _load(grammars or [])
    public, params = list_goals(engine.program), list_params(engine.program, engine.param_defaults)
    if as_json:
        print(json.dumps({"goals": public, "params": params}))
        return
    width = max(len(entry["name"]) for entry in (*public, *params))
    print("Goals")
    for goal in public:
        reads = f"; reads {', '.join(goal['attributes'])}" if goal["attributes"] else ""
        about = f"{goal['summary']} ({', '.join(goal['files'])}{reads})"
        print(printable(f"  {goal['name']:<{width}}  {about.lstrip()}"))
    print("\nParams")
    for param in params:
        print(printable(f"  {param['name']:<{width}}  {json.dumps(param['default'])} ({param['file']})"))


def _load(paths: list[Path]) -> tuple["Engine", list[Diagnostic]]:
    from cityloom.assets.files import Files
    from cityloom.grammar.imports import imports_beside
    from cityloom.grammar.linker import compile_program
    from cityloom.pipeline.loader import load_engine
    from cityloom.spec.files import read_grammar

    grammars, files = [read_grammar(path, str(path)) for path in dict.fromkeys(paths)], Files(Path())
    program, diagnostics = compile_program(grammars, {}, imports=imports_beside(grammars, files))
    try:
        return load_engine(program, {}, files), diagnostics
    except InputError as error:
        raise InputError(*error.diagnostics, *diagnostics) from None


@app.command()
def lsp(stdio: Annotated[bool, typer.Option("--stdio", help="Changes nothing: some editors add it.")] = True) -> None:
    """Run the language server for grammars. An editor starts it."""
    from cityloom.editing.server import serve

    serve()
