import time
from contextlib import ExitStack
from datetime import timedelta
from itertools import pairwise

import pytest

from scorewright.errors import ScorewrightError
from scorewright_service.event_types import EventType
from scorewright_service.runtime import webhook_requests, webhooks
from scorewright_service.store import events, history
from scorewright_service.store.schema import now
from scorewright_service.usecases import erasure
from scorewright_service.usecases.webhooks import (
    add_receiver,
    list_receivers,
    remove_receiver,
    retry_receiver,
)
from tests.service.events.receiver import Receiver
from tests.service.harness import SCORE, count, eventually, item, operate
from tests.service.records.logbook import START, applicants, log
from tests.service.records.test_erasure import on_sqlite


@pytest.fixture
def start_worker(database, monkeypatch):
    monkeypatch.setattr(webhooks, "_INTERVAL", 0.01)
    monkeypatch.setattr(webhooks, "FIRST_PAUSE_SECONDS", 0.02)
    with ExitStack() as stack:

        def start():
            worker = webhooks.Webhooks(database, timeout=20)
            worker.start()
            stack.callback(worker.close)

        yield start


def announce(database, *numbers, type=EventType.MODEL_RESUMED):
    with database.writing() as connection:
        for number in numbers:
            events.record(connection, type, number=number)


def status(database, name="bank"):
    return next(each for each in list_receivers(database) if each.receiver.name == name)


def test_several_workers_send_each_event_once_and_in_order(database, start_receiver, start_worker):
    announce(database, "before it was added")
    every, some = start_receiver(), start_receiver("some", types=[EventType.ALARM_RAISED])
    for _ in range(3):
        start_worker()
    announce(database, *range(120))
    announce(database, 120, type=EventType.ALARM_RAISED)
    eventually(lambda: not any(each.waiting for each in list_receivers(database)), seconds=60)
    assert (every.numbers(), some.numbers()) == (list(range(121)), [120])
    assert some.taken[0].keys() == {"id", "type", "at", "timestamp", "data"}


@on_sqlite
def test_an_outage_keeps_the_order_and_pauses_double(database, start_receiver, start_worker):
    bank = start_receiver(answer=lambda *_: 503 if len(bank.attempts) <= 5 else 200)
    announce(database, 1, 2)
    start_worker()
    eventually(lambda: bank.numbers() == [1, 2])
    for doublings, (before, after) in enumerate(pairwise(bank.times[:6])):
        assert after - before >= 0.8 * 0.02 * 2**doublings
    eventually(lambda: status(database).receiver.error is None)


@pytest.mark.parametrize("refusal", [400, 500, None])
def test_one_bad_event_holds_up_no_other(database, start_receiver, start_worker, refusal):
    bank = start_receiver(answer=lambda event, _: refusal if event["data"]["number"] == 1 else 200)
    announce(database, 1, 2, 3)
    start_worker()
    eventually(lambda: bank.numbers() == [2, 3] and status(database).waiting == 1)
    bank.answer = lambda *_: 200
    eventually(lambda: bank.numbers() == [2, 3, 1])


@on_sqlite
def test_redirects_are_not_followed_and_a_wait_is_heeded(database, start_receiver, start_worker):
    def moved(_, handler):
        handler.more_headers = {"Location": elsewhere.url, "Retry-After": "600"}
        return 307

    bank, elsewhere = start_receiver(answer=moved), start_receiver("elsewhere")
    remove_receiver(database, "elsewhere")
    elsewhere.secret = bank.secret
    announce(database, 1)
    start_worker()
    assert "redirect" in eventually(lambda: status(database).receiver.error)
    time.sleep(0.2)
    assert (len(bank.attempts), elsewhere.attempts) == (1, [])
    retry_receiver(database, "bank", elsewhere.url)
    eventually(lambda: elsewhere.numbers() == [1])


