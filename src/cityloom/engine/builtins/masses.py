"""Ls, Us, courtyards and their wings."""

from cityloom.engine import prices, shapes
from cityloom.engine.builtins.scopes import Length, length
from cityloom.engine.builtins.series import as_parent
from cityloom.engine.faults import require
from cityloom.engine.outlines import masses
from cityloom.engine.outlines.table import Fronts
from cityloom.engine.shapes import Shapes
from cityloom.engine.site import Site, builtin
from cityloom.engine.values import Series, choose


def _notched(site: Site, s: Shapes, width: Length, depth: Length | None, closed_sides: int) -> Shapes:
    has_plan = (s.size.x > 0) & (s.size.z > 0) & ((s.outline == 0) | (s.outline_axis == 1))
    require(
        choose(s.real, has_plan, True), "only a lot, or a solid that stands on one, can become an L, a U or a courtyard"
    )
    plans = Fronts.along(s, 1, True, site.frame.size)
    wings = plans.of(length(s, width, 0)), plans.of(length(s, width if depth is None else depth, 2))
    site.meter.charge(prices.MASS, len(plans.lanes))
    return plans.put_back(s, masses.notched(site.run.outlines, plans, *wings, closed_sides))


@builtin
def l_shape(site: Site, s: Shapes, width: Length, depth: Length | None) -> Shapes:
    return _notched(site, s, width, depth, 2)


@builtin
def u_shape(site: Site, s: Shapes, width: Length, depth: Length | None) -> Shapes:
    return _notched(site, s, width, depth, 3)


@builtin
def courtyard(site: Site, s: Shapes, width: Length, depth: Length | None) -> Shapes:
    if not (s.has_outline and (fronts := Fronts.outlined(s, site.frame.size))):
        return _notched(site, s, width, depth, 4)
    from cityloom.engine.outlines.overlays import rim

    table, is_box = site.run.outlines, s.outline == 0
    rims = table.assign(fronts.shapes, rim(site.meter, table.in_metres(fronts), fronts.of(length(s, width, 0))))
    return fronts.put_back(shapes.either(is_box, _notched(site, s.only_where(is_box), width, depth, 4), s), rims)


@builtin
def wings(site: Site, s: Shapes) -> Series:
    widths = (
        masses.wings_of(site.run.outlines, s, site.frame.size) if s.has_outline else masses.Wings(0.0, 0.0, 0.0, 0.0)
    )
    count = choose(s.real, masses.wing_count(widths), 0.0)
    return site.siblings(site.priced(Series(count, (as_parent(site, s), count, *widths), masses.wing), prices.WING))
