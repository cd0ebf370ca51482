"""Materials as glTF has them. Their images are files of the result that all shards share."""

from collections.abc import Sequence
from typing import Any

from cityloom.assets.material import Material, Texture
from cityloom.engine.tree import Numbering
from cityloom.export.color import linear
from cityloom.storage.manifest import shared_path

Json = dict[str, Any]
_SMOOTH_AND_REPEATING = {"magFilter": 9729, "minFilter": 9987}


def texture_path(texture: Texture) -> str:
    return shared_path("texture", texture.sha256, texture.suffix)


def encode_materials(materials: Sequence[Material]) -> Json:
    """The lists that these need in a glTF file that lies in a shard's folder."""
    textures = Numbering[Texture]()
    encoded = [_material(material, textures) for material in materials]
    return {
        "materials": encoded,
        "textures": [{"source": number, "sampler": 0} for number in range(len(textures.items))],
        "images": [{"uri": texture_path(texture).replace("shards/", "../", 1)} for texture in textures.items],
        "samplers": [_SMOOTH_AND_REPEATING] if textures.items else [],
    }


def _material(material: Material, textures: Numbering[Texture]) -> Json:
    def slots(**given: Texture | None) -> Json:
        return {slot: {"index": textures[texture]} for slot, texture in given.items() if texture}

    pbr = {
        "baseColorFactor": [*linear(material.color), material.opacity],
        "metallicFactor": material.metallic,
        "roughnessFactor": material.roughness,
        **slots(baseColorTexture=material.texture, metallicRoughnessTexture=material.metallic_roughness_texture),
    }
    encoded = {"name": material.name, "pbrMetallicRoughness": pbr} | slots(
        normalTexture=material.normal_texture,
        emissiveTexture=material.emissive_texture,
        occlusionTexture=material.occlusion_texture,
    )
    if material.emissive != "#000000":
        encoded["emissiveFactor"] = linear(material.emissive)
    if (mode := material.alpha_mode or ("BLEND" if material.opacity < 1 else "OPAQUE")) != "OPAQUE":
        encoded["alphaMode"] = mode
    if mode == "MASK":
        encoded["alphaCutoff"] = material.alpha_cutoff
    if material.double_sided:
        encoded["doubleSided"] = True
    return encoded
