from datetime import timedelta

import pytest
from sqlalchemy import select

from scorewright_service.access import Role
from scorewright_service.console.guard import COOKIE
from scorewright_service.store import sessions as stored
from scorewright_service.usecases import sessions
from scorewright_service.usecases.keys import create_key, revoke_keys
from tests.service.console.visitor import Visitor, field, sign_in


def is_signed_in(client):
    return "Sign out" in client.get("/").text


def test_a_session_holds_on_a_replica_and_ends_when_its_key_is_revoked(server, start_server):
    visitor, elsewhere = Visitor(server, "editor"), start_server().client()
    elsewhere.cookies = visitor.client.cookies
    assert is_signed_in(elsewhere)
    revoke_keys(server.service.database, "editor")
    assert not is_signed_in(elsewhere)
    assert visitor.post("/console/models/loan/try").status_code == 401


def test_a_session_expires_and_is_then_cleared_away(server, monkeypatch):
    client, key = server.client(), create_key(server.service.database, "ann", Role.EDITOR)
    with monkeypatch.context() as patch:
        patch.setattr(sessions, "now", lambda: stored.now() - sessions.LIFETIME - timedelta(0, 1))
        assert sign_in(client, key).status_code == 303
    assert not is_signed_in(client)
    visitor = Visitor(server, "editor")
    with server.service.database.reading() as connection:
        [row] = connection.execute(select(stored.table))
    assert visitor.client.cookies[COOKIE] not in str(row)


def test_signing_out_ends_a_copy_of_the_cookie_too(site):
    visitor, copy = Visitor(site, "editor"), site.client()
    copy.cookies = visitor.client.cookies
    visitor.post("/console/sign-out")
    assert not is_signed_in(copy)


@pytest.mark.parametrize("origin", ["http://bank.test", "https://bank.test"])
def test_the_cookie_is_new_guarded_and_no_key(site, origin):
    client, key = site.client(), create_key(site.service.database, "ann", Role.EDITOR)
    before = client.get("/").cookies[COOKIE]
    client.headers["Origin"] = origin
    cookie = sign_in(client, key).headers["set-cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=lax", "Max-Age=36000"))
    assert ("Secure" in cookie) == origin.startswith("https")
    assert before not in cookie
    assert key not in cookie


def test_a_session_is_no_key_for_the_api(site):
    assert Visitor(site, "admin").get("/v1/models").status_code == 401


def test_a_wrong_key_or_a_scrapers_does_not_sign_in(site):
    client = site.client()
    refused = sign_in(client, "sw_wrong")
    assert refused.status_code == 401
    assert "sw_wrong" not in refused.text
    assert sign_in(client, create_key(site.service.database, "m", Role.METRICS)).status_code == 403
    assert not is_signed_in(client)


def test_signing_in_leads_to_the_page_that_was_asked_for_and_to_no_other_site(site, bank):
    key, client = create_key(bank.database, "ann", Role.EDITOR), site.client()
    asked = f"{bank.pages}/terms?input=amount"
    destination = field(client.get(asked), "destination")
    assert sign_in(client, key, destination=destination).headers["location"] == asked
    for foreign in ("//other.test", "https://other.test/console/", "/console/\r\nX: y"):
        assert sign_in(site.client(), key, destination=foreign).headers["location"] == "/"


def test_signing_in_needs_the_token_of_its_own_page(site):
    client, key = site.client(), create_key(site.service.database, "ann", Role.EDITOR)
    client.get("/")
    for token in ("", "é", field(site.client().get("/"), "csrf-token")):
        sent = {"key": key, "csrf_token": token}
        assert client.post("/console/sign-in", data=sent).status_code == 403
    assert not is_signed_in(client)


def test_no_change_is_made_without_the_token_or_from_another_site(site, bank):
    visitor, address = Visitor(site, "admin"), f"{bank.pages}/suspension"
    foreign = {"X-CSRF-Token": visitor.token, "Sec-Fetch-Site": "same-site"}
    for headers in ({}, {"X-CSRF-Token": Visitor(site, "admin").token}, foreign):
        sent = visitor.client.post(address, data={"suspended": "yes"}, headers=headers)
        assert sent.status_code == 403
    assert not bank.get("")["suspended"]
    visitor.post(address, {"suspended": "yes"})
    assert bank.get("")["suspended"]
