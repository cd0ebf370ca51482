"""The implementations of what `cityloom.rules` declares, and of Python's built-ins. Importing registers them."""

from cityloom.engine.builtins import (  # noqa: F401
    chance,
    declarations,
    leaves,
    lettering,
    maths,
    models,
    nodes,
    parts,
    polygons,
    python,
    scopes,
    surroundings,
)
