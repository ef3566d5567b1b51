"""What a job keeps of the model that it starts from, and what it keeps of the applicants."""

import json

import polars as pl
import pytest

from scorewright import Model
from scorewright.document import parse_document
from scorewright.errors import DataError
from scorewright_service.runtime import job_runner
from scorewright_service.tasks import learning
from scorewright_service.usecases.publishing import publish
from tests.learning.loans import RULES, loans, written
from tests.service.releases.desk import applicants, ok

BOOK = loans(500).with_columns(
    Sex=pl.when(pl.col("arrears") > 0).then(pl.lit("f")).otherwise(pl.lit("m")),
    age=pl.int_range(500) % 50 + 17,
)
SAFE = {"income": 250, "amount": 500, "arrears": 0, "home": "owner", "noise": 0, "age": 40}
CRISP = {
    "limit": RULES["limit"],
    "stretched": "IF burden > 30 THEN REFER",
    "minor": "IF age < 18 THEN DECLINE",
    "income-missing": "IF home IS boat THEN DECLINE",  # an id that learning gives a rule too
}
SETTINGS = {
    "scale": {"points": 700, "odds": 20, "pdo": 40},
    "policy": {"approve_from": 555, "decline_below": 520, "min_match": 0.06},
}


@pytest.fixture(autouse=True)
def no_runner(monkeypatch):
    monkeypatch.setattr(job_runner.JobRunner, "_take_next", lambda self: None)


@pytest.fixture
def guarded(desk):
    inputs = written().document.to_data()["inputs"] | {"age": {"type": "number"}}
    inputs["home"]["values"].append("boat")
    inputs["amount"] |= {"max": 50_000, "special": {"open": -1}}
    training = {"rows": 500, "defaults": 100, "protected": ["sex", "age", "religion"]}
    sections = {"inputs": inputs, "rules": RULES | CRISP, "training": training, **SETTINGS}
    model = written(name=desk.name, locked=["limit", "poor"], **sections)
    publish(desk.database, model.document)
    return desk


def run(desk, frame=BOOK, kind="train", **request):
    """The model and summary that a worker makes of a job."""
    if "dataset" not in request:
        dataset = ok(desk.ann.post("/v1/datasets", content=frame.write_csv()), 201)["id"]
        request |= {"dataset": dataset, "target": "bad"}
    id = desk.start(kind, **request)
    try:
        document, summary = learning.run_job(desk.database, id, progress=lambda *_: None)
    finally:
        ok(desk.ann.post(f"/v1/jobs/{id}/cancellation"))
    return Model(parse_document(json.loads(document))), summary


def test_new_rules_keep_protected_attributes_cut_offs_and_crisp_rules(guarded):
    frame = BOOK.rename({"amount": "Amount"})
    model, summary = run(guarded, frame, learn_rules=True, options={"protected": ["noise"]})
    document, data = model.document, model.document.to_data()
    assert set(document.training.protected) == {"Sex", "age", "religion", "noise"}
    assert set(document.scored_inputs) == {"income", "amount", "arrears", "home"}
    assert {section: data[section] for section in SETTINGS} == SETTINGS
    assert not summary["cut_offs"]["proposed"]
    assert {id: document.rules[id] for id in document.crisp_rules} == CRISP
    assert (document.locked, "superstition" in document.rules) == (("limit",), False)
    assert "income IS MISSING" in [str(rule.condition) for rule in document.fuzzy_rules.values()]
    assert [document.inputs[name].optional for name in ("age", "amount")] == [False, False]
    assert (data["inputs"]["amount"]["max"], document.inputs["amount"].codes) == (50_000, (-1,))
    safe = {name: SAFE[name] for name in document.asked_inputs}
    assert model.score(safe).decision == "approve"
    for change in ({"age": 17}, {"amount": 4001}, {"home": "boat"}):
        assert model.score(safe | change).decision == "decline"
    assert model.score(safe | {"age": 19}).score == model.score(safe | {"age": 66}).score


def test_a_job_may_ask_to_drop_each_of_them(guarded):
    drop = ["protected", "policy", "crisp_rules"]
    model, summary = run(guarded, learn_rules=True, drop=drop, options={"keep_protected": True})
    assert ("Sex" in model.document.inputs, model.document.crisp_rules) == (True, {})
    assert summary["cut_offs"]["proposed"]
    body = {"kind": "train", "dataset": guarded.upload(30), "target": "bad", "drop": drop}
    assert "learn_rules" in ok(guarded.ann.post(f"{guarded.url}/jobs", json=body), 422)["detail"]


