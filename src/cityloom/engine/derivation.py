"""Derivation: give start shapes their goal, and run rules until no goal is left."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.cache import AssetCache
from cityloom.assets.files import Files
from cityloom.base.diagnostics import Diagnostic, merge
from cityloom.base.errors import DeriveError, LimitError
from cityloom.engine import keys, operators, prices, rule_settings
from cityloom.engine.bases import Axes
from cityloom.engine.builtins.chance import draw_by_weight
from cityloom.engine.builtins.nodes import add_nodes
from cityloom.engine.deferrals import HandedOn, with_overlays, without_gaps
from cityloom.engine.edits.editor import Editor
from cityloom.engine.edits.listing import EditList
from cityloom.engine.edits.pruning import pruned, recast
from cityloom.engine.faults import Fault, LimitFault
from cityloom.engine.frame import BATCH, Frame
from cityloom.engine.ground import Ground, GroundBook
from cityloom.engine.interpreter import Interpreter
from cityloom.engine.keys import Keys
from cityloom.engine.meter import Meter
from cityloom.engine.outlines.table import each
from cityloom.engine.picks import Broods
from cityloom.engine.prototypes import Variety, sort_out
from cityloom.engine.provenance import Provenance
from cityloom.engine.queue import Batch, concatenate
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import BUILTINS, Derivation, Operations
from cityloom.engine.surroundings import Surroundings
from cityloom.engine.suspects import suspect_edit, suspects
from cityloom.engine.tree import Copies, ParseTree, TreeBuilder, Triples
from cityloom.engine.usage import Usage
from cityloom.engine.values import Cases, Column, Lanes, Value, every, groups, take
from cityloom.grammar import flow
from cityloom.grammar.closure import Part
from cityloom.grammar.program import Constant, Function, Goal, GoalKey, Module, Program, Rule, may_defer
from cityloom.spec.edits import Edit
from cityloom.spec.tables import GROUND_GOAL, MODELS_GRAMMAR, Interiors


class Company(NamedTuple):
    """Some start shapes with a goal of their own. Each attribute has a value for each of them."""

    goal: str
    rows: Lanes
    attributes: dict[str, Value]


@dataclass
class Starts:
    """A shard's start shapes. Each is derived about its own origin, so that its place cannot change its rounding."""

    #: Each one's id, from which its key and its nodes' ids follow.
    ids: list[str]
    #: Shape (3, starts), in city coordinates.
    origins: Triples
    shapes: Shapes
    attributes: dict[str, Value]
    #: Shape (starts, 3, 3): each one's axes, along which its corner is measured. None stands for the city's.
    axes: Axes | None = None
    #: Each one's plan as a shapely polygon, in x and z along its axes from its origin. None stands for its box.
    outlines: NDArray[np.object_] | None = None
    surroundings: Surroundings | None = None
    #: Those of them that are cells of ground, and ask for a goal of their own.
    ground: Ground | None = None
    #: Those that ask for neither the ground's goal nor the source's.
    others: Sequence[Company] = ()

    @property
    def features(self) -> list[str]:
        """Each one's `source_id`, if they are footprints."""
        ids = self.attributes.get("source_id")
        if isinstance(ids, Cases):
            return [str(ids.options[code]) for code in ids.codes.tolist()]
        return [] if ids is None else [str(ids)] * len(self.ids)


class Engine:
    """A program with its constants worked out, ready to derive any number of shards."""

    def __init__(
        self,
        program: Program,
        params: Mapping[str, Value],
        files: Files,
        interiors: Interiors,
        operations: Operations,
        edits: Sequence[Edit] = (),
    ) -> None:
        """`operations` are those that are not its own."""
        self._interiors, self._operations = interiors, {**BUILTINS, **operations}
        self.program, self._params, self._assets = program, params, AssetCache(files)
        # Keeping siblings costs memory, and the library picks only among the parts of a plain box, which all exist.
        self._picks = any(module.calls_method("picked") for module in program.modules if not module.source.is_bundled)
        self._edits = EditList(edits, program)
        self._constants: dict[Constant, Value] = {}
        self._weights: dict[Rule, float] = {}
        self._varieties: dict[Rule, Variety | None] = {}
        #: What each statement at the top of a file, and each rule's weight, read from the spec and from files.
        self.read_by: dict[Part, tuple[Module, Usage]] = {}
        #: What working out the constants of users' grammars took, in millionths of an energy.
        self.cost_of_constants = 0
        run = self._begin(Meter(), [], np.zeros((3, 0)), 0)
        with explaining_faults(run.meter):
            for module in program.modules:
                cost_before = run.meter.cost
                top, frame = Interpreter(run, None, module, 0), Frame.root(run.meter, np.zeros(1, np.uint64))
                for statement in module.assignments:
                    self._watch(run, module, statement)
                    top.block([statement], frame)
                    for name in flow.assigned(statement):
                        constant = module.names[name]
                        assert isinstance(constant, Constant)
                        self._constants[constant] = frame.get(name)
                for rule in module.rules:
                    self._watch(run, module, rule)
                    self._weights[rule] = rule_settings.weight(top, rule, frame)
                    self._varieties[rule] = rule_settings.variety(top, rule, frame)
                self.cost_of_constants += 0 if module.source.is_bundled else run.meter.cost - cost_before
        self.param_defaults = run.defaults
        #: The files that its constants read.
        self.reads = self._assets.reads

    def derive(
        self, goal: Goal, starts: Starts, seed: int, meter: Meter, usage: Usage | None = None
    ) -> tuple[ParseTree, list[Diagnostic]]:
        """The parse tree, and the warnings and notes that were raised on the way. `usage` is filled in."""
        run, count = self._begin(meter, starts.ids, starts.origins, seed, starts.features), len(starts.ids)
        run.usage, run.surroundings = usage or run.usage, starts.surroundings
        run.broods = Broods(meter) if self._picks else None
        with explaining_faults(meter):
            meter.charge(prices.START, count)
            shapes, ids, rows = _start_shapes(run, starts), keys.start_keys(seed, starts.ids), np.arange(count)
            if self._edits.edits:
                editor = Editor(self._edits, run.tree, meter, run.usage.alterations, starts.attributes, ids)
                run.editor = editor if editor.numbers else None
            companies = list(starts.others)
            if starts.ground:
                run.ground = GroundBook.of(starts.ground, count, meter)
                companies.insert(0, Company(GROUND_GOAL, starts.ground.starts, {}))
            for name, members, attributes in companies:
                _add_roots(run, self.program.goals[GoalKey.of(name, None)], shapes, ids, attributes, members)
                rows = np.setdiff1d(rows, members)
            if len(rows):
                own = {name: take(value, rows) for name, value in starts.attributes.items()}
                _add_roots(run, goal, shapes, ids, own, rows)
            for asked, batch in run.queue.drain():
                run.usage.goals.add(asked)
                self._fulfil(run, asked, batch)
            _doubt_picks(run)
            run.tree.attributes = with_overlays(meter, run.tree)
            tree = run.tree.finish()
            if run.editor and run.editor.applied:
                run.usage.edits.update(self._edits.edits[number].digest for number, _ in run.editor.applied)
                tree = pruned(tree, run.editor.removed, run.editor.renamed, meter)
                recast(tree, meter)
        remarks = (
            replace(found, count=count) for raised in run.usage.remarks.values() for found, count in raised.items()
        )
        return tree, merge(remarks)

    def _begin(
        self, meter: Meter, ids: list[str], origins: Triples, seed: int, features: Sequence[str] = ()
    ) -> Derivation:
        tree = TreeBuilder(meter, ids, origins)
        shared = self.program, self._operations, self._params, self._constants, self._assets
        return Derivation(*shared, meter, tree, Provenance(tree, features), self._interiors, seed)

    def _watch(self, run: Derivation, module: Module, part: Part) -> None:
        run.usage = Usage()
        self.read_by[part] = module, run.usage

    def _fulfil(self, run: Derivation, goal: Goal, batch: Batch) -> None:
        """Offer each shape to the sources, nearest first, until a rule takes it and does not defer it."""
        defers = list(map(may_defer, goal.rules))
        for place, rules in enumerate(goal.rules):
            # Each kind is counted apart, from the farthest, so a source that defers moves no other's random values.
            left = self._offer(run, goal, rules, defers[place + 1 :].count(defers[place]), batch)
            if not left:
                return
            batch = concatenate(run.meter, left)
            if len(left) > 1:  # back in the order in which they came
                batch = batch.take(run.meter, np.argsort(batch.nodes))
        first = goal.rules[-1 if all(defers) else defers.index(False)][0]
        message, hint = f"no rule for {goal.name!r} applies to a shape", "add a rule with no 'when'"
        source = first.function.module.source
        run.remark(source, first.decorator, source.describe(first.decorator, message, hint, "warning"), batch.nodes)

    def _offer(self, run: Derivation, goal: Goal, rules: list[Rule], nearness: int, batch: Batch) -> list[Batch]:
        """Run, for each shape, a rule drawn by weight from those whose `when` holds. Returns the shapes that go on."""
        # Rules that share a node with the next source's have salts of their own, and so other draws and children's ids.
        own = f"defer {nearness}:" if may_defer(rules) else ""
        salt = keys.salted(keys.RULE_BODY, own) if own else keys.RULE_BODY
        weights = [self._weight_for(run, rule, f"{own}{nearness}:{place}", batch) for place, rule in enumerate(rules)]
        total = sum(weights, 0.0)
        if len(rules) == 1 and every(total):
            return self._apply(run, goal, rules[0], salt, batch)
        run.meter.step(len(batch.nodes), 4 + len(rules))
        draw = keys.unit(keys.mix(run.tree.nodes.columns.key[batch.nodes], keys.salted(keys.RULE_CHOICE, own)))
        left = []
        for place, lanes in groups(np.where(total > 0, draw_by_weight(draw, weights), len(rules))):
            some = batch.take(run.meter, lanes)
            left += self._apply(run, goal, rules[place], salt, some) if place < len(rules) else [some]
        return left

    def _apply(self, run: Derivation, goal: Goal, rule: Rule, salt: int, batch: Batch) -> list[Batch]:
        """Returns the shapes that the rule defers."""
        run.kept[HandedOn] = handed = HandedOn(goal, len(batch.nodes))
        run.rule = rule
        run.tree.nodes.columns.rule[batch.nodes] = run.tree.rules[rule.label]
        if variety := self._varieties[rule]:
            _apply_to_prototypes(run, rule, variety, salt, batch)
        else:
            _invoke(run, rule, rule.function, salt, batch)
        return handed.batches

    def _weight_for(self, run: Derivation, rule: Rule, place: str, batch: Batch) -> Column:
        """A rule's weight where its `when` holds, and zero elsewhere. Its place among the goal's rules salts draws."""
        if rule.when is None or not self._weights[rule]:
            return self._weights[rule]
        run.is_choosing = True
        answer = _invoke(run, rule, rule.when, keys.salted(keys.RULE_CHOICE, f"when:{place}"), batch)
        run.is_choosing = False
        return self._weights[rule] * operators.truth(run.meter, answer)


