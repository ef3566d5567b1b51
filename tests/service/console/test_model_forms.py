"""The forms for inputs, factors, settings, cut-offs, offers and reasons."""

import pytest

from scorewright import Model
from scorewright.document import parse_document
from scorewright_service.console.formatting import anchor
from scorewright_service.usecases.publishing import publish
from tests.document.test_renaming import offering
from tests.service.console.forms import Form
from tests.service.console.visitor import Visitor, text_of
from tests.service.harness import APPLICATION
from tests.service.releases.desk import applicants


@pytest.fixture
def form(site, bank):
    publish(bank.database, offering().replace(name=bank.name))
    editor = Visitor(site, "editor")
    return lambda page: Form(editor, f"{bank.pages}/{page}")


def trial(bank, **values):
    return Model(parse_document(bank.get("/draft"))).score(APPLICATION | values)


def test_inputs_of_each_type_are_added_changed_and_removed(bank, form):
    number = {"name": "debt", "label": "Debt", "min": "0", "unit": "euro", "monotone": "riskier"}
    number |= {"path": "bureau.debt", "code_name": ["no_record", ""], "code": ["−9", ""]}
    form("inputs?new=1").save(number)
    form("inputs?new=1").save({"name": "joined", "type": "date", "required": ""})
    form("inputs?new=1").save({"name": "load", "type": "formula", "formula": "debt / income"})
    form("inputs?input=home").save({"values": "owner\r\nrent\r\n\r\nboat"})
    inputs = bank.get("/draft")["inputs"]
    assert inputs["debt"] == {
        **{"type": "number", "label": "Debt", "min": 0, "unit": "euro", "monotone": "riskier"},
        **{"path": "bureau.debt", "special": {"no_record": -9}},
    }
    assert inputs["joined"] == {"type": "date", "optional": True}
    assert inputs["load"] == {"type": "number", "formula": "debt / income"}
    assert inputs["home"]["values"] == ["owner", "rent", "boat"]
    form("inputs?input=home").save({"type": "number"})
    form("inputs?input=load").save(to="/delete")
    inputs = bank.get("/draft")["inputs"]
    assert (inputs["home"], "load" in inputs) == ({"type": "number"}, False)


@pytest.mark.parametrize("input", ["home", "years", "income"])
def test_a_new_factor_changes_no_points_until_it_is_shaped(bank, form, input):
    before = trial(bank).fuzzy_score
    form("factors?new=1").save({"input": input})
    assert (trial(bank).fuzzy_score, trial(bank).match_index > 0) == (before, True)
    shaped = form(f"factors?factor={input}_points")
    shaped.save({name: "-7" for name in shaped.fields if name.startswith("points.")})
    assert trial(bank).fuzzy_score == before - 7
    form(f"factors?factor={input}_points").save(to="/delete")
    assert bank.get("/draft")["rules"] == offering().rules


def test_a_rules_points_move_alone_and_may_leave_the_range(bank, form):
    bank.edit("IF home IS rent THEN size IS good", "renting")
    before = trial(bank).factors["size"].points
    sizes = form("factors?factor=size")
    sizes.save({f"points.{sizes.fields['rule'].index('small-loan')}": "40"})
    draft = bank.get("/draft")
    assert (before, trial(bank).factors["size"].points) == pytest.approx((15, 40))
    assert draft["factors"]["size"]["terms"]["good"] == {"triangle": [0, 15, 30]}
    assert draft["rules"]["renting"].endswith("IS good")


def test_an_offer_table_takes_bands_and_lists_in_words(bank, form):
    rows = [
        ["a; B", "under 1000", "1"],
        ["", "1000 to 5000", "2"],
        ["any", "5000 or more", "3"],
        ["", "", ""],
    ]
    cells = [cell for row in rows for cell in row]
    form("offers?new=table").save({"name": "fee", "by": ["grade", "amount"], "cell": cells})
    fees = [trial(bank, amount=amount).offer["fee"] for amount in (999, 1000, 4999, 5000)]
    assert fees == [1, 2, 2, 3]
    assert form("offers?offer=fee").fields["cell"] == ["a; B", *cells[1:6], "", *cells[7:9]]


def test_offers_by_formula_and_by_rules_can_use_those_above_them(bank, form):
    form("offers?new=formula").save({"name": "limit", "formula": "income * 10"})
    form("offers?new=rules").save({"name": "term", "value": ["12", "36"]})
    bank.edit("IF income IS high THEN term IS high", "long")
    limit = form("offers?offer=limit")
    assert "move that offer up" in limit.send({"formula": "income * term"}).text
    form("offers?offer=term").save(to="/up")
    limit.save()
    assert trial(bank).offer["limit"] == APPLICATION["income"] * 36


