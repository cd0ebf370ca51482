"""All that a shard depends on, as digests under the words that a summary has for them."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace

import numpy as np

from cityloom.assets.font import LoadedFont, default_font_digest
from cityloom.assets.material import Texture
from cityloom.assets.model import LoadedModel
from cityloom.base.diagnostics import Diagnostic, merge
from cityloom.base.names import folded
from cityloom.base.versions import ENGINE_VERSION
from cityloom.engine.alterations import Box, around
from cityloom.engine.choice import names_of
from cityloom.engine.derivation import Engine, Starts
from cityloom.engine.tree import LIGHT
from cityloom.engine.usage import Usage
from cityloom.grammar.closure import Closures
from cityloom.grammar.program import Goal
from cityloom.pipeline.chosen import ChosenBuildings
from cityloom.pipeline.relevance import Relevance, TreeReader, packed_names
from cityloom.sources.source import Source
from cityloom.spec.tables import Interiors, Spec
from cityloom.storage.manifest import ShardRecord, digest
from cityloom.storage.receipts import Consulted, Remark


class Dependencies:
    """Those of one plan's shards."""

    def __init__(self, spec: Spec, engine: Engine, first_goal: Goal, source: Source, chosen: ChosenBuildings) -> None:
        self._spec, self._engine, self._source, self._chosen = spec, engine, source, chosen
        self._closures = Closures(engine.program)
        self._labels = {
            goal: f"rule {goal.name!r}" + (f" of {key.file.source.name}" if key.file else "")
            for key, goal in engine.program.goals.items()
        }
        self._goals = {label: goal for goal, label in self._labels.items()}
        self._by_goal: dict[Goal, dict[str, str]] = {}
        self._by_file: dict[LoadedModel | Texture | LoadedFont, str] = {}
        self._output = {
            f"output.{key}": fingerprint(value) for key, value in spec.output if key not in ("region_size", "origin")
        }
        self._selecting = {
            "[[edit]]": Relevance(spec.edit, source.shards),
            "[[attach]]": Relevance(spec.attach, source.shards),
        }
        #: It is written in every GLB.
        self.credit = {"the credit": fingerprint(source.credit)} if source.credit else {}
        #: Jobs of different families share no shard, so their receipts are never compared.
        self.family = fingerprint((ENGINE_VERSION, spec.seed, folded(first_goal.name)))
        #: Nor do jobs of different kin. Those that have their params in common too are likely to.
        self.kin = fingerprint((self.family, source.cell, spec.output.region_size, spec.output.profile))
        self.twin = fingerprint((self.kin, sorted(map(self._param, spec.params))))

    def consulted(self, usage: Usage, starts: Starts, names: list[str], area: Box | None, interior: bool) -> Consulted:
        altered = usage.alterations
        return Consulted(
            goals=[self._labels[goal] for goal in _in_order(usage)],
            params=sorted(usage.params),
            names=sorted(altered.names.union(map(folded, names))),
            buildings=usage.buildings,
            agent=usage.agent,
            interior=interior,
            starts=packed_names(name for column in names_of(starts.ids, starts.attributes) for name in column),
            area=around(area, altered.area),
            altered=sorted(altered.names),
            altered_area=altered.area,
            altered_attributes=sorted(altered.attributes),
        )

    def code_size(self, goal: Goal) -> int:
        """How many functions, constants and calls go into a goal's digest."""
        closure = self._closures.of(goal)
        return len(closure.parts) + len(closure.calls) // 8

    def digests(
        self, shard: int, consulted: Consulted, record: ShardRecord, read_tree: TreeReader | None = None
    ) -> dict[str, str]:
        """What the parts that a shard consulted are in this plan, the most telling causes first.

        `read_tree` is for a shard that was built earlier, perhaps with other edits and attachments.
        """
        goals = [self._goals[label] for label in consulted.goals if label in self._goals]
        found = dict(self._settings(shard, consulted))
        for label, relevance in self._selecting.items():
            found[label] = fingerprint(relevance.digests(consulted, set(record.matched or ()), read_tree))
        found |= dict(map(self._param, consulted.params))
        found |= [self._agent()] if consulted.agent else []
        for goal in goals:
            found |= self._inputs(goal)
        found |= {self._labels[goal]: self._closures.of(goal).digest[:16] for goal in goals}
        # It decides the order of the nodes in the files.
        found["the order of goals"] = fingerprint(sorted(range(len(goals)), key=lambda place: goals[place].rank))
        return found

    def remarks(self, usage: Usage) -> list[Remark]:
        """A shard's diagnostics, each tied to its call instead of its line."""
        waiting, remarks = dict(usage.remarks), []
        for place, goal in enumerate(_in_order(usage) if waiting else ()):
            for number, (_, call) in enumerate(self._closures.of(goal).calls):
                for found, count in waiting.pop(call, {}).items():
                    words = {key: getattr(found, key) for key in ("severity", "message", "hint", "examples")}
                    remarks.append(Remark.model_validate({"goal": place, "call": number, "count": count, **words}))
        return remarks

    def diagnostics(self, consulted: Consulted, remarks: list[Remark]) -> list[Diagnostic]:
        """The remarks of a shard whose digests hold, at the lines where their calls now stand."""
        found = []
        for remark in remarks:
            source, call = self._closures.of(self._goals[consulted.goals[remark.goal]]).calls[remark.call]
            described = source.describe(call, remark.message, remark.hint, remark.severity)
            found.append(replace(described, count=remark.count, examples=remark.examples))
        return merge(found)

    def _settings(self, shard: int, consulted: Consulted) -> Iterator[tuple[str, str]]:
        spec, source = self._spec, self._source
        yield "the start shapes", fingerprint((source.origin(shard), source.identity(shard)))
        # A shard that stands alone has a larger picture.
        yield "the number of shards", fingerprint(source.shards == 1)
        yield from (found for found in self._output.items() if found[0] != "output.lights" or LIGHT in consulted.names)
        yield from self.credit.items()
        yield "the default font", default_font_digest()
        if consulted.buildings:
            within = _overlap(spec.interiors, consulted.buildings)
            yield "[interiors]", fingerprint((within, self._chosen.ids_in(shard)))
        if consulted.interior:
            yield "interiors.combine", fingerprint(spec.interiors.combine)

    def _inputs(self, goal: Goal) -> dict[str, str]:
        """The settings and files that gave a goal's constants and weights their values."""
        if goal not in self._by_goal:
            found: dict[str, str] = {}
            for part in self._closures.of(goal).parts:
                if read := self._engine.read_by.get(part):
                    module, usage = read
                    found |= dict(map(self._param, sorted(usage.params)))
                    found |= [self._agent()] if usage.agent else []
                    for name, asset in usage.files.items():
                        if asset not in self._by_file:
                            self._by_file[asset] = fingerprint(asset)
                        found[f"file {name!r} of {module.source.name}"] = self._by_file[asset]
            self._by_goal[goal] = found
        return self._by_goal[goal]

    def _agent(self) -> tuple[str, str]:
        return "interiors.agent_diameter", fingerprint(self._spec.interiors.agent_diameter)

    def _param(self, name: str) -> tuple[str, str]:
        value = self._spec.params.get(name)
        return f"param {name!r}", fingerprint(float(value) if type(value) is int else value)


