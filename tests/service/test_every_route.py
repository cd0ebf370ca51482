"""What must hold for each route in the OpenAPI document. A new route fails here until every_route.py has its case."""

import http.client
import json
import re
import subprocess
import sys
from contextlib import ExitStack, closing

import httpx
import pytest

from cityloom.base import limits
from cityloom.wire.accounts import SCOPES
from tests.servers import HOST, RedisServer
from tests.service.every_route import PASSWORD, Access, Belongings
from tests.service.processes import Service

OPERATORS = "^/v1/admin|^/metrics"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Its own, since an operator's random requests may do anything to any account."""
    folder = tmp_path_factory.mktemp("routes")
    settings = {"CITYLOOM_REGISTRATION": "true"}
    with RedisServer(folder / "redis") as redis, Service(folder, redis.url, folder / "store", settings) as service:
        yield service.start()


@pytest.fixture(scope="module")
def document(service):
    return httpx.get(f"{service.url}/openapi.json").json()


@pytest.fixture(scope="module")
def operations(document):
    paths = document["paths"].items()
    return {f"{method.upper()} {path}": operation for path, methods in paths for method, operation in methods.items()}


@pytest.fixture(scope="module")
def things(service):
    """For tests that destroy nothing."""
    return Belongings(service)


def send(caller, address, body):
    return caller.request(*address, **{"content" if isinstance(body, bytes) else "json": body})


