"""The implementations of what `cityloom.rules` declares, and of Python's built-ins. Importing registers them."""

from cityloom.engine.builtins import (  # noqa: F401
    chance,
    declarations,
    faces,
    ground,
    leaves,
    lettering,
    masses,
    maths,
    mechanics,
    models,
    nodes,
    outlines,
    parts,
    python,
    roofs,
    scopes,
    surroundings,
    sweeps,
)
