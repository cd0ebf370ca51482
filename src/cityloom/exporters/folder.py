"""Puts an export's files in place once all are whole, and replaces none that is somebody else's."""

import filecmp
import json
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import CityloomError, InputError, StoreError
from cityloom.exporters import FORMATS, STAMP, ExportFiles
from cityloom.exporters.request import ExportRequest, file_stem
from cityloom.storage.paths import temporary_name

INDEX, KIND = "index.json", "cityloom export"
#: The second is for an index with `shared`, whose items need files that it lists there and the first did not know.
INDEX_FORMAT, SHARING_FORMAT = 1, 2
_IMAGES = ("png", "jpg")
_NAME = re.compile(r"([a-z0-9][a-z0-9_-]*/){0,3}[a-z0-9][a-z0-9_-]*\.(?P<ending>\w+)")


def stem_for(path: Path) -> str:
    """The name that the main file has until it is saved at `path`, and that its MTL file keeps."""
    return file_stem(path.stem)


def save(files: ExportFiles, path: Path, request: ExportRequest, progress: Callable[[int], None] | None) -> list[Path]:
    """`path` is the main file, or with `each` the folder. Returns the files, with the main one or the index last."""
    folder, beside = path.parent if request.each is None else path, FORMATS[request.format].beside
    main = f"{stem_for(path)}.{request.format}" if request.each is None else INDEX
    staging, targets, written = folder / temporary_name(), dict[str, Path](), 0
    endings = (request.format, "json", *beside, *(() if request.each is None else _IMAGES))
    created = [missing for missing in (folder, *folder.parents) if not missing.exists()]
    try:
        replaceable = dict[str, str | None]({main: None}) if request.each is None else _listed(folder / INDEX)
        for name, pieces in files:
            if not (parts := _NAME.fullmatch(name)) or parts["ending"] not in endings:
                raise CityloomError(f"an export cannot hold a file named {name!r}")
            target = targets[name] = path if name == main and request.each is None else folder / name
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            with (staging / name).open("wb") as file:
                for piece in pieces:
                    written += file.write(piece)
                    if progress:
                        progress(written)
            if os.path.lexists(target) and name not in replaceable and not _is_ours(target, staging / name, beside):
                raise _in_the_way(target)
        targets[main] = targets.pop(main)
        for name, target in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(staging / name, target)
        if request.each is not None:
            _remove_renamed(folder, replaceable, _listed(folder / INDEX), request.format)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        for empty in created:
            with suppress(OSError):
                empty.rmdir()
    return list(targets.values())


def _listed(index: Path) -> dict[str, str | None]:
    """The files of an export into this folder, each with its item's id if it has one."""
    if not index.exists():
        return {}
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        if (table := json.loads(index.read_bytes()))["kind"] == KIND:
            others = dict.fromkeys([INDEX, *table.get("shared", ())])
            return others | {item["file"]: str(item.get("id")) for item in table["items"]}
    raise _in_the_way(index)


def _remove_renamed(folder: Path, earlier: dict[str, str | None], now: dict[str, str | None], ending: str) -> None:
    """An item's file is replaced even where its name has changed, or an engine would import the item twice."""
    items = set(now.values()) - {None}
    for name, item in earlier.items():
        is_plain = isinstance(name, str) and _NAME.fullmatch(name) and "/" not in name
        if item in items and name not in now and is_plain and name.endswith(f".{ending}"):
            (folder / name).unlink(missing_ok=True)


def _is_ours(target: Path, new: Path, beside: tuple[str, ...]) -> bool:
    if not target.is_file():
        return False
    with target.open("rb") as file:
        is_stamped = target.suffix[1:] in beside and STAMP in file.readline(200)
    return is_stamped or filecmp.cmp(target, new, shallow=False)


def _in_the_way(target: Path) -> InputError:
    hint = "move it, or export to another place"
    return InputError(
        Diagnostic("error", "is in the way, and is not a file of the last export here", str(target), hint=hint)
    )
