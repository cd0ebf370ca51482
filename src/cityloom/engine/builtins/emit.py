"""The operations that add to the parse tree: goals, marks and leaves."""

import numpy as np

from cityloom import limits
from cityloom.engine import shapes
from cityloom.engine.faults import Fault, LimitFault, require
from cityloom.engine.keys import Keys
from cityloom.engine.operators import kind_of
from cityloom.engine.primitives import BOX, QUAD, Primitive
from cityloom.engine.queue import Batch
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Derivation, Site, builtin
from cityloom.engine.tree import AttributeRun
from cityloom.engine.values import Cases, Column, Lanes, Value, columns, groups, take
from cityloom.grammar.kinds import Kind
from cityloom.grammar.program import GoalKey
from cityloom.rules import Material


@builtin
def goal(site: Site, s: Shapes, name: str, attributes: dict[str, Value]) -> None:
    asked = site.run.program.goals.get(GoalKey.of(name, site.module))
    if asked is None:
        raise Fault(f"no rule fulfils {name!r}")
    if made := _emit_nodes(site, s, asked.name, attributes):
        batch, rows = made
        assert site.batch is not None
        passed = {name: value for name, value in batch.attributes.items() if name in asked.attributes}
        for name, value in site.batch.attributes.items():
            if name in asked.attributes and name not in passed:
                passed[name] = take(value, rows)
        site.meter.add(values=len(rows) * columns(tuple(passed.values())) // 4)  # held only until their rule runs
        site.run.queue.put(asked, Batch(batch.nodes, batch.shapes, passed))


@builtin
def mark(site: Site, s: Shapes, name: str, attributes: dict[str, Value]) -> None:
    _emit_nodes(site, s, name, attributes)


@builtin
def fill(site: Site, s: Shapes, material: Material | Cases) -> None:
    x, y, z = s.size
    flat_axis = (x == 0) * 1 + (y == 0) * 2 + (z == 0) * 3  # 0 for a solid
    form = shapes.choose(s.real, flat_axis, 4)
    everywhere = np.ndim(form) == 0 or (form == form[0]).all()
    for code, lanes in [(int(np.max(form)), None)] if everywhere else groups(form):
        if code < 4:
            part, paint = (s, material) if lanes is None else take((s, material), lanes)
            upright = shapes.reorient(part, shapes.UPRIGHT_TURNS[code - 1]) if code else part
            emit_leaves(site, lanes, upright, QUAD if code else BOX, paint)


def emit_leaves(site: Site, lanes: Lanes | None, s: Shapes, primitive: Primitive, material: Material | Cases) -> None:
    """Add a leaf for each of some lanes, or for all of them. `s` and `material` hold only those."""
    assert site.batch is not None
    tree, rows = site.run.tree, site.frame.rows if lanes is None else site.frame.rows[lanes]
    site.meter.add(leaves=len(rows), vertices=len(rows) * len(primitive.positions))
    if isinstance(material, Cases):
        numbers: Column = np.array([tree.materials[option] for option in material.options])[material.codes]
    else:
        numbers = tree.materials[material]
    if len(tree.materials.items) > limits.MATERIALS:
        raise LimitFault("materials", limits.MATERIALS)
    scope = {"corner": s.corner, "size": s.size, "basis": s.basis}
    tree.leaves.append(
        len(rows), node=site.batch.nodes[rows], primitive=tree.primitives[primitive], material=numbers, **scope
    )


def _emit_nodes(site: Site, s: Shapes, name: str, attributes: dict[str, Value]) -> tuple[Batch, Lanes] | None:
    """Add a node for each real shape. Returns them, and the row of each one's parent in the running batch."""
    assert site.batch is not None
    for key, value in attributes.items():
        _check_attribute(key, value)
    keys, rows, values = site.keys(), site.frame.rows, tuple(attributes.values())
    if s.real is not True:
        lanes = np.flatnonzero(np.broadcast_to(s.real, site.frame.size))
        if not len(lanes):
            return None
        keys, rows, values, s = take((keys, rows, values, s._replace(real=True)), lanes)
    nodes, parents = site.run.tree.nodes.columns, site.batch.nodes[rows]
    depth = nodes.depth[parents] + 1
    if depth.max() > limits.TREE_DEPTH:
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
    scope = {"corner": s.corner, "size": s.size, "basis": s.basis}
    first = run.tree.nodes.append(count, name=run.tree.names[name], rule=-1, key=keys, **scope, **lineage)
    if attributes:
        run.tree.attributes.append(AttributeRun(first, count, attributes))
    return Batch(np.arange(first, first + count), s, attributes)


def _check_attribute(name: str, value: Value, depth: int = 0) -> None:
    require(depth < 8, f"the attribute {name!r} holds lists nested too deeply")
    if type(value) is Cases:
        for option in value.options:
            _check_attribute(name, option, depth)
    elif (kind := kind_of(value)) in (Kind.LIST, Kind.VECTOR):
        for item in value:
            _check_attribute(name, item, depth + 1)
    elif isinstance(value, tuple):
        hint = "attributes are numbers, flags, strings, materials, None and lists of these"
        raise Fault(f"the attribute {name!r} cannot hold {kind}", hint)
