"""What a node is. Meshes, colliders, picking, plans and exports ask that, and never a goal's name."""

from enum import IntEnum

from cityloom.base.names import folded

#: The attribute by which a grammar gives a node its role. The nodes below it do not take that role on.
ROLE = "role"


class Role(IntEnum):
    """docs/language.md says what each does. Grammars write them in lower case."""

    NONE = 0
    BUILDING = 1
    FLOOR = 2
    FACADE = 3
    WINDOW = 4
    ENTRANCE = 5
    BALCONY = 6
    ROOM = 7
    DOORWAY = 8
    DOOR = 9
    STAIRS = 10
    LIFT = 11
    FURNISHING = 12
    LIGHTING = 13
    BOOTH = 14
    ITEM = 15
    GROUND = 16
    LINING = 17

    @property
    def word(self) -> str:
        return self.name.lower()


BY_WORD = {role.word: role for role in Role}
#: The library's documented goals. A goal of one of these names has its role whoever's rule fulfils it.
_GOALS = {
    Role.BUILDING: ("Building", "House", "Footprint"),
    Role.FLOOR: ("Floor",),
    Role.FACADE: ("Facade",),
    Role.WINDOW: ("Window", "Shop front"),
    Role.ENTRANCE: ("Entrance",),
    Role.BALCONY: ("Balcony",),
    Role.ROOM: ("Room",),
    Role.DOORWAY: ("Doorway", "Balcony door"),
    Role.DOOR: ("Door",),
    Role.STAIRS: ("Stairs",),
    Role.LIFT: ("Lift",),
    Role.FURNISHING: ("Furnishing",),
    Role.LIGHTING: ("Lighting",),
    Role.BOOTH: ("Stall", "Cubicle"),
    Role.ITEM: ("Kitchen sink",),
    Role.GROUND: ("Street", "Pavement", "Lawn", "Forecourt", "Path"),
}
_BY_GOAL = {folded(goal): role for role, goals in _GOALS.items() for goal in goals}


def role_of(name: str, declared: object = None) -> Role:
    """A node's, from its name and its own attribute `role`. Any other value of that is the grammar's own business."""
    if isinstance(declared, str) and declared in BY_WORD:
        return BY_WORD[declared]
    return _BY_GOAL.get(folded(name), Role.NONE)
