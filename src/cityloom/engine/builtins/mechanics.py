"""Joints and bodies. Both become attributes of a node, which `results/mechanics.py` reads."""

import numpy as np

from cityloom.base import limits
from cityloom.base.mechanics import (
    CLASS,
    FACES,
    HEAVIEST,
    HINGE,
    LIGHTEST,
    LONGEST_TRAVEL,
    MASS,
    MOVES,
    SLIDE,
    WIDEST_TURN,
)
from cityloom.engine import operators, prices
from cityloom.engine.faults import require
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Column, Value, columns, take


@builtin
def hinge(
    site: Site, edge: str, low: Column, high: Column, toward: str | None, x: Column, y: Column, z: Column
) -> Value:
    _check_limits(HINGE, low, high, WIDEST_TURN, "degrees")
    toward = toward or ("top" if edge in ("front", "back") else "front")
    if edge in FACES:
        message = f"a hinge lies where two faces meet, and the {edge} does not meet the {toward}"
        require(not np.dot(FACES[edge], FACES[toward]), message, hint="give `toward` the side to which it opens")
    for shift in (x, y, z):
        message = f"a hinge may be shifted by at most {LONGEST_TRAVEL:,} m, not {{:g}}"
        require(np.abs(shift) <= LONGEST_TRAVEL, message, shift)
    return HINGE, edge, low, high, toward, x, y, z


@builtin
def slide(site: Site, toward: str, low: Column, high: Column) -> Value:
    _check_limits(SLIDE, low, high, LONGEST_TRAVEL, "m")
    return SLIDE, toward, low, high


@builtin
def body(site: Site, s: Shapes, label: str, mass: Column, moves: Value) -> None:
    nodes, is_plain = site.nodes, bool(label.strip()) and len(label) <= limits.NAME_LENGTH
    require(is_plain, f"a body needs a class of 1 to {limits.NAME_LENGTH} characters")
    is_possible = (mass >= LIGHTEST) & (mass <= HEAVIEST) | (s.real ^ True)
    require(is_possible, f"a body's mass must be from {LIGHTEST:g} to {HEAVIEST:,.0f} kg, not {{:g}}", mass)
    # A node keeps the last that is said of it, as when the turns of a loop each say something.
    lanes = site.each(s.real).nonzero()[0][::-1]
    site.meter.charge(prices.BODY, len(lanes))
    nodes, last = np.unique(nodes[lanes], return_index=True)
    if len(nodes):
        values = take((label, mass, operators.truth(site.meter, moves)), lanes[last])
        site.meter.add(values=len(nodes) * (1 + columns(values)))
        site.run.tree.underlays.append((nodes, dict(zip((CLASS, MASS, MOVES), values, strict=True))))


def _check_limits(kind: str, low: Column, high: Column, most: float, unit: str) -> None:
    hint = "0 is the pose in which the part is drawn, so one that is drawn open has a low limit below 0"
    require(low <= 0, f"a {kind}'s limits must hold 0, and its low one is {{:g}}", low, hint=hint)
    require(high >= 0, f"a {kind}'s limits must hold 0, and its high one is {{:g}}", high, hint=hint)
    for limit in (low, high):
        require(np.abs(limit) <= most, f"a {kind}'s limits must be within {most:,} {unit} of 0, not {{:g}}", limit)
