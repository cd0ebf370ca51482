"""Finishing: the three files at a result's root, the manifest last."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cityloom.base.diagnostics import Diagnostic, merge
from cityloom.base.versions import ENGINE_VERSION
from cityloom.encode.preview import draw_preview, far_to_near
from cityloom.encode.tileset import encode_tileset
from cityloom.grammar.landmarks import at_its_edit
from cityloom.pipeline.plans import Plan
from cityloom.pipeline.reports import city_reports
from cityloom.pipeline.selectors import idle_warnings
from cityloom.pipeline.shared_files import record_of, shared_record, write_once
from cityloom.pipeline.threads import in_order
from cityloom.spec.published import published_spec
from cityloom.storage.manifest import (
    FORMAT,
    MANIFEST,
    PREVIEW,
    TILESET,
    Manifest,
    Overviews,
    ShardRecord,
    Totals,
)
from cityloom.storage.records import FileList, ShardList
from cityloom.storage.spool import Selection, Spool
from cityloom.storage.store import Pool, Writer

_MOST_DIAGNOSTICS = 1000
_READERS = 8


def finish(
    plan: Plan,
    records: Iterable[ShardRecord],
    shards: Pool,
    root: Writer,
    rebuilt: Mapping[str, int] = MappingProxyType({}),
    made_from: str | None = None,
) -> Manifest:
    """Publish in `root` a result whose shards' files are in `shards`. It is safe to repeat.

    `records` are those of all the plan's tasks. `rebuilt` says how many shards were built for each reason.
    Only the manifest that is returned has the lines that its diagnostics quote, and their files as the spec names them.
    """
    remaining = iter(records)
    built = ShardList(islice(remaining, plan.shards))
    above = ShardList(remaining)
    reports, tilesets, files = city_reports(built), FileList(), FileList()

    def share(listed: FileList, kind: str, content: bytes) -> str:
        listed.include(file := shared_record(kind, "json", [content]))
        write_once(shards, plan.sound_files, file.path, content)
        return file.path

    store_tileset = partial(share, tilesets, "tileset")
    contents = {
        TILESET: encode_tileset(
            built, above, plan.branches, plan.origin, store_tileset, plan.source.credit, plan.spec.has_ground
        ),
        PREVIEW: _preview(plan, built, shards),
    }
    for path, content in contents.items():
        root.write(path, [content])
        files.append(record_of(path, content))
    files.extend(tilesets)
    for path in sorted({path for record in built for path in record.shared}):
        files.include(record_of(path, shards.read(path)))
    overviews = Overviews(count=len(above))
    for record in above:
        overviews.reused += record.reused
        overviews.energy += record.energy
        for own in record.files:
            files.include(own)  # overviews that look alike share their picture
    of_the_source = plan.source.manifest_part(partial(share, files))
    manifest = Manifest(
        format=FORMAT,
        engine=ENGINE_VERSION,
        spec=published_spec(plan.spec),
        made_from=made_from,
        grammars=plan.pins or None,
        credit=plan.source.credit,
        totals=Totals.of(built, files, overviews),
        reports=reports,
        rebuilt=dict(sorted(rebuilt.items(), key=lambda entry: (-entry[1], entry[0]))),
        overviews=overviews if above else None,
        shards=built,
        files=files,
        diagnostics=_first_diagnostics(plan, built),
        **of_the_source,
    )
    root.write(MANIFEST, Spool(manifest.pieces()))
    return manifest.model_copy(update={"diagnostics": plan.names.for_the_user(manifest.diagnostics)})


def _preview(plan: Plan, built: ShardList, store: Pool) -> bytes:
    def column(values: Iterable[object], kind: type, *shape: int) -> NDArray[Any]:
        return np.fromiter(values, np.dtype((kind, shape)))

    rows = np.flatnonzero([one.bounds is not None for one in built.summaries()])
    regions = column((one.region for one in built.summaries() if one.bounds), np.int64, 2)
    bounds = column((one.bounds for one in built.summaries() if one.bounds), np.float64, 2, 3)
    shown = plan.source.in_preview(regions, bounds)
    # The key takes all columns and all rows at once.
    drawn = Selection(built, rows[shown][np.lexsort(far_to_near(tuple(regions[shown].T))[::-1])])
    thumbnails = in_order(store.read, (record.layer("thumbnail")[0].path for record in drawn), _READERS)
    return draw_preview(bounds[shown], sum(record.triangles for record in drawn), thumbnails, plan.spec.has_ground)


def _first_diagnostics(plan: Plan, built: ShardList) -> list[Diagnostic]:
    """One that has fallen behind the first few cannot come back among them, so it need not be kept."""
    found = list(plan.names.for_the_result(plan.remarks))
    found += plan.chosen.warnings(one for record in built for one in record.chosen or ())
    found += idle_warnings(
        plan.spec, plan.engine.program, plan.source, (one for record in built for one in record.matched or ())
    )
    for record in built:
        found += (at_its_edit(one, plan.spec.edit) for one in record.diagnostics)
        if len(found) > 4 * _MOST_DIAGNOSTICS:
            found = merge(found)[:_MOST_DIAGNOSTICS]
    return merge(found)[:_MOST_DIAGNOSTICS]
