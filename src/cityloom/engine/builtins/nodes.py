"""The operations that add nodes to the parse tree, and messages and sums to the result."""

import ast

import numpy as np

from cityloom.assets.material import Material
from cityloom.base import limits
from cityloom.base.roles import ROLE, role_of
from cityloom.engine import prices
from cityloom.engine.builtins.declarations import parse_color
from cityloom.engine.deferrals import HandedOn
from cityloom.engine.faults import Fault, require
from cityloom.engine.keys import Keys
from cityloom.engine.operators import kind_of, numbers
from cityloom.engine.provenance import Deferral, GoalCall
from cityloom.engine.queue import Batch
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Derivation, Site, builtin
from cityloom.engine.sums import ExactSum
from cityloom.engine.tree import LIGHT, AttributeRun
from cityloom.engine.values import Cases, Column, Lanes, Value, Vectors, by_case, columns, copied, greatest, take, width
from cityloom.grammar.attributes import BUILT_STOREYS, STOREYS, Expectation
from cityloom.grammar.program import Goal, GoalKey
from cityloom.grammar.slips import written_out

_PLAIN = frozenset({float, bool, str, Material})
_LIGHT_DEFAULTS: dict[str, Value] = {"color": "#ffffff", "intensity": 100.0, "range": 10.0}


@builtin
def goal(site: Site, s: Shapes, name: str, attributes: dict[str, Value]) -> None:
    asked = site.run.program.goals.get(GoalKey.of(name, site.module))
    if asked is None:
        raise Fault(f"no rule fulfils {name!r}")
    if made := _emit_nodes(site, s, asked.name, attributes):
        batch, rows = made
        if not site.module.source.is_bundled:
            assert isinstance(site.call, ast.Call)
            site.run.provenance.add_call(GoalCall(asked, name, site.module.source, site.call), batch.nodes)
            _doubt_attributes(site, s, asked, attributes)
        for new_goal, some in _edited(site, asked.name, asked, _with_storeys_built(site, batch, rows), rows):
            site.run.queue.put(new_goal, some)


@builtin
def defer(site: Site, s: Shapes, attributes: dict[str, Value]) -> None:
    nodes, handed = site.nodes, site.run.kept.get(HandedOn)
    assert isinstance(handed, HandedOn)
    assert isinstance(site.call, ast.Call)
    asked, values = handed.goal, tuple(attributes.values())
    site.meter.step(site.frame.size, 8 + width(values))
    for key, value in attributes.items():
        _check_attribute(key, value)
    if asked.name.casefold() == LIGHT:
        checked = _light(site, s, _LIGHT_DEFAULTS | attributes)
        values = tuple(checked[key] for key in attributes)
    if not len(lanes := site.each(s.real).nonzero()[0]):
        return
    if not site.module.source.is_bundled:
        _doubt_attributes(site, s, asked, attributes)
    rows, nodes, values, s = take((site.frame.rows, nodes, values, s._replace(real=True)), lanes)
    handed.claim(rows, lanes)
    site.meter.add(values=len(nodes) * (1 + columns(values)))
    batch = Batch(nodes, s, dict(zip(attributes, values, strict=True)))
    site.run.usage.alterations.add(site.run.tree, nodes, attributes)
    site.run.tree.reshape_nodes(nodes, s)
    if ROLE in attributes:
        site.run.tree.nodes.columns.role[nodes] = _roles(asked.name, batch.attributes[ROLE])
    call = GoalCall(asked, asked.name, site.module.source, site.call)
    site.run.provenance.add_deferral(Deferral(call, nodes, batch.attributes))
    for new_goal, some in _edited(site, asked.name, asked, batch, rows):
        if new_goal is asked:
            handed.batches.append(some)
        else:
            site.run.queue.put(new_goal, some)


@builtin
def mark(site: Site, s: Shapes, name: str, attributes: dict[str, Value]) -> None:
    require(bool(name.strip()), "a mark needs a name")
    if emit_marks(site, s, name, attributes) and not site.module.source.is_bundled:
        _doubt_attributes(site, s, None, attributes)


@builtin
def note(site: Site, s: Shapes, message: str) -> None:
    site.remark("note", message, s.real)


