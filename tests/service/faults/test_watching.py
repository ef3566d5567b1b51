"""The metrics and the log of a real process."""

import json
import logging
from collections import Counter

import pytest
from prometheus_client.parser import text_string_to_metric_families

from scorewright_service.access import Role
from scorewright_service.logs import JsonFormatter
from tests.service.faults.rig import Load, prepare, replica
from tests.service.harness import BATCH, SCORE, http_client, item

ROUTE = "/v1/models/{name}/score"


def samples(text, name, *labels):
    return Counter(
        {
            tuple(sample.labels[label] for label in labels): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
            if sample.name == name
        }
    )


def test_requests_are_counted_and_logged_by_id_without_applicants_data(tmp_path):
    url, awkward = f"sqlite:///{tmp_path}/s.db", '"},{"level":"error" \\n %s'
    key = prepare(url, Role.ADMIN)
    personal = item(income=424242) | {"reference": "MARKER", "protected": {"sex": "MARKER"}}
    with replica(url) as server, http_client(server.url, key) as client:
        answers = [
            client.post(SCORE, json=personal, headers={"X-Request-ID": awkward}),
            client.post(BATCH, json={"items": [personal] * 2}, headers={"X-Request-ID": "x" * 129}),
            client.post(SCORE, json=item(income="MARKER"), headers={b"X-Request-ID": b"\xe9"}),
            client.post("/v1/models/MARKER/score", json=personal),
            client.get("/v1/decisions/MARKER?reference=MARKER"),
            client.get("/MARKER"),
        ]
        metrics = client.get("/metrics").text
        assert server.ask("GET", "/metrics").status == 401
    expected = [
        (ROUTE, 200),
        (f"{ROUTE}/batch", 200),
        (ROUTE, 422),
        (ROUTE, 404),
        ("/v1/decisions/{id}", 404),
        ("other", 404),
    ]

    lines = {line["request_id"]: line for line in map(json.loads, server.log)}
    ids = [answer.headers["x-request-id"] for answer in answers]
    assert [(lines[each]["route"], lines[each]["status"]) for each in ids] == expected
    assert (ids[0], lines[awkward]["caller"]) == (awkward, "admin")
    assert {len(each) for each in ids[1:]} == {16}

    requests = samples(metrics, "scorewright_request_seconds_count", "route", "status")
    assert [requests[route, str(status)] for route, status in expected] == [1] * 6
    made = samples(metrics, "scorewright_decisions_total", "model", "version", "decision")
    assert made == {("loan", "1", "approve"): 3}
    assert not any(secret in metrics + "".join(server.log) for secret in ("MARKER", key))


def test_an_error_is_logged_without_its_words():
    error = ValueError("MARKER")
    record = logging.makeLogRecord({"msg": "failed\n", "exc_info": (ValueError, error, None)})
    line = JsonFormatter().format(record)
    assert json.loads(line)["error"] == "ValueError"
    assert "MARKER" not in line
    assert "\n" not in line


@pytest.mark.slow
def test_the_workers_counts_add_up_and_start_afresh(cluster):
    url = cluster.new_database()
    key = prepare(url, Role.ADMIN)
    for _ in range(2):
        with replica(url, "--workers", "2") as server:
            with Load(server, key, batch_items=1) as load:
                load.await_more(200, count=500)
            for _ in range(10):  # on new connections, which reach either worker
                text = server.ask("GET", "/metrics", None, {"Authorization": f"Bearer {key}"}).body
                made = samples(text.decode(), "scorewright_decisions_total", "decision")
                assert made == {("approve",): len(load.replies)}
