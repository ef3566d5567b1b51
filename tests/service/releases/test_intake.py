"""A model with dates, paths and other fields, wherever the service uses its inputs."""

import csv
import json
from datetime import date, timedelta

import numpy as np
import pytest

import scorewright
from scorewright.document import parse_document
from scorewright_service.store.schema import now
from scorewright_service.usecases.publishing import publish
from tests.scoring.test_dates import tenure
from tests.service.console.visitor import PAGES, Visitor, field, text_of
from tests.service.releases.desk import ok

INCOME = {
    "type": "number",
    "path": "applicant.income",
    "changeable": True,
    "terms": {"low": {"falling": [0, 100]}},
}
RULES = {"poor": "IF income < 10 THEN DECLINE", "minor": "IF tenure < 1 THEN REFER"}


def document(name, **more):
    joined = {"type": "date", "path": "applicant.since"}
    data = tenure(rules=RULES, joined=joined, income=INCOME)
    return parse_document(data | {"name": name, "other_fields": "ignore", **more})


def sent(since="2010-06-01", income=50, **more):
    applicant = {"since": since, "income": income, "name": "Marker"}
    return {"application": {"applicant": applicant, "channel": "web"}, **more}


@pytest.fixture
def dated(desk):
    publish(desk.database, document(desk.name))
    desk.server.service.models.catch_up()
    return desk


def score(desk, item, status=200):
    return ok(desk.ann.post(f"{desk.url}/score", json=item), status)


def test_the_day_is_logged_and_used_again(dated):
    answer = score(dated, sent(income=5, as_of="2016-06-01"))
    assert (answer["score"], answer["as_of"]) == (560, "2016-06-01")
    url = f"/v1/decisions/{answer['decision_id']}"
    assert ok(dated.ann.post(f"{url}/replay"))["identical"]
    inputs = ok(dated.ann.get(f"{url}/explanation"))["inputs"]
    assert [each["value"] for each in inputs] == ["2010-06-01", 6, 5]
    [remedy] = ok(dated.ann.get(f"{url}/remedies"))["remedies"]
    assert (remedy["text"], remedy["score"]) == ("Raise `income` from 5 to 10.", 560)
    assert score(dated, sent())["as_of"] == now().date().isoformat()
    assert score(dated, sent(as_of="1/6/2016"), 422)["errors"][0]["field"] == "as_of"


def test_impact_and_shadow_use_each_decision_s_day_and_follow_a_moved_input(dated):
    score(dated, sent(as_of="2011-06-01"))
    moved = document(dated.name)
    publish(dated.database, moved.replace(inputs=moved.inputs | {"joined": {"type": "date"}}))
    ok(dated.activate(2))
    ok(dated.send("PUT", "/challenger", {"version": 3}))
    assert score(dated, sent(as_of="2011-06-01"))["decision"] == "decline"
    impact, shadow = (ok(dated.send("POST", f"/versions/3/{way}")) for way in ("impact", "shadow"))
    assert [(each["rows"], each["flipped"]) for each in (impact, shadow)] == [(2, 0), (1, 0)]
    # Version 3 has been active, so to return to it is a rollback, which breaks no caller.
    assert not any("applicant.since" in note for note in impact["notes"])
    draft = moved.replace(inputs=moved.inputs | {"joined": {"type": "date"}})
    ok(dated.send("PUT", "/draft", json.loads(draft.canonical_json())))
    assert "no longer at `applicant.since`" in ok(dated.send("POST", "/draft/impact"))["notes"][0]
    ok(dated.activate(3))
    answer = score(dated, sent(as_of="2011-06-01"))
    assert (answer["version"], answer["decision"]) == (3, "decline")


@pytest.mark.parametrize("metadata", [{"z": [1.5, None], "a": "=Marker é"}, 0, "", False, []])
def test_metadata_is_returned_stored_and_erased(desk, metadata):
    item = {"application": {"income": 190, "amount": 800, "home": "owner"}, "metadata": metadata}
    answer = score(desk, item)
    url = f"/v1/decisions/{answer['decision_id']}"
    assert answer["metadata"] == ok(desk.ann.get(url))["metadata"] == metadata
    assert "as_of" not in answer
    assert ok(desk.ann.post(f"{url}/replay"))["identical"]
    export = desk.ann.get("/v1/decisions/export", params={"model": desk.name, "format": "csv"})
    assert json.loads(next(csv.DictReader(export.text.splitlines()))["metadata"]) == metadata
    ok(desk.ann.post("/v1/erasures", json={"decision_id": answer["decision_id"]}), 201)
    assert "metadata" not in ok(desk.ann.get(url))


def test_what_is_too_large_fails_its_item_alone(dated):
    wide = sent()
    wide["application"]["scan"] = "x" * 2**20
    items = [sent(metadata="x" * 16_383), sent(metadata="x" * 16_382), sent(metadata="\0"), wide]
    results = ok(dated.ann.post(f"{dated.url}/score/batch", json={"items": items}))["results"]
    fields = [each["error"]["errors"][0]["field"] if "error" in each else "" for each in results]
    assert fields == ["metadata", "", "metadata", "application"]


def test_the_log_trains_on_each_loan_s_own_day_and_on_no_ignored_field(dated):
    random, items, outcomes = np.random.default_rng(0), [], []
    for _ in range(150):
        day, years = date(2005, 1, 1) + timedelta(int(random.integers(900))), random.integers(5, 10)
        since, income = day - timedelta(int(years) * 366), int(random.integers(20, 200))
        items.append(sent(since.isoformat(), income, as_of=day.isoformat()))
        outcomes.append(bool(random.random() < 1.3 - years / 12 - income / 400))
    results = ok(dated.ann.post(f"{dated.url}/score/batch", json={"items": items}))["results"]
    for result, defaulted in zip(results, outcomes, strict=True):
        dated.record_outcome(result, defaulted)
    dataset = ok(dated.ann.post("/v1/datasets/from-log", json={"model": dated.name}), 201)["id"]
    assert "A date, which only formulas read" in dated.ann.get(f"{dated.url}/report").text
    for learn_rules in (False, True):
        options = {"network_limit": 0}
        job = dated.ended(
            dated.start("train", dataset=dataset, learn_rules=learn_rules, options=options)
        )
        assert job["state"] == "succeeded", job
        model = scorewright.load(dated.get("/draft"))
        assert model.document.inputs.keys() == {"joined", "tenure", "income"}
        assert model.document.training.inputs["tenure"].span == (5, 9)
        assert model.score(sent()["application"]).score
    assert dated.get("/monitoring")["volumes"]["decisions"] == 150


def test_the_console_shows_and_tries_it(dated):
    answer = score(dated, sent(as_of="2016-06-01", metadata={"branch": "<b>7"}))
    visitor, pages = Visitor(dated.server, "admin", dated.name), f"/console/models/{dated.name}"
    for page in (*PAGES, "versions/2"):
        assert visitor.get(f"{pages}/{page}").status_code == 200, page
    assert visitor.get(f"{pages}/plot?across=joined").status_code == 404
    since = date.fromisoformat(
        field(visitor.get(f"{pages}/try?example=Typical"), "input.applicant.since")
    )
    assert (now().date() - since).days // 366 in (4, 5)
    typed = {"input.applicant.since": "2010-06-01", "input.applicant.income": "50"}
    assert "570" in text_of(visitor.post(f"{pages}/try", typed | {"as_of": "2017-06-01"}))
    shown = text_of(visitor.get(f"/console/decisions/{answer['decision_id']}"))
    assert all(part in shown for part in ("2010-06-01", "2016-06-01", "<b>7"))
