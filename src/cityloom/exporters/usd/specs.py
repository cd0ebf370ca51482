"""Prims and properties, written straight into a layer. A stage would compose itself anew after each."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from pxr import Gf, Sdf, Vt

from cityloom.exporters.hierarchy.labels import plain_word
from cityloom.geometry.primitives import Floats

TYPES = Sdf.ValueTypeNames
#: A NUL would end a string in the file early, and half of a surrogate pair is no UTF-8.
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


class PrimNames:
    """Gives identifiers that differ in more than letter case, which Unreal ignores."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._last = {name.lower(): 1 for name in reserved}

    def new(self, text: str) -> str:
        name = plain = re.sub(r"^(?=\d)", "_", plain_word(text))
        while name.lower() in self._last:
            self._last[plain.lower()] += 1
            name = f"{plain}_{self._last[plain.lower()]}"
        self._last[name.lower()] = 1
        return name


def define(parent: Sdf.PrimSpec, name: str, schema: str) -> Sdf.PrimSpec:
    return Sdf.PrimSpec(parent, name, Sdf.SpecifierDef, schema)


def apply(prim: Sdf.PrimSpec, *schemas: str) -> None:
    earlier = prim.GetInfo("apiSchemas").prependedItems
    prim.SetInfo("apiSchemas", Sdf.TokenListOp.Create(prependedItems=[*earlier, *schemas]))


def attribute(
    prim: Sdf.PrimSpec, name: str, kind: Sdf.ValueTypeName, value: object = None, *, uniform: bool = False
) -> Sdf.AttributeSpec:
    made = Sdf.AttributeSpec(prim, name, kind, Sdf.VariabilityUniform if uniform else Sdf.VariabilityVarying)
    if value is not None:
        made.default = value
    return made


def relate(prim: Sdf.PrimSpec, name: str, targets: list[Sdf.Path]) -> None:
    Sdf.RelationshipSpec(prim, name, custom=False).targetPathList.explicitItems = targets


def vectors(rows: Any) -> Vt.Vec3fArray:
    return Vt.Vec3fArray.FromNumpy(np.ascontiguousarray(rows, np.float32))


def square(matrix: Floats) -> Floats:
    """A node's (4, 3) matrix as (4, 4)."""
    return np.column_stack([matrix, [0, 0, 0, 1]])


def quaternion(axes: Floats) -> Gf.Quatd:
    """The turn that takes x, y and z to these rows."""
    return Gf.Matrix3d(*axes.ravel().tolist()).ExtractRotation().GetQuat()


def place(prim: Sdf.PrimSpec, matrix: Floats) -> None:
    """As a move, a turn and a scale, which simulators write back to. Only a shear needs the whole (4, 4) matrix."""
    if (split := _turn_and_scale(tuple(matrix[:3, :3].ravel().tolist()))) is None:
        steps = [("xformOp:transform", TYPES.Matrix4d, Gf.Matrix4d(*matrix.ravel().tolist()))]
    else:
        steps = [
            ("xformOp:translate", TYPES.Double3, Gf.Vec3d(*matrix[3, :3].tolist())),
            ("xformOp:orient", TYPES.Quatd, split[0]),
            ("xformOp:scale", TYPES.Double3, split[1]),
        ]
    for step in steps:
        attribute(prim, *step)
    attribute(prim, "xformOpOrder", TYPES.TokenArray, [name for name, _, _ in steps], uniform=True)


@lru_cache(1024)
def _turn_and_scale(numbers: tuple[float, ...]) -> tuple[Gf.Quatd, Gf.Vec3d] | None:
    """None for a shear. Few turns occur, so they are remembered."""
    rows = np.reshape(numbers, (3, 3)) + 0.0  # -0 and 0 are one key, and must give the same bytes
    scale = np.linalg.norm(rows, axis=1) * [math.copysign(1, np.linalg.det(rows)), 1, 1]
    axes = rows / np.where(scale, scale, 1)[:, None]
    if abs(axes @ axes.T - np.eye(3)).max() > 1e-5:
        return None
    return quaternion(axes), Gf.Vec3d(*np.where(abs(scale - 1) < 1e-6, 1, scale).tolist())


def writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)


def keep_name(prim: Sdf.PrimSpec, text: str) -> None:
    if text != prim.name:
        prim.SetInfo("displayName", writable(text))
