"""The commands that need no server."""

import json
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cityloom.cli.report import print_diagnostics, printable, progress_bar
from cityloom.errors import InputError

app = typer.Typer()
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
ResultArgument = Annotated[str, typer.Argument(help="A result's folder, or s3://bucket/prefix.")]


@app.command()
def generate(
    spec: Annotated[Path, typer.Argument(help="A TOML or JSON spec.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="DEST", help="A folder, or s3://bucket/prefix.")],
    workers: Annotated[int | None, typer.Option(min=1, max=1024, help="Processes; by default one a core.")] = None,
    keep_old: Annotated[bool, typer.Option("--keep-old", help="Keep the replaced result's shard files.")] = False,
    as_json: AsJson = False,
) -> None:
    """Generate a spec on this machine."""
    from cityloom.pipeline import embedded

    began = time.monotonic()
    with progress_bar() as show:
        manifest = embedded.generate(
            spec, output, workers, keep_old=keep_old, progress=lambda done, total: show("shards", done, total)
        )
    totals, seconds = manifest.totals, time.monotonic() - began
    print_diagnostics(manifest.diagnostics)
    if as_json:
        diagnostics = [asdict(found) for found in manifest.diagnostics]
        print(json.dumps({"result": output, "totals": totals.model_dump(), "diagnostics": diagnostics}))
        return
    print(f"Generated {printable(output)} in {seconds:.1f} s")
    for name in ("shards", "nodes", "leaves", "vertices", "triangles", "bytes", "energy"):
        print(f"  {name:<10}{getattr(totals, name):>15,}")


@app.command()
def check(
    grammars: Annotated[list[Path], typer.Argument(help="Grammar files, which are checked together.")],
    as_json: AsJson = False,
) -> None:
    """Show the diagnostics of grammars, without generating anything."""
    from cityloom.engine.derive import Engine
    from cityloom.grammar.link import compile_program
    from cityloom.specfile import read_grammar

    try:
        program, diagnostics = compile_program([read_grammar(path, str(path)) for path in dict.fromkeys(grammars)], {})
        Engine(program, {})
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
def nodes(
    result: ResultArgument,
    name: Annotated[list[str] | None, typer.Option(help="Only nodes of this name. May be repeated.")] = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Print a result's parse tree, one JSON object a line."""
    from cityloom.results.result import open_result

    sys.stdout.writelines(json.dumps(node) + "\n" for node in open_result(result).nodes(name or ()))


@app.command()
def verify(result: ResultArgument, as_json: AsJson = False) -> None:
    """Check a result's hashes, limits and completeness."""
    from cityloom.results.result import open_result

    opened = open_result(result)
    problems, files = opened.verify(), len(opened.manifest.all_files())
    if as_json:
        print(json.dumps({"files": files, "problems": problems}))
    else:
        print("\n".join(problems) or f"All {files:,} files are sound")
    raise typer.Exit(1 if problems else 0)
