"""Several processes on one PostgreSQL."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from scorewright_service.access import Role
from scorewright_service.store.database import open_database
from scorewright_service.usecases.keys import create_key, revoke_keys
from scorewright_service.usecases.publishing import publish
from tests.service.faults.rig import Request, logged, prepare, replica
from tests.service.harness import loan

pytestmark = pytest.mark.slow

PROMISED_SECONDS = 1


@pytest.fixture(scope="module")
def url(cluster):
    return cluster.new_database()


@pytest.fixture(scope="module")
def replicas(url):
    """Three that start together, on a database with no tables."""
    with (
        pytest.MonkeyPatch.context() as patch,
        ExitStack() as stack,
        ThreadPoolExecutor() as threads,
    ):
        # A busy test machine must not pass for a database that is down.
        patch.setenv("SCOREWRIGHT_DATABASE_TIMEOUT", "20")
        yield list(threads.map(stack.enter_context, [replica(url) for _ in range(3)]))


def test_they_migrate_together_and_agree_on_the_active_version(url, replicas):
    key = prepare(url)
    for version, points in (1, 600), (2, 700), (1, 600):
        with open_database(url) as database:
            publish(database, loan(points))
        time.sleep(PROMISED_SECONDS)
        answers = [json.loads(server.send(key, Request.new()).body) for server in replicas]
        assert [answer["version"] for answer in answers] == [version] * 3
        assert len({answer["score"] for answer in answers}) == 1


def test_all_refuse_a_revoked_key_within_a_second(url, replicas):
    with open_database(url) as database:
        publish(database, loan())
        key = create_key(database, "leaver", Role.SCORER)
        assert {server.send(key, Request.new()).status for server in replicas} == {200}
        revoke_keys(database, "leaver")
    time.sleep(PROMISED_SECONDS)
    assert {server.send(key, Request.new()).status for server in replicas} == {401}


@pytest.mark.parametrize("items", [1, 450])
def test_simultaneous_duplicates_make_one_decision(url, replicas, items):
    key = prepare(url)
    before, requests = len(logged(url)), [Request.new(items) for _ in range(20)]
    with ThreadPoolExecutor(36) as threads:
        sent = {
            request: [threads.submit(server.send, key, request) for server in replicas * 3]
            for request in requests
        }
    for duplicates in sent.values():
        replies = [each.result() for each in duplicates]
        assert [reply.status for reply in replies] == [200] * 9, max(replies).body[:200]
        assert len({reply.body for reply in replies}) == 1
    assert len(logged(url)) - before == 20 * items
