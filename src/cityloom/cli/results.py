"""`nodes`, `trace` and `verify`: the commands that read a result."""

import json
import shlex
from dataclasses import replace
from typing import Annotated

import typer

import cityloom
from cityloom.base.diagnostics import Diagnostic, did_you_mean
from cityloom.base.errors import InputError
from cityloom.base.names import folded
from cityloom.cli.nodes import nodes_command, print_lines
from cityloom.cli.report import AlwaysJson, AsJson, print_diagnostics
from cityloom.results.filters import NodeFilters, ontology_path

app = typer.Typer()
_RESULT = "A result's folder, s3://bucket/prefix, or a link."
ResultArgument = Annotated[str, typer.Argument(help=_RESULT)]


@nodes_command(app, "result", _RESULT)
def nodes(result: str, names: list[str], filters: NodeFilters) -> None:
    """Print a result's parse tree, or part of it, one JSON object a line."""
    opened = cityloom.open_result(result)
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
    instance: Annotated[int | None, typer.Option(min=0, help="The GPU instance's index, if the node has any.")] = None,
    as_json: AlwaysJson = True,
) -> None:
    """Print, as JSON, the parse tree's node that made a triangle, its building and its ancestors."""
    print(json.dumps(cityloom.open_result(result).trace(file, node, primitive, triangle, instance)))


@app.command()
def verify(
    result: ResultArgument,
    repair: Annotated[bool, typer.Option("--repair", help="Clear damaged files away, for the next run.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check a result's hashes, limits and completeness."""
    from cityloom.publishing.repair import drop_damaged, set_aside
    from cityloom.storage.location import is_link, open_store

    if repair and is_link(result):
        raise InputError("a link can only be read; to mend a job's result, submit its spec with --force")
    problems, files = _problems_of(result, repair)
    dropped, moved = (drop_damaged(store := open_store(result)), set_aside(store)) if repair and problems else ([], {})
    if as_json:
        done = {"dropped": dropped, "set_aside": moved} if repair else {}
        print(json.dumps({"files": files, "problems": problems} | done))
    else:
        print("\n".join(problems) or f"All {files:,} files are sound")
        for path, kept in moved.items():
            print(f"Moved {path} to {kept}")
        if repair and problems:
            again = f"Generate again with -o {shlex.quote(result)} to build what is missing"
            print(f"Damaged files deleted: {len(dropped):,}. {again}")
    raise typer.Exit(1 if problems else 0)


def _problems_of(result: str, repair: bool) -> tuple[list[str], int]:
    """And the number of files. A result whose manifest is damaged or missing can only be repaired."""
    from cityloom.publishing.repair import advice, has_shards
    from cityloom.storage.location import is_link, open_store
    from cityloom.storage.manifest import MANIFEST, DamagedManifestError

    try:
        opened = cityloom.open_result(result)
    except InputError as error:
        if is_link(result) or not has_shards(store := open_store(result)):
            raise
        is_damaged = isinstance(error, DamagedManifestError)
        if repair and (is_damaged or store.size(MANIFEST) is None):
            return [f"{MANIFEST}: is {'damaged' if is_damaged else 'missing'}"], 0
        raise InputError(replace(error.diagnostics[0], hint=advice(store) if is_damaged else "")) from None
    return opened.verify(), sum(1 for _ in opened.manifest.each_file())
