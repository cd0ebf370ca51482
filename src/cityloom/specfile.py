"""Reading a spec, and the grammars that it names, from the user's own disk. The service never does."""

import json
import tomllib
from pathlib import Path
from typing import Any

from cityloom import limits
from cityloom.diagnostics import Diagnostic
from cityloom.errors import InputError
from cityloom.spec import Grammar, Spec, parse_spec


def load_spec(path: Path) -> Spec:
    """The spec in a TOML or JSON file, with the text of the grammars that it names."""
    text = _read_text(path, limits.SPEC_BYTES)
    try:
        is_json = path.suffix.lower() == ".json"
        table = json.loads(text, object_pairs_hook=_unique_keys) if is_json else tomllib.loads(text)
    except ValueError as error:
        raise InputError(Diagnostic("error", str(error), str(path))) from None
    except RecursionError:
        raise InputError(Diagnostic("error", "nested too deeply", str(path))) from None
    return resolve_spec(table, path.parent, str(path))


def resolve_spec(table: Any, folder: Path, file: str = "") -> Spec:
    """The spec in a decoded table, whose grammar paths start from `folder`."""
    entries = table.get("grammars") if isinstance(table, dict) else None
    if isinstance(entries, list) and len(entries) <= limits.GRAMMARS:
        table = table | {"grammars": [_resolve_entry(entry, folder, file) for entry in entries]}
    return parse_spec(table, file)


def read_grammar(path: Path, name: str) -> Grammar:
    """The grammar in a file, which diagnostics will call `name`."""
    return Grammar(name=name[-200:], source=_read_text(path, limits.GRAMMAR_BYTES))


def _resolve_entry(entry: object, folder: Path, file: str) -> object:
    if not isinstance(entry, str):
        return entry
    if not entry.lower().endswith(".py"):
        raise InputError(Diagnostic("error", f"{entry!r} is not a .py file", file, key="grammars"))
    name = entry.replace("\\", "/")
    return read_grammar(folder / name, name)


def _read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(Diagnostic("error", f"cannot be read: {reason}", str(path))) from None
    if len(data) > most_bytes:
        raise InputError(Diagnostic("error", f"is larger than the limit of {most_bytes:,} bytes", str(path)))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(Diagnostic("error", "is not UTF-8 text", str(path), line, hint="save it as UTF-8")) from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} is given twice")
        table[key] = value
    return table
