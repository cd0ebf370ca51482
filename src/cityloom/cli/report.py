"""What commands show: records and tables on standard output, diagnostics and progress on standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from cityloom.base.diagnostics import Diagnostic

if TYPE_CHECKING:
    from pydantic import BaseModel

    from cityloom.storage.manifest import ReportedSum

_Model = TypeVar("_Model", bound="BaseModel")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
AlwaysJson = Annotated[bool, typer.Option("--json", hidden=True)]


def printable(text: str) -> str:
    """Text with its control characters spelt out, so that a grammar cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def print_record(record: "BaseModel", fields: Mapping[str, object], as_json: bool) -> None:
    """A line for each of `fields` that is not None, or the whole record as JSON."""
    if as_json:
        print_json(record)
        return
    shown = {printable(label): _cell(value) for label, value in fields.items() if value is not None}
    width = max(map(len, shown), default=0)
    for label, text in shown.items():
        print(f"{label:<{width}}  {text}")


def print_table(records: Iterable[_Model], columns: Mapping[str, Callable[[_Model], object]], as_json: bool) -> None:
    """A row for each record under the columns' headings, or each whole record as a line of JSON."""
    if as_json:
        for record in records:
            print_json(record)
        return
    rows = [[heading.upper() for heading in columns]]
    rows += ([_cell(value_of(record)) for value_of in columns.values()] for record in records)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(text.ljust(width) for text, width in zip(row, widths, strict=True)).rstrip())


def print_json(record: "BaseModel") -> None:
    """One line, in ASCII, so that no control character reaches a terminal."""
    print(json.dumps(record.model_dump(mode="json", by_alias=True)), flush=True)


def _cell(value: object) -> str:
    match value:
        case None | "" | []:
            return "-"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
        case list() | tuple():
            return ", ".join(map(_cell, value))
    return printable(str(value))


def print_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    """Each diagnostic on a line, then its source line with a caret under the column."""
    for found in diagnostics:
        print(printable(str(found)), file=sys.stderr)
        if found.source:
            source = found.source.replace("\t", " ")
            print(f"  {found.line:>4} | {printable(source)}", file=sys.stderr)
            if 0 < found.column <= len(source) + 1:
                print(f"       | {' ' * (found.column - 1)}^", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """A function of (label, done, total) that draws a bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda label, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # No thread redraws the bar: the pool forks while it is shown.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task, drawn, last_label = bar.add_task("", total=None), 0.0, ""

        def show(label: str, done: int, total: int) -> None:
            nonlocal drawn, last_label
            bar.update(task, description=label, completed=done, total=total or None)
            # A new label may be the last news for a long time, as when a job begins to wait for energy.
            if done == total or label != last_label or time.monotonic() - drawn > 0.1:
                bar.refresh()
                drawn, last_label = time.monotonic(), label

        yield show


def print_reports(reports: Mapping[str, "ReportedSum"]) -> None:
    """As in "floor area: 12,480.5 from 36 shapes"."""
    for name, found in reports.items():
        print(f"{printable(name)}: {found.sum:,.12g} from {counted(found.count, 'shape')}")


def print_rebuilt(reasons: Mapping[str, int]) -> None:
    """Why shards were built, as in "rule 'Bookcase' changed: 3 shards"."""
    for reason, count in reasons.items():
        print(f"{printable(reason)}: {counted(count, 'shard')}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
