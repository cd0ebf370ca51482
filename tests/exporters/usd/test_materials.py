"""Preview materials, and the images that they read."""

import io

import numpy as np
import pytest
from PIL import Image
from pxr import UsdGeom

from cityloom.assets.mapping import CLAMP, MIRROR, Mapping, Sampler, Transform
from cityloom.exporters.scene import SceneTexture
from tests.exporters.usd.scenes import WOOD, box, node, written
from tests.exporters.usd.stages import findings, opened, prims, surface_of

USES = ("color", "emission", "normal", "metallic_roughness", "occlusion")


def texture(use, strength=1, **mapping):
    return SceneTexture(use, f"shards/textures/{use}.png", Mapping(**mapping), strength)


def stage_with(folder, image=None, **fields):
    part = box((0, 0, 0), (1, 2, 3), WOOD._replace(**fields))
    part.vertices["second_uvs"] = part.vertices["uvs"] / 4
    path = written(folder, node("Box", "item", parts=[part]), image=image)
    assert findings(path) == []
    return opened(path)


def surface(stage):
    return surface_of(prims(stage, UsdGeom.Mesh)[0])


def feeding(shader, name):
    (found,), _ = shader.GetInput(name).GetConnectedSources()
    return found.source, found.sourceName


def test_every_use_of_a_texture(tmp_path):
    textures = tuple(texture(use, 0.25 if use == "occlusion" else 1) for use in USES)
    fields = {"color": (0.5, 0.25, 1), "emission": (4, 2, 0), "metallic": 0.5, "roughness": 0.75, "opacity": 0.5}
    stage, found = stage_with(tmp_path, textures=textures, alpha_mode="BLEND", **fields), {}
    for name in ("diffuseColor", "opacity", "emissiveColor", "normal", "roughness", "metallic", "occlusion"):
        reader, channels = feeding(surface(stage), name)
        file, space, scale, bias = (reader.GetInput(key).Get() for key in ("file", "sourceColorSpace", "scale", "bias"))
        ends = [(bias[at], bias[at] + scale[at]) for at in map("rgba".index, channels)]
        found[name] = file.path.removeprefix("./textures/"), channels, space, ends
    assert found == {
        "diffuseColor": ("color.png", "rgb", "sRGB", [(0, 0.5), (0, 0.25), (0, 1)]),
        "opacity": ("color.png", "a", "sRGB", [(0, 0.5)]),
        "emissiveColor": ("emission.png", "rgb", "sRGB", [(0, 4), (0, 2), (0, 0)]),
        "normal": ("normal.png", "rgb", "raw", [(-1, 1)] * 3),
        "roughness": ("metallic_roughness.png", "g", "raw", [(0, 0.75)]),
        "metallic": ("metallic_roughness.png", "b", "raw", [(0, 0.5)]),
        "occlusion": ("occlusion.png", "r", "raw", [(0.75, 1)]),
    }


@pytest.mark.parametrize(
    ("mode", "opacity", "threshold"), [("OPAQUE", 1, None), ("BLEND", 0.5, None), ("MASK", 0.5, 0.25)]
)
def test_opacity(mode, opacity, threshold, tmp_path):
    stage = stage_with(tmp_path, alpha_mode=mode, opacity=0.5, alpha_cutoff=0.25, textures=(texture("color"),))
    inputs = {one.GetBaseName(): one for one in surface(stage).GetInputs()}
    assert (inputs["opacity"].Get(), inputs["opacity"].HasConnectedSource()) == (opacity, mode != "OPAQUE")
    assert (inputs["opacityThreshold"].Get() if "opacityThreshold" in inputs else None) == threshold


def test_unlit_and_double_sided(tmp_path):
    stage = stage_with(tmp_path, unlit=True, double_sided=True, color=(1, 0.5, 0))
    assert [surface(stage).GetInput(name).Get() for name in ("diffuseColor", "emissiveColor")] == [
        (0, 0, 0),
        (1, 0.5, 0),
    ]
    assert UsdGeom.Mesh(prims(stage, UsdGeom.Mesh)[0]).GetDoubleSidedAttr().Get()


@pytest.mark.parametrize("uv_set", [0, 1])
def test_a_vertex_reads_the_same_texel_as_in_gltf(uv_set, tmp_path):
    mapping = {"transform": Transform((0.1, 0.3), 0.4, (2, 3)), "sampler": Sampler(wrap_s=CLAMP, wrap_t=MIRROR)}
    stage = stage_with(tmp_path, textures=(texture("color", uv_set=uv_set, **mapping),))
    reader, _ = feeding(surface(stage), "diffuseColor")
    moved, _ = feeding(reader, "st")
    primvar = feeding(moved, "in")[0].GetInput("varname").Get()
    st = np.array(UsdGeom.PrimvarsAPI(prims(stage, UsdGeom.Mesh)[0]).GetPrimvar(primvar).Get())
    scale, degrees, shift = (moved.GetInput(name).Get() for name in ("scale", "rotation", "translation"))
    # With v up, USD turns anticlockwise. With v down, glTF turns the other way.
    in_usd = (st * scale) @ [1, 1j] * np.exp(1j * np.radians(degrees)) + complex(*shift)
    uvs = box((0, 0, 0), (1, 2, 3)).vertices["uvs"] / (4 if uv_set else 1)
    in_gltf = (uvs * [2, 3]) @ [1, 1j] * np.exp(-0.4j) + (0.1 + 0.3j)
    assert in_usd == pytest.approx(in_gltf.conjugate() + 1j, abs=1e-5)
    assert [reader.GetInput(name).Get() for name in ("wrapS", "wrapT")] == ["clamp", "mirror"]


@pytest.mark.parametrize("strength", [0.5, 3])
def test_a_normal_maps_strength_goes_into_its_image(strength, tmp_path):
    Image.new("RGB", (2, 2), (200, 100, 230)).save(file := io.BytesIO(), "PNG")
    stage = stage_with(tmp_path, file.getvalue(), textures=(texture("normal", strength),))
    with Image.open(feeding(surface(stage), "normal")[0].GetInput("file").Get().resolvedPath) as image:
        x, y, z = np.subtract(image.getpixel((0, 0)), 127.5)
    assert (x / z, y / z) == pytest.approx(np.array([72.5, -27.5]) / 102.5 * strength, rel=0.03)
