"""A folder to work in, and results that several files of tests read and none changes."""

import functools

import pytest

from tests.pipeline.cities import SHEDS, city, generated


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current folder, in which a spec that is a table finds its files."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


@pytest.fixture(scope="session")
def library_city(tmp_path_factory):
    """3 × 2 of the library's tiles, in two shards of unequal size."""
    return generated(city(3, 2, region_size=120), tmp_path_factory.mktemp("library"))


@pytest.fixture(scope="session")
def sheds(tmp_path_factory):
    """A function from a vertex limit to one shard of sheds: few where meshes are tiny, and otherwise many."""

    @functools.cache
    def at_limit(limit, side=None):
        side = side or (1 if limit < 300 else 4)
        return generated(city(side, side, SHEDS, vertex_limit=limit), tmp_path_factory.mktemp("sheds"))

    return at_limit
