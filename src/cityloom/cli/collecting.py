"""`cityloom collect`."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from cityloom.cli.report import AsJson, print_json, print_table, printable
from cityloom.errors import InputError

if TYPE_CHECKING:
    from cityloom.wire.retention import Collected

app = typer.Typer()


@app.command()
def collect(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Change nothing, and report what would go.")] = False,
    account: Annotated[str | None, typer.Option(metavar="NAME", help="Only this account.")] = None,
    as_json: AsJson = False,
) -> None:
    """Delete the service's expired jobs, and the files that nothing refers to. For operators."""
    from cityloom.client.stored_login import variable

    reports = []
    for report in (_here if variable("CITYLOOM_REDIS_URL") else _through_api)(account, dry_run):
        reports.append(report)
        if as_json:
            print_json(report)
        if report.problem:
            print(printable(f"error: {report.account}: {report.problem}"), file=sys.stderr)
    if not as_json:
        _summarise(reports, dry_run)
    if any(report.problem for report in reports):
        raise typer.Exit(1)


def _here(account: str | None, dry_run: bool) -> Iterator["Collected"]:
    from cityloom.retention import collecting
    from cityloom.retention.policy import Policy
    from cityloom.scheduler.database import Database
    from cityloom.settings import CollectorSettings
    from cityloom.storage import open_store

    settings = CollectorSettings.load()
    database, store = Database(settings.redis_url), open_store(settings.store)
    policy = Policy.published(database).changed_by(settings)
    for username in collecting.usernames(database) if account is None else [account]:
        yield collecting.collect(database, store, username, policy, dry_run)


def _through_api(account: str | None, dry_run: bool) -> Iterator["Collected"]:
    from cityloom.client import Client
    from cityloom.client.stored_login import variable

    if ignored := [name for name in ("CITYLOOM_JOB_DAYS", "CITYLOOM_GRACE_SECONDS") if variable(name)]:
        raise InputError(
            f"{' and '.join(ignored)} cannot apply through the API, which goes by its own settings; "
            "set CITYLOOM_REDIS_URL and CITYLOOM_STORE to collect with yours"
        )
    with Client() as client:
        for username in (found.username for found in client.accounts()) if account is None else [account]:
            yield client.collect(username, dry_run=dry_run)


def _summarise(reports: list["Collected"], dry_run: bool) -> None:
    if touched := [report for report in reports if report.jobs or report.files or report.waiting_files]:
        print_table(
            touched,
            {
                "account": lambda report: report.account,
                "jobs": lambda report: len(report.jobs),
                "files": lambda report: report.files,
                "bytes": lambda report: report.bytes,
                "waiting files": lambda report: report.waiting_files,
                "waiting bytes": lambda report: report.waiting_bytes,
            },
            as_json=False,
        )
    jobs = _counted(sum(len(report.jobs) for report in reports), "job")
    files = _counted(sum(report.files for report in reports), "file")
    size = _counted(sum(report.bytes for report in reports), "byte")
    print(f"{'Would delete' if dry_run else 'Deleted'} {jobs} and {files} ({size}).")
    if any(report.waiting_files for report in reports):
        print("Waiting files are unused, and go in the first collection after their grace period.")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
