import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from types import SimpleNamespace

import pytest

from scorewright.errors import ScorewrightError
from scorewright_service.store import models, wal_lock
from scorewright_service.store.database import Database, DatabaseUnavailable, open_database
from scorewright_service.store.secure_delete import flush_old_pages

# Stops until its input closes: in the transaction, or after COMMIT, where SQLite checkpoints.
WRITER = """
import sys, types
from scorewright_service.store import wal_lock
from scorewright_service.store.database import Database

def stop():
    print(flush=True)
    sys.stdin.read()

wal_lock.sys = types.SimpleNamespace(platform=sys.argv[3])
database = Database(sys.argv[1], 60)
if sys.argv[2] == "committed":
    database.engine.dialect.do_commit = lambda connection: (connection.commit(), stop())
with database.writing() as connection:
    connection.exec_driver_sql("UPDATE models SET suspended = true")
    if sys.argv[2] == "writing":
        stop()
"""


@contextmanager
def other_process(url, stage):
    command = [sys.executable, "-c", WRITER, url, stage, wal_lock.sys.platform]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield process
        process.kill()


@pytest.fixture(params=["linux", "win32"])
def file(request, tmp_path, monkeypatch):
    monkeypatch.setattr(wal_lock, "sys", SimpleNamespace(platform=request.param))
    with open_database(f"sqlite:///{tmp_path}/s.db"):
        return tmp_path / "s.db"


def test_sqlite_before_3_35_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    refusal = pytest.raises(ScorewrightError, match=r"SQLite 3\.34\.1.*needs 3\.35")
    with refusal, open_database(f"sqlite:///{tmp_path}/s.db"):
        pass
    assert not list(tmp_path.iterdir())


def test_no_checkpoint_runs_beside_another_processs_write(file):
    url = f"sqlite:///{file}"
    with closing(Database(url, 0.2)) as database:
        with database.writing() as connection:
            models.create(connection, "loan")
        before = file.stat().st_mtime_ns  # opening the file here would drop SQLite's locks on it
        with other_process(url, "writing"):
            with suppress(DatabaseUnavailable):
                assert not flush_old_pages(database, 0)
            assert file.stat().st_mtime_ns == before
        assert flush_old_pages(database, 10)  # a killed writer leaves no lock behind
        assert file.stat().st_mtime_ns > before


def test_no_write_runs_beside_the_checkpoint_that_ends_another_processs_commit(file):
    url = f"sqlite:///{file}"
    with closing(Database(url, 0.2)) as database:
        with (
            other_process(url, "committed"),
            pytest.raises(DatabaseUnavailable),
            database.writing(),
        ):
            pass
        with database.writing() as connection:
            assert models.create(connection, "loan")
