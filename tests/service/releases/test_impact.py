from collections import Counter

from scorewright import load
from scorewright_service.store import approvals
from scorewright_service.store.schema import now
from tests.service.releases.desk import applicants, ok


def flips(impact):
    swaps = impact["swaps"]
    return {(s["before"], s["after"]): s["rows"] for s in swaps if s["before"] != s["after"]}


def expected_flips(desk, applications):
    before, after = load(desk.get("/versions/1/document")), load(desk.get("/draft"))
    pairs = [(before.score(each).decision, after.score(each).decision) for each in applications]
    counts = Counter(pair for pair in pairs if pair[0] != pair[1])
    assert counts
    return counts


def test_impact_on_the_log_with_its_outcomes(desk):
    applications = [application for application, _ in applicants(300)]
    desk.score_all(applications)
    rich = [desk.score(income=250) for _ in range(3)]
    for result, defaulted in zip(rich, (True, False, False), strict=True):
        desk.record_outcome(result, defaulted)
    desk.edit()
    impact = ok(desk.send("POST", "/draft/impact"))
    applications += [{"income": 250, "amount": 800, "home": "owner"}] * 3
    assert (impact["rows"], flips(impact)) == (303, expected_flips(desk, applications))
    [known] = [swap for swap in impact["swaps"] if swap["with_outcome"]]
    assert (known["before"], known["with_outcome"], known["defaults"]) == ("approve", 3, 1)
    assert ok(desk.send("POST", "/draft/impact", {"limit": 2}))["rows"] == 2
    assert ok(desk.send("POST", "/draft/impact", {"until": "2001-01-01"}))["rows"] == 0
    assert ok(desk.send("POST", "/draft/check"))["rows"] == 303


def test_an_editor_cannot_narrow_a_check_or_an_impact_to_one_applicant(desk):
    desk.score_all([application for application, _ in applicants(30)])
    since = now().isoformat()
    desk.score()
    desk.edit()
    editor = desk.server.client("editor", "ed")
    for narrowed in ({"limit": 1}, {"since": since}):
        for path in ("/draft/impact", "/draft/check"):
            refused = desk.send("POST", path, narrowed, by=editor)
            assert "too few decisions" in ok(refused, 403)["detail"]
    assert ok(desk.send("POST", "/draft/impact", {"limit": 20}, by=editor))["rows"] == 20


def test_impact_on_an_uploaded_file(desk):
    desk.edit()
    chosen = {"dataset": desk.upload(200), "target": "bad"}
    impact = ok(desk.send("POST", "/draft/impact", chosen))
    assert flips(impact) == expected_flips(desk, [each for each, _ in applicants(200)])
    assert all(swap["with_outcome"] == swap["rows"] for swap in impact["swaps"])
    assert (
        "`bad`" in ok(desk.send("POST", "/draft/impact", chosen | {"target": "bd"}), 422)["detail"]
    )
    ok(desk.send("POST", "/draft/impact", {"dataset": "none"}), 404)


def test_outcomes_that_would_go_unread_are_refused(desk):
    logged = ok(desk.ann.post("/v1/datasets/from-log", json={"model": desk.name}), 201)["id"]
    for chosen in ({"dataset": logged, "target": "bad"}, {"dataset": desk.upload(30), "bad": 1}):
        assert "target" in ok(desk.send("POST", "/draft/impact", chosen), 422)["detail"]


def test_what_the_approver_saw_is_kept_without_any_decisions_id(desk):
    id = desk.score(income=250)["decision_id"]
    desk.edit()
    desk.freeze()
    seen = desk.get("/versions/2")
    assert [change["name"] for change in seen["changes"]] == ["comfortable"]
    assert (seen["compared_with"], seen["changes_from_active"]) == (1, seen["changes"])
    assert seen["impact"]["swaps"][0]["examples"][0]["id"] == id
    ok(desk.approve(2, desk.bob))
    ok(desk.activate(2))
    desk.score()
    kept = desk.get("/versions/2")
    assert (kept["check"], flips(kept["impact"])) == (seen["check"], flips(seen["impact"]))
    with desk.database.reading() as connection:
        assert id not in approvals.latest_assessment(connection, desk.name, 2)


def shadow_of(desk, rows):
    found = ok(desk.send("POST", "/versions/2/shadow"))
    assert found["rows"] == rows
    return found


def test_a_challenger_scores_beside_the_active_version(desk):
    applications = [application for application, _ in applicants(100)]
    alone = desk.score_all(applications)
    desk.edit()
    desk.freeze()
    ok(desk.send("PUT", "/challenger", {"version": 1}), 409)
    ok(desk.send("PUT", "/challenger", {"version": 3}), 404)
    assert ok(desk.send("PUT", "/challenger", {"version": 2}))["challenger_version"] == 2
    beside = desk.score_all(applications)
    assert [r | {"decision_id": ""} for r in beside] == [r | {"decision_id": ""} for r in alone]
    assert flips(shadow_of(desk, 100)) == expected_flips(desk, applications)
    ok(desk.activate(2), 409)
    ok(desk.approve(2, desk.bob))
    assert ok(desk.activate(2))["challenger_version"] is None


def test_a_challenger_that_refuses_leaves_the_answer_alone(desk):
    ok(desk.send("PUT", "/draft/inputs/tenure", {"type": "number"}), 201)
    desk.freeze()
    ok(desk.send("PUT", "/challenger", {"version": 2}))
    desk.score()
    assert shadow_of(desk, 1)["after"]["refused"] == 1


def test_an_erasure_reaches_shadow_results_and_comparisons(desk):
    desk.freeze()
    ok(desk.send("PUT", "/challenger", {"version": 2}))
    application, _ = next(applicants(1))
    for reference in (f"{desk.name}-1", f"{desk.name}-2"):
        ok(desk.send("POST", "/score", {"application": application, "reference": reference}))
    shadow_of(desk, 2)
    assert desk.ann.post("/v1/erasures", json={"reference": reference}).is_success
    for path in ("/versions/2/shadow", "/versions/2/impact"):
        assert ok(desk.send("POST", path))["rows"] == 1
