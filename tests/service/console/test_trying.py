"""Try and the plot in a browser: one applicant, and a result that belongs to the form or none."""

import json
import re

import pytest
from playwright.sync_api import expect

from scorewright.document import parse_document
from scorewright_service.console.formatting import beside
from tests.service.console.browsing import follow, serve
from tests.service.console.visitor import Visitor, text_of
from tests.service.harness import APPLICATION
from tests.service.releases.desk import STRICTER, ok
from tests.service.releases.factor_model import loan_in_points

PREVIEW = {"example": "Referred", "and": "min", "lambda": "1", "alpha": "0"}


def field(page, name):
    return page.locator(f'[name="input.{name}"]')


def fill(page, **changes):
    field(page, "home").select_option(APPLICATION["home"])
    for name in ("income", "amount"):
        field(page, name).fill(str((APPLICATION | changes)[name]))


def lines(page):
    chart = json.loads(page.locator("#plot canvas").get_attribute("data-chart"))
    return {each["label"]: each["points"] for each in chart["series"]}


def test_the_plot_keeps_its_applicant_and_draws_the_active_version_too(bank, sign_in):
    page = sign_in("editor", f"{bank.pages}/plot?example=Referred")
    values = page.locator("form.side [name^='input.']")
    applicant, before = [each.input_value() for each in values.all()], lines(page)
    inference = {"lambda_cut": 0.4, "and": "product"}
    ok(bank.send("PUT", "/draft", bank.get("/draft") | {"inference": inference}))
    bank.edit("IF income IS fair THEN risk IS low", "ordinary")
    follow(page, "Referred")
    assert [each.input_value() for each in values.all()] == applicant
    after = lines(page)
    assert after["Version 1, active"] == before["Draft"] != after["Draft"]
    standing = page.locator("#standing strong").first.inner_text()
    preview = Visitor(bank.server, "editor").post(f"{bank.pages}/inference/preview", PREVIEW)
    assert re.search(rf"As saved\D*{standing}", text_of(preview))

    fill(page, income=101)
    page.get_by_label("Input to move").select_option("home")
    expect(page.locator("#plot h2")).to_have_text("Score against Home")
    assert lines(page)["Version 1, active"][0] == ["owner", bank.score(income=101)["score"]]
    page.get_by_label("Second input").select_option("income")
    expect(page.locator(".grid .differs").first).to_be_visible()
    page.goto(f"{bank.pages}/rules")
    page.go_back()
    expect(page.locator("#plot h2")).to_have_text("Home across, Income down")
    expect(field(page, "income")).to_have_value("101")


def test_an_applicant_follows_from_page_to_page_but_into_no_address(bank, sign_in):
    bank.edit(STRICTER)
    page, addresses = sign_in("editor", f"{bank.pages}/try?example=Approved"), []
    page.on("request", lambda sent: addresses.append(sent.url))
    fill(page, amount=15777)
    expect(page.locator(".cause").first).to_contain_text("Amount above the product limit")
    follow(page, "Rules")
    page.go_back()
    expect(field(page, "amount")).to_have_value("15777")
    expect(page.locator(".cause").first).to_contain_text("Amount above the product limit")

    follow(page, "Version 1, active")
    expect(page.locator("#score")).to_have_text(f"{bank.score(amount=15777)['score']:.2f}")
    expect(page.locator("#remedies")).to_contain_text("Lower “amount” from 15,777 to 15,000")
    fill(page, income=201)
    expect(page.locator("#compared tr").nth(1)).to_have_text(re.compile(r"Approve\s*Decline"))
    follow(page, "Approved")
    expect(field(page, "income")).not_to_have_value("201")
    assert [address for address in addresses if "15777" in address] == []
    assert "income" in page.evaluate("JSON.stringify(sessionStorage)")
    follow(page, "Sign out", "button")
    assert "income" not in page.evaluate("JSON.stringify(sessionStorage)")


@pytest.mark.parametrize(
    ("address", "name", "result"),
    [
        ("try", "input.income", "#score"),
        ("plot", "input.income", "#standing"),
        ("inference", "lambda", "[data-live] table"),
    ],
)
def test_no_result_stays_beside_a_form_that_it_does_not_belong_to(
    bank, sign_in, errors, address, name, result
):
    page = sign_in("editor", f"{bank.pages}/{address}")
    typed, result = page.locator(f'[name="{name}"]'), page.locator(result).first
    expect(result).to_be_visible()
    page.context.set_offline(True)
    typed.fill("0.4")
    expect(page.locator("#alerts")).to_contain_text("The service did not answer")
    expect(result).to_be_hidden()
    page.context.set_offline(False)
    expect(result).to_be_visible()
    expect(page.locator("#alerts")).to_be_empty()

    page.goto("/")
    page.go_back()
    expect(result).to_be_visible()
    after_back, held = result.inner_text(), []
    page.route("**/*", lambda route: held.append(route))  # It neither answers nor fails.
    typed.fill(typed.input_value())
    expect(result).to_be_hidden()
    held[0].continue_()
    expect(result).to_be_visible()
    assert result.inner_text() == after_back
    errors[:] = [each for each in errors if not re.search("ERR_INTERNET|htmx:", str(each))]


def test_no_figure_seems_to_be_on_the_wrong_side_of_its_threshold(bank, sign_in):
    data = loan_in_points(bank.name).to_data() | {"grades": {"A": 520, "B": 519.985}}
    data |= {"base_points": 504.99, "policy": {"approve_from": 520, "min_match": 0.5}}
    points = {"poor": 0, "good": 0, "never": 1}
    data["factors"]["affordability"]["terms"] = {t: {"singleton": at} for t, at in points.items()}
    del data["network"]
    serve(bank, parse_document(data))
    page = sign_in("admin", f"/console/decisions/{bank.score()['decision_id']}")
    verdict = page.get_by_role("region", name="Result")
    expect(verdict).to_contain_text("The score, 519.99, is under the cut-off for approval, 520.")
    expect(page.locator("#grade")).to_have_text("Bfrom 519.985")
    assert "520.0" not in page.content()

    page.goto(f"{bank.pages}/try")
    field(page, "amount").fill("15000.004")
    field(page, "income").fill("130.1")
    expect(page.locator(".read")).to_contain_text("15,000.004")
    expect(page.locator(".gauge .value").last).to_have_text("0.501")


@pytest.mark.parametrize(
    ("value", "thresholds", "places", "shown"),
    [
        (519.99, [520], 0, "519.99"),
        (519.99, [530, None], 0, "520"),
        (520, [520], 0, "520"),
        (0.0996, [0.1], 2, "0.0996"),
        (1e-20, [0], 2, "1e-20"),
        (-1.00004, [-1], None, "−1.00004"),
    ],
)
def test_a_figure_gets_the_digits_that_its_thresholds_need(value, thresholds, places, shown):
    assert beside(value, thresholds, places) == shown
