"""The faces of a shape, and what a wall knows of itself."""

import numpy as np

from cityloom.engine import bases, prices, shapes
from cityloom.engine.builtins.series import as_parent, listed
from cityloom.engine.builtins.surroundings import is_shared
from cityloom.engine.outlines.faces import best_facing, edge_faces
from cityloom.engine.outlines.table import Fronts
from cityloom.engine.shapes import FACE_TURNS, FACES, SIDES, UPRIGHT_TURNS, Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Column, Series, Value, Wholes, cases, plain, take
from cityloom.engine.walls import BOX_FACINGS, FACINGS, SIDE, STREET, as_walls


@builtin
def sides(site: Site, s: Shapes) -> Series:
    s, run = as_parent(site, s), site.run
    of_boxes = site.priced(Series(4.0, (s, run.walls.facing_within(s, 0)), _side_of_box), prices.WALL)
    if not s.has_outline:
        return site.siblings(of_boxes)
    # Like any other wall, a flat one with an outline has only a front and a back.
    has_edges = (s.outline > 0) & ((s.outline_axis == 1) | (shapes.flat_axis(s) == shapes.SOLID))
    fronts = Fronts.along(s, s.outline_axis, has_edges, site.frame.size)
    faces, _, owner = edge_faces(run.outlines, site.bases, run.walls, fronts)
    return site.siblings(listed(site, faces.pruned(), owner, of_boxes))


def _side_of_box(index: Column, s: Shapes, inherited: Wholes) -> Shapes:
    own = BOX_FACINGS[np.asarray(index, np.intp) & 3]
    facing = plain(own if type(inherited) is int and not inherited else np.where(inherited, inherited, own))
    return as_walls(shapes.far_face(shapes.quarter_turn(s, index), 2), facing)._replace(place=index, siblings=4.0)


@builtin
def top(site: Site, s: Shapes) -> Shapes:
    return face(site, s, "top")


@builtin
def face(site: Site, s: Shapes, name: str) -> Shapes:
    turned = shapes.reorient(s, FACE_TURNS[name])
    found = shapes.far_face(turned, 2 if name in SIDES else 1)
    if name in SIDES:
        own = as_walls(found, site.run.walls.facing_within(s, int(BOX_FACINGS[SIDES.index(name)])))
        # A wall is its own front.
        found = shapes.either(s.size.z == 0, found, own) if name == "front" else own
    if not s.has_outline:
        return found
    turn = 0 if name in SIDES else UPRIGHT_TURNS[1]
    is_across = (s.outline > 0) & (s.outline_axis != FACES[name][0]) & found.real
    if not (fronts := Fronts.along(s, s.outline_axis, is_across, site.frame.size)):
        return found
    edges = edge_faces(site.run.outlines, site.bases, site.run.walls, fronts)
    others = best_facing(edges, fronts, bases.compose(bases.TURNS[turn], bases.TURNS[FACE_TURNS[name]]))
    is_other = np.bincount(fronts.lanes, minlength=site.frame.size) > 0
    others = take(shapes.reorient(others, int(bases.UNDOING[turn])), (np.cumsum(is_other) - 1).clip(0))
    return shapes.either(is_other, others, found)


@builtin
def corner_left(site: Site, s: Shapes) -> Column:
    return site.run.walls.corner(s, 0)


@builtin
def corner_right(site: Site, s: Shapes) -> Column:
    return site.run.walls.corner(s, 1)


@builtin
def faces(site: Site, s: Shapes) -> Value:
    facing = site.each(site.run.walls.column("facing", s))
    if site.run.surroundings is not None:
        facing = np.where(is_shared(site, s.only_where(facing == STREET)), SIDE, facing)
    return cases(facing, FACINGS)
