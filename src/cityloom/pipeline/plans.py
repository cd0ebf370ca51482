"""Planning: everything about a job that can be known, or refused, before any shard is built."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

from cityloom.assets.files import Files
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import CityloomError, InputError
from cityloom.engine.derivation import Engine
from cityloom.geometry.globe import Origin
from cityloom.geometry.quadtree import Branch, Region, quadtree
from cityloom.grammar import kit
from cityloom.grammar.imports import ImportGraph, imports_beside
from cityloom.grammar.kit import in_the_spec
from cityloom.grammar.landmarks import landmark_grammars
from cityloom.grammar.linker import compile_program, suggest_goal
from cityloom.grammar.program import Goal, GoalKey, Program
from cityloom.grammar.reach import NOTHING, Catalogue, Reach, Stored, find_reach
from cityloom.pipeline.chosen import KEY, ChosenBuildings
from cityloom.pipeline.dependencies import Dependencies
from cityloom.pipeline.loader import load_engine
from cityloom.pipeline.names import Names
from cityloom.pipeline.selectors import doubtful_values, unknown_names
from cityloom.sources import kind_of
from cityloom.sources.source import Findings, Source
from cityloom.sources.zoning.doubts import doubts_about_zones
from cityloom.spec.parser import parse_spec
from cityloom.spec.tables import Grammar, Interiors, Spec
from cityloom.storage.manifest import Pin
from cityloom.storage.store import Store

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Plan:
    """A checked job. Its shards are numbered from 0, and its overviews on from there.

    `files.digests` says which files each module has read.
    """

    spec: Spec
    files: Files
    engine: Engine
    goal: Goal
    source: Source
    #: Its diagnostics, but for those about the ids in `interiors.buildings`.
    remarks: list[Diagnostic]
    names: Names
    #: What it takes from a repository.
    reach: Reach = NOTHING
    #: The store and the path of each shared file that this process has written for it, or found undamaged.
    sound_files: set[tuple[str, str]] = field(default_factory=set)

    @property
    def pins(self) -> list[Pin]:
        return [Pin(name=found.name, version=found.version, source=found.source) for found in self.reach.grammars]

    @property
    def origin(self) -> Origin | None:
        """Where on Earth the city's (0, 0, 0) lies. Only the root tileset depends on it."""
        return self.source.place or self.spec.output.place

    @property
    def shards(self) -> int:
        return self.source.shards

    @cached_property
    def dependencies(self) -> Dependencies:
        return Dependencies(self.spec, self.engine, self.goal, self.source, self.chosen)

    @cached_property
    def chosen(self) -> ChosenBuildings:
        return ChosenBuildings(self.spec.interiors, self.source)

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """Finding them may read every region's start shapes, which a worker that builds one shard is spared."""
        return [*self.remarks, *self.chosen.foreseen_warnings()]

    @cached_property
    def branches(self) -> list[Branch]:
        return quadtree([self.source.region(shard) for shard in range(self.shards)])

    @property
    def has_overviews(self) -> bool:
        return self.spec.output.lods and self.shards > 1

    @cached_property
    def stages(self) -> list[range]:
        """The paid tasks: the shards, then each level's overviews. A task needs only those of earlier stages."""
        levels = Counter(branch.level for branch in self.branches) if self.has_overviews else Counter()
        return [range(*ends) for ends in pairwise(accumulate([self.shards, *levels.values()], initial=0))]

    @property
    def tasks(self) -> range:
        return range(self.stages[-1].stop)

    def region(self, task: int) -> Region:
        """An overview's is counted in squares of its own size."""
        return self.source.region(task) if task < self.shards else self.branches[task - self.shards].place

    def level(self, task: int) -> int:
        return 0 if task < self.shards else self.branches[task - self.shards].level

    def children(self, task: int) -> tuple[int, ...]:
        return () if task < self.shards else self.branches[task - self.shards].children

    def to_bytes(self) -> bytes:
        """All that a build needs, but for the files."""
        spec = self.spec.model_dump(mode="json")
        survey = self.source.findings and self.source.findings.index
        return json.dumps({"format": FORMAT, "spec": spec, "reach": asdict(self.reach), "survey": survey}).encode()

    @staticmethod
    def from_bytes(data: bytes, files: Files | None = None, shares: Store | None = None) -> "Plan":
        """`shares` are those of its source's findings, if it has any."""
        spec, reach = read_plan(data)
        index = json.loads(data).get("survey")
        findings = Findings(index, shares) if index and shares else None
        return plan(spec, files, reach, kind_of(spec).recall(spec, files or Files(), findings))

    def __reduce__(self) -> tuple[Callable[..., "Plan"], tuple[bytes, Files, Store | None]]:
        findings = self.source.findings
        return Plan.from_bytes, (self.to_bytes(), self.files, findings.shares if findings else None)


def read_plan(data: bytes) -> tuple[Spec, Reach]:
    """What a stored plan was made from."""
    stored = json.loads(data)
    if stored["format"] > FORMAT:
        raise CityloomError(f"the plan has format {stored['format']}, and this version reads up to {FORMAT}")
    grammars = [Stored(**found) for found in stored["reach"]["grammars"]]
    return parse_spec(stored["spec"]), Reach(**stored["reach"] | {"grammars": grammars})


def origin_of_plan(data: bytes) -> Origin | None:
    """Where on Earth a stored plan's source put the city."""
    origin = (json.loads(data).get("survey") or {}).get("origin")
    return tuple(origin) if origin else None


