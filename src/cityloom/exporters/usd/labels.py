"""What a prim says of its node: its name, its model kind, its semantic labels and its custom data."""

import json

from pxr import Sdf

from cityloom.exporters.scene import SceneNode
from cityloom.exporters.usd.specs import TYPES, PrimNames, apply, attribute, keep_name, writable

_RENAMED = "cityloom_keys"


def describe(prim: Sdf.PrimSpec, node: SceneNode, in_component: bool) -> bool:
    """Returns whether its children are inside a component, and so cannot be models themselves."""
    keep_name(prim, node.name)
    if node.extras:
        prim.customData = _custom_data(node.extras)
    room = node.extras.get("room_type") if node.kind == "room" else None
    labels = {"class": node.body.label if node.body else None, "room": room, "kind": node.kind}
    if node.kind != "shard":
        labels["class"] = labels["class"] or node.kind
        for taxonomy, label in labels.items():
            if label:
                apply(prim, f"SemanticsLabelsAPI:{taxonomy}")
                attribute(prim, f"semantics:labels:{taxonomy}", TYPES.TokenArray, [writable(str(label))])
    if not node.kind:
        return True
    if in_component:
        prim.kind = "subcomponent"
    elif node.kind in ("item", "part") or not any(child.kind for child in node.children):
        prim.kind = "component"
    else:
        prim.kind = "assembly" if node.kind == "building" else "group"
    return prim.kind not in ("assembly", "group")


def _custom_data(extras: dict[str, object]) -> dict[str, object]:
    """A key must be an identifier. One such as "building:levels" is renamed, and `cityloom_keys` says what it was."""
    kept = {key: key for key in extras if key.isascii() and key.isidentifier()}
    names = PrimNames([*kept, _RENAMED])
    renamed = {names.new(key): key for key in extras if key not in kept}
    data = {name: _custom(extras[key]) for name, key in (kept | renamed).items()}
    return data | ({_RENAMED: {name: writable(key) for name, key in renamed.items()}} if renamed else {})


def _custom(value: object) -> object:
    """As it is, if USD has its type, and otherwise as JSON."""
    if isinstance(value, str):
        return writable(value)
    return value if isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63) else json.dumps(value)
