"""Makes a labelled triangulation simpler. Its labels' areas keep their neighbours, and chosen points stay."""

import numpy as np
import shapely

from cityloom.geometry.indices import Mask, Rows, best_of_each
from cityloom.geometry.planar import Triangulation, point_keys
from cityloom.geometry.polygons import lines_through
from cityloom.geometry.primitives import Floats
from cityloom.geometry.proximity import lengths


def absorbed(mesh: Triangulation, labels: Rows, faces: Rows, goes: Mask, may_cross: Mask) -> Rows:
    """The labels, once each face that `goes` has taken that of the neighbour along its longest side."""
    labels, beyond = labels.copy(), mesh.across(faces)
    for _ in range(4):
        triangle, side = np.nonzero(goes[faces][:, None] & may_cross & ~np.append(goes, True)[beyond])
        if not len(triangle):
            break
        best = best_of_each(faces[triangle], mesh.side_lengths[triangle, side])
        taken = np.full(len(goes), -1)
        taken[faces[triangle[best]]] = labels[mesh.neighbours[triangle[best], side[best]]]
        labels, goes = np.where(taken[faces] >= 0, taken[faces], labels), goes & (taken < 0)
    return labels


def widths(mesh: Triangulation, faces: Rows) -> Floats:
    """About how wide each face is, if it is long."""
    round_it = (mesh.side_lengths * (mesh.across(faces) != faces[:, None])).sum(axis=1)
    return np.asarray(2 * np.bincount(faces, mesh.areas) / np.bincount(faces, round_it))


def remeshed(mesh: Triangulation, labels: Rows, is_kept: Mask, free: Rows) -> tuple[Triangulation, Rows]:
    """With only the sides between labels, others that are kept, and some free points."""
    sides = _sides(mesh, labels, is_kept)
    return _labelled(mesh.points, sides, free)


def coarsened(
    mesh: Triangulation, labels: Rows, heights: Floats, is_locked: Mask, free: Rows, tolerance: float
) -> tuple[Triangulation, Rows]:
    """The lines between labels stray by up to a tolerance, in plan and in height."""
    sides, keys = _sides(mesh, labels, np.zeros(mesh.triangles.shape, bool)), point_keys(mesh.points)
    stays = is_locked[sides[:, :2]].all(axis=1)
    if stays.all():
        return _labelled(mesh.points, sides, free)
    loose = sides[~stays]
    merged = shapely.line_merge(shapely.multilinestrings(lines_through(mesh.points[loose[:, :2]])))
    points, chain = shapely.get_coordinates(shapely.get_parts(merged), return_index=True)
    corner = np.searchsorted(keys, point_keys(points))

    # A chain is cut wherever it must keep a point, since simplifying keeps the ends of each.
    is_end = np.diff(chain, prepend=-1, append=-1) != 0
    # The point beside a locked one stays too, or a shallow bay would fall flat onto the line of those.
    is_held = is_locked[corner] | np.roll(is_locked[corner], 1) | np.roll(is_locked[corner], -1)
    is_cut = (is_held | _bends(points, heights[corner], chain, tolerance / 2)) & ~is_end[1:] & ~is_end[:-1]
    entry = np.arange(len(corner)).repeat(1 + is_cut)
    begins = np.append(True, (np.diff(chain[entry]) != 0) | (np.diff(entry) == 0))
    firsts, pieces = entry[begins], lines_through(points[entry], begins.cumsum() - 1)
    simple = shapely.get_parts(shapely.simplify(shapely.multilinestrings(pieces), tolerance, preserve_topology=True))
    points, piece = shapely.get_coordinates(simple, return_index=True)
    kept, steps = np.searchsorted(keys, point_keys(points)), np.flatnonzero(np.diff(piece) == 0)

    both = np.r_[loose, loose[:, [1, 0, 3, 2]]]
    both = both[np.argsort(both[:, 0] << 32 | both[:, 1])]
    either_side = both[np.searchsorted(both[:, 0] << 32 | both[:, 1], corner[firsts] << 32 | corner[firsts + 1]), 2:]
    fewer = np.column_stack([kept[steps], kept[steps + 1], either_side[piece[steps]]])
    return _labelled(mesh.points, np.r_[sides[stays], fewer[fewer[:, 0] != fewer[:, 1]]], free)


def _bends(points: Floats, heights: Floats, chain: Rows, tolerance: float) -> Mask:
    """The points of chains that their heights need."""
    travelled = np.append(0, lengths(np.diff(points, axis=0)).clip(1e-3).cumsum())
    profiles = shapely.simplify(
        shapely.linestrings(travelled, heights, indices=chain), tolerance, preserve_topology=False
    )
    return np.bincount(np.searchsorted(travelled, shapely.get_coordinates(profiles)[:, 0]), minlength=len(points)) > 0


def _sides(mesh: Triangulation, labels: Rows, is_kept: Mask) -> Rows:
    """Shape (sides, 4): both ends, and the labels on the left and the right."""
    beyond, is_first = mesh.across(labels), mesh.neighbours < np.arange(len(labels))[:, None]
    at = np.nonzero(is_first & (is_kept | (beyond != labels[:, None])))
    return np.column_stack([mesh.triangles[at], mesh.following[at], labels[at[0]], beyond[at]])


def _labelled(points: Floats, sides: Rows, free: Rows) -> tuple[Triangulation, Rows]:
    """Each face takes the label that its longest side gives it."""
    mesh = Triangulation.of(points, sides[:, :2], free)
    faces, both = mesh.faces(mesh.is_given), np.r_[sides[:, :3], sides[:, [1, 0, 3]]]
    both = both[np.argsort(both[:, 0] << 32 | both[:, 1])]
    known, at = both[:, 0] << 32 | both[:, 1], np.nonzero(mesh.is_given)
    row = np.searchsorted(known, asked := mesh.triangles[at] << 32 | mesh.following[at]).clip(max=len(known) - 1)
    # A side that was cut at a point is not among those, and the label of one that begins where it does must do.
    best = best_of_each(faces[at[0]], mesh.side_lengths[at] * (known[row] == asked) * (both[row, 2] >= 0))
    return mesh, both[row[best], 2].clip(0)[faces]