def _add_roots(run: Derivation, goal: Goal, s: Shapes, ids: Keys, attributes: dict[str, Value], rows: Lanes) -> None:
    roots = add_nodes(run, goal.name, take(s, rows), ids[rows], attributes, parent=-1, start=rows, depth=0)
    if attributes:
        run.tree.attributes += without_gaps(run.meter, run.tree.attributes.pop())
    for first in range(0, len(rows), BATCH):
        some = roots.take(run.meter, np.arange(first, min(first + BATCH, len(rows))))
        for asked, left in run.editor.edit(goal.name, goal, some) if run.editor else [(goal, some)]:
            run.queue.put(asked, left)


def _doubt_picks(run: Derivation) -> None:
    """Where an edit has taken a node away, it may have been the one that was picked."""
    starts = run.tree.nodes.columns.start
    taken = [*run.editor.removed, *run.editor.renamed] if run.editor else []
    for source, call, found, nodes in run.picks.doubts():
        if len(nodes := nodes[~np.isin(starts[nodes], starts[np.concatenate(taken)])] if taken else nodes):
            run.remark(source, call, found, nodes)


def _start_shapes(run: Derivation, starts: Starts) -> Shapes:
    s = starts.shapes
    if starts.axes is not None:
        s = s._replace(basis=run.tree.bases.add(starts.axes))
    if starts.outlines is not None:
        s = run.outlines.with_plans(s, starts.outlines)
    return s


