"""What makes a model ready to look at and to drive in: a ground, lights, cameras, and sites for rooms and entrances."""

from xml.etree.ElementTree import Element

import numpy as np

from cityloom.exporters.mjcf.markup import Z_UP, UniqueNames, add, numbers, pose, within
from cityloom.exporters.mjcf.things import Rigid
from cityloom.exporters.request import word
from cityloom.geometry.primitives import Floats

#: OpenGL has eight lights, of which one is the headlight and one the sun.
_MOST_LAMPS = 6
#: In metres: how high a room's camera is, and how far the ground lies below the lowest point, so as not to flicker.
_EYE, _SUNK = 1.7, 0.002
#: In metres: how far behind the face of its wall an entrance's site is, so that what stands there is on the floor.
_INSIDE = 0.3
_UP = np.array([0.0, 1, 0])


class Stage:
    """All of it is in the world's own frame."""

    def __init__(self, world: Element) -> None:
        self._world, self._lamps, self._names = world, 0, UniqueNames("overview", "sun")
        self._low, self._high = np.full(3, np.inf), np.full(3, -np.inf)

    def add(self, thing: Rigid) -> None:
        for mesh in thing.contents:
            matrix = within(mesh.matrix, thing.frame)
            for points in (part.vertices["positions"] @ matrix[:3] + matrix[3] for part in mesh.parts):
                self._low, self._high = np.minimum(self._low, points.min(0)), np.maximum(self._high, points.max(0))
            if mesh.light:
                self._lamps += 1
                lamp = {"name": self._names.take(mesh.name), "active": str(self._lamps <= _MOST_LAMPS).lower()}
                color = numbers(0.3 * np.array(mesh.light["color"]), 3)
                add(self._world, "light", "lamp", diffuse=color, **lamp, **pose(matrix[3]))
        if thing.node.kind == "room":
            self._add_room(thing)
        for frame in thing.node.entrances:
            # Its x axis points into the building, as a robot's points ahead.
            place = within(np.array([[0, 0, -1], [0, 1, 0], [1, 0, 0], [0, 0, -_INSIDE]]), within(frame, thing.frame))
            add(self._world, "site", "place", name=self._names.take("entrance"), **pose(place[3], place[:3]))

    def finish(self, model: Element) -> None:
        center, extent = (self._low + self._high) / 2, max(float(np.linalg.norm(self._high - self._low)), 0.1)
        # MuJoCo clips its views by shares of the extent.
        add(model, "statistic", center=numbers(center @ Z_UP, 3), extent=numbers(extent, 3))
        visual = add(model, "visual")
        add(visual, "map", znear=numbers(min(0.05 / extent, 0.01)))
        add(visual, "headlight", ambient="0.55 0.55 0.55", diffuse="0.35 0.35 0.35", specular="0 0 0")
        add(visual, "global", offwidth="1920", offheight="1080")
        sky = {"builtin": "gradient", "rgb1": "0.5 0.7 0.95", "rgb2": "0.95 0.97 1", "width": "64", "height": "384"}
        add(add(model, "asset"), "texture", name="cityloom_sky", type="skybox", **sky)
        ground = pose(np.array([center[0], self._low[1] - _SUNK, center[2]]))
        add(self._world, "geom", "ground", name="cityloom_ground", size=numbers([extent, extent, 1], 3), **ground)
        add(self._world, "light", "sun", name="sun", **pose(center + extent * _UP))
        self._add_camera("overview", center + extent * np.array([0.6, 0.5, 0.9]), center, 45)

    def _add_room(self, room: Rigid) -> None:
        """Its site is on its floor, and its camera in a corner of that."""
        drawn = [mesh.points(part)[part.triangles] for mesh in room.drawn for part in mesh.parts]
        corners = np.concatenate([np.zeros((1, 3, 3)), *drawn])
        upward = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1]
        largest = corners[np.argmax(np.maximum(upward, 0) * (np.abs(corners[..., 1]).max(axis=1) < 0.05))]
        # The longest side of half a rectangle is its diagonal.
        sides = np.roll(largest, -1, axis=0) - largest
        longest = np.linalg.norm(sides, axis=1).argmax()
        corner, diagonal = largest[longest] @ room.frame[:3] + room.frame[3], sides[longest] @ room.frame[:3]
        name = self._names.take(word(str(room.node.extras.get("room_type", "room"))))
        add(self._world, "site", "place", name=name, **pose(corner + diagonal / 2, room.frame[:3]))
        if diagonal.any():
            self._add_camera(name, corner + 0.15 * diagonal + _EYE * _UP, corner + diagonal + 0.6 * _UP, 70)

    def _add_camera(self, name: str, eye: Floats, target: Floats, degrees: int) -> None:
        right = np.cross(target - eye, _UP)
        axes = np.array([right, np.cross(right, target - eye)])
        xyaxes = numbers(axes / np.linalg.norm(axes, axis=1, keepdims=True) @ Z_UP, 4)
        add(self._world, "camera", name=name, xyaxes=xyaxes, fovy=str(degrees), **pose(eye))
