"""Drives a robot through a home's ground floor in MuJoCo. It steers by the floor plan, and knows nothing of geoms."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import mujoco
import numpy as np
from PIL import Image
from scipy.ndimage import distance_transform_edt
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from benchmarks.robot_checks import settled
from cityloom.exporters.result import Result
from cityloom.geometry.primitives import Floats

#: A drum 0.5 m wide and 1.2 m high, which stands on a ball. Only the floor holds it up.
ROBOT = """
<mujoco>
  <worldbody>
    <body name="robot">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="y" type="slide" axis="0 1 0"/>
      <joint name="z" type="slide" axis="0 0 1"/>
      <geom type="cylinder" size="0.25 0.585" pos="0 0 0.615" mass="19"/>
      <geom type="sphere" size="0.2" pos="0 0 0.2" mass="1" condim="1" priority="1"/>
    </body>
  </worldbody>
  <actuator>
    <velocity name="x" joint="x" kv="200" forcerange="-100 100"/>
    <velocity name="y" joint="y" kv="200" forcerange="-100 100"/>
  </actuator>
</mujoco>
"""
#: In metres and seconds.
_RADIUS, _SPEED, _PIXEL, _AHEAD = 0.25, 0.8, 0.04, 0.2
_FREE = 255


class Tour(NamedTuple):
    rooms: int
    #: The types of the rooms that it did not come to a stop in.
    missed: list[str]
    metres: float


class FloorMap:
    """The ground floor's rasters, with each pixel's place in MuJoCo's x and y."""

    def __init__(self, result: Result, building: str, folder: Path) -> None:
        plan = result.floorplan(folder / "plan.png", building, floor=0, resolution=_PIXEL)
        (floor,), (left, top) = plan["floors"], plan["raster"]["origin"]
        is_free = np.array(Image.open(folder / floor["occupancy"])) == _FREE
        self.labels = {entry["room"]: entry["label"] for entry in plan["labels"]}
        self.rooms = np.array(Image.open(folder / floor["room_labels"])).ravel()
        self._clearance, self._width = distance_transform_edt(is_free).ravel() * _PIXEL, is_free.shape[1]
        rows, columns = (np.indices(is_free.shape).reshape(2, -1) + 0.5) * _PIXEL
        to_city = np.array(plan["to_city"])
        city = np.outer(left + columns, to_city[:3, 0]) + np.outer(top + rows, to_city[:3, 2]) + to_city[:3, 3]
        self.places: Floats = city[:, ::2] * [1, -1]

    def pixel_at(self, place: Floats) -> int:
        return int(np.square(self.places - place).sum(axis=1).argmin())

    def route(self, start: Floats, here: str, there: str) -> Floats | None:
        """Through only these two rooms, to the clearest spot of the second. It keeps away from things where it can."""
        is_open = (self._clearance > _RADIUS) & np.isin(self.rooms, [0, self.labels[here], self.labels[there]])
        if not len(pixels := np.flatnonzero(is_open)):
            return None
        steps = np.array([1, self._width, self._width - 1, self._width + 1])
        ends = pixels[:, None] + steps
        costs = np.array([1, 1, 2**0.5, 2**0.5]) * (1 + 0.1 / (self._clearance[ends] - _RADIUS).clip(0.01))
        origins, is_step = np.broadcast_to(pixels[:, None], ends.shape), is_open[ends]
        graph = coo_array((costs[is_step], (origins[is_step], ends[is_step])), shape=(len(is_open),) * 2)
        first = pixels[np.square(self.places[pixels] - start).sum(axis=1).argmin()]
        lengths, before = dijkstra(graph, directed=False, indices=first, return_predecessors=True)
        if not len(goals := np.flatnonzero(np.isfinite(lengths) & (self.rooms == self.labels[there]))):
            return None
        # An open kitchen's clearest spot is on its border.
        inside = distance_transform_edt(self.rooms.reshape(-1, self._width) == self.labels[there]).ravel() * _PIXEL
        path = [goals[np.minimum(self._clearance, inside)[goals].argmax()]]
        while path[-1] != first:
            path.append(before[path[-1]])
        return np.asarray(self.places[path[::-1]])


def with_robot(home: Path) -> Any:
    """A compiled model, in which the robot stands at the entrance."""
    spec = mujoco.MjSpec.from_file(str(home))
    spec.attach(mujoco.MjSpec.from_string(ROBOT), prefix="robot/", site="entrance")
    return spec.compile()


def tour(model: Any, floor: FloorMap, graph: Mapping[str, Any]) -> Tour:
    """`graph` is what `cityloom portals` gives."""
    rooms = {room["id"]: room["type"] for room in graph["rooms"] if room["level"] == 0}
    doors = [portal["rooms"] for portal in graph["portals"] if portal["kind"] in ("door", "arch")]
    first = next(portal["rooms"][1] for portal in graph["portals"] if portal["kind"] == "entrance")
    data, reached, metres = settled(model), set[str](), 0.0
    for here, there in [(first, first), *_legs(first, doors, {first})]:
        route = floor.route(data.body("robot/robot").xpos[:2], here, there)
        if len(reached) == len(rooms) or route is None or not _follow(model, data, route):
            break
        metres += float(np.linalg.norm(np.diff(route, axis=0), axis=1).sum())
        *place, height = data.body("robot/robot").xpos
        is_on_the_floor = abs(height - model.site("entrance").pos[2]) < 0.03
        if is_on_the_floor and floor.rooms[floor.pixel_at(np.array(place))] == floor.labels[there]:
            reached.add(there)
    return Tour(len(rooms), [kind for room, kind in rooms.items() if room not in reached], metres)


def _legs(room: str, doors: list[list[str]], seen: set[str]) -> Iterator[tuple[str, str]]:
    """Depth first, and back the same way."""
    for other in (other for door in doors if room in door for other in door):
        if other not in seen:
            seen.add(other)
            yield from [(room, other), *_legs(other, doors, seen), (other, room)]


def _follow(model: Any, data: Any, route: Floats) -> bool:
    """Steer for a point a little ahead. Returns whether it got to the end in time."""
    robot, target, end = data.body("robot/robot"), 0, data.time + 5 + 3 * len(route) * _PIXEL / _SPEED
    while data.time < end and not data.warning.number.any():
        while target < len(route) - 1 and np.linalg.norm(route[target] - robot.xpos[:2]) < _AHEAD:
            target += 1
        if np.linalg.norm(way := route[target] - robot.xpos[:2]) < _PIXEL:
            return True
        data.ctrl[:] = _SPEED * way / _AHEAD @ robot.xmat.reshape(3, 3)[:2, :2]
        mujoco.mj_step(model, data, 10)
    return False
