import pytest

import cityloom
from tests.hillside.town import hillside


@pytest.fixture(scope="package")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hillside")
    cityloom.generate(hillside(folder), folder / "out", workers=1)
    return folder / "out"


@pytest.fixture(scope="package")
def result(town):
    return cityloom.open_result(town)
