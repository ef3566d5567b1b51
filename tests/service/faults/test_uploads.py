"""Nothing of a failed upload stays, and uploads leave the room that decisions need."""

import json
import shutil
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import func, insert, select

from scorewright_service.access import Role
from scorewright_service.store import datasets
from scorewright_service.store.database import Database, open_database
from scorewright_service.store.schema import now
from tests.service.faults.rig import Request, prepare, replica
from tests.service.faults.test_outages import full, small_disk
from tests.service.harness import eventually

pytestmark = pytest.mark.slow

NAME = b"Quennell"


def names(megabytes):
    """A file of names and figures that PostgreSQL cannot compress."""
    figures = np.random.default_rng(0).bytes(megabytes * 500_000).hex("\n", 500).encode()
    return b"name,figure\n" + NAME + b"," + figures.replace(b"\n", b"\n" + NAME + b",")


def upload(server, key, content):
    return server.ask("POST", "/v1/datasets", content, {"Authorization": f"Bearer {key}"})


def held_bytes(url):
    with closing(Database(url, 30)) as database, database.reading() as connection:
        return connection.scalar(select(func.sum(func.length(datasets.pieces.c.data)))) or 0


def database_bytes(database):
    with database.reading() as connection:
        return connection.scalar(select(func.pg_database_size(func.current_database())))


def is_gone(url):
    # In this order: closing a file of SQLite's would drop the locks of an open connection.
    if held_bytes(url):
        return False
    file = Path(url.removeprefix("sqlite:///"))
    files = file.parent.glob(f"{file.name}*") if url.startswith("sqlite") else ()
    return not any(NAME in each.read_bytes() for each in files)


def assert_scoring_goes_on(server, key):
    """Some 10 MB of decisions."""
    assert {server.send(key, Request.new(2500)).status for _ in range(3)} == {200}


@contextmanager
def half_sent(server, key, url):
    content = names(4)
    headers = {"Authorization": f"Bearer {key}", "Content-Length": len(content) + 1}
    with server.connect() as connection:
        connection.request("POST", "/v1/datasets", content, headers)
        eventually(lambda: held_bytes(url) > 3e6, seconds=30)
        yield connection


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy test machine must not pass for a database that is down."""
    monkeypatch.setenv("SCOREWRIGHT_DATABASE_TIMEOUT", "20")


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        yield disk


@pytest.fixture
def small_postgresql(cluster):
    with small_disk(cluster.folder / "uploads") as disk:
        cluster.own(disk)
        cluster.execute(f"CREATE TABLESPACE uploads LOCATION '{disk}'")
        url = cluster.new_database("TABLESPACE uploads")
        # Until then a new database's files are sparse, and a full disk cannot take its catalogue.
        cluster.execute("CHECKPOINT")
        yield url
        cluster.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
        cluster.execute("DROP TABLESPACE uploads")
    disk.rmdir()


def test_uploads_leave_room_for_decisions_on_sqlite(disk):
    url = f"sqlite:///{disk}/s.db"
    key = prepare(url, Role.ADMIN)
    with replica(url) as server:
        refusal = upload(server, key, names(230))
        assert_scoring_goes_on(server, key)
        assert (refusal.status, b"reserved for decisions" in refusal.body) == (413, True)
        assert upload(server, key, iter([names(230)])).status == 413  # its length is not declared
        assert is_gone(url)
        assert [upload(server, key, names(40)).status for _ in range(3)] == [201, 201, 413]
        assert shutil.disk_usage(disk).free > 90e6
        assert_scoring_goes_on(server, key)


def test_uploads_share_a_quota_on_postgresql(small_postgresql, monkeypatch):
    monkeypatch.setenv("SCOREWRIGHT_MAX_STORED_UPLOAD_BYTES", "10000000")
    key = prepare(small_postgresql, Role.ADMIN)
    with replica(small_postgresql) as server:
        replies = [upload(server, key, iter([names(4)])) for _ in range(3)]
    assert [reply.status for reply in replies] == [201, 201, 413]
    assert b"MAX_STORED_UPLOAD_BYTES" in replies[-1].body
    assert held_bytes(small_postgresql) == 2 * len(names(4))


def test_an_upload_that_fills_the_disk_of_postgresql_gives_it_back(small_postgresql):
    key = prepare(small_postgresql, Role.ADMIN)
    with replica(small_postgresql) as server:
        assert upload(server, key, names(230)).status == 503
        eventually(lambda: server.send(key, Request.new(2500)).status == 200, seconds=30)
        assert_scoring_goes_on(server, key)
        assert is_gone(small_postgresql)


def test_a_backup_only_delays_that(small_postgresql):
    key = prepare(small_postgresql, Role.ADMIN)
    with closing(Database(small_postgresql, 30)) as database, replica(small_postgresql) as server:
        with database.writing() as connection:
            connection.exec_driver_sql(
                "ALTER TABLE dataset_pieces "
                "SET (autovacuum_enabled = off, toast.autovacuum_enabled = off)"
            )
        with database.snapshot():
            assert upload(server, key, names(230)).status == 503
            time.sleep(8)
        eventually(lambda: database_bytes(database) < 100e6, seconds=20)
        assert_scoring_goes_on(server, key)


def test_an_upload_on_a_disk_that_something_else_fills(disk):
    url = f"sqlite:///{disk}/s.db"
    key = prepare(url, Role.ADMIN)
    with replica(url) as server:
        with half_sent(server, key, url) as connection, full(disk):
            connection.send(b"\n")
            assert connection.getresponse().status in (413, 503)
        eventually(lambda: is_gone(url), seconds=30)
        assert_scoring_goes_on(server, key)


def test_a_refused_or_cut_off_upload_leaves_nothing(database_url):
    key = prepare(database_url, Role.ADMIN)
    with replica(database_url) as server:
        assert upload(server, key, names(1) + b"\n1,2,3").status == 422
        assert is_gone(database_url)
        with half_sent(server, key, database_url):
            pass
        eventually(lambda: is_gone(database_url))


def test_the_upload_of_a_killed_worker_is_purged(database_url):
    key = prepare(database_url, Role.ADMIN)
    with replica(database_url) as server, half_sent(server, key, database_url):
        server.process.kill()
    with replica(database_url):
        eventually(lambda: is_gone(database_url), seconds=30)


def test_a_replica_spares_the_slow_upload_of_another(cluster):
    url = cluster.new_database()
    key = prepare(url, Role.ADMIN)
    with replica(url) as server, replica(url), half_sent(server, key, url) as connection:
        time.sleep(14)
        connection.send(b"\n")
        assert json.load(connection.getresponse())["contents"]["bytes"] == held_bytes(url)


def test_what_an_earlier_release_left_is_purged(database_url):
    with open_database(database_url) as database, database.writing() as connection:
        row = {"id": "left", "name": "book", "created_by": "ann", "created_at": now()}
        connection.execute(insert(datasets.table), row)
        piece = {"dataset": "left", "number": 7, "data": names(1)}
        connection.execute(insert(datasets.pieces), piece)
    with replica(database_url):
        eventually(lambda: is_gone(database_url))
