"""OpenUSD, as .usdc or .usdz, which needs the extra `cityloom[usd]`."""

from collections.abc import Iterable

from cityloom.exporters import ExportFiles
from cityloom.exporters.scene import ExportScene
from cityloom.exporters.usd.layers import layer_files
from cityloom.exporters.usd.materials import MaterialLibrary
from cityloom.exporters.usd.package import packed


def write(scenes: Iterable[ExportScene], stem: str) -> ExportFiles:
    """Scenes in .usdc share their textures. A .usdz holds its own."""
    shared = MaterialLibrary()
    for scene in scenes:
        if scene.file.endswith(".usdz"):
            root = scene.file.removesuffix("z") + "c"
            yield scene.file, packed(_files(scene._replace(file=root), MaterialLibrary()), root)
        else:
            yield from _files(scene, shared)


def _files(scene: ExportScene, library: MaterialLibrary) -> ExportFiles:
    yield from layer_files(scene, library)
    yield from library.new_images(scene.texture)