def reach_of(spec: Spec, named: list[Stored], catalogue: Catalogue, files: Files) -> Reach:
    """What a job takes from a repository. `named` are the grammars that its spec gives by name."""
    return find_reach(
        [*spec.goals, *spec.edit_goals],
        spec.inline_grammars,
        named,
        implied_grammars(spec),
        spec.params,
        _has_library(spec),
        catalogue,
        imports_beside(spec.inline_grammars, files),
    )


def implied_grammars(spec: Spec) -> list[Grammar]:
    return ([kit.models_grammar(spec.models)] if spec.models else []) + landmark_grammars(spec.edit)


def plan(
    spec: Spec,
    files: Files | None = None,
    reach: Reach | None = None,
    source: Source | None = None,
    earlier_origin: Origin | None = None,
) -> Plan:
    """Compile a spec's grammars, read their models and images from `files`, and lay out the regions.

    Its source is surveyed from `files` too, unless it is given. `earlier_origin` is that of the result which this one
    follows.
    """
    if reach is None and (problems := list(_needing_a_service(spec))):
        raise InputError(*problems)
    try:
        return _plan(spec, files or Files(), reach or NOTHING, source, earlier_origin)
    except InputError as error:
        raise InputError(*map(in_the_spec, error.diagnostics)) from None


def _needing_a_service(spec: Spec) -> Iterator[Diagnostic]:
    for number, entry in enumerate(spec.grammars):
        if isinstance(entry, str):
            problem = f"{entry!r} names a grammar in a repository, which needs a service"
            hint = f"use 'cityloom submit', or fetch it with 'cityloom grammar pull {entry}' and name its .py file"
            yield Diagnostic("error", problem, key=f"grammars.{number}", hint=hint)
    if spec.files or any(grammar.files for grammar in spec.inline_grammars):
        hint = "use 'cityloom submit', or leave it out: files are read from beside the spec"
        yield Diagnostic("error", "names uploads, which need a service", key="files", hint=hint)


def _has_library(spec: Spec) -> bool:
    return spec.restrict is None or "library" in spec.restrict


def _plan(spec: Spec, files: Files, reach: Reach, source: Source | None, earlier_origin: Origin | None) -> Plan:
    names = Names(spec, reach.completing(imports_beside(spec.inline_grammars, files)))
    with names.in_errors():
        engine, goal, diagnostics = _load(
            spec.model_copy(update={"grammars": names.grammars}), names.files(files), reach, names.imports
        )
    source = source or kind_of(spec).survey(spec, files, earlier_origin)
    diagnostics = [*names.for_the_user(diagnostics), *source.diagnostics, *_remarks_on_area(spec.interiors, source)]
    diagnostics += _remarks_on_buildings(spec.interiors)
    diagnostics += doubts_about_zones(spec, source.zone_samples, engine.program, goal)
    return Plan(spec, files, engine, goal, source, diagnostics, names, reach)


def _load(spec: Spec, files: Files, reach: Reach, imports: ImportGraph) -> tuple[Engine, Goal, list[Diagnostic]]:
    try:
        program, goal, diagnostics = _link(spec, reach, imports, whole_library=False)
    except InputError:
        # The rest of the library may declare what seems to be missing, and gives better hints.
        program, goal, diagnostics = _link(spec, reach, imports, whole_library=True)
    try:
        return load_engine(program, spec.params, files, spec.interiors, spec.edit), goal, diagnostics
    except InputError as error:
        raise InputError(*error.diagnostics, *diagnostics) from None


def _link(
    spec: Spec, reach: Reach, imports: ImportGraph, whole_library: bool
) -> tuple[Program, Goal, list[Diagnostic]]:
    implied = implied_grammars(spec)
    program, diagnostics = compile_program(
        spec.grammars,
        spec.params,
        implied,
        _has_library(spec),
        spec.goals,
        reach,
        whole_library,
        imports,
        spec.edit_goals,
    )
    goal, problems = program.goals.get(GoalKey.of(spec.subject.goal, None)), list(unknown_names(spec, program))
    for name in spec.goals:
        if GoalKey.of(name, None) not in program.goals:
            key = f"{spec.kind}.goal" if name == spec.subject.goal else "restrict"
            problems.append(
                Diagnostic("error", f"no rule fulfils {name!r}", key=key, hint=suggest_goal(program, name, None))
            )
    diagnostics += doubtful_values(spec, program)
    if problems or goal is None or any(found.severity == "error" for found in diagnostics):
        raise InputError(*problems, *diagnostics)
    return program, goal, diagnostics


def _remarks_on_area(interiors: Interiors, source: Source) -> Iterator[Diagnostic]:
    key = "interiors.area"
    if interiors.area is None:
        return
    if not interiors.enabled:
        yield Diagnostic("note", "has no effect, since interiors are not enabled", key=key)
    elif not source.meets(interiors.area):
        bounds = ", ".join(f"{side + 0.0:.10g}" for side in source.bounds())
        hint = f"the city lies within [{bounds}], as x_min, z_min, x_max and z_max; north is towards negative z"
        problem = "nothing is built there" + ("" if interiors.buildings else ", so no building gets an interior")
        yield Diagnostic("warning", problem, key=key, hint=hint)


def _remarks_on_buildings(interiors: Interiors) -> Iterator[Diagnostic]:
    if interiors.buildings and not interiors.enabled:
        yield Diagnostic("note", "has no effect, since interiors are not enabled", key=KEY)
    elif interiors.enabled and interiors.buildings == [] and interiors.area is None:
        hint = "leave it out to furnish them all"
        yield Diagnostic("note", "is empty, so no building gets an interior", key=KEY, hint=hint)
