"""Sets the form of each pattern's streets beside that of real places: blocks, junctions and orientations."""

import argparse
import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from benchmarks.town_checks import Street, centre_lines
from cityloom import pipeline
from cityloom.assets.files import Files
from cityloom.geometry.primitives import Floats
from cityloom.sources.town.patterns import PATTERNS
from cityloom.spec.parser import parse_spec

#: Drives, aisles and farm tracks are mapped in some places and not in others.
_NO_STREETS = ("service", "track")
#: In square metres. Less is a traffic island, and more is open country.
_LEAST_BLOCK, _LARGEST_BLOCK = 500, 500_000
_BINS = 36


class StreetForm(NamedTuple):
    #: The quartiles, in hectares, measured to the streets' centre lines.
    blocks: Floats
    #: The shares of the junctions that are dead ends, that have three streets, and that have more.
    degrees: Floats
    #: Of the streets' bearings, by length. A perfect grid has 1.39, and bearings that are all as likely have 3.58.
    entropy: float


def form_of(streets: list[Street]) -> StreetForm:
    streets = [one for one in streets if one["drivable"] and one["kind"] not in _NO_STREETS]
    lines = centre_lines([one for one in streets if not one["tunnel"]])
    areas = shapely.area(shapely.get_parts(shapely.polygonize([shapely.union_all(lines)])))
    arms = np.unique([[one["from"], one["to"]] for one in streets], return_counts=True)[1]
    degrees = np.bincount(arms.clip(max=4), minlength=5)[[1, 3, 4]]
    east, south = np.concatenate([np.diff(one["points"], axis=0)[:, ::2] for one in streets]).T
    bins = np.rint(np.arctan2(east, -south) / (2 * np.pi) * _BINS).astype(int)
    metres = np.bincount(np.r_[bins, bins + _BINS // 2] % _BINS, np.tile(np.hypot(east, south), 2))
    shares = metres[metres > 0] / metres.sum()
    blocks = np.percentile(areas[(areas >= _LEAST_BLOCK) & (areas <= _LARGEST_BLOCK)], [25, 50, 75]) / 1e4
    return StreetForm(blocks, degrees / degrees.sum(), float(-(shares * np.log(shares)).sum()))


def streets_of(table: dict[str, Any]) -> list[Street]:
    """Those that a result would list. Nothing is built."""
    streets: list[Street] = []

    def keep(kind: str, data: bytes) -> str:
        streets.extend(json.loads(data).get("streets", []))
        return kind

    pipeline.plan(parse_spec(table), Files(Path())).source.manifest_part(keep)
    return streets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extracts", nargs="*", help="OpenStreetMap files")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    towns = {
        pattern: [{"seed": seed, "town": {"size": [2400, 2400], "pattern": pattern}} for seed in range(options.seeds)]
        for pattern in PATTERNS
    }
    print(f"{'':<20}{'blocks, ha: quartiles':>24}{'dead ends':>11}{'3 ways':>8}{'4 or more':>11}{'entropy':>9}")
    for name, tables in (towns | {Path(path).name: [{"osm": {"path": path}}] for path in options.extracts}).items():
        forms = [form_of(streets_of(table)) for table in tables]
        blocks, (ends, three, more), entropy = (np.mean(column, axis=0) for column in zip(*forms, strict=True))
        areas = ", ".join(f"{area:.2f}" for area in blocks)
        print(f"{name:<20}{areas:>24}{ends:>11.0%}{three:>8.0%}{more:>11.0%}{entropy:>9.2f}", flush=True)


if __name__ == "__main__":
    main()
