"""Which models, images, fonts and other grammars a grammar reads.

Only cityloom's engine can tell for sure, so this finds those whose names the grammar can spell, and what they name in
turn. Nothing outside the grammar's folder is ever found.
"""

import ast
import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from .spellings import Spellings, folded

_MODELS = (".glb", ".gltf", ".obj", ".stl")
_IMAGES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".dds", ".tga")
_FONTS = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
_READ = _MODELS + _IMAGES + _FONTS
_SIDES = (".bin", ".mtl")
_TEXTURE_FOLDERS = ("", "textures", "texture", "maps", "images")


def files_of_grammar(
    source: str, folder: Path, params: Iterable[str] = (), with_imported: bool = True
) -> dict[str, Path]:
    """By the names that the grammar's folder gives them. `params` are the strings that a job sets params to.

    `with_imported` adds the grammars that it imports, and their files.
    """
    grammars = [(folder, _statements(source))]
    found: dict[Path, Path] = {}
    for beside, statements in grammars if with_imported else ():  # grows as imports are found
        origins = (one.module for one in statements if isinstance(one, ast.ImportFrom) and one.module and one.level < 2)
        for path in (path for one in origins for path in _matches(one.replace(".", "/") + ".py", beside, (".py",))):
            if found.setdefault(path.resolve(), path) is path:
                grammars.append((path.parent, _statements(path.read_bytes())))
    try:
        spellings = Spellings(ast.Module([one for _, statements in grammars for one in statements], []), params)
    except RecursionError:
        return {}  # the service says what is wrong
    paths = list(found.values())
    for beside in dict(grammars):
        paths += files_named([*spellings.whole, *_spelt(spellings, beside, "")], beside).values()
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _statements(source: str | bytes) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return []  # the service says what is wrong


def files_named(names: Iterable[str], folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    waiting = [name for name in names if name.lower().endswith(_READ)]
    while waiting:
        for path in _matches(waiting.pop(), folder):
            if (name := path.relative_to(folder).as_posix()) not in found:
                found[name] = path
                waiting += [place for side in _side_files(path) for place in _places(side, posixpath.dirname(name))]
    return found


def _spelt(spellings: Spellings, folder: Path, above: str) -> Iterator[str]:
    """The models and images in and below a folder whose names, after `above`, a grammar could compute."""
    for path in folder.iterdir() if folder.is_dir() else ():
        name = above + path.name
        if name.lower().endswith(_READ) and spellings.include(name):
            yield name
        # A link may lead back up.
        elif path.is_dir() and spellings.include(f"{name}/") and not folder.resolve().is_relative_to(path.resolve()):
            yield from _spelt(spellings, path, f"{name}/")


def _matches(name: str, folder: Path, suffixes: tuple[str, ...] = _READ + _SIDES) -> list[Path]:
    paths = [folder]
    for step in posixpath.normpath(folded(name)).split("/"):
        inside = (path for parent in paths if parent.is_dir() for path in parent.iterdir())
        paths = [path for path in inside if folded(path.name) == step]
    paths = [path for path in paths if path.suffix.lower() in suffixes]
    return [path for path in paths if path.is_file() and path.resolve().is_relative_to(folder.resolve())]


def _places(side: str, beside: str) -> Iterator[str]:
    """Where cityloom looks for a file that a model in the folder `beside` names."""
    steps = side.replace("\\", "/").split("/")
    tails = ["/".join(steps[first:]) for first in range(len(steps))]
    nearby = [posixpath.join(up, folder, steps[-1]) for up in ("", "..") for folder in _TEXTURE_FOLDERS]
    return (posixpath.join(beside, place) for place in tails + nearby)


def _side_files(path: Path) -> list[str]:
    suffix = path.suffix.lower()
    if suffix in (".gltf", ".glb"):
        data = path.read_bytes()
        with suppress(ValueError, TypeError, AttributeError):  # the service says what is wrong
            document = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")] if suffix == ".glb" else data)
            uris = [entry.get("uri", "data:") for key in ("buffers", "images") for entry in document.get(key, ())]
            return [unquote(uri) for uri in uris if not uri.startswith("data:")]
    if suffix in (".obj", ".mtl"):
        lines = re.findall(r"^[ \t]*(?:mtllib|map_\w+|norm|bump)[ \t]+(.+)", _text(path), re.MULTILINE | re.IGNORECASE)
        # Options come before a name, and a name may have spaces.
        words = [line.split() for line in lines]
        names = [name for line in words for first in range(len(line)) for name in (line[first], " ".join(line[first:]))]
        return [*names, f"{path.stem}.mtl"]
    return []


def _text(path: Path) -> str:
    data = path.read_bytes()
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
