"""Checking a decoded spec, and saying what is wrong with it in the spec's own terms."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from cityloom.base.diagnostics import Diagnostic, did_you_mean
from cityloom.base.errors import InputError
from cityloom.spec.tables import Spec
from cityloom.spec.values import KeyedError, Table

_PLAIN_MESSAGES = {
    "missing": "this key is required",
    "model_type": "must be a table",
    "string_too_short": "must not be empty",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "must be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false"),
    **dict.fromkeys(("list_type", "tuple_type"), "must be a list"),
}
BACKSLASHES = "between double quotes a backslash begins an escape, so write a path with / or with each backslash twice"
#: What the start of a Windows folder's or file's name can become.
_ESCAPES = {"\t": "a tab", "\n": "a new line", "\r": "a carriage return", "\b": "a backspace", "\f": "a form feed"}
_PATH_KEY = re.compile(r"grammars\.[0-9]+|\w+\.path(\.[0-9]+)?|models\..+|edit\.[0-9]+\.model(\..+)?")


def parse_spec(table: object, file: str = "") -> Spec:
    """Check a spec's decoded TOML or JSON, and raise an InputError that names each bad key."""
    try:
        return Spec.model_validate(table)
    except ValidationError as error:
        raise InputError(*(_explain(problem, file) for problem in error.errors()[:50])) from None


def check_paths(table: object, folder: Path, file: str = "") -> None:
    """Refuse a path in which a backslash and the letter after it were read as one character."""
    for key, text in _texts(table):
        found = next((letter for letter in text if letter in _ESCAPES), None) if _PATH_KEY.fullmatch(key) else None
        if found and not os.path.exists(folder / text):
            problem = f"the {json.dumps(found)[1:-1]} in this path was read as {_ESCAPES[found]}"
            raise InputError(Diagnostic("error", problem, file, key=key, hint=BACKSLASHES))


def _texts(value: object, *place: object) -> Iterator[tuple[str, str]]:
    """Each string with its key, as deep as a path can lie."""
    if isinstance(value, str):
        yield ".".join(f"{part!s:.60}" for part in place), value
    elif isinstance(value, dict | list) and len(place) < 5:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(inner, *place, key)


def _explain(problem: Mapping[str, Any], file: str) -> Diagnostic:
    place, kind, given = problem["loc"], problem["type"], problem["input"]
    message = _PLAIN_MESSAGES.get(kind) or re.sub(r"^\w+ should", "must", problem["msg"].removeprefix("Value error, "))
    hint = ""
    if isinstance(cause := problem.get("ctx", {}).get("error"), KeyedError):
        place = (*place, cause.key)
    elif kind == "extra_forbidden":
        message, hint = "unknown key", _suggest_key(place)
    elif kind == "missing" and isinstance(place[-1], int):
        place, message = place[:-1], "must have three numbers"
    elif kind != "value_error" and isinstance(given, str | int | float) and given != "":
        message += f", not {given!r:.60}"
    return Diagnostic("error", message, file, key=".".join(f"{part!s:.60}" for part in place), hint=hint)


def _tables_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, Table):
        yield annotation
    for part in get_args(annotation):
        yield from _tables_in(part)


def _tables(model: type[BaseModel]) -> dict[str, type[BaseModel]]:
    return {key: table for key, field in model.model_fields.items() for table in _tables_in(field.annotation)}


def _suggest_key(place: tuple[str | int, ...]) -> str:
    *path, key = (part for part in place if isinstance(part, str))
    model: type[BaseModel] = Spec
    for part in path:
        model = _tables(model)[part]
    if key in Spec.model_fields and "grammars" not in path:
        return "it belongs at the top, before the first table"
    for name, table in _tables(Spec).items():
        if key in table.model_fields and name not in ("grammars", "attach", "edit"):
            return f"it belongs in [{name}]"
    return did_you_mean(key, model.model_fields) or f"the keys here are {', '.join(model.model_fields)}"
