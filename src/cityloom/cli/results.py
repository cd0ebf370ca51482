"""`nodes`, `trace` and `verify`: the commands that read a result."""

import json
from typing import Annotated

import typer

from cityloom.cli.nodes import nodes_command, print_lines
from cityloom.cli.report import AlwaysJson, AsJson, print_diagnostics
from cityloom.diagnostics import Diagnostic, did_you_mean
from cityloom.errors import InputError
from cityloom.names import folded
from cityloom.results.filters import NodeFilters, ontology_path

app = typer.Typer()
_RESULT = "A result's folder, s3://bucket/prefix, or a link."
ResultArgument = Annotated[str, typer.Argument(help=_RESULT)]


@nodes_command(app, "result", _RESULT)
def nodes(result: str, names: list[str], filters: NodeFilters) -> None:
    """Print a result's parse tree, or part of it, one JSON object a line."""
    from cityloom.opening import open_result

    opened = open_result(result)
    found = print_lines(opened.nodes(names, **filters))
    asked = [*names, *(part for part in ontology_path(str(filters["ontology"])) if part != "*")]
    if asked and not found and all(filters.get(place) is None for place in ("area", "id", "parent", "at")):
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
    from cityloom.opening import open_result

    print(json.dumps(open_result(result).trace(file, node, primitive, triangle)))


@app.command()
def verify(
    result: ResultArgument,
    repair: Annotated[bool, typer.Option("--repair", help="Delete damaged shard files, for the next run.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check a result's hashes, limits and completeness."""
    from cityloom.opening import open_result
    from cityloom.results.repair import drop_damaged
    from cityloom.storage import open_store
    from cityloom.storage.location import is_link

    if repair and is_link(result):
        raise InputError("a link can only be read; to mend a job's result, submit its spec with --force")
    opened = open_result(result)
    problems, files = opened.verify(), len(opened.manifest.all_files())
    dropped = drop_damaged(open_store(result)) if repair and problems else []
    if as_json:
        print(json.dumps({"files": files, "problems": problems} | ({"dropped": dropped} if repair else {})))
    else:
        print("\n".join(problems) or f"All {files:,} files are sound")
        if repair and problems:
            print(f"Damaged files deleted: {len(dropped):,}. Generate into {result} again to build what is missing")
    raise typer.Exit(1 if problems else 0)
