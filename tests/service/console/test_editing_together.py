"""Several editors at once: conflicts and undoing, for every kind of part."""

from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import getitem

import pytest

from scorewright_service.console.formatting import anchor
from scorewright_service.console.links import model_link
from scorewright_service.usecases.publishing import publish
from tests.document.test_renaming import offering
from tests.service.console.browsing import on_both_databases
from tests.service.console.forms import Form
from tests.service.console.visitor import Visitor, awkward, text_of
from tests.service.releases.desk import ok

LOW, SIZE = anchor("income") + ".reason_if_low", anchor("size")
RULE = "IF income IS low THEN affordability IS poor WITH 0.%s"
# A page, a field, what to type there for 1 or 2, and where the draft keeps it.
PARTS = [
    ("rules/editor?id=low-income", "rule", RULE, "rules low-income"),
    ("factors?factor=affordability", "points.0", "-5%s", "factors affordability terms poor"),
    ("factors?factor=affordability", "points.1", "5%s", "factors affordability terms good"),
    ("factors?factor=size", "corner.0", "110%s", "inputs amount terms large"),
    ("inputs?input=income", "label", "Pay %s", "inputs income label"),
    ("inputs?input=income", "max", "900%s", "inputs income max"),
    ("terms?input=income", "number.0", ["5%s", "200"], "inputs income terms low"),
    ("terms?input=income", "number.1", ["7%s", "200"], "inputs income terms high"),
    ("inference", "alpha", "0.0%s", "inference alpha_cut"),
    ("inference", f"{SIZE}.lambda", "0.9%s", "factors size lambda_cut"),
    ("settings", "base_points", "56%s", "base_points"),
    ("settings", "limit", "2%s", "network limit"),
    ("settings", "pdo", "3%s", "scale pdo"),
    ("cutoffs", "approve_from", "57%s", "policy approve_from"),
    ("cutoffs", "decline_below", "51%s", "policy decline_below"),
    ("grades", "lowest", ["59%s", "500"], "grades A"),
    ("grades", "lowest", ["580", "49%s"], "grades B"),
    ("offers?offer=rate", "cell", ["A", "%s", "B", "9"], "offers rate table"),
    ("offers?offer=rate", "label", "Rate %s", "offers rate label"),
    ("reasons", f"{LOW}.code", "C%s", "inputs income reason_if_low code"),
    ("reasons", f"{LOW}.text", "Text %s", "inputs income reason_if_low text"),
]


def typed(part, digit):
    _, name, text, _ = part
    texts = text if isinstance(text, list) else [text]
    return {name: [each.replace("%s", str(digit)) for each in texts]}


def value(draft, part):
    try:
        return reduce(getitem, part[-1].split(), draft)
    except KeyError:
        return None


@pytest.fixture
def pair(host, bank):
    publish(bank.database, offering().replace(name=bank.name))
    return Visitor(host, "editor", "eve"), Visitor(host, "editor", "fay")


def undo(bank, visitor, entry):
    return visitor.post(f"{bank.pages}/draft/undo", {"entry": entry, "page": "rules"})


@on_both_databases
def test_edits_of_different_parts_all_stay_and_each_is_undone_alone(bank, pair):
    start, text = bank.get("/draft"), bank.get("/draft/status")["content_hash"]
    forms = [Form(pair[0], f"{bank.pages}/{part[0]}") for part in PARTS]
    with ThreadPoolExecutor(4) as pool:
        entries = list(pool.map(lambda form, part: form.save(typed(part, 1)), forms, PARTS))
    edited = bank.get("/draft")
    assert [part for part in PARTS if value(edited, part) == value(start, part)] == []
    for done, entry in enumerate(entries, 1):
        assert undo(bank, pair[0], entry).is_success
        now = bank.get("/draft")
        expected = [value(start if at < done else edited, part) for at, part in enumerate(PARTS)]
        assert [value(now, part) for part in PARTS] == expected
    assert bank.get("/draft/status")["content_hash"] == text


@on_both_databases
def test_edits_of_the_same_part_conflict_until_the_second_editor_has_seen_the_first(bank, pair):
    for part in PARTS:
        first, second = (Form(each, f"{bank.pages}/{part[0]}") for each in pair)
        entry = first.save(typed(part, 1))
        theirs = value(bank.get("/draft"), part)
        refused = second.send(typed(part, 2))
        assert refused.status_code == 412, part
        assert not set("`{_") & set(text_of(refused)), text_of(refused)
        assert value(bank.get("/draft"), part) == theirs
        second.save()
        mine = value(bank.get("/draft"), part)
        assert mine != theirs
        assert "Not undone" in undo(bank, pair[0], entry).text
        assert value(bank.get("/draft"), part) == mine


@on_both_databases
def test_of_simultaneous_edits_of_one_part_exactly_one_is_saved(bank, pair):
    forms = [Form(pair[0], f"{bank.pages}/settings") for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda form, n: form.send({"base_points": n}), forms, range(4))
    statuses = [answer.status_code for answer in answers]
    assert sorted(statuses) == [200, 412, 412, 412]
    assert bank.get("/draft")["base_points"] == statuses.index(200)


