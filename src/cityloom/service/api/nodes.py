"""Queries of a result's parse tree, in pages that each take bounded work."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
from fastapi import Depends, HTTPException, Query
from pydantic import StringConstraints

from cityloom.base.errors import InputError
from cityloom.geometry.indices import Rows
from cityloom.results.catalogue import ResultIndex
from cityloom.results.filters import condition, numbers, ontology_path
from cityloom.results.picking import extent_of, pick
from cityloom.results.query import NodeQuery
from cityloom.results.treefile import TreeFile
from cityloom.service.api.results import ServedResult
from cityloom.wire.results import Extent, NodePage, TreeNode

_PAGE_SHARDS = 16
_PAGE_TREE_BYTES = 64_000_000
_FILTERS = 16
_Text = Annotated[str, StringConstraints(max_length=2_000)]


async def _query(
    name: Annotated[list[_Text], Query(max_length=_FILTERS, description="Any of these, in any case.")] = [],  # noqa: B006
    role: Annotated[_Text | None, Query(description="Only nodes with this role, such as `building`.")] = None,
    ontology: Annotated[_Text, Query(description="`A/B` is a B below an A, and `*` any name.")] = "",
    where: Annotated[list[_Text], Query(max_length=_FILTERS, description="An attribute, as KEY=VALUE.")] = [],  # noqa: B006
    area: Annotated[_Text | None, Query(description="`x_min,z_min,x_max,z_max` around the node's centre.")] = None,
    node: Annotated[_Text | None, Query(description="Only the node with this id.")] = None,
    parent: Annotated[_Text | None, Query(description="Only the children of the node with this id.")] = None,
    roots: Annotated[bool, Query(description="Only nodes with no parent.")] = False,
    name_has: Annotated[_Text, Query(description="Part of a name, in any case.")] = "",
    path_to: Annotated[_Text | None, Query(description="Only the node with this id, and its ancestors.")] = None,
    at: Annotated[_Text | None, Query(description="`x,y,z`: only the node that is there, and its ancestors.")] = None,
    near: Annotated[_Text | None, Query(description="`x,z` of a node's centre: search only the shards there.")] = None,
    text: Annotated[_Text, Query(description="Part of a name or a room's type, a path, or an id, in any case.")] = "",
    like: Annotated[list[_Text], Query(max_length=_FILTERS, description="As `where`, in any case.")] = [],  # noqa: B006
    measure: Annotated[bool, Query(description="With `node`: give its `extent` too.")] = False,
) -> NodeQuery:
    if len(path := ontology_path(ontology)) > _FILTERS:
        raise InputError(f"`ontology` may hold at most {_FILTERS} names")
    if text.count("/") >= _FILTERS:
        raise InputError(f"a path in `text` may hold at most {_FILTERS} names")
    typed = {condition(one, "`like`")[0]: one.partition("=")[2] for one in like}
    values, bounds = dict(condition(one, "`where`") for one in where), numbers(area, "an area is four")
    point, place = numbers(at, "`at` is three"), numbers(near, "`near` is two")
    return NodeQuery(
        name, path, values, bounds, node, parent, roots, name_has, path_to, point, place, text, typed, measure, role
    )


NodesWanted = Annotated[NodeQuery, Depends(_query)]
Cursor = Annotated[
    str | None, Query(pattern=r"^([0-9]{1,9}-[0-9]{1,9}-[0-9a-f]{12})?$", description="The `next` of the page before.")
]
Limit = Annotated[int, Query(ge=1, le=1_000, description="The most nodes on the page.")]


async def page_of_nodes(result: ServedResult, query: NodeQuery, cursor: str | None, limit: int) -> NodePage:
    """A cursor is a shard's number, how many of that shard's matches have been given, and the result's mark."""
    result, first, given = resume(result, cursor)
    catalogue = await result.catalogue()
    query, shards = await _settle_point(result, catalogue, query)
    nodes: list[TreeNode] = []
    extent: Extent | None = None
    read = 0

    def page(shard: int, given: int) -> NodePage:
        searched, cursor = int(shards.searchsorted(shard)), f"{shard}-{given}-{result.mark}"
        return NodePage(items=nodes, next=cursor, searched=searched, shards=len(shards), extent=extent)

    for searched, shard in enumerate(shards[shards >= first][: _PAGE_SHARDS + 1].tolist()):
        file = catalogue.tree(shard)
        read += file.bytes
        if len(nodes) == limit or searched == _PAGE_SHARDS or (searched and read > _PAGE_TREE_BYTES):
            return page(shard, 0)
        skip = given if shard == first else 0
        found, matches = await result.search(file, partial(_search, query=query, skip=skip, limit=limit - len(nodes)))
        if found and query.measure:
            extent = await result.search(file, partial(_measure, node=found[0].id))
        nodes += found
        if skip + len(found) < matches:
            return page(shard, skip + len(found))
    return NodePage(items=nodes, next=None, searched=len(shards), shards=len(shards), extent=extent)


def resume(result: ServedResult, cursor: str | None) -> tuple[ServedResult, int, int]:
    """The result that a cursor is of, among those that an address has shown, and the cursor's two numbers."""
    first, second, mark = (cursor or f"0-0-{result.mark}").split("-")
    for candidate in result.with_earlier():
        if candidate.mark == mark:
            return candidate, int(first), int(second)
    raise HTTPException(409, "this cursor is of a result that is not at this address: begin again")


async def _settle_point(result: ServedResult, catalogue: ResultIndex, query: NodeQuery) -> tuple[NodeQuery, Rows]:
    """A query with no point, and the shards to search for it. Shards' geometry may overlap, so several are asked."""
    if query.at is None:
        return query, catalogue.shards(query)
    hits, read = [], 0
    for searched, shard in enumerate(catalogue.shards_at(query.at)[:_PAGE_SHARDS].tolist()):
        file = catalogue.tree(shard)
        read += file.bytes
        if searched and read > _PAGE_TREE_BYTES:
            break
        if hit := await result.search(file, partial(pick, point=query.at)):
            hits.append((hit, shard))
    if not hits:
        return query, np.zeros(0, np.intp)
    hit, shard = min(hits)
    return replace(query, at=None, path_to=hit.id), np.array([shard])


def _measure(tree: TreeFile, node: str) -> Extent:
    row = tree.find(node)
    assert row is not None
    return Extent(**extent_of(tree, row))


def _search(tree: TreeFile, query: NodeQuery, skip: int, limit: int) -> tuple[list[TreeNode], int]:
    """Some of a tree's matches, and how many it has in all."""
    matches = tree.order[query.matches(tree)[tree.order]]
    rows, wanted = matches[skip : skip + limit], np.zeros(len(tree), bool)
    wanted[rows] = True
    children = np.bincount(tree.parents + 1, minlength=len(tree) + 1)[rows + 1].tolist()
    found = [TreeNode(**node, children=count) for node, count in zip(tree.nodes(wanted), children, strict=True)]
    return found, len(matches)
