"""An order as the spec that a service takes, with the files that it reads uploaded."""

import hashlib
import json
import re
import tempfile
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from .assets import files_named, files_of_grammar
from .errors import Diagnostic, PlainError
from .order import OUTLINES, GrammarText, Order, Table, read_text
from .session import Session
from .task import Progress

#: What a file of footprints may have beside it, under its own name.
_SIDE_FILES = (".dbf", ".shx", ".prj", ".cpg", ".map", ".id", ".dat", ".mid")


def prepared_spec(session: Session, order: Order, progress: Progress) -> Table:
    if order.spec_file:
        return _from_file(session, order.spec_file, progress)
    spec = order.table | {"grammars": _entries(session, _told_apart(order.grammars), order.table, progress)}
    if order.outlines:
        with tempfile.TemporaryDirectory(prefix="cityloom-") as scratch:
            (path := Path(scratch, OUTLINES)).write_text(order.outlines, "utf-8")
            spec["files"] = upload(session, {OUTLINES: path}, progress)
    return spec


def upload_files_of(
    session: Session, grammar: GrammarText, progress: Progress, params: object = (), with_imported: bool = True
) -> dict[str, str]:
    files = files_of_grammar(grammar.source, grammar.folder, _strings(params), with_imported) if grammar.folder else {}
    return upload(session, files, progress)


def upload(session: Session, files: Mapping[str, Path], progress: Progress) -> dict[str, str]:
    """Send those that the service lacks. Returns the hash of each."""
    hashes = {name: sha256_of(path) for name, path in files.items()}
    names = {sha256: name for name, sha256 in hashes.items()}
    missing = session.call("POST", "/v1/uploads/missing", progress, {"hashes": list(names)})["hashes"] if names else []
    for done, sha256 in enumerate(missing):
        progress.pause()
        progress.show(f"Uploading {names[sha256]}", done / len(missing))
        session.call("PUT", f"/v1/uploads/{sha256}", progress, files[names[sha256]])
    return hashes


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _told_apart(grammars: Sequence[GrammarText | str]) -> Iterator[GrammarText | str]:
    """Those of one name in several folders get as few of their folders' names as set them apart."""
    paths = {(one.folder / one.name).parts for one in grammars if isinstance(one, GrammarText) and one.folder}
    for one in grammars:
        if isinstance(one, GrammarText) and one.folder:
            own = (one.folder / one.name).parts
            tails = (own[-length:] for length in range(1, len(own)))
            unique = (tail for tail in tails if not any(other[-len(tail) :] == tail for other in paths - {own}))
            yield replace(one, name="/".join(next(unique, own[1:])))
        else:
            yield one


def _entries(session: Session, grammars: Iterable[object], spec: Table, progress: Progress) -> list[object]:
    params = spec.get("params")
    return [_entry(session, one, params, progress) if isinstance(one, GrammarText) else one for one in grammars]


def _entry(session: Session, grammar: GrammarText, params: object, progress: Progress) -> Table:
    files = upload_files_of(session, grammar, progress, params)
    entry = {"name": grammar.name, "source": grammar.source, "files": files}
    return entry | ({"replaces": grammar.replaces} if grammar.replaces else {})


def _from_file(session: Session, path: Path, progress: Progress) -> Table:
    """What has a shape that no spec has is passed on, for the service to say what is wrong."""
    spec, folder = _read_table(path), path.parent
    if isinstance(spec.get("grammars"), list):
        grammars = [_resolved(entry, folder) for entry in spec["grammars"]]
        spec["grammars"] = _entries(session, grammars, spec, progress)
    edits = spec["edit"] if isinstance(spec.get("edit"), list) else []
    landmarks = [edit.get("model") for edit in edits if isinstance(edit, dict)]
    files = files_named(_strings([spec.get("models"), landmarks]), folder)
    if "files" not in spec:
        _add_sources(spec, folder, files)
    return {"files": upload(session, files, progress)} | spec if files else spec


def _add_sources(spec: Table, folder: Path, files: dict[str, Path]) -> None:
    """Add the files that the spec's tables name, and give the spec their names on the service."""

    def local(name: str) -> Path:
        return folder / Path(name.replace("\\", "/")).expanduser()

    def add(name: str, table: str) -> str:
        """A .hgt file's name says where it lies, so one whose name is taken goes into a folder and keeps it."""
        if not (path := local(name)).is_file():
            raise PlainError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
        choices = chain([path.name], (f"{table}-{number}/{path.name}" for number in count(2)))
        return next(choice for choice in choices if files.setdefault(choice, path) == path)

    match spec:
        case {"footprints": {"path": str(name)}}:
            spec["footprints"]["path"] = local(name).name
            files |= _footprint_files(local(name))
        case {"osm": {"path": str(name)}}:
            spec["osm"]["path"] = add(name, "osm")
    for table in ("terrain", "zoning"):
        match spec.get(table):
            case {"path": str(name)}:
                spec[table]["path"] = add(name, table)
            case {"path": list(names)}:
                spec[table]["path"] = [add(one, table) if isinstance(one, str) else one for one in names]


def _read_table(path: Path) -> Table:
    text, is_json = read_text(path), path.suffix.lower() == ".json"
    try:
        table = json.loads(text) if is_json else tomllib.loads(text)
        return dict(**json.loads(json.dumps(table, default=str)))  # TOML has dates, and JSON has none
    except (ValueError, TypeError) as error:
        line = re.search(r"line (\d+)", str(error))
        message = f"is not a spec in {'JSON' if is_json else 'TOML'}: {error}"
        raise PlainError.of([Diagnostic("error", message, str(path), int(line[1]) if line else 0)], "") from None


def _resolved(entry: object, folder: Path) -> object:
    match entry:
        case str() if entry.lower().endswith(".py"):
            name = Path(entry.replace("\\", "/"))
            return replace(GrammarText.read(folder / name), name=name.name if name.is_absolute() else name.as_posix())
        case {"name": str(text_name), "source": str(source), **others} if not others:
            return GrammarText(text_name, source, (folder / text_name).parent)
    return entry


def _footprint_files(main: Path) -> dict[str, Path]:
    if main.is_dir():
        raise PlainError(f"{main} is a folder. Zip it, and name the archive in the spec.")
    beside = (path for path in main.parent.iterdir() if path.stem.casefold() == main.stem.casefold())
    return {main.name: main} | {path.name: path for path in beside if path.suffix.lower() in _SIDE_FILES}


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
