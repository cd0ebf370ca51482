"""Render a result from a given camera with Blender's Cycles.

    python scripts/render.py RESULT -o picture.jpg --eye X Y Z --at X Y Z

It needs Blender as a module (`pip install bpy`) and nothing of cityloom, so it can have an environment of its own.
Points are in city coordinates.
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

#: The sky's colour from the horizon, at 0, to the zenith, at 1.
SKY = ((0.0, (0.74, 0.82, 0.92, 1)), (0.12, (0.33, 0.53, 0.92, 1)), (0.6, (0.2, 0.36, 0.78, 1)))
SKY_STRENGTH = 1.3


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    point: dict[str, Any] = {"type": float, "nargs": 3, "metavar": ("X", "Y", "Z"), "required": True}
    parser.add_argument("result", type=Path, help="a folder that `cityloom generate` wrote")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a .jpg or .png file")
    parser.add_argument("--eye", **point, help="where the camera is")
    parser.add_argument("--at", **point, help="what it looks at")
    parser.add_argument("--fov", type=float, default=55, help="degrees from left to right")
    parser.add_argument("--upright", action="store_true", help="shift the lens, so that verticals stay vertical")
    parser.add_argument("--size", type=int, nargs=2, default=(1600, 900), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--quick", action="store_true", help="denoise less finely, in a fraction of the time")
    parser.add_argument("--sun", type=float, nargs=2, default=(235, 38), metavar=("BEARING", "ELEVATION"))
    parser.add_argument("--exposure", type=float, default=0, help="in stops")
    parser.add_argument("--haze", type=float, help="the distance at which haze hides everything")
    parser.add_argument("--ground", type=float, nargs=3, default=(0.19, 0.23, 0.13), metavar=("R", "G", "B"))
    parser.add_argument("--lod", type=int, default=0, help="the level of detail")
    parser.add_argument("--layers", nargs="+", default=["exterior", "interior"])
    parser.add_argument("--within", type=float, default=math.inf, help="leave out shards more metres away than this")
    return parser.parse_args()


def from_city(x: float, y: float, z: float) -> Vector:
    """Blender has z up."""
    return Vector((x, -z, y))


def load(result: Path, layers: list[str], eye: list[float], within: float, lod: int) -> None:
    for shard in json.loads((result / "manifest.json").read_bytes())["shards"]:
        west, north, east, south = shard.get("area") or (eye[0], eye[2], eye[0], eye[2])
        if math.hypot(max(west - eye[0], 0, eye[0] - east), max(north - eye[2], 0, eye[2] - south)) <= within:
            for file in shard["files"]:
                if file["layer"] in layers and file.get("lod") == lod:
                    bpy.ops.import_scene.gltf(filepath=str(result / file["path"]))


def add(data: bpy.types.ID, place: Vector, forward: Vector) -> bpy.types.Object:
    made = bpy.data.objects.new(data.name, data)
    made.location, made.rotation_euler = place, forward.to_track_quat("-Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(made)
    return made


def add_land(color: list[float]) -> None:
    """Plain ground out to the horizon, a little below all that has been loaded."""
    bpy.context.view_layer.update()
    meshes = [one for one in bpy.data.objects if one.type == "MESH"]
    lowest = min(((one.matrix_world @ Vector(corner)).z for one in meshes for corner in one.bound_box), default=0)
    bpy.ops.mesh.primitive_plane_add(size=40_000, location=(0, 0, lowest - 0.1))
    land = bpy.data.materials.new("land")
    surface = land.node_tree.nodes["Principled BSDF"].inputs
    surface["Base Color"].default_value, surface["Roughness"].default_value = (*color, 1), 1
    bpy.context.object.data.materials.append(land)


def add_daylight(bearing: float, elevation: float) -> None:
    sun = bpy.data.lights.new("sun", "SUN")
    sun.energy, sun.color, sun.angle = 5.5, (1, 0.92, 0.8), math.radians(1)
    around, up = math.radians(bearing), math.radians(elevation)
    add(sun, Vector(), -Vector((math.sin(around) * math.cos(up), math.cos(around) * math.cos(up), math.sin(up))))

    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    nodes, links = world.node_tree.nodes, world.node_tree.links
    direction, axes, ramp = (nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "SeparateXYZ", "ValToRGB"))
    ramp.color_ramp.elements.new(0.5)
    for stop, (height, color) in zip(ramp.color_ramp.elements, SKY, strict=True):
        stop.position, stop.color = height, color
    links.new(direction.outputs["Generated"], axes.inputs[0])
    links.new(axes.outputs["Z"], ramp.inputs[0])
    links.new(ramp.outputs[0], nodes["Background"].inputs["Color"])
    nodes["Background"].inputs["Strength"].default_value = SKY_STRENGTH


def add_haze(distance: float) -> None:
    """Fade every surface into the horizon's colour, which is far quicker than tracing a volume."""
    for material in bpy.data.materials:
        nodes, links = material.node_tree.nodes, material.node_tree.links
        surface = next(node for node in nodes if node.type == "OUTPUT_MATERIAL").inputs["Surface"]
        camera, share, air, mix = (
            nodes.new(f"ShaderNode{kind}") for kind in ("CameraData", "MapRange", "Emission", "MixShader")
        )
        share.inputs["From Min"].default_value, share.inputs["From Max"].default_value = distance / 15, distance
        air.inputs["Color"].default_value, air.inputs["Strength"].default_value = SKY[0][1], SKY_STRENGTH
        links.new(camera.outputs["View Distance"], share.inputs["Value"])
        for source, target in zip(
            (share.outputs[0], surface.links[0].from_socket, air.outputs[0]), mix.inputs, strict=True
        ):
            links.new(source, target)
        links.new(mix.outputs[0], surface)
        material.cycles.emission_sampling = "NONE"


def add_camera(eye: Vector, at: Vector, fov: float, upright: bool) -> None:
    camera, forward = bpy.data.cameras.new("camera"), at - eye
    camera.angle, camera.clip_start, camera.clip_end = math.radians(fov), 0.05, 30_000
    if upright:
        camera.shift_y = forward.z / forward.xy.length / (2 * math.tan(camera.angle / 2))
        forward.z = 0
    bpy.context.scene.camera = add(camera, eye, forward)


def render(output: Path, size: tuple[int, int], samples: int, exposure: float, quick: bool) -> None:
    scene = bpy.context.scene
    if quick:
        scene.cycles.denoising_prefilter = scene.cycles.denoising_quality = "FAST"
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces = samples, 4
    scene.cycles.caustics_reflective = scene.cycles.caustics_refractive = False
    scene.view_settings.view_transform, scene.view_settings.exposure = "AgX", exposure
    scene.view_settings.look = "AgX - Medium High Contrast"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.image_settings.file_format = "PNG" if output.suffix.lower() == ".png" else "JPEG"
    scene.render.image_settings.quality = 82
    scene.render.filepath = str(output.resolve())
    bpy.ops.render.render(write_still=True)


def main() -> None:
    given = arguments()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    load(given.result, given.layers, given.eye, given.within, given.lod)
    add_land(given.ground)
    add_daylight(*given.sun)
    if given.haze:
        add_haze(given.haze)
    add_camera(from_city(*given.eye), from_city(*given.at), given.fov, given.upright)
    render(given.output, given.size, given.samples, given.exposure, given.quick)


if __name__ == "__main__":
    main()
