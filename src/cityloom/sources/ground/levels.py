"""A sheet's lower levels. All that touches its cell's border stays, so any level meets any level of its neighbours."""

from dataclasses import replace

import numpy as np

from cityloom.engine.ground import CELL
from cityloom.geometry import coarsening
from cityloom.geometry.floors import Floors
from cityloom.sources.ground.labels import BUILT, ZERO
from cityloom.sources.ground.sheets import GroundSheet, in_space


def coarsened(sheet: GroundSheet, tolerance: float, keeps_kerbs: bool) -> GroundSheet:
    """Its lines stray by up to a tolerance. Narrow strips go, and so do the plots that buildings hide."""
    mesh, table, labels = sheet.mesh, sheet.table, sheet.labels
    is_locked, beyond = np.abs(mesh.points - CELL / 2).max(axis=1) >= CELL / 2, mesh.across(labels)
    faces, at = mesh.faces(is_border := beyond != labels[:, None]), np.nonzero(is_border)
    corner = mesh.triangles[at]
    step = np.abs(table.heights(labels[at[0]], corner) - table.heights(beyond[at], corner))
    goes = coarsening.widths(mesh, faces) < 0.75 * tolerance
    is_hidden = np.array([owner.kind == "plot" and not owner.paving for owner in table.owners])[table.owner]
    goes[faces[is_hidden[labels]]] = True
    goes[faces[at[0][(step > tolerance) | is_locked[corner] | (table.owner[beyond[at]] == 0)]]] = False
    labels = coarsening.absorbed(mesh, labels, faces, goes, is_border)
    free = sheet.free[sheet.bends > tolerance]
    mesh, labels = coarsening.coarsened(mesh, labels, table.bases[BUILT], is_locked, free, tolerance)
    return replace(sheet, mesh=mesh, labels=labels, table=table if keeps_kerbs else replace(table, has_kerb=is_locked))


def straying(sheet: GroundSheet, full: GroundSheet) -> float:
    """How far, across its slope, a lower level's land is from that of full detail, at the lattice's points."""
    points, built, own = sheet.mesh.points, sheet.table.bases[BUILT], sheet.mesh.triangles
    lost = np.setdiff1d(full.free, own)
    if not len(lost):
        return 0.0
    own = own[(sheet.table.owner[sheet.labels] > 0) & (sheet.table.base[sheet.labels] != ZERO)]
    floors = Floors(in_space(points[own], built[own]), np.zeros(len(own), np.intp))
    under = floors.under(points[lost], np.zeros(len(lost), np.intp))
    lost, under = lost[under >= 0], under[under >= 0]
    return float((np.abs(floors.heights(points[lost], under) - built[lost]) * floors.normals[under, 1]).max(initial=0))
