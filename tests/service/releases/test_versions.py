import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from scorewright import Model
from scorewright.document import parse_document
from scorewright_service.errors import FailedCheck
from scorewright_service.store import models
from scorewright_service.usecases.publishing import publish
from tests.service.harness import APPLICATION, count, eventually, loan
from tests.service.releases.desk import CONFLICTING, STRICTER, Desk, People, ok

EXTRA = "IF amount IS large THEN risk IS high"


def test_a_version_needs_someone_elses_approval(desk):
    desk.edit()
    version = desk.freeze(by=desk.bob)
    assert (version["version"], version["authors"], version["comment"]) == (
        2,
        ["ann", "bob"],
        "why",
    )
    assert version["content_hash"] == parse_document(desk.get("/draft")).content_hash
    ok(desk.activate(2), 409)
    for author in (
        desk.ann,
        desk.bob,
        *(desk.server.client("approver", n) for n in ("ann", "Ann")),
    ):
        ok(desk.approve(2, author), 403)
    assert ok(desk.approve(2, desk.cy))["approved_by"] == "cy"
    assert ok(desk.approve(2, desk.server.client("approver")))["approved_by"] == "cy"
    assert ok(desk.activate(2))["active_version"] == desk.score()["version"] == 2
    assert desk.actions()[4:] == [
        ("ann", "draft_changed"),
        ("bob", "version_created"),
        ("cy", "version_approved"),
        ("ann", "version_activated"),
    ]
    [change] = desk.get("/history")["items"][3]["details"]["changes"]
    assert STRICTER in change


def test_authors_carry_across_unapproved_versions_and_a_publication(desk):
    desk.edit()
    desk.freeze()
    desk.publish(700)
    frozen = ok(desk.send("POST", "/versions", {"compared_with": 3}, by=desk.bob), 201)
    assert frozen["authors"] == ["ann", "bob"]


def test_an_approval_releases_only_the_authors_of_what_it_covers(desk):
    desk.edit()
    desk.freeze()
    desk.edit(EXTRA, "extra", by=desk.bob)
    ok(desk.approve(2, desk.bob))
    assert desk.freeze(by=desk.cy)["authors"] == ["bob", "cy"]


@pytest.mark.parametrize("way", ["restored", "pasted"])
def test_unapproved_work_keeps_its_authors_when_it_comes_back(desk, way):
    desk.edit()
    desk.freeze()
    ok(desk.send("POST", "/draft/restore", by=desk.bob))
    ok(desk.approve(desk.freeze(by=desk.bob)["version"], desk.cy))
    assert desk.get("/draft/status")["authors"] == []
    if way == "restored":
        ok(desk.send("POST", "/draft/restore", {"version": 2}, by=desk.bob))
    else:
        ok(desk.send("PUT", "/draft", desk.get("/versions/2/document"), by=desk.bob))
    desk.edit(EXTRA, "extra", by=desk.bob)
    assert desk.freeze(by=desk.bob)["authors"] == ["ann", "bob"]


def test_a_version_with_error_findings_cannot_be_approved(desk):
    desk.edit(CONFLICTING, "contrary")
    assert ok(desk.send("POST", "/draft/check"))["findings"][0]["code"] == "conflict"
    desk.freeze()
    assert desk.get("/versions/2")["check"]["findings"][0]["severity"] == "error"
    assert ok(desk.approve(2, desk.bob), 409)["errors"][0]["field"] == "conflict"
    ok(desk.activate(2), 409)


def test_publish_refuses_error_findings(database):
    with pytest.raises(FailedCheck, match=r"conflict: .*contrary"):
        publish(database, loan().replace(rules=loan().rules | {"contrary": CONFLICTING}))
    assert count(database, models.table) == 0


@pytest.mark.slow
def test_the_operator_can_turn_the_second_person_off(start_server):
    desk = Desk(People(start_server(second_person=False)))
    desk.edit()
    ok(desk.approve(desk.freeze()["version"], desk.ann))
    details = desk.get("/history")["items"][0]["details"]
    assert details == {"version": 2, "own_approval": True, "second_person": False}


def test_activating_under_load_fails_no_request_and_splits_no_answer(desk):
    desk.edit()
    desk.release()
    documents = {n: parse_document(desk.get(f"/versions/{n}/document")) for n in (1, 2)}
    expected = {n: Model(each).score(APPLICATION).to_dict() for n, each in documents.items()}
    done, seen = threading.Event(), []

    def keep_scoring(batch):
        while not done.is_set():
            answers = desk.score_all([APPLICATION] * 250) if batch else [desk.score()]
            [version] = {answer["version"] for answer in answers}
            for answer in answers:
                assert answer["score"] == expected[version]["score"]
                assert answer["contributions"] == expected[version]["contributions"]
            seen.append(version)

    with ThreadPoolExecutor(4) as pool:
        load = [pool.submit(keep_scoring, batch) for batch in (True, False, False, False)]
        try:
            for number in (1, 2) * 4:
                ok(desk.activate(number))
                assert desk.score()["version"] == number
                eventually(lambda number=number: seen[-1:] == [number])
        finally:
            done.set()
        for scoring in load:
            scoring.result()
    assert expected[1]["score"] != expected[2]["score"]


def test_a_suspended_model_refers_everything(desk):
    assert ok(desk.send("PUT", "/suspension", {"comment": "bureau is down"}))["suspended"]
    assert desk.score(income=250)["decision"] == "refer"
    ok(desk.send("DELETE", "/suspension"))
    assert desk.score(income=250)["decision"] == "approve"
    assert desk.actions()[-2:] == [("ann", "model_suspended"), ("ann", "model_resumed")]


def test_versions_and_the_history_are_paged(desk):
    desk.freeze()
    desk.freeze()
    first = desk.get("/versions?limit=2&cursor=")
    second = desk.get(f"/versions?limit=2&cursor={first['next_cursor']}")
    assert [each["version"] for each in first["items"] + second["items"]] == [3, 2, 1]
    assert second["next_cursor"] is None
    whole, top = desk.get("/history")["items"], desk.get("/history?limit=1")
    assert top["items"] + desk.get(f"/history?cursor={top['next_cursor']}")["items"] == whole
    desk.server.client("auditor", "dee")
    assert ok(desk.ann.get("/v1/history?limit=1"))["items"][0]["action"] == "key_created"


def test_what_does_not_exist(desk):
    for path in ("/versions/0", "/versions/9", "/versions/9/document", "x/draft", "x/history"):
        ok(desk.ann.get(desk.url + path), 404)
    ok(desk.activate(9), 404)
    for number in (2**70, True, "1"):
        ok(desk.activate(number), 422)


def test_version_0_is_not_the_draft_and_as_compared_with_it_means_none_was_active(desk):
    for part in ("changes", "origin"):
        assert desk.ann.get(f"{desk.url}/versions/0/{part}").status_code == 404
    desk.edit()
    desk.freeze()
    refused = desk.bob.post(f"{desk.url}/versions/2/approval", json={"compared_with": 0})
    assert "the active version has changed" in ok(refused, 409)["detail"]
