import json
from importlib.metadata import version

import pytest
from sqlalchemy import update

from scorewright_service.access import Role
from scorewright_service.runtime.submission import Item
from scorewright_service.store import decisions
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish
from tests.service.harness import BATCH, http_client, loan, server_process
from tests.service.records.logbook import APPROVED, applicants, log

# `stretched` and `ordinary` both fire at 0.5. It has two kinds of reason, and a warning.
TIED = {"income": 90, "amount": 20_000, "home": "boat"}


@pytest.fixture
def replay(database, server):
    """Replays a decision, after changing its stored answer and its columns."""
    client = server.client("auditor")

    def run(change=None, application=TIED, **columns):
        [decision] = log(server.service, [Item(application)])
        answer = json.loads(decision.answer)
        if change:
            change(answer)
        row = update(decisions.table).where(decisions.table.c.id == decision.id)
        with database.writing() as connection:
            connection.execute(row.values(answer=json.dumps(answer), **columns))
        return client.post(f"/v1/decisions/{decision.id}/replay").json()

    return run


def nudge(part, key, by):
    part[key] += by


def test_last_digits_wording_ties_and_later_fields_are_no_difference(replay):
    harmless = {
        "last digits": lambda answer: nudge(answer, "probability_of_default", 1e-10),
        "nested digits": lambda answer: nudge(answer["fired_rules"][0], "strength", -1e-10),
        "a reason's words": lambda answer: answer["reasons"][0].update(text="Other words"),
        "a warning's words": lambda answer: answer["warnings"][0].update(message="Other words"),
        "tied rules": lambda answer: answer["fired_rules"].sort(
            key=lambda rule: (-rule["strength"], rule["id"])
        ),
        "a later field": lambda answer: answer.pop("base_score"),
        "a later nested field": lambda answer: answer["reasons"][1].pop("points"),
    }
    found = {name: replay(change)["differences"] for name, change in harmless.items()}
    assert found == {name: [] for name in harmless}


def test_points_codes_and_the_order_of_merit_are_differences(replay):
    changes = [
        ("score", lambda answer: nudge(answer, "score", 0.01)),
        ("fuzzy_output", lambda answer: nudge(answer, "fuzzy_output", 1e-8)),
        ("calibrated", lambda answer: answer.update(calibrated=0)),
        ("contributions", lambda answer: answer["contributions"].pop("income")),
        ("reasons", lambda answer: answer["reasons"][0].update(code="other")),
        ("reasons", lambda answer: answer["reasons"].reverse()),
        ("warnings", lambda answer: answer["warnings"].clear()),
        ("fired_rules", lambda answer: answer["fired_rules"][-1].update(id="other")),
        ("fired_rules", lambda answer: answer.update(fired_rules=None)),
    ]
    assert [replay(change)["differences"] for _, change in changes] == [[f] for f, _ in changes]
    untied = replay(lambda answer: answer["fired_rules"].reverse(), TIED | {"income": 70})
    assert untied["differences"] == ["fired_rules"]


def test_the_rows_own_columns_are_compared(replay):
    columns = {"decision": "approve", "score": 700, "probability_of_default": 0, "match_index": 0}
    for name, value in columns.items():
        found = replay(**{name: value})
        assert (found["identical"], found["differences"]) == (False, [name])


def test_a_difference_names_both_releases(replay, server):
    def approved(answer):
        answer["decision"] = "approve"

    today = version("scorewright")
    found = replay(approved, decision="approve", release="0.1.9")
    assert (found["release"], found["replay_release"]) == ("0.1.9", today)
    assert all(part in found["message"] for part in ("0.1.9", today, "approve", "decline"))
    unrecorded = replay(approved, decision="approve", release=None)
    assert (unrecorded["release"], "0.1.1 or earlier" in unrecorded["message"]) == (None, True)
    [decision] = log(server.service, [Item(APPROVED)])
    assert server.client("admin").get(f"/v1/decisions/{decision.id}").json()["release"] == today


@pytest.mark.slow
def test_another_exp_in_the_c_library_is_no_difference(database, database_url, monkeypatch):
    inputs = loan().to_data()["inputs"]
    centres = {"low": 40, "fair": 120, "high": 220}
    bells = {name: {"gaussian": {"mean": at, "sigma": 45}} for name, at in centres.items()}
    inputs["income"]["terms"] = bells
    publish(database, loan().replace(inputs=inputs))
    key = create_key(database, "admin", Role.ADMIN)
    batch = {"items": [{"application": each.application} for each in applicants(5000)]}

    with server_process(database_url) as (_, url), http_client(url, key) as client:
        first = client.post(BATCH, json=batch).json()["results"]
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-FMA,-AVX2")
    with server_process(database_url) as (_, url), http_client(url, key) as client:
        again = client.post(BATCH, json=batch).json()["results"]
        moved = [
            old["decision_id"]
            for old, new in zip(first, again, strict=True)
            if old != new | {"decision_id": old["decision_id"]}
        ]
        if not moved:
            pytest.skip("here the C library's `exp` gives the same bits with and without FMA")
        replays = [client.post(f"/v1/decisions/{id}/replay").json() for id in moved]
    assert [each["differences"] for each in replays] == [[]] * len(moved)
