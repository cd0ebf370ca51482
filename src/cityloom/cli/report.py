"""What commands show on standard error: diagnostics and progress."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from cityloom.diagnostics import Diagnostic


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
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda label, done, total: bar.update(task, description=label, completed=done, total=total or None)
