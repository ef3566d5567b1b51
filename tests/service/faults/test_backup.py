"""Backing up under load, and serving from what is restored, with the documented commands."""

import subprocess

import pytest

from scorewright.errors import ScorewrightError
from scorewright_service.store.backup import copy_database, sqlite_file
from tests.service.faults.rig import (
    Load,
    assert_answers_are_logged,
    assert_retries_decide_once,
    prepare,
    replica,
)
from tests.service.harness import COMMAND, environment


def back_up_and_restore(url, back_up, restored_url, restore):
    key = prepare(url)
    with replica(url) as server, Load(server, key, senders=3, batch_items=1) as load:
        load.await_more(200)
        answered_before = dict(load.replies)
        subprocess.run(back_up, env=environment(url), check=True)
    assert {reply.status for reply in load.replies.values()} == {200}
    subprocess.run(restore, env=environment(restored_url), check=True)
    assert_answers_are_logged(restored_url, answered_before)
    with replica(restored_url) as server:
        assert_retries_decide_once(server, key, restored_url, answered_before)
    subprocess.run([COMMAND, "audit"], env=environment(restored_url), check=True)


@pytest.mark.slow
def test_sqlite(tmp_path):
    file = tmp_path / "backup.db"
    url, restored = f"sqlite:///{tmp_path}/live.db", f"sqlite:///{tmp_path}/restored.db"
    back_up_and_restore(url, [COMMAND, "backup", file], restored, [COMMAND, "restore", file])


@pytest.mark.slow
def test_postgresql(cluster, tmp_path):
    file, url, restored = tmp_path / "backup.dump", cluster.new_database(), cluster.new_database()
    back_up = [cluster.programs / "pg_dump", "--format=custom", "--file", file, url]
    restore = [cluster.programs / "pg_restore", "--single-transaction", "--no-owner"]
    back_up_and_restore(url, back_up, restored, [*restore, "--dbname", restored, file])


@pytest.fixture
def live(tmp_path):
    prepare(f"sqlite:///{tmp_path}/live.db")
    return tmp_path / "live.db"


def test_a_backup_is_one_private_file(live, tmp_path):
    (tmp_path / "safe").mkdir()
    copy_database(live, tmp_path / "safe" / "backup.db")
    [file] = (tmp_path / "safe").iterdir()
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["copy.db", "copy.db-wal"])
def test_nothing_is_overwritten(live, tmp_path, name):
    (tmp_path / name).write_text("precious")
    with pytest.raises(ScorewrightError, match=f"{name} exists already"):
        copy_database(live, tmp_path / "copy.db")
    assert (tmp_path / name).read_text() == "precious"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda pages: b"",
        lambda pages: b"income,amount\n" * 100,
        lambda pages: pages[: len(pages) // 2],
        lambda pages: pages[:-16384] + bytes(16384),
    ],
)
def test_a_damaged_backup_is_not_restored(live, tmp_path, spoil):
    live.write_bytes(spoil(live.read_bytes()))
    with pytest.raises(ScorewrightError, match="cannot copy"):
        copy_database(live, tmp_path / "copy.db")
    assert not (tmp_path / "copy.db").exists()


def test_a_missing_database_is_not_backed_up_as_an_empty_one(tmp_path):
    with pytest.raises(ScorewrightError, match="there is no database"):
        copy_database(tmp_path / "typo.db", tmp_path / "copy.db")
    with pytest.raises(ScorewrightError, match="pg_dump"):
        sqlite_file("postgresql://user@host/loans")
