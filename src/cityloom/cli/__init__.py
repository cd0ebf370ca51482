"""The `cityloom` command. Commands import what they need when they run, so that starting stays quick."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from cityloom.base.errors import CityloomError, InputError
from cityloom.cli.report import print_diagnostics

#: The modules that have commands, in the order of the help.
_COMMANDS = (
    *("generate", "estimate", "grammars", "repository", "results", "interiors", "streets", "export", "view"),
    *("service", "accounts", "jobs", "schedules", "job_results", "collect"),
)


def _options(debug: Annotated[bool, typer.Option("--debug", help="Show a traceback on failure.")] = False) -> None:
    """Generate cities from shape grammars."""


def make_app(modules: Sequence[str] = _COMMANDS) -> typer.Typer:
    made = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    made.callback()(_options)
    for module in modules:
        made.add_typer(import_module(f"{__name__}.{module}").app)
    return made


class _CtrlC:
    """Remembers Ctrl-C, since numpy and others may raise an error of their own in place of KeyboardInterrupt."""

    def __init__(self) -> None:
        self.was_pressed = False
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        self.was_pressed = True
        raise KeyboardInterrupt


def main() -> None:
    """Run a command: exit 0 on success, 2 for the user's input, 130 after Ctrl-C, and 1 otherwise."""
    # Shards are the unit of parallel work; BLAS reads these when numpy is first imported.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    os.environ["PYTHONSAFEPATH"] = "1"  # no child process may import a user's file from the current folder
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every package's metadata
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names may not fit its encoding
    atexit.register(gc.freeze)  # at exit no garbage need be found
    debug, arguments = "--debug" in sys.argv, [argument for argument in sys.argv[1:] if argument != "--debug"]
    ctrl_c = _CtrlC()
    try:
        # Typer reads the signature of every command that it is given, which takes as long as making a chair.
        make_app(["generate"] if arguments[:1] == ["generate"] else _COMMANDS)(arguments, prog_name="cityloom")
    except Exception as error:
        if ctrl_c.was_pressed:
            sys.exit(128 + signal.SIGINT)
        if debug:
            raise
        if isinstance(error, InputError):
            print_diagnostics(error.diagnostics)
            sys.exit(2)
        known = isinstance(error, CityloomError)
        print(f"error: {error}" if known else f"error: {error!r} (--debug shows where)", file=sys.stderr)
        sys.exit(1)
