"""Editing a model in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from scorewright_service.usecases.publishing import publish
from tests.document.test_renaming import offering
from tests.service.console.browsing import follow, on_both_databases, press
from tests.service.console.visitor import EDITING_PAGES
from tests.service.harness import APPLICATION, loan
from tests.service.releases.desk import CONFLICTING, STRICTER, ok
from tests.service.releases.factor_model import publish_factors


def save(page):
    follow(page, "Save to the draft", "button")


def drag(page, handle, right, down):
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(
        box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down, steps=3
    )
    with page.expect_response(re.compile("/preview")):
        page.mouse.up()


def test_enter_never_changes_what_was_typed(bank, sign_in):
    data = loan().to_data()
    data["output"]["terms"]["very_high"] = {"rising": [90, 100]}
    data["inputs"]["home"]["values"] += ["no"]
    publish(bank.database, loan().replace(**data | {"name": bank.name}))
    page = sign_in("editor", f"{bank.pages}/rules")
    press(page, "Edit comfortable")
    rule = page.get_by_role("textbox", name="Rule")
    rule.fill("")
    for words, choice in (
        ("IF home IS no", "NOT"),
        (" THEN risk IS high", "very_high"),
        (" ", "WITH"),
    ):
        rule.press_sequentially(words)
        expect(page.get_by_role("option", name=choice, exact=True)).to_be_visible()
        rule.press("Enter")
    press(page, "Save to the draft")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert bank.get("/draft")["rules"]["comfortable"] == "IF home IS no THEN risk IS high"


@on_both_databases
def test_deleting_a_rule_that_a_colleague_reworded_asks_first(bank, sign_in, errors):
    page = sign_in("editor", f"{bank.pages}/rules")
    for id in ("comfortable", "ordinary"):
        press(page, f"Edit {id}")
        expect(page.get_by_role("textbox", name="Rule")).to_be_visible()
        bank.edit(CONFLICTING, id)
        press(page, "Delete")
        expect(page.get_by_text("Do you still want to delete it?")).to_be_visible()
        expect(page.locator("form pre")).to_have_text(CONFLICTING)
        assert "412" in errors.pop()
        press(page, "Delete it anyway" if id == "ordinary" else "Save to the draft")
        expect(page.locator("form.rule")).to_have_count(0)
    rules = bank.get("/draft")["rules"]
    assert (rules["comfortable"], "ordinary" in rules) == (CONFLICTING, False)


@on_both_databases
def test_two_people_edit_terms_of_one_input_and_undo_only_their_own(bank, sign_in, errors):
    eve, fay = (sign_in("editor", f"{bank.pages}/terms?input=income", n) for n in ("eve", "fay"))

    def terms():
        return bank.get("/draft")["inputs"]["income"]["terms"]

    def peak(page):
        return page.get_by_role("group", name="Term fair").get_by_label("Peak")

    press(eve, "Rising")
    eve.get_by_placeholder("Name it").nth(3).fill("rich")
    save(eve)
    peak(fay).fill("130")
    save(fay)
    assert ("rich" in terms(), terms()["fair"]) == (True, {"triangle": [60, 130, 200]})

    peak(eve).fill("140")
    press(eve, "Save to the draft")
    expect(eve.get_by_text("Input “income”, term “fair” is now:")).to_be_visible()
    expect(eve.locator("pre")).to_have_text("from 60 to 200, full at 130")
    assert "412" in errors.pop()

    follow(eve, "Undo", "button")
    assert ("rich" in terms(), terms()["fair"]) == (False, {"triangle": [60, 130, 200]})
    follow(eve, "Redo", "button")
    assert "rich" in terms()


@on_both_databases
def test_a_rule_is_turned_off_and_on_with_its_weight_and_a_save_is_undone(bank, sign_in):
    bank.edit(f"{STRICTER} WITH 0.8")
    page = sign_in("editor", f"{bank.pages}/rules")
    for switch, other, ending in (("off", "on", "0.8 OFF"), ("on", "off", "0.8")):
        press(page, f"Turn {switch} comfortable")
        expect(page.get_by_role("button", name=f"Turn {other} comfortable")).to_be_visible()
        assert bank.get("/draft")["rules"]["comfortable"] == f"{STRICTER} WITH {ending}"
    bank.edit(CONFLICTING, "ordinary")
    follow(page, "Undo", "button")
    rules = bank.get("/draft")["rules"]
    assert (rules["comfortable"], rules["ordinary"]) == (f"{STRICTER} WITH 0.8 OFF", CONFLICTING)


def test_a_corner_and_a_cut_off_are_dragged(bank, sign_in):
    page = sign_in("editor", f"{publish_factors(bank).pages}/factors")
    drag(page, page.locator(".handle").first, 0, -40)
    drag(page, page.locator(".handle").first, 40, 0)
    page.get_by_label("income IS high").press("ArrowUp")
    save(page)
    draft = bank.get("/draft")
    points, terms = draft["factors"]["affordability"]["terms"], draft["inputs"]["income"]["terms"]
    assert -35 < points["poor"]["singleton"] < -15
    assert points["good"]["singleton"] == 31
    assert terms["low"]["falling"] == terms["high"]["rising"]
    assert 65 < terms["low"]["falling"][0] < 90

    follow(page, "Policy")
    drag(page, page.locator('.handle[data-x="approve_from"]'), 60, 0)
    expect(page.locator("#bands tr", has_text="As set here")).not_to_contain_text("550 and")
    save(page)
    policy = bank.get("/draft")["policy"]
    assert (policy["approve_from"] > 552, policy["decline_below"]) == (True, 520)


def test_grades_and_an_offer_table_are_added_with_no_manual(bank, sign_in):
    page = sign_in("editor", f"{publish_factors(bank).pages}/rules")
    for link in ("Policy", "Grades", "Propose grades"):
        follow(page, link)
    page.get_by_role("button", name="Remove").first.click()
    press(page, "Add a grade")
    page.keyboard.type("Prime")
    page.keyboard.press("Tab")
    page.keyboard.type("590")
    expect(page.get_by_role("row", name="Prime")).to_contain_text("590 or more")
    save(page)
    follow(page, "add an offer table")
    page.get_by_label("Name").fill("rate")
    for at, field in enumerate(page.get_by_role("textbox", name="Offer", exact=True).all()):
        field.fill(f"{5 + at}.9")
    page.get_by_label("Add a column").select_option("amount")
    expect(page.get_by_role("button", name="Remove the column amount")).to_be_visible()
    press(page, "Add a row")
    last = page.get_by_role("group", name="Row 6")
    last.get_by_label("amount").fill("5000 or more")
    last.get_by_label("Offer").fill("20")
    press(last, "Move up")
    expect(page.get_by_role("group", name="Row 5").get_by_label("Offer")).to_have_value("20")
    save(page)
    result = ok(bank.ann.post(f"{bank.url}/draft/score", json={"application": APPLICATION}))
    grades = list(bank.get("/draft")["grades"])
    assert grades == ["Prime", "B", "C", "D", "E"]
    assert result["offer"] == {"rate": 5.9 + grades.index(result["grade"])}
    assert bank.get("/draft")["offers"]["rate"]["table"][4] == ["*", ">= 5000", 20]


def test_a_change_of_type_shows_and_sends_only_the_fields_that_apply(bank, sign_in):
    page = sign_in("editor", f"{bank.pages}/inputs?new=1")
    page.get_by_label("Name As callers").fill("region")
    page.get_by_label("Lowest value").fill("3")
    page.locator("select[name=type]").select_option("category")
    page.get_by_label("Categories").fill("north\nsouth")
    save(page)
    assert bank.get("/draft/inputs/region") == {"type": "category", "values": ["north", "south"]}
    follow(page, "Undo", "button")
    expect(page.get_by_text("Your change is undone")).to_be_visible()
    assert "region" not in bank.get("/draft")["inputs"]


@pytest.mark.slow
def test_the_editing_pages_fit_a_phone(bank, sign_in):
    publish(bank.database, offering().replace(name=bank.name))
    page = sign_in("editor", "/")
    page.set_viewport_size({"width": 390, "height": 800})
    for address in ("rules", "terms", "inference", *EDITING_PAGES):
        page.goto(f"{bank.pages}/{address}")
        expect(page.locator(".waiting, .htmx-request, canvas:not([width])")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, address