def test_a_protected_attribute_inside_an_application_is_stored_as_protected(desk):
    training = {"rows": 500, "defaults": 100, "protected": ["Sex", "age"]}
    publish(desk.database, written(name=desk.name, training=training).document)
    desk.server.service.models.catch_up()
    plain = {name: SAFE[name] for name in written().document.asked_inputs}
    usual, sent = desk.score_all([plain, plain | {"sex": "f", "age": 40}])
    assert sent["score"] == usual["score"]
    stored = ok(desk.ann.get(f"/v1/decisions/{sent['decision_id']}"))
    assert (stored["application"], stored["protected"]) == (plain, {"age": 40, "sex": "f"})


def test_an_approval_rate_moves_the_cut_offs_alone(guarded):
    model, summary = run(guarded, learn_rules=True, options={"approval_rate": 0.4})
    assert summary["cut_offs"]["approved"] == pytest.approx(0.4, abs=0.01)
    assert (model.document.policy.min_match, model.document.scale.pdo) == (0.06, 40)


def test_a_crisp_rule_without_its_column_stops_the_job(guarded):
    with pytest.raises(DataError, match=r"(?s)no column `age`.*crisp rules"):
        run(guarded, BOOK.drop("age"), learn_rules=True)


@pytest.mark.parametrize("kind", ["train", "tune", "recalibrate"])
def test_every_other_job_keeps_protected_attributes_out_of_the_score(guarded, kind):
    more = ["Sex"] if kind == "train" else []
    model, _ = run(guarded, kind=kind, options={"protected": more})
    assert {name.lower() for name in model.document.training.protected} == {
        "sex",
        "age",
        "religion",
    }
    assert "age" not in model.document.scored_inputs


@pytest.mark.parametrize("homes", [("owner", "N/A"), ("?", "null"), ("1", "02")], ids=str)
def test_a_logged_category_is_learned_as_it_was_sent(desk, homes):
    applications, outcomes = zip(*applicants(200), strict=True)
    for row, application in enumerate(applications):
        application["home"] = homes[row % 2]
    for result, defaulted in zip(desk.score_all(applications), outcomes, strict=True):
        desk.record_outcome(result, defaulted)
    dataset = ok(desk.ann.post("/v1/datasets/from-log", json={"model": desk.name}), 201)["id"]
    model, _ = run(desk, dataset=dataset, learn_rules=True)
    assert model.document.training.inputs["home"].categories == dict.fromkeys(homes, 100)
    assert model.score(applications[1]).warnings == []


def test_no_value_that_a_few_applicants_share_is_listed(desk):
    frame = loans(1000)
    homes = frame["home"].scatter(range(4), "with Ann Marker").scatter(range(4, 9), "boat")
    model, summary = run(desk, frame.with_columns(homes), learn_rules=True)
    assert model.document.inputs["home"].values == ("boat", "owner", "parents", "rent")
    assert "marker" not in (str(summary) + model.document.canonical_json()).lower()
    assert "unlisted_values" in [note["code"] for note in summary["notes"]]


def test_a_job_takes_the_limit_and_the_directions(desk):
    options = {"network_limit": 15, "free": ["amount"], "exclude": ["age", "Sex"]}
    model, summary = run(desk, learn_rules=True, options=options)
    assert model.document.network_limit == summary["network_limit"] == 15
    assert (summary["directions"]["income"], "amount" in summary["directions"]) == ("safer", False)
    body = {"kind": "train", "dataset": desk.upload(30), "target": "bad"}
    body["options"] = options | {"network_share": 0.5}
    assert "not both" in ok(desk.ann.post(f"{desk.url}/jobs", json=body), 422)["detail"]


def test_a_summary_quotes_no_applicants_own_text(desk):
    frame = loans(500).cast(pl.String)
    frame = frame.with_columns(
        frame["bad"].scatter(0, "Ann Marker died"),
        frame["noise"].scatter([1, 2, 3], "ask Ann Marker"),
    )
    model, summary = run(desk, frame, learn_rules=True, bad="1")
    assert "marker" not in (str(summary) + model.document.canonical_json()).lower()
