import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorewright_service.api.strict_json import MAX_DEPTH
from scorewright_service.store import decisions
from scorewright_service.usecases.publishing import publish
from tests.service.harness import APPLICATION, BATCH, SCORE, count, item, loan

GOOD = json.dumps(item())


def with_income(text):
    return GOOD.replace("190", text)


def beside(text):
    return f"{GOOD[:-1]}, {text}}}"


BAD_ITEMS = [
    ('{"application": {}}', "income"),
    ('{"application": {"amount": 1, "home": "rent"}}', "income"),
    *((with_income(text), "income") for text in ["NaN", "Infinity", "-Infinity", "1e999", "null"]),
    *((with_income(text), "income") for text in ["true", '"lots"', "[1]", "{}", "-999", "9" * 400]),
    (with_income('1, "income": 190'), "income"),
    (with_income('190, "incmoe": 1'), "incmoe"),
    (with_income('190, "a\\u0000": 1'), "a\\x00"),
    (with_income('190, "\\ud800": 1'), "\\ud800"),
    (GOOD.replace("owner", "own\\u0000er"), "home"),
    (GOOD.replace("owner", "\\udc00"), "home"),
    (beside('"application": {}'), "application"),
    (beside('"refrence": "a"'), "refrence"),
    *(
        (beside(f'"reference": {text}'), "reference")
        for text in ["1", '""', '"\\u0000"', json.dumps("x" * 201), '"a", "reference": "b"']
    ),
    (beside('"protected": []'), "protected"),
    *((beside(f'"protected": {{"age": {text}}}'), "protected.age") for text in ["NaN", "[1]"]),
    *((text, "application") for text in ["{}", "null", "[]", '{"application": 1}']),
    (json.dumps(APPLICATION), "application"),
]


def fields(problem):
    return [error["field"] for error in problem["errors"]]


@pytest.mark.parametrize(("body", "field"), BAD_ITEMS, ids=range(len(BAD_ITEMS)))
def test_a_bad_item_is_refused_by_field(scorer, body, field):
    response = scorer.post(SCORE, content=body)
    assert response.status_code == 422
    assert response.headers["content-type"] == "application/problem+json"
    assert field in fields(response.json())


def test_in_a_batch_only_the_bad_rows_fail(server):
    client = server.client("scorer")
    body = '{"items": [' + ",".join(f"{GOOD},{bad}" for bad, _ in BAD_ITEMS) + "]}"
    first, retry = (
        client.post(BATCH, content=body, headers={"Idempotency-Key": "k"}) for _ in "12"
    )
    results = first.json()["results"]
    assert {result["decision"] for result in results[::2]} == {"approve"}
    for result, (_, field) in zip(results[1::2], BAD_ITEMS, strict=True):
        assert field in fields(result["error"])
    assert retry.content == first.content
    assert count(server.service.database, decisions.table) == len(BAD_ITEMS)


@pytest.mark.parametrize(
    "body", ["[]", "{}", '{"items": {}}', '{"items": [], "items": []}', '{"items": [], "x": 1}']
)
def test_a_batch_of_the_wrong_shape(scorer, body):
    assert scorer.post(BATCH, content=body).status_code == 422


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "not JSON"),
        (GOOD[:-1], "line 1 column"),
        (GOOD.encode("utf-16"), "UTF-8"),
        (with_income("[" * MAX_DEPTH + "]" * MAX_DEPTH), "nests"),
        ("[" * 10_000, "nests"),
        (with_income("9" * 5000), "digits"),
    ],
    ids=range(6),
)
def test_an_unreadable_body(scorer, body, cause):
    response = scorer.post(SCORE, content=body)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_a_body_saved_by_notepad_is_read(scorer):
    body = json.dumps(item(), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert scorer.post(SCORE, content=body).status_code == 200


def test_errors_never_echo_a_value(scorer):
    assert "MARKER" not in scorer.post(SCORE, json=item(income="MARKER")).text
    assert "424242" not in scorer.post(SCORE, json=item(income=-424242)).text
    response = scorer.get("/v1/models", params={"limit": "MARKER"})
    assert (response.status_code, fields(response.json())) == (422, ["limit"])
    assert "MARKER" not in response.text


@pytest.mark.parametrize(
    ("path", "status"),
    [("/v1/decisions/a%00", 400), ("/v1/models?cursor=%00", 400), ("/v2", 404), (SCORE, 405)],
)
def test_wrong_addresses_get_problems_too(scorer, path, status):
    response = scorer.get(path)
    assert response.status_code == response.json()["status"] == status


def test_limits_of_size(database, start_server):
    publish(database, loan())
    server = start_server(max_application_bytes=100, max_body_bytes=1000, max_batch_items=2)
    client = server.client("scorer")
    batch = json.dumps({"items": [item()] * 2})
    assert client.post(SCORE, content=GOOD.ljust(100)).status_code == 200
    assert client.post(BATCH, content=batch.ljust(1000)).status_code == 200
    for response in (
        client.post(SCORE, content=GOOD.ljust(101)),
        client.post(SCORE, content=iter([GOOD.encode(), b" " * 100])),
        client.post(BATCH, content=batch.ljust(1001)),
        client.post(BATCH, json={"items": [item()] * 3}),
    ):
        assert response.status_code == response.json()["status"] == 413


def test_each_key_has_its_own_rate(start_server):
    server = start_server(max_requests_per_second=1)
    hasty, other = server.client("scorer"), server.client("scorer")
    responses = [hasty.get("/v1/models") for _ in range(10)]
    refused = next(response for response in responses if response.status_code == 429)
    assert refused.headers["retry-after"] == "1"
    assert responses[0].status_code == other.get("/v1/models").status_code == 200


TEXT = st.text(st.characters(exclude_categories=()), max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from(list(APPLICATION)) | TEXT, VALUES, max_size=2),
    st.dictionaries(st.sampled_from(["reference", "protected"]), VALUES, max_size=1),
)
def test_any_json_is_scored_or_refused(scorer, changes, others):
    body = json.dumps({"application": APPLICATION | changes} | others)
    assert scorer.post(SCORE, content=body).status_code in (200, 422)
