from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import polars as pl
import pytest

from scorewright_service.runtime.submission import Item
from scorewright_service.store.schema import now
from scorewright_service.tasks.dates import read_dates
from scorewright_service.usecases import outcomes
from scorewright_service.usecases.decision_lookup import DecisionName
from tests.service.records.logbook import ADMIN, APPROVED, DAY, DECLINED, applicants, log, on_day

REPAID = {"defaulted": False, "observed_on": "2026-09-30"}


def test_a_correction_keeps_its_history(server):
    [decision] = log(server.service, [Item(APPROVED)])
    client, path = server.client("scorer"), f"/v1/decisions/{decision.id}"
    bodies = [REPAID, REPAID, REPAID | {"defaulted": True}]
    effects = [client.put(f"{path}/outcome", json=body).json()["effect"] for body in bodies]
    assert effects == ["recorded", "unchanged", "corrected"]
    history = client.get(f"{path}/outcomes").json()["items"]
    assert [each["defaulted"] for each in history] == [True, False]
    assert client.get(path).json()["outcome"] == history[0]
    assert server.client("scorer", "other").put(f"{path}/outcome", json=REPAID).status_code == 403
    for wrong in ({"defaulted": "no"}, {"observed_on": 20260930}, {"observed_on": "2026-02-30"}):
        assert client.put(f"{path}/outcome", json=REPAID | wrong).status_code == 422


def send_file(client, *rows):
    lines = (",".join(map(str, row)) for row in rows)
    file = "\n".join(["decision_id,defaulted,observed_on", *lines])
    return client.post("/v1/outcomes/file", content=file).json()


def history_of(client, decision):
    items = client.get(f"/v1/decisions/{decision.id}/outcomes").json()["items"]
    return [(each["defaulted"], each["observed_on"]) for each in items]


def test_the_latest_observation_stands_on_every_route(server):
    [decision] = log(server.service, [Item(APPROVED, "A-1")], on_day(0))
    client, path = server.client("scorer"), f"/v1/decisions/{decision.id}/outcome"
    old_file = (decision.id, 0, "2026-09-30")
    send_file(client, old_file)
    default = {"defaulted": True, "observed_on": "2026-11-30"}
    assert client.put(path, json=default).json()["effect"] == "corrected"
    again = send_file(client, old_file)
    assert (again["corrected"], again["unchanged"], len(again["notes"])) == (0, 1, 1)
    late = REPAID | {"reference": "A-1", "observed_on": "2026-10-31"}
    for answer in (client.put(path, json=REPAID), client.post("/v1/outcomes", json=late)):
        assert answer.json().items() >= (default | {"effect": "unchanged"}).items()
        assert answer.json()["notes"]
    kept = [(True, "2026-11-30"), (False, "2026-10-31"), (False, "2026-09-30")]
    assert history_of(client, decision) == kept


def test_an_old_file_does_not_undo_a_correction_of_the_same_date(server):
    [decision] = log(server.service, [Item(APPROVED)], on_day(0))
    client = server.client("scorer")
    counts = [send_file(client, (decision.id, flag, DAY))["corrected"] for flag in (0, 1, 0)]
    assert (counts, history_of(client, decision)[0]) == ([0, 1, 0], (True, str(DAY)))
    meant = client.put(f"/v1/decisions/{decision.id}/outcome", json=REPAID)
    assert meant.json()["effect"] == "corrected"


def test_a_file_may_hold_several_dates_for_a_decision_in_any_order(server):
    made, client = log(server.service, applicants(2), on_day(0)), server.client("scorer")
    months = [(True, "2026-11-30"), (False, "2026-10-31"), (False, "2026-09-30")]
    rows = [(made[0].id, *month) for month in months] + [(made[1].id, *m) for m in months[::-1]]
    first, again = send_file(client, *rows), send_file(client, *rows)
    assert (first["recorded"], first["unchanged"], again["unchanged"]) == (2, 4, 6)
    assert [history_of(client, each) for each in made] == [months, months]


