"""What all routes share: errors and pages."""

from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from cityloom.diagnostics import Diagnostic

Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    """Part of a list."""

    items: list[Item]
    next: str | None = Field(description="The `cursor` of the next page; null on the last.")


class Problem(BaseModel):
    """An error, as RFC 9457 problem details."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    diagnostics: list[Diagnostic] = []
