"""Records are sealed soon, whoever commits them and when, and the seals give nothing away."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, text

from scorewright_service.access import Role
from scorewright_service.runtime import sealer
from scorewright_service.runtime.sealer import seal_backlog
from scorewright_service.store import decisions, digests, seals
from scorewright_service.store.audit import auditing
from scorewright_service.store.backup import copy_database
from scorewright_service.store.database import open_database
from scorewright_service.store.schema import now
from scorewright_service.usecases.erasure import erase_applicant
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish
from tests.service.audit.books import filled, findings
from tests.service.harness import (
    SCORE,
    count,
    eventually,
    http_client,
    item,
    loan,
    operate,
    server_process,
)
from tests.service.records.logbook import ADMIN
from tests.service.records.test_erasure import bytes_of, on_sqlite
from tests.service.store.test_database import decision


def audit(database_url, *arguments):
    return operate(database_url, "audit", *arguments)


def test_replicas_make_one_chain_that_is_intact_at_every_moment(
    database, start_server, monkeypatch
):
    monkeypatch.setattr(sealer, "_INTERVAL", 0.005)
    publish(database, loan())
    scorers = [start_server().client("scorer") for _ in range(2)]

    def send(scorer):
        for _ in range(30):
            scorer.post(SCORE, json=item()).raise_for_status()

    with ThreadPoolExecutor(2) as threads:
        sending = [threads.submit(send, scorer) for scorer in scorers]
        while not all(each.done() for each in sending):
            assert findings(database) == set()
    eventually(lambda: count(database, seals.unsealed) == 0)
    with auditing(database) as audited:
        assert (list(audited.findings), audited.records["decision"]) == ([], 60)
        assert audited.latest.number == count(database, seals.table) > 2


def test_a_backlog_that_another_process_has_sealed_is_not_sealed_again(database):
    publish(database, loan())
    sealed = seal_backlog(database)
    with database.writing() as connection:
        assert not seals.extend(connection)
    assert (seal_backlog(database), findings(database, sealed)) == (sealed, set())


def test_a_batch_on_sqlite_is_sealed_as_it_commits_and_holds_up_no_other_entry(database):
    publish(database, loan())
    with database.writing() as connection:
        decisions.add_all(connection, batch := [decision(now()) for _ in range(200)])
    assert count(database, seals.table) == database.is_sqlite
    latest = seal_backlog(database)
    assert (count(database, seals.unsealed), findings(database, latest)) == (0, set())
    with database.writing() as connection:
        changed = text("UPDATE decisions SET score = -1 WHERE id = :id")
        connection.execute(changed, {"id": batch[7].id})
    assert findings(database, latest) == {("decision", batch[7].id, "altered")}


def test_a_long_backlog_is_sealed_whole_in_small_seals(database, monkeypatch):
    monkeypatch.setattr(seals, "_SEAL_COMMITS", 4)
    monkeypatch.setattr(seals, "_SEAL_BYTES", 150)
    with database.writing() as connection:
        for score in (-0.0, 600, None) * 3:
            decisions.add_all(connection, [decision(now(), score=score)])
    assert seal_backlog(database).number == 5
    assert (count(database, seals.unsealed), findings(database)) == (0, set())


def test_a_late_commit_is_sealed_after_those_that_overtook_it(database):
    if database.is_sqlite:
        pytest.skip("its writers take turns")
    with database.writing() as slow:
        decisions.add_all(slow, [decision(now())])
        with database.writing() as quick:
            decisions.add_all(quick, [decision(now())])
        early = seal_backlog(database)
        assert findings(database, early) == set()
    assert findings(database) == set()
    late = seal_backlog(database)
    assert (early.number, late.number, count(database, seals.unsealed)) == (1, 2, 0)
    assert findings(database, late) == set()


def test_an_orderly_stop_seals_the_rest(database, start_server, monkeypatch):
    monkeypatch.setattr(sealer, "_INTERVAL", 600)
    publish(database, loan())
    server = start_server()
    server.client("scorer").post(SCORE, json=item()).raise_for_status()
    assert count(database, seals.table) == 0
    server.stop()
    assert (count(database, seals.table), count(database, seals.unsealed)) == (1, 0)


@pytest.mark.slow
def test_the_log_has_the_seal_within_seconds_and_a_kill_loses_none(database, database_url):
    publish(database, loan())
    key = create_key(database, "scorer", Role.SCORER)
    with (
        server_process(database_url, "--no-log-requests") as (process, url),
        http_client(url, key) as scorer,
    ):
        scorer.post(SCORE, json=item()).raise_for_status()
        eventually(lambda: count(database, seals.unsealed) == 0, seconds=5)
        latest = database.read(seals.latest)
        logged = (json.loads(line)["message"] for line in process.stderr)
        assert f"seal {latest.number} is {latest.hash}" in logged
        scorer.post(SCORE, json=item()).raise_for_status()
        process.kill()
    done = audit(database_url, "--seal", latest.hash)
    assert (done.returncode, "Checked 2 decisions" in done.stdout) == (0, True)


def test_no_guess_about_an_erased_applicant_can_be_tested(database_url, tmp_path):
    def stored():
        with books.database.reading() as connection:
            rows = [
                connection.execute(select(each)).all() for each in (seals.table, seals.unsealed)
            ]
            rows += [connection.execute(digests.SALTS).all()]
        held = b"".join(v for t in rows for row in t for v in row if isinstance(v, bytes))
        return held + "".join(map(bytes_of, tmp_path.glob("scorewright.db*"))).encode("latin-1")

    def digests_with(salt):
        """All that someone can work out who knows everything about the applicant but the salt."""
        salted = [[salt if value == true_salt else value for value in row] for row in known]
        entries = digests.DECISIONS.entries(salted[:1]) + digests.REVIEWS.entries(salted[1:3])
        found = [erasable for *_, erasable in entries]
        for key, *both in digests.outcome_entries(salted[3:]):
            found += filter(None, [key.encode(), *both])
        return found

    with filled(database_url) as books:
        id, queries = books.ids["appealed"], (digests.DECISIONS.query, digests.REVIEWS.query)
        with books.database.reading() as connection:
            rows = [
                row for each in (*queries, *digests.OUTCOMES) for row in connection.execute(each)
            ]
            known = [row for row in rows if row[0].startswith(id)]
            true_salt = digests.salts_of(connection, [id])[id]
        assert true_salt in stored()
        erase_applicant(books.service, ADMIN, decision_id=id)
        left = stored()
    assert len(known) == 6
    assert all(each in left for each in digests_with(true_salt))
    assert true_salt not in left
    assert not any(each in left for each in digests_with(None))


@on_sqlite
def test_a_restored_backup_is_intact_and_knows_no_later_seal(database_url, tmp_path):
    with filled(database_url) as books:
        publish(books.database, loan(601))  # not yet sealed
        copy_database(tmp_path / "scorewright.db", tmp_path / "backup.db")
        later = seal_backlog(books.database)
    copy_database(tmp_path / "backup.db", tmp_path / "restored.db")
    with open_database(f"sqlite:///{tmp_path}/restored.db") as restored:
        assert findings(restored, books.seals[-1]) == set()
        assert findings(restored, later) == {"not in the chain"}
        publish(restored, loan(602))
        assert findings(restored, seal_backlog(restored)) == set()


def test_the_command_names_what_it_finds_and_exits_with_1(database_url):
    with filled(database_url) as books:
        kept, ids = books.seals[-1].hash, books.ids
        done = audit(database_url, "--seal", kept.upper())
        assert (done.returncode, done.stderr) == (0, "")
        assert "Checked 6 decisions (2 erased), 4 reviews, 3 outcomes, 1 version," in done.stdout
        assert f"Latest seal: {kept}\n" in done.stdout
        nonsense = "CAST(x'ff' AS TEXT)" if books.database.is_sqlite else "'infinity'"
        with books.database.writing() as connection:
            for statement in (
                f"UPDATE decisions SET decided_at = {nonsense} WHERE id = :declined",
                "UPDATE decisions SET id = '\x1b[2J' WHERE id = :plain",
                "DELETE FROM reviews WHERE decision_id = :appealed AND number = 2",
            ):
                connection.execute(text(statement), ids)
    done = audit(database_url, "--seal", "0" * 64)
    assert done.returncode == 1
    assert re.findall(r"(?m)^[a-zF].*", done.stdout)[:4] == [
        r"decision \x1b[2J: slipped in",
        f"decision {ids['declined']}: altered",
        f"decision {ids['plain']}: removed",
        f"review 2 of decision {ids['appealed']}: removed",
    ]
    assert "not in the chain" in done.stdout
    assert done.stdout.endswith("FAILED: 5 findings\n")


def test_the_command_refuses_a_missing_database_and_a_malformed_seal(tmp_path):
    url = f"sqlite:///{tmp_path}/none.db"
    missing, malformed = audit(url), audit(url, "--seal", "")
    assert (missing.returncode, "no database" in missing.stderr) == (2, True)
    assert (malformed.returncode, "64 hex digits" in malformed.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []
