import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from importlib.metadata import version

import pytest

from scorewright import Model
from scorewright_service.store import decisions
from scorewright_service.usecases.publishing import publish
from scorewright_service.usecases.scoring import SLICE_ITEMS
from tests.service.harness import APPLICATION, BATCH, SCORE, count, item, loan


def applications(number):
    draw = random.Random(1)
    return [
        {
            "income": draw.uniform(0, 250),
            "amount": float(draw.randrange(16000)),
            "home": draw.choice(["owner", "rent", "False", "boat"]),
        }
        for _ in range(number)
    ]


def result_of(answer):
    return {k: v for k, v in answer.items() if k not in ("decision_id", "model", "version")}


def test_single_batch_and_library_agree_to_the_bit(server):
    client, model = server.client("scorer"), Model(loan())
    rows = applications(2 * SLICE_ITEMS + 1)
    expected = [model.score(row).to_dict() for row in rows]
    batch = client.post(BATCH, json={"items": [{"application": row} for row in rows]})
    with ThreadPoolExecutor(8) as threads:
        singles = threads.map(lambda row: client.post(SCORE, json={"application": row}), rows[:60])
    assert [result_of(answer) for answer in batch.json()["results"]] == expected
    assert [result_of(single.json()) for single in singles] == expected[:60]
    assert {result["decision"] for result in expected} == {"approve", "refer", "decline"}
    assert count(server.service.database, decisions.table) == len(rows) + 60


def test_a_decision_reads_back_as_it_was_sent(server):
    client = server.client("scorer", "origination")
    sent = item(home='ü\t"\\N\n😀') | {"reference": "Ä-1\\", "protected": {"sex": "f", "age": 41}}
    before = datetime.now(UTC)
    answer = client.post(SCORE, json=sent)
    logged = client.get(f"/v1/decisions/{answer.json()['decision_id']}")
    assert logged.content.startswith(answer.content[:-1])
    logged = logged.json()
    assert before <= datetime.fromisoformat(logged.pop("decided_at")) <= datetime.now(UTC)
    assert logged == answer.json() | sent | {
        "caller": "origination",
        "release": version("scorewright"),
        "final_decision": "refer",
    }
    assert (logged["model"], logged["version"]) == ("loan", 1)


def test_who_may_read_a_decision(shared_server):
    answer = shared_server.client("scorer", "one").post(
        SCORE, json=item() | {"protected": {"a": 1}}
    )
    path = f"/v1/decisions/{answer.json()['decision_id']}"
    assert shared_server.client("scorer", "another").get(path).status_code == 403
    assert shared_server.client("scorer", "one").get(path).status_code == 200
    assert shared_server.client("auditor").get(path).json()["protected"] == {"a": 1}
    assert shared_server.client("underwriter").get(path).json()["protected"] is None
    assert shared_server.client("auditor").get(path + "0").status_code == 404


def test_protected_attributes_never_reach_the_model(scorer):
    plain = scorer.post(SCORE, json=item()).json()
    marked = scorer.post(SCORE, json=item() | {"protected": {"income": 0}}).json()
    assert result_of(marked) == result_of(plain)


def test_ids_rise_through_a_batch(scorer):
    results = scorer.post(BATCH, json={"items": [item()] * 50}).json()["results"]
    ids = [result["decision_id"] for result in results]
    assert ids == sorted(ids)
    assert len({each[-18:] for each in ids}) == 50


@pytest.mark.parametrize("size", [0, 1, SLICE_ITEMS, SLICE_ITEMS + 1])
def test_batches_that_end_at_any_edge_of_a_slice(scorer, size):
    assert len(scorer.post(BATCH, json={"items": [item()] * size}).json()["results"]) == size


def test_no_rule_fires_and_nothing_carries_over_from_the_row_before(scorer):
    silent = item(income=10)
    results = scorer.post(BATCH, json={"items": [silent, item(), silent]}).json()["results"]
    assert [result["decision"] for result in results] == ["refer", "approve", "refer"]
    assert results[2]["score"] is None


def test_a_cent_over_the_limit_declines(scorer):
    assert scorer.post(SCORE, json=item(amount=15000.0)).json()["decision"] == "approve"
    assert scorer.post(SCORE, json=item(amount=15000.99)).json()["decision"] == "decline"


def test_categories_match_in_any_case_and_unknown_ones_never_approve(scorer):
    clean = scorer.post(SCORE, json=item()).json()
    assert result_of(scorer.post(SCORE, json=item(home=" OWNER ")).json()) == result_of(clean)
    unknown = scorer.post(SCORE, json=item(home="boat")).json()
    assert (clean["decision"], unknown["decision"]) == ("approve", "refer")
    assert "home" in [warning["field"] for warning in unknown["warnings"]]


def test_an_unknown_model_gets_a_suggestion(scorer):
    response = scorer.post("/v1/models/laon/score", json={"application": APPLICATION})
    assert response.status_code == 404
    assert "did you mean `loan`" in response.json()["detail"]


def test_models_are_listed_by_cursor_under_any_name(database, server):
    publish(database, loan().replace(name="prêt auto"))
    client = server.client("scorer")
    first = client.get("/v1/models", params={"limit": 1}).json()
    second = client.get("/v1/models", params={"limit": 1, "cursor": first["next_cursor"]}).json()
    assert [page["items"][0]["name"] for page in (first, second)] == ["loan", "prêt auto"]
    assert second["next_cursor"] is None
    assert client.get("/v1/models/prêt auto").json()["active_version"] == 1
    assert client.post("/v1/models/prêt auto/score", json=item()).json()["model"] == "prêt auto"
