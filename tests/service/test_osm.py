"""A town on terrain through real workers and S3."""

import json

import cityloom
from tests.service.processes import shard_hashes
from tests.service.test_scheduled_city import fall_due
from tests.service.test_streets import pages
from tests.sources.osm.towns import OsmTown, bbox, write_hill


def test_a_town_on_a_hill_is_the_same_in_a_job_and_on_a_schedule_as_embedded(service, user, tmp_path):
    town = OsmTown()
    town.way([(20, 40), (60, 40), (160, 40)], highway="residential", name="Rue de l'Église")
    town.way([(60, 40), (60, 80)], highway="footway")
    town.house(40, 52)
    town.write(tmp_path / "Städtchen.osm")
    for folder, slope in (("steep", 0.1), ("gentle", 0.02)):
        (tmp_path / folder).mkdir()
        write_hill(tmp_path / folder, lambda east, north, slope=slope: 600 + slope * east)
    table = {
        "osm": {"path": "Städtchen.osm", "bbox": bbox(10, 10, 170, 90)},
        "terrain": {"path": ["steep/N43E007.hgt", "gentle/N43E007.hgt"]},
        "output": {"region_size": 120, "lods": False},
    }
    (spec := tmp_path / "town.json").write_text(json.dumps(table))
    client, job = user.client, user.run(spec)
    assert job.state == "succeeded", job.diagnostics
    served, embedded = client.download(job.id, tmp_path / "served"), cityloom.generate(spec, tmp_path / "out", 1)
    assert (shard_hashes(served), served.files) == (shard_hashes(embedded), embedded.files)
    assert (len(served.shards), job.energy.charged) == (2, embedded.totals.energy)

    streets = list(cityloom.open_result(tmp_path / "out").streets())
    start, *_, end = max((one["points"] for one in streets), key=lambda points: points[-1][0])
    assert (len(streets), round((end[1] - start[1]) / (end[0] - start[0]), 1)) == (3, 0.1)
    linked = cityloom.open_result(client.create_link(job.id).url)
    assert (list(linked.streets()), linked.manifest.credit) == (streets, "© OpenStreetMap contributors, ODbL")
    paged = pages(user, f"/v1/jobs/{job.id}/streets", limit=2)
    assert [(page["items"], page["credit"]) for page in paged] == [
        (streets[:2], served.credit),
        (streets[2:], served.credit),
    ]
    assert [one.kind for one in client.streets(job.id, [0, -90, 200, -60])] == ["footway"]

    schedule = client.create_schedule(spec, "@yearly").id
    assert fall_due(service, client, schedule).state == "succeeded"
    assert [one.model_dump() for one in client.latest_streets(schedule)] == streets
    client.delete_schedule(schedule)
