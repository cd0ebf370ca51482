"""The `schedule` commands about its latest good result: `download`, `nodes`, and its links."""

from typing import Annotated

import typer

from cityloom.cli.downloads import Dest, Expires, LinkNote, duration, print_links, print_new_link, print_saved
from cityloom.cli.jobs import connect
from cityloom.cli.report import AsJson, progress_bar
from cityloom.cli.results import AlwaysJson, At, Names, NodeArea, NodeId, Ontology, Parent, Roots, Where, print_lines
from cityloom.cli.schedules import ScheduleId, schedule_app


@schedule_app.command()
def download(schedule: ScheduleId, output: Dest, as_json: AsJson = False) -> None:
    """Save the latest good result. Files that are there already are not fetched again."""
    with connect() as client, progress_bar() as show:
        manifest = client.download_latest(schedule, output, lambda done, total: show("downloading", done, total))
    print_saved(manifest, output, as_json)


@schedule_app.command()
def nodes(
    schedule: ScheduleId,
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
    """Print the latest good result's parse tree, or part of it, one JSON object a line."""
    from cityloom.results.query import condition

    values = dict(map(condition, where or ()))
    with connect() as client:
        found = client.latest_nodes(
            schedule,
            name or (),
            ontology=ontology or (),
            where=values,
            area=area,
            id=id,
            parent=parent,
            roots=roots,
            at=at,
        )
        print_lines(node.model_dump() for node in found)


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
