"""Generates the scenes of docs/gallery.md, and renders them with scripts/render.py.

Give the names of the scenes to draw, or none to draw them all.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image
from steps import ROOT

import cityloom

STYLES = ("mixed", "haussmann", "terrace", "timber", "mediterranean", "glass")
STREET = "--eye 58.5 1.7 -57 --at 88 9 -78 --fov 72 --upright --sun 215 48"
AIR = "--eye 150 72 22 --at 70 9 -78 --fov 52 --sun 215 38"
#: Enough town to show its rows.
MORE = {"mediterranean": {"density": 0.4}}
#: Towers need the camera further off.
GLASS = {
    "street": "--eye 62 1.7 -40 --at 52 21 -90 --fov 84 --upright --sun 150 45",
    "air": "--eye 235 150 95 --at 85 28 -85 --fov 52 --sun 215 38",
}
USES = """\
from cityloom.rules import rule

@rule("Parish")
def parish(lot):
    lot.goal("Lawn")
    lot.move(x=-29).resize(x=12.8, z=28).extrude(10).goal("Building", building_use="worship")
    lot.move(x=-11, z=6).resize(x=3.2, z=5.2).extrude(2.5).goal("Building", use="house", building_use="shed")
    lot.move(x=12).resize(x=26, z=20).extrude(6.5).goal("Building", building_use="industrial", roof_form="sawtooth")
    lot.move(x=34, z=8).resize(x=6.4, z=6.4).extrude(20).goal("Building", building_use="tower")
    lot.move(x=-8, z=-14).resize(x=8, z=8).ellipse(16).extrude(15).goal("Building", building_use="tower")
"""
#: Each scene's spec, and the arguments for each of its pictures.
SCENES: dict[str, tuple[dict[str, Any], dict[str, str]]] = {
    **{
        style: (
            {
                "seed": 3,
                "grid": {"width": 3, "length": 3},
                "params": {"style": style, "district_size": 150} | MORE.get(style, {}),
            },
            GLASS if style == "glass" else {"street": STREET, "air": AIR},
        )
        for style in STYLES
    },
    "uses": (
        {"object": {"goal": "Parish", "size": [400, 0, 300]}, "grammars": [{"name": "parish.py", "source": USES}]},
        {"street": "--eye -8 6 84 --at 0 17.5 0 --fov 60 --upright --sun 125 33"},
    ),
}
PAVED = "--ground 0.2 0.195 0.18"
#: The same for real places, each from a file NAME_osm.geojson.
PLACES: dict[str, tuple[dict[str, Any], dict[str, str]]] = {
    "manhattan": ({}, {"air": f"--eye -470 135 2590 --at -590 10 2440 --fov 52 --sun 170 45 --within 240 {PAVED}"}),
    "madrid": ({}, {"air": f"--eye 1880 30 2075 --at 1815 0 2005 --fov 55 --sun 215 38 --within 300 {PAVED}"}),
}
MOST_BYTES = 150_000


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenes", nargs="*")
    parser.add_argument("--blender", default=sys.executable, help="a Python that has bpy")
    parser.add_argument(
        "--places", type=Path, help="the folder of the real places' files; without it they are left out"
    )
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "docs" / "images" / "gallery")
    parser.add_argument("--size", nargs=2, default=("1200", "675"), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--samples", default="8")
    return parser.parse_args()


def save(picture: Path, target: Path) -> None:
    """As a JPEG of the best quality that is small enough."""
    for quality in range(86, 30, -4):
        Image.open(picture).convert("RGB").save(target, quality=quality, optimize=True)
        if target.stat().st_size <= MOST_BYTES:
            return


def main() -> None:
    given, scenes = arguments(), dict(SCENES)
    for name, (spec, views) in PLACES.items() if given.places else ():
        scenes[name] = spec | {"footprints": {"path": str(given.places / f"{name}_osm.geojson")}}, views
    given.output.mkdir(parents=True, exist_ok=True)
    for name in given.scenes or scenes:
        spec, views = scenes[name]
        with tempfile.TemporaryDirectory() as folder:
            result, picture = Path(folder, "result"), Path(folder, "picture.png")
            cityloom.generate(spec | {"output": {"lods": False}}, result, workers=1)
            for view, camera in views.items():
                command = [given.blender, ROOT / "scripts" / "render.py", result, "-o", picture, *camera.split()]
                command += ["--quick", "--size", *given.size, "--samples", given.samples]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
                save(picture, given.output / f"{name}-{view}.jpg")


if __name__ == "__main__":
    main()
