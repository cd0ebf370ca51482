"""Users' models: reading one, and standing it on a shape."""

from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.conventions import Conventions
from cityloom.assets.ground import footing, surface_height
from cityloom.assets.model import LoadedModel
from cityloom.base import limits
from cityloom.base.roles import Role
from cityloom.engine import prices
from cityloom.engine.builtins.nodes import emit_marks
from cityloom.engine.builtins.outlines import inner_box
from cityloom.engine.faults import Fault, require
from cityloom.engine.operators import as_list, kind_of, listed
from cityloom.engine.reservations import settled
from cityloom.engine.shapes import TINY, Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.tree import Placements
from cityloom.engine.values import Column, Flags, Value, Vectors, choose, plain
from cityloom.geometry.primitives import Floats

MODEL_NODE = "Model"
#: In metres: from what length a model is too large for a room, or may be for its shape, and up to which it is a speck.
_HUGE_INDOORS, _HUGE, _SPECK = 10.0, 20.0, 0.03
#: In metres: a shape as high as this is a space for a model, and a lower one may be its plinth.
_HEADROOM = 2.0


@builtin
def model(site: Site, path: str, simpler: Value, unit: str, up: str, pivot: str) -> LoadedModel:
    require(site.batch is None, "a model must be read at the top of the grammar", hint="assign it to a constant")
    versions, paths = as_list(listed(site.meter, simpler)), [path]
    if len(versions) > limits.SIMPLER_VERSIONS:
        raise Fault(f"a model may have at most {limits.SIMPLER_VERSIONS} simpler versions")
    for other in versions:
        if not isinstance(other, str):
            raise Fault(f"a simpler version is a file's name, not {kind_of(other)}")
        paths.append(other)
    frame = Conventions(unit, up, pivot)
    full, *others = (site.run.assets.model(site.module.source.name, name, frame) for name in paths)
    site.run.usage.files.update(zip(paths, (full, *others), strict=True))
    return replace(full, simpler=tuple(site.run.assets.stand_in(other, full) for other in others)) if others else full


def model_property(site: Site, model: LoadedModel, name: str) -> Vectors | float:
    if name == "has_unit":
        return model.has_unit
    if measure := {"surface": surface_height, "tile_size": footing}.get(name):
        site.meter.charge_for_miss(prices.TRIANGLE_MEASURED, model.triangle_count, measure, model)
    if name == "surface":
        return surface_height(model) - model.pivot[1]
    low, high = footing(model) if name == "tile_size" else model.bounds
    return Vectors(*(low - model.pivot if name == "corner" else high - low).tolist())


@builtin
def place(site: Site, s: Shapes, model: LoadedModel, fit: str) -> None:
    s = inner_box(site, s)
    if fit == "tile":
        site.meter.charge_for_miss(prices.TRIANGLE_MEASURED, model.triangle_count, footing, model)
    low, high = model.bounds
    own_size = (high - low).tolist()
    base = Vectors(s.middle.x, s.corner.y, s.middle.z)
    fitted = footing(model) if fit == "tile" else model.bounds
    fitted_size = np.ptp(fitted, axis=0).tolist()
    scale = Vectors(1.0, 1.0, 1.0) if fit == "own" else _scale(s, fitted_size, evenly=fit == "inside")
    size = Vectors(*(side * factor for side, factor in zip(own_size, scale, strict=True)))
    if fit == "own":
        corner = Vectors(*(at + offset for at, offset in zip(base, (low - model.pivot).tolist(), strict=True)))
        corner, is_too_large = settled(site.run.reserved, site.bases, s, corner, size)
        message = f"{model.name!r} is larger than the place that was reserved for it, and may block a way"
        site.remark("warning", message, is_too_large, 'reserve the model\'s size, or use fit="inside"')
    else:
        x, _, z = (fitted[0] - low + np.ptp(fitted, axis=0) / 2).tolist()
        corner = Vectors(base.x - x * scale.x, base.y, base.z - z * scale.z)

    def in_city(point: Floats) -> tuple[Column, ...]:
        """Where a point goes that is measured like the model's vertices."""
        moved = (at + offset * factor for at, offset, factor in zip(corner, (point - low).tolist(), scale, strict=True))
        return tuple(plain(np.round(at, 9)) for at in site.in_city(s.basis, Vectors(*moved)))

    # An engine's prefab of the file has the file's own origin.
    origin = in_city(np.zeros(3))
    pivot = in_city(np.negative(model.origin)) if any(model.origin) else origin
    attributes: dict[str, Value] = {"model": model.name, "pivot": pivot, "scale": tuple(scale)}
    _remark_on(site, s, model, keeps_size=fit == "own")
    if batch := emit_marks(site, s._replace(corner=corner, size=size), MODEL_NODE, attributes):
        count = len(batch.nodes)
        site.meter.add(leaves=count, objects=count)
        made_for = site.each(s.real)
        pivots, scales = (np.stack([site.each(row)[made_for] for row in rows]) for rows in (origin, scale))
        site.run.tree.placements.append(Placements(model, batch.nodes, pivots, scales))


def _remark_on(site: Site, s: Shapes, model: LoadedModel, keeps_size: bool) -> None:
    for version in (model, *model.simpler):
        for message, hint in version.warnings:
            site.remark("warning", message, s.real, hint)
    if keeps_size and not model.has_unit:
        size = np.ptp(model.bounds, axis=0).tolist()
        message = f"{model.name!r} is {max(size):,.{0 if max(size) > 1 else 4}f} m long, which does not suit its place"
        hint = 'give its unit, such as unit="cm", or unit="m" if that is right'
        site.remark("warning", message, s.real & _is_out_of_scale(site, s, *size), hint)


def _is_out_of_scale(site: Site, s: Shapes, x: float, y: float, z: float) -> Flags:
    """Whether a model of this size is unlikely to be in metres. A tower may well be far higher than its lot is wide."""
    length = max(x, y, z)
    if length <= _HUGE_INDOORS:
        return length < _SPECK
    width = np.maximum(s.size.x, s.size.z)
    is_wide = (width > 0) & ((max(x, z) > 2 * width) | (length > 10 * np.maximum(width, s.size.y)))
    is_high = (s.size.y >= _HEADROOM) & (y > 10 * s.size.y)
    return plain(((is_wide | is_high) & (length > _HUGE)) | _is_in_room(site))


def _is_in_room(site: Site) -> NDArray[np.bool_]:
    tree, nodes = site.run.tree, site.nodes
    site.meter.charge(prices.PART_COPIED, len(tree.names.items))
    found = np.zeros(len(nodes), bool)
    while (has_parent := tree.nodes.columns.parent[nodes] >= 0).any():
        site.meter.step(len(nodes), 1)
        found |= tree.nodes.columns.role[nodes] == Role.ROOM
        nodes = np.where(has_parent, tree.nodes.columns.parent[nodes], nodes)
    return found


def _scale(s: Shapes, own_size: list[float], evenly: bool) -> Vectors:
    """An axis along which the shape or the model is flat says nothing, and takes the least of the others' scales."""
    ratios: list[Column] = [
        choose(side > 0, side / own, np.inf) if own > TINY else np.inf
        for side, own in zip(s.size, own_size, strict=True)
    ]
    least = plain(reduce(np.minimum, ratios))
    least = choose(least < np.inf, least, 1.0)
    return Vectors(*(least if evenly else choose(ratio < np.inf, ratio, least) for ratio in ratios))
