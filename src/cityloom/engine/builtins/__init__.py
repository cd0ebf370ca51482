"""The implementations of what `cityloom.rules` declares, and of Python's built-ins. Importing registers them."""

from cityloom.engine.builtins import (
    chance,
    declarations,
    drawing,
    furnishing,
    maths,
    models,
    nodes,
    outlined,
    parts,
    plans,
    python,
    scopes,
    surroundings,
)

__all__ = [
    "chance",
    "declarations",
    "drawing",
    "furnishing",
    "maths",
    "models",
    "nodes",
    "outlined",
    "parts",
    "plans",
    "python",
    "scopes",
    "surroundings",
]
