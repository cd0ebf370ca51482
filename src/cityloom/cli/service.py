"""The commands that run the service, and the one that submits to it."""

import os
import signal
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cityloom.cli.report import AsJson, print_diagnostics, progress_bar
from cityloom.errors import CityloomError, InputError
from cityloom.operating.logs import start_logging

if TYPE_CHECKING:
    from cityloom.client import Client
    from cityloom.wire.jobs import Job

app = typer.Typer()


_Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
_Host = Annotated[str, typer.Option(help="The address to listen on.")]


@app.command()
def up(
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where everything is kept.  [default: ~/.local/share/cityloom]")
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65533, help="The API's. Flower and Redis take the next two.")] = 8000,
    workers: Annotated[int | None, typer.Option(min=1, max=1024, help="Tasks at once.  [default: one a core]")] = None,
) -> None:
    """Run the whole service on this machine, until Ctrl-C."""
    from cityloom.operating.data import default_folder
    from cityloom.operating.up import run_up
    from cityloom.pipeline.embedded import cores

    run_up(data or default_folder(), port, workers or cores())


@app.command()
def api(port: _Port, host: _Host = "127.0.0.1") -> None:
    """Serve the HTTP API."""
    from cityloom.api.app import run_api
    from cityloom.settings import ApiSettings

    settings = ApiSettings.load()
    start_logging("api")
    # uvicorn raises the signal again once it has drained, which would otherwise end the process as killed.
    _catch_stop_signals()
    run_api(settings, host, port)


@app.command()
def scheduler() -> None:
    """Dispatch the service's tasks to its workers."""
    from cityloom.operating.pulse import Pulse, clear_health_file
    from cityloom.scheduler.database import Database
    from cityloom.scheduler.loop import run_scheduler
    from cityloom.settings import SchedulerSettings

    settings = SchedulerSettings.load()
    clear_health_file(settings.health_file)
    start_logging("scheduler")
    stop, pulse = _catch_stop_signals(), Pulse(Database(settings.redis_url), settings.health_file)

    def stopping() -> bool:
        pulse.beat()
        return stop.is_set()

    run_scheduler(settings.redis_url, settings.lease_seconds, settings.window, stopping)


@app.command()
def worker(concurrency: Annotated[int, typer.Option(min=1, max=1024, help="Tasks at once; one a core.")] = 1) -> None:
    """Plan, build and finish the service's jobs."""
    from cityloom.operating.pulse import clear_health_file
    from cityloom.settings import WorkerSettings
    from cityloom.storage import open_store
    from cityloom.workers.app import run_worker

    settings = WorkerSettings.load()
    store = open_store(settings.store)
    clear_health_file(settings.health_file)
    start_logging("worker")
    if not os.isatty(1):
        # Celery answers a signal with a line of plain text there, which would spoil a log that is JSON.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    raise typer.Exit(run_worker(settings, store, concurrency))


@app.command()
def flower(port: _Port = 5555, host: _Host = "127.0.0.1") -> None:
    """Show the workers and their tasks, read-only, to those who know CITYLOOM_FLOWER_LOGIN."""
    from cityloom.operating.flower import run_flower
    from cityloom.settings import FlowerSettings

    settings = FlowerSettings.load()
    start_logging("flower")
    run_flower(settings, host, port)


@app.command()
def submit(
    spec: Annotated[Path, typer.Argument(help="A TOML or JSON spec.")],
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="DIR", help="Wait, and download the result here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a spec on the service at CITYLOOM_URL."""
    from cityloom.client import Client
    from cityloom.results.destination import Destination
    from cityloom.specfile import load_spec
    from cityloom.storage import open_store

    loaded = load_spec(spec)
    if output is not None:
        Destination(open_store(output)).check()
    with Client() as client:
        job = client.submit(loaded)
        if output is not None:
            job = _follow(client, job, output)
    if as_json:
        print(job.model_dump_json())
    if output is not None:
        _require_success(job)
    if not as_json:
        print(job.id if output is None else f"{output}: {job.shards.total:,} shards, {job.energy.charged:,} energy")


def _follow(client: "Client", job: "Job", output: str) -> "Job":
    """Wait for a job, and download its result if it has one."""
    print(f"job {job.id}", file=sys.stderr)
    try:
        with progress_bar() as show:
            job = client.wait(job.id, lambda job: show(_label(job), job.shards.done, job.shards.total))
            if job.state == "succeeded":
                client.download(job.id, output, lambda done, total: show("downloading", done, total))
    except KeyboardInterrupt:
        print(f"job {job.id} stays on the service, and was not cancelled", file=sys.stderr)
        raise
    return job


def _label(job: "Job") -> str:
    until = f" until {job.resumes_at.astimezone():%X}" if job.resumes_at else ""
    return job.state.replace("_", " ") + until


def _require_success(job: "Job") -> None:
    if job.fault == "input":
        raise InputError(*job.diagnostics)
    print_diagnostics(job.diagnostics)
    if job.state == "waiting_for_energy":
        progress = f"{job.shards.done:,} of {job.shards.total:,} shards"
        raise CityloomError(f"job {job.id} has done {progress}, and waits for energy that this account never regains")
    if job.state != "succeeded":
        raise CityloomError(f"job {job.id} {'failed' if job.state == 'failed' else 'was cancelled'}")


def _catch_stop_signals() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, frame: stop.set())
    return stop
