"""A file of zones' polygons. The readers of footprints read it, in a child process that is restricted as theirs is."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.formats.sides import known_suffix, link
from cityloom.sources.footprints.survey import ReadingLimits, SurveyRequest, ask_child
from cityloom.spec.sources import Footprints
from cityloom.spec.zoning import Wishes

#: The formats that keep their columns in other files.
_IN_PARTS = (".shp", ".tab", ".mif")


class ZonesOfAFile(BaseModel, defer_build=True):
    #: Well-known binary, in hexadecimal.
    outlines: list[str]
    wishes: list[Wishes]
    remarks: list[Diagnostic]


def read_polygons(name: str, path: Path, is_upload: bool, is_on_earth: bool) -> ZonesOfAFile:
    """They come in longitude and latitude if the city `is_on_earth`, and otherwise as the file has them."""
    with TemporaryDirectory(prefix="cityloom-") as scratch:
        # Alone in a folder, it reads here as it does on a service.
        link(path.absolute(), alone := Path(scratch, "zones" + known_suffix(name)))
        request = SurveyRequest(
            path=str(alone),
            kind="zoning",
            footprints=Footprints(path=name),
            origin=(0.0, 0.0, 0.0) if is_on_earth else None,
            region_size=0,
            storey_height=0,
            allowance=ReadingLimits(limits.READING_SECONDS, limits.READING_BYTES) if is_upload else None,
        )
        try:
            if name.lower().endswith(_IN_PARTS):
                raise FootprintError("is one of several files", "zip them together, and name the archive")
            return ZonesOfAFile.model_validate(ask_child(request, Path(scratch)))
        except FootprintError as error:
            raise InputError(_diagnostic(error, name)) from None


def _diagnostic(error: FootprintError, name: str) -> Diagnostic:
    """`[zoning]` has none of the keys with which `[footprints]` could mend a file."""
    needs_a_key = error.key != "path" or "crs =" in error.hint or "footprints." in error.hint
    hint = "export its one layer of zones as GeoJSON, in UTF-8" if needs_a_key else error.hint
    if error.key == "crs":
        hint = "this city has a place on Earth, so give longitude and latitude, or a file that names its system"
    if error.line:
        return Diagnostic("error", error.message, name, error.line, error.column, hint=hint)
    return Diagnostic("error", f"{name!r} {error.message}", key="zoning.path", hint=hint)
