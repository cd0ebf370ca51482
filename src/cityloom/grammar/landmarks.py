"""The grammar that the `model` keys of a spec's edits stand for. It has a rule for each model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.spec.edits import Edit
from cityloom.spec.tables import LANDMARKS_GRAMMAR, Grammar

_HEAD = """from cityloom.rules import cos, material, model, rule, sin
PAVING = material("lot", color="#8f8c85")

@rule("_Lot")
def lot(s):
    s.fill(PAVING)

def footing(s, piece, turn, fits):
    width, height, depth = piece.size
    lot, scale = s.resize(y=0).inner_box(), 1
    if fits and min(lot.size.x, lot.size.z) > 0:
        across = abs(cos(turn)) * width + abs(sin(turn)) * depth
        along = abs(sin(turn)) * width + abs(cos(turn)) * depth
        scale = min(lot.size.x / max(across, 1e-6), lot.size.z / max(along, 1e-6))
    return lot.resize(width * scale, height * scale, depth * scale).rotate("y", turn)

def is_out_of_scale(s, piece, fits):
    width, height, depth = piece.size
    is_odd = max(width, depth) > max(20, 4 * s.size.x, 4 * s.size.z) or max(width, height, depth) < 0.03
    return is_odd and not fits and not piece.has_unit
"""
_RULE = """{goal}_model = model({path!r}, {simpler!r}, {unit!r}, {up!r})
@rule({goal!r})
def {goal}(s, model_turn, model_fit, former_goal=""):
    if former_goal in ("Tile", "Small building", "Big building"):  # nothing else draws their ground
        s.resize(y=0).goal("_Lot", role="ground")
    if is_out_of_scale(s, {goal}_model, model_fit):
        s.warn("the model's size does not suit its place: give it a unit, such as unit = 'cm', or set fit = true")
    footing(s, {goal}_model, model_turn, model_fit).place({goal}_model, "inside")
"""


def landmark_grammars(edits: Sequence[Edit]) -> list[Grammar]:
    """One, or none if no edit has a model."""
    models = {edit.model.goal: edit.model for edit in edits if edit.model}
    rules = "".join(_RULE.format(goal=goal, **model.model_dump()) for goal, model in models.items())
    return [Grammar.model_construct(name=LANDMARKS_GRAMMAR, source=_HEAD + rules)] if models else []


def at_its_edit(found: Diagnostic, edits: Sequence[Edit]) -> Diagnostic:
    """Users never see this grammar, so what it says of a model is said of the first edit that has the model."""
    if found.file != LANDMARKS_GRAMMAR:
        return found
    firsts: dict[str, int] = {}
    for number, edit in enumerate(edits):
        if edit.model:
            firsts.setdefault(edit.model.goal, number)
    place = (found.line - 1 - _HEAD.count("\n")) // _RULE.count("\n")
    key = f"edit.{list(firsts.values())[place]}.model" if place >= 0 else "edit"
    return replace(found, file="", line=0, column=0, source="", key=found.key or key)


@contextmanager
def errors_at_their_edits(edits: Sequence[Edit]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.diagnostics = [at_its_edit(found, edits) for found in error.diagnostics]
        error.args = tuple(error.diagnostics)  # what goes from one process to another
        raise
