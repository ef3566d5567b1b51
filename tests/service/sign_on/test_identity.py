"""A caller is its issuer and subject, whatever its name."""

import hashlib
import secrets

import pytest

from scorewright_service.identities import identity_of, may_be_one_person, signed_on_name
from tests.service.harness import SCORE, item
from tests.service.releases.desk import Desk, People, ok
from tests.service.sign_on.visits import bearing


@pytest.fixture
def person(site, issuer):
    """Subjects are the test's own."""
    prefix = secrets.token_hex(4)
    return lambda subject, name, *roles: bearing(
        site, issuer.token(*roles, sub=prefix + subject, preferred_username=name)
    )


def test_a_renamed_author_cannot_approve_but_a_namesake_can(site, person):
    desk, roles = Desk(People(site), f"loan-{secrets.token_hex(4)}"), ("editor", "approver")
    desk.edit(by=person("1", "dee", *roles))
    number = desk.freeze()["version"]
    assert desk.approve(number, person("1", "dee.married", *roles)).status_code == 403
    assert desk.approve(number, site.client("approver", "Dee")).status_code == 403
    assert desk.approve(number, person("2", "ann", *roles)).status_code == 403  # her key froze it
    assert ok(desk.approve(number, person("2", "dee", *roles)))["approved_by"].startswith("dee (")


def test_a_renamed_underwriter_cannot_hear_the_appeal(person):
    made = ok(person("s", "system", "scorer").post(SCORE, json=item()))
    path, verdict = f"/v1/decisions/{made['decision_id']}", {"decision": "decline", "reason": "No"}
    renamed, appeal = person("1", "dee.married", "underwriter"), verdict | {"decision": "approve"}
    first = person("1", "dee", "underwriter").post(f"{path}/review", json=verdict).json()
    assert renamed.post(f"{path}/review", json=verdict).json() == first  # a retry
    assert renamed.post(f"{path}/appeal", json=appeal).status_code == 403
    assert person("2", "dee", "underwriter").post(f"{path}/appeal", json=appeal).is_success


def test_a_scorer_keeps_its_decisions_events_and_retries_under_a_new_name(site, person):
    def score(client):
        return ok(client.post(SCORE, json=item(), headers={"Idempotency-Key": "1"}))["decision_id"]

    def hears_of(client):
        return id in client.get("/v1/events", params={"limit": 500}).text

    id, renamed = score(person("1", "loans", "scorer")), person("1", "lending", "scorer", "editor")
    path, underwriter = f"/v1/decisions/{id}", site.client("underwriter")
    offer = {"decision": "approve", "reason": "Less", "offer": {"amount": 1}}
    assert underwriter.post(f"{path}/review", json=offer).is_success
    outcome = {"defaulted": False, "observed_on": ok(renamed.get(path))["decided_at"][:10]}
    assert (score(renamed), hears_of(renamed)) == (id, True)
    assert "version.activated" in renamed.get("/v1/events").text
    assert renamed.put(f"{path}/outcome", json=outcome).is_success
    for other in (person("2", "loans", "scorer", "editor"), site.client("scorer", "loans")):
        assert (other.get(path).status_code, hears_of(other)) == (403, False)
        assert score(other) != id
    reader = person("3", "loans", "scorer", "auditor")
    assert (reader.get(path).status_code, hears_of(reader)) == (200, True)
    assert reader.put(f"{path}/outcome", json=outcome).status_code == 403


def test_only_a_role_that_shows_protected_attributes_shows_them_to_an_underwriter(person):
    sent = item() | {"protected": {"sex": "MARKER"}}
    path = "/v1/decisions/" + ok(person("1", "a", "scorer").post(SCORE, json=sent))["decision_id"]
    assert "MARKER" not in str(ok(person("1", "a", "underwriter", "scorer").get(path)))
    assert "MARKER" in person("1", "a", "underwriter", "auditor").get(path).text


@pytest.mark.parametrize("name", ["", "=1+1", "a\0\n\u202eb", "x" * 500, "operator (command line)"])
def test_no_name_changes_or_borrows_an_identity(name):
    ann = signed_on_name("ann", "https://id.example", "1")
    assert ann == f"ann (sso {hashlib.sha256(b'https://id.example 1').hexdigest()[:16]})"
    renamed = signed_on_name(name, "https://id.example", "1")
    assert identity_of(renamed) == identity_of(ann)
    assert (renamed.isprintable(), renamed[0].isalnum(), len(renamed) < 130) == (True, True, True)
    assert not may_be_one_person(ann, signed_on_name(ann + name, "https://id.example", "2"))
    assert not may_be_one_person(ann, signed_on_name("ann", "https://other.example", "1"))
