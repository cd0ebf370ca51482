"""The grammars that an editor has open, and their diagnostics."""

import asyncio
import logging
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from cityloom.base.diagnostics import Diagnostic
from cityloom.editing.checks import CheckInput, Checks
from cityloom.editing.project import Project
from cityloom.editing.text import Text
from cityloom.editing.workspace import Search, library

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_log = logging.getLogger(__name__)


class Buffers:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._grammars: dict[str, Text] = {}
        self._search = Search()
        self._on_disk: dict[Path | None, asyncio.Task[list[Text]]] = {}
        #: What the diagnostics that the editor shows were made from.
        self._checked: dict[str, CheckInput] = {}
        self._checks = Checks(self._check)
        self._worker: asyncio.Task[None] | None = None

    def edited(self, uri: str) -> None:
        text = Text(uri, _path(uri), self._server.workspace.get_text_document(uri).source)
        # A docstring that is still open hides the import below it, and should get its syntax error.
        if text.is_grammar or (uri in self._grammars and "from cityloom.rules import" in text.source):
            self._grammars[uri] = text
            self._checked.pop(uri, None)
            self._ask(uri)
        else:
            self.closed(uri)

    def closed(self, uri: str) -> None:
        if self._grammars.pop(uri, None):
            self._checked.pop(uri, None)
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
            self._ask(None)

    def disk_changed(self) -> None:
        self._on_disk.clear()
        self._checked = {}
        self._ask(None)

    async def project(self, uri: str) -> Project | None:
        """None unless the buffer is a grammar. Other buffers stand in for their files."""
        if (own := self._grammars.get(uri)) is None:
            return None
        folder, roots = own.path and own.path.parent, self._roots()
        if folder not in self._on_disk:
            self._on_disk[folder] = asyncio.create_task(asyncio.to_thread(self._search.around, folder, roots))
        on_disk = await asyncio.shield(self._on_disk[folder])  # a request that is cancelled leaves it to the others
        texts = {text.real_path or text.uri: text for text in on_disk}
        for text in self._grammars.values():
            if text.real_path in texts or _share_a_project(own, text, roots):
                texts[text.real_path or text.uri] = text
        texts.pop(own.real_path or uri, None)
        return Project(own, [text for text in texts.values() if text.real_path not in library()])

    def _roots(self) -> list[Path]:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri]
        return [path for uri in uris if uri and (path := _path(uri))]

    def _ask(self, first: str | None) -> None:
        self._worker = self._worker or asyncio.create_task(self._checks.work())
        self._checks.ask(first, self._grammars)

    async def _check(self, uri: str) -> None:
        try:
            project = await self.project(uri)
            # The library's files import by their full names, as no user's can.
            if project and project.own.real_path not in library():
                given, checked = CheckInput.of(project), self._checked
                found = None if checked.get(uri) == given else await self._checks.run(given)
                if found is not None and self._grammars.get(uri) is project.own:
                    checked[uri] = given  # of no effect if the disk has changed since
                    self._publish(project.own, found)
        except Exception:  # the other buffers, and this one's next version, are still checked
            _log.exception("could not check %s", uri)

    def _publish(self, text: Text, diagnostics: list[Diagnostic]) -> None:
        workspace = self._server.workspace
        marks = [
            types.Diagnostic(
                text.range(*text.span(found), workspace.position_codec),
                "; ".join(filter(None, (found.message, found.hint))),
                severity=_SEVERITIES.get(found.severity, types.DiagnosticSeverity.Information),
                source="cityloom",
            )
            for found in diagnostics
        ]
        version = workspace.get_text_document(text.uri).version
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(text.uri, marks, version))


def _path(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path) if path else None


def _share_a_project(own: Text, other: Text, roots: list[Path]) -> bool:
    """For a buffer that the search did not find. Views of old versions have no path, and are part of none."""
    if other.path is None or own.path is None:
        return other.path is not None
    is_beside = own.path.parent == other.path.parent
    return is_beside or any(own.path.is_relative_to(root) and other.path.is_relative_to(root) for root in roots)
