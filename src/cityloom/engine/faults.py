"""A grammar's failure while it runs, before it is known where."""

import ast
from typing import TYPE_CHECKING

import numpy as np
from numpy import ndarray

from cityloom.grammar.text import GrammarFile

if TYPE_CHECKING:
    from cityloom.engine.values import Column, Flags


class Fault(Exception):
    """Raised by an operation for one lane. The interpreter adds the place, and which of the rule's shapes it was."""

    def __init__(self, message: str, hint: str = "", lane: int = 0, key: str = "") -> None:
        super().__init__(message)
        self.message, self.hint, self.lane = message, hint, lane
        #: The place in the spec that caused it, if one did.
        self.key = key
        self.place: tuple[GrammarFile, ast.AST] | None = None


class LimitFault(Fault):
    """A shard has grown past one of the engine's limits."""

    def __init__(self, what: str, limit: int) -> None:
        hint = "end any runaway loop or recursion, or set a smaller region_size"
        super().__init__(f"a shard may have at most {limit:,} {what}", hint)


def require(holds: "Flags", message: str, *values: "Column", hint: str = "") -> None:
    """Raise a fault for the first lane where `holds` is false, with that lane's `values` in the message."""
    if holds is True or (np.count_nonzero(holds) == holds.size if type(holds) is ndarray else holds):
        return
    lane = int(np.argmin(holds))
    shown = (value[lane] if type(value) is ndarray and value.ndim else value for value in values)
    raise Fault(message.format(*shown), hint, lane)
