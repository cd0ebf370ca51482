"""Runs the `cityloom` command as a process of its own, for what needs pipes, signals or a terminal."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress


@contextmanager
def started(*arguments, python_options=(), **options):
    """The running command, which leads its own process group as it would under a shell."""
    command = [sys.executable, *python_options, "-m", "cityloom", *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen(command, text=True, process_group=0, preexec_fn=_obey_ctrl_c, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def _obey_ctrl_c():
    # A test run that was started in the background hands down an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
