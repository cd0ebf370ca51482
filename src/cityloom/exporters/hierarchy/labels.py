"""What a thing is called, and what its `extras` say."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.encode.objects import NODE_KEY
from cityloom.exporters.request import word
from cityloom.exporters.scene import SceneNode
from cityloom.results.treefile import Node, TreeFile

_PLAIN_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")


class ThingNames:
    """Names such as `House_lot_12_34` and `Tree3_tile_0_0`: a node's own, and the id of its start shape.

    Where that start has several of a name, they are numbered. So a name is unique in the city, in any letter case,
    and does not depend on what else is exported.
    """

    def __init__(self, tree: TreeFile) -> None:
        self._tree, self._words = tree, [plain_word(name)[:30] for name in tree.names]

    def of(self, row: int) -> str:
        own, (number, is_alone) = self._words[self._tree.name_numbers[row]], self._numbers[:, row]
        # "Wing 2" must not be taken for the second "Wing".
        numbered = f"{own}_{number}" if own[-1].isdigit() else own if is_alone else f"{own}{number}"
        return f"{numbered}_{_start_name(self._tree.id(row).partition(':')[0])}"

    @cached_property
    def _numbers(self) -> NDArray[np.intp]:
        """Shape (2, nodes): each one's number among those of its word and its start, and whether it is the only one."""
        tree = self._tree
        _, words = np.unique([one.lower() for one in self._words], return_inverse=True)
        keys = tree.nearest(tree.parents < 0).astype(np.int64) * len(words) + words[tree.name_numbers]
        rows = tree.order[np.argsort(keys[tree.order], kind="stable")]
        firsts, ends = (np.searchsorted(keys[rows], keys[rows], side) for side in ("left", "right"))
        found = np.empty((2, len(tree)), np.intp)
        found[:, rows] = np.arange(len(rows)) - firsts + 1, ends - firsts == 1
        return found


def plain_word(text: str) -> str:
    """As `word`, but a letter with an accent stays a letter."""
    return word("".join(one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one)))


def _start_name(start: str) -> str:
    if _PLAIN_ID.fullmatch(start):
        return start
    digest = hashlib.sha256(start.encode(errors="backslashreplace")).hexdigest()
    return f"{plain_word(start)[:24].lower()}-{digest[:8]}"


def extras_of(thing: SceneNode, node: Node, above: Node | None) -> dict[str, Any]:
    """Its attributes, but not those that the thing `above` it has too, and then what cityloom says of it."""
    known = above["attributes"] if above else {}
    attributes = {key: value for key, value in node["attributes"].items() if known.get(key) != value}
    said: dict[str, Any] = {"name": node["name"], "kind": thing.kind, "role": node["role"]}
    if body := thing.body:
        said |= {"class": body.label, "mass": body.mass, "moves": body.moves}
    if joint := thing.joint:
        said |= {"joint": joint.kind, "joint_low": joint.low, "joint_high": joint.high}
        said |= {f"joint_axis_{name}": value for name, value in zip("xyz", joint.axis, strict=True)}
    return flat(attributes | {NODE_KEY: node["id"]} | {f"cityloom_{key}": value for key, value in said.items()})


def flat(extras: Mapping[str, Any]) -> dict[str, Any]:
    """assimp aborts on a list, a table or a null. So the first two become JSON text, and the last is left out."""
    given = ((key, value) for key, value in extras.items() if value is not None)
    return {key: json.dumps(value) if isinstance(value, list | tuple | dict) else value for key, value in given}
