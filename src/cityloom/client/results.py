"""The client's calls about results: downloads, parse trees, streets and links."""

import json
import os
from collections.abc import Iterator, Sequence
from datetime import timedelta
from math import ceil
from typing import Unpack

from cityloom.client.calls import Calls, Query, segment
from cityloom.client.download import Progress, download_result
from cityloom.client.jobs import job_path
from cityloom.client.remote import RemoteFolder
from cityloom.results.filters import NodeFilters
from cityloom.storage.location import open_store
from cityloom.storage.manifest import Manifest
from cityloom.wire.results import Link, NewLink, StreetStretch, TreeNode

_PAGE_NODES = _PAGE_STREETS = 1_000


class ResultCalls(Calls):
    def download(
        self, job_id: str, dest: str | os.PathLike[str], progress: Progress = lambda done, total: None
    ) -> Manifest:
        """Save a job's result in a folder or under s3://bucket/prefix, as `generate` would have written it.

        Every hash is checked, and what is there already is not fetched again.
        """
        source = RemoteFolder(self._session, f"{job_path(job_id)}/files", f"job {job_id}")
        return download_result(source, open_store(dest), progress)

    def nodes(self, job_id: str, name: str | Sequence[str] = (), **filters: Unpack[NodeFilters]) -> Iterator[TreeNode]:
        """The nodes that `open_result(…).nodes` would give, found by the service and fetched as they are wanted."""
        return self._pages(TreeNode, f"{job_path(job_id)}/nodes", node_query(name, **filters))

    def streets(self, job_id: str, area: Sequence[float] | None = None) -> Iterator[StreetStretch]:
        """The streets that `open_result(…).streets` would give, fetched as they are wanted."""
        return self._pages(StreetStretch, f"{job_path(job_id)}/streets", street_query(area))

    def create_link(self, job_id: str, name: str = "", *, expires_in: timedelta | float | None = None) -> NewLink:
        """Make a read-only link to a job's result. Its `url` cannot be read again. A number is in seconds."""
        return self._create_link(job_path(job_id), name, expires_in)

    def links(self, job_id: str) -> Iterator[Link]:
        """A job's links that still work, oldest first."""
        return self._pages(Link, f"{job_path(job_id)}/links")

    def revoke_link(self, job_id: str, link_id: str) -> None:
        """End a link at once."""
        self._send("DELETE", f"{job_path(job_id)}/links/" + segment(link_id, "a link's id"))

    def _create_link(self, path: str, name: str, expires_in: timedelta | float | None) -> NewLink:
        seconds = expires_in.total_seconds() if isinstance(expires_in, timedelta) else expires_in
        form = {"name": name, "expires_in": None if seconds is None else ceil(seconds)}
        # A repeat would leave a second link open, whose address nobody has.
        link = self._call(NewLink, "POST", f"{path}/links", form, once=True)
        # Behind a proxy, the service may not know the address that reaches it.
        return link.model_copy(update={"url": f"{self._session.url}/v1/links/{link.url.rpartition('/')[2]}"})


def street_query(area: Sequence[float] | None) -> Query:
    return {"area": None if area is None else ",".join(map(str, area)), "limit": _PAGE_STREETS}


def node_query(name: str | Sequence[str], **filters: Unpack[NodeFilters]) -> Query:
    if unknown := filters.keys() - NodeFilters.__optional_keys__:
        raise TypeError(f"there is no filter named {min(unknown)!r}")
    ontology, area, at = filters.get("ontology", ()), filters.get("area"), filters.get("at")
    return {
        "name": name,
        "role": filters.get("role"),
        "ontology": (ontology if isinstance(ontology, str) else "/".join(ontology)) or None,
        "where": [f"{key}={json.dumps(value)}" for key, value in (filters.get("where") or {}).items()],
        "area": None if area is None else ",".join(map(str, area)),
        "node": filters.get("id"),
        "parent": filters.get("parent"),
        "roots": "true" if filters.get("roots") else None,
        "at": None if at is None else ",".join(map(str, at)),
        "limit": _PAGE_NODES,
    }
