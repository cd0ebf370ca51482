"""The three addresses of a result, each of which has the same routes: a job's, a schedule's and a link's."""

from collections.abc import Callable

from fastapi import APIRouter, Depends, Request, Response

from cityloom.scheduler import runs
from cityloom.service.accounts import links
from cityloom.service.api.context import Caller, TheDatabase, TheStore
from cityloom.service.api.exports import EXPORT_ANSWERS, ExportWanted, FileName, serve_export
from cityloom.service.api.files import FILE_ANSWERS, Bucket, serve_file
from cityloom.service.api.nodes import Cursor, Limit, NodesWanted, page_of_nodes
from cityloom.service.api.results import ServedResult, TheCaches, find_result
from cityloom.service.api.streets import AreaWanted, StreetLimit, page_of_streets
from cityloom.wire.results import NodePage, StreetPage

router = APIRouter(prefix="/v1", tags=["results"])


def _latest(database: TheDatabase, caches: TheCaches, store: TheStore, caller: Caller, id: str) -> ServedResult:
    return ServedResult.of_jobs(caches, database, store, caller.id, runs.at_address(database, caller.id, id))


def _linked(database: TheDatabase, caches: TheCaches, store: TheStore, secret: str) -> ServedResult:
    account, kind, target = links.open_link(database, secret)
    jobs = [target] if kind == "job" else runs.at_address(database, account, target)
    return ServedResult.of_jobs(caches, database, store, account, jobs, public=True)


def _add_routes(address: str, files: str, what: str, find: Callable[..., object]) -> None:
    path, found = f"{address}{files}/{{path:path}}", Depends(find)

    @router.get(f"{address}/nodes", summary=f"Query the parse tree of {what}")
    async def nodes(
        query: NodesWanted, cursor: Cursor = None, limit: Limit = 200, result: ServedResult = found
    ) -> NodePage:
        """The nodes that pass every filter: shard by shard, and depth first.

        A page searches only a few shards, so it may be short or empty although `next` is not null. All the pages of a
        query come from the result that gave its first.
        """
        return await page_of_nodes(result, query, cursor, limit)

    @router.get(f"{address}/streets", summary=f"List the streets of {what}")
    async def streets(
        area: AreaWanted, cursor: Cursor = None, limit: StreetLimit = 200, result: ServedResult = found
    ) -> StreetPage:
        """Each stretch between two junctions. A page may be short or empty although `next` is not null."""
        return await page_of_streets(result, area, cursor, limit)

    @router.get(f"{address}/export", summary=f"Export {what}", response_class=Response, responses=EXPORT_ANSWERS)
    async def export(wanted: ExportWanted, name: FileName = "city", result: ServedResult = found) -> Response:
        """The options are those of `cityloom export`. A failure after the first byte breaks the connection."""
        return await serve_export(result, wanted, name)

    @router.head(path, summary=f"Look at a file of {what}", response_class=Response)
    @router.get(path, summary=f"Download a file of {what}", response_class=Response, responses=FILE_ANSWERS)
    async def file(request: Request, bucket: Bucket, path: str, result: ServedResult = found) -> Response:
        """`manifest.json`, or a file that it lists. A link's manifest names no grammars, and has no diagnostics."""
        return await serve_file(request, result, path, bucket)


_add_routes("/jobs/{id}", "/files", "a job's result", find_result)
_add_routes("/schedules/{id}/latest", "/files", "a schedule's latest result", _latest)
_add_routes("/links/{secret}", "", "a linked result", _linked)
