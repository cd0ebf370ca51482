"""Users' models: reading one, and standing it on a shape."""

from dataclasses import replace
from functools import reduce

import numpy as np

from cityloom import limits
from cityloom.assets.model import Model
from cityloom.engine.builtins.nodes import emit_nodes
from cityloom.engine.cuts import TINY
from cityloom.engine.faults import Fault, require
from cityloom.engine.operators import kind_of, listed
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.tree import Placements
from cityloom.engine.values import Column, Value, choose, plain
from cityloom.rules import Vector

MODEL_NODE = "Model"


@builtin
def model(site: Site, path: str, simpler: Value) -> Model:
    require(site.batch is None, "a model must be read at the top of the grammar", hint="assign it to a constant")
    paths = listed(site.meter, simpler)
    require(
        len(paths) <= limits.SIMPLER_VERSIONS, f"a model may have at most {limits.SIMPLER_VERSIONS} simpler versions"
    )
    for other in paths:
        if type(other) is not str:
            raise Fault(f"a simpler version is a file's name, not {kind_of(other)}")
    full, *others = (site.run.assets.model(site.module.source.name, name) for name in (path, *paths))
    site.run.usage.files.update(zip((path, *paths), (full, *others), strict=True))
    return replace(full, simpler=tuple(others)) if others else full


def model_property(model: Model, name: str) -> Vector:
    low, high = model.bounds
    return Vector(*(high - low if name == "size" else low).tolist())


@builtin
def place(site: Site, s: Shapes, model: Model, fit: str) -> None:
    low, own_size = model_property(model, "corner"), model_property(model, "size")
    base = Vector(s.middle.x, s.corner.y, s.middle.z)
    scale = Vector(1.0, 1.0, 1.0) if fit == "own" else _scale(s, own_size, evenly=fit == "inside")
    size = Vector(*(side * factor for side, factor in zip(own_size, scale, strict=True)))
    if fit == "own":
        corner = Vector(*(pivot + offset for pivot, offset in zip(base, low, strict=True)))
    else:
        corner = Vector(base.x - size.x / 2, base.y, base.z - size.z / 2)
    pivot = site.in_city(
        s.basis, Vector(*(at - offset * factor for at, offset, factor in zip(corner, low, scale, strict=True)))
    )
    attributes = {"model": model.name, "pivot": tuple(plain(np.round(at, 9)) for at in pivot), "scale": tuple(scale)}
    if made := emit_nodes(site, s._replace(corner=corner, size=size), MODEL_NODE, attributes):
        batch, _ = made
        count = len(batch.nodes)
        site.meter.add(leaves=count, objects=count)
        pivots, scales = (
            np.stack([np.broadcast_to(row, count) for row in batch.attributes[key]]) for key in ("pivot", "scale")
        )
        site.run.tree.placements.append(Placements(model, batch.nodes, pivots, scales))


def _scale(s: Shapes, own_size: Vector, evenly: bool) -> Vector:
    """An axis along which the shape or the model is flat says nothing, and takes the least of the others' scales."""
    ratios: list[Column] = [
        choose(side > 0, side / own, np.inf) if own > TINY else np.inf
        for side, own in zip(s.size, own_size, strict=True)
    ]
    least = plain(reduce(np.minimum, ratios))
    least = choose(least < np.inf, least, 1.0)
    return Vector(*(least if evenly else choose(ratio < np.inf, ratio, least) for ratio in ratios))
