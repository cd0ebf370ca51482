"""Zones that lie over a city, and the attributes that they give to places in it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cityloom.assets.files import Files
from cityloom.geometry.globe import Origin
from cityloom.geometry.primitives import Floats
from cityloom.sources.source import Findings, Wish
from cityloom.sources.zoning.zonemap import ZoneMap
from cityloom.spec.tables import Spec
from cityloom.spec.zoning import Wishes

#: The name of a packed `ZoneMap` among a survey's files.
ZONE_MAP = "zoning"
_SAMPLES = 20


class Zones:
    """The picture lies lowest, then the file's polygons, then the spec's. Each attribute is the topmost that is set."""

    def __init__(self, zone_map: ZoneMap, bounds: Sequence[float], place: Origin | None) -> None:
        """The picture covers `bounds`: x_min, z_min, x_max and z_max. With a `place`, the file has degrees."""
        self._map, self._corner = zone_map, np.array(bounds[:2], float)
        self._pixels = np.array(zone_map.labels.shape[::-1])
        self._pixels_per_metre = self._pixels / np.maximum(bounds[2:] - self._corner, 1e-9)
        self.diagnostics, self._areas = list(zone_map.remarks), None
        if zone_map.outlines or zone_map.zoning.zones:
            from cityloom.sources.zoning.areas import Areas  # slow to import

            self._areas = Areas(zone_map, place)
            self.diagnostics += self._areas.remarks(bounds)

        # Zone 0 is nowhere. The colours follow, and then the polygons.
        listed, colors = list(zone_map.zoning.wishes.values()), len(zone_map.zoning.colors)
        zones = [_completed(one, zone_map.storey_height) for one in [{}, *listed[:colors], *zone_map.wishes]]
        zones += [_completed(one, zone_map.storey_height) for one in listed[colors:]]
        self._first_area, self._names = 1 + colors, sorted({name for one in zones for name in one})
        self._values = [np.array([one.get(name) for one in zones], object) for name in self._names]
        #: Shape (zones, attributes): the zone's number where it sets the attribute, and else 0.
        self._ranks = np.array(
            [[number * (name in one) for name in self._names] for number, one in enumerate(zones)], np.int32
        )

    @classmethod
    def read(
        cls, spec: Spec, files: Files, bounds: Sequence[float], place: Origin | None, findings: Findings | None = None
    ) -> Self:
        """With the `findings` of another process, the user's file is not read again."""
        if findings:
            zones = cls(ZoneMap.unpacked(findings.shares.read(ZONE_MAP)), bounds, place)
            zones.findings = findings
            return zones
        return cls(ZoneMap.read(spec, files, place is not None), bounds, place)

    def __bool__(self) -> bool:
        """Whether any zone sets anything."""
        return bool(self._names)

    @cached_property
    def findings(self) -> Findings | None:
        """For a source that has none of its own."""
        return Findings.of({"zoning": ZONE_MAP}, {ZONE_MAP: self._map.packed()}) if self._map.zoning.path else None

    @property
    def samples(self) -> list[Wish]:
        """Of what the file's polygons set: the first few different values of each attribute."""
        return [
            (name, value)
            for name, values in zip(self._names, self._values, strict=True)
            for value in islice(dict.fromkeys(values[self._first_area :][: len(self._map.wishes)]), _SAMPLES)
            if value is not None
        ]

    def at(self, points: Floats) -> dict[str, NDArray[Any]]:
        """For x and z of shape (points, 2), a column of objects for each attribute that any zone sets.

        An entry is a float, a flag or a string, or None where no zone sets the attribute. A zone that gives `height`
        gives `storeys` too. Beyond its bounds, the picture goes on as it is at its edge.
        """
        if not self._names:
            return {}
        pixel = np.minimum(np.maximum((points - self._corner) * self._pixels_per_metre, 0), self._pixels - 1)
        column, row = pixel.astype(np.intp).T
        top = self._ranks[self._map.labels[row, column]]
        if self._areas:
            area, point = self._areas.holding(points)
            np.maximum.at(top, point, self._ranks[self._first_area + area])
        return {name: values[zone] for name, values, zone in zip(self._names, self._values, top.T, strict=True)}


def _completed(wishes: Wishes, storey_height: float) -> dict[str, float | bool | str | None]:
    """Its numbers as floats. `height` and `storeys` say one thing, so either hides both in the zones below."""
    found: dict[str, float | bool | str | None] = {
        name: float(value) if type(value) is int else value for name, value in wishes.items()
    }
    if "storeys" in wishes:
        found.setdefault("height", None)
    elif "height" in wishes:
        height = float(wishes["height"])
        found["storeys"] = height and float(max(1, round(height / storey_height)))
    return found
