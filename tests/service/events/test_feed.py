import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from scorewright_service.event_types import EventType
from scorewright_service.runtime.submission import Item
from scorewright_service.store import events
from scorewright_service.store.backup import copy_database, sqlite_file
from scorewright_service.store.database import open_database
from scorewright_service.store.schema import now
from scorewright_service.usecases import alarms
from scorewright_service.usecases.decisions import read_decision
from scorewright_service.usecases.publishing import publish
from scorewright_service.usecases.reviews import review_decision
from tests.service.events.test_webhooks import announce
from tests.service.harness import eventually, loan
from tests.service.records.logbook import ADMIN, APPROVED, DECLINED, REFERRED, START, log
from tests.service.records.test_erasure import MARKED, on_sqlite


def numbers(database, after=""):
    return [event.data.get("number") for event in database.read(events.page, after, 1000)]


def test_each_role_sees_what_it_may_read_and_no_applicant(server, database):
    [own] = log(server.service, [MARKED])
    [other] = log(server.service, [Item(REFERRED)], caller="another")
    admin = server.client("admin")
    for decision in (own, own, other):  # a retry makes no event
        verdict = {"decision": "approve", "reason": "marker", "offer": {"marker": 1}}
        admin.post(f"/v1/decisions/{decision.id}/review", json=verdict)
    for method in ("PUT", "PUT", "DELETE"):
        admin.request(method, "/v1/models/loan/suspension", json={"comment": "marker"})
    for _ in range(2):
        admin.post("/v1/erasures", json={"reference": MARKED.reference})

    def seen(role):
        feed = server.client(role).get("/v1/events")
        assert "marker" not in feed.text
        return [(event["type"], event["data"]) for event in feed.json()["items"]]

    model, version = {"model": "loan"}, {"model": "loan", "version": 1}
    approved = version | {"review": 1, "final_decision": "approve"}
    every = [
        ("version.submitted", version),
        ("version.activated", version | {"previous": None}),
        ("decision.reviewed", approved | {"decision_id": own.id}),
        ("decision.reviewed", approved | {"decision_id": other.id}),
        ("model.suspended", model),
        ("model.resumed", model),
        ("decision.erased", version | {"decision_id": own.id}),
    ]
    assert seen("auditor") == every
    assert seen("scorer") == [every[2], every[6]]
    assert seen("underwriter") == [every[2], every[3], every[6]]
    assert seen("editor") == every[:2] + every[4:6]

    cursor = admin.get("/v1/events").json()["next_cursor"]
    end = admin.get("/v1/events", params={"cursor": cursor}).json()
    assert end == {"items": [], "next_cursor": cursor}
    assert admin.get("/v1/events?cursor=x").status_code == 422


def test_a_cause_fails_with_its_event(service, database, monkeypatch):
    [decision] = log(service, [Item(REFERRED)])
    before = numbers(database)
    monkeypatch.setattr(events.webhooks, "queue", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        review_decision(service, ADMIN, decision.id, "approve", "Seen")
    assert (read_decision(service, ADMIN, decision.id).reviews, numbers(database)) == ([], before)


def test_late_commits_and_wrong_clocks_skip_nothing(database, monkeypatch):
    draw = random.Random(0)
    monkeypatch.setattr(events, "now", lambda: now() + timedelta(seconds=draw.uniform(-9, 9)))

    def write(number):
        with database.writing() as connection:
            events.record(connection, EventType.MODEL_RESUMED, number=number)
            time.sleep(number % 3 * 0.005)

    seen = []
    with ThreadPoolExecutor(6) as threads:
        writes, done = [threads.submit(write, number) for number in range(60)], False
        while not done:
            done = all(each.done() for each in writes)
            seen += database.read(events.page, seen[-1].id if seen else "", 100)
    assert sorted(event.data["number"] for event in seen) == list(range(60))


@on_sqlite
def test_a_cursor_from_before_a_restore_skips_nothing(database, database_url, tmp_path):
    announce(database, 1)
    copy_database(sqlite_file(database_url), tmp_path / "copy.db")
    announce(database, 2, 3)
    cursor = database.read(events.page, "", 10)[-1].id
    with open_database(f"sqlite:///{tmp_path}/copy.db") as restored:
        announce(restored, 4)
        assert (numbers(restored), numbers(restored, cursor)) == ([1, 4], [4])


def raised(database):
    found = database.read(events.page, "", 100)
    unfair = [each.data for each in found if each.data.get("code") == "adverse_impact"]
    return [(data["subject"], data["since"] is not None) for data in unfair]


def decide(service, count, for_women, at=None):
    items = [Item(APPROVED, None, {"sex": "m"}), Item(for_women, None, {"sex": "f"})]
    log(service, items * count, at)


def test_an_alarm_is_raised_once_and_again_only_after_a_quiet_day(service, database, monkeypatch):
    decide(service, 600, APPROVED, START)
    alarms.raise_alarms(service)
    assert raised(database) == []
    decide(service, 100, DECLINED)  # too few to show over the version's whole life
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(alarms.raise_alarms, [service] * 3))
    assert raised(database) == [("sex", True)]
    for days, times in [(2, 1), (40, 1), (3, 2)]:  # it lasts; is over; is back
        monkeypatch.setattr(alarms, "now", lambda days=days: now() + timedelta(days))
        alarms.raise_alarms(service)
        assert len(raised(database)) == times


@on_sqlite
def test_a_running_service_raises_alarms_unasked(database, start_server, monkeypatch):
    monkeypatch.setattr(alarms, "INTERVAL", 0.05)
    monkeypatch.setattr(alarms, "_LONGEST_PAUSE_SECONDS", 0.1)
    publish(database, loan())
    decide(start_server().service, 150, DECLINED)
    assert eventually(lambda: raised(database), seconds=60) == [("sex", False)]
