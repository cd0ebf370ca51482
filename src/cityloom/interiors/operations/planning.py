"""`plan`: checks what a grammar asks for, and keeps the plans that come of it."""

from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from cityloom.assets.programme import HALL, ProgrammeSpec
from cityloom.base import limits
from cityloom.base.diagnostics import did_you_mean
from cityloom.engine import prices, rotation
from cityloom.engine.builtins.faces import face
from cityloom.engine.builtins.scopes import length, positive
from cityloom.engine.builtins.surroundings import shared_share, stretches_of
from cityloom.engine.faults import Fault, require
from cityloom.engine.operators import as_list, kind_of, listed, number, numbers, whole
from cityloom.engine.outlines.table import Fronts
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site
from cityloom.engine.values import Column, DictValue, Flags, Value, Vectors, by_case, take
from cityloom.geometry.polygons import to_polygons
from cityloom.interiors.book import PlanBook, Sites, book_for
from cityloom.interiors.columns import Array
from cityloom.interiors.floorspace import lane_width
from cityloom.interiors.lines import into
from cityloom.interiors.model import CEILING, DOOR_HEIGHT, FLOOR, HAIR, JAMB, STAIR_FORMS, Bodies, Standards
from cityloom.interiors.operations.declarations import check_rooms
from cityloom.interiors.operations.selection import wants_interior
from cityloom.interiors.planner import Outcomes, plan_bodies
from cityloom.interiors.programmes import BY_USE, FLATS, HOUSE

#: How much wider than the agent a lane is. A navigation mesh of 5 cm cells loses about 0.1 m of a gap.
_LANE_MARGIN = 0.15
_LOWEST_STOREY = FLOOR + DOOR_HEIGHT + CEILING + 0.1
#: What a body is planned as if its own use does not fit it, and whether that is a house.
_NEXT_BEST = {"house": (FLATS, False), "flats": (HOUSE, True)}


def book_of(site: Site) -> PlanBook | None:
    """None until something has been planned."""
    book = site.run.kept.get(PlanBook)
    return book if isinstance(book, PlanBook) else None


def lane(site: Site) -> float:
    site.run.usage.agent = True
    return lane_width(site.run.interiors.agent_diameter + _LANE_MARGIN) / 100


def has_interior(site: Site, s: Shapes) -> Flags:
    return s.building >= 0


def plan(
    site: Site,
    s: Shapes,
    use: str,
    columns: Column | None,
    rows: Column | None,
    storeys: Column,
    entrance: Column | Shapes | None,
    blank: Value,
    setbacks: Value,
    shop: Flags,
    lift: Flags,
    bedrooms: Column,
    well: Column,
    wall: Column,
    play: Column,
    entrance_width: Column,
    needs: Value,
    programme: ProgrammeSpec | None,
    bay: Column,
    stairs: str,
    balconies: Flags,
    jetty: Column,
) -> Shapes:
    wanted = wants_interior(site, s)
    if not wanted.any():
        return s
    site.refuse_when()
    require((columns is None) == (rows is None), "give both columns and rows, or neither")
    grid = [
        np.zeros(len(wanted)) if count is None else _count(wanted, count, name, 1)
        for name, count in (("columns", columns), ("rows", rows))
    ]
    levels, sides = _count(wanted, storeys, "storeys", 1), _padded(site, blank, 4, 0.0, "blank") != 0
    require(~wanted | ~sides[:, 0] | (type(entrance) is Shapes), "the front has the entrance, and cannot be blank")
    tiers = _padded(site, setbacks, limits.SETBACKS, np.inf, "setbacks")
    require(~wanted | (tiers >= 1).all(axis=1), "a setback begins at level 1 or higher")
    (x, y, z), (width, height, depth) = (map(site.each, vector) for vector in (s.corner, s.size))
    bounds, is_box, bay = (
        np.stack([x, z, x + width, z + depth], axis=1),
        site.each(s.outline == 0),
        site.each(positive(s, bay)),
    )
    across = np.where(grid[0] > 0, grid[0], np.ceil(width / bay - HAIR))
    bodies = Bodies(
        lane=np.arange(len(wanted)),
        key=site.keys(),
        outline=_outlines(site, s, wanted, bounds),
        bounds=bounds,
        is_box=is_box,
        grid=np.stack(grid, axis=1).astype(np.intp),
        bay=bay,
        storeys=levels,
        door=_door(site, s, wanted, entrance, across),
        blank=sides,
        setbacks=tiers,
        jetty=site.each(length(s, jetty)) * is_box,
        shop=site.each(shop) | (programme is not None),
        lift=site.each(lift) & (use != "house"),
        balconies=site.each(balconies),
        bedrooms=_count(wanted, bedrooms, "bedrooms", 0),
        is_thrifty=np.zeros(len(wanted), bool),
        well=site.each(length(s, well)),
    )
    if programme and use == "house":
        require(not any(space.rooms for space in programme.spaces), "a house is one suite, and cannot hold others")
        check_rooms(programme.spaces, (HALL,))
    programmes = [
        (programme or BY_USE[use], use == "house"),
        *([_NEXT_BEST[use]] if use in _NEXT_BEST and not programme else []),
    ]
    forms = tuple(form for form, word in enumerate(STAIR_FORMS) if stairs in (word, "any"))
    sizes = _constant(wall), _constant(play), _constant(entrance_width)
    is_covered = partial(_is_covered, site, s, height / levels)
    neighbours = partial(_neighbours, site, s, height / levels)
    standards = Standards(lane(site), *sizes, _needs(site, needs, programme), forms, is_covered, neighbours)

    lanes = np.flatnonzero(_fit_to_plan(site, bodies, wanted, height, standards))
    building = np.full(len(wanted), -1)
    if len(lanes):
        plans, outcomes = plan_bodies(bodies.take(lanes), programmes, standards, site.meter)
        _report(replace(site, frame=site.frame.select(lanes)), outcomes, bodies.bedrooms[lanes] * (use == "house"))
        if plans:
            lanes, outcomes = lanes[outcomes.floor >= 0], outcomes.take(outcomes.floor >= 0)
            sites = Sites(
                y[lanes],
                site.each(s.basis)[lanes],
                levels[lanes],
                (height / levels)[lanes],
                outcomes.floor,
                outcomes.is_house,
            )
            building[lanes] = _keep(site, book_for(plans, sites, lanes, site.bases, site.run.outlines))
    return s._replace(building=building, room=-1)


