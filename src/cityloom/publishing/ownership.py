"""Whose result a default folder holds. Only the same spec may replace it there, unless the user names the folder."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from cityloom.base.errors import CityloomError, InputError
from cityloom.base.names import folded
from cityloom.publishing.repair import ASIDE
from cityloom.spec.published import published_grammars, published_spec, settings_of
from cityloom.spec.tables import Spec
from cityloom.storage.folder import FolderStore
from cityloom.storage.manifest import Manifest, digest
from cityloom.storage.store import Store

DEFAULT = "out"


class TakenError(CityloomError):
    """A folder that the user did not name holds what this spec did not make."""

    #: Whether naming the folder is all that it takes to replace that.
    is_replaceable = False


@dataclass(frozen=True)
class Author:
    """A spec as its user thinks of it: a file, however it is edited, or else an object's goal and grammars."""

    spec: Spec
    file: Path | None

    def folders(self) -> Iterator[str]:
        """Where its result may go by default, the first choice first."""
        name = re.sub(r"\W+", "-", (self.file.stem if self.file else self.spec.subject.goal).lower())[:50].strip("-")
        own = f"{DEFAULT}-{name or 'spec'}"
        yield from (DEFAULT, own)
        yield from (f"{own}-{number}" for number in count(2))

    def mark(self, store: Store) -> str | None:
        """What a manifest in a default folder calls it. It tells no path, and outlasts a move of the whole project."""
        if not isinstance(store, FolderStore) or store.root.name.partition("-")[0] != DEFAULT:
            return None
        if self.file:
            known_by = [_path_from(store.root.parent, self.file)]
        elif self.spec.object:  # `generate --goal`, which has no file
            known_by = [folded(self.spec.object.goal), *(grammar.name for grammar in self.spec.inline_grammars)]
        else:
            return None
        return digest([ascii([self.file is None, *known_by]).encode()])[1][:16]

    def claim(self, store: Store, earlier: Manifest | None, has_strangers: bool) -> None:
        """Raise a TakenError unless a place is free or its own. Shards that lost their manifest may be anybody's."""
        if earlier and not self._made(earlier, store):
            error = TakenError(f"{store.location} holds another spec's result")
        elif not earlier and (has_strangers or any(store.paths(ASIDE))):
            error = TakenError(f"{store.location} holds a result that cannot be read, or another program's files")
        else:
            return
        error.is_replaceable = not has_strangers
        raise error

    def _made(self, manifest: Manifest, store: Store) -> bool:
        """A result with no mark, such as a download, is its own only if it has this very spec."""
        if manifest.made_from is not None:
            return manifest.made_from == self.mark(store)
        # Specs in two folders can read alike, and name different data.
        is_elsewhere = self.file is not None and self.file.parent.resolve() != Path.cwd()
        if is_elsewhere and (self.spec.reads_files or self.spec.models or any(edit.model for edit in self.spec.edit)):
            return False
        then, now = manifest.spec, published_spec(self.spec)
        with suppress(InputError):
            return published_spec(settings_of(then)) | {"grammars": published_grammars(then)} == now
        return False


def _path_from(folder: Path, file: Path) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return file.resolve().as_posix()
