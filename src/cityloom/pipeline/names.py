"""A grammar's two names. The spec's leads to its file, and the published one tells no folder outside the spec's.

The engine is given only the published one, so nothing that it makes can hold the other.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from cityloom.assets.files import Files
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.grammar.imports import ImportGraph
from cityloom.grammar.landmarks import at_its_edit
from cityloom.spec.published import published_names
from cityloom.spec.tables import Grammar, Spec


class Names:
    """Those of one spec's grammars, and of the files that they import."""

    def __init__(self, spec: Spec, imports: ImportGraph) -> None:
        self._published = published_names([grammar.name for grammar in spec.inline_grammars], imports.texts)
        self._edits = spec.edit
        self.imports = imports.renamed(self._published)
        self._given = {published: given for given, published in self._published.items()}
        #: The spec's, under their published names.
        self.grammars = [entry if isinstance(entry, str) else self._renamed(entry) for entry in spec.grammars]

    def files(self, files: Files) -> Files:
        """The same files, for a reader that knows the grammars by their published names."""
        return _FilesByPublishedName(files, self._given)

    def for_the_result(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        return self._moved(diagnostics, self._published)

    def for_the_user(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        return self._moved(diagnostics, self._given)

    @contextmanager
    def in_errors(self) -> Iterator[None]:
        """No error is published, so each names its grammar as the spec does."""
        try:
            yield
        except InputError as error:
            error.diagnostics = self.for_the_user(error.diagnostics)
            error.args = tuple(error.diagnostics)  # what goes from one process to another
            raise

    def _moved(self, diagnostics: Iterable[Diagnostic], names: Mapping[str, str]) -> list[Diagnostic]:
        keyed = (at_its_edit(found, self._edits) for found in diagnostics)
        return [replace(found, file=names.get(found.file, found.file)) for found in keyed]

    def _renamed(self, grammar: Grammar) -> Grammar:
        return grammar.model_copy(update={"name": self._published.get(grammar.name, grammar.name)})


class _FilesByPublishedName(Files):
    def __init__(self, files: Files, given: Mapping[str, str]) -> None:
        super().__init__()
        self._files, self._given, self.are_uploads = files, given, files.are_uploads

    def beside(self, grammar: str) -> Files:  # type: ignore[override]
        return self._files.beside(self._given.get(grammar, grammar))
