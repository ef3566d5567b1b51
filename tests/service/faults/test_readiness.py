"""Ready means that a decision can be committed now, and metrics have no part in that."""

import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from scorewright_service.access import Role
from scorewright_service.runtime import decision_log, metrics
from scorewright_service.store import decisions, seals
from scorewright_service.usecases.publishing import publish
from tests.service.faults.rig import Request, logged, prepare, replica
from tests.service.faults.test_outages import full, locked, small_disk
from tests.service.harness import SCORE, count, eventually, item, loan


def becomes(client, status):
    eventually(lambda: client.get("/health/ready").status_code == status, seconds=20)


def test_readiness_follows_a_locked_log_with_no_traffic(database, start_server):
    client = start_server(database_timeout=0.5).client()
    becomes(client, 200)
    with locked(database):
        becomes(client, 503)
    becomes(client, 200)
    assert count(database, decisions.table) == 0


def test_a_log_that_takes_no_rows_is_not_ready(database, server):
    with database.writing() as connection:
        connection.exec_driver_sql("ALTER TABLE decisions RENAME COLUMN answer TO elsewhere")
    becomes(server.client(), 503)


def test_a_flood_of_probes_makes_one_commit_a_second(server):
    client, commits = server.client(), []
    eventually(lambda: count(server.service.database, seals.unsealed) == 0)  # sealing commits too
    event.listen(server.service.database.engine, "commit", commits.append)
    started = time.monotonic()
    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(client.get, ["/health/ready"] * 300)
        assert {answer.status_code for answer in answers} == {200}
    assert 1 <= len(commits) <= 1 + time.monotonic() - started


def test_nothing_that_is_raised_ends_the_writer(server, monkeypatch):
    client = server.client("scorer")
    with monkeypatch.context() as patch:
        patch.setattr(decision_log, "score_together", lambda _: sys.exit())
        assert client.post(SCORE, json=item()).status_code == 503
    assert client.post(SCORE, json=item()).status_code == 200


def test_metrics_that_fail_fail_no_request(database, start_server, monkeypatch, caplog):
    def broken(*_):
        raise OSError

    monkeypatch.setattr(metrics, "_decisions_of", broken)
    monkeypatch.setattr(metrics, "_requests_of", broken)
    publish(database, loan())
    client = start_server().client("scorer")
    assert [client.post(SCORE, json=item()).status_code for _ in range(3)] == [200] * 3
    assert len(caplog.records) <= 1


def fill_and_free(url, disk):
    key = prepare(url)
    with replica(url) as server:
        with full(disk):
            eventually(lambda: server.send(key, Request.new()).status == 503, seconds=120)
            for _ in range(3):  # the refused commit speaks for a second, and then probes do
                assert server.ask("GET", "/health/ready").status == 503
                time.sleep(1.1)
        server.await_ready()
        assert server.send(key, Request.new()).status == 200


@pytest.mark.slow
def test_sqlite_on_a_full_disk_is_not_ready_until_there_is_room(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        fill_and_free(f"sqlite:///{disk}/s.db", disk)


@pytest.mark.slow
def test_postgresql_on_a_full_disk_is_not_ready_until_there_is_room(primary):
    with small_disk(primary.folder / "disk") as disk:
        primary.own(disk)
        primary.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
        fill_and_free(primary.new_database("TABLESPACE small"), disk)


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["removed", "full"])
def test_workers_outlast_their_metrics_folder(cluster, tmp_path, monkeypatch, fault):
    url = cluster.new_database()
    key = prepare(url, Role.ADMIN)

    def scores():
        return server.send(key, Request.new()).status == 200

    def is_counted():
        assert scores()
        scraped = server.ask("GET", "/metrics", None, {"Authorization": f"Bearer {key}"})
        return b"scorewright_decisions_total{" in scraped.body

    with small_disk(tmp_path / "disk") as disk:
        monkeypatch.setenv("TMPDIR", str(disk))
        with replica(url, "--workers", "2") as server:
            if fault == "removed":
                [folder] = disk.glob("scorewright-metrics-*")
                # Moved first, or a worker may add a file while it is being emptied.
                shutil.rmtree(folder.rename(disk / "removed"))
                assert all(scores() for _ in range(20))
            else:
                with full(disk):
                    assert all(scores() for _ in range(20))
            assert len(logged(url)) == 20
            eventually(is_counted)
