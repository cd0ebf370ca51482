"""`estimate`: what a spec would take, on this machine or on the service."""

import json
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from cityloom.cli.report import AsJson, print_diagnostics
from cityloom.diagnostics import Diagnostic
from cityloom.errors import InputError

app = typer.Typer()


@app.command()
def estimate(
    spec: Annotated[Path, typer.Argument(help="A TOML or JSON spec.")],
    service: Annotated[bool, typer.Option("--service", help="Ask the service instead of this machine.")] = False,
    workers: Annotated[int | None, typer.Option(min=1, max=1024, help="Processes; by default one a core.")] = None,
    as_json: AsJson = False,
) -> None:
    """Tell a spec's shards, size, energy and time, from building a sample of it."""
    if service and workers:
        raise InputError("--workers counts this machine's processes, and cannot be given with --service")
    shards, size, energy, seconds, diagnostics = _on_the_service(spec) if service else _here(spec, workers)
    print_diagnostics(diagnostics)
    if as_json:
        figures = {"shards": shards, "bytes": size, "energy": energy, "seconds": seconds}
        print(json.dumps(figures | {"diagnostics": [asdict(found) for found in diagnostics]}))
        return
    time = "unknown" if seconds is None else timedelta(seconds=max(1, round(seconds)))
    rows = {"shards": f"{shards:,}", "size": f"{size / 1e6:,.1f} MB", "energy": f"{energy:,}", "time": str(time)}
    print("\n".join(f"{name:<8}{value:>15}" for name, value in rows.items()))


_Figures = tuple[int, int, int, float | None, list[Diagnostic]]


def _here(path: Path, workers: int | None) -> _Figures:
    from cityloom import pipeline
    from cityloom.assets.files import Files
    from cityloom.pipeline.embedded import cores, placed_in
    from cityloom.specfile import load_spec

    with placed_in(path):
        plan = pipeline.plan(load_spec(path), Files(path.parent))
        found = pipeline.estimate(plan)
    seconds = found.seconds / min(workers or cores(), found.shards)
    return found.shards, found.bytes, found.energy, round(seconds, 2), plan.diagnostics


def _on_the_service(path: Path) -> _Figures:
    from cityloom.client import Client

    with Client() as client:
        found = client.estimate(path)
    return found.shards, found.bytes, found.energy, found.seconds, found.diagnostics
