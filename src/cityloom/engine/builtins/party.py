"""Party walls: the edges of a plan against which a neighbour stands, and over which nothing may reach."""

import numpy as np
from numpy.typing import NDArray

from cityloom.engine import rotation
from cityloom.engine.builtins.surroundings import shared_share
from cityloom.engine.faults import require
from cityloom.engine.operators import as_list, listed, numbers
from cityloom.engine.outlines.table import Fronts
from cityloom.engine.site import Site
from cityloom.engine.values import Value, Vectors, take
from cityloom.geometry.rings import Rings

#: In metres: a neighbour counts if it reaches this near to the top. A lower one leaves room for eaves.
_HEADROOM = 1.0


def party_edges(site: Site, plans: Fronts, rings: Rings, party: Value) -> NDArray[np.bool_]:
    """`party` is one flag, for the walls that neighbours share; or one for each of the front, right, back and left."""
    owner = rings.owner_of_point
    if isinstance(party, bool | float | np.ndarray):
        if site.run.surroundings is None or not len(asking := np.flatnonzero(plans.of(party)[owner])):
            return np.zeros(len(owner), bool)
        s = take(plans.shapes, owner[asking])
        top = s.corner.z + s.size.z
        (x0, y0), (x1, y1) = rings.points[asking].T, rings.points[rings.following[asking]].T
        corners = Vectors(x0, y0, top - _HEADROOM), Vectors(x1, y1, top + _HEADROOM)
        near, far = (np.array(rotation.in_start(site.bases, s.basis, corner), float) for corner in corners)
        is_party = np.zeros(len(owner), bool)
        is_party[asking] = shared_share(site, plans.lanes[owner[asking]], near, far) > 0.5
        return is_party
    items = as_list(listed(site.meter, party))
    require(len(items) == 4, "party is True, or four flags: for the front, the right, the back and the left")
    flags = np.array([plans.of(numbers(site.meter, item)) != 0 for item in items])[:, owner]
    (low, size), ends = plans.rectangles, (rings.points, rings.points[rings.following])
    lines = (1, low), (0, low + size), (1, low + size), (0, low)
    lies_on = [
        np.all([np.abs(end[:, axis] - line[owner, axis]) < 1e-6 for end in ends], axis=0) for axis, line in lines
    ]
    return np.asarray((flags & lies_on).any(axis=0))
