"""What stands in for a user's model at a lower level."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from cityloom.assets.model import Model
from cityloom.engine.tree import Placements
from cityloom.mesh.models import sketch

#: Nothing measures how far a user's own simpler version strays, so each counts as this share of the model's size.
_SIMPLER_ERROR = 0.02


def stand_ins(placements: list[Placements], level: int, width: float | None) -> tuple[list[Placements], float]:
    """Each model's own simpler version; where it has none, one whose vertices are gathered `width` apart, if given."""
    shown, error = [], 0.0
    for placed in placements:
        model, size = placed.model, float((np.ptp(placed.model.bounds, axis=0)[:, None] * placed.scales).max())
        if model.simpler:
            steps = min(level, len(model.simpler))
            model, error = model.simpler[steps - 1], max(error, steps * _SIMPLER_ERROR * size)
        elif width is not None:
            cells = 2 ** max(1, int(np.ceil(np.log2(max(size / width, 1)))))
            model = _sketched(model, cells)
            error = max(error, size / cells * (model is not placed.model))
        shown.append(placed._replace(model=model))
    return shown, error


@lru_cache(maxsize=256)
def _sketched(model: Model, cells: int) -> Model:
    parts = tuple(sketch(model, cells))
    return replace(model, parts=parts) if parts and parts != model.parts else model
