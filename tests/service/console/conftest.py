"""One server for the tests that need its child process, with a model of its own for each test."""

import secrets
import shutil

import pytest
from playwright.sync_api import sync_playwright

from scorewright_service.settings import Settings
from scorewright_service.store.database import open_database
from tests.service.harness import Server
from tests.service.releases.desk import Desk, People

# Without these, Chromium calls its makers at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('console') / 'scorewright.db'}"
    with open_database(url):
        server = Server(Settings(database_url=url, database_timeout=20))
    yield server
    server.stop()


@pytest.fixture
def bank(site):
    """A published model, with the API's side of things. Its pages are under `bank.pages`."""
    desk = Desk(People(site), f"loan-{secrets.token_hex(4)}")
    desk.pages = f"/console/models/{desk.name}"
    return desk


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", *QUIET])
        yield browser
        browser.close()
