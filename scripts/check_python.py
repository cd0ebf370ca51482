"""Refuses an old Python. Any version can run this file, which is not true of the other scripts."""

import platform
import sys

NEEDED = (3, 11)

if sys.version_info < NEEDED:
    found = sys.executable + " is " + platform.python_version()
    sys.exit("cityloom needs Python 3.11 or later, and " + found + ". Name another: make PYTHON=python3.11")
