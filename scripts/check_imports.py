"""Import exported files into Blender, and compare what it holds with the result that they came from.

    cityloom export RESULT -o city.glb && cityloom export RESULT -o city.obj
    python scripts/check_imports.py RESULT city.glb city.obj

It needs Blender as a module (`pip install bpy`) and nothing of cityloom. RESULT is a folder, and each file an export
of all of it at full detail. It prints a line for each file, and exits with 1 if any differs.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np

#: In metres. The web profile rounds its vertices.
TOLERANCE = 0.01
Colors = set[tuple[str, tuple[float, ...], bool]]


def described(name: str, color: list[float], is_textured: bool) -> tuple[str, tuple[float, ...], bool]:
    """OBJ's names have no spaces, Blender numbers those that repeat, and it hides a textured material's colour."""
    plain = re.sub(r"[^A-Za-z0-9]+", "_", re.sub(r"\.[0-9]+$", "", name)).strip("_")
    return plain, () if is_textured else tuple(round(channel + 1e-4, 2) for channel in color), is_textured


def expected(result: Path) -> tuple[int, Any, Colors]:
    manifest = json.loads((result / "manifest.json").read_bytes())
    files = [file for shard in manifest["shards"] for file in shard["files"] if file.get("lod") == 0]
    colors = set()
    for file in files:
        data = (result / file["path"]).read_bytes()
        for material in json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")]).get("materials", ()):
            pbr = material["pbrMetallicRoughness"]
            colors.add(described(material["name"], pbr["baseColorFactor"], "baseColorTexture" in pbr))
    corners = np.array([file["bounds"] for file in files if "bounds" in file])
    return manifest["totals"]["triangles"], np.array([corners[:, 0].min(axis=0), corners[:, 1].max(axis=0)]), colors


def imported(path: Path) -> tuple[int, Any, Colors]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    (bpy.ops.import_scene.gltf if path.suffix == ".glb" else bpy.ops.wm.obj_import)(filepath=str(path))
    bpy.context.view_layer.update()
    triangles, ends, colors = 0, [], set()
    for thing in (thing for thing in bpy.context.scene.objects if thing.type == "MESH"):
        triangles += len(thing.data.loop_triangles)
        points, matrix = np.empty(3 * len(thing.data.vertices), np.float32), np.array(thing.matrix_world)
        thing.data.vertices.foreach_get("co", points)
        points = (points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])[:, [0, 2, 1]] * [1, 1, -1]  # it has z up
        ends += [points.min(axis=0), points.max(axis=0)]
    for material in bpy.data.materials:
        nodes = material.node_tree.nodes
        inputs = next(node for node in nodes if node.type == "BSDF_PRINCIPLED").inputs
        has_image = any(node.type == "TEX_IMAGE" and node.image and node.image.size[0] for node in nodes)
        color = [*inputs["Base Color"].default_value[:3], inputs["Alpha"].default_value]
        colors.add(described(material.name, color, inputs["Base Color"].is_linked and has_image))
    return triangles, np.array([np.min(ends, axis=0), np.max(ends, axis=0)]), colors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("result", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    (triangles, bounds, colors), failed = expected(arguments.result), False
    for path in arguments.files:
        found, corners, materials = imported(path)
        off = float(np.abs(corners - bounds).max())
        is_right = found == triangles and off <= TOLERANCE and materials == colors
        failed |= not is_right
        print(
            f"{path.name}: {'right' if is_right else 'WRONG'}: {found:,} of {triangles:,} triangles;",
            "{:.2f} x {:.2f} x {:.2f} m,".format(*corners[1] - corners[0]),
            f"corners within {1000 * off:.1f} mm; {len(materials & colors)} of {len(colors)} materials,",
            f"{sum(textured for *_, textured in materials)} with a texture",
            *sorted(materials ^ colors),
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
