"""Footprints through real workers and S3."""

import json

import cityloom
from tests.footprints.files import feature, lot, prisms, write_geojson
from tests.service.processes import shard_hashes
from tests.service.test_scheduled_city import fall_due


def test_an_uploaded_file_gives_the_result_of_generate_in_a_job_and_on_a_schedule(service, user, tmp_path):
    (tmp_path / "data").mkdir()
    features = [feature(lot(x, 10), f"way/{x}", height=9) for x in (-50, 90, 100)] + [feature(None, "lost")]
    write_geojson(tmp_path / "data" / "Städtchen.geojson", features)
    spec, client = tmp_path / "town.json", user.client
    spec.write_text(json.dumps(prisms("data/Städtchen.geojson", {"region_size": 100})))
    assert client.estimate(spec).shards == 3

    job = user.run(spec)
    served, embedded = client.download(job.id, tmp_path / "served"), cityloom.generate(spec, tmp_path / "out", 1)
    assert (shard_hashes(served), served.files) == (shard_hashes(embedded), embedded.files)
    assert (served.footprints, job.energy.charged) == (embedded.footprints, embedded.totals.energy)
    for place in (tmp_path / "served", client.create_link(job.id).url):
        assert cityloom.open_result(place).skipped() == [{"source_id": "lost", "reason": "has no geometry"}]
    assert [node.attributes["source_id"] for node in client.nodes(job.id, id="footprint_way/100")] == ["way/100"]

    schedule = client.create_schedule(spec, "@yearly").id
    assert fall_due(service, client, schedule).state == "succeeded"
    assert len(list(client.latest_nodes(schedule, "Prism"))) == 3
    client.delete_schedule(schedule)


def test_a_spec_cannot_name_a_file_on_the_worker(user, tmp_path):
    path = write_geojson(tmp_path / "town.geojson", [feature(lot(0))])
    job = user.client.wait(user.http.post("/v1/jobs", json=prisms(path)).json()["id"])
    assert (job.state, job.diagnostics[0].key) == ("failed", "footprints.path")
    assert "not among the files that were sent" in job.diagnostics[0].message
