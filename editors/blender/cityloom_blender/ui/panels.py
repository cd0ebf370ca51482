"""The sidebar's panels for the account and for the active object."""

import bpy
from bpy.types import Context, PropertyGroup, UILayout

from ..core import logins
from ..scene.ownership import root_of
from . import activities
from .command import active_source
from .preferences import OFFLINE, is_on_service, known_address, preferences
from .state import ACCOUNT, Report, state
from .status import draw_status, draw_text


class Sidebar(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "cityloom"


class AccountPanel(Sidebar):
    bl_idname, bl_label = "CITYLOOM_PT_account", "cityloom"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.row().prop(preferences(), "where", expand=True)
        row = layout.row(align=True)
        row.prop(preferences(), "address" if is_on_service() else "command", text="", placeholder="https://")
        row.operator("cityloom.refresh", text="", icon="FILE_REFRESH")
        if is_on_service():
            self._draw_login(context)
        draw_status(layout, context, ACCOUNT)

    def _draw_login(self, context: Context) -> None:
        if not bpy.app.online_access:
            draw_text(self.layout, context, OFFLINE, "ERROR")
            return
        if account := state.accounts.get(known_address()):
            column = self.layout.column(align=True)
            column.label(text=account["username"], icon="USER", translate=False)
            for line in logins.energy_lines(account):
                column.label(text=line)
        row = self.layout.row(align=True)
        row.operator("cityloom.log_in")
        if logins.has_login(known_address()):
            row.operator("cityloom.log_out")


class ObjectPanel(Sidebar):
    bl_idname, bl_label = "CITYLOOM_PT_object", "Generate"

    def draw(self, context: Context) -> None:
        layout = self.layout
        if not context.object:
            layout.label(text="Select an object, or add a box.")
            layout.operator("cityloom.add_box", icon="CUBE")
            return
        source = active_source(context)
        row = layout.row()
        row.label(text=source.name, icon="OBJECT_DATA", translate=False)
        row.operator("cityloom.add_box", text="", icon="ADD")
        layout.row().prop(source.cityloom, "kind", expand=True)
        is_on_faces = context.mode == "EDIT_MESH" and context.object == source
        _draw_settings(layout.column(), source.cityloom, "FACES" if is_on_faces else source.cityloom.kind)
        _draw_buttons(layout, source, "Generate on Selected Faces" if is_on_faces else "Generate")
        draw_status(layout, context, source.session_uid)


class Subpanel(Sidebar):
    bl_parent_id = "CITYLOOM_PT_object"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.object)


class GrammarsPanel(Subpanel):
    bl_idname, bl_label = "CITYLOOM_PT_grammars", "Grammars and Params"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.object and active_source(context).cityloom.kind in ("BOX", "FACES"))

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, active_source(context).cityloom
        for index, entry in enumerate(settings.grammars):
            row = layout.row(align=True)
            row.prop(entry, "kind", icon_only=True)
            row.prop(entry, {"FILE": "path", "TEXT": "text", "REPOSITORY": "reference"}[entry.kind], text="")
            if is_on_service() and entry.kind != "REPOSITORY":
                row.operator("cityloom.push_grammar", text="", icon="EXPORT").index = index
            _draw_remove(row, "grammars", index)
        row = layout.row(align=True)
        row.operator("cityloom.add_entry", text="Add Grammar", icon="ADD").to = "grammars"
        row.operator("cityloom.new_grammar", text="New", icon="FILE_NEW")
        _draw_pairs(layout, settings, "params", "Add Param")
        row = layout.row()
        row.prop(settings, "is_restricted")
        if settings.is_restricted:
            row.prop(settings, "restrict", text="")


class AttachmentsPanel(Subpanel):
    bl_idname, bl_label = "CITYLOOM_PT_attachments", "Attachments"

    def draw(self, context: Context) -> None:
        source = active_source(context)
        for index, entry in enumerate(source.cityloom.attachments):
            column = self.layout.column(align=True)
            row = column.row(align=True)
            row.prop(entry, "path", text="", placeholder="Window, or House/Door")
            _draw_remove(row, "attachments", index)
            row = column.row(align=True)
            row.prop(entry, "collection", text="")
            row.prop(entry, "fit", text="", icon="FULLSCREEN_ENTER")
        row = self.layout.row(align=True)
        row.operator("cityloom.add_entry", icon="ADD").to = "attachments"
        if source.session_uid not in activities.running:
            row.operator("cityloom.attach", icon="LINKED")


def _draw_settings(layout: UILayout, settings: PropertyGroup, kind: str) -> None:
    layout.use_property_split, layout.use_property_decorate = True, False
    names = {
        "BOX": ("goal", "seed", "detail", "interiors", "lights"),
        "FACES": ("face_goal", "seed", "height", "detail", "interiors", "lights"),
        "SPEC": ("spec_file", "detail"),
        "JOB": ("job", "detail"),
    }
    for name in (*names[kind], "by", "without", "lightmap_uvs"):
        layout.prop(settings, name)
    if kind == "FACES":
        _draw_pairs(layout, settings, "tags", "Add Tag")


def _draw_buttons(layout: UILayout, source: bpy.types.Object, label: str) -> None:
    row = layout.row(align=True)
    row.scale_y = 1.4
    if source.session_uid in activities.running:
        row.operator("cityloom.stop", icon="CANCEL")
    elif state.reports.get(source.session_uid, Report()).awaiting:
        row.operator("cityloom.generate", text="Generate Anyway", icon="PLAY").confirmed = True
        row.operator("cityloom.stop", text="", icon="X")
    else:
        row.operator("cityloom.generate", text=label, icon="PLAY")
        row.operator("cityloom.estimate", text="", icon="TIME")
        if root_of(source):
            row.operator("cityloom.clear", text="", icon="TRASH")


def _draw_pairs(layout: UILayout, settings: PropertyGroup, name: str, adding: str) -> None:
    for index, pair in enumerate(getattr(settings, name)):
        row = layout.row(align=True)
        row.prop(pair, "name", text="", placeholder="Name")
        row.prop(pair, "value", text="", placeholder="Value")
        _draw_remove(row, name, index)
    layout.operator("cityloom.add_entry", text=adding, icon="ADD").to = name


def _draw_remove(row: UILayout, name: str, index: int) -> None:
    button = row.operator("cityloom.remove_entry", text="", icon="X")
    button.of, button.index = name, index


CLASSES = (AccountPanel, ObjectPanel, GrammarsPanel, AttachmentsPanel)
