"""The spec in a manifest. A result may be published, so it holds no grammar's text and no path of a machine."""

import hashlib
import posixpath
from collections.abc import Iterable, Mapping
from itertools import chain, count
from pathlib import PureWindowsPath
from typing import Any

from cityloom.spec.parser import parse_spec
from cityloom.spec.suffixes import is_picture, table_for
from cityloom.spec.tables import MODELS_GRAMMAR, Spec


def published_spec(spec: Spec) -> dict[str, Any]:
    table = spec.model_dump(mode="json", exclude_none=True)
    table["grammars"] = published_grammars(table)
    for key, path in spec.subject.paths.items():
        table[spec.kind][key] = _published_path(path, spec.kind)
    for key, other in spec.file_tables.items():
        table[key]["path"] = other.path_for([_published_path(path, key) for path in other.paths])
    return table


def _published_path(path: str, stand_in: str) -> str:
    if not _leaves_the_folder(path):
        return path
    name = PureWindowsPath(path).name
    return name if table_for(name) or is_picture(name) else stand_in  # it may be a folder's


def published_names(names: list[str], imported: Iterable[str] = ()) -> dict[str, str]:
    """For each grammar from outside the spec's folder, its file's name, with a number if another has that.

    Files that are only `imported` give way to those that the spec names.
    """
    taken, found = {*names, MODELS_GRAMMAR}, {}
    for name in [*filter(_leaves_the_folder, names), *(name for name in imported if name not in names)]:
        stem = PureWindowsPath(name).stem
        first = f"{stem}.py" if _leaves_the_folder(name) else name
        choices = chain([first], (f"{stem}-{number}.py" for number in count(2)))
        found[name] = next(choice for choice in choices if choice not in taken)
        taken.add(found[name])
    return found


def _leaves_the_folder(path: str) -> bool:
    first = posixpath.normpath(path.replace("\\", "/")).partition("/")[0]
    return bool(PureWindowsPath(path).anchor) or first == ".." or (path.startswith("~") and first != path)


def published_grammars(table: Mapping[str, Any]) -> list[Any]:
    """A spec's grammars, each under its published name, and with the SHA-256 of its text in place of the text."""
    entries = [entry if isinstance(entry, str) else dict(entry) for entry in table.get("grammars", ())]
    inline = [entry for entry in entries if isinstance(entry, dict)]
    names = published_names([entry["name"] for entry in inline])
    for entry in inline:
        entry["name"] = names.get(entry["name"], entry["name"])
        if "source" in entry:
            entry["sha256"] = hashlib.sha256(entry.pop("source").encode()).hexdigest()
    return entries


def settings_of(table: Mapping[str, Any], file: str = "") -> Spec:
    """A manifest's spec without its grammars, which is all that reading a result takes."""
    return parse_spec({**table, "grammars": []}, file)
