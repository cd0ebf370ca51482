"""Keeps the compiled library in its `__pycache__`, as Python keeps bytecode, so that few processes compile it.

Whoever can write there can also change the package's code. The file begins with a digest of its contents and of all
that they were made from, so one that is stale or damaged is only replaced.
"""

import gc
import hashlib
import importlib.util
import os
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from cityloom import library, rules
from cityloom.base import diagnostics, limits, names
from cityloom.base.garbage import collector_paused
from cityloom.grammar.closure import Closures
from cityloom.grammar.program import Module, Program

PATH = Path(importlib.util.cache_from_source(library.__file__)).with_suffix(".pickle")
_USED = rules, diagnostics, limits, names
_CODE = [*sorted(Path(__file__).parent.glob("*.py")), *(Path(str(module.__file__)) for module in _USED)]
#: Read on import, as the code itself was.
_COMPILER = hashlib.sha256(sys.version.encode() + b"".join(path.read_bytes() for path in _CODE)).digest()


def precompiled(texts: Mapping[str, str], compile_one: Callable[[str], Module], path: Path = PATH) -> dict[str, Module]:
    """All the files, compiled; or none, if they are not kept and cannot be."""
    source = _COMPILER + repr(texts).encode()
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:32] == hashlib.sha256(source + stored[32:]).digest():
            return _loaded(stored[32:])
    if not _is_writable(path.parent):
        return {}
    # Those that others import from go first, which keeps pickle's recursion shallow.
    modules = {name: compile_one(name) for name in sorted(texts, key=lambda name: not name.startswith("_"))}
    if not any(module.source.has_errors for module in modules.values()):
        closures = Closures(Program(list(modules.values()), {}))  # every job asks for these digests
        for module in modules.values():
            for part in (*module.rules, *module.functions, *module.assignments):
                closures.read(part)
        data = pickle.dumps(modules)
        _write(path, hashlib.sha256(source + data).digest() + data)
    return modules


def _loaded(data: bytes) -> dict[str, Module]:
    """The collector would search the trees again and again, for longer than loading takes, and find nothing."""
    with collector_paused():
        modules: dict[str, Module] = pickle.loads(data)
        if not gc.get_freeze_count():  # this makes them old at once
            gc.freeze()
            gc.unfreeze()
        return modules


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


def _write(path: Path, data: bytes) -> None:
    draft = path.with_suffix(f".{uuid4().hex}")
    with suppress(OSError):
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
