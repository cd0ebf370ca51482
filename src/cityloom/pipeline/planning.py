"""Planning: everything about a job that can be known, or refused, before any shard is built."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from cityloom.diagnostics import Diagnostic
from cityloom.engine.derive import Engine
from cityloom.errors import CityloomError, InputError
from cityloom.grammar.link import compile_program, suggest_goal
from cityloom.grammar.program import Goal, GoalKey
from cityloom.layout.grid import GridLayout, Region
from cityloom.spec import Spec, parse_spec

FORMAT = 1


@dataclass(frozen=True)
class Plan:
    """A checked job. Its shards are numbered from 0."""

    spec: Spec
    engine: Engine
    goal: Goal
    layout: GridLayout
    diagnostics: list[Diagnostic]

    @property
    def shards(self) -> int:
        return self.layout.shards

    def region(self, shard: int) -> Region:
        return self.layout.region(shard)

    def to_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT, "spec": self.spec.model_dump(mode="json")}).encode()

    @staticmethod
    def from_bytes(data: bytes) -> "Plan":
        stored = json.loads(data)
        if stored["format"] > FORMAT:
            raise CityloomError(f"the plan has format {stored['format']}, and this version reads up to {FORMAT}")
        return plan(parse_spec(stored["spec"]))

    def __reduce__(self) -> tuple[Callable[[bytes], "Plan"], tuple[bytes]]:
        return Plan.from_bytes, (self.to_bytes(),)


def plan(spec: Spec) -> Plan:
    """Compile a spec's grammars and lay out its regions, or raise an InputError."""
    program, diagnostics = compile_program(spec.grammars, spec.params)
    goal = program.goals.get(GoalKey.of(spec.grid.goal, None))
    if goal is None:
        hint = suggest_goal(program, spec.grid.goal, None)
        raise InputError(Diagnostic("error", f"no rule fulfils {spec.grid.goal!r}", key="grid.goal", hint=hint))
    return Plan(spec, Engine(program, spec.params), goal, GridLayout(spec), diagnostics)
