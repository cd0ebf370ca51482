"""From a file's features to the buildings that they stand for, in the city's coordinates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cityloom.base.names import look_up_tag, plain_key
from cityloom.geometry.globe import Origin
from cityloom.sources.footprints import geography, identity, overlaps, repair, selection, solids
from cityloom.sources.footprints.description import Describer
from cityloom.sources.footprints.footprint import Footprint
from cityloom.sources.footprints.formats.layers import Features
from cityloom.sources.footprints.index import REPAIRED, WITHOUT_ELEVATION, Remarks
from cityloom.sources.footprints.properties import Tags
from cityloom.sources.footprints.shares import Polygons
from cityloom.sources.footprints.survey import SurveyRequest
from cityloom.sources.footprints.units import Units, elevations
from cityloom.sources.footprints.vocabulary import IDS


@dataclass
class RealTown:
    origin: Origin
    crs: str
    #: In the order of their ids.
    footprints: list[Footprint]
    #: The source id of each other feature, and why it is not built.
    skipped: list[tuple[str, str]]


def interpret(features: Features, request: SurveyRequest, remarks: Remarks, prefix: str = identity.PREFIX) -> RealTown:
    """`prefix` begins its nodes' ids."""
    options, tags = request.footprints, features.tags
    given, reasons = repair.parse(features.geometry)
    in_degrees, crs = geography.to_degrees(given, features.crs, options.crs)
    geography.refuse_swapped(request.origin, in_degrees)
    are_metric = selection.has_building_tags(tags, "building") and plain_key(options.height or "height") == "height"
    origin = request.origin or geography.origin_near(in_degrees, request.earlier_origin, bool(request.terrain))
    units = Units.of(crs, options, are_metric, origin)

    hashes = identity.outline_hashes(in_degrees)
    for row in np.flatnonzero(reasons != "").tolist():
        hashes[row] = identity.content_hash(features.geometry[row], tags[row])
    source_ids = [_source_id(options.id, *each) for each in zip(tags, features.ids, hashes, strict=True)]
    unwanted = np.array(list(selection.reasons_to_skip(source_ids, tags, options)), object)
    reasons = np.where((reasons == "") | (unwanted == selection.NOT_SELECTED), unwanted, reasons)

    outlines = geography.to_city(in_degrees, origin)
    repair.refuse_outsized(outlines, reasons)
    blocks = solids.blocks_by_row(given, outlines, np.flatnonzero(reasons == ""), units.of_the_third_coordinate)
    for row, found in blocks.items():
        outlines[row] = found[0].outline
    outlines, was_invalid = repair.repair(outlines, reasons)
    row_of = _rows_by_id(source_ids, hashes, tags, reasons, prefix)

    rows = list(row_of.values())
    levels = np.full(len(rows), np.nan)
    if options.elevation:
        ids, own_tags = [source_ids[row] for row in rows], [tags[row] for row in rows]
        levels = elevations(options.elevation, ids, own_tags, given[rows], units, remarks)
    grounds = np.round(np.nan_to_num(levels - origin[2]), 3) + 0.0
    describer = Describer(options.height, units, request.storey_height, remarks)
    footprints: list[Footprint] = []
    for (node_id, row), ground, is_unknown in zip(row_of.items(), grounds.tolist(), np.isnan(levels), strict=True):
        if was_invalid[row]:
            remarks.add("note", REPAIRED, source_ids[row])
        described = describer.describe(source_ids[row], tags[row], outlines[row])
        one = Footprint(node_id, source_ids[row], outlines[row], ground, tags[row], described, not is_unknown)
        one.is_part = selection.is_part(one.tags)
        footprints += _from_blocks(one, blocks[row]) if row in blocks else [one]
    footprints.sort(key=lambda one: one.id)
    overlaps.resolve(footprints)
    for one in footprints:
        if options.elevation and not (one.reason or one.has_ground):
            remarks.add("note", WITHOUT_ELEVATION, one.source_id)

    skipped = [(source_ids[row], reasons[row]) for row in np.flatnonzero(reasons != "").tolist()]
    skipped += [(one.source_id, one.reason) for one in footprints if one.reason]
    skipped += [(f"entry {place}", "is not a feature") for place in features.strays]
    return RealTown(origin, geography.name_of(crs), [one for one in footprints if not one.reason], skipped)


def _source_id(column: str | None, tags: Tags, own: str | None, outline: str) -> str:
    usual = (look_up_tag(tags, name) for name in IDS)
    return (column and look_up_tag(tags, column)) or own or next(filter(None, usual), outline)


def _rows_by_id(
    source_ids: list[str], hashes: list[str], tags: list[Tags], reasons: repair.Reasons, prefix: str
) -> dict[str, int]:
    """The features to build, by their nodes' ids. Copies are given their reason."""
    rows = np.flatnonzero(reasons == "").tolist()
    ids = identity.start_ids(
        [source_ids[row] for row in rows], [hashes[row] for row in rows], [tags[row] for row in rows], prefix
    )
    reasons[[row for row, one in zip(rows, ids, strict=True) if one is None]] = "is a copy of another feature"
    return {one: row for row, one in zip(rows, ids, strict=True) if one is not None}


def _from_blocks(one: Footprint, blocks: list[solids.Block]) -> Iterator[Footprint]:
    """Its properties come before what is measured; but a solid with roofs at several levels becomes parts."""
    one.solid_base = blocks[0].base
    if len(blocks) == 1:
        one.complete_from(blocks[0].measured, "height", *([] if one.described.roof_shape else solids.ROOF))
        if one.described.min_height >= one.described.height:
            one.described = one.described._replace(min_height=0.0)
        yield one
        return
    outlines: Polygons = repair.straightened(np.array([block.outline for block in blocks]))
    for number, (block, outline) in enumerate(zip(blocks, outlines, strict=True), 1):
        measured = {name: getattr(block.measured, name) for name in ("height", "min_height", "levels", *solids.ROOF)}
        described = one.described._replace(**measured)
        yield replace(
            one, id=f"{one.id}+{number}", outline=outline, described=described, is_part=True, part_of=one.source_id
        )
