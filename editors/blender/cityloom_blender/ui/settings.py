# mypy: disable-error-code="valid-type"
"""What an object generates. These are saved in the .blend file, as `object.cityloom`."""

import re
from collections.abc import Iterator

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, PropertyGroup

from .state import state

#: Since 4.5, a path must say that it may start from the .blend file.
_PATH = {"subtype": "FILE_PATH"} | ({"options": {"PATH_SUPPORTS_BLEND_RELATIVE"}} if bpy.app.version >= (4, 5) else {})
_Choices = Iterator[tuple[str, str]]


def _goals(settings: PropertyGroup, context: Context, typed: str) -> _Choices:
    texts = (entry.text for entry in settings.grammars if entry.text)
    yield from (
        (goal, text.name) for text in texts for goal in re.findall(r'@rule\(\s*"([^"_][^"]*)"', text.as_string())
    )
    yield from ((goal["name"], "") for goal in state.choices.get("goals", ()))


def _params(pair: PropertyGroup, context: Context, typed: str) -> _Choices:
    return ((param["name"], str(param["default"])) for param in state.choices.get("params", ()))


def _jobs(settings: PropertyGroup, context: Context, typed: str) -> _Choices:
    return ((job["id"], "{goal}, {size}".format_map(job["summary"])) for job in state.choices.get("jobs", ()))


class CityloomParam(PropertyGroup):
    name: StringProperty(name="Name", search=_params)
    value: StringProperty(name="Value", description="A number, true, false or text")


class CityloomTag(PropertyGroup):
    name: StringProperty(name="Tag", description="A property of the footprints, such as building or roof:shape")
    value: StringProperty(name="Value")


class CityloomGrammar(PropertyGroup):
    kind: EnumProperty(
        name="From",
        items=[
            ("FILE", "File", "A .py file, which is read each time", "FILE_SCRIPT", 0),
            ("TEXT", "Text Block", "A text of this .blend file", "TEXT", 1),
            ("REPOSITORY", "Repository", "A grammar on the service", "URL", 2),
        ],
    )
    path: StringProperty(name="File", **_PATH)
    text: PointerProperty(name="Text Block", type=bpy.types.Text)
    reference: StringProperty(name="Name", description="owner/name, or owner/name@3 for one version")


class CityloomAttachment(PropertyGroup):
    path: StringProperty(name="Nodes", description="A node's name, or a path such as House/Window; * is any name")
    collection: PointerProperty(name="Collection", type=bpy.types.Collection)
    fit: BoolProperty(name="Fit", description="Stretch the collection over each node's box")


class CityloomSettings(PropertyGroup):
    kind: EnumProperty(
        name="Generate",
        items=[
            ("BOX", "Box", "A goal in this object's box. Its front is the object's -Y"),
            ("FACES", "Faces", "A building on the outline of each face that you select in Edit Mode"),
            ("SPEC", "Spec", "A spec file, at this object's origin"),
            ("JOB", "Job", "A job of the service, at this object's origin"),
        ],
    )
    goal: StringProperty(name="Goal", description="What to ask the grammars for", default="House", search=_goals)
    face_goal: StringProperty(name="Goal", description="What to ask of each face", default="Footprint", search=_goals)
    seed: IntProperty(name="Seed", description="Another seed gives another result")
    height: FloatProperty(name="Height", description="At 0 the grammar chooses", min=0, subtype="DISTANCE")
    tags: CollectionProperty(type=CityloomTag)
    params: CollectionProperty(type=CityloomParam)
    grammars: CollectionProperty(type=CityloomGrammar)
    is_restricted: BoolProperty(name="Restrict", description="Take other rules only from the sources that you list")
    restrict: StringProperty(
        name="Sources", description="Any of mine, team:NAME, library and shared", default="library"
    )
    interiors: BoolProperty(name="Interiors", description="Give buildings rooms and furniture")
    lights: BoolProperty(name="Lights", description="Make a point light of each Light mark")
    detail: EnumProperty(
        name="Detail",
        items=[
            ("0", "Full", "Everything"),
            ("1", "Middle", "Walls and windows, without small things or interiors"),
            ("2", "Coarse", "Masses and roofs"),
        ],
    )
    by: EnumProperty(
        name="Objects",
        items=[
            ("COMBINED", "Combined", "A few large meshes, which are quickest to load and to draw"),
            ("BUILDING", "By Building", "An object for each building, at its own pivot"),
            ("ITEM", "By Item", "Objects for floors, rooms, furniture and moving parts too"),
        ],
    )
    without: StringProperty(name="Without", description="Names of nodes to leave out, with commas between them")
    lightmap_uvs: BoolProperty(name="Lightmap UVs", description="Add a second UV map with no overlaps, for baking")
    spec_file: StringProperty(name="Spec", description="A TOML or JSON spec", **_PATH)
    job: StringProperty(name="Job", description="A job's id. Refresh the account to list your newest", search=_jobs)
    attachments: CollectionProperty(type=CityloomAttachment)


CLASSES = (CityloomParam, CityloomTag, CityloomGrammar, CityloomAttachment, CityloomSettings)
