"""Sending the files that a spec or a grammar reads."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.client.calls import Calls, parse
from cityloom.client.session import PassingError
from cityloom.grammar.landmarks import errors_at_their_edits, landmark_grammars
from cityloom.spec.files import GivenSpec, given_spec
from cityloom.spec.parser import parse_spec
from cityloom.spec.tables import LANDMARKS_GRAMMAR, MODELS_GRAMMAR, Grammar, Spec
from cityloom.wire.grammars import Hashes, Upload


class UploadCalls(Calls):
    def upload(self, path: str | os.PathLike[str]) -> str:
        """Send a file unless the service has it, and return its SHA-256."""
        try:
            with open(path, "rb") as file:
                sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise _unreadable(Path(path), error) from None
        self._upload_missing({sha256: Path(path)})
        return sha256

    def prepare(self, spec: GivenSpec) -> Spec:
        """A spec as the service takes it: the files that it reads are uploaded, and listed in its tables of `files`.

        They are sought beside a spec's file, or from the current folder. A table that is there already is left alone.
        """
        spec, file = given_spec(spec)
        folder = file.parent if file else Path()
        if spec.files is not None:
            return spec
        readers = [grammar for grammar in spec.inline_grammars if grammar.files is None]
        if spec.models:
            from cityloom.grammar.kit import models_grammar

            readers.append(models_grammar(spec.models))
        with errors_at_their_edits(spec.edit):
            tables = self._upload_files_of([*readers, *landmark_grammars(spec.edit)], spec.params, folder)
        if not tables and not spec.reads_files:
            return spec
        table = spec.model_dump()
        table["files"] = tables.get(MODELS_GRAMMAR, {}) | tables.get(LANDMARKS_GRAMMAR, {}) or None
        if spec.reads_files:
            from cityloom.sources import kind_of  # the engine is slow to import

            inputs = kind_of(spec).inputs(spec, folder)
            table[spec.kind] |= inputs.paths
            for key, path in inputs.others.items():
                table[key]["path"] = path
            table["files"] = (table["files"] or {}) | {name: self.upload(path) for name, path in inputs.files.items()}
        for entry in table["grammars"]:
            if not isinstance(entry, str):
                entry["files"] = tables.get(entry["name"], entry["files"])
        return parse_spec(table)

    def _upload_files_of(
        self, grammars: list[Grammar], params: Mapping[str, str | float], folder: Path, with_imported: bool = True
    ) -> dict[str, dict[str, str]]:
        """For each grammar that reads any files, their table."""
        if not grammars:
            return {}
        from cityloom.pipeline.loader import files_read_by  # the engine is slow to import

        tables = files_read_by(grammars, params, folder, with_imported)
        self._upload_missing(
            {
                sha256: (folder / grammar).parent / name
                for grammar, table in tables.items()
                for name, sha256 in table.items()
            }
        )
        return tables

    def _upload_missing(self, paths: Mapping[str, Path]) -> None:
        for sha256 in self._missing(list(paths)):
            patience = None
            # A large file may have arrived although its answer did not, and may itself take longer than the patience.
            while patience is None or any(self._missing([sha256])):
                try:
                    self._put(sha256, paths[sha256])
                    break
                except PassingError as failure:
                    patience = patience or self._session.patience()
                    patience.wait(failure)

    def _missing(self, hashes: list[str]) -> Iterable[str]:
        for first in range(0, len(hashes), limits.FILES):
            wanted = Hashes(hashes=hashes[first : first + limits.FILES])
            yield from set(self._call(Hashes, "POST", "/v1/uploads/missing", wanted).hashes) & set(wanted.hashes)

    def _put(self, sha256: str, path: Path) -> Upload:
        try:
            if path.stat().st_size > limits.UPLOAD_BYTES:
                problem = f"is larger than the limit of {limits.UPLOAD_BYTES:,} bytes"
                raise InputError(Diagnostic("error", problem, str(path)))
            with path.open("rb") as file, self._session.attempt("PUT", f"/v1/uploads/{sha256}", file) as response:
                return parse(Upload, response.read())
        except OSError as error:
            raise _unreadable(path, error) from None


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(Diagnostic("error", f"cannot be read: {error.strerror}", str(path)))
