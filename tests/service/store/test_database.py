import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone
from importlib import import_module
from pkgutil import iter_modules

import pytest
from alembic import command
from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError

from scorewright.errors import ScorewrightError
from scorewright_service import store
from scorewright_service.store import decisions, keys
from scorewright_service.store.database import DatabaseUnavailable, open_database
from scorewright_service.store.migrate import alembic_config
from scorewright_service.store.schema import metadata, now
from scorewright_service.usecases.publishing import publish
from tests.service.harness import count, loan


def decision(moment, **changes):
    [decision_id] = decisions.new_ids(moment, 1)
    figures = (0.1 + 0.2, 1e-300, 0.5)
    row = decisions.Decision(
        decision_id, moment, "m", 1, "c", False, "refer", *figures, *[None] * 6
    )
    return row._replace(**changes)


def test_the_migrations_make_the_tables_that_the_code_declares(database):
    for module in iter_modules(store.__path__):
        import_module(f"{store.__name__}.{module.name}")
    with database.reading() as connection:
        config = alembic_config(connection)
        config.attributes["metadata"] = metadata
        command.check(config)
    assert decisions.Decision._fields == tuple(decisions.table.columns.keys()[:-2])


def test_a_database_of_a_newer_release_is_refused(database, database_url):
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'later'")
    with pytest.raises(ScorewrightError, match="newer Scorewright"), open_database(database_url):
        pass


@pytest.mark.parametrize("url", ["", "loans.db", "sqlite://", "mysql://u:SECRET@localhost/d"])
def test_a_wrong_url_is_explained_and_not_repeated(url):
    with pytest.raises(ScorewrightError, match="must be sqlite") as raised, open_database(url):
        pass
    assert "SECRET" not in str(raised.value)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    path = tmp_path / "loans.csv"
    path.write_text("a,b\n" * 100)
    with (
        pytest.raises(ScorewrightError, match="not a database"),
        open_database(f"sqlite:///{path}"),
    ):
        pass
    assert path.read_text() == "a,b\n" * 100


def test_sqlite_is_durable_and_private(tmp_path):
    with open_database(f"sqlite:///{tmp_path}/s.db") as database, database.reading() as connection:
        names = ("journal_mode", "synchronous", "foreign_keys", "secure_delete")
        values = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names]
        assert values == ["wal", 2, 1, 1]
        assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()] == [0o600] * 3


def test_a_full_database_is_an_outage(tmp_path):
    with open_database(f"sqlite:///{tmp_path}/s.db") as database:
        with database.reading() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1").all()
        with pytest.raises(DatabaseUnavailable), database.writing() as connection:
            decisions.add_all(connection, [decision(now(), answer="x" * 100_000)])
        assert count(database, decisions.table) == 0


def test_writers_on_separate_connections_take_turns(database, database_url):
    def publish_apart(points):
        with open_database(database_url) as own:
            return publish(own, loan(points)).version

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(publish_apart, range(600, 608))) == list(range(1, 9))


def test_bulk_rows_read_back_exactly_and_compare_in_any_time_zone(database):
    noon = datetime(2026, 6, 1, 12, tzinfo=UTC)
    rows = [
        decision(noon + timedelta(seconds=n / 2), answer='{"b":-0.0,"a":1}') for n in range(250)
    ]
    with database.writing() as connection:
        decisions.add_all(connection, rows)
        assert decisions.find_all(connection, [row.id for row in rows]) == rows
        in_delhi = noon.astimezone(timezone(timedelta(hours=5.5)))
        found = select(decisions.table.c.id).where(decisions.table.c.decided_at == in_delhi)
        assert connection.scalars(found).all() == [rows[0].id]


def test_errors_hide_bound_values(database):
    with pytest.raises(IntegrityError, match="parameters hidden"), database.writing() as connection:
        connection.execute(insert(keys.table), {"id": "1", "name": "MARKER"})


@pytest.mark.parametrize("condition", ["reference_bucket = 7", "model = 'm' AND version = 1"])
def test_look_ups_use_an_index(tmp_path, condition):
    with open_database(f"sqlite:///{tmp_path}/s.db") as database, database.reading() as connection:
        query = f"EXPLAIN QUERY PLAN SELECT * FROM decisions WHERE {condition}"
        assert "USING INDEX" in connection.exec_driver_sql(query).one().detail


def test_versions_and_history_cannot_be_changed(database):
    publish(database, loan())
    for statement in (
        "UPDATE versions SET document = '{}'",
        "UPDATE versions SET approved_by = 'someone else'",
        "DELETE FROM versions",
        "UPDATE history SET actor = 'someone else'",
        "DELETE FROM history",
    ):
        with pytest.raises(IntegrityError, match="cannot be changed"), database.writing() as writer:
            writer.exec_driver_sql(statement)