@builtin
def warn(site: Site, s: Shapes, message: str) -> None:
    site.remark("warning", message, s.real)


@builtin
def report(site: Site, s: Shapes, name: str, value: Column) -> None:
    site.refuse_when()
    is_plain = bool(name.strip()) and len(name) <= limits.NAME_LENGTH
    require(is_plain, f"a report needs a name of 1 to {limits.NAME_LENGTH} characters")
    is_small = (np.abs(value) <= limits.REPORTED_VALUE) | (s.real ^ True)
    require(is_small, f"a reported value may be at most {limits.REPORTED_VALUE:g} in size, not {{:g}}", value)
    reports, terms = site.run.usage.reports, site.each(value)[site.each(s.real)].astype(np.float64)
    if len(terms):
        hint = "keep what differs from shape to shape in attributes"
        has_room = name in reports or len(reports) < limits.REPORTS
        require(has_room, f"a city may report at most {limits.REPORTS} names", hint=hint)
        site.meter.charge(prices.TERM_ADDED, len(terms))
        site.meter.charge(prices.EXPONENT_ADDED, reports.setdefault(name, ExactSum()).add(terms))


def emit_marks(site: Site, s: Shapes, name: str, attributes: dict[str, Value]) -> Batch | None:
    """Add a node that asks for no goal, unless an edit gives it one, for each real shape."""
    if (made := _emit_nodes(site, s, name, attributes)) and site.run.editor:
        for new_goal, some in _edited(site, name, None, *made):
            site.run.queue.put(new_goal, some)
    return made[0] if made else None


def _emit_nodes(site: Site, s: Shapes, name: str, attributes: dict[str, Value]) -> tuple[Batch, Lanes] | None:
    """Add a node for each real shape. Returns them, and the row of each one's parent in the running batch."""
    site.meter.step(0, 8 + width(tuple(attributes.values())))
    for key, value in attributes.items():
        _check_attribute(key, value)
    if name.casefold() == LIGHT:
        attributes = _light(site, s, _LIGHT_DEFAULTS | attributes)
    keys, rows, parents, values = site.keys(), site.frame.rows, site.nodes, tuple(attributes.values())
    if s.real is not True:
        lanes = site.each(s.real).nonzero()[0]
        if not len(lanes):
            return None
        keys, rows, parents, values, s = take((keys, rows, parents, values, s._replace(real=True)), lanes)
    nodes = site.run.tree.nodes.columns
    depth = nodes.depth[parents] + 1
    if greatest(depth) > limits.TREE_DEPTH:
        hint = "a rule that asks for its own goal needs a case in which it stops"
        lane = int(np.flatnonzero(site.frame.rows == rows[depth.argmax()])[0])
        raise Fault(f"the tree is more than {limits.TREE_DEPTH} nodes deep", hint, lane)
    own = dict(zip(attributes, values, strict=True))
    return add_nodes(site.run, name, s, keys, own, parent=parents, start=nodes.start[parents], depth=depth), rows


def add_nodes(
    run: Derivation, name: str, s: Shapes, keys: Keys, attributes: dict[str, Value], **lineage: Column
) -> Batch:
    """Add nodes to the tree. `lineage` gives their parent, start and depth."""
    count = len(keys)
    run.meter.add(nodes=count, values=count * columns(tuple(attributes.values())))
    run.meter.charge(prices.NAME_CHARACTER, len(name))
    role = _roles(name, attributes.get(ROLE))
    first = run.tree.add_nodes(count, s, name=run.tree.names[name], rule=-1, key=keys, role=role, **lineage)
    if attributes:
        run.tree.attributes.append(AttributeRun(first, count, attributes))
    return Batch(np.arange(first, first + count), s, attributes)


def _with_storeys_built(site: Site, batch: Batch, rows: Lanes) -> Batch:
    """A rule that has read `storeys` and does not pass it on has made its shapes as high as it wants them."""
    assert site.batch is not None
    assert site.run.rule is not None
    function, given = site.run.rule.function, site.batch.attributes
    is_inherited = STOREYS in given and STOREYS not in batch.attributes
    if not is_inherited or function.module.source.is_bundled or STOREYS not in function.attributes:
        return batch
    storeys = copied(site.meter, given[STOREYS], rows)
    return Batch(batch.nodes, batch.shapes, batch.attributes | {STOREYS: storeys, BUILT_STOREYS: storeys})