def _keep(site: Site, book: PlanBook) -> Array:
    """Returns its bodies' rows among all of the derivation."""
    site.meter.add(values=100 * len(book.rooms), places=len(book.rooms))
    count = len(book.sites)
    if earlier := book_of(site):
        site.meter.charge(prices.ROOM_COPIED, len(earlier.rooms))
        book = earlier.followed_by(book)
    site.run.kept[PlanBook] = book
    return np.arange(len(book.sites) - count, len(book.sites))


def _fit_to_plan(site: Site, bodies: Bodies, wanted: Array, height: Array, standards: Standards) -> Array:
    """The wanted bodies that are worth trying. The others get a warning."""
    size, tiers = bodies.bounds[:, 2:] - bodies.bounds[:, :2], (bodies.setbacks < bodies.storeys[:, None]).sum(axis=1)
    bays = np.where(bodies.grid > 0, bodies.grid, np.ceil(size / bodies.bay[:, None] - HAIR))
    is_narrow = (size.min(axis=1) < 2 * standards.wall + standards.passage) | (2 * tiers >= bays.min(axis=1))
    faults = {
        "is not a solid with upright walls": shapely.is_missing(bodies.outline) | (height == 0),
        _too_small(site): is_narrow,
        f"has an entrance that {_too_small(site)}": np.full(
            len(size), standards.entrance_width < standards.lane + JAMB
        ),
        f"has storeys under {_LOWEST_STOREY:g} m": height / bodies.storeys < _LOWEST_STOREY - HAIR,
        f"has over {limits.PLANNED_CORNERS} corners": shapely.get_num_coordinates(bodies.outline)
        > limits.PLANNED_CORNERS,
        f"is over {limits.PLANNED_METRES:g} m across": size.max(axis=1) > limits.PLANNED_METRES,
        f"has over {limits.PLANNED_AREA:,} m² of floor": shapely.area(bodies.outline) * bodies.storeys
        > limits.PLANNED_AREA,
    }
    for fault, has_it in faults.items():
        site.remark("warning", f"a building {fault}, and gets no interior", wanted & has_it)
        wanted = wanted & ~has_it
    return wanted


def _too_small(site: Site, for_what: str = "") -> str:
    return f"is too small for {for_what}an agent of {site.run.interiors.agent_diameter:g} m"


def _report(site: Site, outcomes: Outcomes, bedrooms: Array) -> None:
    causes = (
        _too_small(site) + " just behind its entrance",
        _too_small(site, "its stairs and "),
        _too_small(site, "its programme and ") + ", or has too few windows",
        "is too large for one home",
    )
    for progress, cause in enumerate(causes):
        site.remark(
            "warning",
            f"a building {cause}, and gets no interior",
            (outcomes.floor < 0) & (outcomes.progress == progress),
        )
    for names in sorted(set(outcomes.missing) - {""}):
        site.remark(
            "warning",
            f"a building has a floor with no place for what its programme needs: {names}",
            outcomes.missing == names,
        )
    is_short = (outcomes.floor >= 0) & (outcomes.bedrooms < bedrooms)
    site.remark("warning", "a house is too small for the bedrooms that were asked for, and has fewer", is_short)


