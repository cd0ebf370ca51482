"""The grammar repository. A grammar is named "owner/name", or just "name" if it is the caller's own."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from cityloom.base.errors import InputError
from cityloom.client.calls import segment
from cityloom.client.grammar_folder import hashes_of, write_grammar
from cityloom.client.session import PassingError, RefusedError
from cityloom.client.uploads import UploadCalls
from cityloom.spec.files import read_grammar
from cityloom.spec.references import NAME_RULE, Reference
from cityloom.wire.accounts import Me
from cityloom.wire.grammars import (
    Compilation,
    GrammarContent,
    GrammarEntry,
    GrammarVersion,
    SavedGrammar,
    StoredGrammar,
)


class GrammarCalls(UploadCalls):
    def grammars(
        self,
        *,
        name: str | None = None,
        goal: str | None = None,
        tag: str | None = None,
        source: str | Sequence[str] = (),
    ) -> Iterator[GrammarEntry]:
        """The grammars that you can see. `source` is "mine", "team", "team:NAME", "shared" or "library", or several."""
        return self._pages(GrammarEntry, "/v1/grammars", {"name": name, "goal": goal, "tag": tag, "source": source})

    def grammar(self, name: str) -> StoredGrammar:
        """The newest version in full, or the one that "name@3" gives."""
        reference = self.grammar_reference(name)
        return self._call(StoredGrammar, "GET", _path(reference), query={"version": reference.version})

    def pinned_grammar(self, job_id: str, name: str) -> GrammarContent:
        """The version that a job uses, even if the grammar has since been deleted."""
        return self._call(GrammarContent, "GET", _path(self._whole(name), job_id))

    def grammar_versions(self, name: str) -> Iterator[GrammarVersion]:
        """The newest first."""
        return self._pages(GrammarVersion, f"{_path(self._whole(name))}/versions")

    def check_grammar(
        self, source: str, files: Mapping[str, str] | None = None, *, name: str | None = None
    ) -> Compilation:
        """The diagnostics that saving would give, as `name` or as a new grammar. `files` gives uploads' hashes."""
        body = {"source": source, "files": dict(files or {})} | ({"name": self._whole(name).name} if name else {})
        return self._call(Compilation, "POST", "/v1/grammars/check", body)

    def save_grammar(
        self,
        name: str,
        source: str,
        files: Mapping[str, str] | None = None,
        *,
        base_version: int = 0,
        visibility: str | None = None,
        tags: Sequence[str] | None = None,
    ) -> SavedGrammar:
        """Create a grammar, or replace its version `base_version`, which must be the newest.

        `visibility` is "private", "team:NAME" or "shared". It and the tags stay as they were unless they are given.
        """
        body = {"source": source, "files": dict(files or {}), "base_version": base_version} | _labels(visibility, tags)
        return self._call(SavedGrammar, "PUT", _path(self._whole(name)), body)

    def push_grammar(
        self,
        path: str | os.PathLike[str],
        name: str | None = None,
        *,
        base_version: int = 0,
        visibility: str | None = None,
        tags: Sequence[str] | None = None,
    ) -> SavedGrammar:
        """Save a .py file, by default under its own name, with the models and images that it reads.

        What it imports must have been saved already.
        """
        reference = self._whole(name or Path(path).stem.lower())
        grammar = read_grammar(Path(path), Path(path).name)
        files = self._upload_files_of([grammar], {}, Path(path).parent, with_imported=False).get(grammar.name)
        return self.save_grammar(
            reference.full_name, grammar.source, files, base_version=base_version, visibility=visibility, tags=tags
        )

    def pull_grammar(
        self,
        name: str,
        folder: str | os.PathLike[str] = ".",
        *,
        job_id: str | None = None,
        base_version: int = 0,
        force: bool = False,
    ) -> GrammarContent:
        """Write a version, or the one that a job has pinned, as NAME.py in a folder, with its models and images.

        Unless forced, it replaces only files that are as they were in `base_version`.
        """
        reference = self.grammar_reference(name)
        full_name, file = reference.full_name, Path(folder, f"{reference.name}.py")
        content = self.pinned_grammar(job_id, name) if job_id else self.grammar(name)
        unchanged: dict[str, str] = {}
        if base_version:
            with suppress(RefusedError):  # that version is gone
                unchanged = hashes_of(self.grammar(f"{full_name}@{base_version}"), file.name)

        def fetch(path: str, target: Path) -> None:
            self._fetch_to(f"{_path(reference, job_id)}/files/{quote(path)}?version={content.version}", target)

        write_grammar(content, file, fetch, lambda path, sha256: force or unchanged.get(path) == sha256)
        return content

    def label_grammar(
        self, name: str, *, visibility: str | None = None, tags: Sequence[str] | None = None
    ) -> GrammarEntry:
        """Change who sees a grammar, or its tags, without a new version."""
        return self._call(GrammarEntry, "PATCH", _path(self._whole(name)), _labels(visibility, tags))

    def delete_grammar(self, name: str) -> None:
        """Delete all its versions. Jobs keep those that they have pinned."""
        self._send("DELETE", _path(self._whole(name)))

    def grammar_reference(self, name: str) -> Reference:
        """A grammar's owner, name and version, with your own name for an owner that is left out."""
        given = name if "/" in name else f"{self._call(Me, 'GET', '/v1/me').username}/{name}"
        if (reference := Reference.parse(given)) is None:
            raise InputError(f'{name!r} is not "name", "owner/name" or "owner/name@3": {NAME_RULE}')
        return reference

    def _whole(self, name: str) -> Reference:
        if (reference := self.grammar_reference(name)).version:
            raise InputError(f"this takes a whole grammar, not one version: leave out '@{reference.version}'")
        return reference

    def _fetch_to(self, address: str, target: Path) -> None:
        patience = self._session.patience()
        while True:
            try:
                with self._session.attempt("GET", address) as response, target.open("wb") as file:
                    return file.writelines(response.iter_bytes())
            except PassingError as failure:
                patience.wait(failure)


def _path(reference: Reference, job_id: str | None = None) -> str:
    job = "" if job_id is None else "/jobs/" + segment(job_id, "a job's id")
    return f"/v1{job}/grammars/{reference.full_name}"


def _labels(visibility: str | None, tags: Sequence[str] | None) -> dict[str, object]:
    return {"visibility": visibility, "tags": tags}
