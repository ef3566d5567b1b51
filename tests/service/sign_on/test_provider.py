"""npm's oidc-provider, real Chromium, and two workers under a path prefix."""

import json
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from scorewright_service.api.server import listen, url_of
from scorewright_service.settings import Settings
from scorewright_service.store.database import open_database
from scorewright_service.usecases.publishing import publish
from tests.service.harness import SCORE, Server, http_client, item, loan
from tests.service.releases.desk import STRICTER, ok
from tests.service.sign_on.stand_in import AUDIENCE, CLIENT, ROLES
from tests.service.sign_on.visits import bearing

FOLDER = Path(__file__).with_name("provider")
SECRET = "a secret: with +/%~"
PATIENCE = 120_000  # Milliseconds

pytestmark = pytest.mark.skipif(
    not (FOLDER / "node_modules").exists(), reason="needs Node.js; `make test` installs the rest"
)


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    """The provider's URL, the server that begins a sign-on, and the one that finishes it."""
    url = f"sqlite:///{tmp_path_factory.mktemp('provider') / 'scorewright.db'}"
    with open_database(url) as database:
        publish(database, loan())
    listener = listen("127.0.0.1", 0)
    redirect = f"{url_of(listener)}/risk/console/signed-on"
    command = ["node", FOLDER / "provider.js", redirect, SECRET]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:
        settings = Settings(
            database_url=url,
            database_timeout=20,
            root_path="/risk",
            oidc_issuer=node.stdout.readline().strip(),
            oidc_audience=AUDIENCE,
            oidc_client_id=CLIENT,
            oidc_client_secret=SECRET,
            oidc_redirect_url=redirect,
            oidc_roles=json.dumps(ROLES),
        )
        servers = Server(settings), Server(settings, listener)
        yield settings.oidc_issuer, *servers
        for server in servers:
            server.stop()


def enter(context, url, account):
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    page.goto(url)
    page.get_by_role("link", name="Sign in with your organisation").click()
    page.get_by_label("Account").fill(account)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page


def test_a_person_signs_on_edits_under_their_name_and_signs_out(bank, browser):
    _, first, second = bank
    rules = "/risk/console/models/loan/rules"
    with browser.new_context() as context:
        page = enter(context, first.url + rules, "dee")
        assert page.url == second.url + rules
        expect(page.locator(".account")).to_contain_text("dee@bank.example editor, approver")
        page.goto(first.url + rules)
        page.get_by_role("button", name="Edit comfortable").click()
        page.get_by_role("textbox", name="Rule").fill(STRICTER)
        page.get_by_role("button", name="Save to the draft").click()
        expect(page.locator("article", has_text=STRICTER)).to_be_visible(timeout=PATIENCE)
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Your key")).to_be_visible(timeout=PATIENCE)
    latest = ok(first.client("auditor").get("/v1/models/loan/history"))["items"][0]
    assert latest["actor"].startswith("dee@bank.example (sso ")


def test_a_person_with_no_role_is_told_so(bank, browser):
    with browser.new_context() as context:
        page = enter(context, bank[1].url + "/risk/", "visitor")
        expect(page.get_by_role("alert")).to_contain_text("known as visitor@bank.example, but")


@pytest.mark.parametrize(("audience", "status"), [(AUDIENCE, 200), ("payroll", 401)])
def test_a_system_scores_with_its_client_credentials(bank, audience, status):
    form = {"grant_type": "client_credentials", "resource": f"urn:{audience}"}
    with http_client(bank[0]) as client:
        granted = ok(client.post("/token", data=form, auth=("loans", quote(SECRET, safe=""))))
    assert bearing(bank[1], granted["access_token"]).post(SCORE, json=item()).status_code == status
