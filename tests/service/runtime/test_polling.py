import threading
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import asdict
from sqlalchemy import insert

from scorewright import Model
from scorewright_service.store import decisions, models, versions
from scorewright_service.store.schema import now
from scorewright_service.usecases.keys import revoke_keys
from scorewright_service.usecases.publishing import publish
from tests.service.harness import APPLICATION, SCORE, eventually, item, loan


def test_a_new_model_and_key_work_at_once_and_a_revoked_key_stops(database, start_server):
    client = start_server().client("scorer")
    assert client.post(SCORE, json=item()).status_code == 404
    with database.writing() as connection:
        models.create(connection, "loan")
    assert client.post(SCORE, json=item()).status_code == 409
    publish(database, loan())
    assert client.post(SCORE, json=item()).status_code == 200
    revoke_keys(database, "scorer")
    eventually(lambda: client.post(SCORE, json=item()).status_code == 401)


def test_under_load_each_answer_comes_from_the_version_that_it_names(database, server):
    client, stop, answers = server.client("scorer"), threading.Event(), []

    def keep_scoring():
        while not stop.is_set():
            answers.append(client.post(SCORE, json=item()).raise_for_status().json())

    with ThreadPoolExecutor(4) as threads:
        scorers = [threads.submit(keep_scoring) for _ in range(4)]
        try:
            for version, points in (1, 600), (2, 700), (1, 600):
                assert publish(database, loan(points)).version == version
                eventually(lambda wanted=version: answers and answers[-1]["version"] == wanted)
        finally:
            stop.set()
    assert [scorer.exception() for scorer in scorers] == [None] * 4
    assert {(answer["version"], answer["score"]) for answer in answers} == {
        (1, Model(loan(600)).score(APPLICATION).score),
        (2, Model(loan(700)).score(APPLICATION).score),
    }


def test_a_suspended_model_refers_and_the_log_says_why(database, server):
    client = server.client("scorer")
    assert client.post(SCORE, json=item()).json()["decision"] == "approve"
    with database.writing() as connection:
        models.change(connection, "loan", suspended=True)
    eventually(lambda: client.post(SCORE, json=item()).json()["decision"] == "refer")
    referred = client.post(SCORE, json=item()).json()["decision_id"]
    with database.reading() as connection:
        assert decisions.find(connection, referred).suspended is True


def test_a_version_that_cannot_load_stops_its_model_until_rolled_back(database, server):
    client = server.client("scorer")
    with database.writing() as connection:
        row = asdict(versions.Version("loan", 2, "", [], "", now()))
        connection.execute(insert(versions.table), row | {"document": '{"format": 99}'})
        models.change(connection, "loan", active_version=2)
    eventually(lambda: client.post(SCORE, json=item()).status_code == 503)
    publish(database, loan())
    assert client.post(SCORE, json=item()).json()["version"] == 1


def test_a_worker_that_cannot_read_the_keys_trusts_none_until_it_can(database, start_server):
    client = start_server(database_timeout=0.2).client("scorer")
    eventually(lambda: client.get("/v1/models").status_code == 200)
    with database.writing() as connection:
        connection.exec_driver_sql("ALTER TABLE api_keys RENAME TO out_of_reach")
    eventually(lambda: client.get("/v1/models").status_code == 503)
    assert client.get("/health/ready").status_code == 503
    assert client.get("/health/live").status_code == 200
    with database.writing() as connection:
        connection.exec_driver_sql("ALTER TABLE out_of_reach RENAME TO api_keys")
    eventually(lambda: client.get("/v1/models").status_code == 200)
