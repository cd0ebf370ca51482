"""The `schedule` commands about its latest good result: `download`, `nodes`, and its links."""

from typing import Annotated

import typer

from cityloom.cli.downloads import Dest, Expires, LinkNote, duration, print_links, print_new_link, print_saved
from cityloom.cli.jobs import connect
from cityloom.cli.nodes import nodes_command, print_lines
from cityloom.cli.report import AsJson, progress_bar
from cityloom.cli.schedules import ScheduleId, schedule_app
from cityloom.results.filters import NodeFilters


@schedule_app.command()
def download(schedule: ScheduleId, output: Dest, as_json: AsJson = False) -> None:
    """Save the latest good result. Files that are there already are not fetched again."""
    with connect() as client, progress_bar() as show:
        manifest = client.download_latest(schedule, output, lambda done, total: show("downloading", done, total))
    print_saved(manifest, output, as_json)


@nodes_command(schedule_app, "SCHEDULE", "A schedule's id.")
def nodes(schedule: str, names: list[str], filters: NodeFilters) -> None:
    """Print the latest good result's parse tree, or part of it, one JSON object a line."""
    with connect() as client:
        print_lines(node.model_dump() for node in client.latest_nodes(schedule, names, **filters))


@schedule_app.command()
def link(schedule: ScheduleId, name: LinkNote = "", expires: Expires = None, as_json: AsJson = False) -> None:
    """Print a new read-only link to whichever result is the latest."""
    seconds = None if expires is None else duration(expires)
    with connect() as client:
        print_new_link(client.create_schedule_link(schedule, name, expires_in=seconds), as_json)


@schedule_app.command()
def links(schedule: ScheduleId, as_json: AsJson = False) -> None:
    """List a schedule's links."""
    with connect() as client:
        print_links(client.schedule_links(schedule), as_json)


@schedule_app.command()
def unlink(
    schedule: ScheduleId, link: Annotated[str, typer.Argument(help="A link's id, as `schedule links` lists it.")]
) -> None:
    """Revoke a link."""
    with connect() as client:
        client.revoke_schedule_link(schedule, link)
