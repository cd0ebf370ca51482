"""Runs `cityloom view` as a user would."""

from contextlib import contextmanager

from cityloom.console.pages import BUNDLE
from tests.cli.process import started
from tests.tools import unavailable


@contextmanager
def viewing(result, *options, **process_options):
    """The running command, with the address that it printed as `url`."""
    if not (BUNDLE / "view.html").is_file():
        unavailable("the viewer's bundle", "install Node.js, then run `make web`")
    with started("view", result, *(options or ["--no-browser"]), **process_options) as process:
        process.url = process.stdout.readline().strip()
        assert process.url, process.stderr.read()
        yield process