def test_reasons_are_given_as_they_were_worded(bank, form):
    high, rule = anchor("amount") + ".reason_if_high", anchor("over-limit") + ".text"
    form("reasons").save({f"{high}.code": "R9", f"{high}.text": "Too much", rule: 'A "cap"'})
    said = [(each.reason_code, each.text) for each in trial(bank, amount=20000).reasons]
    assert said[:2] == [(None, 'A "cap"'), ("R9", "Too much")]


def test_the_network_can_be_removed_and_brought_back(bank, form):
    settings, before = form("settings"), bank.get("/draft")
    entry = settings.save(to="/network/delete")
    assert "network" not in bank.get("/draft")
    settings.visitor.post(f"{bank.pages}/draft/undo", {"entry": entry, "page": "settings"})
    assert bank.get("/draft") == before


def test_the_strategy_curve_gives_the_shares_that_the_cut_offs_would_get(site, bank):
    editor, book = Visitor(site, "editor"), [application for application, _ in applicants(400)]
    policy = {"approve_from": 540, "decline_below": 530, "min_match": 0.2}
    model = Model(parse_document(bank.get("/draft") | {"policy": policy}))
    decisions = [model.score(application).decision for application in book]
    shares = "".join(
        f"{decisions.count(each) / 400:.1%}" for each in ("approve", "refer", "decline")
    )
    cut_offs = Form(editor, f"{bank.pages}/cutoffs")
    assert "made-up applicants" in cut_offs.send(policy | {"dataset": ""}, "/preview").text
    bank.score_all(book)
    file = bank.upload(400)
    on_file = {"dataset": file, f"{file}.target": "bad", "gain": "1", "loss": "5"}
    for typed, words in (({}, "400 logged applications"), (on_file, "The profit is")):
        shown = text_of(cut_offs.send(typed, "/preview"))
        assert words in shown
        assert f"Assethere540and530{shares}" in shown.replace(" ", "")


@pytest.mark.parametrize(
    ("page", "typed", "to", "words"),
    [
        ("inputs?input=income", {"max": "-1"}, "", "Input “income”, highest value: it is below"),
        ("inputs?input=income", {"min": "1,5"}, "", "Lowest value: write a number"),
        ("inputs?input=income", {"marks": "5"}, "", "marks around a figure: digits"),
        ("inputs?input=income", {"path": "a..b"}, "", "place in the application"),
        ("inputs?input=amount", {}, "/delete", "Rule “large-loan” would no longer work"),
        ("inputs?input=years", {}, "/delete", "The network would no longer work"),
        ("inputs?new=1", {"name": "income"}, "", "There is an input “income” already"),
        ("inputs?new=1", {"name": "a.b", "type": "category"}, "", "Input “a.b”, categories:"),
        ("inputs?new=1", {"name": "x", "type": "formula", "formula": "incme"}, "", "mean “income”"),
        ("factors?factor=affordability", {"corner.0": "900"}, "", "to the right of"),
        ("factors?factor=affordability", {}, "/delete", "Rule “weak” would no longer work"),
        ("inference", {"lambda.poor": "7"}, "", "λ-cut, poor: must be less than or equal to 1"),
        ("inference", {"and": "werners", "and.parameter": "7"}, "", "a number from 0 to 1."),
        ("settings", {"pdo": "0"}, "", "points to double the odds: must be greater than 0"),
        ("settings", {"limit": "0"}, "", "Network, limit, in points: must be greater"),
        ("cutoffs", {"decline_below": "999"}, "", "“Decline below” is above “Approve from”"),
        ("cutoffs", {"approve_from": ""}, "", "Give the score to approve from"),
        ("grades", {"lowest": ["500", "500"]}, "", "Grades: two grades have the same"),
        ("grades", {"was": "B", "grade": "B", "lowest": "5"}, "", "Offer “rate”, row 1 would no"),
        ("offers?offer=rate", {"cell": ["Z", "1"]}, "", "Offer “rate”, row 1: no value “Z”"),
        ("offers?offer=rate", {"cell": ["A", "9%"]}, "", "The offer in row 1: write a number"),
        ("offers?offer=rate", {"by": "income", "cell": ["lots", "1"]}, "", "“1000 to 5000”"),
        ("offers?new=table", {"name": "income", "cell": ["A", "1"]}, "", "an input has this name"),
    ],
)
def test_a_refusal_names_the_field_in_words_and_changes_nothing(bank, form, page, typed, to, words):
    before = bank.current()
    refused = form(page).send(typed, to)
    assert refused.status_code in (409, 422)
    assert words in text_of(refused)
    assert not set("`{_") & set(text_of(refused)), refused.text
    assert "<code>" not in refused.text
    assert bank.current() == before