def test_a_receiver_that_is_gone_keeps_its_events(database, start_receiver, start_worker, caplog):
    bank = start_receiver(answer=lambda *_: 410)
    announce(database, 1)
    start_worker()
    eventually(lambda: status(database).receiver.due_at is None)
    announce(database, 2)
    assert (status(database).waiting, len(bank.attempts)) == (2, 1)
    bank.answer = lambda *_: 200
    retry_receiver(database, "bank")
    eventually(lambda: bank.numbers() == [1, 2])
    assert "the receiver bank failed: HTTP 410" in caplog.text
    assert "marker" not in caplog.text + str(database.read(history.page, None, None, 10))


@on_sqlite
def test_a_trickle_ends_in_time_and_keeps_its_lease(
    database, start_receiver, start_worker, monkeypatch
):
    def trickle(_, handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nX: ")
        while not bank.closed.wait(0.05):
            handler.wfile.write(b"x")

    monkeypatch.setattr(webhook_requests, "TIMEOUT_SECONDS", 2)
    monkeypatch.setattr(webhooks, "_LEASE", timedelta(seconds=1))
    monkeypatch.setattr(webhooks, "FIRST_PAUSE_SECONDS", 60)
    bank = start_receiver(answer=trickle)
    announce(database, 1)
    start_worker()
    start_worker()
    assert eventually(lambda: status(database).receiver.error) == "no answer in 2 s"
    assert len(bank.attempts) == 1


def test_a_hanging_receiver_holds_up_nothing_and_shows_in_the_metrics(server, start_receiver):
    stuck = start_receiver("stuck", lambda *_: stuck.closed.wait() and None)
    bank, admin = start_receiver(), server.client("admin")
    for number in (1, 2):
        id = admin.post(SCORE, json=item()).json()["decision_id"]
        admin.post(f"/v1/decisions/{id}/review", json={"decision": "decline", "reason": "No"})
        eventually(lambda n=number: len(bank.taken) == n and stuck.attempts)
    assert status(server.service.database, "stuck").receiver.error is None  # it still hangs
    eventually(lambda: 'waiting{receiver="bank"} 0' in admin.get("/metrics").text)
    assert 'scorewright_webhook_waiting{receiver="stuck"} 2' in admin.get("/metrics").text
    feed = admin.get("/v1/events").json()["items"][-2:]
    assert bank.taken == [event | {"timestamp": event["at"]} for event in feed]


def test_the_events_of_retention_give_way_to_others(
    service, database, start_receiver, start_worker
):
    bank = start_receiver()
    log(service, applicants(5), START)
    erasure.erase_older(database, now())
    announce(database, 1)
    start_worker()
    eventually(lambda: len(bank.taken) == 6)
    assert [event["type"] for event in bank.taken] == ["model.resumed", *["decision.erased"] * 5]


@on_sqlite
@pytest.mark.parametrize(
    "url",
    [
        *("", "127.0.0.1/a", "ftp://127.0.0.1/", "http://", "http://127.0.0.1:99999/"),
        *("http://[::1", "http://127.0.0.1/a\nb", "http://me:marker@127.0.0.1/"),
    ],
)
def test_a_wrong_url_is_refused(database, url):
    with pytest.raises(ScorewrightError, match="a receiver's URL") as refusal:
        add_receiver(database, "bank", url)
    assert "marker" not in str(refusal.value)


@on_sqlite
def test_the_commands(database, database_url, start_worker):
    def run(*arguments):
        return operate(database_url, "webhooks", *arguments)

    bank = Receiver(None, answer=lambda *_: 410)
    bank.secret = run("add", "bank", bank.url, "--event", "model.resumed").stdout.strip()
    with pytest.raises(ScorewrightError, match="already a receiver"):
        add_receiver(database, "bank", bank.url)
    announce(database, 1, 2)
    start_worker()
    eventually(lambda: bank.attempts and status(database).receiver.error)
    bank.close()
    row = run("list").stdout.splitlines()[1]
    assert row.split()[:4] == ["bank", bank.url, "model.resumed", "2"]
    assert row.endswith("disabled: HTTP 410")
    assert run("remove", "bank").stdout == "Removed bank; events not delivered: 2\n"
    assert count(database, webhooks.webhooks.deliveries) == 0
    with pytest.raises(ScorewrightError, match="no receiver has that name"):
        remove_receiver(database, "bank")
