"""The language's operations for interiors, which an `Engine` is given beside its own."""

from cityloom.engine.site import Operations
from cityloom.interiors.operations import furniture, plans, selection

OPERATIONS: Operations = {
    "lane": plans.lane,
    "has_interior": plans.has_interior,
    "wants_interior": selection.wants_interior,
    "plan": plans.plan,
    "rooms": plans.rooms,
    "doorway": plans.doorway,
    "walls": plans.walls,
    "put": furniture.put,
    "rows": furniture.rows,
    "near_window": furniture.near_window,
}
