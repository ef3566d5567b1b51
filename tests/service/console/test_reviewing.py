"""An underwriter's work in a browser: the queue, a decision, and the search."""

import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from scorewright.document import parse_document
from tests.service.console.browsing import follow, on_both_databases, press, serve
from tests.service.console.visitor import Visitor
from tests.service.harness import APPLICATION, eventually
from tests.service.releases.desk import ok
from tests.service.releases.factor_model import loan_in_points


def decide(bank, reference=None, **changes):
    item = {"application": APPLICATION | changes, "reference": reference}
    return ok(bank.ann.post(f"{bank.url}/score", json=item))["decision_id"]


def record(bank, id):
    return ok(bank.ann.get(f"/v1/decisions/{id}"))


def test_the_queue_is_worked_case_by_case_with_a_counter_offer_and_an_appeal(bank, sign_in, errors):
    offers = {"limit": {"label": "Credit limit", "formula": "income * 20"}, "fee": {"formula": "5"}}
    data = loan_in_points(bank.name).to_data() | {"offers": offers}
    data["rules"]["above"] = 'IF amount > limit THEN REFER BECAUSE "Above the limit"'
    serve(bank, parse_document(data))
    first, second = decide(bank, "first", amount=4321), decide(bank, "second", amount=4400)
    page = sign_in("underwriter", f"{bank.pages}/queue", "uma")
    expect(page.locator("#waiting")).to_have_text("2")
    expect(page.get_by_role("row", name="first")).to_contain_text(
        re.compile("4,321.*Above the limit", re.S)
    )

    follow(page, "Next case")
    assert page.locator("main h2").all_inner_texts()[:2] == ["Applicant", "Reasons"]
    page.get_by_label("Your reason").fill("Payslips seen")
    page.get_by_label("Credit limit").fill("3000")
    page.keyboard.press("Enter")  # which must not approve
    page.get_by_label("Credit limit").fill("4,000")
    press(page, "Approve")
    expect(page.locator("#review .errors")).to_contain_text("no separators")
    assert "422" in errors.pop()
    page.get_by_label("Credit limit").fill("4000")
    follow(page, "Approve", "button")
    assert record(bank, first)["final_offer"] == {"limit": 4000, "fee": 5}
    expect(page.locator("#review")).to_contain_text("someone else must hear an appeal")
    expect(page.get_by_role("link", name="Review queue: 1 waiting")).to_be_visible()
    follow(page, "Next case")
    assert page.url.endswith(second)

    other = sign_in("underwriter", f"/console/decisions/{first}", "ulf")
    other.get_by_text("Hear an appeal").click()
    other.get_by_label("Your reason").fill("The payslips are forged")
    follow(other, "Decline", "button")
    expect(other.locator(".verdict")).to_contain_text(
        re.compile(r"Decline\s*Decided on appeal by ulf")
    )


def test_an_override_comes_first_and_is_found_again_after_back(bank, sign_in):
    reference = f"Ab {bank.name}"
    id, _ = decide(bank, reference), decide(bank, "another")
    page, addresses = sign_in("underwriter", f"{bank.pages}/decisions"), []
    page.on("request", lambda sent: addresses.append(sent.url))
    page.get_by_label("Reference").fill(f" aB{bank.name.upper()} ")
    press(page, "Search")
    expect(page.get_by_role("rowheader")).to_have_text([reference])
    follow(page, reference)
    page.get_by_label("Your reason").fill("Fraud")
    follow(page, "Override: decline", "button")
    expect(page.locator(".decision")).to_have_text(["Decline"])
    expect(page.locator("#reviewed")).to_contain_text("The model's answer was to approve")
    while page.url.endswith(id):
        page.go_back()
    expect(page.get_by_label("Reference")).to_have_value(f" aB{bank.name.upper()} ")
    expect(page.get_by_role("rowheader")).to_have_text([reference])
    assert [address for address in addresses if bank.name.upper() in address] == []

    follow(page, "Decisions")
    page.get_by_label("Only overrides").check()
    follow(page, "Search", "button")
    expect(page.locator("tbody tr")).to_have_text([re.compile(r"Decline\s*Override")])


def test_a_rules_reason_and_what_a_suspension_hid_stand_beside_the_verdict(bank, sign_in):
    declined = decide(bank, amount=15001)
    ok(bank.ann.put(f"{bank.url}/suspension"))
    would_decline, would_approve = decide(bank, amount=15001), decide(bank)
    page = sign_in("underwriter", f"/console/decisions/{declined}")
    verdict = page.get_by_role("region", name="Result")
    expect(verdict).to_contain_text(re.compile("Decline.*Amount above the product limit", re.S))
    page.goto(f"/console/decisions/{would_decline}")
    expect(verdict).to_contain_text(re.compile("Refer.*have declined.*Amount above the", re.S))
    page.goto(f"/console/decisions/{would_approve}")
    expect(verdict).to_contain_text("Otherwise it would have approved this one")
    remedies = ok(bank.ann.get(f"/v1/decisions/{would_approve}/remedies"))
    assert remedies["message"].endswith("Otherwise it would have been approved.")
    page.goto(f"{bank.pages}/queue")
    expect(page.locator("tbody tr").first).to_contain_text("Would decline")


def test_a_hold_and_a_corrected_outcome_are_shown(bank, sign_in):
    id = decide(bank, bank.name)
    ok(bank.ann.post("/v1/holds", json={"reference": bank.name, "reason": "In court"}), 201)
    for defaulted, day in ((True, "2026-01-05"), (False, "2026-02-05")):
        sent = {"defaulted": defaulted, "observed_on": day}
        assert bank.ann.put(f"/v1/decisions/{id}/outcome", json=sent).is_success
    page = sign_in("auditor", f"/console/decisions/{id}")
    expect(page.locator("#holds")).to_contain_text("In court")
    expect(page.locator("#outcome")).to_have_text("No default, as of 2026-02-05")
    expect(page.locator("#corrected")).to_contain_text("Defaulted, as of 2026-01-05")
    seen = Visitor(bank.server, "underwriter").get(f"/console/decisions/{id}").text
    assert ("legal hold" in seen, "In court" in seen) == (True, False)


@on_both_databases
def test_of_reviewers_who_race_one_wins_and_the_others_are_told(bank, sign_in, errors):
    item = {"application": APPLICATION | {"home": "boat"}}
    made = eventually(
        lambda: bank.ann.post(f"{bank.url}/score", json=item).json().get("decision_id")
    )
    address = f"/console/decisions/{made}"
    page = sign_in("underwriter", address, "late")
    for round, against in enumerate(({}, {"against": 1})):
        rivals = [Visitor(bank.server, "underwriter", f"rival-{round}-{n}") for n in range(4)]
        sent = {"verdict": "decline", "reason": "No", **against}
        if against:
            page.reload()
            page.get_by_text("Hear an appeal").click()
        page.get_by_label("Your reason").fill("Mine")
        with ThreadPoolExecutor(4) as threads:
            posts = [threads.submit(rival.post, f"{address}/review", sent) for rival in rivals]
        assert sorted(post.result().status_code for post in posts) == [200, 409, 409, 409]
        press(page, "Approve")
        expect(page.locator("#review .errors")).to_contain_text(f"ival-{round}")
        expect(page.get_by_label("Your reason")).to_have_value("Mine")
        assert "409" in errors.pop()
        assert len(record(bank, made)["reviews"]) == round + 1
