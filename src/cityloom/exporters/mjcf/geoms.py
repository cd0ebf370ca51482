"""A body's geoms, with the assets that they name: those that are drawn, and those that collide."""

from collections.abc import Callable
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

import numpy as np

from cityloom.encode.proxies import SUFFIXES
from cityloom.exporters.mjcf.files import SharedFiles, color_texture
from cityloom.exporters.mjcf.markup import Z_UP, UniqueNames, add, numbers, pose
from cityloom.exporters.request import word
from cityloom.exporters.scene import SceneMaterial, SceneNode, ScenePart
from cityloom.exporters.solids import as_box
from cityloom.geometry.primitives import Floats


class GeomWriter:
    """For one model, whose <asset> it fills."""

    def __init__(self, assets: Element, files: SharedFiles, read: Callable[[str], bytes]) -> None:
        self._assets, self._files, self._read = assets, files, read
        self._named: dict[tuple[object, ...], str] = {}
        self._names = {tag: UniqueNames() for tag in ("geom", "mesh", "material", "texture")}
        self._meshes: dict[tuple[object, ...], str] = {}

    def draw(self, body: Element, mesh: SceneNode, about: str) -> None:
        """`mesh` is in the body's frame, and `about` a word for what it is."""
        scale = np.linalg.norm(mesh.matrix[:3], axis=1)
        axes = mesh.matrix[:3] / np.maximum(scale, 1e-30)[:, None]
        if np.abs(np.cross(axes[0], axes[1]) - axes[2]).max() > 1e-5 or abs(axes[0] @ axes[1]) > 1e-5:
            mesh, scale, axes = mesh.baked(), np.ones(3), np.eye(3)
        scaled = {"scale": text} if (text := numbers(scale[[0, 2, 1]])) != "1 1 1" else {}
        for part in filter(_has_area, mesh.parts):
            look = word(part.material.name)
            if part.key not in self._meshes:
                self._meshes[part.key] = self._files.mesh(part, f"{about}_{look}")
            file = self._meshes[part.key]
            add(
                body,
                "geom",
                "proxy" if mesh.layer in SUFFIXES else "visual",
                name=self._names["geom"].take(f"{body.get('name')}_{look}"),
                # A mesh that is flat or open has no volume to take an inertia from.
                mesh=self._asset("mesh", PurePosixPath(file).stem, file=file, inertia="shell", **scaled),
                material=self._material(part.material),
                **pose(mesh.matrix[3], axes),
            )

    def collide(self, body: Element, pieces: list[Floats], about: str) -> None:
        for number, piece in enumerate(pieces, 1):
            if box := as_box(piece):
                shape = {"size": numbers(box.size[[0, 2, 1]] / 2), **pose(box.center, box.axes)}
            else:
                center = np.round(piece.mean(axis=0), 4)
                hull = self._asset("mesh", f"{about}_hull", vertex=numbers((piece - center) @ Z_UP, 5))
                shape = {"type": "mesh", "mesh": hull, **pose(center)}
            add(body, "geom", "collision", name=self._names["geom"].take(f"{body.get('name')}_solid{number}"), **shape)

    def _material(self, material: SceneMaterial) -> str:
        if (key := ("material", material.stored)) not in self._named:
            linear = np.clip(material.color, 0, 1)
            # MuJoCo shows a colour's numbers as they are, so they must be those of a screen.
            shown = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
            gloss, glow = 1 - material.roughness, 1 if material.unlit else min(max(material.emission), 1)
            look = {"rgba": numbers([*shown, material.opacity], 4), "emission": numbers(glow, 3)}
            look |= {"specular": numbers(gloss / 2, 3), "shininess": numbers(gloss, 3)}
            look |= {"metallic": numbers(material.metallic, 3), "roughness": numbers(material.roughness, 3)}
            if texture := color_texture(material):
                file = self._files.texture(texture.path, material.name, self._read)
                look["texture"] = self._asset("texture", word(material.name), type="2d", file=file)
            self._named[key] = self._names["material"].take(word(material.name))
            add(self._assets, "material", "", name=self._named[key], **look)
        return self._named[key]

    def _asset(self, tag: str, about: str, /, **attributes: str) -> str:
        """The name of the asset with these attributes, which is added if it is new."""
        if (key := (tag, *attributes.items())) not in self._named:
            self._named[key] = self._names[tag].take(about)
            add(self._assets, tag, "", name=self._named[key], **attributes)
        return self._named[key]


def _has_area(part: ScenePart) -> bool:
    """As it is written. MuJoCo refuses a mesh that has none."""
    a, b, c = np.round(part.vertices["positions"].astype(np.float64), 4)[part.triangles.T]
    return bool(np.abs(np.cross(b - a, c - a)).max(initial=0) > 1e-9)
