"""A result's network of streets, in pages that each take bounded work."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated

import anyio
from fastapi import Depends, Query

from cityloom.base.errors import DamagedFileError
from cityloom.results.filters import check_area, numbers
from cityloom.results.streets import has_streets, reaches
from cityloom.service.api.nodes import resume
from cityloom.service.api.results import ServedResult
from cityloom.sources.source import Street
from cityloom.wire.results import StreetPage, StreetStretch

_PAGE_FILES = 16
_PAGE_BYTES = 16_000_000


async def _area(
    area: Annotated[
        str | None, Query(max_length=2_000, description="`x_min,z_min,x_max,z_max` that a street reaches into.")
    ] = None,
) -> list[float] | None:
    check_area(bounds := numbers(area, "an area is four"))
    return bounds


AreaWanted = Annotated[list[float] | None, Depends(_area)]
StreetLimit = Annotated[int, Query(ge=1, le=1_000, description="The most streets on the page.")]


async def page_of_streets(
    result: ServedResult, area: Sequence[float] | None, cursor: str | None, limit: int
) -> StreetPage:
    """A cursor is a file's number, how many of its streets have been gone through, and the result's mark."""
    result, first, passed = resume(result, cursor)
    catalogue = await result.catalogue()
    found: list[Street] = []

    def page(place: tuple[int, int] | None) -> StreetPage:
        following = f"{place[0]}-{place[1]}-{result.mark}" if place else None
        items = [StreetStretch.model_validate(street) for street in found]
        return StreetPage(items=items, next=following, credit=catalogue.credit)

    if not catalogue.streets:
        implied = catalogue.source.streets(area) if catalogue.source else ()
        is_true = len(implied) > 0 and await result.search(catalogue.tree(0), has_streets)
        if not is_true:
            return page(None)
        found += implied[passed : passed + limit]
        return page((0, passed + limit) if passed + limit < len(implied) else None)
    read = 0
    for number, path in islice(enumerate(catalogue.streets), first, None):
        if (file := catalogue.find(path)) is None:
            raise DamagedFileError(f"{path} is not listed in the manifest")
        read += file.bytes
        if len(found) == limit or number - first == _PAGE_FILES or (number > first and read > _PAGE_BYTES):
            return page((number, 0))
        streets, start = await result.streets(file), passed if number == first else 0
        async with result.caches.turn():
            rows = await anyio.to_thread.run_sync(_matches, streets, area, start, limit - len(found))
        found += (streets[row] for row in rows)
        if len(found) == limit and rows[-1] + 1 < len(streets):
            return page((number, rows[-1] + 1))
    return page(None)


def _matches(streets: list[Street], area: Sequence[float] | None, start: int, most: int) -> list[int]:
    return list(islice((row for row in range(start, len(streets)) if reaches(streets[row], area)), most))
