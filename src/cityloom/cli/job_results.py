"""The commands about a job's result, and about a schedule's latest: `download`, `nodes`, `streets`, and links."""

import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from cityloom.base.errors import InputError
from cityloom.cli.jobs import connect, job_app
from cityloom.cli.nodes import nodes_command, print_lines
from cityloom.cli.report import AlwaysJson, AsJson, counted, print_json, print_table, printable, progress_bar
from cityloom.cli.schedules import ScheduleId, schedule_app
from cityloom.cli.streets import StreetArea
from cityloom.results.filters import NodeFilters

if TYPE_CHECKING:
    from cityloom.storage.manifest import Manifest
    from cityloom.wire.results import Link, NewLink

#: Its commands go into the groups of others.
app = typer.Typer()
_Dest = Annotated[str, typer.Option("--output", "-o", metavar="DEST", help="A folder, or s3://bucket/prefix.")]
_LinkNote = Annotated[str, typer.Option(help="A note of whom or what it is for.")]
_Expires = Annotated[str | None, typer.Option(metavar="TIME", help="How long it lasts: 30m, 12h, 7d.")]
_Job = Annotated[str, typer.Argument(help="A job's id.")]
_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400}


@job_app.command()
def download(
    job: Annotated[str, typer.Argument(help="A job's id, or a link.")],
    output: _Dest,
    as_json: AsJson = False,
) -> None:
    """Save a result, checking every hash. Run it again to go on after an interruption."""
    from cityloom.client import download_link
    from cityloom.storage.location import is_link

    with progress_bar() as show:
        if is_link(job):
            manifest = download_link(job, output, lambda done, total: show("downloading", done, total))
        else:
            with connect() as client:
                manifest = client.download(job, output, lambda done, total: show("downloading", done, total))
    _print_saved(manifest, output, as_json)


def _print_saved(manifest: "Manifest", output: str, as_json: bool) -> None:
    if as_json:
        print_json(manifest.totals)
    else:
        print(f"{printable(output)}: {counted(manifest.totals.shards, 'shard')}, {manifest.totals.bytes:,} bytes")


@nodes_command(job_app, "job", "A job's id.")
def nodes(job: str, names: list[str], filters: NodeFilters) -> None:
    """Print a job's parse tree, or part of it, one JSON object a line, without downloading it."""
    with connect() as client:
        print_lines(node.model_dump() for node in client.nodes(job, names, **filters))


@job_app.command()
def streets(job: _Job, area: StreetArea = None, as_json: AlwaysJson = True) -> None:
    """Print a job's streets, one JSON object a line, without downloading it."""
    with connect() as client:
        print_lines(street.model_dump() for street in client.streets(job, area))


@job_app.command()
def link(
    job: _Job,
    name: _LinkNote = "",
    expires: _Expires = None,
    as_json: AsJson = False,
) -> None:
    """Print a new read-only link to a job's result."""
    seconds = None if expires is None else _duration(expires)
    with connect() as client:
        _print_new_link(client.create_link(job, name, expires_in=seconds), as_json)


def _print_new_link(made: "NewLink", as_json: bool) -> None:
    if as_json:
        print_json(made)
    else:
        print(f"Link {made.id} lets anybody read this result. Its address cannot be shown again:", file=sys.stderr)
        print(made.url)


@job_app.command()
def links(job: _Job, as_json: AsJson = False) -> None:
    """List a job's links."""
    with connect() as client:
        _print_links(client.links(job), as_json)


def _print_links(found: "Iterable[Link]", as_json: bool) -> None:
    print_table(
        found,
        {
            "id": lambda link: link.id,
            "created": lambda link: link.created_at,
            "expires": lambda link: link.expires_at or "never",
            "name": lambda link: link.name,
        },
        as_json,
    )


@job_app.command()
def unlink(job: _Job, link: Annotated[str, typer.Argument(help="A link's id, as `job links` lists it.")]) -> None:
    """Revoke a link."""
    with connect() as client:
        client.revoke_link(job, link)


def _duration(text: str) -> int:
    if (parts := re.fullmatch("([0-9]{1,9})([smhd])", text)) is None:
        raise InputError(f"--expires takes a time such as 90s, 30m, 12h or 7d, not {text!r}")
    return int(parts[1]) * _SECONDS[parts[2]]


@schedule_app.command("download")
def download_latest(schedule: ScheduleId, output: _Dest, as_json: AsJson = False) -> None:
    """Save the latest good result. Files that are there already are not fetched again."""
    with connect() as client, progress_bar() as show:
        manifest = client.download_latest(schedule, output, lambda done, total: show("downloading", done, total))
    _print_saved(manifest, output, as_json)


@nodes_command(schedule_app, "SCHEDULE", "A schedule's id.")
def nodes_latest(schedule: str, names: list[str], filters: NodeFilters) -> None:
    """Print the latest good result's parse tree, or part of it, one JSON object a line."""
    with connect() as client:
        print_lines(node.model_dump() for node in client.latest_nodes(schedule, names, **filters))


@schedule_app.command("streets")
def streets_latest(schedule: ScheduleId, area: StreetArea = None, as_json: AlwaysJson = True) -> None:
    """Print the latest good result's streets, one JSON object a line."""
    with connect() as client:
        print_lines(street.model_dump() for street in client.latest_streets(schedule, area))


@schedule_app.command("link")
def link_latest(schedule: ScheduleId, name: _LinkNote = "", expires: _Expires = None, as_json: AsJson = False) -> None:
    """Print a new read-only link to whichever result is the latest."""
    seconds = None if expires is None else _duration(expires)
    with connect() as client:
        _print_new_link(client.create_schedule_link(schedule, name, expires_in=seconds), as_json)


@schedule_app.command("links")
def links_latest(schedule: ScheduleId, as_json: AsJson = False) -> None:
    """List a schedule's links."""
    with connect() as client:
        _print_links(client.schedule_links(schedule), as_json)


@schedule_app.command("unlink")
def unlink_latest(
    schedule: ScheduleId, link: Annotated[str, typer.Argument(help="A link's id, as `schedule links` lists it.")]
) -> None:
    """Revoke a link."""
    with connect() as client:
        client.revoke_schedule_link(schedule, link)
