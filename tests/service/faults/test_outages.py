"""A database that is down, silent, locked, full or gone, and a worker that is overloaded."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from scorewright_service.settings import Settings
from tests.service.faults.rig import (
    Load,
    Request,
    assert_answers_are_logged,
    assert_retries_decide_once,
    logged,
    prepare,
    replica,
)
from tests.service.harness import eventually

pytestmark = pytest.mark.slow

# A refusal takes the database's timeout at most; the rest is for a busy test machine.
QUICK_SECONDS = Settings().database_timeout + 3


def ride_out(database_url, outage):
    """Put one process under load through the outage, and out the other side."""
    key = prepare(database_url)
    with replica(database_url) as server:
        with Load(server, key) as load:
            load.await_more(200)
            with outage:
                load.await_more(503)
                assert server.send(key, Request.new(250)).status == 503
                assert server.ask("GET", "/health/live").status == 200
            load.await_more(200)
        refused = [reply for reply in load.replies.values() if reply.status != 200]
        assert {(reply.status, reply.retry_after) for reply in refused} == {(503, "1")}
        assert max(reply.seconds for reply in refused) < QUICK_SECONDS
        assert_answers_are_logged(database_url, load.replies)
        assert_retries_decide_once(server, key, database_url, load.replies)
    assert any('"level":"warning"' in line for line in server.log)
    assert not any('"level":"error"' in line for line in server.log)


@contextmanager
def locked(database):
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("LOCK TABLE decisions")
        yield


@contextmanager
def full(disk):
    ballast = disk / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    try:
        yield
    finally:
        ballast.unlink()


@contextmanager
def small_disk(folder):
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder]
    if os.geteuid() or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("a disk of its own needs the right to mount")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_locked_database(database, database_url):
    ride_out(database_url, locked(database))


def test_postgresql_crashes(cluster):
    ride_out(cluster.new_database(), cluster.down())


def test_postgresql_goes_silent(cluster):
    ride_out(cluster.new_database(), cluster.frozen())


def test_sqlite_on_a_full_disk(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        ride_out(f"sqlite:///{disk}/s.db", full(disk))


def test_postgresql_on_a_full_disk(cluster):
    with small_disk(cluster.folder / "disk") as disk:
        cluster.own(disk)
        cluster.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
        url = cluster.new_database("TABLESPACE small")
        try:
            ride_out(url, full(disk))
        finally:
            cluster.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
            cluster.execute("DROP TABLESPACE small")


def test_no_decision_goes_into_an_sqlite_file_that_has_been_moved_away(tmp_path):
    @contextmanager
    def moved():
        file.rename(tmp_path / "elsewhere")
        yield
        assert not file.exists()
        (tmp_path / "elsewhere").rename(file)

    file = tmp_path / "s.db"
    ride_out(f"sqlite:///{file}", moved())


def test_an_unstorable_request_fails_none_of_those_committed_with_it(database, database_url):
    key, unstorable = prepare(database_url), Request("unstorable")
    with database.writing() as connection:
        connection.exec_driver_sql(
            "CREATE TRIGGER picky BEFORE INSERT ON decisions WHEN NEW.reference = 'unstorable-0' "
            "BEGIN SELECT RAISE(ABORT, 'no'); END"
            if database.is_sqlite
            else "ALTER TABLE decisions ADD CHECK (reference <> 'unstorable-0')"
        )
    with replica(database_url) as server, Load(server, key) as load:
        assert {server.send(key, unstorable).status for _ in range(20)} == {500}
    assert {reply.status for reply in load.replies.values()} == {200}
    assert_answers_are_logged(database_url, load.replies)
    assert len(logged(database_url)) == sum(request.items for request in load.replies)
    assert "unstorable" not in "".join(server.log)  # PostgreSQL's error quotes the whole row


def test_overload_is_refused_at_once_and_what_was_admitted_is_served(
    database, database_url, monkeypatch
):
    monkeypatch.setenv("SCOREWRIGHT_MAX_WAITING_REQUESTS", "5")
    monkeypatch.setenv("SCOREWRIGHT_DATABASE_TIMEOUT", "60")
    key = prepare(database_url)
    with replica(database_url) as server, ThreadPoolExecutor(40) as threads:
        with locked(database):
            sent = [threads.submit(server.send, key, Request.new()) for _ in range(40)]
            # Five wait, and up to five more are in the commit that is held up.
            eventually(lambda: sum(each.done() for each in sent) >= 30, seconds=30)
        replies = [each.result() for each in sent]
    assert {(each.status, each.retry_after) for each in replies} == {(200, None), (503, "1")}
    assert len(logged(database_url)) == sum(each.status == 200 for each in replies) <= 10
