"""Users' files: models, images and footprints, and what it takes to load them and the grammars again."""

from collections.abc import Callable, Iterator
from functools import partial

import shapely

from benchmarks.worst import files
from benchmarks.worst.case import MANY, Case, again_and_again, endlessly
from benchmarks.worst.operations import OUTLINES
from benchmarks.worst.stages import SETTINGS, SPLINTERS, each
from cityloom.assets.font import NOTO_SANS

_MODEL = "SOUP = model('soup.obj', unit='m')"
_SITE = {"footprints": {"path": "site.geojson", "goal": "Start"}}


def cases() -> Iterator[Case]:
    yield from _models()
    yield from _footprints()
    yield from _loading()


def _soup(vertices: int, triangles: int, materials: int = 1, image: int = 0) -> dict[str, Callable[[], bytes]]:
    return {
        "soup.obj": partial(files.soup, vertices, triangles, materials),
        "soup.mtl": partial(files.swatches, materials, "image.png" if image else ""),
        "image.png": partial(files.picture, image or 1, 64),
    }


def _models() -> Iterator[Case]:
    for name in ("corner", "tile_size", "has_unit", "surface"):
        yield again_and_again(f"{name}: of a model", f"x = SOUP.{name}", top=_MODEL, files=_soup(3000, 20_000))
    for lanes in (1, 1024):
        yield again_and_again(f"place: {lanes} lanes", "s.place(SOUP, 'tile')", lanes, top=_MODEL, files=_soup(9, 9))
    sizes = each(14, "part.resize(2 ** part.index, 2 ** part.index, 2 ** part.index).place(SOUP)")
    one_by_one = "for turn in list(range(100)):\n    s.extrude(9).place(SOUP)"
    buildings = "@rule('Building')\ndef building(s: Shape) -> None:\n    s.resize(9, 9, 9).place(SOUP)"
    for tree, body, given in (
        ("triangles", sizes, _soup(300, 30_000)),
        ("copies", each(200, "s.extrude(9).place(SOUP)"), _soup(3000, 3000)),
        ("calls", one_by_one, _soup(300, 300, 30)),
        ("buildings", each(200, "part.goal('Building')"), _soup(300, 300, 50)),
        ("textures", sizes, _soup(300, 300, 10, 64)),
    ):
        for name, settings in SETTINGS.items():
            yield Case(f"place: {tree}, {name}", body, f"{_MODEL}\n{buildings}", settings, given)
    yield Case("place: split", "s.extrude(9).place(SOUP)", _MODEL, SPLINTERS, _soup(300, 1000))
    letters = "s.text(f'{turn}&@', PAINT, OWN)"
    own = {"own.ttf": NOTO_SANS.read_bytes}
    yield again_and_again("font: of a file", letters, copies=1, top="OWN = font('own.ttf')", files=own)
    large = {"image.png": partial(files.picture, 4096)}
    yield Case("material: large image", "s.fill(LARGE)", "LARGE = material('m', texture='image.png')", files=large)


def _footprints() -> Iterator[Case]:
    def terrace(count: int, **tags: object) -> dict[str, Callable[[], bytes]]:
        boxes = [shapely.box(n % 40 * 4, n // 40 * 4, n % 40 * 4 + 4, n // 40 * 4 + 4) for n in range(count)]
        return {"site.geojson": partial(files.geojson, *boxes, **tags)}

    tags = {f"key {number}": "12 ft" for number in range(200)}
    wide = _SITE | {"output": {"region_size": 10_000}}
    for count in (2, 200):
        yield Case(
            f"tag: {count} footprints", endlessly("x = s.tag('none', 0)"), "", wide, terrace(count, **tags), True
        )
    for lanes in (1, MANY // 2):
        yield again_and_again(f"is_shared: {lanes} lanes", "x = s.is_shared", lanes, settings=wide, files=terrace(2))
    yield Case("starts: footprints", "pass", "", wide, terrace(1600))
    for form, make in OUTLINES.items():
        corners = 6000 if form in ("fence", "coil") else 10_000  # these two take minutes at full size
        given = {"site.geojson": partial(files.site, make, corners, height=9, roof_shape="flat")}
        yield Case(f"library: {form} of {corners}", "pass", "", {"footprints": {"path": "site.geojson"}}, given)


def _loading() -> Iterator[Case]:
    loaded = partial(Case, body="pass", counts_loading=True)
    yield loaded("loading: long grammar", top="def unused(x: float) -> None:\n" + f"    x = [{'x,' * 900}][0]\n" * 30)
    yield loaded("loading: constants", top="TOTAL = sum([sum([sin(j) for j in range(900)]) for i in range(5)])")
    yield loaded("model: triangles", top=_MODEL, files=_soup(300, 50_000))
    padded = _soup(9, 9) | {"soup.obj": lambda: files.soup(9, 9) + b"\ng a" * 300_000}
    yield loaded("model: empty lines", top=_MODEL, files=padded)
    choppy = _soup(9, 9) | {"soup.obj": lambda: files.soup(9, 9) + b"\nusemtl m0\nf -1 -2 -3" * 10_000}
    yield loaded("model: many statements", top=_MODEL, files=choppy)
    yield loaded("model: materials", top=_MODEL, files=_soup(300, 1000, 500))
    large = {"image.png": partial(files.picture, 4096)}
    yield loaded("loading: image", top="LARGE = material('m', texture='image.png')", files=large)
