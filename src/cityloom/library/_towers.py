"""Towers of offices, for the grid's blocks and a town's lots alike."""

from cityloom.library._bays import mass
from cityloom.library._palette import BLUE_PANEL, BRONZE_PANEL, LIMESTONE, WHITE_PLASTER
from cityloom.rules import Shape

TOWER_STYLES = (
    ("ribbed", BRONZE_PANEL),
    ("ribbed", BLUE_PANEL),
    ("banded", BLUE_PANEL),
    ("grid", BLUE_PANEL),
    ("grid", LIMESTONE),
    ("grid", WHITE_PLASTER),
)


def office_tower(site: Shape, storeys: int) -> None:
    facade, wall = site.choice(TOWER_STYLES)
    base = site.choice([3, 5, storeys // 2])
    mass(site, storeys).goal(
        "Building",
        use="office",
        facade=facade,
        wall=wall,
        usual=(facade, wall),
        setbacks=site.randint(0, 2),
        base_storeys=base,
        tier_storeys=round((storeys - base) * site.uniform(0.4, 0.75)),
    )
