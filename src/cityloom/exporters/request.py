"""What is to be exported."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypedDict, Unpack

from cityloom.base.errors import InputError
from cityloom.exporters import FORMATS
from cityloom.results.filters import check_area

_CHOICES = {"collider": ("none", "mesh", "box"), "naming": ("godot", "unreal", "unity")}
#: From the coarsest to the finest.
_HIERARCHIES = (None, "building", "item")
_MOST_LEFT_OUT = 100
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")


class ExportOptions(TypedDict, total=False):
    """`Result.export` describes them."""

    area: Sequence[float] | None
    node: str | None
    each: str | None
    format: str | None
    lod: int
    interiors: bool
    collider: str
    naming: str
    occluders: bool
    root: bool
    in_place: bool
    by: str | None
    without: Sequence[str]
    lods: bool
    lightmap_uvs: bool


@dataclass(frozen=True)
class ExportRequest:
    format: str = "glb"
    area: Sequence[float] | None = None
    node: str | None = None
    each: str | None = None
    lod: int = 0
    interiors: bool = True
    collider: str = "none"
    naming: str = "godot"
    occluders: bool = False
    root: bool = False
    in_place: bool = False
    by: str | None = None
    without: Sequence[str] = ()
    lods: bool = False
    lightmap_uvs: bool = False

    def __post_init__(self) -> None:
        check_area(self.area)
        for option, choices in [("format", tuple(FORMATS)), *_CHOICES.items()]:
            if (given := getattr(self, option)) not in choices:
                raise InputError(f"`{option}` must be one of {', '.join(choices)}, not {given!r}{_instead(given)}")
        if self.lod < 0:
            raise InputError(f"`lod` must be 0 or more, not {self.lod}")
        if self.node is not None and (self.each is not None or self.area is not None):
            raise InputError("`node` picks one node, so it cannot go with `each` or `area`")
        if self.by not in _HIERARCHIES:
            raise InputError(f"`by` must be building or item, not {self.by!r}")
        # A lone name would otherwise be read letter by letter.
        object.__setattr__(self, "without", (self.without,) if isinstance(self.without, str) else tuple(self.without))
        if len(self.without) > _MOST_LEFT_OUT:
            raise InputError(f"`without` takes at most {_MOST_LEFT_OUT} names, not {len(self.without):,}")
        if not (self.has_items or self.hierarchy) and (self.root or self.collider == "box"):
            raise InputError("a root and a box collider belong to one item, so they need `node` or `each`, or `by`")
        if self.lightmap_uvs and not FORMATS[self.format].has_second_uvs:
            raise InputError(f".{self.format} has only one set of UVs, so `lightmap_uvs` needs GLB or OpenUSD")
        if self.lods and not self.hierarchy:
            raise InputError("`lods` gives each thing its levels of detail, so it needs `by`")
        if self.lods and (self.lod or self.format != "glb"):
            other = "`lod`" if self.lod else f"the format {self.format}"
            raise InputError(f"`lods` puts all levels in one GLB, so it cannot go with {other}")

    @classmethod
    def to(cls, path: Path, **options: Unpack[ExportOptions]) -> Self:
        """For a file, whose ending gives the format, or with `each` for a folder."""
        asked, ending = options.get("format"), path.suffix.lower().removeprefix(".")
        if options.get("each") is not None:
            if ending in FORMATS or path.is_file():
                raise InputError(f"`each` writes many files, so name a folder, not {str(path)!r}")
        elif ending not in FORMATS or asked not in (None, ending) or path.is_dir():
            raise InputError(
                f"name a file that ends in .{asked or ' or .'.join(FORMATS)}, not {str(path)!r}{_instead(ending)}"
            )
        else:
            asked = ending
        return cls(**{**options, "format": asked or "glb"})  # type: ignore[arg-type]

    @property
    def hierarchy(self) -> str | None:
        """`by` or the format's usual one, or the one that the format needs if that is finer."""
        return max(self.by or FORMATS[self.format].usual_by, FORMATS[self.format].by, key=_HIERARCHIES.index)

    @property
    def has_items(self) -> bool:
        return self.node is not None or self.each is not None

    @property
    def is_one_file(self) -> bool:
        return self.each is None and not FORMATS[self.format].beside


def _instead(ending: str) -> str:
    return "; MJCF's ending is xml" if ending.lower() == "mjcf" else ""


def word(text: str) -> str:
    """Text as a name that OBJ and every engine accept."""
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")[:60] or "unnamed"


def file_stem(text: str) -> str:
    """A name that is safe on every file system, and differs in more than letter case for each text."""
    plain = word(text).lower()
    if plain == text and not _DEVICE.fullmatch(plain):
        return plain
    return f"{plain}-{hashlib.sha256(text.encode(errors='backslashreplace')).hexdigest()[:8]}"
