"""A file that was damaged at its own length is never published again."""

import boto3
import pytest

import cityloom
from cityloom.storage.location import open_store
from cityloom.storage.s3 import S3Store
from tests.pipeline.cities import BOXES, city, generated, snapshot

SPEC = city(2, 1, BOXES, region_size=60, lods=True, colliders=True)


def flipped(data):
    return data[:-1] + bytes([data[-1] ^ 1])


def test_every_kind_of_file_in_a_folder_is_made_again(tmp_path):
    sound = snapshot(generated(SPEC, tmp_path))
    paths = [path for path in sound if path.startswith(("shards/1_0/", "shards/shared/"))]
    assert len(paths) >= 8
    for path in paths:
        (tmp_path / path).write_bytes(flipped((tmp_path / path).read_bytes()))
        manifest = cityloom.generate(SPEC, tmp_path, workers=1)
        assert snapshot(tmp_path) == sound, path
        assert manifest.rebuilt == ({"a file was damaged": 1} if "1_0" in path else {})


@pytest.mark.parametrize("keeps_metadata", [False, True])
def test_an_object_that_another_tool_has_changed_is_made_again(s3_location, keeps_metadata):
    store, client = open_store(s3_location), boto3.client("s3")
    path = cityloom.generate(SPEC, s3_location, workers=1).shards[1].files[0].path
    sound, where = snapshot(s3_location), {"Bucket": store.bucket, "Key": store.prefix + path}
    metadata = client.head_object(**where)["Metadata"] if keeps_metadata else {}
    client.put_object(**where, Body=flipped(store.read(path)), Metadata=metadata)
    assert cityloom.generate(SPEC, s3_location, workers=1).rebuilt == {"a file was damaged": 1}
    assert snapshot(s3_location) == sound


def test_reuse_fetches_from_a_bucket_only_what_its_server_cannot_vouch_for(s3_location, monkeypatch):
    store, fetched, stream = open_store(s3_location), [], S3Store.stream
    path = cityloom.generate(SPEC, s3_location, workers=1).shards[1].files[0].path
    boto3.client("s3").put_object(Bucket=store.bucket, Key=store.prefix + path, Body=store.read(path))
    monkeypatch.setattr(S3Store, "stream", lambda store, path: fetched.append(path) or stream(store, path))
    assert cityloom.generate(SPEC, s3_location, workers=1).totals.reused == 2
    assert [one for one in fetched if one.startswith("shards/")] == [path]
