"""Measures the plans of homes beside those of real ones, and how many real buildings get a plan."""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from statistics import median
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

import cityloom
from cityloom.results.treefile import Node

#: In square metres: the middle of real homes' rooms.
BANDS = {"bedroom": (9.6, 20), "bathroom": (2.7, 6.3), "kitchen": (5, 15), "living": (17, 43)}
WAYS = ("hall", "stairs", "lobby")
DENSITIES = {"suburb": -1, "town": -0.1, "centre": 0.3, "downtown": 0.6}
_COUNTED_USES, _LEAST_AREA = ("house", "flats", "office", "shop"), 40
#: Only the plans are measured, so nothing is drawn in rooms or on the ground.
BARE = """
from cityloom.rules import rule

@rule("Room")
def room(s):
    s.doorway("Doorway", "Door")
""" + "".join(
    f'\n@rule("{goal}")\ndef nothing_{place}(s):\n    pass\n'
    for place, goal in enumerate(("Doorway", "Door", "Window", "Shop front", "Roof", "Trim", "Ground", "Tree", "Car"))
)


def polygon_of(node: Node) -> BaseGeometry:
    """Seen from above."""
    if outline := node.get("outline"):
        return shapely.union_all([shapely.Polygon(*_flat(rings)) for rings in outline])
    (x, _, z), (across, _, deep), (right, _, front) = node["origin"], node["size"], node["axes"]
    corners = ((0, 0), (across, 0), (across, deep), (0, deep))
    return shapely.Polygon([(x + a * right[0] + b * front[0], z + a * right[2] + b * front[2]) for a, b in corners])


def _flat(rings: Any) -> tuple[Any, Any]:
    outer, *holes = ([(x, z) for x, _, z in ring] for ring in rings)
    return outer, holes


def floors_in(folder: Path) -> Iterator[tuple[Node, Node, list[Node]]]:
    """Each building with no rooms once, and else with each of its floors and the nodes that are measured on that."""
    names = ("Building", "Floor", "Facade", "Facade bay", "Space", "Room", "Doorway", "Window", "Balcony door")
    building, floor, nodes = None, None, list[Node]()
    for node in cityloom.open_result(folder).nodes(names):
        if node["name"] in ("Building", "Floor"):
            if building and floor:
                yield building, floor, nodes
            building, floor, nodes = (node, None, []) if node["name"] == "Building" else (building, node, [])
        else:
            nodes.append(node)
    if building and floor:
        yield building, floor, nodes


