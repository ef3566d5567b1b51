"""Approving, activating and rolling back, in a real browser."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from scorewright_service.usecases.publishing import publish
from tests.service.console.browsing import follow, on_both_databases, press
from tests.service.console.visitor import Visitor
from tests.service.harness import APPLICATION, eventually, loan
from tests.service.releases.desk import CONFLICTING, STRICTER, loan_book, ok


def approved(bank, rule):
    bank.edit(rule)
    number = bank.freeze()["version"]
    ok(bank.approve(number, bank.bob))
    return number


def refusal(page, errors, status):
    """What the page says, once the browser has logged the refused request."""
    notice = page.locator(".errors .notice")
    expect(notice).to_be_visible()
    assert str(status) in errors.pop()
    return notice


@on_both_databases
def test_a_rollback_shows_what_changes_now_asks_why_and_keeps_callers_working(bank, sign_in):
    second = loan().replace(name=bank.name, policy={"approve_from": 555})
    debt = {"debt": {"type": "number", "label": "Debt"}}
    rules = second.rules | {"indebted": "IF debt > 900 THEN DECLINE"}
    publish(bank.database, second)
    publish(bank.database, second.replace(inputs=second.to_data()["inputs"] | debt, rules=rules))

    page = sign_in("approver", f"{bank.pages}/release")
    with page.expect_navigation():
        page.get_by_role("row", name="Version 2").get_by_role("link", name="Roll back").click()
    changes = page.locator("#changes")
    expect(changes).to_contain_text("What will change against version 3, which is active")
    expect(changes.locator("del").first).to_have_text("IF debt > 900 THEN DECLINE")
    expect(changes).not_to_contain_text("Approve from")  # That is how it differs from version 1.
    expect(changes).to_contain_text("Callers may go on sending debt")

    press(page, "Roll back to version 2")
    expect(page.locator("input[name=comment]:invalid")).to_be_focused()
    assert Visitor(bank.server, "approver").post(f"{page.url}/activation").status_code == 422
    assert bank.get("")["active_version"] == 3
    page.get_by_label("Why you are going back").fill("The bureau's debts are wrong")
    follow(page, "Roll back to version 2", "button")

    def version_that_answers():  # Each new connection may reach another worker.
        sent = {"application": APPLICATION | {"debt": 5000}}
        return ok(bank.server.client("scorer").post(f"{bank.url}/score", json=sent))["version"]

    eventually(lambda: {version_that_answers() for _ in range(6)} == {2})
    page.goto(f"{bank.pages}/history")
    expect(page.locator("td.entry").first).to_contain_text(
        re.compile(r"Rolled back to\s+version 2\s*in place of version 3\s*The bureau's debts")
    )


@on_both_databases
@pytest.mark.parametrize("button", ["Activate version 3", "Roll back to version 1"])
def test_a_page_left_open_never_replaces_a_newer_version(bank, sign_in, errors, button):
    bank.publish(610)
    bank.publish(620)
    ok(bank.activate(2))
    page = sign_in("approver", f"{bank.pages}/versions/{button[-1]}")
    bank.publish(630)
    page.get_by_label("Why you are going back").fill("As agreed")
    press(page, button)
    expect(refusal(page, errors, 409)).to_contain_text("has changed, and is now version 4")
    assert bank.get("")["active_version"] == 4


@on_both_databases
def test_a_page_left_open_never_activates_a_rejected_version(bank, sign_in, errors):
    address = f"{bank.pages}/versions/{approved(bank, STRICTER)}"
    page, other = sign_in("approver", address), sign_in("approver", address, "dee")
    other.get_by_text("Reject it").click()
    other.get_by_label("Why, for its authors").fill("Too harsh")
    follow(other, "Reject version 2", "button")
    press(page, "Activate version 2")
    expect(refusal(page, errors, 409)).to_contain_text("rejected by dee")

    editor = sign_in("editor", f"{bank.pages}/release")
    expect(editor.get_by_text("rejected by dee: “Too harsh”")).to_be_visible()
    follow(editor, "Submit for approval", "button")
    editor.get_by_text("Withdraw it").click()
    follow(editor, "Withdraw version 3", "button")
    expect(editor.get_by_role("heading", level=1)).to_contain_text("Withdrawn")
    ok(bank.send("POST", "/draft/restore"))
    editor.reload()
    follow(editor, "Copy it to the draft", "button")
    expect(editor.locator("#changes ins")).to_have_text(STRICTER)


@on_both_databases
def test_of_approvers_who_act_at_once_exactly_one_succeeds(bank):
    people = [Visitor(bank.server, "approver", name) for name in ("dee", "eve", "flo")]

    def race(*steps):
        form = {"compared_with": bank.get("")["active_version"], "comment": "Now"}
        with ThreadPoolExecutor() as pool:
            sent = [
                pool.submit(person.post, f"{bank.pages}/versions/{step}", form)
                for person, step in zip(people, steps, strict=False)
            ]
        statuses = [each.result().status_code for each in sent]
        assert sorted(statuses) == [200] + [409] * (len(steps) - 1)
        return steps[statuses.index(200)]

    bank.publish(610)
    numbers = [1, approved(bank, STRICTER), approved(bank, CONFLICTING)]
    winner = race(*(f"{number}/activation" for number in numbers))
    assert winner == f"{bank.get('')['active_version']}/activation"

    ok(bank.send("POST", "/draft/restore"))
    number = approved(bank, "IF income IS high THEN risk IS low WITH 0.5")
    winner = race(f"{number}/activation", f"{number}/rejection")
    version = bank.get(f"/versions/{number}")
    assert version["active"] == ("activation" in winner) == (version["closure"] is None)


def test_an_approver_is_led_from_home_to_the_changes_the_flips_and_a_files_impact(bank, sign_in):
    ok(bank.send("PUT", "/draft/settings/inference", {"and": {"werners": 0.99}}))
    ok(bank.send("PUT", "/draft/inputs/income/terms/fair", {"triangle": [60, 121, 200]}))
    bank.edit()
    bank.freeze()
    book = loan_book(300).replace(",1\n", ",late\n").replace(",0\n", ",paid\n")
    dataset = ok(bank.ann.post("/v1/datasets", content=book), 201)["id"]

    page = sign_in("approver", f"/console/?cursor={bank.name[:-1]}")
    with page.expect_navigation():
        press(page.locator("section", has_text=bank.name), "Version 2 waits for approval", "link")
    expect(page.locator("#changes summary strong").first).to_have_text("Rule “comfortable”")
    for address in (page.url, f"{bank.pages}/history", page.url):
        page.goto(address)
        text = page.locator("main").inner_text()
        assert "from 60 to 200, full at 121" in text
        assert not re.search(r"[{}`]|income\.", text)

    page.get_by_label("Applications").select_option(dataset)
    expect(page.locator("#impact dd").first).to_contain_text("of 300")
    page.get_by_label("Outcome column").select_option("bad")
    page.get_by_label("late: Means a default").check()
    body = {"dataset": dataset, "target": "bad", "bad": "late"}
    swap = ok(bank.bob.post(f"{bank.url}/versions/2/impact", json=body))["swaps"][0]
    expect(page.locator("#impact")).to_contain_text(f"{swap['default_rate']['value']:.1%}")

    flip = page.locator("#examples tbody tr").first
    score = flip.locator(".figure").inner_text().split()[-1]
    with page.expect_navigation():
        flip.get_by_role("link", name="after").click()
    expect(page.locator("#score")).to_have_text(score)


def test_a_model_that_was_never_released_is_deleted(bank, sign_in):
    name = f"{bank.name}-2"
    ok(bank.ann.post("/v1/models", json=loan().replace(name=name).to_data()), 201)
    page = sign_in("editor", f"{bank.pages}/release")
    expect(page.get_by_role("button", name="Delete the model")).to_have_count(0)
    page.goto(f"{bank.pages}-2/release")
    follow(page, "Delete the model", "button")
    assert bank.ann.get(f"/v1/models/{name}").status_code == 404
