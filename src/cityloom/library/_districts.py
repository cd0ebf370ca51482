"""Where the city is suburb, town, centre or downtown. It follows from city coordinates alone, not from the grid."""

from cityloom.library._rows import CORNER_LOT
from cityloom.library._styles import look_of
from cityloom.rules import Shape, param

DISTRICT_SIZE = param("district_size", 360.0, low=10, high=100_000)
DENSITY = param("density", 0.0, low=-1, high=1)
DISTRICTS = ("suburb", "town", "centre", "downtown")
#: The least side of a small lot, for what only styles ask for.
LEAST_SIDES = {"rows": CORNER_LOT, "terraces": 16}


def density_at(s: Shape) -> float:
    """About 0 in the quietest suburb, and about 1 among the tallest towers."""
    return s.noise(DISTRICT_SIZE, "urban") + DENSITY


def district_at(s: Shape) -> str:
    density = density_at(s)
    return "suburb" if density < 0.38 else "town" if density < 0.54 else "centre" if density < 0.7 else "downtown"


def built_as(lot: Shape, district: str, style: str, quarters: int) -> str:
    """What a style makes of a district, on a lot that is so many quarters of a block across."""
    lots = look_of(style, "")["lots"]
    if district not in DISTRICTS and lots[2] == "centre":
        return district
    word = lots[0 if district == "suburb" else 1 if district == "town" else 3 if district == "downtown" else 2]
    is_cramped = word in LEAST_SIDES and min(lot.size.x, lot.size.z) < quarters * LEAST_SIDES[word]
    return "town" if is_cramped else word


def suits(lot: Shape, side: float, district: str, districts: tuple[str, ...]) -> bool:
    """Whether a lot is `side` across, and in one of some districts. A lot that stands alone is in all of them."""
    return min(lot.size.x, lot.size.z) >= side and (district == "" or district in districts)
