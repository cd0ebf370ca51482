"""Draws the manual's pictures of operations and guides, from the previews of real results.

Give the names of the pictures to draw, or none to draw them all.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from steps import ROOT

import cityloom

WIDTH, MARGIN, CAPTION, COLUMNS = 250, 14, 26, 3
#: That of a preview.
BACKGROUND = (226, 232, 238)
#: Each picture's shapes stand on the same grey lot, so that they are drawn to one scale.
GRAMMAR = """\
from cityloom.rules import flex, material, rel, rule

GREY = material("grey", color="#aeb3ba")
COLORS = [material(color, color=color) for color in ("#f0913f", "#4f9bd9", "#6dbf73", "#e0607e", "#a583d6", "#e8c840")]

def paint(part, number=0):
    part.fill(COLORS[number % len(COLORS)])

@rule("Picture")
def picture(lot):
    lot.move(y=-0.05).fill(GREY)
    box = lot.inset(1).extrude(4)
    wall = lot.extrude(6).face("front").move(z=-4)
    ell = box.l_shape(3)
    polygon = lot.outline([(0, 0), (0.7, 0), (1, 0.5), (0.8, 1), (0.45, 0.7), (0.1, 1)])
    hole = wall.resize(x=5).arch()
    cornice = [(0, -0.8), (0.2, -0.8), (0.2, -0.5), (0.7, -0.2), (0.7, 0), (0, 0)]
    {drawing}
