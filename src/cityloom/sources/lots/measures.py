"""What the lots of each district are like."""

from typing import NamedTuple

#: The districts that have no lots.
PARK, COUNTRY = "park", "country"


class LotMeasures(NamedTuple):
    """In metres."""

    width: float
    depth: float
    #: The least depth that a slope leaves it.
    shallowest: float
    #: By what share of their width lots differ from their neighbours.
    variety: float
    #: Whether its building stands wall to wall with the next.
    is_attached: bool


MEASURES = {
    "suburb": LotMeasures(16.0, 27.0, 17.0, 0.2, False),
    "town": LotMeasures(7.5, 23.0, 14.0, 0.0, True),
    "centre": LotMeasures(14.0, 18.0, 14.0, 0.5, True),
    "downtown": LotMeasures(36.0, 38.0, 24.0, 0.3, False),
}
#: Any other word is the user's own.
KNOWN = (*MEASURES, PARK, COUNTRY)
#: Those whose lots are paved. The others' are lawns.
PAVED = ("centre", "downtown")
