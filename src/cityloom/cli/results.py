"""`nodes`, `trace` and `verify`: the commands that read a result."""

import json
import os
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from cityloom.cli.report import AsJson, print_diagnostics
from cityloom.diagnostics import Diagnostic, did_you_mean
from cityloom.errors import InputError
from cityloom.names import folded

app = typer.Typer()
ResultArgument = Annotated[str, typer.Argument(help="A result's folder, s3://bucket/prefix, or a link.")]
AlwaysJson = Annotated[bool, typer.Option("--json", hidden=True)]
Names = Annotated[list[str] | None, typer.Option(help="Only nodes of this name. May be repeated.")]
Ontology = Annotated[str | None, typer.Option(metavar="A/B", help="Only a B below an A; * is any name.")]
Where = Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="An attribute. May be repeated.")]
NodeArea = Annotated[
    tuple[float, float, float, float] | None,
    typer.Option(metavar="X_MIN Z_MIN X_MAX Z_MAX", help="Only nodes whose centre is here."),
]
NodeId = Annotated[str | None, typer.Option("--id", metavar="ID", help="Only this node.")]
Parent = Annotated[str | None, typer.Option(metavar="ID", help="Only this node's children.")]
Roots = Annotated[bool, typer.Option("--roots", help="Only nodes with no parent.")]
At = Annotated[
    tuple[float, float, float] | None,
    typer.Option(metavar="X Y Z", help="Only the node at this point, and its ancestors."),
]


@app.command()
def nodes(
    result: ResultArgument,
    name: Names = None,
    ontology: Ontology = None,
    where: Where = None,
    area: NodeArea = None,
    id: NodeId = None,
    parent: Parent = None,
    roots: Roots = False,
    at: At = None,
    as_json: AlwaysJson = True,
) -> None:
    """Print a result's parse tree, or part of it, one JSON object a line."""
    from cityloom.opening import open_result
    from cityloom.results.query import condition

    opened, values = open_result(result), dict(map(condition, where or ()))
    found = print_lines(
        opened.nodes(
            name or (), ontology=ontology or (), where=values, area=area, id=id, parent=parent, roots=roots, at=at
        )
    )
    asked = [*(name or ()), *(part.strip() for part in (ontology or "*").split("/") if part.strip() != "*")]
    if asked and not found and area is None and id is None and parent is None and at is None:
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


def print_lines(records: Iterable[object]) -> bool:
    """Print each as a line of JSON, and say whether there were any."""
    found = False
    try:
        for record in records:
            found = True
            print(json.dumps(record))
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return found
