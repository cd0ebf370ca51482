"""Reading a spec, and the grammars that it names, from the user's own disk. The service never does."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.spec.parser import BACKSLASHES, check_paths, parse_spec
from cityloom.spec.references import Reference
from cityloom.spec.suffixes import suffix_of, table_for
from cityloom.spec.tables import Grammar, Spec

#: What the Python API takes for a spec: itself, its table, or its file's path.
GivenSpec = Spec | Mapping[str, Any] | str | os.PathLike[str]
#: What GeoJSON, Esri JSON, TopoJSON, CityJSON and Overpass's JSON have near their start.
_DATA_KEY = re.compile(rb'"(features|geometry|coordinates|geometryType|arcs|CityObjects|elements)"\s*:')
_DATA = {"footprints": "a file of footprints", "osm": "an OpenStreetMap extract", "terrain": "a file of terrain"}


def given_spec(spec: GivenSpec) -> tuple[Spec, Path | None]:
    """The spec, and its file if it has one. A table's paths start from the current folder."""
    if isinstance(spec, Spec):
        return spec, None
    if isinstance(spec, Mapping):
        return resolve_spec(dict(spec), Path()), None
    return load_spec(Path(spec)), Path(spec)


def load_spec(path: Path) -> Spec:
    """The spec in a TOML or JSON file, with the text of the grammars that it names."""
    return resolve_spec(read_table(path), path.parent, str(path))


def read_table(path: Path) -> Any:
    """What a TOML or JSON file holds."""
    try:
        table = _decoded(path)
    except InputError:
        _refuse_data(path)
        raise
    if not (isinstance(table, dict) and table.keys() & Spec.model_fields.keys()):
        _refuse_data(path)
    return table


def _refuse_data(path: Path) -> None:
    """For a file that is no spec."""
    if suffix_of(path.name) in (".json", ".txt"):
        head = b""
        with suppress(OSError, ValueError), path.open("rb") as file:
            head = file.read(4096)
        is_data = bool(_DATA_KEY.search(head)) and b'"attach"' not in head  # an attachment's data may have any key
    else:
        is_data = os.path.exists(path)
    if is_data and (table := table_for(path.name)):
        line = f"path = {json.dumps(path.name, ensure_ascii=False)}"
        where = (
            "in a spec that has [osm], [footprints] or [town]"
            if table == "terrain"
            else "beside it in a new .toml file"
        )
        hint = f"save the two lines [{table}] and {line} {where}, and give that"
        raise InputError(Diagnostic("error", f"is {_DATA[table]}, not a spec", str(path), hint=hint)) from None


def _decoded(path: Path) -> Any:
    text = _read_text(path, limits.SPEC_BYTES)
    language = "JSON" if path.suffix.lower() == ".json" else "TOML"
    try:
        return json.loads(text, object_pairs_hook=unique_keys) if language == "JSON" else tomllib.loads(text)
    except ValueError as error:
        place = re.search(r"line (\d+),? column (\d+)", str(error))
        line, column = map(int, place.groups()) if place else (0, 0)
        hint = 'a grammar is named in a spec, as grammars = ["rules.py"]' if path.suffix == ".py" else ""
        if line and not hint and "\\" in text.split("\n")[line - 1][: column + 1]:
            hint = BACKSLASHES
        raise InputError(
            Diagnostic("error", f"is not valid {language}: {error}", str(path), line, column, hint=hint)
        ) from None
    except RecursionError:
        raise InputError(Diagnostic("error", "nested too deeply", str(path))) from None


def resolve_spec(table: Any, folder: Path, file: str = "", note: Callable[[Path], None] = lambda path: None) -> Spec:
    """The spec in a decoded table, whose grammar paths start from `folder`. `note` is told of each."""
    check_paths(table, folder, file)
    entries = table.get("grammars") if isinstance(table, dict) else None
    if isinstance(entries, list):
        if len(entries) > limits.GRAMMARS:
            raise InputError(Diagnostic("error", f"must have at most {limits.GRAMMARS} items", file, key="grammars"))
        table = table | {"grammars": [_resolve_entry(entry, folder, file, note) for entry in entries]}
    return parse_spec(table, file)


def read_grammar(path: Path, name: str) -> Grammar:
    """The grammar in a file, which diagnostics will call `name`."""
    if len(name) > limits.NAME_LENGTH:  # what is left must not pass for a path inside the spec's folder
        name = "/…" + name[2 - limits.NAME_LENGTH :]
    return Grammar.model_construct(name=name, source=_read_text(path, limits.GRAMMAR_BYTES))


def _resolve_entry(entry: object, folder: Path, file: str, note: Callable[[Path], None]) -> object:
    if not isinstance(entry, str) or Reference.parse(entry):
        return entry
    if not entry.lower().endswith(".py"):
        hint = 'a grammar on a service is named "owner/name" or "owner/name@3", with its name in lower case'
        raise InputError(Diagnostic("error", f"{entry!r} is not a .py file", file, key="grammars", hint=hint))
    name = entry.replace("\\", "/")
    note(folder / name)
    return read_grammar(folder / name, _from_folder(name, folder))


def _from_folder(name: str, folder: Path) -> str:
    """A grammar inside the spec's folder has the same name wherever on a machine its project lies."""
    path = Path(name)
    with suppress(ValueError):  # it lies outside
        if path.is_absolute():
            return (path.parent.resolve() / path.name).relative_to(folder.resolve()).as_posix()
    return name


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


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object's table. A key that is given twice is ambiguous, and refused."""
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} is given twice")
        table[key] = value
    return table
