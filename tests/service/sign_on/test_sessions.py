"""The console's flow, the sessions that it begins, and keys that expire."""

import json
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from scorewright_service.access import Role
from scorewright_service.cli import build
from scorewright_service.store import keys
from scorewright_service.store.schema import now
from scorewright_service.usecases import sessions
from scorewright_service.usecases.keys import create_key
from tests.service.console.visitor import field, sign_in, text_of
from tests.service.harness import eventually
from tests.service.sign_on.stand_in import CLIENT
from tests.service.sign_on.visits import as_script, bearing, begin, is_signed_in, sign_on


def run(database_url, *arguments):
    return CliRunner().invoke(build(), arguments, env={"SCOREWRIGHT_DATABASE_URL": database_url})


def test_an_answer_counts_only_in_the_browser_that_asked(site, issuer):
    ours, theirs = site.client(), site.client()
    sent = begin(theirs)
    answer = {"code": issuer.id_token("admin", nonce=sent["nonce"]), "state": sent["state"]}
    assert ours.get("/console/signed-on", params=answer).status_code == 401
    own = begin(ours)
    for state in (sent["state"], "", "é", own["state"]):  # the last fails by its nonce
        assert ours.get("/console/signed-on", params=answer | {"state": state}).status_code == 401
    right = {"code": issuer.id_token("admin", nonce=own["nonce"]), "state": sent["state"]}
    assert ours.get("/console/signed-on", params=right).status_code == 401
    assert not is_signed_in(ours)
    statuses = [theirs.get("/console/signed-on", params=answer).status_code for _ in range(2)]
    assert statuses == [303, 401]


@pytest.mark.parametrize("claims", [{"nonce": None}, {"aud": [CLIENT, "x"], "azp": "x"}])
def test_an_id_token_of_another_sign_in_is_refused(site, issuer, claims):
    assert "another sign-in" in sign_on(site.client(), issuer.id_token, "admin", **claims).text


def test_a_refusal_by_the_provider_is_shown_and_keeps_the_destination(site):
    client = site.client()
    sent = begin(client, destination="/console/decisions?reference=A-1042")
    assert "A-1042" not in str(sent)
    answer = {"state": sent["state"], "error": "access_denied"}
    page = client.get("/console/signed-on", params=answer)
    assert "did not sign you in: access_denied" in text_of(page)
    assert field(page, "destination") == "/console/decisions?reference=A-1042"
    assert "Call" not in client.get(page.url.copy_set_param("error", "Call 555")).text


def test_signing_on_leads_to_the_page_that_was_asked_for_and_nowhere_else(site, issuer):
    def arrival(to):
        return sign_on(site.client(), issuer.id_token, "admin", destination=to).headers["location"]

    assert arrival(asked := "/console/models/a%20b/terms?input=x;y&z=..") == asked
    for foreign in (
        *("//other.test", "https://other.test/console/", "/console/\r\nX: y", "/\\other.test"),
        *(
            "/console/../x",
            "/console/%2E%2e//other.test",
            "/console/..\\x",
            "/console/" + "x" * 4000,
        ),
    ):
        assert arrival(foreign) == "/"


def test_behind_a_proxy_cookies_are_secure_and_keep_to_the_prefix(start_server, issuer):
    address = {"oidc_redirect_url": "https://bank.example/risk/console/signed-on"}
    client = start_server(**issuer.settings | address).client()
    client.headers["X-Forwarded-Prefix"] = "/risk"
    sent = client.get("/console/sign-on")
    flow, query = sent.headers.get_list("set-cookie")[0], sent.next_request.url.params
    assert all(part in flow for part in ("Secure", "HttpOnly", "Path=/risk/console/signed-on"))
    answer = {"code": issuer.id_token("admin", nonce=query["nonce"]), "state": query["state"]}
    done = client.get("/console/signed-on", params=answer, headers={"Cookie": flow.split(";")[0]})
    assert done.headers["location"] == "/risk/"
    assert all("Secure" in cookie for cookie in done.headers.get_list("set-cookie"))


def test_a_session_holds_on_replicas_under_their_settings_until_it_is_ended(
    start_server, database_url, issuer, monkeypatch
):
    server = start_server(**issuer.settings, oidc_session_minutes=5)
    client, renamed, other, late = (server.client() for _ in range(4))
    sign_on(client, issuer.id_token, "editor", "auditor", email="dee@bank.example")
    sign_on(renamed, issuer.id_token, "editor", email="d@bank.example")
    sign_on(other, issuer.id_token, "editor", sub="u-2")
    with monkeypatch.context() as patch:
        patch.setattr(sessions, "now", lambda: now() - timedelta(minutes=5))
        assert sign_on(late, issuer.id_token, "editor", sub="u-3").status_code == 303
    assert not is_signed_in(late)
    assert "Your roles: auditor, editor" in text_of(client.get("/"))

    fewer = {"oidc_roles": json.dumps({"Risk.auditor": "auditor"})}
    replica = start_server(**issuer.settings | fewer).client()
    replica.cookies = client.cookies
    assert "Your role: auditor" in text_of(replica.get("/"))
    replica.cookies = other.cookies
    assert not is_signed_in(replica)
    moved = start_server(**issuer.settings | {"oidc_issuer": issuer.url + "/2"}).client()
    moved.cookies = client.cookies
    assert not is_signed_in(moved)

    entries = server.client("auditor").get("/v1/history").json()["items"]
    [entry] = (each for each in entries if each["actor"].startswith("dee@"))
    assert (entry["action"], entry["details"]["subject"]) == ("signed_on", "u-1")
    assert entry["actor"] in run(database_url, "sessions", "list").output
    assert run(database_url, "sessions", "end", "dee@bank.example").output.count("Signed out") == 2
    assert list(map(is_signed_in, (client, renamed, other))) == [False, False, True]
    assert "nobody" in str(run(database_url, "sessions", "end", "dee@bank.example").exception)
    copy = server.client()
    copy.cookies = other.cookies
    as_script(other).post("/console/sign-out")
    assert not is_signed_in(copy)


def test_a_key_and_its_sessions_stop_at_its_expiry(start_server, database, database_url):
    server, command = start_server(), ("keys", "create", "dee", "--role", "editor", "--expires")
    assert "future" in str(run(database_url, *command, "2020-01-01").exception)
    lasting = run(database_url, *command, "2999-06-30").output.strip()
    assert "2999-06-30 00:00Z" in run(database_url, "keys", "list").output
    key, visitor = create_key(database, "dee", Role.EDITOR, now() + timedelta(1)), server.client()
    sign_in(visitor, key)
    caller = bearing(server, key)
    assert (caller.get("/v1/models").status_code, is_signed_in(visitor)) == (200, True)
    with database.writing() as connection:
        expiry = keys.table.c.expires_at
        soon = keys.table.update().where(expiry < now() + timedelta(2))
        connection.execute(soon.values(expires_at=now() + timedelta(seconds=0.2)))
    eventually(lambda: caller.get("/v1/models").status_code == 401)
    assert not is_signed_in(visitor)
    assert bearing(server, lasting).get("/v1/models").status_code == 200
