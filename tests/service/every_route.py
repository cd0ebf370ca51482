"""One account with one of everything, and for each of the API's routes a request about those things."""

import hashlib
import re
from dataclasses import dataclass, field
from enum import Enum, auto

from cityloom.scheduler import estimates
from cityloom.scheduler.folders import stored_spec
from cityloom.spec.parser import parse_spec
from tests.pipeline.cities import BOXES
from tests.pipeline.model_files import boxes_obj
from tests.service.repository.people import draft

PASSWORD = "correct horse battery"
MODEL = boxes_obj(((0, 0, 0), (1, 1, 1))).encode()
GRAMMAR = BOXES + 'HUT = model("hut.obj")\n'
SPEC = {"grid": {"width": 1, "length": 1, "goal": "Block"}}
CHAIR = {"object": {"goal": "Chair", "size": [0.5, 0.9, 0.5]}}


class Access(Enum):
    #: About one of the owner's things. Anybody else is refused.
    OWNER = auto()
    #: About whoever calls. Anybody else learns nothing of the owner, and changes nothing of theirs.
    CALLER = auto()
    #: The same for everybody who has a token.
    ANYBODY = auto()
    OPERATOR = auto()
    #: Needs a password or a link's secret, and no token stands in for that.
    SECRET = auto()
    PUBLIC = auto()


@dataclass
class Case:
    access: Access
    body: object = None
    #: Where the path's parameters are not the belongings' own.
    names: dict[str, str] = field(default_factory=dict)


