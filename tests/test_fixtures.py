"""The fixtures whose silent failure would make other tests pass for nothing."""

import json

import pytest
import redis

from tests.servers import RedisServer
from tests.tools import find_program


def test_redis_keeps_its_address_and_data_through_a_kill(tmp_path):
    with RedisServer(tmp_path) as server, redis.Redis.from_url(server.url) as client:
        client.set("balance", 7)
        server.kill()
        assert not server.is_ready()
        server.start()
        assert client.get("balance") == b"7"
        process = server.process
    assert process.poll() is not None


def test_the_validator_reports_errors_warnings_and_unreadable_files(tmp_path, validate_gltf):
    asset = {"asset": {"version": "2.0"}}
    files = {"good": asset, "error": asset | {"scene": 3}, "warning": asset | {"surprise": 1}, "junk": 12345}
    for name, content in files.items():
        (tmp_path / f"{name}.gltf").write_text(json.dumps(content))
    messages = validate_gltf(list(tmp_path.iterdir()))
    assert {name for name in files for message in messages if f"{name}.gltf" in message} == {"error", "warning", "junk"}


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_a_missing_tool_skips_a_test_but_fails_it_in_ci(monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="is missing: get it") as caught:
        find_program("no-such-program", "get it")
    assert caught.type is outcome
