"""`space` and `programme`: check what a grammar says a building needs."""

from collections.abc import Sequence

import numpy as np

from cityloom.assets.programme import CORRIDOR, HALL, ProgrammeSpec, SpaceSpec
from cityloom.base import limits
from cityloom.base.diagnostics import did_you_mean
from cityloom.engine.faults import Fault, require
from cityloom.engine.operators import as_list, kind_of, listed, numbers
from cityloom.engine.site import Site
from cityloom.engine.values import Column, Flags, Value


def space(
    site: Site,
    name: str,
    area: Value,
    count: Value,
    width: Column,
    daylight: Flags,
    floors: str,
    off: Value,
    beside: Value,
    joins: Value,
    open: Column,
    weight: Column,
    street: Flags,
    home: Flags,
    rooms: Value,
) -> SpaceSpec:
    _check_name(site, name)
    areas = _numbers(site, area, "area", 1_000_000)
    require(len(areas) == 2 and areas[0] <= areas[1] > 0, "area is the least and the most square metres, as in (9, 16)")
    counts = (
        None
        if count is None
        else _numbers(site, count if isinstance(count, tuple) else (count, count), "count", limits.SPACES)
    )
    is_counted = counts is None or (len(counts) == 2 and counts[0] <= counts[1] and not any(one % 1 for one in counts))
    require(is_counted, "count is a whole number, or the fewest and the most, as in (0, 2)")
    inside = _spaces(site, rooms, "rooms")
    require(not any(room.rooms for room in inside), "a suite cannot hold another suite")
    check_rooms(inside, (HALL, CORRIDOR))
    return SpaceSpec(
        name,
        (areas[0], areas[1]),
        None if counts is None else (int(counts[0]), int(counts[1])),
        _numbers(site, (width,), "width", 100)[0],
        bool(daylight),
        floors,
        _names(site, off, "off"),
        _names(site, beside, "beside"),
        _names(site, joins, "joins"),
        _numbers(site, (open,), "open", 1)[0],
        _numbers(site, (weight,), "weight", 100)[0],
        bool(street),
        bool(home),
        inside,
    )


def programme(site: Site, name: str, spaces: Value, entrance: SpaceSpec | None, corridor: Column) -> ProgrammeSpec:
    _check_name(site, name)
    found = ProgrammeSpec(
        name, _spaces(site, spaces, "spaces"), entrance, _numbers(site, (corridor,), "corridor", 6)[0]
    )
    require(bool(found.spaces or entrance), "a programme needs at least one space")
    require(entrance is None or not entrance.rooms, "the entrance is one room, and cannot be a suite")
    is_short = sum(1 + len(one.rooms) for one in found.spaces) <= limits.SPACES
    require(is_short, f"a programme may have at most {limits.SPACES} spaces, with those of its suites")
    for one in found.spaces:
        _check_named(one, [HALL, CORRIDOR, *(other.name for other in found.spaces)], "no space of its programme")
    return found


def check_rooms(rooms: Sequence[SpaceSpec], ways: Sequence[str]) -> None:
    """The rooms of a suite or a house are placed in order, so each can name only those before it."""
    is_short = sum((room.count or (1, 1))[1] for room in rooms) <= limits.ROOMS_OF_A_SUITE
    require(is_short, f"a suite or a floor of a house may have at most {limits.ROOMS_OF_A_SUITE} rooms")
    for place, room in enumerate(rooms):
        _check_named(room, [*ways, *(other.name for other in rooms[: place + 1])], "no room before it")
        require(bool(room.off), f"{room.name!r} opens off nothing, so it could not be entered")


def _check_named(one: SpaceSpec, known: list[str], what: str) -> None:
    for name in (*one.off, *one.beside, *one.joins):
        if name not in known:
            hint = did_you_mean(name, known) or f"it can name {', '.join(map(repr, dict.fromkeys(known)))}"
            raise Fault(f"{one.name!r} names {name!r}, which is {what}", hint)


def _check_name(site: Site, name: str) -> None:
    require(
        site.batch is None,
        "a programme and its spaces are declared at the top of the grammar",
        hint="make it a constant",
    )
    require(bool(name.strip()) and len(name) <= limits.NAME_LENGTH, f"a name has 1 to {limits.NAME_LENGTH} characters")
    require(
        name not in (HALL, CORRIDOR, "stairs"), f"the planner makes each {name!r} itself", hint="choose another name"
    )


def _numbers(site: Site, items: Value, name: str, most: float) -> list[float]:
    found = [float(np.max(numbers(site.meter, item))) for item in as_list(listed(site.meter, items))]
    for one in found:
        require(0 <= one <= most, f"{name} must be from 0 to {most:,}, not {one:g}")
    return found


def _names(site: Site, items: Value, name: str) -> tuple[str, ...]:
    found = (items,) if isinstance(items, str) else as_list(listed(site.meter, items))
    for item in found:
        require(isinstance(item, str), f"{name} takes the names of rooms, not {kind_of(item)}")
    return tuple(map(str, found))


def _spaces(site: Site, items: Value, name: str) -> tuple[SpaceSpec, ...]:
    found = as_list(listed(site.meter, items))
    for item in found:
        require(isinstance(item, SpaceSpec), f"{name} takes what space() gives, not {kind_of(item)}")
    return tuple(item for item in found if isinstance(item, SpaceSpec))
