"""UsdPreviewSurface networks, and the images that they read."""

import io
import math
from collections.abc import Callable

from PIL import Image
from pxr import Gf, Sdf

from cityloom.assets.mapping import CLAMP, MIRROR, REPEAT, Mapping, Transform
from cityloom.exporters import ExportFiles
from cityloom.exporters.scene import SceneMaterial, SceneTexture
from cityloom.exporters.usd.specs import TYPES, PrimNames, attribute, define, keep_name

#: The primvars of the first and the second set of UVs.
UV_SETS = ("st", "st1", "st2")
_WRAPS = {REPEAT: "repeat", CLAMP: "clamp", MIRROR: "mirror"}


class MaterialLibrary:
    """What an export's layers share: a material has one name in all, and an image is written once."""

    def __init__(self) -> None:
        self._names, self._given = PrimNames(), dict[SceneMaterial, str]()
        self._images: dict[str, SceneTexture] = {}
        self._written: set[str] = set()

    def name_of(self, material: SceneMaterial) -> str:
        if material not in self._given:
            self._given[material] = self._names.new(material.name)
            self._images |= {_file(texture): texture for texture in material.textures}
        return self._given[material]

    def new_images(self, read: Callable[[str], bytes]) -> ExportFiles:
        for file in sorted(self._images.keys() - self._written):
            texture = self._images[file]
            self._written.add(file)
            yield file, [_scaled(read(texture.path), texture.strength) if _is_scaled(texture) else read(texture.path)]


def write_material(parent: Sdf.PrimSpec, name: str, material: SceneMaterial, folder: str) -> None:
    """`folder` leads from the layer to the export's own."""
    prim = define(parent, name, "Material")
    keep_name(prim, material.name)
    surface = _shader(prim, "Surface", "UsdPreviewSurface")
    _connect(attribute(prim, "outputs:surface", TYPES.Token), attribute(surface, "outputs:surface", TYPES.Token))
    is_opaque = material.alpha_mode == "OPAQUE"
    opacity = 1.0 if is_opaque else material.opacity
    # There is no unlit surface, so that is a black one which glows.
    diffuse, glow = ((0, 0, 0), material.color) if material.unlit else (material.color, material.emission)
    inputs = {
        name: attribute(surface, f"inputs:{name}", kind, value)
        for name, kind, value in (
            ("diffuseColor", TYPES.Color3f, Gf.Vec3f(*diffuse)),
            ("emissiveColor", TYPES.Color3f, Gf.Vec3f(*glow)),
            ("metallic", TYPES.Float, float(material.metallic)),
            ("roughness", TYPES.Float, float(material.roughness)),
            ("opacity", TYPES.Float, float(opacity)),
        )
    }
    if material.alpha_mode == "MASK":
        attribute(surface, "inputs:opacityThreshold", TYPES.Float, float(material.alpha_cutoff))
    for texture in material.textures:
        if material.unlit and texture.use != "color":
            continue
        scale, bias = (1.0, 1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 0.0)
        if texture.use == "color":
            channels = {"emissiveColor" if material.unlit else "diffuseColor": "rgb"}
            channels |= {} if is_opaque else {"opacity": "a"}
            scale = (material.color[0], material.color[1], material.color[2], opacity)
        elif texture.use == "emission":
            channels, scale = {"emissiveColor": "rgb"}, (glow[0], glow[1], glow[2], 1.0)
        elif texture.use == "metallic_roughness":
            channels, scale = {"roughness": "g", "metallic": "b"}, (1.0, material.roughness, material.metallic, 1.0)
        elif texture.use == "occlusion":
            inputs["occlusion"] = attribute(surface, "inputs:occlusion", TYPES.Float)
            channels = {"occlusion": "r"}
            scale, bias = (texture.strength, 1.0, 1.0, 1.0), (1 - texture.strength, 0.0, 0.0, 0.0)
        else:
            inputs["normal"] = attribute(surface, "inputs:normal", TYPES.Normal3f)
            channels, scale, bias = {"normal": "rgb"}, (2.0, 2.0, 2.0, 1.0), (-1.0, -1.0, -1.0, 0.0)
        reader = _texture(prim, texture, folder)
        attribute(reader, "inputs:scale", TYPES.Float4, Gf.Vec4f(*scale))
        attribute(reader, "inputs:bias", TYPES.Float4, Gf.Vec4f(*bias))
        for fed, channel in channels.items():
            kind = TYPES.Float3 if channel == "rgb" else TYPES.Float
            _connect(inputs[fed], attribute(reader, f"outputs:{channel}", kind))