def _apply_to_prototypes(run: Derivation, rule: Rule, variety: Variety, salt: int, batch: Batch) -> None:
    tree, count, own_salt = run.tree, len(batch.nodes), keys.salted(run.seed, rule.function.name)
    found = sort_out(run.meter, batch, tree.nodes.columns.key[batch.nodes], variety, rule.function.attributes, own_salt)
    run.copying, first_leaf = found, tree.prototype_leaves.length
    _invoke(run, rule, rule.function, salt, found.prototypes)
    run.copying = None
    origins = np.array([each(along, count) for along in found.origin])
    tree.add_copies(
        Copies(batch.nodes, found.prototype, origins, each(found.scale, count)), found.prototypes.nodes, first_leaf
    )


def _invoke(run: Derivation, rule: Rule, function: Function, salt: int, batch: Batch) -> Value:
    arguments = batch.attributes | {next(iter(function.signature.parameters)): batch.shapes}
    frame = Frame.root(
        run.meter, run.copying.prototype_keys if run.copying else run.tree.nodes.columns.key[batch.nodes]
    )
    try:
        run.meter.step(frame.size, 16)
        return Interpreter(run, batch, function.module, salt).invoke(function, arguments, frame)
    except (Fault, RecursionError) as caught:
        fault = caught if isinstance(caught, Fault) else Fault("calls and expressions nest too deeply")
        _trace(fault, run, rule, function, int(batch.nodes[fault.lane]))
        raise fault from None


def _trace(fault: Fault, run: Derivation, rule: Rule, function: Function, node: int) -> None:
    """Say which shape a fault is about. One in the library moves to the user's line that led there, if any did."""
    source, syntax = fault.place = fault.place or (function.module.source, function.node)
    start, where = run.provenance.start(node), f"rule {rule.function.name}"
    if source.is_bundled:
        ((asked, _),) = run.provenance.nearest_calls(np.array([node]))
        where += f" in {source.describe(syntax, '').position}"
        fault.place = (asked.source, asked.call) if asked else None
        if not isinstance(fault, LimitFault):  # which is the whole shard's doing, and not one shape's
            what = f"this {asked.name!r}" if asked else start
            fault.message = f"the library cannot build {what}: {fault.message}"
            fault.hint = suspects(run, node, function) or fault.hint
    if not isinstance(fault, LimitFault) and not fault.key and (blamed := suspect_edit(run, node, function)):
        fault.key, fault.hint = blamed[0], fault.hint or blamed[1]
    fault.message += f" ({where}, at {start}: {run.provenance.path(node)})"


@contextmanager
def explaining_faults(meter: Meter) -> Iterator[None]:
    """Turn a fault into the error that users see."""
    try:
        with np.errstate(all="ignore"):  # results are checked, lane by lane
            yield
    except (Fault, RecursionError) as caught:
        raise _explain(caught if isinstance(caught, Fault) else Fault("constants nest too deeply"), meter) from None


def _diagnostic(fault: Fault) -> Diagnostic:
    """It points at a line only where that is a user's."""
    if fault.place is None:
        return Diagnostic("error", fault.message, key=fault.key, hint=fault.hint)
    source, syntax = fault.place
    found = source.describe(syntax, fault.message, fault.hint)
    if source.is_bundled:
        return Diagnostic("error", f"{found.message} (in {found.position})", key=fault.key, hint=found.hint)
    if source.name == MODELS_GRAMMAR:
        return Diagnostic("error", found.message, key="models", hint=found.hint)
    return replace(found, key=fault.key) if fault.key.startswith("edit.") else found


def _explain(fault: Fault, meter: Meter) -> DeriveError:
    found = _diagnostic(fault)
    error = LimitError(found) if isinstance(fault, LimitFault) else DeriveError(found)
    error.energy = min(meter.energy, meter.budget or meter.energy)
    return error
