"""Finishing: the three files at a result's root, the manifest last."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import MappingProxyType

import numpy as np

from cityloom.base.diagnostics import merge
from cityloom.base.versions import ENGINE_VERSION
from cityloom.encode.preview import draw_preview, far_to_near
from cityloom.encode.tileset import encode_tileset
from cityloom.pipeline.plans import Plan
from cityloom.pipeline.reports import city_reports
from cityloom.pipeline.shared_files import record_of, shared_record, write_once
from cityloom.spec.published import published_spec
from cityloom.storage.manifest import (
    FORMAT,
    MANIFEST,
    PREVIEW,
    TILESET,
    FileRecord,
    Manifest,
    Overviews,
    ShardRecord,
    Totals,
)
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
    everything = list(records)
    built, above = everything[: plan.shards], everything[plan.shards :]
    reports = city_reports(built)
    drawn = plan.source.in_preview([record for record in built if record.bounds])
    in_view = sorted(drawn, key=lambda record: far_to_near(record.region))
    thumbnails = _read_ahead(shards, [record.layer("thumbnail")[0].path for record in in_view])
    triangles = sum(record.triangles for record in drawn)
    files: list[FileRecord] = []

    def share(kind: str, content: bytes) -> str:
        files.append(shared_record(kind, "json", [content]))
        write_once(shards, plan.sound_files, files[-1].path, content)
        return files[-1].path

    contents = {
        TILESET: encode_tileset(everything, plan.branches, plan.origin, partial(share, "tileset")),
        PREVIEW: draw_preview(np.array([record.bounds for record in drawn]), triangles, thumbnails),
    }
    for path, content in contents.items():
        root.write(path, [content])
    files[:0] = [record_of(path, content) for path, content in contents.items()]
    textures = sorted({path for record in built for path in record.shared})
    files += [record_of(path, shards.read(path)) for path in textures]
    files += [own for record in above for own in record.files]
    overviews = Overviews(
        count=len(above), reused=sum(one.reused for one in above), energy=sum(one.energy for one in above)
    )
    of_the_source = plan.source.manifest_part(share)
    # Overviews that look alike share their picture.
    files = list({file.path: file for file in files}.values())
    diagnostics = merge(
        [*plan.names.for_the_result(plan.diagnostics), *(found for record in built for found in record.diagnostics)]
    )
    manifest = Manifest(
        format=FORMAT,
        engine=ENGINE_VERSION,
        spec=published_spec(plan.spec),
        made_from=made_from,
        grammars=plan.pins or None,
        totals=Totals.of(built, files, overviews),
        reports=reports,
        rebuilt=dict(sorted(rebuilt.items(), key=lambda entry: (-entry[1], entry[0]))),
        overviews=overviews if above else None,
        shards=built,
        files=files,
        diagnostics=diagnostics[:_MOST_DIAGNOSTICS],
        **of_the_source,
    )
    root.write(MANIFEST, [manifest.to_bytes()])
    return manifest.model_copy(update={"diagnostics": plan.names.for_the_user(manifest.diagnostics)})


def _read_ahead(store: Pool, paths: list[str]) -> Iterator[bytes]:
    """Files in order, a few at a time, so that a remote store's latency is not paid for each."""
    with ThreadPoolExecutor(_READERS) as pool:
        for first in range(0, len(paths), _READERS):
            yield from pool.map(store.read, paths[first : first + _READERS])