class Survey:
    """The homes of some results, and what is wrong with them."""

    def __init__(self) -> None:
        #: By kind, then by home: each room's type and area.
        self.homes: dict[str, dict[Any, list[tuple[str, float]]]] = {
            "houses": defaultdict(list),
            "flats": defaultdict(list),
        }
        self.faults = Counter[str]()
        #: For each building, whether each of its parts has rooms.
        self.furnished: dict[Any, dict[str, bool]] = defaultdict(dict)
        self.rooms = 0

    def add(self, folder: Path) -> None:
        for building, floor, nodes in floors_in(folder):
            rooms = {node["attributes"]["room_number"]: node for node in nodes if node["name"] == "Room"}
            attributes = building["attributes"]
            if attributes.get("building_use", "house") in _COUNTED_USES and polygon_of(building).area >= _LEAST_AREA:
                whole = attributes.get("part_of") or attributes.get("source_id", "")
                self.furnished[whole][building["id"]] = bool(rooms)
            if rooms:
                self._add_floor((folder, building["id"]), floor, rooms, nodes)

    def _add_floor(self, key: Any, floor: Node, rooms: dict[int, Node], nodes: list[Node]) -> None:
        shell = polygon_of(floor)
        windows = shapely.GeometryCollection(
            [polygon_of(node).envelope.centroid for node in nodes if node["name"] in ("Window", "Balcony door")]
        )
        doors = defaultdict(list)
        for way in (node["attributes"] for node in nodes if node["name"] == "Doorway"):
            one, other = way["from_room"], way["to_room"]
            doors[one].append(other)
            doors[other].append(one)
        types = {number: room["attributes"]["room_type"] for number, room in rooms.items()}
        open_to_all = [number for number, kind in types.items() if kind == "stairs" or number == 1]
        for number in open_to_all:  # grows as rooms are found
            if types[number] in (*WAYS, "living"):
                open_to_all += [other for other in doors[number] if other not in open_to_all]
        self.rooms += len(rooms)
        for number, room in rooms.items():
            polygon, attributes, kind = polygon_of(room), room["attributes"], types[number]
            self.faults["rooms outside their outline"] += not shell.contains(polygon)
            if attributes["home"]:
                home = self.homes["houses" if attributes["suite"] == "house" else "flats"][key, attributes["home"]]
                home.append((kind, polygon.area))
                is_behind = kind == "bedroom" and number not in open_to_all
                is_dark = kind in ("bedroom", "living") and not polygon.dwithin(windows, 0.26)
                self.faults["bedrooms behind a room that is no hall or living room"] += is_behind
                self.faults["bedrooms and living rooms with no window"] += is_dark

    def print_homes(self) -> None:
        for name, homes in self.homes.items():
            areas = defaultdict(list)
            for kind, area in (room for rooms in homes.values() for room in rooms):
                areas[kind].append(area)
            if not homes:
                continue
            print(f"  {len(homes):,} {name}{'':<8}band    least     5%  median    95%   most")
            for kind, (low, high) in BANDS.items():
                found = sorted(areas[kind])
                figures = (found[int(share * (len(found) - 1))] for share in (0, 0.05, 0.5, 0.95, 1))
                print(f"    {kind:<10}{low:>6} to {high:<4}" + "".join(f"{area:7.1f}" for area in figures))
            shares = [
                sum(area for kind, area in rooms if kind in WAYS) / sum(area for _, area in rooms)
                for rooms in homes.values()
            ]
            whole = sum(sum(areas[kind]) for kind in WAYS) / sum(map(sum, areas.values()))
            print(f"    halls and stairs, under 18%: {median(shares):.1%} of the median home, and {whole:.1%} of all")
            self.faults["homes with no living room"] += sum(
                all(kind != "living" for kind, _ in rooms) for rooms in homes.values()
            )
        for fault, count in self.faults.items():
            print(f"  {fault}: {count}")


def survey(specs: list[dict[str, Any]], workers: int | None = None) -> Survey:
    found = Survey()
    settings = {
        "grammars": [{"name": "bare.py", "source": BARE}],
        "interiors": {"enabled": True},
        "output": {"lods": False, "profile": "web"},
    }
    for spec in specs:
        with tempfile.TemporaryDirectory() as folder:
            cityloom.generate(spec | settings, folder, workers)
            found.add(Path(folder))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "places", nargs="*", type=Path, help="footprint files or OpenStreetMap extracts, in place of the grid"
    )
    parser.add_argument("--side", type=int, default=12, help="of each district's grid, in tiles (%(default)s)")
    options = parser.parse_args()
    if not options.places:
        grid = {"width": options.side, "length": options.side}
        print("The districts of the grid")
        survey(
            [
                {"seed": seed, "grid": grid, "params": {"density": density}}
                for seed, density in enumerate(DENSITIES.values())
            ]
        ).print_homes()
    for path in options.places:
        found = survey([{"osm" if ".osm" in path.name else "footprints": {"path": str(path.resolve())}}])
        parts = [list(building.values()) for building in found.furnished.values()]
        print(f"{path.name}: furnished, of the homes, offices and shops of {_LEAST_AREA} m² or more")
        for what, flags in (("buildings", list(map(any, parts))), ("parts, raised ones too", list(chain(*parts)))):
            print(f"  {sum(flags):,} of {len(flags):,} {what} ({sum(flags) / len(flags):.1%})")
        found.print_homes()


if __name__ == "__main__":
    main()