def _outlines(site: Site, s: Shapes, wanted: Array, bounds: Array) -> Array:
    """Each plan as a polygon; None for an outline that lies another way."""
    polygons = np.asarray(shapely.box(*bounds.T))
    polygons[site.each(s.outline > 0) | ~wanted] = None
    if plans := Fronts.along(s, 1, wanted & (s.outline > 0) & (s.outline_axis == 1), site.frame.size):
        rings = site.run.outlines.in_metres(plans)
        polygons[plans.lanes] = to_polygons(replace(rings, points=rings.points * (1, -1)))
    return polygons


def _door(site: Site, s: Shapes, wanted: Array, entrance: Column | Shapes | None, bays: Array) -> Array:
    if isinstance(entrance, Shapes) or entrance is None:
        door = face(site, s, "front") if entrance is None else entrance
        require(~wanted | door.real, "the entrance is a shape that was cut down to nothing")
        x, _, z = rotation.along(site.bases.axes(s.basis), rotation.in_start(site.bases, door.basis, door.middle))
    else:
        bay = _count(wanted, entrance, "entrance", 0)
        require(~wanted | (bay < bays), "the entrance must be in one of the front's bays")
        x, z = s.corner.x + (bay + 0.5) * s.size.x / np.maximum(bays, 1), s.corner.z + s.size.z
    return np.stack([site.each(x), site.each(z)], axis=1)


def _is_covered(
    site: Site, s: Shapes, storey: Array, lanes: Array, begin: Array, end: Array, low: Array, high: Array
) -> Array:
    if site.run.surroundings is None:
        return np.zeros(len(lanes), bool)
    basis, base = site.each(s.basis)[lanes], take(site.each(s.corner.y), lanes)
    ends = (
        Vectors(point[:, 0], base + level * storey[lanes], point[:, 1]) for point, level in ((begin, low), (end, high))
    )
    near, far = (np.array(rotation.in_start(site.bases, basis, point)) for point in ends)
    return shared_share(site, lanes, near, far) > 0


def _neighbours(site: Site, s: Shapes, storey: Array, lanes: Array) -> tuple[Array, Array, Array]:
    place, stretches = stretches_of(site, lanes)
    lanes, zero = lanes[place], np.zeros(len(place))
    axis = np.array(rotation.in_start(site.bases, site.each(s.basis)[lanes], Vectors(zero + 1, zero, zero)))[::2].T
    ends = np.stack([into(stretches[:, first : first + 2], axis) for first in (0, 2)], axis=1)
    return place, ends, (stretches[:, 4:] - site.each(s.corner.y)[lanes, None]) / storey[lanes, None]


def _count(wanted: Array, value: Column, name: str, least: int) -> Array:
    count = np.where(wanted, whole(value, name), 1)
    require(
        (count >= least) & (count <= limits.BAYS), f"{name} must be from {least} to {limits.BAYS}, not {{:g}}", count
    )
    return count.astype(np.intp)


def _constant(value: Column) -> float:
    most = float(np.max(value))
    require(value == most, "a plan's wall, play, entrance_width and needs must be constants")
    require(0 <= most <= 10, "this length must be from 0 to 10 m, not {:g}", most)
    return most


def _needs(site: Site, needs: Value, programme: ProgrammeSpec | None) -> dict[str, tuple[float, float, float]]:
    """A programme's own types need not be the only ones, so that one table can serve several."""
    sizes, known = {}, sorted({"hall", "stairs", "lobby"}.union(*(one.types for one in BY_USE.values())))
    require(needs is None or type(needs) is DictValue, f"needs must be a dict, not {kind_of(needs)}")
    for name, size in zip(needs.keys, needs.values, strict=True) if type(needs) is DictValue else ():
        if not isinstance(name, str) or (name not in known and programme is None):
            raise Fault(f"the planner makes no room of type {name!r}", did_you_mean(str(name), known))
        if not (type(size) is tuple and len(size) == 3):
            raise Fault(f"the need of {name!r} must be a width, a height and a depth")
        width, height, depth = (max(0.01, _constant(numbers(site.meter, side))) for side in size)
        sizes[name] = width, height, depth
    return sizes


def _padded(site: Site, items: Value, most: int, filler: float, name: str) -> Array:
    """A list of numbers or flags with shape (lanes, most)."""

    def pad(items: tuple[Value, ...]) -> tuple[Column, ...]:
        require(len(items) <= most, f"{name} may have at most {most} items")
        return (*(numbers(site.meter, item) for item in items), *[filler] * (most - len(items)))

    padded = as_list(by_case(site.meter, pad, listed(site.meter, items)))
    return np.stack([site.each(number(item)) for item in padded], axis=1)
