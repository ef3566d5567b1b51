from tests.service.console.visitor import Visitor, field, text_of
from tests.service.releases.desk import STRICTER, ok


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


def test_the_history_gives_rules_in_labels_to_whoever_may_read_the_model(site, bank):
    data = bank.get("/draft")
    data["inputs"]["income"]["label"] = "Monthly pay"
    ok(bank.send("PUT", "/draft", data))
    bank.edit(STRICTER)
    editor, auditor = Visitor(site, "editor"), Visitor(site, "auditor")
    before, after = (f"IF Monthly pay IS high THEN risk IS {term}" for term in ("low", "high"))
    assert f"Rule comfortable: {before} → {after}" in text_of(editor.get(f"{bank.pages}/history"))

    unreleased = f"{bank.name}-2"
    ok(bank.ann.post("/v1/models", json=data | {"name": unreleased}), 201)
    assert "Model created" in text_of(auditor.get(f"/console/models/{unreleased}/history"))
