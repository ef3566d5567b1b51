import re
from urllib.parse import quote

import pytest

from scorewright_service.console.links import link, model_link
from scorewright_service.store import decisions
from scorewright_service.usecases.publishing import publish
from tests.service.console.visitor import (
    CATEGORY,
    NUMBER,
    PAGES,
    RULE,
    TRAP,
    Visitor,
    awkward,
    text_of,
)
from tests.service.harness import APPLICATION, count
from tests.service.releases.desk import applicants, ok

OPEN_TO = {
    "scorer": set(),
    "underwriter": {"decisions", "queue"},
    "auditor": set(PAGES),
    "editor": set(PAGES) - {"decisions", "queue"},
    "approver": set(PAGES) - {"decisions", "queue"},
}
FORM = {f"input.{name}": value for name, value in APPLICATION.items()}


@pytest.mark.parametrize("role", OPEN_TO)
def test_a_role_gets_its_pages_and_an_explanation_for_the_others(site, bank, role):
    visitor = Visitor(site, role)
    for page in PAGES:
        response = visitor.get(f"{bank.pages}/{page}")
        assert response.status_code == (200 if page in OPEN_TO[role] else 403), page
        assert response.is_success or "needs the role" in response.text
        assert response.headers["cache-control"] == "no-store"
        assert "unsafe" not in response.headers["content-security-policy"]
    offered = re.findall(rf'href="{bank.pages}/(\w+)"', visitor.get("/").text)
    assert set(offered) <= OPEN_TO[role]


@pytest.mark.parametrize("factors", [False, True])
def test_users_text_stays_text_on_every_page(site, factors):
    document = awkward(factors=factors)
    name = document.name
    publish(site.service.database, document, TRAP)
    item = {"application": {NUMBER: 3, CATEGORY: TRAP + "!"}, "reference": TRAP}
    scoring = f"/v1/models/{quote(name, safe='')}/score"
    made = ok(site.client("scorer").post(scoring, json=item | {"protected": {TRAP: TRAP}}))
    visitor, decision = Visitor(site, "admin"), link("decisions", made["decision_id"])
    visitor.post(f"{decision}/review", {"verdict": "decline", "reason": TRAP})
    addresses = [f"{model_link(name)}/{page}" for page in (*PAGES, "rules/findings")] + [
        model_link(name, "terms", input=CATEGORY),
        model_link(name, "plot", across=NUMBER, down=CATEGORY),
        model_link(name, "rules", "editor", id=RULE),
        model_link(name, "decisions", reference=TRAP),
        *(decision, "/"),
    ]
    for address in addresses:
        response = visitor.get(address)
        assert response.status_code == 200, address
        assert "<script>" not in response.text, address
        assert not re.search(r"<[^>]* (style|on\w+)=", response.text), address
    assert f"Decision on {TRAP}" in text_of(visitor.get(decision))


def test_a_trial_gives_the_apis_score_and_is_not_logged(site, bank):
    score, logged = bank.score()["score"], count(bank.database, decisions.table)
    assert (
        f'id="score">{score:.2f}<' in Visitor(site, "editor").post(f"{bank.pages}/try", FORM).text
    )
    assert count(bank.database, decisions.table) == logged


@pytest.mark.parametrize("typed", ["1,200", "", "-5", "nan", "1e999"])
def test_a_bad_value_is_named_and_never_scored(site, bank, typed):
    response = Visitor(site, "editor").post(f"{bank.pages}/try", FORM | {"input.income": typed})
    assert 'data-faulty="input.income"' in response.text
    assert 'id="score"' not in response.text


def test_each_example_gets_the_decision_that_it_is_named_for(site, bank):
    visitor = Visitor(site, "editor")
    for label, decision in {
        "Approved": "Approve",
        "Referred": "Refer",
        "Declined": "Decline",
    }.items():
        assert f'id="decision">{decision}<' in visitor.get(f"{bank.pages}/try?example={label}").text


def test_search_pages_through_every_match_and_a_review_leaves_the_queue(site, bank):
    results = bank.score_all(application for application, _ in applicants(220))
    referred = [each["decision_id"] for each in results if each["decision"] == "refer"]
    assert len(referred) > 25
    visitor, found, address = Visitor(site, "underwriter"), [], "decisions?decision=refer"
    while address:
        page = visitor.get(f"{bank.pages}/{address}").text.replace("&amp;", "&")
        found += re.findall(r'/console/decisions/(\w+)"', page)
        address = "".join(re.findall(r'/(decisions\?cursor[^"]*)', page))
    assert found == referred[::-1]

    review = link("decisions", referred[0], "review")
    assert visitor.post(review, {"verdict": "approve", "reason": " "}).status_code == 422
    assert referred[0] in visitor.get(f"{bank.pages}/queue").text
    visitor.post(review, {"verdict": "approve", "reason": "Payslips seen"})
    assert referred[0] not in visitor.get(f"{bank.pages}/queue").text


def test_a_decision_hides_what_the_api_hides(site, bank):
    item = {"application": APPLICATION, "reference": bank.name, "protected": {"sex": "unsaid"}}
    page = link("decisions", ok(bank.ann.post(f"{bank.url}/score", json=item))["decision_id"])
    auditor = Visitor(site, "auditor")
    assert "unsaid" in auditor.get(page).text
    assert "unsaid" not in Visitor(site, "underwriter").get(page).text
    assert Visitor(site, "scorer").get(page).status_code == 403
    assert "the same decision, points and codes" in auditor.post(f"{page}/replay").text
    assert bank.ann.post("/v1/erasures", json={"reference": bank.name}).is_success
    erased = auditor.get(page).text
    assert "has been erased" in erased
    assert "unsaid" not in erased


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("nothing", 404, "no such page"),
        ("terms?input=incme", 404, "did you mean income"),
        ("try?version=9", 404, "no version 9"),
        (f"versions/{10**30}", 422, "number"),
        ("decisions?since=soon", 422, "write a date"),
    ],
)
def test_a_bad_address_gets_a_page_that_names_the_cause(site, bank, address, status, words):
    response = Visitor(site, "admin").get(f"{bank.pages}/{address}")
    assert response.status_code == status
    assert words in text_of(response)


def test_a_form_past_the_limit_or_with_nul_is_refused(site, bank):
    visitor, address = Visitor(site, "editor"), f"{bank.pages}/try"
    assert visitor.post(address, {"input.home": "x" * 2**18}).status_code == 413
    assert visitor.post(address, {"input.home": "\0"}).status_code == 400
