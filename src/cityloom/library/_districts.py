"""Where the city is suburb, town, centre or downtown. It follows from city coordinates alone, not from the grid."""

from cityloom.rules import Shape, param

DISTRICT_SIZE = param("district_size", 360.0, low=10, high=100_000)
DENSITY = param("density", 0.0, low=-1, high=1)


def density_at(s: Shape) -> float:
    """About 0 in the quietest suburb, and about 1 among the tallest towers."""
    return s.noise(DISTRICT_SIZE, "urban") + DENSITY


def district_at(s: Shape) -> str:
    density = density_at(s)
    return "suburb" if density < 0.38 else "town" if density < 0.54 else "centre" if density < 0.7 else "downtown"


def suits(lot: Shape, side: float, district: str, districts: tuple[str, ...]) -> bool:
    """Whether a lot is `side` across, and in one of some districts. A lot that stands alone is in all of them."""
    return min(lot.size.x, lot.size.z) >= side and (district == "" or district in districts)
