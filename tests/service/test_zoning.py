"""Zoning through real workers and S3."""

import json

import cityloom
from tests.pipeline.cities import city
from tests.service.processes import shard_hashes
from tests.service.test_scheduled_city import fall_due
from tests.sources.zoning.paintings import COLORS, painted
from tests.sources.zoning.test_cities import MOODS


def test_an_uploaded_picture_gives_the_result_of_generate_in_a_job_and_on_a_schedule(service, user, tmp_path):
    painted("r.g").save(picture := tmp_path / "Zonen für 2.png")
    spec, client = tmp_path / "town.json", user.client
    zoning = {"path": str(picture), "colors": COLORS}
    spec.write_text(json.dumps(city(3, 1, MOODS, region_size=120) | {"zoning": zoning}))
    assert [one.key for one in client.estimate(spec).diagnostics] == ["zoning.colors.#0000ff"]

    job = user.run(spec)
    served, embedded = client.download(job.id, tmp_path / "served"), cityloom.generate(spec, tmp_path / "out", 1)
    assert (shard_hashes(served), served.spec["zoning"]) == (shard_hashes(embedded), embedded.spec["zoning"])
    assert [node.attributes["district"] for node in client.nodes(job.id, id="tile_2_0")] == ["park"]

    schedule = client.create_schedule(spec, "@yearly").id
    assert fall_due(service, client, schedule).state == "succeeded"
    seen = [node.attributes.get("district") for node in client.latest_nodes(schedule, "Block")]
    assert seen == ["downtown", None, "park"]
    client.delete_schedule(schedule)


def test_zoning_cannot_name_a_file_on_the_worker(user, tmp_path):
    painted("r").save(picture := tmp_path / "zones.png")
    spec = city(1, 1, MOODS) | {"zoning": {"path": str(picture), "colors": COLORS}}
    job = user.client.wait(user.http.post("/v1/jobs", json=spec).json()["id"])
    assert (job.state, job.diagnostics[0].key) == ("failed", "zoning.path")
    assert "not among the files that were sent" in job.diagnostics[0].message
