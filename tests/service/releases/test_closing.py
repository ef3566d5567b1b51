from scorewright_service.store.schema import now
from scorewright_service.usecases import jobs
from tests.service.audit.books import findings
from tests.service.harness import loan
from tests.service.releases.desk import ok


def close(desk, how, number, by, comment="Too strict"):
    return by.post(f"{desk.url}/versions/{number}/{how}", json={"comment": comment})


def test_a_rejected_version_is_never_released_and_its_work_can_be_submitted_again(desk):
    desk.edit()
    assert desk.get("/waiting")["unsubmitted"]
    desk.freeze()
    assert [each["version"] for each in desk.get("/waiting")["to_approve"]] == [2]
    assert close(desk, "rejection", 2, desk.bob, " ").status_code == 422
    closure = ok(close(desk, "rejection", 2, desk.bob))["closure"]
    assert (closure["closed_as"], closure["closed_by"]) == ("rejected", "bob")
    challenge = desk.ann.put(f"{desk.url}/challenger", json={"version": 2})
    for refused in desk.approve(2, desk.cy), desk.activate(2), challenge:
        assert "rejected by bob" in ok(refused, 409)["detail"]
    waiting = desk.get("/waiting")
    assert (waiting["to_approve"], waiting["rejected"]["version"]) == ([], 2)
    desk.release()
    assert close(desk, "rejection", 3, desk.bob).status_code == 409
    assert desk.score()["version"] == 3


def test_rejecting_an_approved_version_ends_its_share_and_keeps_its_authors_out(desk):
    desk.edit()
    desk.freeze()
    ok(desk.approve(2, desk.bob))
    assert [each["version"] for each in desk.get("/waiting")["to_activate"]] == [2]
    ok(desk.bob.put(f"{desk.url}/challenger", json={"version": 2, "share": 0.5}))
    assert close(desk, "withdrawal", 2, desk.ann).status_code == 409
    ok(close(desk, "rejection", 2, desk.bob))
    assert desk.server.service.models.active(desk.name).challenger is None
    assert desk.get("")["challenger_version"] is None
    desk.freeze(desk.cy)
    assert desk.approve(3, desk.ann).status_code == 403


def test_only_an_author_withdraws(desk):
    desk.edit()
    desk.freeze()
    assert close(desk, "withdrawal", 2, desk.bob).status_code == 403
    assert ok(close(desk, "withdrawal", 2, desk.ann))["closure"]["closed_as"] == "withdrawn"
    assert desk.actions()[-1] == ("ann", "version_withdrawn")
    assert desk.approve(2, desk.bob).status_code == 409


def test_only_a_model_that_was_never_released_is_deleted_and_its_name_is_free_again(desk):
    assert desk.ann.delete(desk.url).status_code == 409
    desk.name, desk.url = f"{desk.name}-2", f"{desk.url}-2"
    document = loan().replace(name=desk.name).to_data()
    ok(desk.ann.post("/v1/models", json=document), 201)
    desk.freeze()
    ok(desk.approve(1, desk.bob))
    job = desk.start("tune")
    known = findings(desk.database)  # Other tests alter this database on purpose.
    ok(desk.ann.delete(desk.url), 204)
    assert findings(desk.database) == known
    assert desk.job(job)["state"] == "cancelled"
    assert desk.ann.get(desk.url).status_code == desk.activate(1).status_code == 404
    assert desk.name not in [each["name"] for each in ok(desk.ann.get("/v1/models"))["items"]]

    ok(desk.cy.post("/v1/models", json=document), 201)
    assert desk.activate(1).status_code == 409
    assert ("ann", "model_deleted") in desk.actions()
    desk.release()
    assert desk.score()["version"] == 2


def test_a_version_that_builds_on_rejected_work_is_not_approved_by_that_works_author(desk):
    desk.edit()
    desk.freeze()
    ok(desk.approve(2, desk.bob))
    assert desk.freeze(desk.cy)["authors"] == ["cy"]
    ok(close(desk, "rejection", 2, desk.bob))
    assert "its authors are ann, cy" in ok(desk.approve(3, desk.ann), 403)["detail"]
    ok(desk.approve(3, desk.bob))


def test_deleting_a_model_and_creating_it_again_keeps_its_authors(desk):
    desk.name, desk.url = f"{desk.name}-2", f"{desk.url}-2"
    document = loan().replace(name=desk.name).to_data()
    ok(desk.ann.post("/v1/models", json=document), 201)
    desk.freeze()
    ok(desk.cy.delete(desk.url), 204)
    ok(desk.cy.post("/v1/models", json=document), 201)
    assert desk.freeze(desk.cy)["authors"] == ["ann", "cy"]
    assert desk.approve(2, desk.ann).status_code == 403


def test_no_job_starts_on_a_model_that_is_deleted_meanwhile(desk, monkeypatch):
    desk.name, desk.url = f"{desk.name}-2", f"{desk.url}-2"
    ok(desk.ann.post("/v1/models", json=loan().replace(name=desk.name).to_data()), 201)
    request = {"kind": "tune", "dataset": desk.upload(), "target": "bad"}
    monkeypatch.setattr(jobs, "now", lambda: ok(desk.ann.delete(desk.url), 204) or now())
    assert desk.cy.post(f"{desk.url}/jobs", json=request).status_code == 404
    assert ok(desk.cy.get("/v1/jobs", params={"model": desk.name}))["items"] == []
