"""Callers are not told of a rollback beforehand, and go on sending what they sent."""

import pytest

from scorewright_service.usecases.publishing import publish
from tests.service.harness import APPLICATION, loan
from tests.service.releases.desk import ok

OPTIONAL = {"type": "number", "optional": True}


def publish_with(desk, inputs, **sections):
    data = loan().to_data()
    inputs = {name: data["inputs"].get(name, {}) | more for name, more in inputs.items()}
    document = loan().replace(name=desk.name, inputs=data["inputs"] | inputs, **sections)
    return publish(desk.database, document).version


def send(desk, application):
    return desk.ann.post(f"{desk.url}/score", json={"application": application})


def test_the_replaced_versions_inputs_are_accepted_until_the_next_release(desk):
    expected = desk.score()["score"]
    publish_with(desk, {"debt": OPTIONAL})
    publish_with(desk, {"debt": OPTIONAL, "arrears": OPTIONAL})
    ok(desk.activate(2))
    assert ok(desk.activate(1))["replaced_versions"] == [2, 3]
    result = desk.score(debt=5, arrears=1)
    assert (result["version"], result["score"]) == (1, expected)
    decision = f"/v1/decisions/{result['decision_id']}"
    assert ok(desk.ann.get(decision))["application"]["arrears"] == 1
    assert ok(desk.ann.post(f"{decision}/replay"))["identical"]
    for refused in APPLICATION | {"debts": 5}, {"debt": 5}, {}:
        assert send(desk, refused).status_code == 422
    desk.edit()
    desk.release()
    assert send(desk, APPLICATION | {"debt": 5}).status_code == 422


def test_an_input_that_moved_is_read_from_either_place(desk):
    expected = desk.score()["score"]
    publish_with(desk, {"income": {"path": "income.monthly"}}, format=2)
    ok(desk.activate(1))
    assert desk.score(income={"monthly": 190})["score"] == desk.score()["score"] == expected
    assert send(desk, APPLICATION | {"income": {"monthly": "much"}}).status_code == 422


@pytest.mark.parametrize("other_fields", ["refuse", "ignore"])
def test_a_misspelt_optional_input_still_never_passes_as_missing(desk, other_fields):
    older = publish_with(desk, {"savings": OPTIONAL})
    publish_with(desk, {"debt": OPTIONAL}, format=2, other_fields=other_fields)
    ok(desk.activate(older))
    assert desk.score(savings=3, debt=5)["version"] == older
    assert send(desk, APPLICATION | {"savngs": 3, "debt": 5}).status_code == 422
    status = send(desk, APPLICATION | {"channel": "web"}).status_code
    assert status == (200 if other_fields == "ignore" else 422)


def test_what_the_replaced_version_protected_stays_protected(desk):
    publish_with(desk, {}, training={"rows": 100, "defaults": 10, "protected": ["sex"]})
    ok(desk.activate(1))
    stored = ok(desk.ann.get(f"/v1/decisions/{desk.score(sex='f')['decision_id']}"))
    assert (stored["application"], stored["protected"]) == (APPLICATION, {"sex": "f"})


def test_an_activation_may_say_why_and_what_it_means_to_replace(desk):
    desk.publish(610)
    desk.publish(620)
    body = {"version": 1, "comment": "Too many referrals", "compared_with": 2}
    assert "now version 3" in ok(desk.ann.put(f"{desk.url}/active", json=body), 409)["detail"]
    for _ in range(2):  # a retry changes nothing
        ok(desk.ann.put(f"{desk.url}/active", json=body | {"compared_with": 3}))
    details = desk.get("/history")["items"][0]["details"]
    assert details == {"version": 1, "previous": 3, "comment": "Too many referrals"}
