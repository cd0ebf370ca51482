"""What a built-in can reach from the place where it is called."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.cache import AssetCache
from cityloom.base.diagnostics import Diagnostic, Severity
from cityloom.engine import keys, prices, rotation
from cityloom.engine.bases import Bases
from cityloom.engine.edits.editor import Editor
from cityloom.engine.faults import require
from cityloom.engine.frame import Frame
from cityloom.engine.ground import GroundBook
from cityloom.engine.meter import Meter
from cityloom.engine.outlines.table import Outlines, each
from cityloom.engine.picks import Broods, Picks
from cityloom.engine.prototypes import Copying
from cityloom.engine.provenance import Provenance
from cityloom.engine.queue import Batch, GoalQueue
from cityloom.engine.reservations import Reserved
from cityloom.engine.shapes import shapes_in
from cityloom.engine.surroundings import Surroundings
from cityloom.engine.tree import TreeBuilder
from cityloom.engine.usage import Usage
from cityloom.engine.values import Column, Flags, Lanes, Make, Series, Value, Vectors, Wholes
from cityloom.engine.walls import Walls
from cityloom.grammar.attributes import Expectations
from cityloom.grammar.program import Constant, Module, Program, Rule
from cityloom.grammar.text import GrammarFile
from cityloom.spec.tables import Interiors

#: Each implementation by its name in the language. It takes a Site and then the declared parameters.
Operations = Mapping[str, Callable[..., Value]]
_Implementation = TypeVar("_Implementation", bound=Callable[..., Value])


@dataclass
class Derivation:
    """The state of one run."""

    program: Program
    operations: Operations
    params: Mapping[str, Value]
    constants: dict[Constant, Value]
    assets: AssetCache
    meter: Meter
    tree: TreeBuilder
    provenance: Provenance
    interiors: Interiors
    seed: int = 0
    surroundings: Surroundings | None = None
    ground: GroundBook | None = None
    #: What operations from outside the engine remember between calls, each under its own class.
    kept: dict[type, object] = field(default_factory=dict)
    #: None where nothing could ask for them.
    broods: Broods | None = None
    picks: Picks = field(default_factory=Picks)
    reserved: Reserved = field(default_factory=Reserved)
    usage: Usage = field(default_factory=Usage)
    #: The default of each param that a constant declares.
    defaults: dict[str, Value] = field(default_factory=dict)
    #: Whether a `when` is running, and not a rule.
    is_choosing: bool = False
    #: Set while a rule runs on prototypes.
    copying: Copying | None = None
    #: None where no edit could select anything.
    editor: Editor | None = None
    #: The rule that is running.
    rule: Rule | None = None

    @cached_property
    def queue(self) -> GoalQueue:
        return GoalQueue(self.meter)

    @property
    def outlines(self) -> Outlines:
        return self.tree.outlines

    @cached_property
    def walls(self) -> Walls:
        return Walls(self.meter)

    @cached_property
    def expectations(self) -> Expectations:
        return Expectations(self.program)

    def remark(self, source: GrammarFile, call: ast.expr, found: Diagnostic, nodes: Lanes) -> None:
        """Raise a warning or a note once for each of some nodes, which may repeat.

        One that arises in the library moves to the user's line that led there, if any did.
        """
        self.meter.step(len(nodes), 32)
        depth = int(self.tree.nodes.columns.depth[nodes].max()) + 1
        self.meter.charge(prices.LEVEL_TRACED, depth * len(nodes), depth)
        for asked, some in self.provenance.nearest_calls(nodes) if source.is_bundled else [(None, nodes)]:
            told = found
            if asked:
                message = f"in this {asked.name!r}, {found.message} (in {found.position})"
                told = asked.source.describe(asked.call, message, found.hint, found.severity)
            told = replace(told, examples=self.provenance.examples(some))
            self.usage.add_remark(asked.call if asked else call, told, len(some))


@dataclass(slots=True)
class Site:
    """One call of a built-in, on a frame's lanes. At the top of a file there is no batch."""

    run: Derivation
    meter: Meter
    batch: Batch | None
    module: Module
    call: ast.expr
    frame: Frame
    #: The salt of the calls and loops around this one, and what turn-by-turn loops add to the keys.
    salt: int
    offset: int

    @property
    def bases(self) -> Bases:
        return self.run.tree.bases

    @property
    def asking_nodes(self) -> Lanes:
        """The node whose rule each lane runs."""
        assert self.batch is not None
        return self.batch.nodes[self.frame.rows]

    @property
    def nodes(self) -> Lanes:
        """The same, to add children and leaves to."""
        self.refuse_when()
        return self.asking_nodes

    def each(self, column: Column | Flags) -> NDArray[Any]:
        """An entry for each lane, even if all are the same."""
        return each(column, self.frame.size)

    def refuse_when(self) -> None:
        require(not self.run.is_choosing, "a 'when' only answers a question, and cannot add to the tree")

    def in_city(self, basis: Wholes, point: Vectors) -> Vectors:
        """A point that is measured along a basis's axes, in city coordinates."""
        self.meter.step(self.frame.size, 16)
        tree = self.run.tree
        origins = tree.start_origins.take(tree.nodes.columns.start[self.asking_nodes], axis=1)
        from_start = rotation.in_start(self.bases, basis, point)
        return Vectors(*(at + origin for at, origin in zip(from_start, origins, strict=True)))

    def keys(self) -> keys.Keys:
        """A fresh key for each lane."""
        assert isinstance(self.call, ast.Call)
        return keys.mix(self.frame.keys, keys.salted(self.salt, self.module.sites[self.call]) + self.offset)

    def draw(self) -> NDArray[np.float64]:
        """A fresh number in [0, 1) for each lane."""
        return keys.unit(self.keys())

    def siblings(self, series: Series, may_lack_some: bool = True, parts: int = 1) -> Series:
        """Keep a series of siblings for `picked`, if some may be nothing. Each item is `parts` shapes."""
        return self.run.broods.keep(series, self.frame.size, parts) if self.run.broods and may_lack_some else series

    def priced(self, series: Series, price: prices.Price, parts: int = 1) -> Series:
        """The same series, each of whose items is paid for whenever it is made. An item has so many parts."""
        return series._replace(make=partial(_paid_item, self.meter, price, parts, series.make))

    def remark(self, severity: Severity, message: str, where: Flags, hint: str = "") -> None:
        """Raise a warning or a note for the lanes where a flag is set."""
        if np.count_nonzero(where):
            nodes, source = self.asking_nodes[self.each(where)], self.module.source
            if (copying := self.run.copying) and self.batch is copying.prototypes:
                nodes = copying.nodes_of(self.meter, self.frame.rows[self.each(where)])
            self.meter.charge(prices.LINE_CHARACTER, self.call.end_col_offset or 0)
            self.run.remark(source, self.call, source.describe(self.call, message, hint, severity), nodes)


def _paid_item(meter: Meter, price: prices.Price, parts: int, make: Make, index: Column, *sources: Value) -> Value:
    made = make(index, *sources)
    meter.charge(price, parts * np.size(shapes_in(made)[0].family), parts)
    return made


#: The engine's own operations.
BUILTINS: dict[str, Callable[..., Value]] = {}


def builtin(implementation: _Implementation) -> _Implementation:
    BUILTINS[implementation.__name__.removesuffix("_")] = implementation
    return implementation
