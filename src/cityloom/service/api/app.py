"""The FastAPI application, and the server that runs it."""

from importlib import import_module
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI

from cityloom.base.errors import CityloomError
from cityloom.service.api.bodies import BodyGuard
from cityloom.service.api.hasher import Hasher
from cityloom.service.api.links import LinksFromAnyOrigin
from cityloom.service.api.problems import answer_with_problems
from cityloom.service.api.redirects import as_s3
from cityloom.service.api.results import Caches
from cityloom.service.console.pages import SafeHeaders, add_pages
from cityloom.service.db.database import Database
from cityloom.service.db.store import open_service_store
from cityloom.service.retention.upkeep import keeping_up
from cityloom.service.settings import ApiSettings
from cityloom.spec.tables import Spec
from cityloom.storage.store import Store
from cityloom.wire.common import Problem

_DRAIN_SECONDS = 10
#: The modules that have routes, in the order of the API's page.
_ROUTES = (
    *("auth", "account", "teams", "grammars", "drafts", "language", "uploads", "pins"),
    *("jobs", "events", "estimates", "addresses", "exports", "export_formats", "links", "schedules"),
    *("operators", "retention", "monitoring"),
)


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Add the schemas that FastAPI cannot see, because the routes read and write those bodies themselves."""
        document = super().openapi()
        schemas = document["components"]["schemas"]
        for model in (Spec, Problem):
            schema = model.model_json_schema(ref_template="#/components/schemas/{model}")
            schemas.update(schema.pop("$defs"), **{model.__name__: schema})
        return document


def create_app(database: Database, store: Store, settings: ApiSettings) -> FastAPI:
    problem = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    app = _Api(
        title="cityloom",
        version=version("cityloom"),
        docs_url=None,
        redoc_url=None,
        responses={"default": {"description": "What went wrong", "content": problem}},
    )
    app.state.database, app.state.store, app.state.settings = database, store, settings
    app.state.stopping = lambda: False
    app.state.caches = Caches()
    app.state.hasher = Hasher()
    for name in _ROUTES:
        app.include_router(import_module(f"{__package__}.{name}").router)
    _add_console(app, store, settings)
    app.add_middleware(BodyGuard)
    app.add_middleware(LinksFromAnyOrigin)
    app.add_middleware(SafeHeaders)
    answer_with_problems(app)
    return app


def _add_console(app: FastAPI, store: Store, settings: ApiSettings) -> None:
    origins = []
    if settings.presign_endpoint and (s3 := as_s3(store)):
        scheme, host, *_ = urlsplit(settings.presign_endpoint)
        # boto3 puts the bucket in the path or in the host's name, depending on the endpoint.
        origins = [f"{scheme}://{host}", f"{scheme}://{s3.bucket}.{host}"]
    add_pages(app, {"/": "index.html", "/docs": "docs.html"}, origins)


def create_server(app: FastAPI, settings: ApiSettings, host: str, port: int) -> uvicorn.Server:
    server = uvicorn.Server(
        uvicorn.Config(
            app,
            host,
            port,
            log_config=None,
            access_log=False,
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
        )
    )
    app.state.stopping = lambda: server.should_exit
    return server


def run_api(settings: ApiSettings, host: str, port: int) -> None:
    """Serve until SIGTERM, then finish the requests in hand."""
    app = create_app(Database(settings.redis_url), open_service_store(settings.store, settings.redis_url), settings)
    app.state.database.refuse_unfit()
    try:
        with keeping_up(app.state.database, app.state.store, settings):
            create_server(app, settings, host, port).run()
    except SystemExit:
        raise CityloomError(f"cannot listen on {host}:{port}") from None
