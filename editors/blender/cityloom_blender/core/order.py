"""What is to be generated, as plain values that another thread can use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .errors import PlainError

#: JSON objects: a spec's table, a node of a parse tree, a job.
Table = dict[str, Any]
#: The file that the spec of an order with outlines names.
OUTLINES = "outlines.geojson"


@dataclass(frozen=True)
class GrammarText:
    """A grammar from a file or a text block. `folder` holds its models and images."""

    name: str
    source: str
    folder: Path | None = None
    #: The grammar in the repository that this is a newer text of.
    replaces: str = ""

    @classmethod
    def read(cls, path: Path) -> "GrammarText":
        return cls(path.name, read_text(path), path.parent)


@dataclass(frozen=True)
class Form:
    """The form in which a result comes into the scene. These are options of `cityloom export`."""

    lod: int = 0
    #: "building" or "item"; empty for combined meshes.
    by: str = ""
    without: tuple[str, ...] = ()
    lightmap_uvs: bool = False


@dataclass(frozen=True)
class Order:
    """One of a spec's `table` with its `grammars`, a `spec_file`, or the id of a `job` that exists."""

    table: Table = field(default_factory=dict)
    #: A string is a name in the repository.
    grammars: Sequence[GrammarText | str] = ()
    #: GeoJSON, for a table of `footprints`.
    outlines: str = ""
    spec_file: Path | None = None
    job: str = ""
    form: Form = Form()
    #: Whether it is so little work that an estimate would take as long.
    is_small: bool = False


@dataclass(frozen=True)
class Estimate:
    """What an order would take. `seconds` is None where nobody can say."""

    shards: int
    reused: int
    bytes: int
    energy: int
    seconds: float | None

    @classmethod
    def from_json(cls, found: Mapping[str, Any]) -> "Estimate":
        return cls(found["shards"], found["reused"], found["bytes"], found["energy"], found["seconds"])

    def __str__(self) -> str:
        time = "" if self.seconds is None else f", about {duration(self.seconds)}"
        return f"{self.bytes / 1e6:,.1f} MB, {self.energy:,} energy{time}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise PlainError(f"{path} cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise PlainError(f"{path} is not UTF-8 text; save it as UTF-8") from None
