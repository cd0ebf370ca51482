"""An object's settings as an order."""

import json
import math
from collections.abc import Iterable
from contextlib import suppress

import bpy
from mathutils import Matrix

from ..core.errors import PlainError
from ..core.order import Form, GrammarText, Order, Table
from ..core.outlines import ORIGIN, footprints_table, geojson
from .frames import box_of, metres_per_unit, outlines_of, pivot_of
from .texts import absolute, grammar_of

#: Up to these, work is not estimated first: a box's longest side in metres, and a number of faces.
_SMALL_METRES, _SMALL_FACES = 60, 20


def order_of(source: bpy.types.Object, scene: bpy.types.Scene, address: str) -> tuple[Order, Matrix]:
    """Also the result's frame relative to the source, which may move before the result comes."""
    settings, metres = source.cityloom, metres_per_unit(scene)
    form = _form(settings)
    if settings.kind == "SPEC":
        path = absolute(_filled(settings.spec_file, "Choose a spec file."))
        order, frame = Order(spec_file=path, form=form), pivot_of(source, metres)
    elif settings.kind == "JOB":
        order, frame = Order(job=_filled(settings.job, "Choose a job."), form=form), pivot_of(source, metres)
    elif settings.kind == "BOX":
        size, frame = box_of(source, metres)
        table = _table(settings) | {"object": {"goal": _filled(settings.goal, "Name a goal."), "size": size}}
        order = Order(table, _grammars(settings, address), form=form, is_small=max(size) <= _SMALL_METRES)
    else:
        outlines, frame = outlines_of(source, metres)
        table = _table(settings) | {"footprints": footprints_table(_filled(settings.face_goal, "Name a goal."))}
        table["output"]["origin"] = ORIGIN
        tags = ({"height": round(settings.height * metres, 3)} if settings.height else {}) | _values(settings.tags)
        is_small = len(outlines) <= _SMALL_FACES
        order = Order(table, _grammars(settings, address), geojson(outlines, tags), form=form, is_small=is_small)
    return order, source.matrix_world.inverted_safe() @ frame


def _form(settings: bpy.types.PropertyGroup) -> Form:
    by = "" if settings.by == "COMBINED" else settings.by.lower()
    without = tuple(name.strip() for name in settings.without.split(",") if name.strip())
    return Form(int(settings.detail), by, without, settings.lightmap_uvs)


def _table(settings: bpy.types.PropertyGroup) -> Table:
    table = {
        "seed": settings.seed,
        "params": _values(settings.params),
        "interiors": {"enabled": settings.interiors},
        "output": {"lods": settings.detail != "0", "lights": settings.lights},
    }
    if settings.is_restricted:
        table["restrict"] = settings.restrict.replace(",", " ").split()
    return table


def _values(pairs: Iterable[bpy.types.PropertyGroup]) -> Table:
    return {pair.name.strip(): _value(pair.value) for pair in pairs if pair.name.strip()}


def _value(typed: str) -> object:
    """A flag, a number or a quoted string, and otherwise the text itself."""
    if typed.strip().lower() in ("true", "false"):
        return typed.strip().lower() == "true"
    with suppress(ValueError):
        return int(typed)
    with suppress(ValueError):
        if math.isfinite(number := float(typed)):
            return number
    with suppress(ValueError):
        if isinstance(quoted := json.loads(typed), str):
            return quoted
    return typed


def _grammars(settings: bpy.types.PropertyGroup, address: str) -> list[GrammarText | str]:
    unnamed = "Give each grammar its name in the repository."
    return [
        _filled(entry.reference, unnamed) if entry.kind == "REPOSITORY" else grammar_of(entry, address)
        for entry in settings.grammars
    ]


def _filled(text: str, otherwise: str) -> str:
    if not text.strip():
        raise PlainError(otherwise)
    return text.strip()
