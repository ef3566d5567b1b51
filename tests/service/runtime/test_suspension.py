"""A suspension reaches what was already on its way to the log."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event, select

from scorewright_service.runtime import decision_log
from scorewright_service.store import decisions, models
from tests.service.harness import BATCH, SCORE, eventually, item


def suspend(database):
    with database.writing() as connection:
        models.change(connection, "loan", suspended=True)


@pytest.mark.parametrize("polling", [True, False], ids=["polling", "poller stalled"])
def test_running_batches_and_queued_requests_approve_no_more(
    database, server, polling, monkeypatch
):
    client, log = server.client("scorer"), server.service.log
    held, proceed = threading.Event(), threading.Event()
    reply = decision_log._reply
    monkeypatch.setattr(
        decision_log, "_reply", lambda *given: (reply(*given), held.set(), proceed.wait(60))
    )
    batch, key = {"items": [item()] * 1000}, {"Idempotency-Key": "k"}
    with ThreadPoolExecutor(5) as threads:
        running = threads.submit(client.post, BATCH, json=batch, headers=key)
        assert held.wait(60)  # its first slice is committed
        waiting = threads.submit(client.post, BATCH, json=batch)
        singles = [threads.submit(client.post, SCORE, json=item()) for _ in range(3)]
        eventually(lambda: (len(log._slices), len(log._singles)) == (2, 3))
        if not polling:
            server.service.models.poller.close()
        suspend(database)
        time.sleep(1)
        proceed.set()
    results = running.result().json()["results"]
    assert [each["decision"] for each in results] == ["approve"] * 200 + ["refer"] * 800
    later = waiting.result().json()["results"] + [each.result().json() for each in singles]
    assert {each["decision"] for each in later} == {"refer"}
    with database.reading() as connection:
        rows = connection.execute(select(decisions.table.c["decision", "suspended"])).all()
    assert sorted(rows) == [("approve", False)] * 200 + [("refer", True)] * 1803
    assert client.post(BATCH, json=batch, headers=key).json()["results"] == results


def test_an_approval_that_waited_for_the_database_is_not_committed(database, server):
    client = server.client("scorer")
    scored, proceed = threading.Event(), threading.Event()

    @event.listens_for(server.service.database.engine, "checkout")
    def hold(*_):
        if threading.current_thread().name == "decision-log":
            scored.set()
            proceed.wait(60)

    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(client.post, SCORE, json=item())
        assert scored.wait(60)
        suspend(database)
        time.sleep(1)
        proceed.set()
    assert answer.result().json()["decision"] == "refer"
