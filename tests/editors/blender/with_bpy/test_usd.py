"""Blender's own importers find the same house in a USD as in a GLB."""

import subprocess
from collections import Counter
from pathlib import Path

import bpy
import numpy as np
import pytest

CITYLOOM = Path(__file__).parents[4] / ".venv" / "bin" / "cityloom"
SPEC = """object = { goal = "House", size = [12.8, 6, 9.6] }
interiors = { enabled = true }
output = { lights = true }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("usd")).joinpath("home.toml").write_text(SPEC)
    for words in ("generate home.toml -o home", *(f"export home -o home.{end}" for end in ("glb", "usdc", "usdz"))):
        subprocess.run([CITYLOOM, *words.split()], cwd=folder, check=True)
    return folder


def contents():
    """The bounds, the lights' places and watts, and each material's triangles and look."""
    points, lights, counts, looks = [], [], Counter(), {}
    for copy in bpy.context.evaluated_depsgraph_get().object_instances:
        matrix, data = np.array(copy.matrix_world), copy.object.data
        if copy.object.type == "LIGHT":
            lights.append(np.round([*matrix[:3, 3], data.energy], 2).tolist())
        elif copy.object.type == "MESH":
            points.append(np.array([vertex.co for vertex in data.vertices]) @ matrix[:3, :3].T + matrix[:3, 3])
            for slot, count in Counter(face.material_index for face in data.polygons).items():
                material = data.materials[slot].original
                name = material.name.lower().replace(" ", "_")
                counts[name] += count
                looks[name] = looks.get(name) or look_of(material)
    every = np.concatenate(points)
    return [*every.min(axis=0), *every.max(axis=0)], np.array(sorted(lights)), counts, looks


def look_of(material):
    """Its numbers, with -1 for each that a texture gives, and the sizes of its images."""
    nodes, numbers = material.node_tree.nodes, []
    inputs = next(node for node in nodes if node.type == "BSDF_PRINCIPLED").inputs
    for name in ("Base Color", "Metallic", "Roughness", "Alpha"):
        numbers += [-1] if inputs[name].is_linked else np.ravel(inputs[name].default_value)[:3].tolist()
    numbers += [
        channel * inputs["Emission Strength"].default_value for channel in inputs["Emission Color"].default_value[:3]
    ]
    sizes = sorted(side for node in nodes if node.type == "TEX_IMAGE" for side in node.image.size)
    return [*numbers, int(inputs["Normal"].is_linked), *sizes]


@pytest.mark.parametrize("ending", ["usdc", "usdz"])
def test_it_has_the_size_and_the_materials_of_the_glb(ending, folder):
    bpy.ops.import_scene.gltf(filepath=str(folder / "home.glb"))
    bounds, lights, counts, looks = contents()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.usd_import(filepath=str(folder / f"home.{ending}"), light_intensity_scale=1 / 683)
    usd_bounds, usd_lights, usd_counts, usd_looks = contents()
    assert usd_bounds == pytest.approx(bounds, abs=0.001)
    assert usd_lights == pytest.approx(lights, abs=0.011)
    assert usd_counts == counts
    assert usd_looks == {name: pytest.approx(look, abs=1e-4) for name, look in looks.items()}
    assert len(looks) > 20
    assert any(one.instance_collection for one in bpy.data.objects)
