"""Which objects were generated, and so may be replaced.

A result is an empty, the *root*, below its source object, with the parts and the attachments below it. Blender copies
an object's custom properties when the user duplicates it, but never its name, so each also records the name that it was
given. One that has another name, or another parent, is the user's, and so is all that lies below it.
"""

from collections import defaultdict

import bpy

from ..core.backend import Result
from ..core.errors import PlainError

PART, ATTACHMENT = "part", "attachment"
_FORMAT = 1
_ROOT, _CHILD = "cityloom_result", "cityloom_made"
#: In place of a parent's number, for a child of the root.
_TOP = -1


def root_of(source: bpy.types.Object) -> bpy.types.Object | None:
    roots = [child for child in source.children if _ROOT in child]
    return min(roots, key=lambda root: root[_ROOT].get("name") != root.name, default=None)


def root_above(thing: bpy.types.Object) -> bpy.types.Object | None:
    """The root that an object is, or lies below with only generated objects between."""
    while _ROOT not in thing and thing.parent and _CHILD in thing and _CHILD in thing.parent:
        thing = thing.parent
    return next((one for one in (thing, thing.parent) if one and _ROOT in one), None)


def source_of(thing: bpy.types.Object) -> bpy.types.Object:
    """The object whose settings made this one, or else itself."""
    root = root_above(thing) if _CHILD in thing or _ROOT in thing else None
    return root.parent if root and root.parent else thing


def result_of(root: bpy.types.Object) -> Result:
    if root[_ROOT].get("format") != _FORMAT:
        raise PlainError(f"{root.name} was made by a newer version of the cityloom extension. Update it.")
    return Result(root[_ROOT]["address"], root[_ROOT]["id"])


def record_result(root: bpy.types.Object, result: Result) -> None:
    root[_ROOT] = {"format": _FORMAT, "name": root.name, "address": result.address, "id": result.id}


def adopt(root: bpy.types.Object, children: list[bpy.types.Object], kind: str) -> None:
    """Put objects below the root, under the names and the parents that they have now."""
    collections = root.users_collection  # which searches the whole file
    numbers = {child: number for number, child in enumerate(children)}
    for child, number in numbers.items():
        child[_CHILD] = {"kind": kind, "number": number, "name": child.name, "above": numbers.get(child.parent, _TOP)}
        child.parent = child.parent or root
        for collection in collections:
            collection.objects.link(child)


def generated(root: bpy.types.Object, kind: str) -> list[bpy.types.Object]:
    marked = defaultdict(list)
    for one in bpy.data.objects:  # once, since `children` searches the whole file
        if _CHILD in one and one[_CHILD]["kind"] == kind:
            marked[one.parent, one[_CHILD].get("above", _TOP)].append(one)
    # Duplicating or appending a whole result renames all of it.
    tops = marked[root, _TOP]
    is_copy = bool(tops) and root[_ROOT]["name"] != root.name and not any(map(_has_its_name, tops))
    found: list[bpy.types.Object] = []
    parents = [(root, _TOP)]
    while parents:
        children = marked[parents.pop()]
        ours = {one[_CHILD]["number"]: one for one in reversed(children) if is_copy or _has_its_name(one)}
        found += ours.values()
        parents += [(one, number) for number, one in ours.items()]
    return found


def _has_its_name(thing: bpy.types.Object) -> bool:
    return bool(thing[_CHILD]["name"] == thing.name)


def remove(things: list[bpy.types.Object], heir: bpy.types.Object) -> None:
    """Delete objects, and the data that only they use. What the user put below them stays in place, below `heir`."""
    doomed = set(things)
    for orphan in [one for one in bpy.data.objects if one.parent in doomed and one not in doomed]:
        place = orphan.matrix_world.copy()
        orphan.parent = heir
        orphan.matrix_parent_inverse = heir.matrix_world.inverted_safe() @ place @ orphan.matrix_basis.inverted_safe()
    data = {thing.data for thing in things if thing.data}
    bpy.data.batch_remove(doomed)
    bpy.data.batch_remove([one for one in data if not one.users])
