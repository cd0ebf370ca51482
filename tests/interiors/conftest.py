"""One furnished building of each kind, several times over, which most tests share."""

import shutil

import pytest

from tests.interiors.buildings import FULL_SIZE, KINDS, OUTLINES, sampler
from tests.interiors.furnished import EVERY_TYPE
from tests.interiors.tree import trees_of
from tests.pipeline.cities import generated


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    spec = sampler(12 if FULL_SIZE else 3, output={"region_size": 720})
    folder = generated(spec, tmp_path_factory.mktemp("town"))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def tree(town):
    (only,) = trees_of(town)
    return only


@pytest.fixture(scope="session")
def rooms(tree):
    found = tree.named("Room")
    assert found
    return found


@pytest.fixture(scope="session")
def samples_folder(tmp_path_factory):
    """One furnished building of each kind and of each outline."""
    spec = sampler(12 if FULL_SIZE else 1, kinds=KINDS + OUTLINES, output={"region_size": 720})
    folder = generated(spec, tmp_path_factory.mktemp("samples"))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def samples(samples_folder):
    (only,) = trees_of(samples_folder)
    return only


@pytest.fixture(scope="session")
def every_type_folder(tmp_path_factory):
    """A school, a hotel, a clinic, and the types of room that the samples may lack."""
    folder = generated(EVERY_TYPE, tmp_path_factory.mktemp("every_type"))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def every_type(every_type_folder):
    (only,) = trees_of(every_type_folder)
    return only


@pytest.fixture
def grow(tmp_path):
    """A function from a spec to the tree of its one shard. The result is in `tmp_path`."""

    def generate(spec):
        (only,) = trees_of(generated(spec, tmp_path))
        return only

    return generate
