"""A sheet's triangles in space, with the walls where its heights step, each given to the owner that draws it."""

from typing import NamedTuple

import numpy as np

from cityloom.geometry.indices import Rows
from cityloom.geometry.planar import snapped
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths
from cityloom.sources.ground import field
from cityloom.sources.ground.covers import KERB, PAVED
from cityloom.sources.ground.labels import BUILT, CEILING
from cityloom.sources.ground.layout import Owner
from cityloom.sources.ground.sheets import GroundSheet, in_space
from cityloom.sources.ground.spans import COVER, DECK, MOUTH, Span

#: Ground whose normal rises by less than this, and that climbs by more than so many metres, is a retaining wall.
_STEEP, _LOW_WALL = 0.62, 0.7
_TOO_STEEP_TO_PAVE = 0.92
#: These follow a sheet's own owners.
WALLS = tuple(map(Owner, ("wall", "kerb", "plinth", "bank")))
_WALL, _KERB, _PLINTH, _BANK = range(len(WALLS))


class Soup(NamedTuple):
    """Triangles. `owner` counts a sheet's owners and then WALLS. `of` is the sheet's owner that each belongs with."""

    corners: Floats
    owner: Rows
    of: Rows
    #: Whether it is shaded as one curved surface with its neighbours.
    is_smooth: np.ndarray


def soup_of(sheet: GroundSheet, spans: dict[int, Span]) -> Soup:
    table, corners = sheet.table, sheet.corners
    owner = table.owner[sheet.labels]
    is_drawn = table.is_inside[sheet.labels] & (owner > 0)
    if table.limits:  # paving that has been moved out of a span's way is only earth
        moved = np.abs(corners[..., 1] - table.unbounded(sheet.labels[:, None], sheet.mesh.triangles)).min(axis=1)
        owner = np.where(
            (moved > 0.3) & ~table.are("plot", "water")[sheet.labels] & table.is_laid[sheet.labels], 1, owner
        )
    is_floor = is_drawn & (table.base[sheet.labels] != CEILING)
    parts = [_floors(sheet, corners[is_floor], owner[is_floor]), _walls(sheet, is_drawn, spans)]
    if sheet.tier:
        rows = np.flatnonzero(is_drawn if sheet.tier > 0 else is_floor)
        lid, points = corners[rows, ::-1], sheet.mesh.triangles[rows, ::-1]
        lid[..., 1] = snapped(table.bases[BUILT, points] - DECK if sheet.tier > 0 else table.bases[CEILING, points])
        parts.append(Soup(lid, np.ones(len(rows), np.intp), owner[rows], np.ones(len(rows), bool)))
    return Soup(*map(np.concatenate, zip(*parts, strict=True)))


def _floors(sheet: GroundSheet, corners: Floats, owner: Rows) -> Soup:
    across = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    is_steep = (across[:, 1] < _STEEP * lengths(across)) & (np.ptp(corners[..., 1], axis=1) > _LOW_WALL)
    is_steep &= np.array([one.kind not in ("water", "steps") for one in sheet.table.owners])[owner]
    is_steep &= across[:, 1] > 0.05 * np.ptp(corners[..., 1], axis=1)  # a sliver's slope is only rounding
    is_yard = np.array([one.kind == "yard" for one in sheet.table.owners])[owner]
    owner = np.where(is_yard & (across[:, 1] < _TOO_STEEP_TO_PAVE * lengths(across)), 1, owner)
    is_smooth = ~is_steep & ~((owner == 1) & (sheet.tier > 0))
    return Soup(corners, np.where(is_steep, len(sheet.table.owners) + _WALL, owner), owner, is_smooth)


def _walls(sheet: GroundSheet, is_drawn: np.ndarray, spans: dict[int, Span]) -> Soup:
    """Each belongs to the triangle at its top, so that of two cells only one draws a wall on their border."""
    mesh, table = sheet.mesh, sheet.table
    beyond = mesh.across(sheet.labels)
    has_edges = (table.owner[beyond] > 0) | (sheet.tier > 0)
    at = np.nonzero(is_drawn[:, None] & (beyond != sheet.labels[:, None]) & has_edges)
    own, other, ends = sheet.labels[at[0]], beyond[at], np.column_stack([mesh.triangles[at], mesh.following[at]])
    top, bottom, plan = table.heights(own[:, None], ends), table.heights(other[:, None], ends), mesh.points[ends]
    for span in spans.values() if not sheet.tier else ():
        if span.tier < 0:
            _open_mouths(span, plan, bottom, top)

    rise = top - bottom
    # Where the two sides change places along an edge, each has its wall as far as the point at which they are level.
    for end in (0, 1):
        rows = np.flatnonzero((rise[:, end] < 0) & (rise[:, 1 - end] > 0))
        share = rise[rows, end] / (rise[rows, end] - rise[rows, 1 - end])
        plan[rows, end] = snapped(plan[rows, end] + (plan[rows, 1 - end] - plan[rows, end]) * share[:, None])
        top[rows, end] = bottom[rows, end] = snapped(top[rows, end] + (top[rows, 1 - end] - top[rows, end]) * share)
    low, high = in_space(plan, bottom), in_space(plan, top)
    halves = np.stack([low[:, 0], low[:, 1], high[:, 1], low[:, 0], high[:, 1], high[:, 0]], axis=1).reshape(
        -1, 2, 3, 3
    )
    edge, half = np.nonzero((top > bottom)[:, ::-1] & (plan[:, 0] != plan[:, 1]).any(axis=1, keepdims=True))
    owner = _wall_owners(sheet, table.owner[own], table.owner[other], rise.max(axis=1))
    return Soup(halves[edge, half], owner[edge], table.owner[own[edge]], np.zeros(len(edge), bool))


def _open_mouths(tunnel: Span, plan: Floats, bottom: Floats, top: Floats) -> None:
    """Of a wall across the way into a tunnel, only the lintel is left."""
    rows = np.flatnonzero((top - bottom).max(axis=1, initial=0) > 1)
    rows = rows[field.pull(tunnel.segments, plan[rows].mean(axis=1), 1.0).outside < 0.05]
    if len(rows):
        floor, ceiling = (
            heights(plan[rows].reshape(-1, 2)).reshape(-1, 2) for heights in (tunnel.floor, tunnel.ceiling)
        )
        is_across = ((bottom[rows] - floor).mean(axis=1) < MOUTH) & ((top[rows] - floor).mean(axis=1) > MOUTH)
        bottom[rows[is_across]] = snapped(np.minimum(ceiling, top[rows] - COVER / 2)[is_across])


def _wall_owners(sheet: GroundSheet, upper: Rows, lower: Rows, rise: Floats) -> Rows:
    kinds = np.array([owner.kind for owner in sheet.table.owners])
    is_paved, is_low = np.isin(kinds, PAVED)[upper], rise <= KERB + 0.1
    is_earth = ~is_paved & (is_low | ((kinds[lower] == "water") & (rise < 3)))
    kind = np.select([kinds[upper] == "plot", is_earth, is_low], [_PLINTH, _BANK, _KERB], _WALL)
    is_structure = (sheet.tier != 0) & ((upper == 1) | ~is_low)
    return np.where(is_structure, 1, np.where(kinds[upper] == "water", upper, len(kinds) + kind))
