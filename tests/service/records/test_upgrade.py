"""Records as release 0.1.1 left them, after the upgrade."""

import sqlite3
from contextlib import closing, contextmanager
from datetime import date

from alembic import command
from sqlalchemy import MetaData, insert, select

from scorewright_service.runtime.service import Service
from scorewright_service.settings import Settings
from scorewright_service.store import decisions, outcomes, reviews
from scorewright_service.store.database import Database, open_database
from scorewright_service.store.decision_search import Ids
from scorewright_service.store.migrate import alembic_config
from scorewright_service.usecases.decision_lookup import DecisionName
from scorewright_service.usecases.decisions import read_decision
from scorewright_service.usecases.erasure import erase_applicant
from scorewright_service.usecases.outcomes import outcome_history, record_outcome
from scorewright_service.usecases.reviews import review_decision
from tests.service.records.logbook import ADMIN, START, on_day
from tests.service.records.test_erasure import everything, on_sqlite

DECISION = {
    **{"decided_at": START, "model": "loan", "version": 1, "caller": "scorer", "suspended": False},
    **{"decision": "refer", "match_index": 1.0, "reviewed": False},
}


@contextmanager
def upgraded(database_url, **rows):
    """A service on a database that held these rows, by table, at the first revision."""
    with closing(Database(database_url, 20)) as old, old.writing() as connection:
        command.upgrade(alembic_config(connection), "0001")
        tables = MetaData()
        tables.reflect(connection)
        for name, theirs in rows.items():
            for row in theirs:
                connection.execute(insert(tables.tables[name]), row)
    with open_database(database_url):
        service = Service(Settings(database_url=database_url, database_timeout=20))
    with closing(service.database):
        yield service


def test_earlier_erasures_lose_their_link_to_the_key(database_url):
    erased, live = "e" * 64, "f" * 64
    rows = [
        DECISION | {"id": "stub", "idempotency_key_hash": erased, "erased_at": START},
        DECISION | {"id": "same batch", "idempotency_key_hash": erased},
        DECISION | {"id": "unrelated", "idempotency_key_hash": live},
    ]
    keys = [{"key_hash": erased, "slice": 0}, {"key_hash": live, "slice": 0, "body_hash": "b"}]
    query = select(*decisions.table.c["id", "idempotency_key_hash"])
    with (
        upgraded(database_url, decisions=rows, receipts=keys) as service,
        service.database.reading() as connection,
    ):
        hashes = dict(connection.execute(query).all())
    assert hashes == {"stub": None, "same batch": "0" * 64, "unrelated": live}


def test_an_earlier_referral_leaves_the_queue_when_it_is_reviewed(database_url):
    with upgraded(database_url, decisions=[DECISION | {"id": id} for id in "ab"]) as service:
        review = review_decision(service, ADMIN, "a", "approve", "Known to the branch")
        assert read_decision(service, ADMIN, "a").review == review
        with service.database.reading() as connection:
            assert reviews.waiting(connection, ["loan"], "", 10) == ["b"]


@on_sqlite
def test_no_earlier_row_changes_its_length_unless_it_is_erased(database_url, tmp_path):
    """A row that grows can split its page, which leaves copies that no erasure reaches."""
    key = "e" * 64
    rows = [DECISION | {"id": id, "idempotency_key_hash": key} for id in "ab"]
    keys = [{"key_hash": key, "slice": 0, "body_hash": "b", "outcomes": '["a","b"]'}]

    def longest_row():
        with closing(sqlite3.connect(tmp_path / "scorewright.db")) as file:
            return file.execute("SELECT mx_payload FROM dbstat WHERE name = 'decisions'").fetchall()

    with upgraded(database_url, decisions=rows, receipts=keys) as service:
        before = longest_row()
        review_decision(service, ADMIN, "a", "approve", "Known to the branch")
        assert longest_row() == before
        erase_applicant(service, ADMIN, decision_id="b")
        assert read_decision(service, ADMIN, "a").decision.idempotency_key_hash != key
        assert longest_row() == before


