"""The progress bar."""

import io
import sys

from cityloom.cli.report import progress_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_new_label_is_drawn_however_soon_it_follows_the_last(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr("cityloom.cli.report.time.monotonic", lambda: 1.0)
    with progress_bar() as show:
        show("running", 1, 9)
        show("waiting for energy", 2, 9)
        assert "waiting for energy" in terminal.getvalue()