def test_only_its_author_undoes_a_change_and_a_deleted_rule_comes_back_in_its_place(bank, pair):
    eve, fay = pair
    ok(bank.send("PUT", "/draft/settings/locked", ["large-loan"]))
    rules = list(bank.get("/draft")["rules"])
    entry = Form(eve, f"{bank.pages}/rules/editor?id=large-loan").save(to="/delete")
    bank.edit("IF amount > 9 THEN REFER", "later")
    assert undo(bank, fay, entry).status_code == 403
    assert undo(bank, eve, 10**6).status_code == 404
    assert undo(bank, eve, entry).is_success
    draft = bank.get("/draft")
    assert (list(draft["rules"]), draft["locked"]) == ([*rules, "later"], ["large-loan"])


@pytest.mark.parametrize(
    ("page", "name", "mine", "theirs", "both", "undone"),
    [
        (
            *("offers?offer=rate", "cell", ["a", "4", "A; B", "9"], ["a", "5", "A; B", "8"]),
            *([["a", 4], [["A", "B"], 8]], [["a", 5], [["A", "B"], 8]]),
        ),
        (
            *("inputs?input=home", "values", "owner\nrent\nboat", "owner\nflat\nrent\nFalse"),
            *(["owner", "flat", "rent", "boat"], ["owner", "flat", "rent", "False"]),
        ),
    ],
)
def test_rows_of_a_table_and_categories_count_one_by_one(
    bank, pair, page, name, mine, theirs, both, undone
):
    def listed():
        draft = bank.get("/draft")
        return draft["offers"]["rate"]["table"] if name == "cell" else draft["inputs"]["home"][name]

    first, second = (Form(each, f"{bank.pages}/{page}") for each in pair)
    second.save({name: theirs})
    entry = first.save({name: mine})
    assert listed() == both
    assert undo(bank, pair[0], entry).is_success
    assert listed() == undone


def test_two_people_may_each_add_the_first_entry(site, bank):
    eve = Visitor(site, "editor")
    forms = [Form(eve, f"{bank.pages}/grades") for _ in "AB"]
    first = forms[0].save({"was": "", "grade": "A", "lowest": "600"})
    forms[1].save({"was": "", "grade": "B", "lowest": "500"})
    assert undo(bank, eve, first).is_success
    assert bank.get("/draft")["grades"] == {"B": 500}


def test_a_renaming_takes_along_what_a_colleague_did_meanwhile(bank, pair):
    mine, theirs = (Form(each, f"{bank.pages}/terms?input=income") for each in pair)
    theirs.save({"number.0": ["50", "200"]})
    bank.edit("IF income IS low THEN size IS poor", "theirs")
    entry = mine.save({"name.0": "small"})
    draft = bank.get("/draft")
    assert draft["inputs"]["income"]["terms"]["small"] == {"falling": [50, 200]}
    assert draft["rules"]["theirs"] == "IF income IS small THEN size IS poor"
    assert "has been removed" in theirs.send({"number.0": ["40", "200"]}).text
    assert undo(bank, pair[0], entry).is_success
    assert list(bank.get("/draft")["inputs"]["income"]["terms"]) == ["low", "high"]


@pytest.mark.parametrize("page", ["inputs?input=home", "factors?factor=size", "offers?offer=rate"])
def test_deleting_what_a_colleague_changed_asks_and_so_does_the_reverse(bank, pair, page):
    deleting, editing = (Form(each, f"{bank.pages}/{page}") for each in pair)
    editing.save({"label": "Theirs"})
    asked = deleting.send(to="/delete")
    assert (asked.status_code, "Label: Theirs" in asked.text) == (412, True)
    Form(pair[0], f"{bank.pages}/{page}").save(to="/delete")
    assert editing.send({"label": "Again"}).status_code in (404, 412)


@pytest.mark.parametrize("kind", ["output", "factors", "offers"])
def test_saving_an_untouched_form_changes_nothing(site, kind):
    document = offering() if kind == "offers" else awkward(factors=kind == "factors")
    document = document.replace(name=f"untouched {kind}")
    publish(site.service.database, document)
    editor, name = Visitor(site, "editor"), document.name
    addresses = [model_link(name, page) for page in ("settings", "cutoffs", "grades", "reasons")]
    addresses.append(model_link(name, "inference"))
    for page, key, names in [
        ("inputs", "input", document.inputs),
        ("terms", "input", document.inputs),
        ("terms", "output", document.blocks | document.offer_blocks),
        ("factors", "factor", document.factors),
        ("offers", "offer", document.offers),
        ("rules/editor", "id", document.rules),
    ]:
        addresses += [model_link(name, *page.split("/"), **{key: each}) for each in names]
    assert [each for each in addresses if Form(editor, each).save() != "nothing"] == []
