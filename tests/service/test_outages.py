"""The service's processes through outages of Redis and the store, and when they are told to stop."""

from tests.servers import RedisServer, wait_until
from tests.service.faulty_worker import Fault
from tests.service.processes import Service, facades
from tests.service.relay import Relay


def test_work_resumes_after_redis_is_killed_and_a_shard_built_meanwhile_is_kept(tmp_path):
    with RedisServer(tmp_path / "redis") as redis, Service(tmp_path, redis.url, tmp_path / "store") as service:
        user = service.start().user()
        job = user.client.submit(facades(seed=Fault.HELD))
        service.worker_at_gate(user)

        redis.kill()
        service.gate.touch()
        refusals = [user.http.get(path) for path in ("/v1/me", "/v1/jobs", f"/v1/jobs/{job.id}/events", "/healthz")]
        refusals += [user.http.post(path, json=facades().model_dump()) for path in ("/v1/jobs", "/v1/estimates")]
        assert {(refusal.status_code, refusal.headers["Retry-After"]) for refusal in refusals} == {(503, "2")}
        wait_until(lambda: "script retention/pin waits" in service.log(), 60, "the shard to be built")
        wait_until(lambda: "trying until it can" in service.log(), 60, "the scheduler to notice")
        redis.start()

        ended = user.client.wait(job.id)
        assert ended.state == "succeeded"
        assert len(service.builds(user, 1)) == 1
        assert ended.energy.charged == service.user().run(facades(seed=Fault.HELD)).energy.charged


def test_without_s3_requests_get_a_503_that_names_no_bucket(tmp_path, redis_url, s3_server, s3_location):
    with Relay(s3_server.port) as relay, Service(tmp_path, redis_url, s3_location) as service:
        service.env |= {"AWS_ENDPOINT_URL": relay.url, "AWS_ENDPOINT_URL_S3": relay.url}
        user = service.start(schedulers=0, workers=0).user()

        relay.mode = "cut"
        refusal = user.http.post("/v1/jobs", json=facades().model_dump())
        assert refusal.status_code == 503
        assert "s3://" not in refusal.text

        relay.mode = "silent"
        assert service.health() == 503


def test_on_sigterm_each_process_exits_0_and_a_worker_first_finishes_its_shard(tmp_path, redis_url):
    with Service(tmp_path, redis_url, tmp_path / "store") as service:
        user = service.start().user()
        job = user.client.submit(facades(2, seed=Fault.HELD))
        worker = service.worker_at_gate(user)

        worker.terminate()
        service.schedulers[0].terminate()
        assert service.schedulers[0].wait(30) == 0
        assert worker.poll() is None
        service.gate.touch()
        assert worker.wait(30) == 0
        assert user.client.job(job.id).shards.done == 2
        assert user.client.job(job.id).waiting_for == "worker"
        with user.http.stream("GET", f"/v1/jobs/{job.id}/events") as stream:
            service.api.terminate()
            assert stream.read().startswith(b"event: job")  # It would raise, had the server cut it off.
        assert service.api.wait(30) == 0
        assert "Traceback" not in service.log()
