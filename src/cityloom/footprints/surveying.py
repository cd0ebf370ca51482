"""The child process: reads a file once, and writes every region's share and an index of them."""

import hashlib
import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from cityloom import limits
from cityloom.diagnostics import did_you_mean
from cityloom.engine.primitives import Floats
from cityloom.engine.values import Lanes
from cityloom.footprints import geography, identity, neighbours, repair, shares, source
from cityloom.footprints.errors import FootprintError
from cityloom.footprints.properties import Described, Tags, describe, tags_of
from cityloom.footprints.shares import Building, Polygons
from cityloom.footprints.survey import ANSWER, SHARES, SKIPPED, Index, Request, Share
from cityloom.measures import FOOT, measure
from cityloom.names import look_up_tag, plain_key

#: As `elevation`, it stands for the lowest third coordinate, unless a column has this name.
_THIRD_COORDINATE = "z"
_MOST_ELEVATION = 10_000.0
#: The top of a neighbour whose height is left to the grammar.
_ANY_HEIGHT = 1e6


@dataclass
class _Kept:
    """The features that will be built, in the order of their ids."""

    ids: list[str]
    source_ids: list[str]
    outlines: Polygons
    described: list[Described]
    elevation: Floats
    tags: list[Tags]


def survey(request: Request, folder: Path) -> Index:
    options, features = request.footprints, source.read_features(Path(request.path), request.footprints.layer, folder)
    tags = tags_of(features.columns, len(features.geometry))
    _check_columns(request, tags)
    geometry, reasons = repair.parse(features.geometry)
    elevation = _elevations(options.elevation, tags, geometry)
    degrees, crs = geography.to_degrees(geometry, features.crs, options.crs)
    origin = request.origin or geography.origin_near(degrees)
    outlines, was_invalid = repair.repair(geography.to_city(degrees, origin), reasons)

    hashes = identity.outline_hashes(degrees)
    source_ids = [_source_id(options.id, *each) for each in zip(tags, features.ids, hashes, strict=True)]
    rows = np.flatnonzero(reasons == "").tolist()
    ids = identity.start_ids(*([column[row] for row in rows] for column in (source_ids, hashes, tags)))  # type: ignore[arg-type]
    reasons[[row for row, one in zip(rows, ids, strict=True) if one is None]] = "is a copy of another feature"
    kept = sorted((one, row) for row, one in zip(rows, ids, strict=True) if one is not None)
    rows = [row for _, row in kept]

    skipped = [{"source_id": source_ids[row], "reason": reasons[row]} for row in np.flatnonzero(reasons != "")]
    skipped += [{"source_id": f"entry {place}", "reason": "is not a feature"} for place in features.strays]
    skipped.sort(key=lambda entry: (entry["source_id"], entry["reason"]))
    tally = Counter(entry["reason"] for entry in skipped)
    if not rows:
        reason, count = tally.most_common(1)[0]
        raise FootprintError(f"has nothing to build: of its {len(skipped):,} features, {count:,} because each {reason}")
    (folder / SKIPPED).write_text(json.dumps({"format": shares.FORMAT, "skipped": skipped}))

    unit = FOOT if options.height_unit == "ft" else 1.0
    described, unusable = zip(
        *(describe(tags[row], options.height, unit, request.storey_height) for row in rows), strict=True
    )
    ground = np.round(np.nan_to_num(elevation[rows] - origin[2]), 3) + 0.0
    buildings = _Kept(
        [one for one, _ in kept],
        [source_ids[row] for row in rows],
        outlines[rows],
        list(described),
        ground,
        [tags[row] for row in rows],
    )
    unread = [(source_ids[row], value) for row, value in zip(rows, unusable, strict=True) if value is not None]
    return Index(
        origin=origin,
        crs=crs,
        built=len(rows),
        skipped=dict(sorted(tally.items())),
        repaired=int(was_invalid[rows].sum()),
        without_height=sum(not one.height for one in described),
        unusable_heights=len(unread),
        unusable_example=unread[0] if unread else None,
        without_elevation=int(np.isnan(elevation[rows]).sum()) if options.elevation else 0,
        shares=list(_write_shares(buildings, request.region_size, folder / SHARES)),
    )


def _check_columns(request: Request, tags: list[Tags]) -> None:
    names = {name for found in tags for name in found}
    for key in ("height", "id", "elevation"):
        name = getattr(request.footprints, key)
        # A feature's own id is no column, but is what "id" would be taken to mean.
        special = {"elevation": _THIRD_COORDINATE, "id": "id"}.get(key)
        if name is not None and plain_key(name) not in {special, *map(plain_key, names)}:
            hint = did_you_mean(name, names) or "it has " + (", ".join(map(repr, sorted(names)[:20])) or "none")
            raise FootprintError(f"has no values in a column {name!r}", hint, key)


