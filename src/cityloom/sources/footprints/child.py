"""The child process: reads a file once, and writes every region's share and an index of them."""

import json
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from pydantic import BaseModel
from shapely.errors import GEOSException

from cityloom.base.diagnostics import did_you_mean
from cityloom.base.measures import measure
from cityloom.base.names import plain_key
from cityloom.sources.footprints import dataset, overlaps, repair
from cityloom.sources.footprints.errors import GIVE_CRS, OUT_OF_MEMORY, FootprintError
from cityloom.sources.footprints.footprint import Footprint
from cityloom.sources.footprints.formats.gdal import restrict_gdal
from cityloom.sources.footprints.index import WITHOUT_HEIGHT, Index, Remarks, skipped_because
from cityloom.sources.footprints.placement import write_shares
from cityloom.sources.footprints.selection import NOT_SELECTED
from cityloom.sources.footprints.survey import ANSWER, SHARES, SKIPPED, STREETS, ReadingLimits, SurveyRequest
from cityloom.sources.footprints.town import RealTown, interpret
from cityloom.sources.footprints.units import THIRD_COORDINATE
from cityloom.sources.footprints.vocabulary import collisions
from cityloom.sources.footprints.zoned import give_zones, zones_over
from cityloom.sources.ground.maps import Map
from cityloom.sources.source import Street, street_files
from cityloom.sources.terrain.errors import TerrainError
from cityloom.spec.sources import Footprints


def survey(request: SurveyRequest, folder: Path) -> Index:
    features, remarks = dataset.read_features(Path(request.path), request.footprints, folder), Remarks()
    columns = {name for found in features.tags for name in found}
    _check_columns(request.footprints, columns, remarks)
    return index_of(interpret(features, request, remarks), Map() if request.terrain else None, request, folder, remarks)


def index_of(town: RealTown, mapped: Map | None, request: SurveyRequest, folder: Path, remarks: Remarks) -> Index:
    """Write a town's files. It has ground if it has a map, however empty that is."""
    skipped = _write_skipped(town.skipped, folder / SKIPPED, remarks)
    if not (town.footprints or (mapped and mapped.ways)):
        raise _nothing_to_build(skipped)
    zones = zones_over(town, mapped, request, folder)
    give_zones(town.footprints, zones)
    laid = None
    if mapped:
        from cityloom.sources.footprints.siting import site  # slow to import

        laid = site(town, mapped, request, zones)
    without_height = [one for one in town.footprints if not one.described.height]
    hint = _height_hint(without_height) if len(without_height) == len(town.footprints) else ""
    for one in without_height:
        remarks.add("note", WITHOUT_HEIGHT, one.source_id, hint=hint)
    return Index(
        origin=town.origin,
        crs=town.crs,
        built=len(town.footprints),
        skipped=dict(sorted(skipped.items())),
        without_height=len(without_height),
        remarks=[*remarks.diagnostics(), *zones.diagnostics],
        shares=list(write_shares(town.footprints, request.region_size, folder / SHARES, laid)),
        street_files=_write_streets(laid.streets(), folder) if laid else 0,
        zone_samples=zones.samples,
    )


def _write_streets(streets: Iterator[Street], folder: Path) -> int:
    """Returns how many files they take."""
    count = 0
    for data in street_files(streets):
        (folder / STREETS.format(count)).write_bytes(data)
        count += 1
    return count


def _write_skipped(skipped: list[tuple[str, str]], path: Path, remarks: Remarks) -> Counter[str]:
    """Returns how many had each reason."""
    entries = [{"source_id": source_id, "reason": reason} for source_id, reason in sorted(skipped)]
    path.write_text(json.dumps({"format": 1, "skipped": entries}))
    for source_id, reason in skipped:
        is_meant = reason in (*overlaps.BY_CONVENTION, NOT_SELECTED)
        remarks.add("note" if is_meant else "warning", skipped_because(reason), source_id)
    return Counter(reason for _, reason in skipped)


def _nothing_to_build(skipped: Counter[str]) -> FootprintError:
    reason, count = skipped.most_common(1)[0]
    problem = f"has nothing to build: {count:,} of {skipped.total():,} features are skipped because each {reason}"
    if reason in repair.SIGNS_OF_A_WRONG_CRS:
        return FootprintError(problem, f"check output.origin if it is set, or {GIVE_CRS}", key="crs")
    return FootprintError(problem)


def _height_hint(footprints: list[Footprint]) -> str:
    numbers = {name for one in footprints[:100] for name, text in one.tags.items() if 2 <= (measure(text) or 0) < 1000}
    listed = ", ".join(map(repr, sorted(numbers)[:10]))
    return listed and f"if one of the columns {listed} holds heights, name it as footprints.height"


def _check_columns(options: Footprints, names: set[str], remarks: Remarks) -> None:
    for name in collisions(names):
        message = "a column's name was cut to the same letters as another's, so levels or looks may be misread"
        remarks.add("warning", message, name, hint="export a GeoPackage or GeoJSON, which keep long names")
    named = [(key, getattr(options, key)) for key in ("height", "id", "elevation")]
    for key, name in [*named, *(("where", column) for column in options.where)]:
        # A feature's own id is no column, but is what "id" would be taken to mean.
        special = {"elevation": THIRD_COORDINATE, "id": "id"}.get(key)
        if name is not None and plain_key(name) not in {special, *map(plain_key, names)}:
            hint = did_you_mean(name, names) or "it has " + (", ".join(map(repr, sorted(names)[:20])) or "none")
            raise FootprintError(f"has no values in a column {name!r}", hint, key)


def _confine(allowance: ReadingLimits) -> None:
    """The alarm ends this process even inside GDAL, and even if the worker that started it is gone."""
    from cityloom.base.memory import cap_memory  # Windows cannot import it, and has no service

    cap_memory(allowance.bytes, OUT_OF_MEMORY)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, allowance.seconds)


def serve(survey: Callable[[SurveyRequest, Path], BaseModel]) -> None:
    """Take a request on standard input, and answer in the folder that is the argument."""
    folder, request = Path(sys.argv[1]), SurveyRequest.model_validate_json(sys.stdin.buffer.read())
    restrict_gdal()
    if request.allowance:
        _confine(request.allowance)
    try:
        with np.errstate(all="ignore"):
            answer: dict[str, object] = {"index": survey(request, folder).model_dump()}
    except FootprintError as error:
        answer = {"error": vars(error)}
    except TerrainError as error:
        answer = {"terrain": [error.name, error.message, error.hint]}
    except (MemoryError, GEOSException) as error:
        if isinstance(error, MemoryError) or "bad_alloc" in str(error):
            sys.exit(OUT_OF_MEMORY)
        raise
    (folder / ANSWER).write_text(json.dumps(answer))


if __name__ == "__main__":
    serve(survey)
