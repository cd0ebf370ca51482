"""The child process that reads a file of zones' polygons."""

import re
from pathlib import Path

import numpy as np
import shapely

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic
from cityloom.base.measures import measure
from cityloom.grammar.attributes import ENGINE_WORDS
from cityloom.sources.footprints import dataset, geography
from cityloom.sources.footprints.child import serve
from cityloom.sources.footprints.errors import FootprintError
from cityloom.sources.footprints.properties import Tags
from cityloom.sources.footprints.survey import SurveyRequest
from cityloom.sources.zoning.polygons import ZonesOfAFile
from cityloom.spec.values import KeyedError
from cityloom.spec.zoning import NUMBERS, WORDS, Wishes, check_wishes

#: A code such as "007" is no number.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
_FLAGS = {"true": True, "false": False}
_LESS = "keep only the zones that lie in the city, and the columns that rules read"


def survey(request: SurveyRequest, folder: Path) -> ZonesOfAFile:
    features = dataset.read_features(Path(request.path), request.footprints, folder)
    _check(len(features.tags), limits.ZONES, "features")
    given = shapely.from_wkb(features.geometry, on_invalid="fix")
    _check(shapely.get_num_coordinates(given).sum(), limits.ZONE_CORNERS, "corners")
    points, owner = shapely.get_coordinates(given, return_index=True)
    is_real = np.bincount(owner, ~(np.abs(points) < 1e12).all(axis=1), len(given)) == 0
    rows = np.flatnonzero((shapely.get_dimensions(given) == 2) & ~shapely.is_empty(given) & is_real)
    if not len(rows):
        raise FootprintError("has no polygons", "a picture needs zoning.colors, and a line must be made a polygon")
    outlines = given[rows]
    if request.origin:
        outlines, _ = geography.to_degrees(outlines, features.crs, None)
    elif np.ptp(shapely.get_coordinates(outlines), axis=0).max() < 1:
        hint = "give the city a place on Earth with output.origin, or give metres to the east and to the north"
        raise FootprintError("is less than 1 m across, so it seems to have longitudes and latitudes", hint)

    wishes = [_wishes(features.tags[row], row + 1) for row in rows.tolist()]
    if not any(wishes):
        raise FootprintError("has no polygon with properties", 'give each some, such as district = "park"')
    _check(len({name for one in wishes for name in one}), limits.ZONE_ATTRIBUTES, "columns")
    _check(sum(len(str(one)) for one in wishes), limits.ZONE_TEXT, "characters in its columns")
    remarks = []
    if skipped := len(given) - len(rows) + len(features.strays):
        problem = f"{skipped:,} of the features of {request.footprints.path!r} are no polygons, and have no effect"
        remarks.append(Diagnostic("warning", problem, key="zoning.path"))
    written = shapely.to_wkb(outlines, hex=True, output_dimension=2).tolist()
    return ZonesOfAFile(outlines=written, wishes=wishes, remarks=remarks)


def _check(count: int, most: int, things: str) -> None:
    if count > most:
        raise FootprintError(f"has {count:,} {things}, and the limit is {most:,}", _LESS)


def _wishes(tags: Tags, number: int) -> Wishes:
    """The properties that can be attributes. Programs add columns such as `layer`, which would steer the output."""
    wishes: Wishes = {}
    for column, text in tags.items():
        name = column.lower() if column.lower() in (*NUMBERS, *WORDS) else column
        if name.isidentifier() and len(name) <= limits.NAME_LENGTH and name not in (*ENGINE_WORDS, "source_id"):
            wishes[name] = _value(name, text)
    try:
        return check_wishes(wishes)
    except KeyedError as error:
        raise FootprintError(f"has a {error.key!r} in feature {number:,} that {error}") from None


def _value(name: str, text: str) -> bool | float | str:
    if name in WORDS:
        return text
    if _NUMBER.fullmatch(text):
        return float(text)
    return (measure(text) or text) if name == "height" else _FLAGS.get(text, text)


if __name__ == "__main__":
    serve(survey)