"""


def one(shape: str, beside: str = "") -> tuple[str, str]:
    """A caption and the code that draws it. `beside` is a shape to show in grey."""
    return shape, f"paint({shape})" + (f"; {beside}.fill(GREY)" if beside else "")


def several(shapes: str, beside: str = "") -> tuple[str, str]:
    return shapes, f"for part in {shapes}: paint(part, part.index)" + (f"\n    {beside}.fill(GREY)" if beside else "")


def swept(shape: str, profile: str, more: str = "") -> tuple[str, str]:
    return f"{shape}.sweep(…{more})", f"{shape}.sweep({profile}, COLORS[0]{more}); {shape}.fill(GREY)"


SPLIT, PATTERN = 'wall.split("x", 2, flex(), rel(0.25))', 'wall.pattern("x", 0.5, 2)'
OPERATIONS = {
    "sizing": [
        one("lot.inset(2)"),
        one("lot.setback(front=3, left=1)"),
        one('lot.strip("front", 3)'),
        one("lot.resize(x=4)"),
        one("lot.inset(2).extrude(4)"),
        one('lot.inset(2).rotate("y", 20)'),
    ],
    "faces": [several("box.sides()"), one("box.top()", "box.setback(top=0.05)"), one('box.face("front")')],
    "parts": [
        (SPLIT, f"for number, part in enumerate({SPLIT}): paint(part, number)"),
        several('wall.repeat("x", 3)'),
        several('wall.repeat("y", 1.5, gap=0.5)'),
        (PATTERN, f"for pier, window in {PATTERN}: paint(pier); paint(window, 1)"),
        several('box.repeat("y", 1)'),
        several("lot.scatter(6, 2)"),
    ],
    "masses": [
        one("box.l_shape(3)"),
        one("box.u_shape(2)"),
        one("box.courtyard(2)"),
        several("box.u_shape(2).wings()"),
    ],
    "roofs": [
        *(several(f"box.roof({kind})", "box") for kind in ('"gable"', '"hip"', '"shed", pitch=15', '"flat"')),
        several('box.roof("gable", overhang=0.6)', "box"),
        several('ell.roof("gable")', "ell"),
        several('ell.roof("hip")', "ell"),
        several('box.roof("mansard", knee=2)', "box"),
        several('box.roof("gambrel", knee=2)', "box"),
        several('box.roof("pyramid")', "box"),
        several('box.ellipse(16).roof("dome")', "box.ellipse(16)"),
        several('box.courtyard(2.5).roof("hip")', "box.courtyard(2.5)"),
    ],
    "outlines": [
        one("polygon"),
        one("polygon.inset(1)"),
        one("polygon.courtyard(1)"),
        ("polygon.inner_box()", "paint(polygon.inner_box().move(y=0.1)); paint(polygon, 1)"),
        one("box.ellipse()"),
        ("hole, hole.outside()", "paint(hole); paint(hole.outside(), 1)"),
    ],
    "sweeps": [
        swept("ell", "cornice"),
        swept("box.ellipse()", "[(0, 0), (0, 1)]"),
        swept("box", "cornice", ", party=(0, 1, 0, 1)"),
        swept("hole", "[(0, 0), (1, 0), (1, 0.5), (0, 0.5)]"),
    ],
}
#: For each guide, the results that it makes and their captions.
GUIDES = {
    "why-a-rule-did-nothing": {"before": "before", "after": "after"},
    "extend-a-library-rule": {"plain": "plain", "flowers": "flowers", "pink": "pink"},
    "bring-your-own-models": {"alone": "alone", "garden": "garden", "avenue": "avenue"},
    "add-an-operation": {"block": "lot.whole_bays(3).extrude(3)"},
    "add-a-source": {"orchard": "orchard"},
}


def preview(result: Path, width: int = WIDTH) -> Image.Image:
    """Without its empty border."""
    with Image.open(result / "preview.png") as whole:
        picture = whole.convert("RGB")
    picture = picture.crop(ImageChops.difference(picture, Image.new("RGB", picture.size, BACKGROUND)).getbbox())
    return picture.resize((width, round(picture.height * width / picture.width)), Image.Resampling.LANCZOS)


def operation(drawing: str, result: Path) -> Image.Image:
    grammar = {"name": "picture.py", "source": GRAMMAR.format(drawing=drawing)}
    spec = {"grammars": [grammar], "object": {"goal": "Picture", "size": [12, 0, 9]}, "output": {"lods": False}}
    cityloom.generate(spec, result, workers=1)
    return preview(result)


def sheet(panels: dict[str, Image.Image]) -> Image.Image:
    """The pictures in rows, each above its caption."""
    columns = 2 if len(panels) == 4 else min(COLUMNS, len(panels))
    cell_width = max(picture.width for picture in panels.values()) + 2 * MARGIN
    cell_height = MARGIN + max(picture.height for picture in panels.values()) + CAPTION
    whole = Image.new("RGB", (columns * cell_width, -(-len(panels) // columns) * cell_height), BACKGROUND)
    for number, (caption, picture) in enumerate(panels.items()):
        row, column = divmod(number, columns)
        left, bottom = column * cell_width + (cell_width - picture.width) // 2, (row + 1) * cell_height - CAPTION
        whole.paste(picture, (left, bottom - picture.height))
        middle = left + picture.width / 2, bottom + CAPTION / 2
        ImageDraw.Draw(whole).text(middle, caption, "#202428", ImageFont.load_default(15), anchor="mm")
    return whole


def zoning(folder: Path) -> Image.Image:
    """The first example of that page, with a picture for it."""
    text = (ROOT / "docs" / "zoning.md").read_text("utf-8").split("```")[1]
    (folder / "spec.toml").write_text(text, "utf-8")
    painting = Image.new("RGB", (400, 300), "#e0c040")
    brush = ImageDraw.Draw(painting)
    brush.ellipse((110, -60, 290, 150), "#d04030")
    brush.rounded_rectangle((95, 150, 255, 255), 30, "#40a040")
    brush.rounded_rectangle((300, -40, 440, 205), 30, "#4060d0")
    (painting := painting.filter(ImageFilter.GaussianBlur(6))).save(folder / "zones.png")
    cityloom.generate(folder / "spec.toml", folder / "result", workers=1)
    return sheet({"zones.png": painting, "the result": preview(folder / "result", 2 * WIDTH)})


def draw(name: str, folder: Path) -> Image.Image:
    if name == "zoning":
        return zoning(folder)
    if name in GUIDES:
        subprocess.run([sys.executable, "-m", "tests.manual", name, folder], cwd=ROOT, check=True)
        return sheet({caption: preview(folder / result) for result, caption in GUIDES[name].items()})
    return sheet({caption: operation(drawing, folder / "result") for caption, drawing in OPERATIONS[name]})


if __name__ == "__main__":
    for name in sys.argv[1:] or [*OPERATIONS, *GUIDES, "zoning"]:
        with tempfile.TemporaryDirectory() as folder:
            picture = draw(name, Path(folder)).quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
        picture.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)
