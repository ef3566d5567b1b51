import pytest

from scorewright_service.usecases.publishing import publish
from tests.service.console.visitor import Visitor, text_of
from tests.service.harness import APPLICATION, BATCH, eventually, loan
from tests.service.releases.desk import ok

ITEMS = [{"application": APPLICATION, "reference": f"A-{number}"} for number in range(450)]


def share(desk, part, version=1):
    return desk.send("PUT", "/challenger", {"version": version, "share": part})


def results(client, url, items=ITEMS, **headers):
    return ok(client.post(url, json={"items": items}, headers=headers))["results"]


def versions(desk, items=ITEMS, **headers):
    return [r["version"] for r in results(desk.ann, f"{desk.url}/score/batch", items, **headers)]


def publish_with(desk, other_fields=None, **inputs):
    model = loan().replace(name=desk.name, other_fields=other_fields)
    rules = {name: f"IF {name} > 99999 THEN DECLINE" for name in inputs}
    publish(desk.database, model.replace(inputs=model.inputs | inputs, rules=model.rules | rules))


@pytest.fixture
def trial(desk):
    """Version 1 approves the application, and the champion, version 2, declines it."""
    desk.publish(400)
    assert ok(share(desk, 0.3))["challenger_share"] == 0.3
    return desk


def test_a_reference_always_meets_one_version(trial):
    first = versions(trial)
    assert 0.2 < first.count(1) / len(first) < 0.4
    assert versions(trial, ITEMS[::-1]) == first[::-1]
    singly = [ok(trial.ann.post(f"{trial.url}/score", json=each)) for each in ITEMS[:20]]
    assert [each["version"] for each in singly] == first[:20]
    assert set(versions(trial, [{"application": APPLICATION}] * 50)) == {2}
    ok(share(trial, 0.6))
    larger = versions(trial)
    assert larger.count(1) > first.count(1)
    assert (1, 2) not in zip(first, larger, strict=True)


def test_replicas_agree(database, server, start_server):
    publish(database, loan(400))
    ours, theirs = server.client("admin"), start_server().client("scorer")
    ok(ours.put("/v1/models/loan/challenger", json={"version": 1, "share": 0.5}))
    expected = [each["version"] for each in results(ours, BATCH, ITEMS[:40])]
    assert set(expected) == {1, 2}
    eventually(lambda: [r["version"] for r in results(theirs, BATCH, ITEMS[:40])] == expected)
    ok(ours.delete("/v1/models/loan/challenger"))
    eventually(lambda: {r["version"] for r in results(theirs, BATCH, ITEMS[:40])} == {2})


def test_only_an_approved_version_gets_a_share(desk):
    desk.edit()
    desk.freeze()
    assert "not approved" in ok(share(desk, 0.1, 2), 409)["detail"]
    ok(desk.approve(2, desk.bob))
    for wrong in (10, -0.1, True, "10%"):
        ok(share(desk, wrong, 2), 422)
    ok(share(desk, 1, 2))
    assert versions(desk, ITEMS[:5]) == [2] * 5
    assert ok(share(desk, None, 2))["challenger_share"] is None
    desk.publish(500)
    assert "approved again" in ok(share(desk, 0.1, 2), 409)["detail"]


def test_a_suspension_stops_both_and_a_new_champion_ends_the_share(trial):
    first = versions(trial, **{"Idempotency-Key": "k"})
    ok(trial.send("PUT", "/suspension"))
    answers = results(trial.ann, f"{trial.url}/score/batch")
    assert "approve" not in {each["decision"] for each in answers}
    ok(trial.send("DELETE", "/suspension"))
    trial.publish(500)
    trial.server.service.models.catch_up()
    assert (trial.get("")["challenger_version"], trial.get("")["challenger_share"]) == (1, None)
    assert set(versions(trial)) == {3}
    assert versions(trial, **{"Idempotency-Key": "k"}) == first


def test_a_challenger_with_fewer_inputs_is_spared_the_others(desk):
    publish_with(desk, debt={"type": "number", "path": "bureau.debt"})
    ok(share(desk, 1))
    sent = APPLICATION | {"bureau": {"debt": 5}}
    items = [{"application": each, "reference": "A"} for each in (sent, APPLICATION)]
    decided, refused = results(desk.ann, f"{desk.url}/score/batch", items)
    assert (decided["version"], refused["error"]["errors"][0]["field"]) == (1, "bureau.debt")
    url = f"/v1/decisions/{decided['decision_id']}"
    assert ok(desk.ann.get(url))["application"] == sent
    assert ok(desk.ann.post(f"{url}/replay"))["identical"]


def test_a_challenger_with_more_inputs_needs_a_champion_that_takes_them(desk):
    publish_with(desk, "ignore", debt={"type": "number"})
    ok(desk.activate(1))
    assert "`debt`, which the active version refuses" in ok(share(desk, 1, 2), 409)["detail"]
    publish_with(desk, "ignore")
    ok(share(desk, 1, 2))
    sent = APPLICATION | {"debt": 5}, APPLICATION
    assert versions(desk, [{"application": each, "reference": "A"} for each in sent]) == [2, 3]


def test_monitoring_sets_the_two_side_by_side(desk):
    desk.publish(400)
    versions(desk, ITEMS[:7])
    assert desk.get("/monitoring")["side_by_side"] is None
    ok(share(desk, 0.5))
    answers = results(desk.ann, f"{desk.url}/score/batch", ITEMS[:60])
    desk.score()
    taken = [each for each in answers if each["version"] == 1]
    for each, defaulted in zip(taken, (True, False, False, False), strict=False):
        desk.record_outcome(each, defaulted)
    ok(desk.send("DELETE", "/challenger"))
    versions(desk, ITEMS[:7])

    both = desk.get("/monitoring")["side_by_side"]
    assert both == desk.get("/monitoring?version=1")["side_by_side"]
    old, new = both["champion"], both["challenger"]
    assert (old["decisions"], new["decisions"]) == (60 - len(taken), len(taken))
    assert (new["loans"], new["default_rate"]["value"], old["default_rate"]) == (4, 0.25, None)
    assert new["predicted_default_rate"] == pytest.approx(taken[0]["probability_of_default"])
    assert 0.7 < both["approval_difference"]["low"] < both["approval_difference"]["value"] == 1
    visitor = Visitor(desk.server, "auditor", desk.name)
    assert "Challenger, version 1" in text_of(
        visitor.get(f"/console/models/{desk.name}/monitoring")
    )
