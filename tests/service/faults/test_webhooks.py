"""Every review's event reaches a receiver, whatever happens to either side."""

import json
import subprocess
from contextlib import closing

import pytest

from scorewright_service.access import Role
from scorewright_service.event_types import EventType
from scorewright_service.store.database import open_database
from scorewright_service.usecases.webhooks import list_receivers
from tests.service.events.receiver import Receiver
from tests.service.faults.rig import Request, prepare, replica
from tests.service.harness import COMMAND, environment, eventually

pytestmark = pytest.mark.slow


def review_some(server, key, count):
    """The ids of so many new decisions, each reviewed."""
    results = json.loads(server.send(key, Request.new(count)).body)["results"]
    ids, headers = {each["decision_id"] for each in results}, {"Authorization": f"Bearer {key}"}
    verdict = json.dumps({"decision": "decline", "reason": "No"})
    for id in ids:
        assert server.ask("POST", f"/v1/decisions/{id}/review", verdict, headers).status == 201
    return ids


def ids_in(events):
    return {event["data"]["decision_id"] for event in events}


def test_through_a_kill_and_the_receivers_outage(database_url):
    key = prepare(database_url, Role.ADMIN)
    with (
        open_database(database_url) as database,
        closing(Receiver(database, types=[EventType.DECISION_REVIEWED])) as bank,
    ):

        def status():
            return list_receivers(database)[0]

        with replica(database_url) as server:
            reviewed = review_some(server, key, 20)
            eventually(lambda: not status().waiting, seconds=60)
            bank.answer = lambda *_: bank.closed.wait() and None
            reviewed |= review_some(server, key, 20)
            eventually(lambda: len(bank.attempts) > len(bank.taken))
            server.process.kill()  # with a request under way, and the lease held
        bank.close()
        with replica(database_url) as first, replica(database_url) as second:
            reviewed |= review_some(first, key, 20) | review_some(second, key, 20)
            eventually(lambda: status().receiver.failures >= 2, seconds=60)
            assert (status().waiting, len(bank.taken)) == (60, 20)
            assert "cannot connect" in status().receiver.error
            first.process.kill()
            bank.answer = lambda *_: 200
            bank.listen()
            eventually(lambda: not status().waiting, seconds=120)
    assert (ids_in(bank.taken), len(reviewed)) == (reviewed, 80)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_restored_database_sends_what_was_waiting(kind, request, tmp_path):
    file = tmp_path / "backup"
    if kind == "sqlite":
        url, restored = (f"sqlite:///{tmp_path}/{name}.db" for name in ("live", "restored"))
        back_up, restore = [COMMAND, "backup", file], [COMMAND, "restore", file]
    else:
        cluster = request.getfixturevalue("cluster")
        url, restored = cluster.new_database(), cluster.new_database()
        back_up = [cluster.programs / "pg_dump", "--format=custom", "--file", file, url]
        restore = [cluster.programs / "pg_restore", "--no-owner", "--dbname", restored, file]
    key = prepare(url, Role.ADMIN)
    with open_database(url) as database:
        bank = Receiver(database, answer=lambda *_: 503, types=[EventType.DECISION_REVIEWED])
    with closing(bank):
        with replica(url) as server:
            reviewed = review_some(server, key, 5)
            subprocess.run(back_up, env=environment(url), check=True)
        subprocess.run(restore, env=environment(restored), check=True)
        bank.answer = lambda *_: 200
        with replica(restored):
            eventually(lambda: ids_in(bank.taken) == reviewed, seconds=120)
