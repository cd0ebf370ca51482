"""Checks an editor's buffers one by one in another process, so that a costly grammar cannot stall the server."""

import math
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Self

import anyio
from anyio import to_process

from cityloom.assets.files import Files
from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.base.memory import cap_memory
from cityloom.editing.checker import check_grammar
from cityloom.editing.project import Project
from cityloom.grammar.files import library_modules
from cityloom.grammar.imports import imports_beside, origins
from cityloom.spec.tables import Grammar

#: Keys that follow each other faster than this cause one check.
_PAUSE_SECONDS = 0.15
#: How long a check may go on after an edit. Stopping it at once would cost a new process for most keys.
_GRACE_SECONDS = 2


@dataclass(frozen=True)
class CheckInput:
    """All that a check depends on, but for models and images."""

    grammar: Grammar
    folder: Path | None
    others: list[Grammar]
    elsewhere: set[str]
    #: The texts of the grammars that it imports, by real path. They may not have been saved.
    imported: dict[Path, str] = field(default_factory=dict)

    @classmethod
    def of(cls, project: Project) -> Self:
        own = project.own
        texts = [own]
        for text in islice(texts, limits.IMPORTS):  # grows as imports are found
            others = (project.imported(text, origin) for origin in origins(text.source))
            texts += [other for other in others if other and other.real_path not in {one.real_path for one in texts}]
        return cls(
            Grammar.model_construct(name=own.name, source=own.source),
            own.path and own.path.parent,
            [Grammar.model_construct(name=text.uri, source=text.source) for text in project.related()],
            {goal for text in project.siblings for goal in text.outline.goals},
            {text.real_path: text.source for text in texts[1:] if text.real_path},
        )


class Checks:
    """`check` is called with each URI that was asked for, and calls `run`."""

    def __init__(self, check: Callable[[str], Awaitable[None]]) -> None:
        self._check = check
        self._waiting: list[str] = []
        self._wake = anyio.Event()
        self._running: anyio.CancelScope | None = None

    def ask(self, first: str | None, others: Iterable[str]) -> None:
        self._waiting = list(dict.fromkeys([*([first] if first else []), *self._waiting, *others]))
        self._wake.set()
        if self._running and self._running.deadline == math.inf:
            self._running.deadline = anyio.current_time() + _GRACE_SECONDS

    async def work(self) -> None:
        while True:
            await self._wake.wait()
            await anyio.sleep(_PAUSE_SECONDS)
            self._wake = anyio.Event()
            while self._waiting and not self._wake.is_set():
                await self._check(self._waiting.pop(0))

    async def run(self, given: CheckInput) -> list[Diagnostic] | None:
        """The diagnostics, or None if the check gave way to an edit."""
        if len(given.grammar.source.encode(errors="replace")) > limits.GRAMMAR_BYTES:
            return [Diagnostic("error", f"the grammar is larger than the limit of {limits.GRAMMAR_BYTES:,} bytes")]
        problem = f"takes more than {limits.CHECK_SECONDS} s to check"
        try:
            await to_process.run_sync(_prepare, cancellable=True)
            if self._wake.is_set():
                return None
            with anyio.CancelScope() as self._running, anyio.move_on_after(limits.CHECK_SECONDS):
                return await to_process.run_sync(_check, given, cancellable=True)
            if self._running.cancelled_caught:
                return None
        except (MemoryError, anyio.BrokenWorkerProcess):  # the system kills a process that it has no memory for
            problem = f"could not be checked in the memory available, at most {limits.CHECK_BYTES:,} bytes"
        finally:
            self._running = None
        return [Diagnostic("error", f"the grammar {problem}", hint="give it fewer or simpler models and images")]


def _prepare() -> None:
    """What a new process must do first, and which counts against no grammar's time."""
    cap_memory(limits.CHECK_BYTES)
    library_modules(None, {})


def _check(given: CheckInput) -> list[Diagnostic]:
    files = _Unsaved(given.folder, given.imported)
    try:
        imports = imports_beside([given.grammar], files)
    except InputError as error:
        return error.diagnostics
    return check_grammar(given.grammar, files, imports, given.elsewhere, given.others)[1]


class _Unsaved(Files):
    """A folder's files, with an editor's texts in place of some."""

    def __init__(self, folder: Path | None, texts: dict[Path, str]) -> None:
        super().__init__(folder)
        self._texts = texts

    def read(self, name: str) -> bytes:
        saved = super().read(name)
        text = self._texts.get((self.folder / name).resolve()) if self.folder else None
        return saved if text is None else text.encode(errors="replace")
