"""What commands show on standard error: diagnostics and progress."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from cityloom.diagnostics import Diagnostic

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def printable(text: str) -> str:
    """Text with its control characters spelt out, so that a grammar cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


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
        task, drawn = bar.add_task("", total=None), 0.0

        def show(label: str, done: int, total: int) -> None:
            nonlocal drawn
            bar.update(task, description=label, completed=done, total=total or None)
            if done == total or time.monotonic() - drawn > 0.1:
                bar.refresh()
                drawn = time.monotonic()

        yield show
