"""A spec's regions, and the start shapes in each."""

from cityloom.layout.base import Layout, Region
from cityloom.layout.grid import GridLayout
from cityloom.layout.lattice import Lattice
from cityloom.layout.objects import ObjectLayout
from cityloom.spec import Spec

__all__ = ["Lattice", "Layout", "Region", "lay_out"]


def lay_out(spec: Spec) -> Lattice | None:
    """None for footprints, whose regions follow from their file."""
    return GridLayout(spec, spec.grid) if spec.grid else ObjectLayout(spec, spec.object) if spec.object else None
