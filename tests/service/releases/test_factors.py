"""A model with factors and an adjustment, through the API."""

import csv
import io

import jsonschema
import pytest

from scorewright_service.usecases.replay_differences import differing_fields
from tests.service.releases.desk import ok
from tests.service.releases.factor_model import publish_factors


@pytest.fixture
def points(desk):
    return publish_factors(desk)


def test_a_harsher_term_and_more_base_points_reach_the_score(points):
    before = points.score(income=50)["score"]
    ok(points.send("PUT", "/draft/factors/affordability/terms/poor", {"singleton": -50}))
    ok(points.send("PUT", "/draft/settings/base_points", 553))
    changed = {change["name"] for change in points.get("/draft/status")["changes"]}
    assert changed == {"affordability.poor", "base_points"}
    points.release()
    assert points.score(income=50)["score"] == pytest.approx(before - 7)


def test_a_factor_is_added_and_is_removed_once_no_rule_concludes_it(points):
    factor, path = {"terms": {"poor": {"singleton": -5}}}, "/draft/factors/own/rent"
    assert ok(points.send("PUT", path, factor), 201) == points.get(path) == factor
    ok(points.send("PUT", f"{path}/terms/good", {"singleton": 5}), 201)
    ok(points.send("DELETE", path), 204)
    assert "did you mean" in ok(points.ann.get(f"{points.url}/draft/factors/sise"), 404)["detail"]
    assert "large-loan" in points.send("DELETE", "/draft/factors/size").text


def test_the_networks_limit_is_changed_but_never_removed(points):
    path = "/draft/settings/network_limit"
    assert points.get(path) == 10
    assert ok(points.send("PUT", path, 2)) == 2
    points.release()
    assert points.score(income=0)["adjustment"] == -2
    ok(points.send("PUT", path, 0), 422)
    null = points.ann.put(points.url + path, content="null", headers=points.current())
    for refused in null, points.send("DELETE", path):
        assert "needs a limit" in ok(refused, 422)["errors"][0]["message"]


def test_parts_of_the_other_kind_of_model_are_refused_with_the_cause(desk):
    assert desk.get("/draft/settings/network_limit") is None
    assert "no network that adjusts" in desk.send("PUT", "/draft/settings/network_limit", 5).text
    assert "one `output`" in ok(desk.send("PUT", "/draft/factors/size", {}), 404)["detail"]
    publish_factors(desk)
    for method in ("GET", "PUT", "DELETE"):
        refused = desk.send(method, "/draft/output/terms/low", {"singleton": 1})
        assert "has factors" in ok(refused, 404)["detail"]


def test_a_decision_is_documented_replayed_and_exported(desk):
    plain, scored = desk.score(), publish_factors(desk).score(income=70)
    assert scored["reasons"][0]["reason_code"] == "R07"
    document = desk.ann.get("/openapi.json").json()
    for answer in plain, scored:
        path = f"/v1/decisions/{answer['decision_id']}"
        for name, body in ("Decision", answer), ("LoggedDecision", ok(desk.ann.get(path))):
            schema = document["components"]["schemas"][name]
            jsonschema.validate(body, schema | {"additionalProperties": False} | document)
        assert ok(desk.ann.post(f"{path}/replay"))["identical"]
    assert differing_fields(scored | {"factors": {}}, scored) == ["factors"]
    export = desk.ann.get(f"/v1/decisions/export?format=csv&model={desk.name}").text
    rows = {row["decision_id"]: row for row in csv.DictReader(io.StringIO(export, newline=""))}
    assert rows[plain["decision_id"]]["adjustment"] == ""
    assert float(rows[scored["decision_id"]]["adjustment"]) == scored["adjustment"] < 0
