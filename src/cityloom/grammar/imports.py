"""Which grammar each import means. That is found from the texts alone, before any of them is compiled."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from cityloom.assets.files import AssetError, Files
from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.grammar.text import ANNOTATION_ORIGINS
from cityloom.spec.tables import Grammar

# Comments and strings are matched only so that what is inside them is passed over. One that is not closed still ends.
_IMPORT = re.compile(
    r"""\#[^\r\n]*
    | (?P<long>"{3}|'{3}) (?:\\.|.)*? (?:(?P=long)|\Z)
    | (?P<short>["']) (?:\\\r\n|\\.|[^\r\n])*? (?:(?P=short)|(?=[\r\n])|\Z)
    | (?:\A\ufeff?|[\r\n]|;[ \t]*+) from [ \t]*+ (?P<origin>[\w.]++) [ \t\\\r\n]++ import \b""",
    re.VERBOSE | re.DOTALL,
)
#: Gives the name and the text of what a grammar, by its name, imports from a path.
Find = Callable[[str, list[str]], tuple[str, str]]


class UnimportableError(Exception):
    """The arguments are the reason and a hint."""


class NoSuchGrammarError(UnimportableError):
    """There is none in this place, so another place may be asked."""


@dataclass
class ImportGraph:
    """Some grammars, and all that they import."""

    #: By name. The listed grammars come first.
    texts: dict[str, str] = field(default_factory=dict)
    #: For a grammar's name and the origin in one of its imports, the name of the grammar that is meant, or why none is.
    targets: dict[tuple[str, str], str | UnimportableError] = field(default_factory=dict)

    def follow(self, names: Iterable[str], find: Find) -> None:
        """Find what these grammars still lack, and what the grammars that this adds import in turn."""
        waiting = list(names)
        for name in waiting:  # grows as imports are found
            for origin in origins(self.texts[name]):
                if not isinstance(self.targets.get((name, origin), NoSuchGrammarError()), NoSuchGrammarError):
                    continue
                try:
                    found, text = find(name, path_of(origin))
                except UnimportableError as refusal:
                    self.targets[name, origin] = refusal
                    continue
                self.targets[name, origin] = found
                if found not in self.texts:
                    self.texts[found] = text
                    waiting.append(found)
                    self._check_count(name)

    def below(self, name: str) -> list[str]:
        """A grammar, and all that it imports, directly or not."""
        found = [name]
        for importer in found:  # grows as imports are found
            targets = (self.targets.get((importer, origin)) for origin in origins(self.texts[importer]))
            found += [one for one in dict.fromkeys(targets) if isinstance(one, str) and one not in found]
        return found

    def renamed(self, names: dict[str, str]) -> "ImportGraph":
        return ImportGraph(
            {names.get(name, name): text for name, text in self.texts.items()},
            {
                (names.get(name, name), origin): names.get(target, target) if isinstance(target, str) else target
                for (name, origin), target in self.targets.items()
            },
        )

    def _check_count(self, importer: str) -> None:
        if len({target for target in self.targets.values() if isinstance(target, str)}) > limits.IMPORTS:
            problem = f"a job's grammars may import from at most {limits.IMPORTS} others"
            raise InputError(Diagnostic("error", problem, importer))


def origins(text: str) -> list[str]:
    """What follows `from` in a text's imports of other grammars. Past the limit, the rest are left to be refused."""
    found = (unicodedata.normalize("NFKC", match["origin"]) for match in _IMPORT.finditer(text) if match["origin"])
    others = (one for one in found if one not in ANNOTATION_ORIGINS and one.partition(".")[0] != "cityloom")
    return list(dict.fromkeys(others))[: limits.IMPORTS + 1]


def path_of(origin: str) -> list[str]:
    """The folders and the name that an origin spells. One dot before it changes nothing."""
    if origin.startswith(".."):
        raise UnimportableError("it is outside this file's folder", "copy it into this folder, or one below it")
    if origin == ".":
        raise UnimportableError("that is a folder", "name the file, as in 'from parts import arch'")
    return origin.removeprefix(".").split(".")


def imports_beside(grammars: Sequence[Grammar], files: Files) -> ImportGraph:
    """The files that some grammars import from their folders. A file that is one of them is not read again."""
    graph = ImportGraph({grammar.name: grammar.source for grammar in grammars})
    listed = {_plain(grammar.name): grammar.name for grammar in grammars}
    graph.follow(list(graph.texts), partial(_find_file, graph, listed, files))
    return graph


def file_name(importer: str, relative: str) -> str:
    """The name of a file that lies beside or below a grammar."""
    return posixpath.join(posixpath.dirname(_plain(importer)), relative)


def _plain(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/"))


def _find_file(
    graph: ImportGraph, listed: dict[str, str], files: Files, importer: str, path: list[str]
) -> tuple[str, str]:
    beside, relative = files.beside(importer), "/".join(path) + ".py"
    try:
        spelt = None if file_name(importer, relative) in listed else beside.find(relative)
        if (name := file_name(importer, spelt or relative)) in listed:
            return listed[name], graph.texts[listed[name]]
        if spelt is None:
            if beside.folder:
                beside.note(beside.folder / relative)
            hint = "a grammar imports from cityloom.rules, and from grammars in or below its folder"
            raise NoSuchGrammarError(f"there is no {relative} beside this file", hint)
        text = _decoded(spelt, beside.read(spelt))
    except AssetError as error:
        raise UnimportableError(*error.args) from None
    if graph.texts.get(name, text) != text:  # each grammar that is sent to a service has files of its own
        raise UnimportableError(f"another grammar of this job came with a different {name}", "rename one of the two")
    return name, text


def _decoded(name: str, data: bytes) -> str:
    if len(data) > limits.GRAMMAR_BYTES:
        raise UnimportableError(f"{name} is larger than the limit of {limits.GRAMMAR_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UnimportableError(f"{name} is not UTF-8 text", "save it as UTF-8") from None
