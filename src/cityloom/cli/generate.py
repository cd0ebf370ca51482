"""`generate`: a whole job on this machine, once or on every save."""

import gc
import json
import signal
import sys
import time
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.cli.report import AsJson, print_diagnostics, print_rebuilt, print_reports, printable, progress_bar

if TYPE_CHECKING:
    from cityloom.assets.files import Files
    from cityloom.spec.tables import Spec
    from cityloom.storage.manifest import Manifest

app = typer.Typer()
_POLL_SECONDS = 0.2


@app.command()
def generate(
    spec: Annotated[Path | None, typer.Argument(help="A TOML or JSON spec. Or give --goal and --size.")] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="DEST",
            help="A folder, or s3://bucket/prefix.  [default: out, or out-NAME if another spec's result is there]",
        ),
    ] = None,
    goal: Annotated[str | None, typer.Option(help="With no spec: generate one object of this goal.")] = None,
    size: Annotated[tuple[float, float, float] | None, typer.Option(metavar="X Y Z", help="The object's box.")] = None,
    count: Annotated[int | None, typer.Option(help="How many variants of the object.")] = None,
    grammar: Annotated[list[str] | None, typer.Option(help="A grammar file for the object. May be repeated.")] = None,
    seed: Annotated[int | None, typer.Option(help="Use this seed, whatever the spec says.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, max=1024, help="Processes; by default one a core.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Build every shard, even those that DEST holds.")] = False,
    keep_old: Annotated[bool, typer.Option("--keep-old", help="Keep the replaced result's shard files.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Generate again whenever an input is saved.")] = False,
    as_json: AsJson = False,
) -> None:
    """Generate a spec, or a single object, on this machine."""
    gc.disable()  # imports make many objects, which all stay
    from cityloom.assets.files import Files
    from cityloom.pipeline import runner
    from cityloom.publishing.ownership import DEFAULT, Author, TakenError
    from cityloom.storage.location import open_store

    gc.freeze()
    gc.enable()
    if spec is None and (goal is None or size is None):
        raise InputError("give a spec's file, or --goal and --size")
    if spec is not None and (goal or size or grammar or count is not None):
        raise InputError("--goal, --size, --count and --grammar stand in for a spec, and cannot be given with one")
    table = {"grammars": grammar or [], "object": {"goal": goal, "size": size, "count": 1 if count is None else count}}
    if output is not None:
        open_store(output)  # no save could mend a bad one
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a stopped run ends its workers and its lock

    def run_into(place: str, job: "Spec", files: Files) -> "Manifest":
        def waiting() -> None:
            print(f"Waiting for another run that is writing to {printable(place)}", file=sys.stderr, flush=True)

        with progress_bar() as show:
            options = runner.RunOptions(workers, force, keep_old, partial(show, "shards"), waiting, output is not None)
            return runner.run(job, spec, files, open_store(place), options)

    def run_somewhere(job: "Spec", files: Files) -> tuple[str, "Manifest", TakenError | None]:
        """Also returns why the first choice was passed over."""
        places, taken = Author(job, spec).folders() if output is None else iter([output]), None
        while True:
            try:
                return (place := next(places)), run_into(place, job, files), taken
            except TakenError as error:
                taken = taken or error

    def run_once(files: Files) -> None:
        began = time.monotonic()
        try:
            place, manifest, taken = run_somewhere(_read_spec(spec, table, seed, files), files)
        except InputError as error:
            if as_json:
                print(json.dumps({"diagnostics": [asdict(found) for found in error.diagnostics]}), flush=True)
            raise
        print_diagnostics(manifest.diagnostics)
        if taken:
            hint = f"give -o {DEFAULT} to replace that" if taken.is_replaceable else ""
            print_diagnostics([Diagnostic("note", f"{taken}, so this one is in {place}", hint=hint)])
        if as_json:
            diagnostics = [asdict(found) for found in manifest.diagnostics]
            summary = {"result": place, "totals": manifest.totals.model_dump(), "rebuilt": manifest.rebuilt}
            summary["reports"] = {name: found.model_dump() for name, found in manifest.reports.items()}
            if manifest.footprints:
                summary["footprints"] = manifest.footprints.model_dump()
            if manifest.credit:
                summary["credit"] = manifest.credit
            print(json.dumps(summary | {"diagnostics": diagnostics}))
        else:
            print(f"Generated {printable(place)} in {time.monotonic() - began:.1f} s")
            print("\n".join(f"  {name:<10}{total:>15,}" for name, total in manifest.totals))
            if found := manifest.footprints:
                listed = f", which {found.skipped_file} lists" if found.skipped else ""
                print(f"footprints: {found.built:,} built and {found.skipped:,} skipped{listed}")
            if manifest.credit:
                print(f"credit: {printable(manifest.credit)}")
            print_reports(manifest.reports)
            print_rebuilt(manifest.rebuilt)
        sys.stdout.flush()

    folder = spec.parent if spec else Path()
    if not watch:
        return run_once(Files(folder))
    while True:
        files = Files(folder)
        try:
            run_once(files)
        except InputError as error:
            print_diagnostics(error.diagnostics)
        print(f"Watching {len(files.opened)} files; Ctrl-C stops", file=sys.stderr, flush=True)
        while not files.have_changed():
            time.sleep(_POLL_SECONDS)
        time.sleep(_POLL_SECONDS)  # editors save in several steps


def _read_spec(path: Path | None, table: dict[str, Any], seed: int | None, files: "Files") -> "Spec":
    from cityloom.spec.files import read_table, resolve_spec

    if path:
        files.note(path)
        table = read_table(path)
    if seed is not None and isinstance(table, dict):
        table = table | {"seed": seed}
    return resolve_spec(table, files.folder or Path(), str(path or ""), files.note)
