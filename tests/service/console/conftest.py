"""Servers and a browser that the console's tests share, with a model of its own for each test."""

import secrets
import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from scorewright_service.access import Role
from scorewright_service.settings import Settings
from scorewright_service.usecases.keys import create_key
from tests.service.conftest import POSTGRES_URL, empty_schema
from tests.service.console.browsing import PATIENCE
from tests.service.faults.rig import replica
from tests.service.harness import Server, http_client, migrated
from tests.service.releases.desk import Desk, People

# Without these, Chromium calls its makers at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def is_fault(line):
    """Leaving a page aborts its requests, which htmx logs. One that fails logs more than this."""
    return line.type == "error" and not line.text.startswith(
        ("htmx:afterRequest", "htmx:sendAbort")
    )


class Workers:
    """A server in other processes, with as much of `Server` as these tests use."""

    def __init__(self, url, database):
        self.url, self.service = url, SimpleNamespace(database=database)
        self.clients = []

    def client(self, role=None, name=None):
        key = role and create_key(self.service.database, name or role, Role(role))
        self.clients.append(http_client(self.url, key))
        return self.clients[-1]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('console') / 'scorewright.db'}"
    with migrated(url):
        server = Server(Settings(database_url=url, database_timeout=20))
    yield server
    server.stop()


@pytest.fixture(scope="package")
def two_workers(request):
    """`scorewright serve --workers 2` on PostgreSQL."""
    if not POSTGRES_URL:
        pytest.skip("SCOREWRIGHT_TEST_POSTGRES_URL is not set")
    url = empty_schema(request.getfixturevalue("postgres"))
    with migrated(url) as database, replica(url, "--workers", "2") as server:
        workers = Workers(server.url, database)
        yield workers
        for client in workers.clients:
            client.close()


@pytest.fixture
def host(request):
    """The server of `bank` and `sign_in`: `site`, unless the test is marked `on_both_databases`."""
    return request.getfixturevalue(getattr(request, "param", "site"))


@pytest.fixture
def bank(host):
    """A published model, with the API's side of things. Its pages are under `bank.pages`."""
    desk = Desk(People(host), f"loan-{secrets.token_hex(4)}")
    desk.pages = f"/console/models/{desk.name}"
    return desk


@pytest.fixture(scope="package")  # No longer: `asyncio.run` fails while Playwright is open.
def browser():
    # The shell has no windows to open, and so takes half the processor time.
    names = "chromium-headless-shell", "chromium", "chromium-browser"
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", *QUIET])
        yield browser
        browser.close()


@pytest.fixture
def errors():
    """What the browser complained of, and requests to other hosts. None may be left."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def sign_in(browser, host, errors):
    """Gives the page at an address, in a new window of someone with a role."""
    contexts = []

    def as_a(role, address, name=None):
        contexts.append(browser.new_context(base_url=host.url))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda line: is_fault(line) and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda sent: sent.url.startswith(host.url) or errors.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        key = create_key(host.service.database, name or role, Role(role))
        page.get_by_label("Your key").fill(key)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        return page

    yield as_a
    for context in contexts:
        context.close()