def raw_status(service, address, token, body=b"", length=None):
    """Of a request sent just as it is written, where httpx would resolve '..' and count the body."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection(HOST, service.port, timeout=30)) as connection:
        connection.request(*address, body, headers | {"Content-Length": str(length or len(body))})
        return connection.getresponse().status


def test_every_route_has_a_case(operations, things):
    assert set(operations) == set(things.cases())


def test_no_token_and_another_accounts_get_nothing_and_the_owner_gets_something(service, operations):
    things, stranger, operator = Belongings(service), service.user(password=PASSWORD), service.user(operator=True)
    with httpx.Client(base_url=service.url) as nobody:
        for route, case in things.cases().items():
            nobody.cookies.clear()  # It has just logged in, after one of the routes.
            address, entitled = things.address(route), things.user.http
            assert ("security" in operations[route]) == (case.access not in (Access.PUBLIC, Access.SECRET)), route
            if case.access == Access.PUBLIC:
                entitled = nobody
            elif case.access == Access.SECRET:
                wrong = things.address(route, secret=things.names["secret"][:-43] + "A" * 43)
                for caller in (nobody, stranger.http, things.user.http):
                    answer = send(caller, wrong, case.body and case.body | {"password": "not the password"})
                    assert answer.status_code in (401, 404), route
                entitled = nobody
            else:
                assert send(nobody, address, case.body).status_code == 401, route
                # A team's name can be taken only once.
                answer = send(stranger.http, address, {"name": "theirs"} if route == "POST /v1/teams" else case.body)
                # A refusal may repeat what the request itself named.
                assert [word for word in things.private if word in answer.text and word not in address[1]] == [], route
                if case.access in (Access.CALLER, Access.ANYBODY):
                    assert answer.is_success, (route, answer.text)
                else:
                    assert answer.status_code in (403, 404), (route, answer.text)
                if case.access == Access.OPERATOR:
                    assert send(things.user.http, address, case.body).status_code == 403, route
                    entitled = operator.http
            mine = send(things.friend.http if route.endswith("/accept") else entitled, address, case.body)
            assert mine.is_success, (route, mine.text)
            if case.access == Access.CALLER and address[0] == "GET":
                assert any(word in mine.text for word in things.private), route
            if route == "POST /v1/uploads/missing":
                assert (mine.json(), answer.json()) == ({"hashes": []}, case.body)


def scope_needed(route):
    """The table in docs/api.md."""
    method, path = route.split()
    if re.match(OPERATORS, path):
        return "full"
    if method in ("GET", "HEAD") or path in ("/v1/grammars/check", "/v1/uploads/missing", "/v1/auth/logout"):
        return "read"
    return "submit" if re.match("/v1/(estimates|jobs|uploads|grammars|drafts)(?!.*/links)", path) else "full"


@pytest.mark.parametrize("scope", SCOPES)
def test_each_scope_opens_its_routes_and_no_others(service, scope):
    things, operator = Belongings(service), service.user(operator=True)
    with ExitStack() as clients:

        def scoped(user):
            headers = {"Authorization": f"Bearer {user.client.create_token('scoped', scope=scope).token}"}
            return clients.enter_context(httpx.Client(base_url=service.url, headers=headers, timeout=60))

        callers = {user.id: scoped(user) for user in (things.user, things.friend, operator)}
        assert callers[things.user.id].get("/v1/me").json()["scope"] == scope
        for route, case in things.cases().items():
            user = things.friend if route.endswith("/accept") else things.user
            user = operator if case.access == Access.OPERATOR else user
            answer = send(callers[user.id], things.address(route), case.body)
            is_open = case.access in (Access.PUBLIC, Access.SECRET)
            if not is_open and SCOPES.index(scope) < SCOPES.index(scope_needed(route)):
                assert (answer.status_code, "scope" in answer.json()["detail"]) == (403, True), route
                # Later routes count on the change, and many could not make it if the refused request had.
                answer = send(user.http, things.address(route), case.body)
            assert answer.is_success, (route, answer.text)


def test_an_operators_smaller_token_has_none_of_an_operators_rights(service, things):
    operator = service.user(operator=True)
    team = things.address("GET /v1/teams/{name}")[1]
    headers = {"Authorization": f"Bearer {operator.client.create_token('unity', scope='submit').token}"}
    assert operator.http.get(team).status_code == 200
    assert operator.http.get(team, headers=headers).status_code == 404


def test_too_small_a_scope_is_refused_before_the_body_is_sent(service, things):
    token = things.user.client.create_token("reader", scope="read").token
    assert raw_status(service, things.address("POST /v1/jobs"), token, length=1_000_000) == 403


def test_no_parameter_of_a_path_leads_upwards(service, things):
    operator, job = service.user(operator=True), things.names["id"]
    # Each would reach a file that exists, were it joined to the right folder.
    ways = ["..", "%2e%2e", "../spec.json", "..%2Fspec.json", "..%5Cspec.json", f"../jobs/{job}/spec.json"]
    ways += ["shards/../manifest.json", "../" * 12 + str(service.folder / "service.log").lstrip("/"), "%00"]
    tried = 0
    for route, case in things.cases().items():
        token = operator.token if case.access == Access.OPERATOR else things.user.token
        body = case.body if isinstance(case.body, bytes) else json.dumps(case.body).encode()
        for name in (name for name in things.names if f"{{{name}}}" in route):
            for way in ways:
                status = raw_status(service, things.address(route, **{name: way}), token, body)
                assert status in (403, 404, 405, 422), (route, name, way)
                tried += 1
    assert tried > 400


def test_an_oversized_body_or_upload_is_refused_before_it_is_sent(service, operations, things):
    operator = service.user(operator=True)
    with_bodies = [route for route, operation in operations.items() if "requestBody" in operation]
    assert "PUT /v1/uploads/{sha256}" in with_bodies
    for route in with_bodies:
        case = things.cases()[route]
        token = operator.token if case.access == Access.OPERATOR else things.user.token
        most = limits.UPLOAD_BYTES if isinstance(case.body, bytes) else limits.SPEC_BYTES
        assert raw_status(service, things.address(route), token, length=most + 1) == 413, route


def test_every_route_is_described_and_typed(document, operations):
    assert len({operation["operationId"] for operation in operations.values()}) == len(operations)
    untyped = []
    for route, operation in operations.items():
        assert operation["summary"], route
        assert operation["description"], route
        answers = {status: answer for status, answer in operation["responses"].items() if status.startswith("2")}
        parts = [operation["requestBody"]] if "requestBody" in operation else []
        parts += [answer for status, answer in answers.items() if status != "204" and not route.startswith("HEAD")]
        for part in parts:
            if not part.get("content") or not all(media.get("schema") for media in part["content"].values()):
                untyped.append(route)
    assert untyped == []
    names = {text.partition('"')[0] for text in json.dumps(document).split('"#/components/schemas/')[1:]}
    assert names <= set(document["components"]["schemas"])


def test_schemathesis_finds_no_server_error(service, operations, things, tmp_path):
    runs = []
    for operator in (False, True):
        folder = tmp_path / f"operator-{operator}"
        token = service.user(operator=True).token if operator else things.user.token
        folder.mkdir()
        (folder / "schemathesis.toml").write_text(configuration(things, operator))
        # Logging out would leave nothing but 401s to find.
        chosen = ["--include-path-regex", OPERATORS] if operator else ["--exclude-path-regex", f"{OPERATORS}|/logout$"]
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/openapi.json", *chosen]
        command += ["--header", f"Authorization: Bearer {token}", "--checks", "not_a_server_error", "--seed", "1"]
        command += ["--phases", "fuzzing", "--no-color", "--generation-database", "none"]
        command += ["--suppress-health-check", "all", "--report", "har", "--report-har-path", "sent.har"]
        runs.append((folder, subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)))
    statuses = []
    for folder, run in runs:
        report = run.communicate()[0]
        assert run.returncode == 0, report
        entries = json.loads((folder / "sent.har").read_text())["log"]["entries"]
        statuses += [entry["response"]["status"] for entry in entries]
    assert sum(status < 300 for status in statuses) > len(operations)
    assert max(statuses) < 500


def configuration(things, operator):
    """Real ids for the routes that destroy nothing, so that requests get past the look-up."""
    lines = ["[generation]", "max-examples = 6"]
    # Each of these hashes a password, which is slow on purpose.
    lines += ["[[operations]]", 'include-path-regex = "/(login|register|password)$"', "generation.max-examples = 3"]
    for route, case in things.cases().items():
        values = {name: value for name, value in (things.names | case.names).items() if f"{{{name}}}" in route}
        if values and not route.startswith("DELETE") and operator == (case.access == Access.OPERATOR):
            pairs = ", ".join(f'"path.{name}" = "{value}"' for name, value in values.items())
            lines += ["[[operations]]", f'include-name = "{route}"', f"parameters = {{ {pairs} }}"]
    return "\n".join(lines)
