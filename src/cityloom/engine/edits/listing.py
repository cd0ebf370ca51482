"""A spec's edits, ready for any number of shards."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cityloom.base.roles import ROLE, Role
from cityloom.engine.choice import Choice
from cityloom.engine.faults import Fault
from cityloom.engine.values import Value
from cityloom.grammar.program import Goal, GoalKey, Program
from cityloom.spec.edits import Edit

LANDMARK_NODE = "Landmark"


class Change(NamedTuple):
    """What one edit does to a node."""

    values: dict[str, Value]
    goal: Goal | None
    #: The node's name with that goal.
    name: str

    @classmethod
    def of(cls, edit: Edit, program: Program) -> "Change":
        values: dict[str, Value] = {name: float(one) if type(one) is int else one for name, one in edit.set.items()}
        if model := edit.model:
            own: dict[str, Value] = {ROLE: Role.BUILDING.word, "model_turn": model.turn, "model_fit": model.fit}
            return cls(own | values, program.goals[GoalKey.of(model.goal, None)], LANDMARK_NODE)
        goal = program.goals[GoalKey.of(edit.goal, None)] if edit.goal else None
        return cls(values, goal, goal.name if goal else "")


def check_light(number: int, change: Change) -> None:
    """No rule reads a light's attributes, so nothing else would refuse a wrong one."""
    color, intensity, reach = map(change.values.get, ("color", "intensity", "range"), ("#ffffff", 1.0, 1.0))
    for name, is_right, needed in (
        ("color", isinstance(color, str) and re.fullmatch("#[0-9a-fA-F]{6}", color), '"#rrggbb"'),
        ("intensity", type(intensity) is float and intensity >= 0, "a number that is not negative"),
        ("range", type(reach) is float and reach > 0, "a number above zero"),
    ):
        if not is_right:
            raise Fault(f"a light's {name} must be {needed}", key=f"edit.{number}.set.{name}")


class EditList:
    """Each edit is known by its place in the spec."""

    def __init__(self, edits: Sequence[Edit], program: Program) -> None:
        self.edits, self.changes = edits, [Change.of(edit, program) for edit in edits]
        self.without_id = [number for number, edit in enumerate(edits) if edit.id is None]
        self.by_id: dict[str, list[int]] = defaultdict(list)
        for number, edit in enumerate(edits):
            if edit.id is not None:
                self.by_id[edit.id].append(number)
        self.choice = Choice(self.by_id)
