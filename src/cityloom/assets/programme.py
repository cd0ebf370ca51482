"""A programme as a value of the language: the rooms that a building needs. `rules.space` describes the fields."""

from dataclasses import dataclass

#: What `off` calls the ways within a suite or a house, and those outside it.
HALL, CORRIDOR = "hall", "corridor"


@dataclass(frozen=True)
class SpaceSpec:
    """One kind of room, or of suite."""

    name: str
    area: tuple[float, float]
    count: tuple[int, int] | None = None
    width: float = 0
    daylight: bool = False
    floors: str = "all"
    off: tuple[str, ...] = (HALL,)
    beside: tuple[str, ...] = ()
    joins: tuple[str, ...] = ()
    open: float = 0
    weight: float = 1
    street: bool = False
    home: bool = False
    rooms: tuple["SpaceSpec", ...] = ()


@dataclass(frozen=True)
class ProgrammeSpec:
    name: str
    spaces: tuple[SpaceSpec, ...]
    entrance: SpaceSpec | None = None
    corridor: float = 1.3

    @property
    def types(self) -> set[str]:
        return {room.name for space in self.spaces for room in space.rooms or (space,)}
