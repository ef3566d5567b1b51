"""No release undoes another unnoticed: stale approvals, and drafts that are behind."""

import pytest

from scorewright_service.usecases import versions
from scorewright_service.usecases.publishing import publish
from tests.service.harness import loan
from tests.service.releases.desk import ok

EXTRA = "IF amount IS large THEN risk IS high"


def approved_before_a_hotfix(desk):
    """Version 2 only rewords, so it flips nobody. The hotfix, 3, declines everyone."""
    desk.score()
    ok(desk.send("PUT", "/draft/settings/description", "Reworded"))
    desk.freeze()
    ok(desk.approve(2, desk.bob))
    desk.publish(400)


def test_an_approval_from_before_a_hotfix_must_be_given_again(desk):
    approved_before_a_hotfix(desk)
    assert "approved again" in ok(desk.activate(2), 409)["detail"]
    assert desk.get("")["active_version"] == 3
    assert [each["stale"] for each in desk.get("/versions")["items"]] == [False, True, False]
    ok(desk.approve(2, desk.ann), 403)
    again = ok(desk.approve(2, desk.cy))
    assert (again["approved_by"], again["stale"]) == ("cy", False)
    assert ok(desk.approve(2, desk.bob)) == again
    ok(desk.activate(2))
    kept = desk.get("/versions/2")
    approvals = [(each["approved_by"], each["compared_with"]) for each in kept["approvals"]]
    assert approvals == [("bob", 1), ("cy", 3)]
    assert (kept["compared_with"], kept["impact"]["flipped"]) == (3, 1)
    assert desk.actions()[-2:] == [("cy", "version_approved"), ("ann", "version_activated")]
    for number in (3, 1, 2):  # whatever has been active is one step away
        ok(desk.activate(number))


def test_a_stale_version_is_compared_with_todays_active_one(desk):
    approved_before_a_hotfix(desk)
    seen = desk.get("/versions/2")
    assert (seen["compared_with"], seen["impact"]["flipped"]) == (3, 1)
    assert any("400" in change["text"] for change in seen["changes_from_active"])


def test_an_approval_holds_again_once_the_hotfix_is_rolled_back(desk):
    approved_before_a_hotfix(desk)
    ok(desk.activate(1))
    ok(desk.activate(2))


def test_publishing_a_stale_version_is_the_operators_own_approval(desk):
    approved_before_a_hotfix(desk)
    document = loan().replace(name=desk.name, description="Reworded")
    assert publish(desk.database, document).version == 2
    assert [action for _, action in desk.actions()[-2:]] == [
        "version_approved",
        "version_activated",
    ]


def test_an_approval_is_refused_if_the_approver_compared_with_another_version(desk):
    desk.edit()
    desk.freeze()
    desk.publish(400)
    ok(desk.send("POST", "/versions/2/approval", {"compared_with": 1}, desk.bob), 409)
    ok(desk.send("POST", "/versions/2/approval", {"compared_with": 3}, desk.bob))


def test_a_hotfix_during_an_approval_refuses_it(desk, monkeypatch):
    desk.edit()
    desk.freeze()
    assess = versions.assess
    monkeypatch.setattr(versions, "assess", lambda *given: (assess(*given), desk.publish(400))[0])
    ok(desk.approve(2, desk.bob), 409)


def test_a_draft_that_is_behind_is_frozen_only_knowingly(desk):
    desk.edit()
    desk.publish(400)
    assert "compared_with: 2" in ok(desk.send("POST", "/versions"), 409)["detail"]
    ok(desk.send("POST", "/versions", {"compared_with": 1}), 409)
    assert ok(desk.send("POST", "/versions", {"compared_with": 2}), 201)["version"] == 3


@pytest.mark.parametrize(
    ("steps", "behind"),
    [
        ("edit freeze discard extra activate:2", True),
        ("edit freeze paste:1 extra activate:2", True),
        ("edit freeze discard restore:2 extra activate:2", False),
        ("edit freeze extra freeze activate:2", False),
        ("edit freeze extra freeze activate:3 edit activate:2", True),
        ("edit freeze activate:2 extra activate:1", True),
        ("edit freeze activate:2 extra activate:1 activate:2", False),
        ("edit freeze activate:2 restore:1 extra activate:1", False),
        ("edit freeze activate:2 restore:1 extra activate:1 activate:2", True),
        ("edit freeze publish discard restore:2", True),
        ("edit publish paste:2", False),
        ("freeze publish extra activate:2", True),
    ],
)
def test_behind_says_whether_the_draft_builds_on_the_active_version(desk, steps, behind):
    do = {
        "edit": lambda: desk.edit(f"IF income IS high THEN risk IS high WITH 0.{next(weights)}"),
        "extra": lambda: desk.edit(EXTRA, "extra"),
        "freeze": desk.freeze,
        "publish": lambda: desk.publish(400),
        "discard": lambda: ok(desk.send("POST", "/draft/restore")),
        "restore": lambda n: ok(desk.send("POST", "/draft/restore", {"version": n})),
        "paste": lambda n: ok(desk.send("PUT", "/draft", desk.get(f"/versions/{n}/document"))),
        "activate": lambda n: (ok(desk.approve(n, desk.bob)), ok(desk.activate(n))),
    }
    weights = iter((9, 8))
    for name, *number in (step.split(":") for step in steps.split()):
        do[name](*map(int, number))
    assert desk.get("/draft/status")["behind"] == behind
