"""Which buildings the spec asks an interior for."""

import numpy as np

from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site
from cityloom.interiors.columns import Array


def wants_interior(site: Site, s: Shapes) -> Array:
    """The shapes for which the spec asks for an interior."""
    settings = site.run.interiors
    wanted = site.each(s.real & settings.enabled)
    x, _, z = site.in_city(s.basis, s.middle)
    if (real := site.each(s.real)).any():
        centres = [site.each(along)[real] for along in (x, z)]
        site.run.usage.add_buildings(*(float(pick(along)) for pick in (np.min, np.max) for along in centres))
    if settings.area:
        x_min, z_min, x_max, z_max = settings.area
        wanted = wanted & (x_min <= x) & (x <= x_max) & (z_min <= z) & (z <= z_max)
    return wanted
