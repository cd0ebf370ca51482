"""A sample of the library's city, which tests read and none changes."""

import functools
from collections import defaultdict

import pytest

from tests.library.geometry import triangles_of
from tests.library.showroom import Showroom, catalogue
from tests.pipeline.cities import city, generated, nodes_of


class Sample:
    """A result's triangles, and its nodes by name."""

    def __init__(self, folder):
        self.folder = folder
        self.by_id = {node["id"]: node for node in nodes_of(folder)}
        self.named = defaultdict(list)
        for node in self.by_id.values():
            self.named[node["name"]].append(node)

    @functools.cached_property
    def triangles(self):
        return triangles_of(self.folder)

    def above(self, node, *names):
        """The nearest ancestor with one of some names."""
        parent = self.by_id[node["parent"]]
        return parent if parent["name"] in names else self.above(parent, *names)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Tiles of every district, in four shards."""
    spec = city(4, 4, seed=6, region_size=120) | {"params": {"district_size": 20}}
    return Sample(generated(spec, tmp_path_factory.mktemp("sample")))


@pytest.fixture(scope="session")
def bare(tmp_path_factory):
    """Every item in every look, with nothing on it."""
    return Showroom(tmp_path_factory.mktemp("bare"), catalogue(), clutter=0, colliders=True)