def test_a_future_date_is_refused_and_an_early_one_gets_a_note(server):
    today, made = now().date(), log(server.service, applicants(5), on_day(0))
    days = [date(2026, 2, 27), date(2026, 2, 28), *(today + timedelta(n) for n in (1, 3)), date.max]
    client = server.client("scorer")
    bodies = [REPAID | {"observed_on": str(day)} for day in days]
    sent = [(each.id, body) for each, body in zip(made, bodies, strict=True)]
    for answers in (
        [client.put(f"/v1/decisions/{id}/outcome", json=body) for id, body in sent],
        [client.post("/v1/outcomes", json=body | {"decision_id": id}) for id, body in sent],
    ):
        assert [answer.status_code for answer in answers] == [200, 200, 200, 422, 422]
        early, late = "`observed_on` is before the decision was made", "is in the future"
        assert [answer.json()["notes"] for answer in answers[:3]] == [[early], [], []]
        assert late in answers[3].text
    upload = send_file(client, *((each.id, 1, day) for each, day in zip(made, days, strict=True)))
    assert upload["corrected"] == 3
    assert upload["notes"] == [f"{early} in 1 of the rows, first in row 2"]
    assert upload["errors"] == [{"row": row, "message": f"`observed_on` {late}"} for row in (5, 6)]
    assert history_of(client, made[4]) == []


def test_a_reference_means_its_one_loan_or_is_refused(server):
    tries = [(DECLINED, "retried"), (APPROVED, "retried"), (APPROVED, "twice"), (APPROVED, "twice")]
    _, loan, *_ = log(server.service, [Item(*each) for each in tries])
    log(server.service, [Item(APPROVED, "theirs"), Item(APPROVED, "retried")], caller="other")
    client = server.client("scorer")

    def post(**name):
        return client.post("/v1/outcomes", json=REPAID | name)

    assert post(reference="retried").json()["decision_id"] == loan.id
    assert post(reference="twice").status_code == 409
    assert post(reference="theirs").status_code == 404
    assert post(reference="twice", decision_id=loan.id).status_code == 409
    assert post().status_code == 422


def test_simultaneous_corrections_are_all_kept(service):
    [decision] = log(service, [Item(APPROVED)])
    days = [DAY + timedelta(days=n) for n in range(8)]

    def record(day):
        outcomes.record_outcome(service, ADMIN, DecisionName(decision.id), True, day)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(record, days))
    history = outcomes.outcome_history(service, ADMIN, decision.id)
    assert sorted(each.observed_on for each in history) == days


def test_a_file_records_its_sound_rows_and_names_the_others(server):
    made = log(server.service, applicants(604))
    rows = [f";{each.reference};{'Yes' if n % 2 else 0};30.09.2026" for n, each in enumerate(made)]
    rows[:4] = [
        ";MARKER\0;1;2026-09-30",
        f";{made[1].reference};MARKER;2026-09-30",
        f"{made[2].id};;1;MARKER",
        f"{made[3].id};;1;2026-09-30",
    ]
    rows += [f";{made[3].reference};0;2026-09-30", rows[4], "a;b;c;d;e"]
    file = "\r\n".join(["Decision ID;Reference;Defaulted;Observed on", *rows])
    client = server.client("scorer")
    first = client.post("/v1/outcomes/file", content=file)
    counts = {"rows": 607, "recorded": 600, "corrected": 0, "unchanged": 1, "refused": 6}
    assert first.json().items() >= counts.items()
    assert [error["row"] for error in first.json()["errors"]] == [2, 3, 4, 5, 606, 608]
    assert "MARKER" not in first.text
    outcome = client.get(f"/v1/decisions/{made[5].id}").json()["outcome"]
    assert (outcome["defaulted"], outcome["observed_on"]) == (True, "2026-09-30")
    again = client.post("/v1/outcomes/file", content=file.replace("Yes", "No")).json()
    assert (again["recorded"], again["corrected"], again["unchanged"]) == (0, 300, 301)
    refusal = client.post("/v1/outcomes/file", content="reference,defaulted\nA,1\n")
    assert (refusal.status_code, "observed_on" in refusal.text) == (422, True)


@pytest.mark.parametrize(
    "cells",
    [
        ["2026-02-01 00:00:00"],
        ["20260201"],
        ["1 Feb 2026"],
        ["February 1, 2026"],
        ["01/02/2026", "13/02/2026"],
        ["2/1/2026", "2/13/2026"],
    ],
)
def test_dates_as_people_write_them(cells):
    assert read_dates(pl.Series(cells))[0] == date(2026, 2, 1)


@pytest.mark.parametrize("cells", [["01/02/2026"], ["01/02/2026", "13/02/2026", "02/13/2026"]])
def test_the_order_of_day_and_month_is_never_guessed(cells):
    assert "ambiguous" in read_dates(pl.Series(cells))[0]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("46389", "format the column"), ("46389.5", "format the column"), ("30.09.27", "two digits")],
)
def test_a_date_that_could_be_several_says_why(cell, cause):
    assert cause in read_dates(pl.Series([cell]))[0]
