"""Small invented towns as OpenStreetMap files, and hills for them. Places are metres east and north of ORIGIN."""

from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np

import cityloom
from cityloom import pipeline
from cityloom.geometry.projection import on_the_globe, on_the_plane
from cityloom.pipeline.overviews import build_task
from cityloom.sources.footprints.survey import Survey, request_for
from cityloom.sources.osm.child import survey
from cityloom.sources.osm.source import OsmSource
from cityloom.spec.parser import parse_spec
from cityloom.storage.folder import FolderStore
from tests.pipeline.cities import grammar

#: A round place, which a town near it gets as its own origin.
ORIGIN = (7.4, 43.75, 0.0)


def degrees(east, north):
    return on_the_globe(np.array([[east, 0.0, -north]]), ORIGIN)[0, :2].tolist()


def bbox(west, south, east, north):
    return [*degrees(west, south), *degrees(east, north)]


class OsmTown:
    """Ways that have a point in common share its node. A tag's "__" stands for ":"."""

    def __init__(self):
        self.nodes, self.node_tags, self.ways, self.relations = {}, {}, {}, {}

    def node(self, point, **tags):
        number = self.nodes.setdefault(tuple(point), len(self.nodes) + 1)
        self.node_tags[number] = self.node_tags.get(number, {}) | tags
        return number

    def way(self, points, **tags):
        """Returns its source id."""
        self.ways[len(self.ways) + 1] = [self.node(point) for point in points], tags
        return f"way/{len(self.ways)}"

    def area(self, west, south, east, north, **tags):
        return self.way([(west, south), (east, south), (east, north), (west, north), (west, south)], **tags)

    def house(self, east, north, width=9, depth=8, **tags):
        corners = east - width / 2, north - depth / 2, east + width / 2, north + depth / 2
        return self.area(*corners, **({"building": "house", "height": 7} | tags))

    def multipolygon(self, ways, **tags):
        self.relations[len(self.relations) + 1] = [int(way.split("/")[1]) for way in ways], tags
        return f"relation/{len(self.relations)}"

    def elements(self):
        """The XML of its nodes, of its ways and of its relations."""
        nodes = [
            '<node id="{}" version="1" lon="{:.7f}" lat="{:.7f}">{}</node>'.format(
                number, *degrees(*point), _tags(self.node_tags[number])
            )
            for point, number in self.nodes.items()
        ]
        ways = [
            f'<way id="{number}" version="1">' + "".join(f'<nd ref="{ref}"/>' for ref in refs) + f"{_tags(tags)}</way>"
            for number, (refs, tags) in self.ways.items()
        ]
        relations = [
            f'<relation id="{number}" version="1">'
            + "".join(f'<member type="way" ref="{ref}" role=""/>' for ref in refs)
            + f"{_tags(tags | {'type': 'multipolygon'})}</relation>"
            for number, (refs, tags) in self.relations.items()
        ]
        return nodes, ways, relations

    def write(self, path):
        path.write_text(document(line for some in self.elements() for line in some), "utf-8")
        return path


def document(lines):
    return '<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">\n' + "\n".join(lines) + "\n</osm>\n"


def _tags(tags):
    return "".join(
        f"<tag k={quoteattr(key.replace('__', ':'))} v={quoteattr(str(value))}/>" for key, value in tags.items()
    )


def write_hill(folder, height):
    """The .hgt file round ORIGIN, from a function of arrays of metres east and north."""
    latitudes, longitudes = np.meshgrid(np.linspace(44, 43, 1201), np.linspace(7, 8, 1201), indexing="ij")
    near, heights = (
        (np.abs(longitudes - ORIGIN[0]) < 0.05) & (np.abs(latitudes - ORIGIN[1]) < 0.05),
        np.zeros((1201, 1201)),
    )
    x, z = on_the_plane(np.column_stack([longitudes[near], latitudes[near]]), ORIGIN).T
    heights[near] = height(x, -z)
    (path := folder / "N43E007.hgt").write_bytes(np.rint(heights).astype(">i2").tobytes())
    return path


def spec(path, terrain=None, rules=None, output=None, **osm):
    grammars = [{"name": "rules.py", "source": grammar(rules)}] if rules else []
    table = {"grammars": grammars, "osm": {"path": str(path), **osm}, "output": output or {}}
    return table | ({"terrain": {"path": str(terrain)}} if terrain else {})


def surveyed(table, folder):
    """The plan of a spec, surveyed in this process, which spares a test the start of another."""
    parsed = parse_spec(table)
    request = request_for(parsed, Path(parsed.osm.path))
    request.terrain = [(path, path) for path in parsed.terrain_paths]
    folder.mkdir(exist_ok=True)
    with np.errstate(all="ignore"):
        index = survey(request, folder)
    return pipeline.plan(parsed, source=OsmSource(Survey(index, FolderStore(folder)), parsed))


def built(table, folder):
    """Its result, made in this process."""
    plan, store, records = surveyed(table, folder.with_name(f"{folder.name}-survey")), FolderStore(folder), []
    for task in plan.tasks:
        records.append(build_task(plan, task, lambda tasks: [records[one] for one in tasks], store))
    pipeline.finish(plan, records, store, store)
    return cityloom.open_result(folder)


#: Rules that make buildings, trees and cars cheap.
PLAIN = """
    @rule("Footprint")
    def block(s, height=0, min_height=0):
        s.move(y=min_height).extrude((height or 9) - min_height).fill(RED)

    @rule("Tree")
    @rule("Car")
    def thing(s):
        s.resize(x=1, z=1).extrude(1).fill(GREEN)
"""