def _source_id(column: str | None, tags: Tags, own: object, outline: str) -> str:
    given = (column and look_up_tag(tags, column), own if isinstance(own, str | int) else None, look_up_tag(tags, "id"))
    texts = (str(value).strip()[: limits.TEXT_LENGTH] for value in given if value is not None)
    return next(filter(None, texts), outline).encode(errors="replace").decode()


def _elevations(column: str | None, tags: list[Tags], geometry: Polygons) -> Floats:
    """Each one's ground above the ellipsoid, or NaN."""
    if column is None:
        return np.full(len(tags), np.nan)
    found = np.array([measure(look_up_tag(one, column) or "") for one in tags], np.float64)
    if plain_key(column) == _THIRD_COORDINATE and np.isnan(found).all():
        found = repair.lowest_points(geometry)
    return np.where(np.abs(found) <= _MOST_ELEVATION, found, np.nan)


def _write_shares(kept: _Kept, region_size: float, path: Path) -> Iterator[Share]:
    x, z = shapely.get_coordinates(shapely.point_on_surface(kept.outlines)).T
    places = np.floor(np.column_stack([-z, x]) / region_size).astype(np.int64)
    regions, region, counts = np.unique(places, axis=0, return_inverse=True, return_counts=True)
    if len(regions) > limits.SHARDS or counts.max() > limits.TILES_PER_SHARD:
        problem = f"makes {len(regions):,} shards of up to {counts.max():,} buildings"
        hint = f"the limits are {limits.SHARDS:,} and {limits.TILES_PER_SHARD:,}: change output.region_size"
        raise FootprintError(problem, hint)
    buildings = _Placed(kept)
    with path.open("wb") as file:
        for (row, column), members in zip(
            regions.tolist(), np.split(np.argsort(region.ravel(), kind="stable"), np.cumsum(counts)[:-1]), strict=True
        ):
            data = shares.encode(buildings.of(members))
            yield Share((column, row), len(members), file.tell(), len(data), hashlib.sha256(data).hexdigest()[:16])
            file.write(data)


class _Placed:
    """The buildings in their own coordinates."""

    def __init__(self, kept: _Kept) -> None:
        self._kept, (walls, other) = kept, neighbours.shared_walls(kept.outlines)
        centre, self._heading, self._size = neighbours.scopes(kept.outlines, walls)
        self._origin = np.column_stack([centre[:, 0], kept.elevation, centre[:, 1]])

        def own(points: Floats, owner: Lanes) -> Floats:
            (x, z), (cosine, sine) = (points - centre[owner]).T, self._heading[owner].T
            return np.column_stack([x * cosine + z * sine, z * cosine - x * sine])

        points, owner = shapely.get_coordinates(kept.outlines, return_index=True)
        self._outlines = shapely.to_wkb(shapely.set_coordinates(kept.outlines.copy(), own(points, owner)), byte_order=1)
        self._area = np.round(shapely.area(kept.outlines), 3)
        spans = np.array([(one.min_height, one.height or _ANY_HEIGHT) for one in kept.described])[other]
        spans += (kept.elevation[other] - kept.elevation[walls.owner])[:, None]
        self._shared = np.round(np.hstack([own(walls.begin, walls.owner), own(walls.end, walls.owner), spans]), 3) + 0.0
        self._firsts = np.searchsorted(walls.owner, np.arange(len(kept.ids) + 1))

    def of(self, rows: Lanes) -> list[Building]:
        kept = self._kept
        return [
            Building(
                id=kept.ids[row],
                origin=self._origin[row].tolist(),
                heading=self._heading[row].tolist(),
                size=self._size[row].tolist(),
                outline=self._outlines[row],
                shared=sorted(self._shared[self._firsts[row] : self._firsts[row + 1]].tolist()),
                attributes={"source_id": kept.source_ids[row], "area": self._area[row].item()}
                | kept.described[row]._asdict(),
                tags=kept.tags[row],
            )
            for row in rows.tolist()
        ]


def main() -> None:
    """Take a request on standard input, and answer in the folder that is the argument."""
    folder, answer = Path(sys.argv[1]), dict[str, Any]()
    source.restrict_gdal()
    try:
        with np.errstate(all="ignore"):
            answer["index"] = survey(Request.model_validate_json(sys.stdin.buffer.read()), folder).model_dump()
    except FootprintError as error:
        answer["error"] = vars(error)
    (folder / ANSWER).write_text(json.dumps(answer))


if __name__ == "__main__":
    main()
