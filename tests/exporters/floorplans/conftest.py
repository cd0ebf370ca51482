"""Small furnished results, made once."""

import pytest

from cityloom import generate, open_result
from tests.cli.conftest import cityloom  # noqa: F401
from tests.exporters.floorplans.manor import MANOR

TURNED = """
from cityloom.rules import Shape, rule

@rule("Turned house")
def house(s: Shape) -> None:
    s.rotate("y", 31).goal("House")

@rule("Turned tower")
def tower(s: Shape) -> None:
    s.rotate("y", -112).goal("Building", use="office", facade="grid")
"""


def furnished(folder, goal, size, count=1, grammar=TURNED, **tables):
    """Generate some objects with interiors, and return the result's folder."""
    spec = {
        "grammars": [{"name": "mine.py", "source": grammar}],
        "object": {"goal": goal, "size": size, "count": count},
        "interiors": {"enabled": True},
        "output": {"lods": False},
    }
    generate(spec | tables, folder, workers=1)
    return folder


@pytest.fixture(scope="session")
def houses(tmp_path_factory):
    """Three houses of two storeys, turned by 31 degrees."""
    return furnished(tmp_path_factory.mktemp("houses"), "Turned house", [9.6, 6, 9], 3)


@pytest.fixture(scope="session")
def tower(tmp_path_factory):
    """Seven storeys of offices, with a lift."""
    return furnished(tmp_path_factory.mktemp("tower"), "Turned tower", [21, 21, 18])


@pytest.fixture(scope="session", params=["houses", "tower"])
def result(request):
    return open_result(request.getfixturevalue(request.param))


@pytest.fixture(scope="session")
def manor(tmp_path_factory):
    output = {"lods": False, "colliders": True, "occluders": True}
    return furnished(tmp_path_factory.mktemp("manor"), "Plot", [20, 6, 10], grammar=MANOR, output=output)