def _texture(material: Sdf.PrimSpec, texture: SceneTexture, folder: str) -> Sdf.PrimSpec:
    name, sampler = texture.use.title().replace("_", ""), texture.mapping.sampler
    reader = _shader(material, f"{name}Texture", "UsdUVTexture")
    attribute(reader, "inputs:file", TYPES.Asset, Sdf.AssetPath(folder + _file(texture)))
    attribute(reader, "inputs:sourceColorSpace", TYPES.Token, "sRGB" if texture.use in ("color", "emission") else "raw")
    attribute(reader, "inputs:wrapS", TYPES.Token, _WRAPS[sampler.wrap_s])
    attribute(reader, "inputs:wrapT", TYPES.Token, _WRAPS[sampler.wrap_t])
    _connect(attribute(reader, "inputs:st", TYPES.Float2), _coordinates(material, name, texture.mapping))
    return reader


def _coordinates(material: Sdf.PrimSpec, name: str, mapping: Mapping) -> Sdf.AttributeSpec:
    reader = _shader(material, f"{name}Coordinates", "UsdPrimvarReader_float2")
    attribute(reader, "inputs:varname", TYPES.String, UV_SETS[mapping.uv_set])
    plain = attribute(reader, "outputs:result", TYPES.Float2)
    if mapping.transform == Transform():
        return plain
    # glTF turns and scales about the image's top left corner, and USD about its bottom left.
    (u, v), angle, (across, down) = mapping.transform
    shift = Gf.Vec2f(u + down * math.sin(angle), 1 - v - down * math.cos(angle))
    moved = _shader(material, f"{name}Transform", "UsdTransform2d")
    _connect(attribute(moved, "inputs:in", TYPES.Float2), plain)
    attribute(moved, "inputs:scale", TYPES.Float2, Gf.Vec2f(across, down))
    attribute(moved, "inputs:rotation", TYPES.Float, math.degrees(angle))
    attribute(moved, "inputs:translation", TYPES.Float2, shift)
    return attribute(moved, "outputs:result", TYPES.Float2)


def _shader(material: Sdf.PrimSpec, name: str, identifier: str) -> Sdf.PrimSpec:
    shader = define(material, name, "Shader")
    attribute(shader, "info:id", TYPES.Token, identifier, uniform=True)
    return shader


def _connect(fed: Sdf.AttributeSpec, source: Sdf.AttributeSpec) -> None:
    fed.connectionPathList.explicitItems = [source.path]


def _is_scaled(texture: SceneTexture) -> bool:
    """USD prescribes a normal map's scale and bias, so another strength goes into a copy of the image."""
    return texture.use == "normal" and texture.strength != 1


def _file(texture: SceneTexture) -> str:
    name = texture.path.rpartition("/")[2]
    if _is_scaled(texture):
        name = f"{name.rpartition('.')[0]}-x{texture.strength:.4f}".replace(".", "_") + ".png"
    return f"textures/{name}"


def _scaled(normal_map: bytes, strength: float) -> bytes:
    # Beyond 1 it is z that shrinks, which gives the same directions and clips nothing.
    factors = [round(strength, 4) / max(1, abs(round(strength, 4)))] * 2 + [1 / max(1, abs(round(strength, 4)))]
    table = [round(127.5 + (level - 127.5) * factor) for factor in factors for level in range(256)]
    Image.open(io.BytesIO(normal_map)).convert("RGB").point(table).save(file := io.BytesIO(), "PNG")
    return file.getvalue()
