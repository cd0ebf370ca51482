"""An invented town with files of its own, through real workers and S3."""

import json

import numpy as np
from PIL import Image

import cityloom
from tests.service.processes import shard_hashes


def test_a_town_with_heights_and_zoning_is_the_same_in_a_job_as_embedded(service, user, tmp_path):
    Image.fromarray(np.uint8(np.arange(64)[:, None] * np.ones(64))).save(tmp_path / "Hügel.png")
    Image.new("RGB", (4, 4), "#e0c040").save(tmp_path / "zones.png")
    table = {
        "town": {"size": [300, 240], "coast": "south"},
        "terrain": {"path": "Hügel.png", "relief": 8},
        "zoning": {"path": "zones.png", "colors": {"#e0c040": "suburb"}},
        "output": {"lods": False},
    }
    (spec := tmp_path / "town.json").write_text(json.dumps(table))
    job = user.run(spec)
    assert job.state == "succeeded", job.diagnostics
    served, embedded = user.client.download(job.id, tmp_path / "served"), cityloom.generate(spec, tmp_path / "out", 1)
    assert (shard_hashes(served), served.files) == (shard_hashes(embedded), embedded.files)
    assert (len(served.shards), job.energy.charged) == (2, embedded.totals.energy)
    streets = list(cityloom.open_result(tmp_path / "out").streets())
    assert [one.model_dump() for one in user.client.streets(job.id)] == streets != []
