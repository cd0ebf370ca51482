"""`cityloom estimate` on this machine."""

import json

import pytest

from tests.pipeline.cities import BOXES, city


def test_it_foresees_a_run_writes_nothing_and_then_allows_for_its_shards(cityloom, spec_file, tmp_path):
    spec = spec_file(city(3, 2, BOXES, region_size=60))
    expected = json.loads(cityloom("estimate", spec, "-o", "out", "--json").out)
    assert list(tmp_path.iterdir()) == [spec]
    totals = json.loads(cityloom("generate", spec, "-o", "out", "--workers", 1, "--json").out)["totals"]
    assert (expected["shards"], expected["reused"]) == (6, 0)
    assert expected["energy"] == pytest.approx(totals["energy"], rel=0.25)
    rows = dict(line.split(maxsplit=1) for line in cityloom("estimate", spec, "-o", "out").out.splitlines())
    assert (rows["shards"], rows["reused"], rows["energy"]) == ("6", "6", "0")


def test_a_bad_spec_is_named(cityloom, spec_file):
    run = cityloom("estimate", spec_file(city(1, 1, BOXES) | {"params": {"nothing": 1}}))
    assert run.code == 2
    assert "spec.json: error: params.nothing" in run.err
