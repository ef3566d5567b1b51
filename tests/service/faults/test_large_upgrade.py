"""A long log of release 0.1.1 migrates whole, even if the first try is killed half-way.

SCOREWRIGHT_TEST_DECISIONS sets its length. The default of a million takes about 3 GB of disk.
"""

import hashlib
import os
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import inspect, text

from scorewright_service.runtime.service import Service
from scorewright_service.settings import Settings
from scorewright_service.store.audit import auditing
from scorewright_service.store.database import Database, open_database
from scorewright_service.store.digests import pieces
from scorewright_service.usecases.decisions import replay
from tests.service.records.logbook import ADMIN
from tests.service.test_released import RELEASES, restore

DECISIONS = int(os.environ.get("SCOREWRIGHT_TEST_DECISIONS", "1000000"))

# It has changed every table, and sealed half of the decisions, when it stops to be killed.
UPGRADE_HALF = """
import sys
from scorewright_service.store import seals
from scorewright_service.store.database import open_database

left, submit = int(sys.argv[2]) // 2, seals.submit

def counting(connection, kind, entries):
    global left
    submit(connection, kind, entries)
    if (left := left - len(entries)) <= 0:
        print("half", flush=True)
        sys.stdin.read()

seals.submit = counting
with open_database(sys.argv[1]):
    pass
"""

# The columns that an upgrade must leave as they are. The first is different in each copy of a row.
KEPT = {
    "decisions": "id, decided_at, model, version, caller, suspended, decision, score, erased_at, "
    "probability_of_default, match_index, reference, protected, application, answer",
    "reviews": "decision_id, original, decision, reviewer, reviewed_at, erased, reason",
    "outcomes": "decision_id, defaulted, observed_on, recorded_by, recorded_at",
    "receipts": "substr(key_hash, 1, 32), slice, substr(body_hash, 1, 32), outcomes",
}


def multiply(connection, copies):
    """Each copy of an id or a key's hash starts with the copy's number."""

    def fresh(column):
        return f"CAST(1000000 + n AS TEXT) || substr({column}, 8)"

    changed = {name: fresh(name) for name in ("id", "decision_id", "key_hash")}
    changed["answer"] = f"replace(answer, id, {fresh('id')})"
    changed["idempotency_key_hash"] = fresh("idempotency_key_hash")
    numbers = (
        f"WITH RECURSIVE ns(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM ns WHERE n < {copies})"
    )
    for table in KEPT:
        names = (each["name"] for each in inspect(connection).get_columns(table))
        values = ", ".join(changed.get(name, name) for name in names)
        connection.exec_driver_sql(
            f"{numbers} INSERT INTO {table} SELECT {values} FROM ns CROSS JOIN {table}"
        )


def contents(database):
    """Each table's count of rows, and a sum of their hashes."""
    found = {}
    with database.reading() as connection:
        for table, columns in KEPT.items():
            count = total = 0
            for rows in pieces(connection, text(f"SELECT {columns} FROM {table}")):
                count += len(rows)
                hashes = (hashlib.sha256(repr(row[:]).encode()).digest() for row in rows)
                total += sum(map(int.from_bytes, hashes))
            found[table] = count, total
    return found


@pytest.mark.slow
def test_it_migrates_whole_after_a_kill_half_way(database_url):
    restore(next(each for each in RELEASES if each.name == "0.1.1"), database_url)
    with closing(Database(database_url, 60)) as old:
        with old.writing() as connection:
            multiply(
                connection, DECISIONS // connection.scalar(text("SELECT count(*) FROM decisions"))
            )
        before = contents(old)
    assert before["decisions"][0] >= DECISIONS

    command = [sys.executable, "-c", UPGRADE_HALF, database_url, str(DECISIONS)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as upgrade:
        line = upgrade.stdout.readline()
        upgrade.kill()
    assert line == b"half\n"
    with closing(Database(database_url, 60)) as old, old.reading() as connection:
        assert connection.scalar(text("SELECT version_num FROM alembic_version")) == "0001"
        assert not inspect(connection).has_table("seals")

    with open_database(database_url) as database:
        assert contents(database) == before
        with auditing(database) as audit:
            assert list(audit.findings) == []
        assert (audit.records["decision"], audit.unsealed) == (before["decisions"][0], 0)
        with database.reading() as connection:
            last = connection.scalar(text("SELECT max(id) FROM decisions WHERE erased_at IS NULL"))
    service = Service(Settings(database_url=database_url, database_timeout=20))
    with closing(service.database):
        assert replay(service, ADMIN, last).identical
