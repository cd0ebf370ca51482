"""A programme as a table, with a row for each of its spaces and for those that every building has."""

from dataclasses import replace

import numpy as np

from cityloom.assets.programme import CORRIDOR, HALL, ProgrammeSpec, SpaceSpec
from cityloom.interiors.columns import Array
from cityloom.interiors.model import Standards

_ANY_SIZE = (0, 1e6)
#: In square metres. A store that the programme did not ask for opens only off a room that may be larger than this.
PASSABLE = 10
#: The first rows. Those before the store are the ways through a building, and the store takes what nothing else can.
WAY, STAIRS, LIFT, LOBBY, STORE = range(5)


class Briefs:
    """Every array has an entry for each row. A house is one suite, whose row is `house`."""

    def __init__(self, programme: ProgrammeSpec, is_house: bool, standards: Standards) -> None:
        lobby = programme.entrance or SpaceSpec(HALL if is_house else "lobby", (0, 0 if is_house else 9))
        own = (
            (SpaceSpec(programme.name, _ANY_SIZE, home=True, rooms=programme.spaces),) if is_house else programme.spaces
        )
        ways = [SpaceSpec(name, _ANY_SIZE) for name in (HALL, "stairs", HALL)]
        spaces = [*ways, lobby, SpaceSpec("storage", _ANY_SIZE, weight=0), *own]
        self.programme, self.is_house, self.house = programme, is_house, STORE + 1
        self.has_wide_corridors = programme.corridor > 1.7
        self.has_lobby = lobby.name != HALL
        #: Those that a floor is divided into, and the rows of each suite's rooms.
        self.plots = range(STORE + 1, len(spaces))
        self.rooms: dict[int, range] = {}
        for row in self.plots:
            if rooms := spaces[row].rooms:
                self.rooms[row] = range(len(spaces), len(spaces) + len(rooms))
                spaces += [replace(room, count=room.count or (1, 1)) for room in rooms]
        self.spaces, self.names = spaces, [space.name for space in spaces]

        self.least_area, self.most_area = np.array([space.area for space in spaces], float).T
        self.fewest, self.most = np.array([space.count or (0, 0) for space in spaces]).T
        self.width, self.weight, self.open = (self._column(name) * 1.0 for name in ("width", "weight", "open"))
        self.daylight, self.street, self.is_home = (self._column(name) for name in ("daylight", "street", "home"))
        self.is_suite = np.array([bool(space.rooms) for space in spaces])
        #: Shape (rows, rows): whether the second is a room of the first.
        self.holds = np.zeros((len(spaces), len(spaces)), bool)
        for row, inside in self.rooms.items():
            self.holds[row, inside] = True
            self.daylight[row] |= (self.daylight[inside] & (self.fewest[inside] > 0)).any()
        self.is_filler = np.array([row in self.plots and not space.count for row, space in enumerate(spaces)])
        #: What the building is for, as opposed to what only fills its odd corners.
        self.is_main = (
            (self.weight >= 0.15 * (self.weight * self.is_filler).max()) & self.is_filler
            | (self.fewest > 0)
            | self.street
        )
        self.is_main[LOBBY] = self.least_area[LOBBY] > 0 and not is_house
        #: Shape (rows, rows): whether the first names the second. `off` counts from 1 in order of liking.
        self.off, self.beside, self.joins = (self._naming(name) for name in ("off", "beside", "joins"))
        self.off[STORE] = np.where(np.arange(len(spaces)) < STORE, 1, 2 * (self.most_area > PASSABLE))
        self.is_off_corridor = np.array([CORRIDOR in space.off for space in spaces])
        #: Shape (rows, 3): the item that must fit, or zeros.
        self.needs = np.array([standards.needs.get(name, (0, 0, 0)) for name in self.names], float)

    def __len__(self) -> int:
        return len(self.spaces)

    def suits(self, level: Array, storeys: Array) -> Array:
        """Shape (floors, rows): whether a space belongs on a floor. A bungalow's only floor is an upper one too."""
        floors = self._column("floors")
        is_upper = (level > 0) | (storeys == 1)
        return np.asarray(((floors != "ground") | (level == 0)[:, None]) & ((floors != "upper") | is_upper[:, None]))

    def _column(self, field: str) -> Array:
        return np.array([getattr(space, field) for space in self.spaces])

    def _naming(self, field: str) -> Array:
        names = [HALL if row < STORE else name for row, name in enumerate(self.names)]
        lists = (getattr(space, field) for space in self.spaces)
        return np.array([[named.index(name) + 1 if name in named else 0 for name in names] for named in lists])