def _edited(site: Site, name: str, asked: Goal | None, batch: Batch, rows: Lanes) -> list[tuple[Goal, Batch]]:
    """The nodes that go on to rules, by their goals. `rows` are their parents' places in the running batch."""
    wanted, editor = asked.attributes if asked else frozenset(), site.run.editor
    passed = _with_inherited(site, editor.carried_with(wanted) if editor else wanted, batch, rows)
    if editor is None:
        return [(asked, passed)] if asked else []
    if asked and site.run.rule:
        editor.overrule(passed, batch.attributes, site.run.rule.function.attributes)
    return editor.edit(name, asked, passed)


def _with_inherited(site: Site, wanted: frozenset[str], batch: Batch, rows: Lanes) -> Batch:
    """A batch with the `wanted` attributes: its own, over those at `rows` of the running batch."""
    assert site.batch is not None
    passed = {key: value for key, value in batch.attributes.items() if key in wanted}
    for key, value in site.batch.attributes.items():
        if key in wanted and key not in passed:
            passed[key] = value if type(value) in _PLAIN else copied(site.meter, value, rows)
    site.meter.step(len(rows), len(passed))
    return Batch(batch.nodes, batch.shapes, passed)


def _roles(name: str, declared: Value) -> Column:
    if type(declared) is Cases:
        return np.array([role_of(name, option) for option in declared.options])[declared.codes]
    return int(role_of(name, declared))


def _doubt_attributes(site: Site, s: Shapes, asked: Goal | None, attributes: dict[str, Value]) -> None:
    """Warn of the doubtful values that could not be seen before the grammar ran."""
    assert isinstance(site.call, ast.Call)
    checked = {name for name, _, _ in written_out(site.call)}
    for name, value in attributes.items():
        if name not in checked and (expected := _expectation(site, asked, name)).can_doubt:
            codes, options = (value.codes, value.options) if type(value) is Cases else (0, (value,))
            site.meter.step(0, len(options))
            for code, option in enumerate(options):
                site.meter.charge(prices.WORD_DOUBTED, int(type(option) is str and expected.lacks(option)))
                if doubt := expected.doubt(kind_of(option), option if type(option) is str else None):
                    site.remark("warning", doubt[0], s.real & (codes == code), doubt[1])


def _expectation(site: Site, asked: Goal | None, name: str) -> Expectation:
    expectations = site.run.expectations
    before, found = expectations.work, expectations.of(asked, name)
    site.meter.charge(prices.RULE_FOLLOWED, expectations.work - before)
    return found


def _light(site: Site, s: Shapes, attributes: dict[str, Value]) -> dict[str, Value]:
    """A light's attributes, once they are known to make a valid one."""

    def color(value: Value) -> str:
        if not isinstance(value, str):
            raise Fault(f"a light's color must be a string, not {kind_of(value)}")
        return parse_color(value)

    intensity, reach = (numbers(site.meter, attributes[key]) for key in ("intensity", "range"))
    require((intensity >= 0) | (s.real ^ True), "a light's intensity cannot be negative, and this is {:g}", intensity)
    require((reach > 0) | (s.real ^ True), "a light's range must be above zero, not {:g}", reach)
    checked = {"color": by_case(site.meter, color, attributes["color"]), "intensity": intensity, "range": reach}
    return attributes | checked


def _check_attribute(name: str, value: Value, depth: int = 0) -> None:
    if depth >= 8:
        raise Fault(f"the attribute {name!r} holds lists nested too deeply")
    if type(value) is Cases:
        for option in value.options:
            _check_attribute(name, option, depth)
    elif type(value) is tuple or type(value) is Vectors:
        for item in value:
            _check_attribute(name, item, depth + 1)
    elif isinstance(value, tuple):
        hint = "attributes are numbers, flags, strings, materials, models, None and lists of these"
        raise Fault(f"the attribute {name!r} cannot hold {kind_of(value)}", hint)