def test_earlier_reviews_can_be_appealed_and_erased_without_a_trace(database_url, tmp_path):
    ids = [f"{number:03}" for number in range(120)]
    review = {"model": "loan", "version": 1, "original": "refer", "decision": "decline"}
    review |= {"reviewer": "Ana", "reviewed_at": START, "erased": False}
    rows = [review | {"decision_id": id, "reason": f"marker-{id} " * 30} for id in reversed(ids)]
    made = [DECISION | {"id": id} for id in ids]
    with upgraded(database_url, decisions=made, reviews=rows) as service:
        review_decision(service, ADMIN, "000", "approve", "Paid off since", appeal=True)
        record = read_decision(service, ADMIN, "000")
        assert [each.decision for each in record.reviews] == ["decline", "approve"]
        for id in ids[::17]:
            erase_applicant(service, ADMIN, decision_id=id)
        stored = everything(service.database, tmp_path)
    assert [id for id in ids if f"marker-{id}" not in stored] == ids[::17]


def test_undone_defaults_come_back_and_future_dates_block_nothing(database_url):
    june, july, future = date(2026, 6, 30), date(2026, 7, 31), date(2062, 7, 31)
    cases = {  # what was sent, in order, and which of them should stand
        "undone": ([(False, june), (True, july), (False, june)], 1),
        "cured": ([(True, june), (False, july)], 1),
        "corrected": ([(True, july), (False, july)], 1),
        "undone by a future date": ([(True, june), (False, future)], 0),
        "a misdated default": ([(False, june), (True, future)], 1),
        "a future date, corrected": ([(True, future), (False, june)], 1),
        "undone among future dates": ([(True, future), (False, future.replace(month=1))], 0),
        "only a future date": ([(False, future)], 0),
    }
    rows = {"decisions": [], "outcomes": [], "corrected_outcomes": []}
    for id, (sent, _) in cases.items():
        *earlier, last = (
            {"decision_id": id, "defaulted": flag, "observed_on": day}
            | {"recorded_by": f"sender {number}", "recorded_at": on_day(160 + number)}
            for number, (flag, day) in enumerate(sent)
        )
        rows["decisions"].append(DECISION | {"id": id, "application": "{}"})
        rows["outcomes"].append(last | {"model": "loan", "version": 1})
        rows["corrected_outcomes"] += earlier
    with upgraded(database_url, **rows) as service:
        for id, (sent, stands) in cases.items():
            history = outcome_history(service, ADMIN, id)
            assert history[0].recorded_by == f"sender {stands}", id
            assert sorted((each.defaulted, each.observed_on) for each in history) == sorted(sent)
        later = record_outcome(service, ADMIN, DecisionName("only a future date"), True, june)
        assert (later.effect, later.defaulted) == ("corrected", True)
        older = record_outcome(
            service, ADMIN, DecisionName("a misdated default"), False, START.date()
        )
        assert (older.effect, older.defaulted) == ("unchanged", True)


def test_earlier_outcomes_of_loans_never_granted_are_set_apart(database_url):
    cases = [("approve", None), ("refer", "approve"), ("decline", None), ("approve", "decline")]
    rows = {"decisions": [], "reviews": [], "outcomes": []}
    for number, (decision, verdict) in enumerate(cases):
        place = {"decision_id": str(number), "model": "loan", "version": 1}
        seen = {"observed_on": START.date(), "recorded_by": "scorer", "recorded_at": START}
        review = {"original": decision, "decision": verdict, "reviewer": "u", "reviewed_at": START}
        rows["decisions"].append(DECISION | {"id": str(number), "decision": decision})
        rows["outcomes"].append(place | seen | {"score": number, "defaulted": False})
        rows["reviews"] += [place | review | {"erased": False}] if verdict else []
    with upgraded(database_url, **rows) as service, service.database.reading() as connection:
        found = outcomes.by_score(connection, "loan", 1, Ids())
    assert [sorted(each.score for each in part) for part in found] == [[0, 1], [2, 3]]
