from tests.service.console.visitor import Visitor, field, text_of
from tests.service.releases.desk import ok


def test_a_stale_version_shows_what_it_would_undo_and_is_approved_again(bank):
    bank.edit()
    bank.freeze()
    ok(bank.approve(2, bank.bob))
    bank.publish(400)
    approver, version = Visitor(bank.server, "approver"), f"{bank.pages}/versions/2"
    assert "Stale approval" in text_of(approver.get(f"{bank.pages}/release"))
    page = approver.get(version)
    assert "What will change against version 3" in text_of(page)
    assert "Approve version 2 again" in text_of(page)
    assert approver.post(f"{version}/activation").status_code == 409
    bank.publish(410)
    for seen, status in (page, 409), (approver.get(version), 200):
        sent = {"compared_with": field(seen, "compared_with")}
        assert approver.post(f"{version}/approval", sent).status_code == status
    assert "Activate version 2" in text_of(approver.get(version))
    assert approver.post(f"{version}/activation").status_code == 200


def test_submitting_a_draft_that_is_behind_needs_a_tick(bank):
    bank.edit()
    editor, release = Visitor(bank.server, "editor"), f"{bank.pages}/release"
    sent = {"etag": field(editor.get(release), "etag")}
    bank.publish(400)
    assert editor.post(f"{bank.pages}/versions", sent).status_code == 409
    sent["compared_with"] = field(editor.get(release), "compared_with")
    assert editor.post(f"{bank.pages}/versions", sent).status_code == 200
