"""Links to results, their exports, the nodes of their parse trees and their streets, as the API shows them."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from cityloom.wire.common import Form, Page


class LinkForm(Form):
    """What a link is made from."""

    name: str = Field(default="", max_length=200, description="A note of whom or what it is for.")
    expires_in: int | None = Field(default=None, ge=1, le=10 * 366 * 86_400, description="Seconds; null for never.")


class Link(BaseModel):
    """A read-only link to a job's result."""

    id: str
    name: str
    created_at: datetime
    expires_at: datetime | None


class NewLink(Link):
    """A link with its address, which cannot be read again."""

    url: str = Field(description="The result's folder: add `/tileset.json`, `/manifest.json` or `/nodes`.")


class ExportFormats(BaseModel):
    """What the service can write."""

    formats: list[str] = Field(description="The values of an export's `format`, without any whose extra it lacks.")


class TreeNode(BaseModel):
    """A node of a parse tree in city coordinates, with the attributes in force at it."""

    id: str
    parent: str | None
    name: str
    role: str | None = Field(None, description="What it is, such as `building` or `room`.")
    rule: str | None
    ontology: list[str] = Field(description="The names from its root down to it.")
    origin: list[float] = Field(description="The scope's lowest corner along its axes.")
    axes: list[list[float]]
    size: list[float]
    attributes: dict[str, Any]
    outline: list[list[list[list[float]]]] | None = Field(
        None,
        description="Only if it does not fill its box: polygons, each of rings with the outer first, each of points.",
        exclude_if=lambda outline: outline is None,
    )
    children: int = Field(description="How many children it has.")


class Extent(BaseModel):
    """The least box along a node's axes around all that is drawn at or below it, or else its scope."""

    origin: list[float]
    axes: list[list[float]]
    size: list[float]


class NodePage(Page[TreeNode]):
    """Part of a query's nodes, and how far the search has come."""

    searched: int = Field(description="The shards searched to their end, by this page and those before it.")
    shards: int = Field(description="The shards that may hold a match.")
    extent: Extent | None = Field(default=None, description="With `measure`, on the page that has the node.")


class StreetStretch(BaseModel):
    """A stretch of street between two junctions. Its source may add keys."""

    model_config = ConfigDict(extra="allow", serialize_by_alias=True)

    id: str
    from_: str = Field(alias="from", description="The junction at its first point.")
    to: str = Field(description="The junction at its last point.")
    kind: str = Field(description="As OpenStreetMap's `highway`, such as `residential`.")
    name: str
    source_id: str
    width: float
    lanes: int
    oneway: bool = Field(description="Whether traffic runs only from `from` to `to`.")
    drivable: bool
    bridge: bool
    tunnel: bool
    points: list[list[float]] = Field(description="The centre line on the road's surface, in city coordinates.")


class StreetPage(Page[StreetStretch]):
    """Part of a result's streets."""

    credit: str | None = Field(description="Whom whatever shows them must credit.")
