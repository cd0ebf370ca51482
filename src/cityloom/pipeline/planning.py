"""Planning: everything about a job that can be known, or refused, before any shard is built."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cityloom.assets.files import Files
from cityloom.diagnostics import Diagnostic, did_you_mean
from cityloom.engine.builtins.models import MODEL_NODE
from cityloom.engine.derive import Engine
from cityloom.errors import CityloomError, InputError
from cityloom.grammar.link import compile_program, suggest_goal
from cityloom.grammar.program import Goal, GoalKey, Program
from cityloom.layout import Layout, Region, lay_out, models
from cityloom.names import folded
from cityloom.spec import Spec
from cityloom.specerrors import parse_spec

FORMAT = 1


@dataclass(frozen=True)
class Plan:
    """A checked job. Its shards are numbered from 0."""

    spec: Spec
    files: Files
    engine: Engine
    goal: Goal
    layout: Layout
    diagnostics: list[Diagnostic]

    @property
    def shards(self) -> int:
        return self.layout.shards

    def region(self, shard: int) -> Region:
        return self.layout.region(shard)

    def to_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT, "spec": self.spec.model_dump(mode="json")}).encode()

    @staticmethod
    def from_bytes(data: bytes, files: Files | None = None) -> "Plan":
        stored = json.loads(data)
        if stored["format"] > FORMAT:
            raise CityloomError(f"the plan has format {stored['format']}, and this version reads up to {FORMAT}")
        return plan(parse_spec(stored["spec"]), files)

    def __reduce__(self) -> tuple[Callable[[bytes, Files], "Plan"], tuple[bytes, Files]]:
        return Plan.from_bytes, (self.to_bytes(), self.files)


def plan(spec: Spec, files: Files | None = None) -> Plan:
    """Compile a spec's grammars, read their models and images from `files`, and lay out the regions."""
    try:
        return _plan(spec, files or Files())
    except InputError as error:
        raise InputError(*map(_in_the_spec, error.diagnostics)) from None


def _plan(spec: Spec, files: Files) -> Plan:
    try:
        program, goal, diagnostics = _link(spec, spec.subject.goal)
    except InputError:
        # The rest of the library may declare what seems to be missing, and gives better hints.
        program, goal, diagnostics = _link(spec, None)
    try:
        engine = Engine(program, spec.params, files, spec.interiors)
    except InputError as error:
        raise InputError(*error.diagnostics, *diagnostics) from None
    return Plan(spec, files, engine, goal, lay_out(spec), diagnostics)


def _link(spec: Spec, only_for: str | None) -> tuple[Program, Goal, list[Diagnostic]]:
    implied = [models.models_grammar(spec.models)] if spec.models else []
    has_library = spec.restrict is None or "library" in spec.restrict
    program, diagnostics = compile_program(spec.grammars, spec.params, implied, has_library, only_for)
    name, key = spec.subject.goal, "grid.goal" if spec.grid else "object.goal"
    goal, problems = program.goals.get(GoalKey.of(name, None)), list(_unknown_attachments(spec, program))
    if goal is None:
        problems.append(
            Diagnostic("error", f"no rule fulfils {name!r}", key=key, hint=suggest_goal(program, name, None))
        )
    if problems or goal is None:
        raise InputError(*problems, *diagnostics)
    return program, goal, diagnostics


def _in_the_spec(found: Diagnostic) -> Diagnostic:
    """Users never see the grammar that stands for `[models]`, so its faults are that table's."""
    return (
        Diagnostic(found.severity, found.message, key="models", hint=found.hint) if found.file == models.NAME else found
    )


def _unknown_attachments(spec: Spec, program: Program) -> Iterator[Diagnostic]:
    marks = [names for module in program.modules for names in module.marks]
    if None in marks:
        return  # some mark's name is only known when it runs
    known = {MODEL_NODE, *(goal.name for goal in program.goals.values())}.union(*filter(None, marks))
    for number, attachment in enumerate(spec.attach):
        if folded(attachment.node) not in map(folded, known):
            problem = f"no goal or mark is named {attachment.node!r}"
            yield Diagnostic("error", problem, key=f"attach.{number}.node", hint=did_you_mean(attachment.node, known))
