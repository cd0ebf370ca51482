"""MJCF, the format of MuJoCo. Meshes and textures lie in folders beside the model."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, indent, tostring

from cityloom.exporters import STAMP, ExportFiles
from cityloom.exporters.mjcf.bodies import BodyWriter
from cityloom.exporters.mjcf.files import SharedFiles
from cityloom.exporters.mjcf.geoms import GeomWriter
from cityloom.exporters.mjcf.markup import add
from cityloom.exporters.mjcf.stage import Stage
from cityloom.exporters.mjcf.things import RigidMaker
from cityloom.exporters.scene import ExportScene

_SEEN = {"type": "mesh", "contype": "0", "conaffinity": "0", "density": "0"}
#: Stiffer than MuJoCo's default, by which a falling thing sinks through a shelf.
_SOLID = {"solref": "0.006 1", "density": "0"}
#: Every default is in a class, so that none reaches a robot in the same model. Groups 3 and 4 are hidden at first.
_CLASSES = {
    "visual": ("geom", {**_SEEN, "group": "2"}),
    "collision": ("geom", {**_SOLID, "type": "box", "group": "3", "rgba": "0.3 0.6 0.9 1"}),
    "proxy": ("geom", {**_SEEN, "group": "4"}),
    "ground": ("geom", {**_SOLID, "type": "plane", "rgba": "0.55 0.57 0.53 1"}),
    # With the default impedance, a lid creeps down against any friction.
    "joint": ("joint", {"limited": "true", "solreflimit": "0.006 1", "solimpfriction": "0.999 0.999 0.001"}),
    "place": ("site", {"size": "0.1", "group": "4", "rgba": "1 0.4 0.1 1"}),
    "sun": ("light", {"directional": "true", "dir": "0.3 0.15 -1", "diffuse": "0.3 0.3 0.3", "castshadow": "false"}),
    "lamp": ("light", {"cutoff": "90", "exponent": "1", "attenuation": "1 0 0.2", "castshadow": "false"}),
}


def write(scenes: Iterable[ExportScene], stem: str) -> ExportFiles:
    """A model is whole before any of its files is given, so one that is too large leaves nothing."""
    files, maker = SharedFiles(), RigidMaker()
    for scene in scenes:
        model = _model(scene, files, maker)
        indent(model)
        # A comment cannot hold two hyphens in a row, nor XML a control character.
        credit = re.sub(r"-(?=-)|[\x00-\x08\x0b-\x1f]", " ", scene.credit or "")
        comments = "".join(f"<!-- {line} -->\n" for line in (STAMP.decode(), *credit.splitlines()))
        yield scene.file, [comments.encode(), tostring(model, "unicode").encode(), b"\n"]
        yield from files.unwritten()


def _model(scene: ExportScene, files: SharedFiles, maker: RigidMaker) -> Element:
    model = Element("mujoco", model=scene.file.removesuffix(".xml"))
    add(model, "compiler", angle="radian")
    # With one contact, a hull would rock on a table.
    add(add(model, "option"), "flag", multiccd="enable")
    defaults = add(model, "default")
    for style, (tag, attributes) in _CLASSES.items():
        add(add(defaults, "default", style), tag, "", **attributes)
    bodies = BodyWriter(model, GeomWriter(add(model, "asset"), files, scene.texture))
    stage = Stage(bodies.world)
    for root in scene.nodes():
        bodies.write(things := maker.things(root))
        for thing in things:
            stage.add(thing)
    stage.finish(model)
    return model