class Belongings:
    """What an account owns. `names` holds a value for each parameter of a path."""

    def __init__(self, service):
        self.user = service.user(password=PASSWORD)
        client, self.friend = self.user.client, service.user()
        self.username, self.friend_name = client.me().username, self.friend.client.me().username
        self.team, self.token, grammar = (f"{kind}-{self.user.id[:6]}" for kind in ("team", "token", "grammar"))
        sha256 = hashlib.sha256(MODEL).hexdigest()
        self.user.http.put(f"/v1/uploads/{sha256}", content=MODEL).raise_for_status()
        client.save_grammar(grammar, GRAMMAR, {"hut.obj": sha256})
        self.draft = draft(f"{self.username}/{grammar}")
        self.user.http.put(f"/v1/drafts/{self.username}/{'d' * 32}", json=self.draft).raise_for_status()
        client.create_team(self.team)
        client.create_token(self.token)
        spec = SPEC | {"grammars": [f"{self.username}/{grammar}"]}
        jobs = [client.submit(parse_spec(table)) for table in (spec, spec | {"seed": 2, "max_energy": 1})]
        self.estimate = estimates.ask(service.database, self.user.id, stored_spec(parse_spec(spec)))
        job, self.failed = (client.wait(job.id) for job in jobs)
        assert (job.state, self.failed.state) == ("succeeded", "failed"), job.diagnostics
        link = client.create_link(job.id)
        self.schedule = client.create_schedule(parse_spec(spec), "@yearly", paused=True).id
        self.schedule_link = client.create_schedule_link(self.schedule).id
        client.wait(client.run_schedule(self.schedule).job)
        self.names = {
            "number": "1",
            "id": job.id,
            "owner": self.username,
            "name": grammar,
            "username": self.friend_name,
            "path": "manifest.json",
            "sha256": sha256,
            "link": link.id,
            "secret": link.url.rpartition("/")[2],
        }
        #: Words that nobody else may be shown.
        self.private = [
            self.username,
            self.team,
            self.token,
            grammar,
            job.id,
            link.id,
            self.schedule,
            self.schedule_link,
        ]

    def address(self, route, **names):
        """A route's method, and its path about these belongings."""
        method, path = route.split()
        values = self.names | self.cases()[route].names | names
        return method, re.sub(r"\{(\w+)\}", lambda found: values[found[1]], path)

    def cases(self):
        """Every route, in an order in which the owner or an operator can call them all."""
        owner, caller, operator = Case(Access.OWNER), Case(Access.CALLER), Case(Access.OPERATOR)
        team, account, model = {"name": self.team}, {"name": self.friend_name}, {"path": "hut.obj"}
        files = {"hut.obj": self.names["sha256"]}
        revision = {"source": f"{GRAMMAR}# two\n", "files": files, "base_version": 1}
        ours = {"id": self.schedule, "link": self.schedule_link}
        scheduled = Case(Access.OWNER, None, ours)
        return {
            "GET /healthz": Case(Access.PUBLIC),
            "POST /v1/auth/register": Case(Access.PUBLIC, {"username": f"new-{self.team}", "password": PASSWORD}),
            "POST /v1/auth/login": Case(Access.SECRET, {"username": self.username, "password": PASSWORD}),
            "POST /v1/auth/session": Case(Access.SECRET, {"username": self.username, "password": PASSWORD}),
            "GET /v1/links/{secret}/nodes": Case(Access.SECRET),
            "GET /v1/links/{secret}/streets": Case(Access.SECRET),
            "GET /v1/links/{secret}/export": Case(Access.SECRET),
            "GET /v1/links/{secret}/{path}": Case(Access.SECRET),
            "HEAD /v1/links/{secret}/{path}": Case(Access.SECRET),
            "GET /v1/export-formats": Case(Access.ANYBODY),
            "GET /v1/me": caller,
            "GET /v1/me/ledger": caller,
            "GET /v1/auth/tokens": caller,
            "POST /v1/auth/tokens": Case(Access.CALLER, {"name": "another"}),
            "GET /v1/teams": caller,
            "POST /v1/teams": Case(Access.CALLER, {"name": f"second{self.user.id}"}),
            "GET /v1/teams/{name}": Case(Access.OWNER, None, team),
            "PUT /v1/teams/{name}/members/{username}": Case(Access.OWNER, {"role": "member"}, team),
            "POST /v1/teams/{name}/accept": Case(Access.OWNER, None, team),
            "DELETE /v1/teams/{name}/members/{username}": Case(Access.OWNER, None, team),
            "GET /v1/uploads/{sha256}": owner,
            "POST /v1/uploads/missing": Case(Access.CALLER, {"hashes": [self.names["sha256"]]}),
            "PUT /v1/uploads/{sha256}": Case(Access.CALLER, b"x", {"sha256": hashlib.sha256(b"x").hexdigest()}),
            "GET /v1/language": Case(Access.PUBLIC),
            "GET /v1/language/templates/{name}": Case(Access.PUBLIC, None, {"name": "cars"}),
            "GET /v1/grammars": caller,
            "POST /v1/grammars/check": Case(Access.CALLER, {"source": BOXES}),
            "GET /v1/grammars/{owner}/{name}": owner,
            "GET /v1/grammars/{owner}/{name}/versions": owner,
            "GET /v1/grammars/{owner}/{name}/files/{path}": Case(Access.OWNER, None, model),
            "PUT /v1/grammars/{owner}/{name}": Case(Access.OWNER, revision),
            "PATCH /v1/grammars/{owner}/{name}": Case(Access.OWNER, {"tags": ["huts"]}),
            "GET /v1/drafts/{owner}": owner,
            "PUT /v1/drafts/{owner}/{id}": Case(Access.OWNER, self.draft | {"revision": 2}, {"id": "d" * 32}),
            "POST /v1/estimates": Case(Access.CALLER, SPEC | {"grammars": [{"name": "a.py", "source": BOXES}]}),
            "GET /v1/estimates/{id}": Case(Access.OWNER, None, {"id": self.estimate}),
            "GET /v1/jobs": caller,
            "POST /v1/jobs": Case(Access.CALLER, SPEC | {"grammars": [{"name": "a.py", "source": BOXES}]}),
            "GET /v1/jobs/{id}": owner,
            "GET /v1/jobs/{id}/spec": owner,
            "GET /v1/jobs/{id}/shards": owner,
            "GET /v1/jobs/{id}/events": owner,
            "GET /v1/jobs/{id}/grammars/{owner}/{name}": owner,
            "GET /v1/jobs/{id}/grammars/{owner}/{name}/files/{path}": Case(Access.OWNER, None, model),
            "GET /v1/jobs/{id}/files/{path}": owner,
            "HEAD /v1/jobs/{id}/files/{path}": owner,
            "GET /v1/jobs/{id}/nodes": owner,
            "GET /v1/jobs/{id}/streets": owner,
            "GET /v1/jobs/{id}/archive": owner,
            "GET /v1/jobs/{id}/export": owner,
            "GET /v1/jobs/{id}/links": owner,
            "POST /v1/jobs/{id}/links": Case(Access.OWNER, {"name": "another"}),
            "POST /v1/jobs/{id}/retry": Case(Access.OWNER, {"max_energy": 1_000}, {"id": self.failed.id}),
            "POST /v1/jobs/{id}/repeat": Case(Access.OWNER, {"max_energy": 1_000}),
            "POST /v1/jobs/{id}/cancel": Case(Access.OWNER, None, {"id": self.failed.id}),
            "GET /v1/schedules": caller,
            "POST /v1/schedules": Case(Access.CALLER, {"spec": CHAIR, "cron": "@yearly", "paused": True}),
            "GET /v1/schedules/{id}": scheduled,
            "GET /v1/schedules/{id}/spec": scheduled,
            "GET /v1/schedules/{id}/runs": scheduled,
            "GET /v1/schedules/{id}/runs/{number}": scheduled,
            "GET /v1/schedules/{id}/latest/files/{path}": scheduled,
            "HEAD /v1/schedules/{id}/latest/files/{path}": scheduled,
            "GET /v1/schedules/{id}/latest/nodes": scheduled,
            "GET /v1/schedules/{id}/latest/streets": scheduled,
            "GET /v1/schedules/{id}/latest/export": scheduled,
            "GET /v1/schedules/{id}/links": scheduled,
            "POST /v1/schedules/{id}/links": Case(Access.OWNER, {"name": "another"}, ours),
            "PATCH /v1/schedules/{id}": Case(Access.OWNER, {"base_version": 1, "keep": 2}, ours),
            "POST /v1/schedules/{id}/resume": scheduled,
            "POST /v1/schedules/{id}/pause": scheduled,
            "POST /v1/schedules/{id}/rollback": Case(Access.OWNER, {"run": 1}, ours),
            "POST /v1/schedules/{id}/runs": scheduled,
            "DELETE /v1/schedules/{id}/links/{link}": scheduled,
            "DELETE /v1/schedules/{id}": scheduled,
            "GET /metrics": operator,
            "GET /v1/admin/flower": operator,
            "POST /v1/admin/store/compare": operator,
            "POST /v1/admin/store/give-up": Case(Access.OPERATOR, {"code": "none"}),
            "GET /v1/admin/teams": operator,
            "GET /v1/admin/jobs": operator,
            "GET /v1/admin/jobs/{id}": operator,
            "POST /v1/admin/jobs/{id}/cancel": operator,
            "GET /v1/admin/accounts": operator,
            "POST /v1/admin/accounts": Case(Access.OPERATOR, {"username": f"made-{self.team}"}),
            "GET /v1/admin/accounts/{name}": Case(Access.OPERATOR, None, account),
            "PATCH /v1/admin/accounts/{name}": Case(Access.OPERATOR, {"capacity": 5}, account),
            "POST /v1/admin/accounts/{name}/grants": Case(Access.OPERATOR, {"amount": 5}, account),
            "POST /v1/admin/accounts/{name}/password": Case(Access.OPERATOR, {"password": PASSWORD}, account),
            "POST /v1/admin/accounts/{name}/collect": Case(Access.OPERATOR, {"dry_run": False}, account),
            "POST /v1/admin/accounts/{name}/disable": Case(Access.OPERATOR, None, account),
            "POST /v1/admin/accounts/{name}/enable": Case(Access.OPERATOR, None, account),
            "DELETE /v1/jobs/{id}/links/{link}": owner,
            "DELETE /v1/jobs/{id}": owner,
            "DELETE /v1/grammars/{owner}/{name}": owner,
            "DELETE /v1/teams/{name}": Case(Access.OWNER, None, team),
            "DELETE /v1/auth/tokens/{name}": Case(Access.OWNER, None, {"name": self.token}),
            "POST /v1/auth/password": Case(Access.CALLER, {"current_password": PASSWORD, "new_password": "x" * 12}),
            "POST /v1/auth/logout": caller,
        }
