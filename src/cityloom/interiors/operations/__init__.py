"""The language's operations for interiors, which an `Engine` is given beside its own."""

from cityloom.engine.site import Operations
from cityloom.interiors.operations import declarations, facades, furniture, planning, rooms, selection

OPERATIONS: Operations = {
    "space": declarations.space,
    "programme": declarations.programme,
    "lane": planning.lane,
    "has_interior": planning.has_interior,
    "wants_interior": selection.wants_interior,
    "plan": planning.plan,
    "bays": facades.bays,
    "rooms": rooms.rooms,
    "stairwell": rooms.stairwell,
    "doorway": rooms.doorway,
    "walls": rooms.walls,
    "put": furniture.put,
    "rows": furniture.rows,
    "near_window": furniture.near_window,
}
