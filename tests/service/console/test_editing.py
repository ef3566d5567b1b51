import json

import pytest

from tests.service.console.visitor import Visitor, field, text_of
from tests.service.releases.desk import STRICTER


@pytest.fixture
def editor(site):
    return Visitor(site, "editor")


def etag(bank):
    return {"etag": bank.current()["If-Match"].strip('"')}


def opened(visitor, address):
    return {"base": field(visitor.get(address), "base")}


def terms(*rows):
    """The fields of the terms' form, from (name, shape, numbers)."""
    fields = {"shape": [json.dumps(shape) for _, shape, _ in rows]}
    for index, (name, _, numbers) in enumerate(rows):
        fields |= {f"name.{index}": name, f"number.{index}": numbers}
    return fields


def test_a_new_rule_never_replaces_one_of_its_name(bank, editor):
    new = {"new": 1, "rule": STRICTER}
    assert editor.post(f"{bank.pages}/rules", new | {"id": " ordinary"}).status_code == 409
    assert editor.post(f"{bank.pages}/rules", new | {"id": "strict"}).is_success
    form = {"id": "ordinary"} | opened(editor, f"{bank.pages}/rules/editor?id=ordinary")
    assert editor.post(f"{bank.pages}/rules/delete", form).is_success
    assert {"strict", "ordinary"} & bank.get("/draft")["rules"].keys() == {"strict"}


def test_an_error_is_marked_where_it_is(bank, editor):
    typed = {"id": "a", "rule": "IF income IS hihg THEN risk IS low"}
    assert "<mark>hihg</mark>" in editor.post(f"{bank.pages}/rules/preview", typed).text


def test_a_finding_stands_beside_its_rule(bank, editor):
    bank.edit("IF income IS low AND income IS high THEN risk IS low", id="never")
    *_, others, last = editor.get(f"{bank.pages}/rules/findings").text.split("hx-swap-oob")
    assert "“never”" in last
    assert "“never”" not in others


def test_a_preview_changes_nothing_and_saving_keeps_any_shape(bank, editor):
    before, bell = etag(bank), {"bell": {"width": 1, "slope": 1, "centre": 1}}
    form = {"input": "amount"} | opened(editor, f"{bank.pages}/terms?input=amount")
    form |= terms(("large", bell, ["3000", "2", "9000"]))
    assert "As set here" in editor.post(f"{bank.pages}/terms/preview", form).text
    assert etag(bank) == before
    editor.post(f"{bank.pages}/terms", form)
    saved = bank.get("/draft")["inputs"]["amount"]["terms"]
    assert saved == {"large": {"bell": {"width": 3000, "slope": 2, "centre": 9000}}}


def test_the_terms_of_a_rule_blocks_output_are_saved_to_it(bank, editor):
    output = bank.get("/draft")["output"]
    page = editor.get(f"{bank.pages}/terms?output={output['name']}")
    assert field(page, "output") == output["name"]
    shapes = {name: [10 * n, 10 * n + 5, 10 * n + 10] for n, name in enumerate(output["terms"])}
    form = {"output": output["name"], "base": field(page, "base")}
    form |= terms(*((name, {"triangle": at}, list(map(str, at))) for name, at in shapes.items()))
    assert "As set here" in editor.post(f"{bank.pages}/terms/preview", form).text
    assert (
        f"output={output['name']}"
        in editor.post(f"{bank.pages}/terms", form).headers["hx-redirect"]
    )
    saved = bank.get("/draft")["output"]["terms"]
    assert saved == {name: {"triangle": at} for name, at in shapes.items()}


def test_a_group_of_values_can_be_added(bank, editor):
    rows = editor.post(f"{bank.pages}/terms/rows", {"input": "home", "add": "group"})
    form = terms(("settled", json.loads(field(rows, "shape")), ["1", "0", "0.5"]))
    editor.post(f"{bank.pages}/terms", {"input": "home", **form})
    saved = bank.get("/draft")["inputs"]["home"]["terms"]
    assert saved == {"settled": {"values": {"owner": 1, "False": 0.5}}}


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (
            [("large", ["9", "1"])],
            "Input “amount”, term “large”: corners must run from left to right",
        ),
        ([("large", ["1,5", "9"])], "Term “large”, zero up to: write a number"),
        ([("large", ["1"])], "lacks"),
        ([("large", ["1", "9"])] * 2, "name of its own"),
        ([], "Rule “stretched” would no longer work: no term “large” on “amount”."),
    ],
)
def test_bad_terms_are_refused_with_the_cause(bank, editor, rows, words):
    form = terms(*((name, {"rising": [0, 1]}, numbers) for name, numbers in rows))
    form |= opened(editor, f"{bank.pages}/terms?input=amount")
    response = editor.post(f"{bank.pages}/terms", {"input": "amount", **form})
    assert response.status_code == 422
    assert words in text_of(response)


def test_lambda_and_the_operator_are_previewed_and_saved(bank, editor):
    form = {"and": "werners", "and.parameter": "0.4", "lambda": "0.3", "input": "income"}
    assert "As set here" in editor.post(f"{bank.pages}/inference/preview", form).text
    editor.post(f"{bank.pages}/inference", form)
    assert bank.get("/draft")["inference"] == {"and": {"werners": 0.4}, "lambda_cut": 0.3}


def test_the_use_cases_refuse_what_the_pages_do_not_offer(site, bank):
    approver, author = Visitor(site, "approver"), Visitor(site, "admin", "ann")
    edit = {"id": "comfortable", "rule": STRICTER}
    edit |= opened(author, f"{bank.pages}/rules/editor?id=comfortable")
    assert ">Edit<" not in approver.get(f"{bank.pages}/rules").text
    assert approver.post(f"{bank.pages}/rules", edit).status_code == 403
    author.post(f"{bank.pages}/rules", edit)
    assert STRICTER in text_of(approver.get(f"{bank.pages}/release"))
    version = author.post(f"{bank.pages}/versions", etag(bank)).headers["hx-redirect"]
    assert "someone else must approve" in author.get(version).text
    assert author.post(f"{version}/approval").status_code == 403
    assert approver.post(f"{version}/activation").status_code == 409
