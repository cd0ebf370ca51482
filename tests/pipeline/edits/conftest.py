import pytest

from tests.pipeline.edits.village import nodes, run, village


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """The village with no edits."""
    out = tmp_path_factory.mktemp("village") / "out"
    run(village(), out)
    return out


@pytest.fixture(scope="session")
def huts(plain):
    return list(nodes(plain, "Hut"))


@pytest.fixture(scope="session")
def plots(plain):
    return list(nodes(plain, "Plot"))
