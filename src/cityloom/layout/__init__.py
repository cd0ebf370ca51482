"""A spec's regions, and the start shapes in each."""

from cityloom.layout.grid import GridLayout
from cityloom.layout.lattice import Layout, Region
from cityloom.layout.objects import ObjectLayout
from cityloom.spec import Grid, Spec

__all__ = ["Layout", "Region", "lay_out"]


def lay_out(spec: Spec) -> Layout:
    subject = spec.subject
    return GridLayout(spec, subject) if isinstance(subject, Grid) else ObjectLayout(spec, subject)