def fingerprint(value: object) -> str:
    """A short digest of nested lists, dicts, dataclasses, arrays and plain values."""
    pieces: list[bytes] = []
    _describe(value, pieces)
    return digest([b"".join(pieces)])[1][:16]


def _describe(value: object, pieces: list[bytes]) -> None:
    if value is None or isinstance(value, str | bytes | int | float | type):
        pieces.append(f"{value!r},".encode())
    elif isinstance(value, np.ndarray):
        pieces += f"{value.dtype.str}{value.shape}".encode(), value.tobytes()
    elif isinstance(value, Texture):
        pieces.append(value.sha256.encode())
    elif isinstance(value, list | tuple):
        pieces.append(b"[%d:" % len(value))
        for item in value:
            _describe(item, pieces)
    elif isinstance(value, dict):
        _describe(list(value.items()), pieces)
    else:
        assert is_dataclass(value), value
        _describe([getattr(value, field.name) for field in fields(value)], pieces)


def _in_order(usage: Usage) -> list[Goal]:
    return sorted(usage.goals, key=lambda goal: goal.rank)


def _overlap(interiors: Interiors, buildings: tuple[float, ...]) -> tuple[float, ...] | None:
    """The part of the box around a shard's buildings in which all of them get interiors."""
    reach = buildings if interiors.is_everywhere else interiors.area
    if not (interiors.enabled and reach):
        return None
    (west, north), (east, south) = map(max, reach[:2], buildings[:2]), map(min, reach[2:], buildings[2:])
    return (west, north, east, south) if west <= east and north <= south else None
