"""Write web/src/wire.ts, the console's types for the API's answers, from the models in cityloom.wire."""

import json
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

import cityloom.wire
from cityloom.wire.common import Form

TARGET = Path(__file__).parents[1] / "web/src/wire.ts"
_PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def _type(schema: dict[str, Any]) -> str:
    match schema:
        case {"$ref": reference}:
            return str(reference).rpartition("/")[2]
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": choices}:
            return " | ".join(map(_type, choices))
        case {"prefixItems": items}:
            return f"[{', '.join(map(_type, items))}]"
        case {"items": item}:
            return f"({_type(item)})[]" if " | " in _type(item) else f"{_type(item)}[]"
        case {"type": "object"}:
            values = schema.get("additionalProperties")
            return f"Record<string, {_type(values) if isinstance(values, dict) else 'unknown'}>"
    return _PLAIN.get(schema.get("type", ""), "unknown")


def _answers() -> list[type[BaseModel]]:
    """The models that are neither requests nor pages of other models."""
    modules = [import_module(f"cityloom.wire.{found.name}") for found in pkgutil.iter_modules(cityloom.wire.__path__)]
    classes = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
    return [
        model
        for model in classes
        if issubclass(model, BaseModel)
        and model.__module__.startswith("cityloom.wire.")
        and not issubclass(model, Form)
        and model.__name__.partition("[")[0] != "Page"
    ]


def typescript() -> str:
    """No key is optional, since an answer holds its defaults too."""
    _, document = models_json_schema([(model, "serialization") for model in _answers()])
    lines = ["// Written by scripts/wire_types.py. Run that after a change to cityloom.wire."]
    for name, schema in sorted(document["$defs"].items()):
        keys = [f"  {key}: {_type(value)};" for key, value in schema["properties"].items()]
        lines += ["", f"export interface {name} {{", *keys, "}"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    TARGET.write_text(typescript())
