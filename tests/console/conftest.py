"""One service and one Chromium for the console's tests, each of which has an account and a page of its own."""

import pytest

from cityloom.console.pages import BUNDLE
from tests.browser import chromium, watched_page
from tests.servers import RedisServer
from tests.service.processes import Service
from tests.tools import unavailable

PASSWORD = "correct horse battery"
FLOWER_URL = "http://127.0.0.1:5555"


def log_in(page, user):
    """Give the page a session of an account whose password is PASSWORD, without going through the form."""
    login = {"username": user.client.me().username, "password": PASSWORD}
    assert page.request.post("/v1/auth/session", data=login).ok


@pytest.fixture(scope="package")
def browser():
    if not (BUNDLE / "index.html").is_file():
        unavailable("the console's bundle", "install Node.js, then run `make web`")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def service(tmp_path_factory):
    """An API, a scheduler and a worker, on a folder."""
    folder = tmp_path_factory.mktemp("console")
    settings = {"CITYLOOM_FLOWER_URL": FLOWER_URL, "CITYLOOM_LEASE_SECONDS": "30"}
    with RedisServer(folder / "redis") as redis, Service(folder, redis.url, folder / "store", settings) as service:
        yield service.start()


@pytest.fixture
def user(service):
    return service.user(password=PASSWORD)


@pytest.fixture
def page(browser, service):
    """Blank, and not logged in: begin with `page.goto("/")`. It has few pixels, since software draws them."""
    with watched_page(browser, service.url, device_scale_factor=0.5) as page:
        yield page


@pytest.fixture
def logged_in(page, user):
    """The same page, with `user`'s session."""
    log_in(page, user)
    return page
