"""The network of streets through the API."""

import cityloom
from tests.cli.test_streets import bare_grid


def pages(user, address, **query):
    found = [user.http.get(address, params=query).json()]
    while found[-1]["next"]:
        found.append(user.http.get(address, params=query | {"cursor": found[-1]["next"]}).json())
    return found


def test_a_grids_streets_come_in_pages_as_the_result_has_them(user):
    job, area = user.run(bare_grid(2, 1)), [50, -40, 70, -20]
    result = cityloom.open_result(user.client.create_link(job.id).url)
    assert [street.model_dump() for street in user.client.streets(job.id)] == list(result.streets())
    assert [street.from_ for street in user.client.streets(job.id, area)] == ["junction_1_0"]
    paged = pages(user, f"/v1/jobs/{job.id}/streets", limit=3)
    assert [len(page["items"]) for page in paged] == [3, 3, 1]
    assert [street for page in paged for street in page["items"]] == list(result.streets())
    assert user.http.get(f"/v1/jobs/{job.id}/streets", params={"area": "1,2"}).status_code == 422
