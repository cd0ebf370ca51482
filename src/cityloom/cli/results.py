"""`nodes`, `trace` and `verify`: the commands that read a result."""

import json
import os
import sys
from typing import Annotated

import typer

from cityloom.cli.report import AsJson, print_diagnostics
from cityloom.diagnostics import Diagnostic, did_you_mean
from cityloom.errors import InputError
from cityloom.names import folded

app = typer.Typer()
ResultArgument = Annotated[str, typer.Argument(help="A result's folder, or s3://bucket/prefix.")]
AlwaysJson = Annotated[bool, typer.Option("--json", hidden=True)]


@app.command()
def nodes(
    result: ResultArgument,
    name: Annotated[list[str] | None, typer.Option(help="Only nodes of this name. May be repeated.")] = None,
    ontology: Annotated[str | None, typer.Option(metavar="A/B", help="Only a B below an A; * is any name.")] = None,
    where: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="An attribute. May be repeated.")] = None,
    area: Annotated[
        tuple[float, float, float, float] | None,
        typer.Option(metavar="X_MIN Z_MIN X_MAX Z_MAX", help="Only nodes whose centre is here."),
    ] = None,
    as_json: AlwaysJson = True,
) -> None:
    """Print a result's parse tree, or part of it, one JSON object a line."""
    from cityloom.results.result import open_result

    opened, found = open_result(result), False
    try:
        for node in opened.nodes(
            name or (), ontology=ontology or (), where=dict(map(_condition, where or ())), area=area
        ):
            print(json.dumps(node))
            found = True
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return
    asked = [*(name or ()), *(part.strip() for part in (ontology or "*").split("/") if part.strip() != "*")]
    if asked and not found and area is None:
        known = opened.names()
        unknown = [one for one in asked if folded(one) not in map(folded, known)]
        print_diagnostics(
            Diagnostic("warning", f"no node is named {one!r}", hint=did_you_mean(one, known)) for one in unknown
        )


@app.command()
def trace(
    result: ResultArgument,
    file: Annotated[str, typer.Argument(help="A GLB's path in the manifest.")],
    node: Annotated[int, typer.Argument(min=0, help="The glTF node's index.")],
    primitive: Annotated[int, typer.Argument(min=0, help="The primitive's index in its mesh.")] = 0,
    triangle: Annotated[int, typer.Argument(min=0, help="The triangle's index in the primitive.")] = 0,
    as_json: AlwaysJson = True,
) -> None:
    """Print, as JSON, the parse tree's node that made a triangle, its building and its ancestors."""
    from cityloom.results.result import open_result

    print(json.dumps(open_result(result).trace(file, node, primitive, triangle)))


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


def _condition(text: str) -> tuple[str, object]:
    """An attribute and its value: JSON if it reads as that, and otherwise the text itself."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--where takes KEY=VALUE, not {text!r}")
    try:
        return key.strip(), json.loads({"True": "true", "False": "false", "None": "null"}.get(value, value))
    except (ValueError, RecursionError):
        return key.strip(), value
