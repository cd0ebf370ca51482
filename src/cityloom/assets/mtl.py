"""The materials of OBJ files. trimesh reads only one of their textures, and passes over one that is missing."""

import math
import re
from typing import Literal, NamedTuple

from PIL import Image

from cityloom.assets.images import encode_image, pixels
from cityloom.assets.material import Material, Texture
from cityloom.assets.source import Source, decode_text
from cityloom.assets.tints import share, to_hex, to_linear

#: An option before the name of a texture's file, with its values.
_OPTION = re.compile(
    r"-(?:([ost]|mm)((?:\s+[-+]?[\d.]+(?:e[-+]?\d+)?(?=\s)){1,3})"
    r"|(?:blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|texres|type)\s+\S+)\s+"
)


class Finish(NamedTuple):
    """A material, and what it does to UVs."""

    material: Material
    scale: tuple[float, float] = (1.0, 1.0)
    offset: tuple[float, float] = (0.0, 0.0)


def read_mtl(source: Source, libraries: list[str], used: set[str]) -> dict[str, Finish]:
    """Those of the materials in `used` that the libraries define. The others' textures need not exist."""
    finishes = {}
    for path in dict.fromkeys(map(source.locate, libraries)):
        text = decode_text(source.read(path))
        # MTL has no colour space. Most programs write what their colour picker shows, and Blender linear light.
        linear = text.startswith("# Blender")
        for name, statements in _definitions(text).items():
            if name in used:
                try:
                    finishes[name] = _Definition(source, path, statements, linear).finish(name)
                except ValueError as error:
                    raise source.damaged(f"material {name!r} in {path!r}: {error}") from None
    return finishes


def _definitions(text: str) -> dict[str, dict[str, str]]:
    definitions: dict[str, dict[str, str]] = {}
    statements: dict[str, str] = {}
    for keyword, rest in re.findall(r"^[ \t]*(\w+)[ \t]+(\S.*)", text, re.MULTILINE):
        if keyword.lower() == "newmtl":
            statements = definitions[" ".join(rest.split())] = {}
        else:
            statements[keyword.lower()] = rest.strip()
    return definitions


class _Definition(NamedTuple):
    source: Source
    path: str
    statements: dict[str, str]
    linear: bool

    def finish(self, name: str) -> Finish:
        texture, glow, packed = self.texture("map_kd"), self.texture("map_ke"), self.metallic_roughness()
        opacity = share(self.number("d", 1 - self.number("tr", 0)))
        alpha_mode: Literal["MASK", "BLEND"] | None = None
        if mask := self.texture("map_d"):
            texture = _with_alpha(texture, mask)
            alpha_mode = "MASK" if opacity == 1 and _is_cut_out(texture) else "BLEND"
        # The inverse of what Blender writes for a roughness.
        roughness = 1 - math.sqrt(share(self.number("ns", 40) / 1000))
        material = Material(
            name,
            # Beside a texture, exporters write a colour that they do not use: Maya's is black.
            color="#ffffff" if "map_kd" in self.statements else self.color("kd", "#cccccc"),
            metallic=1.0 if "map_pm" in self.statements else share(self.number("pm", 0)),
            roughness=1.0 if "map_pr" in self.statements else round(share(self.number("pr", roughness)), 6),
            opacity=opacity,
            emissive="#ffffff" if glow else self.color("ke", "#000000"),
            texture=texture,
            normal_texture=self.texture("norm") or self.bump(),
            metallic_roughness_texture=packed,
            emissive_texture=glow,
            alpha_mode=alpha_mode,
        )
        options, _ = _split_options(self.statements.get("map_kd", ""))
        scale, offset = [*options.get("s", []), 1.0, 1.0], [*options.get("o", []), 0.0, 0.0]
        return Finish(material, (scale[0], scale[1]), (offset[0], offset[1]))

    def numbers(self, keyword: str) -> list[float]:
        words = self.statements.get(keyword, "").partition("#")[0].split()
        return [float(word) for word in words if word not in ("-halo", "xyz")]

    def number(self, keyword: str, default: float) -> float:
        return next(iter(self.numbers(keyword)), default)

    def color(self, keyword: str, default: str) -> str:
        # One number is a grey.
        channels = (self.numbers(keyword) * 3)[:3]
        return to_hex(channels if self.linear else to_linear(channels)) if channels else default

    def texture(self, keyword: str) -> Texture | None:
        _, name = _split_options(self.statements.get(keyword, ""))
        return self.source.texture(self.source.locate(name, within=self.path)) if name else None

    def bump(self) -> Texture | None:
        """Blender files normal maps under the keyword for height maps, which glTF has no use for and are grey."""
        texture = self.texture("map_bump") or self.texture("bump")
        return texture if texture and texture.mean[2] > max(texture.mean[:2]) + 0.1 else None

    def metallic_roughness(self) -> Texture | None:
        """glTF keeps roughness in the green of one image, and metalness in its blue."""
        maps = [texture and pixels(texture).convert("L") for texture in map(self.texture, ("map_pr", "map_pm"))]
        if not any(maps):
            return None
        white = Image.new("L", max(image.size for image in maps if image), 255)
        return encode_image(Image.merge("RGB", [white, *((image or white).resize(white.size) for image in maps)]))


def _split_options(statement: str) -> tuple[dict[str, list[float]], str]:
    """A texture's options that hold numbers, and the name of its file."""
    options = {}
    while match := _OPTION.match(statement):
        if match[1]:
            options[match[1]] = [float(word) for word in match[2].split()]
        statement = statement[match.end() :]
    return options, statement.strip('"')


def _with_alpha(texture: Texture | None, mask: Texture) -> Texture:
    """glTF takes opacity from the alpha of the colour texture."""
    opacity = pixels(mask)
    if opacity.mode == "RGBA" and mask == texture:
        return mask
    image = pixels(texture) if texture else Image.new("RGB", opacity.size, "white")
    uses_alpha = opacity.mode == "RGBA" and opacity.getchannel("A").getextrema() != (255, 255)
    if uses_alpha or mask != texture:
        image.putalpha((opacity.getchannel("A") if uses_alpha else opacity.convert("L")).resize(image.size))
    return encode_image(image)


def _is_cut_out(texture: Texture) -> bool:
    """Whether nearly every pixel is clear or solid, as on leaves and fences, which then need no sorting."""
    counts = pixels(texture).convert("RGBA").getchannel("A").histogram()
    return sum(counts[16:240]) < 0.1 * sum(counts)
