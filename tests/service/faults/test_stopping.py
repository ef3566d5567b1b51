"""A worker that is killed, or told to stop, under load."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from scorewright_service.store import decisions
from tests.service.faults.rig import (
    BROKEN,
    Load,
    Request,
    assert_answers_are_logged,
    assert_retries_decide_once,
    logged,
    prepare,
    replica,
)
from tests.service.harness import SCORE, count, eventually, http_client, item, server_process

pytestmark = pytest.mark.slow


def test_twenty_kills_lose_no_answer_and_retries_make_no_second_decision(database_url):
    key, replies, moments = prepare(database_url), {}, random.Random(0)
    for _ in range(20):
        with replica(database_url) as server, Load(server, key) as load:
            load.await_more(200)
            time.sleep(moments.uniform(0, 0.2))
            server.process.kill()
        assert {reply.status for reply in load.replies.values()} <= {200, BROKEN}
        replies |= load.replies
    assert sum(reply.status == BROKEN for reply in replies.values()) >= 20
    assert_answers_are_logged(database_url, replies)
    with replica(database_url) as server:
        assert_retries_decide_once(server, key, database_url, replies)


def test_sigterm_finishes_what_is_in_flight(database, database_url):
    key = prepare(database_url)
    workers = "1" if database.is_sqlite else "2"
    with replica(database_url, "--workers", workers) as server, ThreadPoolExecutor() as threads:
        batch = Request.new(10_000)
        in_flight = threads.submit(server.send, key, batch)
        eventually(lambda: count(database, decisions.table), seconds=60)
        with Load(server, key, batch_items=1) as load:
            load.await_more(200, count=1)
            server.process.terminate()
            assert server.process.wait() == 0
    assert in_flight.result().status == 200
    replies = load.replies | {batch: in_flight.result()}
    assert_answers_are_logged(database_url, replies)
    # Nothing was decided without being answered, and the log was written to its end.
    answered = [request.items for request, reply in replies.items() if reply.status == 200]
    assert len(logged(database_url)) == sum(answered)
    lines = [json.loads(line) for line in server.log]
    assert sum(line.get("method") == "POST" for line in lines) == len(answered)


def test_sigterm_stops_a_worker_whose_database_has_gone_silent(cluster):
    url = cluster.new_database()
    key = prepare(url)
    with replica(url) as server, cluster.frozen():
        assert server.send(key, Request.new()).status == 503
        server.process.terminate()
        assert server.process.wait(30) == 0


def test_a_killed_worker_is_replaced(cluster):
    url = cluster.new_database()
    key = prepare(url)
    with replica(url, "--workers", "2") as server:

        def both_workers():
            children = psutil.Process(server.process.pid).children()
            alive = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
            workers = {child for child in alive if "spawn_main" in " ".join(child.cmdline())}
            return len(workers) == 2 and workers

        killed = eventually(both_workers)
        for worker in killed:
            worker.kill()
        eventually(lambda: server.send(key, Request.new()).status == 200, seconds=120)
        assert eventually(both_workers).isdisjoint(killed)


def test_a_log_that_nobody_reads_stalls_nothing(tmp_path):
    url = f"sqlite:///{tmp_path}/s.db"
    key = prepare(url)
    with server_process(url) as (process, address), http_client(address, key) as client:
        for _ in range(1000):  # several times what a pipe holds
            assert client.post(SCORE, json=item()).status_code == 200
        process.terminate()
        assert process.wait(30) == 0
