"""A stored result, read a shard at a time."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Protocol, TypedDict

import numpy as np

from cityloom.base.diagnostics import Diagnostic, did_you_mean
from cityloom.base.errors import CityloomError, InputError, MissingFileError
from cityloom.base.roles import Role
from cityloom.results.filters import check_area, ontology_path
from cityloom.results.picking import extent, pick
from cityloom.results.query import NodeQuery, within
from cityloom.results.streets import as_feature, has_streets, reaches, read_streets
from cityloom.results.treefile import Node, TreeFile, instance_owners
from cityloom.results.verification import verify
from cityloom.sources import from_spec_alone
from cityloom.sources.source import Street
from cityloom.spec.published import settings_of
from cityloom.storage.manifest import MANIFEST, FileRecord, Manifest, ShardRecord, digest
from cityloom.storage.store import Reader

if TYPE_CHECKING:
    from cityloom.results.portals import Graph
    from cityloom.results.rooms import Interior


class Trace(TypedDict):
    """Where a triangle came from. `building` is the outermost of the node's ancestors, or itself, that is one."""

    node: Node
    building: Node | None
    ancestors: list[Node]


class StreamingReader(Reader, Protocol):
    def stream(self, path: str) -> Iterator[bytes]:
        """A file in pieces."""


class StoredResult:
    """Answers questions about a result's nodes, rooms and files."""

    def __init__(self, store: StreamingReader, manifest: Manifest | None = None) -> None:
        self.store = store
        try:
            self.manifest = manifest or Manifest.parse(store.stream(MANIFEST), f"{store.location}/{MANIFEST}")
        except MissingFileError:
            raise InputError(Diagnostic("error", f"is not a result: it has no {MANIFEST}", store.location)) from None

    def nodes(
        self,
        name: str | Sequence[str] = (),
        *,
        role: str | None = None,
        ontology: str | Sequence[str] = (),
        where: Mapping[str, object] | None = None,
        area: Sequence[float] | None = None,
        id: str | None = None,
        parent: str | None = None,
        roots: bool = False,
        at: Sequence[float] | None = None,
    ) -> Iterator[Node]:
        """The nodes that pass every given filter: shard by shard, and depth first. Names ignore letter case.

        `name` is one name or several, and `role` one such as "building". `ontology` is a path such as "House/Window":
        its last name is the node's, the others are among its ancestors in that order, and "*" is any name. `where`
        gives attributes' values. `area` is [x_min, z_min, x_max, z_max] and holds the node's centre; shards outside it
        are not read. `id` picks one node, `parent` the children of one, and `roots` those that have no parent. `at` is
        [x, y, z], and keeps the node that is there and its ancestors.
        """
        names = [name] if isinstance(name, str) else name
        path = ontology_path(ontology) if isinstance(ontology, str) else ontology
        query = NodeQuery(names, path, where or {}, area, id, parent, roots, at=at, role=role)
        if at is not None:
            return self._nodes_at(at, query)
        shards = self.shards_in(area, query.start)
        return (node for tree in map(self.tree, shards) for node in tree.nodes(query.matches(tree)))

    def skipped(self) -> list[dict[str, str]]:
        """The features of a file of footprints that were not built, each with its `source_id` and `reason`."""
        summary = self.manifest.footprints
        return [] if summary is None else list(json.loads(self.store.read(summary.skipped_file))["skipped"])

    def names(self) -> set[str]:
        """The name of every node."""
        return {name for shard in self.manifest.shards for name in self.tree(shard).names}

    def trace(self, path: str, node: int, primitive: int = 0, triangle: int = 0, instance: int | None = None) -> Trace:
        """Trace a triangle of a shard's GLB, given by the indices of its glTF node, its primitive and itself.

        A node that has GPU instances needs the index of one.
        """
        shard = next((shard for shard, file in self._traceable() if file.path == path), None)
        if shard is None:
            hint = did_you_mean(path, (file.path for _, file in itertools.islice(self._traceable(), 1000)))
            raise InputError(Diagnostic("error", "is not one of the GLB files of the result's shards", path, hint=hint))
        # Levels that come out the same are one file.
        file = [file for file in shard.files if file.path == path and file.lod is not None][-1]
        tree = self.tree(shard)
        row = tree.owner(file.layer or "", node, primitive, triangle, file.lod or 0, instance)
        if row is None:
            problem = f"has no triangle {triangle} in primitive {primitive} of node {node}"
            if len(copies := instance_owners(tree.tables(file.layer or "", file.lod or 0)).get(node, ())):
                problem = f"has {len(copies):,} instances of node {node}: give an instance from 0 to {len(copies) - 1}"
            raise InputError(Diagnostic("error", problem, path))
        chain = list(tree.nodes(tree.at_or_above(np.arange(len(tree)) == row)))
        building = next((found for found in chain if found["role"] == Role.BUILDING.word), None)
        return Trace(node=chain[-1], building=building, ancestors=chain[:-1])

    def portals(self, building: str | None = None, area: Sequence[float] | None = None) -> Iterator["Graph"]:
        """Each furnished building's rooms and the portals between them, shard by shard.

        `building` is the id of one, or of any node above or below it. `area` holds the building's centre.
        """
        from cityloom.results.portals import graph  # loads shapely, which is slow to import

        return map(graph, self.interiors(building, area, furnished=False))

    def streets(self, area: Sequence[float] | None = None) -> Iterator[Street]:
        """Each stretch of street between two junctions, or those that reach into [x_min, z_min, x_max, z_max]."""
        check_area(area)
        if self.manifest.streets:
            files = (read_streets(self.read(self._listed(path)), path) for path in self.manifest.streets)
            return (street for streets in files for street in streets if reaches(street, area))
        source = from_spec_alone(settings_of(self.manifest.spec))
        implied = source.streets(area) if source else ()
        return iter(implied if implied and has_streets(self.tree(self.manifest.shards[0])) else ())

    def street_features(self, area: Sequence[float] | None = None) -> Iterator[dict[str, Any]]:
        """The same as GeoJSON features, in longitude, latitude and height above the ellipsoid."""
        origin = self.manifest.surveyed_origin or settings_of(self.manifest.spec).output.place
        if origin is None:
            problem = "has no place on Earth, which GeoJSON needs"
            hint = "generate it with `origin = [longitude, latitude, height]` under [output]"
            raise InputError(Diagnostic("error", problem, self.store.location, hint=hint))
        return (as_feature(street, origin) for street in self.streets(area))

    def verify(self) -> list[str]:
        """What is wrong with the result's files, if anything."""
        return list(verify(self.store, self.manifest))

    def _listed(self, path: str) -> FileRecord:
        if (file := self.manifest.files.find(path)) is None:
            raise CityloomError(f"{self.store.location}/{MANIFEST} is damaged: {path} is not listed")
        return file

    def _traceable(self) -> Iterator[tuple[ShardRecord, FileRecord]]:
        return ((shard, file) for shard in self.manifest.shards for file in shard.files if file.lod is not None)

    def _nodes_at(self, point: Sequence[float], query: NodeQuery) -> Iterator[Node]:
        place = [point[0], point[2]] * 2
        near = self.manifest.shards.where(lambda shard: _meets(shard.area and extent(shard.area, shard.bounds), place))
        hits = ((hit, tree) for tree in map(self.tree, near) if (hit := pick(tree, point)))
        if best := min(hits, key=itemgetter(0), default=None):
            hit, tree = best
            yield from tree.nodes(replace(query, at=None, path_to=hit.id).matches(tree))

    def shards_in(
        self, area: Sequence[float] | None, start_id: str | None = None, *, or_geometry: bool = False
    ) -> Sequence[ShardRecord]:
        """The shards that can hold a node in an area, or else any geometry there, and one below a start shape."""
        check_area(area)
        regions = None
        if start_id is not None and (source := from_spec_alone(settings_of(self.manifest.spec))):
            regions = source.regions_with(start_id)
        return self.manifest.shards.where(
            lambda shard: (
                (regions is None or shard.region in regions)
                and (
                    area is None
                    or _meets(shard.area and extent(shard.area, shard.bounds) if or_geometry else shard.area, area)
                )
            )
        )

    def interiors(
        self, building: str | None, area: Sequence[float] | None, furnished: bool = True
    ) -> Iterator["Interior"]:
        from cityloom.results.interior import FurnishedBuildings  # loads shapely, which is slow to import

        shards = self.shards_in(area)
        if not any(shard.has_interior for shard in self.manifest.shards.summaries()):
            hint = "generate it with `enabled = true` under [interiors], and see its warnings if you did"
            raise InputError(Diagnostic("error", "has no interiors", self.store.location, hint=hint))
        trees = (self.tree(shard) for shard in shards if shard.layer("interior"))
        sources = ((tree, None) for tree in trees) if building is None else [self._find(building)]
        for tree, node in sources:
            interiors = FurnishedBuildings(tree)
            if node is not None and not interiors.rows(node):
                hint = "`cityloom portals` lists those that are"
                raise InputError(Diagnostic("error", f"no building at {building!r} is furnished", hint=hint))
            for row in interiors.rows(node, None if area is None else within(tree, area)):
                yield interiors.read(row, furnished)

    def _find(self, node: str) -> tuple[TreeFile, int]:
        where = self.manifest.shards.where
        for shard in itertools.chain(where(lambda one: one.has_interior), where(lambda one: not one.has_interior)):
            tree = self.tree(shard)
            for name in (node, f"footprint_{node}"):  # the second is for a `source_id`
                if (row := tree.find(name)) is not None:
                    return tree, row
        hint = "`cityloom portals` lists the furnished buildings"
        raise InputError(Diagnostic("error", f"no node has the id {node!r}", hint=hint))

    def tree(self, shard: ShardRecord) -> TreeFile:
        return TreeFile(self.read(shard.layer("tree")[0]))

    def read(self, file: FileRecord) -> bytes:
        data = self.store.read(file.path)
        if digest([data]) != (file.bytes, file.sha256):
            raise CityloomError(f"{self.store.location}/{file.path} is damaged: its hash is not the manifest's")
        return data


def _meets(own: Sequence[float] | None, area: Sequence[float]) -> bool:
    own = own or area
    return all(own[low] <= area[low + 2] + 1e-6 and area[low] <= own[low + 2] + 1e-6 for low in (0, 1))
