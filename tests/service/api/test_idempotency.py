from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from sqlalchemy import delete, select, update

from scorewright_service.store import decisions, idempotency_records
from scorewright_service.store.schema import now
from scorewright_service.usecases.publishing import publish
from scorewright_service.usecases.scoring import SLICE_ITEMS
from tests.service.harness import BATCH, SCORE, count, item, loan

KEY = {"Idempotency-Key": "order-77"}
TWO_SLICES = {"items": [item(income=income) for income in range(SLICE_ITEMS + 5)]}


def test_a_retry_gets_the_first_answer_and_another_body_a_conflict(database, server):
    client = server.client("scorer")
    assert client.post(SCORE, json=item(income=-1), headers=KEY).status_code == 422
    first = client.post(SCORE, json=item(), headers=KEY)
    respelt = '{ "application": {"home": "owner", "amount": 8e2, "income": 190.0} }'
    assert client.post(SCORE, content=respelt, headers=KEY).content == first.content
    for other in (item(income=191), item(income=-1), item() | {"reference": "r"}):
        assert client.post(SCORE, json=other, headers=KEY).status_code == 409
    assert client.post(BATCH, json={"items": [item()]}, headers=KEY).status_code == 409
    assert client.post(SCORE, json=item(), headers={"Idempotency-Key": ""}).status_code == 422
    assert count(database, decisions.table) == 1
    with database.reading() as connection:
        for table in (decisions.table, idempotency_records.table):
            assert "order-77" not in str(connection.execute(select(table)).all())


def test_a_key_is_scoped_to_caller_and_model_and_outlives_the_version(database, server):
    client = server.client("scorer", "one")
    first = client.post(SCORE, json=item(), headers=KEY)
    publish(database, loan().replace(name="card"))
    others = [
        server.client("scorer", "two").post(SCORE, json=item(), headers=KEY),
        client.post("/v1/models/card/score", json=item(), headers=KEY),
    ]
    assert len({each.json()["decision_id"] for each in [first, *others]}) == 3
    inputs = loan().to_data()["inputs"] | {"term": {"type": "number"}}
    publish(database, loan().replace(inputs=inputs))
    server.service.models.catch_up()
    assert client.post(SCORE, json=item()).status_code == 422
    retry = server.client("scorer", "one").post(SCORE, json=item(), headers=KEY)
    assert retry.content == first.content


def test_simultaneous_duplicates_on_two_replicas_make_one_decision(database, server, start_server):
    clients = [each.client("scorer") for each in (server, start_server())]

    def send(number):
        path, body = (SCORE, item()) if number < 80 else (BATCH, TWO_SLICES)
        headers = {"Idempotency-Key": str(number // 8)}
        return clients[number % 2].post(path, json=body, headers=headers).raise_for_status().content

    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(send, range(88)))) == 11
    assert count(database, decisions.table) == 10 + len(TWO_SLICES["items"])


def test_a_batch_that_was_cut_off_is_finished_by_its_retry(database, server):
    client = server.client("scorer")
    first = client.post(BATCH, json=TWO_SLICES, headers=KEY).json()["results"]
    with database.writing() as connection:
        last_id = first[SLICE_ITEMS - 1]["decision_id"]
        connection.execute(delete(decisions.table).where(decisions.table.c.id > last_id))
        connection.execute(
            delete(idempotency_records.table).where(idempotency_records.table.c.slice == 1)
        )
    retry = client.post(BATCH, json=TWO_SLICES, headers=KEY).json()["results"]
    assert retry[:SLICE_ITEMS] == first[:SLICE_ITEMS]
    assert len(retry) == len(first) == count(database, decisions.table)


def test_once_an_item_is_erased_its_batch_is_gone_and_a_stub_remains(database, server):
    client = server.client("scorer")
    erased = client.post(BATCH, json=TWO_SLICES, headers=KEY).json()["results"][-1]["decision_id"]
    with database.writing() as connection:
        wipe = update(decisions.table).values(packed=None, erased_at=now())
        connection.execute(wipe.where(decisions.table.c.id == erased))
    assert client.post(BATCH, json=TWO_SLICES, headers=KEY).status_code == 410
    with database.writing() as connection:
        connection.execute(update(idempotency_records.table).values(body_hash=None, outcomes=None))
    assert client.post(BATCH, json=TWO_SLICES, headers=KEY).status_code == 410
    stub = client.get(f"/v1/decisions/{erased}").json()
    assert stub["erased_at"]
    assert "application" not in stub
    assert count(database, decisions.table) == len(TWO_SLICES["items"])


def test_a_retry_repeats_an_items_errors_and_adds_no_code_to_those_of_0_1_1(database, server):
    client, body = server.client("scorer"), {"items": [item(income=-1)]}
    first = client.post(BATCH, json=body, headers=KEY)
    assert first.json()["results"][0]["error"]["code"] == "application_error"
    assert client.post(BATCH, json=body, headers=KEY).content == first.content
    with database.writing() as connection:
        pairs = '[[["income","too low"],["","empty"]]]'
        connection.execute(update(idempotency_records.table).values(outcomes=pairs))
    assert client.post(BATCH, json=body, headers=KEY).text == (
        f'{{"results":[{{"error":{{"type":"about:blank","title":"{HTTPStatus(422).phrase}",'
        '"status":422,"detail":"too low; empty","errors":'
        '[{"field":"income","message":"too low"},{"field":"","message":"empty"}]}}]}'
    )
