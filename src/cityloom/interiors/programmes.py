"""The programmes that `plan` follows where it is given none. docs/programmes.md lists them."""

from dataclasses import replace

from cityloom.assets.programme import CORRIDOR, HALL, ProgrammeSpec, SpaceSpec

_HALL_OR_LIVING = (HALL, "living")
_LIVING = SpaceSpec("living", (12, 43), width=2.5, daylight=True, floors="ground")
_KITCHEN = SpaceSpec("kitchen", (5, 15), width=1.7, floors="ground", off=("living", HALL), joins=("living",), open=0.6)
_BEDROOM = SpaceSpec("bedroom", (8, 20), (1, 5), 2.2, daylight=True, floors="upper", off=_HALL_OR_LIVING, weight=2.2)
_BATHROOM = SpaceSpec("bathroom", (3, 6.3), width=1.35, floors="upper", off=_HALL_OR_LIVING)
_EN_SUITE = SpaceSpec("bathroom", (3, 6), (0, 1), 1.4, floors="upper", off=("bedroom",), weight=0.6)
_STUDY = SpaceSpec("study", (5.5, 12), (0, 1), 2, daylight=True, off=_HALL_OR_LIVING, weight=0.8)
_DINING = SpaceSpec(
    "dining", (8, 20), (0, 1), 2.4, floors="ground", off=("living", HALL, "kitchen"), beside=("kitchen",), weight=1.5
)
_LAUNDRY = SpaceSpec("laundry", (2.6, 7), (0, 1), 1.3, floors="ground", off=("kitchen", HALL), weight=0.5)
_TOILET = SpaceSpec("toilet", (1.5, 3.2), (0, 1), floors="ground", weight=0.9)
_CLOSET = SpaceSpec("closet", (2.2, 6), (0, 1), floors="upper", off=("bedroom",), weight=0.3)
_CUPBOARD = SpaceSpec("storage", (1, 6), (0, 1), off=(HALL, "living", "kitchen"), weight=0.2)

_ROOMS_OF_A_HOME = (
    _LIVING,
    _BEDROOM,
    _KITCHEN,
    _BATHROOM,
    replace(_DINING, joins=("kitchen", "living"), open=0.7),
    _TOILET,
    _STUDY,
    _EN_SUITE,
    _LAUNDRY,
    _CLOSET,
    _CUPBOARD,
)
HOUSE = ProgrammeSpec(
    "house",
    (
        *_ROOMS_OF_A_HOME[:-1],
        SpaceSpec("library", (9, 20), (0, 1), 2.4, floors="ground", off=_HALL_OR_LIVING, weight=0.6),
        SpaceSpec("playroom", (9, 20), (0, 1), 2.4, daylight=True, floors="ground", off=_HALL_OR_LIVING, weight=0.6),
        SpaceSpec("pantry", (1.5, 5), (0, 1), floors="ground", off=("kitchen",), weight=0.3),
        _CUPBOARD,
    ),
)


def _on_any_floor(*rooms: SpaceSpec) -> tuple[SpaceSpec, ...]:
    return tuple(replace(room, floors="all") for room in rooms)


_SHOP = SpaceSpec(
    "shop",
    (22, 110),
    width=2.8,
    floors="ground",
    street=True,
    rooms=(
        SpaceSpec("shop", (12, 110), width=2.2, street=True, off=(CORRIDOR,)),
        SpaceSpec("stockroom", (4, 22), (0, 1), 1.5, off=("shop",)),
        replace(_TOILET, off=("stockroom", "shop")),
    ),
)
_CORNER_SHOP = SpaceSpec("shop", (9, 400), width=2.2, floors="ground", street=True, weight=0.05)
_CAFE = SpaceSpec("cafe", (25, 90), width=4, floors="ground", street=True, weight=0.3)
_STUDIO = _on_any_floor(
    replace(_LIVING, area=(15, 60), width=2.7),
    replace(_KITCHEN, area=(3.4, 10), width=1.3, off=("living",), open=1),
    _BATHROOM,
    _CUPBOARD,
)
_BEDSIT = _on_any_floor(
    replace(_LIVING, area=(10.5, 60), width=2.3),
    replace(_BATHROOM, area=(2.6, 6.3), width=1.25),
    replace(_KITCHEN, area=(2, 10), width=0, off=_HALL_OR_LIVING[::-1], open=1),
)
FLATS = ProgrammeSpec(
    "flats",
    (
        *(_SHOP, _CORNER_SHOP, _CAFE),
        SpaceSpec("flat", (38, 105), width=6.5, home=True, rooms=_on_any_floor(*_ROOMS_OF_A_HOME)),
        SpaceSpec("studio", (26, 40), width=3.6, home=True, weight=0.2, rooms=_STUDIO),
        SpaceSpec("studio", (20, 60), width=2.4, home=True, weight=0.02, rooms=_BEDSIT),
        SpaceSpec("bike_store", (8, 40), width=2.2, floors="ground", weight=0.02),
        SpaceSpec("laundry", (6, 25), width=2, floors="ground", weight=0.01),
        SpaceSpec("gym", (22, 70), width=3.5, floors="ground", weight=0.01),
        SpaceSpec("storage", (2, 40), weight=0.01),
    ),
)
OFFICE = ProgrammeSpec(
    "office",
    (
        SpaceSpec("restroom", (7, 22), (0, 2), 2.2),
        SpaceSpec("break_room", (12, 30), (0, 1), 2.6),
        SpaceSpec("server_room", (7, 20), (0, 1), 2.2, floors="ground"),
        *(_SHOP, _CORNER_SHOP, _CAFE),
        SpaceSpec("open_office", (40, 150), width=5, daylight=True),
        SpaceSpec("office", (7, 30), width=2.3, daylight=True),
        SpaceSpec("meeting", (12, 50), width=3, weight=0.4),
        SpaceSpec("open_office", (45, 150), width=5, weight=0.1),
        SpaceSpec("archive", (8, 40), width=2, weight=0.08),
    ),
    entrance=SpaceSpec("lobby", (0, 36)),
)
BY_USE = {"house": HOUSE, "flats": FLATS, "office": OFFICE}
