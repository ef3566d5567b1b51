"""The console in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.service.console.browsing import follow, on_both_databases, press
from tests.service.console.visitor import PAGES
from tests.service.harness import APPLICATION
from tests.service.releases.desk import CONFLICTING, STRICTER, applicants, loan_book
from tests.service.releases.factor_model import publish_factors


def expect_trial_to_give(page, score):
    page.locator('[name="input.home"]').select_option(APPLICATION["home"])
    for name in ("amount", "income"):
        page.locator(f'[name="input.{name}"]').fill(str(APPLICATION[name]))
    expect(page.locator("#score")).to_have_text(f"{score:.2f}")


def test_a_rule_goes_from_an_edit_through_a_second_person_to_a_changed_score(bank, sign_in):
    bank.score_all(application for application, _ in applicants(200))
    before = bank.score()["score"]
    editor = sign_in("editor", f"{bank.pages}/try")
    expect_trial_to_give(editor, before)

    editor.goto(f"{bank.pages}/rules")
    press(editor, "Edit comfortable")
    rule = editor.get_by_role("textbox", name="Rule")
    rule.fill("IF incme IS high THEN risk IS high")
    expect(editor.locator("mark")).to_have_text("incme")
    rule.fill("")
    for start in ("I", "inc", "", "hi", "TH", "", "", "hi"):
        rule.press_sequentially(start)
        rule.press("ArrowDown")
        rule.press("Enter")
    expect(rule).to_have_value(f"{STRICTER} ")
    rule.press("Control+Enter")
    edited = editor.locator("article", has=editor.get_by_role("heading", name="comfortable"))
    expect(edited).to_contain_text(STRICTER)

    follow(editor, "Release")
    expect(editor.locator("ins")).to_have_text(STRICTER)
    expect(editor.locator("#impact dd").first).to_have_text(re.compile(r"[1-9]\d*of 201"))
    editor.get_by_label("What changed, and why").fill("Stricter")
    follow(editor, "Submit for approval", "button")
    expect(editor.get_by_text("Approving needs the role")).to_be_visible()

    approver = sign_in("approver", editor.url)
    follow(approver, "Approve version 2", "button")
    assert bank.score()["score"] == before
    follow(approver, "Activate version 2", "button")
    after = bank.score()["score"]
    assert after < before - 10
    follow(approver, "Try it")
    expect_trial_to_give(approver, after)

    approver.goto(f"{bank.pages}/versions/1")
    approver.get_by_label("Why you are going back").fill("Too strict")
    follow(approver, "Roll back to version 1", "button")
    assert bank.score()["score"] == before


@on_both_databases
def test_a_conflicting_edit_keeps_what_was_typed(bank, sign_in, errors):
    page = sign_in("editor", f"{bank.pages}/rules")
    press(page, "Edit comfortable")
    page.get_by_role("textbox", name="Rule").fill(STRICTER)
    bank.edit(CONFLICTING)
    press(page, "Save to the draft")
    expect(page.locator("form pre")).to_have_text(CONFLICTING)
    expect(page.get_by_role("textbox", name="Rule")).to_have_value(STRICTER)
    assert "412" in errors.pop()
    press(page, "Save to the draft")
    expect(page.get_by_role("button", name="Edit comfortable")).to_be_focused()
    assert bank.get("/draft")["rules"]["comfortable"] == STRICTER


def test_two_rules_can_be_open_at_once(bank, sign_in):
    page = sign_in("editor", f"{bank.pages}/rules")
    for id in ("comfortable", "ordinary"):
        press(page, f"Edit {id}")
        page.locator("form.rule", has_text=id).get_by_role("textbox").fill(STRICTER)
    for id in ("comfortable", "ordinary"):
        press(page.locator("form.rule", has_text=id), "Save to the draft")
        expect(page.get_by_role("button", name=f"Edit {id}")).to_be_visible()
    assert list(bank.get("/draft")["rules"].values()).count(STRICTER) == 2


def test_a_term_is_added_and_moved_by_keyboard(bank, sign_in):
    page = sign_in("editor", f"{bank.pages}/terms?input=amount")
    press(page, "Falling")
    page.get_by_placeholder("Name it").nth(1).fill("small")
    page.get_by_label("Full up to").fill("500")
    page.keyboard.press("ArrowUp")
    expect(page.locator("canvas").first).to_have_attribute("data-chart", re.compile('"small"'))
    follow(page, "Save to the draft", "button")
    assert bank.get("/draft")["inputs"]["amount"]["terms"]["small"]["falling"][0] == 600


def test_a_rule_made_ten_points_harsher_costs_ten_points(bank, sign_in):
    before = publish_factors(bank).score(income=50)["score"]
    page = sign_in("editor", f"{bank.pages}/rules")
    page.get_by_label("Find a rule").fill("income")
    expect(page.get_by_role("region", name="Loan size")).to_be_hidden()
    follow(page, "Change its points")
    page.get_by_label("income IS low").fill("-50")
    follow(page, "Save to the draft", "button")
    follow(page, "Release")
    expect(page.locator("ins")).to_contain_text("50")

    follow(page, "Try")
    factor = page.locator("details", has_text="affordability")
    factor.locator("summary").click()
    for name, value in {"amount": APPLICATION["amount"], "years": "", "income": 50}.items():
        page.locator(f'[name="input.{name}"]').fill(str(value))
    expect(page.locator("#score")).to_have_text(f"{before - 10:.2f}")
    expect(factor.get_by_text("−50.0 points in full")).to_be_visible()
    expect(factor.locator("canvas[width]")).to_be_visible()


def test_a_factors_lambda_is_previewed_and_saved(bank, sign_in):
    page = sign_in("editor", f"{publish_factors(bank).pages}/inference")
    page.locator("select[name=factor]").select_option(label="Loan size")
    expect(page.get_by_role("heading", name="Output set of Loan size")).to_be_visible()
    page.get_by_role("textbox", name="Its own λ").fill("0.6")
    follow(page, "Save to the draft", "button")
    factors = bank.get("/draft")["factors"]
    assert [factor.get("lambda_cut") for factor in factors.values()] == [None, 0.6]


@pytest.mark.parametrize("factors", [False, True])
def test_every_page_draws_its_charts_and_fits_a_tablet(bank, sign_in, factors):
    if factors:
        publish_factors(bank)
    bank.score_all(application for application, _ in applicants(60))
    page = sign_in("admin", "/")
    page.set_viewport_size({"width": 768, "height": 1024})
    for address in PAGES:
        page.goto(f"{bank.pages}/{address}")
        undrawn = "canvas:not([width], details:not([open]) *)"
        expect(page.locator(f".waiting, .htmx-request, {undrawn}")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 768, address


@pytest.mark.slow
def test_a_model_is_trained_from_an_upload(bank, sign_in):
    page = sign_in("editor", "/console/train")
    file = {"name": "past loans.csv", "mimeType": "text/csv", "buffer": loan_book(600).encode()}
    with page.expect_navigation():
        page.get_by_label("Upload a file").set_input_files(file)
    page.get_by_label("Name of the model").fill(f"new-{bank.name}")
    page.get_by_label("Outcome column").select_option("bad")
    follow(page, "Start", "button")
    expect(page.get_by_role("heading", name="Factors by importance")).to_be_visible()
    follow(page, "Go to Release")
    expect(page.get_by_role("button", name="Submit for approval")).to_be_visible()


@pytest.mark.slow
def test_new_rules_keep_what_is_not_ticked(bank, sign_in):
    page = sign_in("editor", f"{bank.pages}/train?dataset={bank.upload()}")
    page.get_by_label("Outcome column").select_option("bad")
    page.get_by_label("Learn new rules").check()
    page.get_by_label("Cut-offs").check()
    follow(page, "Start", "button")
    expect(page.get_by_role("heading", name="Factors by importance")).to_be_visible()
    assert "over-limit" in bank.get("/draft")["rules"]
    assert bank.job(page.url.rpartition("/")[2])["summary"]["cut_offs"]["proposed"]


def test_a_search_keeps_the_reference_out_of_every_address(sign_in, bank):
    items = [{"application": APPLICATION, "reference": "MARKER"}] * 26
    assert bank.ann.post(f"{bank.url}/score/batch", json={"items": items}).is_success
    bank.score()
    page, addresses = sign_in("auditor", f"{bank.pages}/decisions"), []
    page.on("request", lambda sent: addresses.append(sent.url))
    page.get_by_label("Reference").fill("MARKER")
    with page.expect_response(re.compile("/decisions")):
        page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("rowheader", name="MARKER")).to_have_count(25)
    page.get_by_text("Older decisions").click()
    expect(page.get_by_role("rowheader", name="MARKER")).to_have_count(1)
    page.get_by_label("Reference").fill("")
    page.locator("select[name=decision]").select_option("decline")
    page.get_by_role("button", name="Search").click()
    expect(page).to_have_url(re.compile("decision=decline"))
    assert [address for address in addresses if "MARKER" in address] == []
