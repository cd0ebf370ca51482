"""A cap on the memory of a child process that reads a user's files."""

import os
import resource
import sys
import threading
import time
from functools import cache

_LOOK_SECONDS = 0.02
_BYTES_A_UNIT = 1 if sys.platform == "darwin" else 1024


@cache
def cap_memory(most: int, exit_code: int = 1) -> None:
    """From now on, this process gets a MemoryError or ends with `exit_code` if it takes more than `most` bytes."""
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    try:
        resource.setrlimit(resource.RLIMIT_DATA, (most if hard == resource.RLIM_INFINITY else min(hard, most), hard))
    except (ValueError, OSError):  # as on macOS
        threading.Thread(target=_watch, args=(most, exit_code), name="memory", daemon=True).start()


def peak_memory() -> int:
    """The most bytes that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _BYTES_A_UNIT


def _watch(most: int, exit_code: int) -> None:
    while peak_memory() <= most:
        time.sleep(_LOOK_SECONDS)
    os._exit(exit_code)
