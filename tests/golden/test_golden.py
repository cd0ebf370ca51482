"""No byte, id or price of a result changes unless ENGINE_VERSION does."""

import json
import shutil

import pytest

from cityloom.base.versions import ENGINE_VERSION
from tests.golden import hashes
from tests.golden.hashes import RECORD, SPECS, measure, rewrite


@pytest.mark.parametrize("name", SPECS)
def test_a_spec_gives_what_is_recorded_for_this_engine_version(name):
    recorded = json.loads(RECORD.read_text())
    assert recorded["engine"] == ENGINE_VERSION, "run `make golden`"
    assert measure(name) == recorded["specs"][name], "if this is meant, raise ENGINE_VERSION and run `make golden`"


def test_a_millimetre_shows_and_is_recorded_only_under_a_higher_version(tmp_path, monkeypatch):
    inputs, record = shutil.copytree(hashes.INPUTS, tmp_path / "inputs"), tmp_path / "hashes.json"
    monkeypatch.setattr(hashes, "SPECS", {"model": inputs / "model.toml"})
    assert rewrite(record, "9") is None
    before = record.read_text()
    (inputs / "hut.obj").write_text((inputs / "hut.obj").read_text().replace("v 0 2 0", "v 0 2.001 0"))
    for version in ("8", "9"):
        assert "raise ENGINE_VERSION" in rewrite(record, version)
    assert record.read_text() == before
    assert rewrite(record, "10") is None
    assert json.loads(record.read_text())["specs"] != json.loads(before)["specs"]
