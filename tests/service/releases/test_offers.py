"""Grades and offers over HTTP: scored, logged, replayed, drafted and shown."""

import csv
import io
import json

import pytest

from scorewright.document import parse_document
from scorewright_service.errors import Conflict
from scorewright_service.governance.merging import merge
from tests.lending import AS_OF, BY_HAND, application, loan
from tests.service.console.visitor import Visitor
from tests.service.releases.desk import ok


@pytest.fixture
def answers(desk):
    ok(desk.send("PUT", "/draft", loan(name=desk.name)))
    desk.release()
    items = [{"application": application(*given), "as_of": AS_OF} for given, _ in BY_HAND]
    return ok(desk.ann.post(f"{desk.url}/score/batch", json={"items": items}))["results"]


def test_the_example_is_answered_logged_replayed_and_exported(desk, answers):
    for answer, (_, wanted) in zip(answers, BY_HAND, strict=True):
        offers = answer["offer"].values() if answer["offer"] else [None] * 3
        assert (answer["decision"], answer["score"], answer["grade"], *offers) == wanted
        url = f"/v1/decisions/{answer['decision_id']}"
        assert ok(desk.ann.get(url)).items() >= answer.items()
        assert ok(desk.ann.post(f"{url}/replay"))["identical"]
        assert len(ok(desk.ann.get(f"{url}/explanation"))["offers"]) == 3
    text = desk.ann.get("/v1/decisions/export", params={"model": desk.name, "format": "csv"}).text
    rows = {row["decision_id"]: row for row in csv.DictReader(io.StringIO(text))}
    for answer in answers:
        row = rows[answer["decision_id"]]
        assert row["grade"] == (answer["grade"] or "")
        assert json.loads(row["offer"] or "null") == answer["offer"]
    schema = ok(desk.ann.get("/openapi.json"))["components"]["schemas"]["Decision"]
    assert {"grade", "offer"} <= schema["properties"].keys() - set(schema["required"])


def test_a_model_gets_its_first_grades_and_offers_part_by_part(desk):
    desk.score()
    ok(desk.send("PUT", "/draft/settings/grades", {"B": 0, "A": 9000}))
    assert list(desk.get("/draft/settings/grades")) == ["A", "B"]
    rate = {"by": ["grade"], "table": [["A", 5], ["B", 9]]}
    assert ok(desk.send("PUT", "/draft/offers/rate", rate), 201) == rate
    ok(desk.send("PUT", "/draft/offers/fee", {"terms": {"low": {"singleton": 1}}}), 201)
    ok(desk.send("PUT", "/draft/offers/fee/terms/low", {"singleton": 20}))
    desk.edit("IF rate > 5 THEN fee IS low", "fee")
    assert "circle" in desk.send("PUT", "/draft/offers/rate", {"formula": "fee"}).text
    assert desk.send("DELETE", "/draft/settings/grades").status_code == 422
    impact = ok(desk.ann.post(f"{desk.url}/draft/impact"))
    assert impact["grades"] == [{"before": None, "after": "B", "rows": 1, "share": 1}]
    desk.release()
    assert desk.score()["offer"] == {"rate": 9, "fee": 20}
    assert desk.send("DELETE", "/draft/offers/nope").status_code == 404


def test_the_console_shows_them(desk, answers):
    visitor, base = Visitor(desk.server, "admin"), f"/console/models/{desk.name}"
    shown = visitor.get(f"/console/decisions/{answers[4]['decision_id']}").text
    assert all(text in shown for text in ('id="grade">B<', "1,300", "Row 2 of its table"))
    declined = visitor.get(f"/console/decisions/{answers[7]['decision_id']}").text
    assert "none is made on a decline" in declined
    assert "weak" in visitor.get(f"{base}/rules").text
    ok(desk.send("PUT", "/draft/settings/grades", {"A": 560, "B": 550, "C": 520}))
    assert "B → A" in visitor.get(f"{base}/release/impact").text
    for page in ("try", "rules/findings", "terms", "inference", "plot", "release", "monitoring"):
        assert visitor.get(f"{base}/{page}").status_code == 200, page


def test_a_job_merges_with_edits_to_other_offers():
    def with_offers(**formulas):
        return parse_document(loan(offers={n: {"formula": f} for n, f in formulas.items()}))

    merged = merge(with_offers(), with_offers(fee="5"), with_offers(limit="9"))
    assert merged.offers == with_offers(fee="5", limit="9").offers
    with pytest.raises(Conflict, match="the offer `limit`"):
        merge(with_offers(), with_offers(limit="5"), with_offers(limit="9"))
