"""`export` and `job export`: a result, or a part of one, as files that engines open."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import cityloom
from cityloom.cli.jobs import job_app
from cityloom.cli.nodes import print_lines
from cityloom.cli.report import AsJson, printable, progress_bar
from cityloom.exporters import FORMATS
from cityloom.exporters.request import ExportOptions

app = typer.Typer()
_FILES, _FORMATS = " or ".join(f"FILE.{ending}" for ending in FORMATS), "|".join(FORMATS)
_Export = Callable[[str, Path, Callable[[int], None], ExportOptions], list[Path]]


def _command(run: _Export, metavar: str, source_help: str) -> Callable[..., None]:
    """The two commands differ only in where the result is."""

    def export(
        source: Annotated[str, typer.Argument(metavar=metavar, help=source_help)],
        output: Annotated[Path, typer.Option("--output", "-o", help=f"{_FILES}; with --each, a folder.")],
        area: Annotated[
            tuple[float, float, float, float] | None,
            typer.Option(metavar="X_MIN Z_MIN X_MAX Z_MAX", help="Only buildings and things whose centre is here."),
        ] = None,
        node: Annotated[str | None, typer.Option(metavar="ID", help="Only this node, about its own pivot.")] = None,
        each: Annotated[str | None, typer.Option(metavar="NAME", help="A file for each node of this name.")] = None,
        by: Annotated[
            str | None, typer.Option(metavar="building|item", help="A named hierarchy, with each at its own pivot.")
        ] = None,
        without: Annotated[
            list[str] | None, typer.Option(metavar="NAME", help="Leave out what has this name or role. Repeatable.")
        ] = None,
        format: Annotated[str | None, typer.Option(metavar=_FORMATS, help="For --each; glb by default.")] = None,
        lod: Annotated[int, typer.Option(min=0, help="The level of detail; 0 is full.")] = 0,
        lods: Annotated[bool, typer.Option("--lods", help="With --by: every level, named by --naming.")] = False,
        lightmap_uvs: Annotated[
            bool, typer.Option("--lightmap-uvs", help="Add a second set of UVs, with no overlaps.")
        ] = False,
        interiors: Annotated[bool, typer.Option(help="Include interiors, at level 0.")] = True,
        collider: Annotated[
            str, typer.Option(metavar="none|mesh|box", help="The result's colliders, or a box around each item.")
        ] = "none",
        naming: Annotated[
            str, typer.Option(metavar="godot|unreal|unity", help="Whose names colliders and levels get.")
        ] = "godot",
        occluders: Annotated[bool, typer.Option("--occluders", help="Add occluder boxes, and tag meshes.")] = False,
        root: Annotated[bool, typer.Option("--root", help="Put each item under a node of its name.")] = False,
        in_place: Annotated[bool, typer.Option("--in-place", help="Leave items where they are in the city.")] = False,
        as_json: AsJson = False,
    ) -> None:
        options: ExportOptions = {"area": area, "node": node, "each": each, "format": format, "lod": lod}
        options |= {"interiors": interiors, "collider": collider, "naming": naming, "occluders": occluders}
        options |= {"root": root, "in_place": in_place}
        options |= {"by": by, "without": without or (), "lods": lods, "lightmap_uvs": lightmap_uvs}
        with progress_bar() as show:
            files = run(source, output, lambda written: show("Megabytes", written // 10**6, 0), options)
        size = sum(file.stat().st_size for file in files)
        if as_json:
            print_lines([{"files": [str(file) for file in files], "bytes": size}])
        else:
            print(printable(f"{output}: {len(files):,} {'file' if len(files) == 1 else 'files'}, {size:,} bytes"))

    return export


def _from_result(result: str, output: Path, progress: Callable[[int], None], options: ExportOptions) -> list[Path]:
    return cityloom.open_result(result).export(output, progress=progress, **options)


def _from_job(job: str, output: Path, progress: Callable[[int], None], options: ExportOptions) -> list[Path]:
    with cityloom.Client() as client:
        return client.export(job, output, progress=progress, **options)


app.command(help=f"Write a result, an area or single nodes as plain {' or '.join(map(str.upper, FORMATS))}.")(
    _command(_from_result, "RESULT", "A result's folder, s3://bucket/prefix, or a link.")
)
job_app.command(help="Have the service export a job's result, without downloading it.")(
    _command(_from_job, "JOB", "A job's id.")
)
