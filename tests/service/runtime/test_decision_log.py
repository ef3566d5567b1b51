import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event, func, select
from sqlalchemy.exc import IntegrityError

from scorewright import Model
from scorewright_service.errors import Unavailable
from scorewright_service.runtime import metrics
from scorewright_service.runtime.decision_log import DecisionLog
from scorewright_service.runtime.live_models import ActiveModel
from scorewright_service.runtime.submission import Item, Submission
from scorewright_service.store import decisions
from scorewright_service.usecases.publishing import publish
from tests.service.harness import APPLICATION, BATCH, SCORE, count, eventually, item, loan


def submissions(callers, **options):
    active = ActiveModel("loan", 1, Model(loan()), suspended=False)
    return [Submission(active, caller, [Item(APPLICATION)], **options) for caller in callers]


def commit_together(database, waiting, capacity=100):
    """Queue all before the writer starts, so that they form one group."""
    log = DecisionLog(database, capacity=capacity, timeout=120)

    async def run():
        replies = asyncio.gather(*map(log.commit, waiting), return_exceptions=True)
        await asyncio.sleep(0)
        log.start()
        with closing(log):
            return await replies

    return asyncio.run(run())


def lock_decisions(connection):
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("LOCK TABLE decisions")


def test_waiting_requests_share_a_commit_and_go_ahead_of_batches(database, monkeypatch):
    groups = []
    monkeypatch.setattr(metrics, "count_commit", lambda group, _: groups.append(group))
    waiting = submissions(["batch"] * 2, in_batch=True) + submissions(["single"] * 20)
    commit_together(database, waiting)
    callers = [[decision.caller for decision in group] for group in groups]
    assert callers == [["single"] * 20 + ["batch"], ["batch"]]


def test_requests_that_arrive_during_a_commit_are_scored_meanwhile(database):
    log = DecisionLog(database, capacity=3, timeout=120)
    committing, proceed = threading.Event(), threading.Event()
    first, *later, surplus = submissions("abcde")
    later[0].active = later[0].active._replace(model=None)  # so that scoring them together fails

    @event.listens_for(database.engine, "commit")
    def hold(_):
        committing.set()
        proceed.wait(20)

    async def run():
        replies = [asyncio.create_task(log.commit(first))]
        await asyncio.to_thread(committing.wait, 20)
        replies.append(asyncio.create_task(log.commit(later[1])))
        await asyncio.to_thread(eventually, lambda: later[1].outcomes and log._singles)
        replies += [asyncio.create_task(log.commit(each)) for each in (*later[::2], surplus)]
        await asyncio.sleep(0)
        assert not any(reply.done() for reply in replies[:4])
        proceed.set()
        return await asyncio.gather(*replies, return_exceptions=True)

    log.start()
    with closing(log):
        replies = asyncio.run(run())
    assert [type(each) for each in replies] == [list, list, AttributeError, list, Unavailable]
    assert count(database, decisions.table) == 3


def test_an_unstorable_request_fails_alone(database):
    replies = commit_together(database, submissions(["a", "b", None, "c", "d"]))
    assert isinstance(replies.pop(2), IntegrityError | database.engine.dialect.dbapi.IntegrityError)
    assert all('"decision":"approve"' in answer for [answer] in replies)
    assert count(database, decisions.table) == 4


def test_overload_is_refused_not_queued(database):
    replies = commit_together(database, submissions("abcde"), capacity=3)
    assert [type(reply) for reply in replies] == [list] * 3 + [Unavailable] * 2
    assert count(database, decisions.table) == 3


def test_a_locked_database_gives_503_and_then_recovers(database, start_server):
    publish(database, loan())
    client = start_server(database_timeout=0.2).client("scorer")
    headers = {"Idempotency-Key": "k"}
    with database.writing() as connection:
        lock_decisions(connection)
        refused = [
            client.post(SCORE, json=item(), headers=headers),
            client.post(BATCH, json={"items": [item()]}, headers={"Idempotency-Key": "b"}),
        ]
    assert {(each.status_code, each.headers["retry-after"]) for each in refused} == {(503, "1")}
    eventually(lambda: client.post(SCORE, json=item(), headers=headers).status_code == 200)


def test_no_answer_leaves_before_its_commit(server):
    client = server.client("scorer")
    committing, proceed = threading.Event(), threading.Event()

    @event.listens_for(server.service.database.engine, "commit")
    def hold(_):
        committing.set()
        proceed.wait(20)

    with ThreadPoolExecutor(1) as threads:
        response = threads.submit(client.post, SCORE, json=item())
        assert committing.wait(20)
        assert client.get("/health/live").status_code == 200
        answered_early = response.done()
        proceed.set()
    assert not answered_early
    assert response.result().status_code == 200


def test_batches_past_the_room_for_them_are_refused(server):
    client = server.client("scorer")
    with server.service.batches.admit(server.service.settings.max_body_bytes):
        assert client.post(BATCH, json={"items": [item()]}).status_code == 503
        assert client.post(SCORE, json=item()).status_code == 200
    assert client.post(BATCH, json={"items": [item()]}).status_code == 200


def test_a_connection_lost_before_the_insert_gives_503_and_then_recovers(database, server):
    if database.is_sqlite:
        pytest.skip("SQLite has no connection to lose")
    client = server.client("scorer")

    def drop(connection):
        if threading.current_thread().name == "decision-log" and not dropped:
            dropped.append(connection.connection.driver_connection.info.backend_pid)
            with database.reading() as other:
                other.execute(select(func.pg_terminate_backend(dropped[0], 10_000)))

    dropped = []
    event.listen(server.service.database.engine, "begin", drop)
    assert client.post(SCORE, json=item()).status_code == 503
    assert client.post(SCORE, json=item()).status_code == 200
    assert count(database, decisions.table) == 1
